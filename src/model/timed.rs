//! The run that a time limit rests on, by which another machine's speed can be told.

use serde::Serialize;

use super::source::Source;
use super::test_case::Test;

/// A run that is shorter than this is mostly the start of a process, and tells nothing of a machine's speed.
pub const LEAST_TIMED_MS: f64 = 5.0;
/// Machines do not differ by more than this, so a larger factor means that something else has changed.
pub const MOST_FACTOR: f64 = 20.0;

/// The `[timed]` table of a problem, with its solution and its test looked up.
#[derive(Clone, Debug, Serialize)]
pub struct Timed {
    pub solution: Source,
    pub test: Test,
    /// The run's time on the machine that the limit is meant for.
    pub cpu_ms: f64,
    /// A hash of the solution and the test as they were then. A table that a person has written may have none.
    pub fingerprint: Option<String>,
}

/// Why a stored timing is not used.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Unfit {
    NoSolution(String),
    NoTest(String),
    /// The solution or the test is no longer the one that was timed.
    Changed {
        solution: String,
        test: String,
    },
    TooShort {
        cpu_ms: f64,
    },
    /// The run takes over [`MOST_FACTOR`] times as long here, or that many times less.
    OutOfRange {
        cpu_ms: f64,
    },
    /// The solution cannot be built or run here.
    Failed {
        solution: String,
        cause: String,
        /// It was treated as a hand-in is, and so may have missed a file that it uses.
        is_untrusted: bool,
    },
}

/// The timed run's time here over its stored time. Above 1, this machine is the slower.
pub type Slowdown = Result<f64, Unfit>;
