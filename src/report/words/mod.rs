//! The words for causes.

mod run;
pub mod signal;
