//! What a search for inputs may spend, and the ways in which it can end.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cancel::Cancel;
use crate::engine::session::Session;
use crate::exec::pool::Worker;
use crate::sync::lock;

/// A time that runs from the moment that it is made, and room for inputs. Ctrl-C spends it at once.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    cancel: &'a Cancel,
    started: Instant,
    time: Duration,
    /// The most that one input may take in memory, or that all which are kept on disk may take together.
    pub bytes: u64,
}

/// How a search ended. If the judge itself fails, the search gives an error in place of this.
pub enum Outcome<T> {
    Found(T),
    /// The search came to its end.
    Nothing,
    /// There may be something that a longer search would find.
    OutOfTime,
}

/// Makes tries that are numbered from 0 on all workers, until one of them gives an outcome or an error. Of the tries
/// that find something or fail, the one with the lowest number counts, so the number of workers does not matter.
pub fn search<T: Send>(
    session: &Session,
    try_one: impl Fn(&mut Worker, u64) -> Result<Option<Outcome<T>>> + Sync,
) -> Result<Outcome<T>> {
    let (next, endings) = (AtomicU64::new(0), Mutex::new(Vec::new()));
    session.pool.together(session.pool.jobs, &|worker| {
        while lock(&endings).is_empty() {
            let number = next.fetch_add(1, Relaxed);
            let ending = try_one(worker, number).transpose();
            lock(&endings).extend(ending.map(|ending| (number, ending)));
        }
    });
    session.cancel().check()?;
    let endings = std::mem::take(&mut *lock(&endings)).into_iter();
    let first = endings.min_by_key(|(number, ending)| {
        (matches!(ending, Ok(Outcome::Nothing | Outcome::OutOfTime)), *number)
    });
    first.map_or(Ok(Outcome::Nothing), |(_, ending)| ending)
}

impl<'a> Budget<'a> {
    pub fn new(session: &'a Session, time: Duration, bytes: u64) -> Self {
        Self { cancel: session.cancel(), started: Instant::now(), time, bytes }
    }

    pub fn spent(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn left(&self) -> Duration {
        if self.cancel.is_raised() { Duration::ZERO } else { self.time.saturating_sub(self.spent()) }
    }

    pub fn is_spent(&self) -> bool {
        self.left().is_zero()
    }

    /// A part of this budget that starts now, and lasts for `time` at the most.
    pub fn at_most(&self, time: Duration) -> Self {
        Self { started: Instant::now(), time: time.min(self.left()), ..*self }
    }

    /// A part of this budget that starts now, and has this share of what is left.
    pub fn share(&self, share: f64) -> Self {
        self.at_most(self.left().mul_f64(share))
    }

    /// A part of this budget that starts now, and ends when this share of the whole has passed.
    pub fn until(&self, share: f64) -> Self {
        self.at_most(self.time.mul_f64(share).saturating_sub(self.spent()))
    }
}
