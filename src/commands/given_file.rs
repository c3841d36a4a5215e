//! An input that the user gives in a file, through a pipe or by typing it.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::NamedTempFile;

use crate::cache::Cache;
use crate::engine::kept;
use crate::files::{self, OnPath};
use crate::model::events::{Events, Status};

/// Opens a file, or stdin for `-`.
pub fn open(path: &Path, events: &Events) -> Result<Box<dyn Read>> {
    if path.as_os_str() != "-" {
        return Ok(Box::new(files::open_stream(path)?));
    }
    if io::stdin().is_terminal() {
        events.status(Status::AwaitingInput);
    }
    Ok(Box::new(io::stdin()))
}

/// A regular file that can be read again and again, for as long as this lives.
pub struct GivenFile {
    pub path: PathBuf,
    copy: Option<NamedTempFile>,
}

impl GivenFile {
    pub fn new(path: &Path, events: &Events) -> Result<Self> {
        if path.is_file() && path.as_os_str() != "-" {
            return Ok(Self { path: files::real(path)?, copy: None });
        }
        let mut source = open(path, events)?;
        let mut copy = NamedTempFile::new()?;
        io::copy(&mut source, &mut copy).on("read", path)?;
        Ok(Self { path: files::real(copy.path())?, copy: Some(copy) })
    }

    /// Returns a path that reports can name. What came through a pipe is copied to the cache for that.
    pub fn lasting_path(&self, cache: &Cache, ending: &str) -> Result<PathBuf> {
        match &self.copy {
            Some(copy) => kept::stream(cache, ending, || copy.reopen()),
            None => Ok(self.path.clone()),
        }
    }
}
