//! The words for causes.

pub mod signal;
