//! Judging: preparing a problem, scheduling its tests, and taking one test to its verdict.
//!
//! A command opens a `session`, and `prepare` turns each problem into a [`Prepared`]. `schedule` hands its tests to
//! workers, and `run_test` takes each `attempt` through `task` (execute), `checker` (check), scoring and `explain`.
//! `tools` runs a problem's own programs, and `generate` and `reference` make the files that tests lack.
//! `fairness` measures a near miss again, and `speed` holds this machine against the one that set the limit.

pub mod attempt;
pub mod catalogue;
pub mod checker;
pub mod crash;
pub mod data;
mod explain;
pub mod fairness;
pub mod generate;
pub mod judging;
pub mod kept;
pub mod origin;
mod passes;
pub mod prepare;
mod prepared;
pub mod reference;
pub mod run_test;
pub mod schedule;
pub mod scope;
pub mod session;
pub mod speed;
pub mod task;
mod test_lists;
pub mod tools;

pub use prepared::{Prepared, Runnable, Submission};
