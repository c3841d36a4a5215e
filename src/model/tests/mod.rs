//! The rules that decide verdicts and scores.

mod limits;
mod scoring;
mod summary;
