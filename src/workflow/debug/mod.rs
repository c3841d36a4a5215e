//! `judge debug`.
