//! The report of `judge debug`.
