//! What a search for inputs may spend, and the ways in which it can end.

use std::time::{Duration, Instant};

use crate::cancel::Cancel;
use crate::engine::session::Session;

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
