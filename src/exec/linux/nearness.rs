//! Keeping a launcher on the processor of the thread that waits for it, while its runs are short.
//!
//! The two only take turns, and waking another processor costs more than switching on this one. The
//! programs themselves may use every processor.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// After a longer run the saving is too small to be worth a fixed place.
const SHORT_RUN: Duration = Duration::from_millis(3);

/// The processors on which a thread is waiting. A second pair there would leave another idle.
static TAKEN: [AtomicBool; CpuSet::MAX_CPU] = [const { AtomicBool::new(false) }; CpuSet::MAX_CPU];

pub struct Nearness {
    launcher: Pid,
    launcher_is_on: Option<usize>,
    last_run_was_short: bool,
}

/// Holds this thread in place. It must not start threads or processes meanwhile: they would inherit that.
pub struct Stay {
    processor: usize,
    anywhere: CpuSet,
}

pub fn only(processor: usize) -> CpuSet {
    let mut set = CpuSet::new();
    set.set(processor);
    set
}

impl Nearness {
    pub fn new(launcher: Pid) -> Self {
        Self { launcher, launcher_is_on: None, last_run_was_short: false }
    }

    pub fn record(&mut self, wall: Duration) {
        self.last_run_was_short = wall < SHORT_RUN;
    }

    /// Places the launcher for the next run, which the result must outlive.
    pub fn arrange(&mut self, runs_alone: bool) -> Option<Stay> {
        let anywhere = sched_getaffinity(None).ok()?;
        let here = Some(sched_getcpu()).filter(|&here| {
            runs_alone
                && self.last_run_was_short
                && TAKEN.get(here).is_some_and(|taken| !taken.swap(true, Relaxed))
        });
        if std::mem::replace(&mut self.launcher_is_on, here) != here {
            _ = sched_setaffinity(Some(self.launcher), &here.map_or(anywhere, only));
        }
        let processor = here?;
        _ = sched_setaffinity(None, &only(processor));
        Some(Stay { processor, anywhere })
    }
}

impl Drop for Stay {
    fn drop(&mut self) {
        _ = sched_setaffinity(None, &self.anywhere);
        TAKEN[self.processor].store(false, Relaxed);
    }
}
