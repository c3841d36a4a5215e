//! Problems, solutions and results as plain values. Nothing here reads a file or starts a program.
//!
//! A `Problem` has a `task`, tests in `groups`, and solutions with an `expectation`. The `outcome` of one run
//! becomes a `decision` with its `cause`, `scoring` gives that its points, and `summary` makes the `results` of
//! a solution. Commands tell of their work in `events`.

pub mod cause;
pub mod class;
pub mod decision;
pub mod dialogue;
pub mod events;
pub mod expectation;
pub mod flaw;
pub mod full_size;
pub mod groups;
pub mod growth;
pub mod limits;
pub mod location;
pub mod objective;
pub mod outcome;
pub mod overrides;
pub mod policies;
mod problem;
pub mod profile;
pub mod ranking;
pub mod results;
pub mod roster;
pub mod scoring;
pub mod site;
pub mod skips;
mod source;
mod source_line;
pub mod stored;
pub mod summary;
pub mod task;
mod test_case;
pub mod test_names;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
pub mod timed;
pub mod verdict;

pub use limits::Limits;
pub use problem::{Authoring, Problem, Solution, Validator, ValidatorRuns};
pub use source::{BuildRules, Define, Form, Graders, Provided, Source};
pub use source_line::SourceLine;
pub use test_case::{Digest, OtherAnswer, Probe, ProbeKind, Recipe, ScoreUse, Test, TestOptions};
