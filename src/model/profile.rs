//! Where a run's time went.

use super::source_line::SourceLine;

#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub samples: usize,
    /// The hottest first. Time in a library counts for the line that called it.
    pub lines: Vec<HotLine>,
    /// Of the time, in system calls that write there.
    pub stdout_share: f64,
    pub stderr_share: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HotLine {
    /// From 0 to 1.
    pub share: f64,
    pub line: SourceLine,
}

/// Why there is no profile.
#[derive(Clone, Debug, PartialEq)]
pub enum Unprofiled {
    Language(String),
    TooShort,
    Impossible(String),
}
