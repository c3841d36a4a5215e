//! Lets tests share the machine, and lets one have it alone.

use std::sync::{Mutex, RwLock};
use std::time::{Duration, Instant};

use crate::sync::lock;

#[derive(Default)]
pub struct Gate {
    turn: RwLock<()>,
    load: Mutex<Load>,
}

/// The time that all tests together have spent running.
#[derive(Default)]
struct Load {
    running: u32,
    total: Duration,
    updated: Option<Instant>,
}

impl Gate {
    fn count(&self, change: i32) -> (Instant, Duration) {
        let mut load = lock(&self.load);
        let now = Instant::now();
        if let Some(before) = load.updated.replace(now) {
            let spent = (now - before) * load.running;
            load.total += spent;
        }
        load.running = load.running.saturating_add_signed(change);
        (now, load.total)
    }

    /// Also says whether other tests ran for a noticeable part of the time.
    pub fn shared<R>(&self, work: impl FnOnce() -> R) -> (R, bool) {
        let _turn = self.turn.read();
        let (started, before) = self.count(1);
        let result = work();
        let (ended, after) = self.count(-1);
        (result, after - before > (ended - started).mul_f64(1.1))
    }

    pub fn alone<R>(&self, work: impl FnOnce() -> R) -> R {
        let _turn = self.turn.write();
        work()
    }
}
