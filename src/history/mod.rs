//! The history of an optimisation problem, in which outputs have better and worse values.
//!
//! The `store` has a file for each run, and `identity` says when two values are of the same input and scorer.
//! `bests` and `listing` are derived from the store. `values` is what `judge run` does around judging, with a
//! `rated_problem` for each problem that has an objective.

pub mod bests;
mod identity;
pub mod listing;
mod rated_problem;
pub mod store;
pub mod values;
