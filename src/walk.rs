//! Listing folders, in natural order and without litter.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use crate::files::{self, shown};

/// How deep folders of problems or tests may nest.
pub const DEPTH_LIMIT: usize = 32;
/// How many files one folder tree may hold.
pub const FILE_LIMIT: usize = 2_000_000;

fn entries(root: &Path, depth: usize, mut visit: impl FnMut(&walkdir::DirEntry) -> Result<()>) -> Result<()> {
    let walk = WalkDir::new(root).min_depth(1).max_depth(depth).follow_links(true);
    let is_litter = |path: &Path| path != root && files::is_litter(files::name(path));
    for (count, entry) in walk.into_iter().filter_entry(|entry| !is_litter(entry.path())).enumerate() {
        match entry {
            Ok(_) if count >= FILE_LIMIT => bail!("{} holds more than {FILE_LIMIT} files", shown(root)),
            Ok(entry) if entry.path().to_str().is_none() => {
                bail!("the name of {} is not UTF-8; rename it", shown(entry.path()))
            }
            Ok(entry) => visit(&entry)?,
            // Emacs marks open files with dangling links.
            Err(error) if error.path().is_some_and(is_litter) => {}
            // A PDF is never read, so a dead link to one changes nothing.
            Err(error) if error.path().is_some_and(|path| files::extension(path) == "pdf") => {}
            Err(error) => {
                let path = error.path().unwrap_or(root);
                let looped = io::Error::other("it is a link to a folder that holds it");
                return Err(files::failure("read", path, error.io_error().unwrap_or(&looped)));
            }
        }
    }
    Ok(())
}

/// Compares only what follows `folder`; most of the time would go to that common start.
fn sorted(folder: &Path, paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let common = folder.as_os_str().len();
    // None is lost here: `entries` has refused every name that is not UTF-8.
    let mut paths: Vec<_> = paths.into_iter().flat_map(|path| path.into_os_string().into_string()).collect();
    paths.sort_by(|a, b| alphanumeric_sort::compare_str(&a[common..], &b[common..]));
    paths.into_iter().map(PathBuf::from).collect()
}

/// The files and folders directly in `folder`; none if it does not exist.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    if folder.is_dir() {
        entries(folder, 1, |entry| {
            paths.push(entry.path().to_owned());
            Ok(())
        })?;
    }
    Ok(sorted(folder, paths))
}

/// Every regular file below `folder`; none if it does not exist.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    if folder.is_dir() {
        entries(folder, DEPTH_LIMIT + 1, |entry| {
            if entry.depth() > DEPTH_LIMIT {
                bail!("{} nests folders more than {DEPTH_LIMIT} deep", shown(folder));
            }
            if entry.file_type().is_file() {
                paths.push(entry.path().to_owned());
            }
            Ok(())
        })?;
    }
    Ok(sorted(folder, paths))
}

/// The bytes of a file, or of all files below a folder. Links are not followed.
pub fn size(path: &Path) -> u64 {
    let entries = WalkDir::new(path).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
}
