//! Where a run's time went.

use super::source_line::SourceLine;

#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub samples: usize,
    /// The lines, with the hottest first. Time in a library counts for the line that called it.
    pub lines: Vec<HotLine>,
    /// The shares of the time that went into system calls that write to stdout and to stderr.
    pub stdout_share: f64,
    pub stderr_share: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HotLine {
    /// The line's share of the time, from 0 to 1.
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
