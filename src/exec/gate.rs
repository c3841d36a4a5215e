//! Lets runs share the machine, lets one have it alone, and tells how busy the machine was beside a run.

use std::sync::{Arc, Mutex, RwLock};
use std::time::{Duration, Instant};

use super::busy_time::BusyTime;
use crate::sync::lock;

/// A reading of the machine's busy time serves all the runs that start this soon after it.
const READING_LIFE: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Gate {
    turn: RwLock<()>,
    load: Arc<Mutex<Load>>,
}

/// The time that all runs together have taken.
#[derive(Debug, Default)]
struct Load {
    running: u32,
    total: Duration,
    updated: Option<Instant>,
    machine: Option<BusyTime>,
}

/// All that runs beside one run: the judge's other runs, and other people's programs.
#[derive(Clone, Debug)]
pub struct Company {
    load: Arc<Mutex<Load>>,
    started: Instant,
    total_at_start: Duration,
    machine_at_start: Option<BusyTime>,
}

impl Load {
    fn count(&mut self, change: i32) -> (Instant, Duration) {
        let now = Instant::now();
        if let Some(before) = self.updated.replace(now) {
            self.total += (now - before) * self.running;
        }
        self.running = self.running.saturating_add_signed(change);
        (now, self.total)
    }
}

impl Company {
    /// Returns how long others have run since this run started, all added up. `own_cpu` is the run's own CPU time, as
    /// far as that is known.
    pub fn time(&self, own_cpu: Duration) -> Duration {
        let (now, total) = lock(&self.load).count(0);
        let of_judge = (total - self.total_at_start).saturating_sub(now - self.started);
        let of_anyone = self.machine_at_start.and_then(|start| start.of_others_since(own_cpu));
        of_judge.max(of_anyone.unwrap_or_default())
    }
}

impl Gate {
    /// Does `work` beside other runs.
    pub fn shared<R>(&self, work: impl FnOnce(&Company) -> R) -> R {
        let _turn = self.turn.read();
        self.watched(work)
    }

    /// Does `work` once the judge's other runs have ended, and starts none meanwhile.
    pub fn alone<R>(&self, work: impl FnOnce(&Company) -> R) -> R {
        let _turn = self.turn.write();
        self.watched(work)
    }

    fn watched<R>(&self, work: impl FnOnce(&Company) -> R) -> R {
        let mut load = lock(&self.load);
        let (started, total_at_start) = load.count(1);
        if load.machine.is_none_or(|reading| reading.age() > READING_LIFE) {
            load.machine = BusyTime::now();
        }
        let company =
            Company { load: self.load.clone(), started, total_at_start, machine_at_start: load.machine };
        drop(load);

        let result = work(&company);
        lock(&self.load).count(-1);
        result
    }
}
