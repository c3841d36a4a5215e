//! A place in the user's own code.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub struct SourceLine {
    pub path: PathBuf,
    pub number: usize,
    pub text: String,
}

impl SourceLine {
    /// Takes the line with this number from `source`, the text of the file.
    pub fn in_text(path: &Path, number: usize, source: &str) -> Self {
        let text = source.lines().nth(number.saturating_sub(1)).unwrap_or_default();
        Self { path: path.into(), number, text: text.trim().into() }
    }
}
