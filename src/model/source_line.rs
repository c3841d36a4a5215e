//! A place in the user's own code.

use std::path::{Path, PathBuf};

use super::location::Location;

#[derive(Clone, Debug, PartialEq)]
pub struct SourceLine {
    pub path: PathBuf,
    pub number: usize,
    /// The column, counted from 1.
    pub column: Option<usize>,
    pub text: String,
}

impl SourceLine {
    /// Takes the line with this number from `source`, the text of the file. Compilers and editors count tabs and
    /// characters outside ASCII in different ways, so a column that comes after any of those is dropped.
    pub fn in_text(path: &Path, number: usize, column: Option<usize>, source: &str) -> Self {
        let text = source.lines().nth(number.saturating_sub(1)).unwrap_or_default();
        let is_plain = |byte: u8| byte.is_ascii() && byte != b'\t';
        let column = column.filter(|&column| column > 0 && text.bytes().take(column - 1).all(is_plain));
        Self { path: path.into(), number, column, text: text.trim().into() }
    }

    /// `shown` writes a path as messages do.
    pub fn location(&self, shown: fn(&Path) -> String) -> Location {
        Location { file: shown(&self.path), line: self.number, column: self.column }
    }
}
