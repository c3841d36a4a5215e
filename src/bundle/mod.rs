//! Makes one source file of many. `c` inlines headers, `rust` inlines modules and crates, and `mark` writes the
//! line by which a bundle is known. Nothing here builds or runs the result; `submitting/` does.

pub mod c;
pub mod mark;
pub mod rust;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::encoding;
use crate::files::{self, shown};
use crate::units::show_size;

/// Files may pull in other files to this depth.
const FILE_NESTING_LIMIT: usize = 64;
/// One bundle may pull in this many files, counting each repeat.
const FILE_COUNT_LIMIT: usize = 20_000;

/// How much of the library is left out. Each is tried if the one before it gives a bundle that fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pruning {
    /// This leaves out every function, type or header that the solution does not lead to.
    Items,
    /// This leaves out only the modules of which nothing is used.
    Modules,
    Nothing,
}

impl Pruning {
    pub const ALL: [Self; 3] = [Self::Items, Self::Modules, Self::Nothing];
}

#[derive(Clone, Copy)]
pub struct Style {
    pub pruning: Pruning,
    /// The library loses its comments and indentation. The solution's own file never does.
    pub compact: bool,
}

#[derive(Default)]
pub struct Bundle {
    pub text: Vec<u8>,
    /// This is false if the solution was one file already, and is as it was.
    pub is_changed: bool,
    /// These are all the files that were read for it, but for the solution's own.
    pub files: BTreeSet<PathBuf>,
    /// These are the crates that are in it.
    pub crates: Vec<String>,
    /// It may use these crates of the site's, each given with the version that cargo builds with here.
    pub provided: BTreeMap<String, String>,
    /// These tell the user how it was made.
    pub notes: Vec<String>,
    /// These say why the bundle might fail where the solution does not.
    pub suspicions: Vec<String>,
}

/// The error for a program that passes the limits on files and bytes, with the file that does so.
#[derive(Debug)]
pub struct TooLarge(PathBuf);

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (file, size) = (shown(&self.0), show_size(files::TEXT_LIMIT));
        write!(f, "with {file}, the bundle passes the limit of {size} or {FILE_COUNT_LIMIT} files")
    }
}

/// The files that are being read, each pulled in by the one before it.
#[derive(Default)]
struct Nesting {
    open: Vec<PathBuf>,
    files: usize,
    bytes: u64,
}

impl Nesting {
    /// Describes the circle if this file is being read already.
    fn circle_through(&self, real: &Path) -> Option<String> {
        let first = self.open.iter().position(|open| open == real)?;
        let circle: Vec<_> = self.open[first..].iter().map(|path| shown(path)).collect();
        Some(format!(
            "these files pull each other in without end: {} -> {}",
            circle.join(" -> "),
            shown(real)
        ))
    }

    /// Refuses what would go on for ever, or nearly so.
    fn enter(&mut self, real: &Path, bytes: usize) -> Result<()> {
        if let Some(cause) = self.circle_through(real) {
            bail!(cause);
        }
        if self.open.len() >= FILE_NESTING_LIMIT {
            bail!("{} is nested more than {FILE_NESTING_LIMIT} files deep", shown(real));
        }
        self.files += 1;
        self.count(real, bytes)?;
        self.open.push(real.into());
        Ok(())
    }

    fn count(&mut self, path: &Path, bytes: usize) -> Result<()> {
        self.bytes += bytes as u64;
        if self.bytes > files::TEXT_LIMIT || self.files > FILE_COUNT_LIMIT {
            bail!(TooLarge(path.into()));
        }
        Ok(())
    }

    fn leave(&mut self) {
        self.open.pop();
    }
}

/// Returns a source as the compilers read it, however an editor saved it.
pub fn read_source(path: &Path) -> Result<Vec<u8>> {
    Ok(encoding::clean(files::read_bounded(path, files::TEXT_LIMIT)?))
}

/// Reads a solution that needs no bundling. Unlike `read_source`, this adds no line end to its last line.
pub fn read_unchanged(path: &Path) -> Result<Vec<u8>> {
    let saved = files::read_bounded(path, files::TEXT_LIMIT)?;
    let mut decoded = Vec::new();
    encoding::copy_decoded(&saved[..], &mut decoded)?;
    let ends_line = decoded.last().is_none_or(|last| b"\r\n".contains(last));
    let mut text = encoding::clean(decoded);
    text.truncate(text.len() - usize::from(!ends_line));
    Ok(text)
}

/// Names a place in a file, as in `lib/a.rs:3`.
fn place(path: &Path, text: &[u8], offset: usize) -> String {
    format!("{}:{}", shown(path), 1 + memchr::memchr_iter(b'\n', &text[..offset]).count())
}

#[cfg(test)]
mod tests;
