//! Problems, solutions and results as plain values. Nothing here reads a file or starts a program.

pub mod expect;
mod problem;
pub mod results;
pub mod score;
mod source;
pub mod test_names;
pub mod verdict;

pub use problem::*;
pub use source::{Form, Source};
