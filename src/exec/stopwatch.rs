//! Time that stands still while this process does: after Ctrl-Z, or in a suspended job.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Readings come every few milliseconds, so a longer gap means that this process was not running.
const LONGEST_STEP: Duration = Duration::from_millis(100);

static PAUSES: AtomicU64 = AtomicU64::new(0);

/// How many gaps the stopwatches of this process have left out so far.
pub fn pauses() -> u64 {
    PAUSES.load(Relaxed)
}

/// A stopwatch must be read every few milliseconds.
pub struct Stopwatch {
    last_reading: Instant,
    total: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { last_reading: Instant::now(), total: Duration::ZERO }
    }

    /// The time since the last reading.
    pub fn step(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_reading, now);
        if gap > LONGEST_STEP {
            PAUSES.fetch_add(1, Relaxed);
        }

        let step = gap.min(LONGEST_STEP);
        self.total += step;
        step
    }

    pub fn elapsed(&mut self) -> Duration {
        self.step();
        self.total
    }
}
