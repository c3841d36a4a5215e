//! Folders and zips of outputs, which are the solutions of an output-only task.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::archive;
use super::reader::Surroundings;
use crate::cache::Cache;
use crate::model::{Form, Source};
use crate::{files, walk};

/// In a set of outputs, it may hold a `judge: expect` line.
pub const EXPECT_FILE: &str = "expect.txt";

fn folder_of(path: &Path, cache: &Cache) -> Result<PathBuf> {
    if archive::is_archive(path) { archive::unpack(path, cache) } else { Ok(path.into()) }
}

/// Whether it is a folder or a zip with outputs, and with no input that would make those answers.
pub fn is_set(path: &Path, surroundings: &Surroundings) -> bool {
    if !path.is_dir() && !archive::is_archive(path) {
        return false;
    }
    let Ok(paths) = folder_of(path, surroundings.cache).and_then(|folder| walk::files_below(&folder)) else {
        return false;
    };
    let extension = |path: &PathBuf| files::extension(path).to_lowercase();
    let outputs = paths.iter().filter(|path| match extension(path).as_str() {
        // Notepad saves a source as p.rs.txt.
        "txt" => surroundings.settings.languages.of_file(&path.with_extension("")).is_none(),
        other => ["out", "ans"].contains(&other),
    });
    outputs.count() * 2 > paths.len() && paths.iter().all(|path| extension(path) != "in")
}

/// A zip that cannot be unpacked stands for its own folder; `expect_text` then tells why.
pub fn source(path: &Path, home: &Path, cache: &Cache) -> Source {
    let form = Form::Outputs { folder: folder_of(path, cache).unwrap_or_else(|_| path.into()) };
    Source { path: path.into(), form, home: home.into(), ..Source::default() }
}

/// The set's file that says what it should get, and that as a comment would say it.
pub fn expect_text(path: &Path, cache: &Cache) -> Result<Option<(PathBuf, String)>> {
    let paths = walk::files_below(&folder_of(path, cache)?)?;
    let Some(file) = paths.into_iter().find(|path| files::name(path) == EXPECT_FILE) else { return Ok(None) };
    let text = files::read_text(&file)?;
    let words = text.trim().trim_start_matches("judge:").trim_start().trim_start_matches("expect");
    Ok(Some((file, if text.contains("judge:") { text.clone() } else { format!("judge: expect {words}") })))
}
