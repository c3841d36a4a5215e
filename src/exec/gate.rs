//! Lets runs share the machine, and lets one have it alone.

use std::sync::{Arc, Mutex, RwLock};
use std::time::{Duration, Instant};

use crate::sync::lock;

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
}

/// The runs beside one run.
#[derive(Clone, Debug)]
pub struct Company {
    load: Arc<Mutex<Load>>,
    started: Instant,
    total_at_start: Duration,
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
    /// Returns how long the other runs have lasted since this one started, all added up.
    pub fn time(&self) -> Duration {
        let (now, total) = lock(&self.load).count(0);
        (total - self.total_at_start).saturating_sub(now - self.started)
    }
}

impl Gate {
    /// Does `work` beside other runs, and also returns how long those lasted meanwhile.
    pub fn shared<R>(&self, work: impl FnOnce(&Company) -> R) -> (R, Duration) {
        let _turn = self.turn.read();
        let (started, total_at_start) = lock(&self.load).count(1);
        let company = Company { load: self.load.clone(), started, total_at_start };
        let result = work(&company);
        let time = company.time();
        lock(&self.load).count(-1);
        (result, time)
    }

    pub fn alone<R>(&self, work: impl FnOnce() -> R) -> R {
        let _turn = self.turn.write();
        work()
    }
}
