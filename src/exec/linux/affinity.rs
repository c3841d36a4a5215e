//! CPU affinity: pinning a launcher and the thread that waits for it to one processor, while runs are short.
//!
//! The two only take turns, and waking another processor costs more than switching on this one. The
//! programs themselves may use every processor.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// After a longer run the saving is too small to be worth pinning.
const SHORT_RUN: Duration = Duration::from_millis(3);

/// The processors to which a pair is pinned. A second pair there would leave another idle.
static TAKEN: [AtomicBool; CpuSet::MAX_CPU] = [const { AtomicBool::new(false) }; CpuSet::MAX_CPU];

pub struct LauncherAffinity {
    launcher: Pid,
    launcher_cpu: Option<usize>,
    last_run_was_short: bool,
}

/// Keeps this thread pinned until dropped. A thread or process started meanwhile would inherit the pinning,
/// so none may be started.
pub struct PinnedThread {
    processor: usize,
    all_cpus: CpuSet,
}

pub fn single_cpu(processor: usize) -> CpuSet {
    let mut set = CpuSet::new();
    set.set(processor);
    set
}

impl LauncherAffinity {
    pub fn new(launcher: Pid) -> Self {
        Self { launcher, launcher_cpu: None, last_run_was_short: false }
    }

    pub fn record(&mut self, wall: Duration) {
        self.last_run_was_short = wall < SHORT_RUN;
    }

    /// Pins or unpins the launcher for the next run. Keep the result until that run has ended.
    pub fn pin_for_run(&mut self, runs_alone: bool) -> Option<PinnedThread> {
        let all_cpus = sched_getaffinity(None).ok()?;
        let this_cpu = sched_getcpu();
        let should_pin = runs_alone && self.last_run_was_short && try_claim(this_cpu);

        let launcher_cpu = should_pin.then_some(this_cpu);
        if self.launcher_cpu != launcher_cpu {
            self.launcher_cpu = launcher_cpu;
            let cpus = launcher_cpu.map_or(all_cpus, single_cpu);
            _ = sched_setaffinity(Some(self.launcher), &cpus);
        }
        if !should_pin {
            return None;
        }

        _ = sched_setaffinity(None, &single_cpu(this_cpu));
        Some(PinnedThread { processor: this_cpu, all_cpus })
    }
}

/// Marks a processor as taken, unless it already is.
fn try_claim(processor: usize) -> bool {
    TAKEN.get(processor).is_some_and(|taken| !taken.swap(true, Relaxed))
}

impl Drop for PinnedThread {
    fn drop(&mut self) {
        _ = sched_setaffinity(None, &self.all_cpus);
        TAKEN[self.processor].store(false, Relaxed);
    }
}

/// Threads that are kept on one processor. In a dialogue only one side runs at a time, and waking a
/// sleeping processor costs several times more than switching on a busy one.
#[derive(Default)]
pub struct Huddle(Vec<Pid>);

impl Huddle {
    /// Pins these threads, unless some are pinned already. With no threads, all are unpinned.
    pub fn set(&mut self, threads: impl Iterator<Item = i32>) {
        let threads: Vec<_> = threads.filter_map(Pid::from_raw).collect();
        if threads.is_empty() == self.0.is_empty() {
            return;
        }
        let cpus = if threads.is_empty() { sched_getaffinity(None) } else { Ok(single_cpu(sched_getcpu())) };
        let Ok(cpus) = cpus else { return };
        for &thread in self.0.iter().chain(&threads) {
            _ = sched_setaffinity(Some(thread), &cpus);
        }
        self.0 = threads;
    }
}
