//! Folders and zips of outputs, which are the solutions of an output-only task.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::archive;
use crate::cache::Cache;
use crate::model::{Form, Source};
use crate::{files, walk};

/// In a set of outputs, it may hold a `judge: expect` line.
pub const EXPECT_FILE: &str = "expect.txt";

fn folder_of(path: &Path, cache: &Cache) -> Result<PathBuf> {
    if archive::is_archive(path) { archive::unpack(path, cache) } else { Ok(path.into()) }
}

/// Whether it is a folder or a zip with outputs, and with no input that would make those answers.
pub fn is_set(path: &Path, cache: &Cache) -> bool {
    if !path.is_dir() && !archive::is_archive(path) {
        return false;
    }
    let Ok(paths) = folder_of(path, cache).and_then(|folder| walk::files_below(&folder)) else {
        return false;
    };
    let extension = |path: &PathBuf| files::extension(path).to_lowercase();
    let outputs = paths.iter().filter(|path| ["out", "ans", "txt"].contains(&extension(path).as_str()));
    outputs.count() * 2 > paths.len() && paths.iter().all(|path| extension(path) != "in")
}

pub fn source(path: &Path, home: &Path, cache: &Cache) -> Result<Source> {
    let form = Form::Outputs { folder: folder_of(path, cache)? };
    Ok(Source { path: path.into(), form, home: home.into(), ..Source::default() })
}
