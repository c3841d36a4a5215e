//! Listing folders, in natural order and without litter.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::{DirEntry, WalkDir};

use crate::files::{self, shown};

/// How deep folders of problems or tests may nest.
pub const DEPTH_LIMIT: usize = 32;
/// How many files one folder tree may hold.
pub const FILE_LIMIT: usize = 2_000_000;

/// Lists the paths down to `depth` that are `wanted`, in natural order. A folder that does not exist has none.
fn list(root: &Path, depth: usize, wanted: fn(&DirEntry) -> bool) -> Result<Vec<PathBuf>> {
    if !root.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    let walk = WalkDir::new(root).min_depth(1).max_depth(depth).follow_links(true);
    let is_litter = |path: &Path| path != root && files::is_litter(files::name(path));
    for (count, entry) in walk.into_iter().filter_entry(|entry| !is_litter(entry.path())).enumerate() {
        match entry {
            Ok(_) if count >= FILE_LIMIT => bail!("{} holds more than {FILE_LIMIT} files", shown(root)),
            Ok(entry) => {
                let Some(path) = entry.path().to_str() else {
                    bail!("the name of {} is not UTF-8; rename it", shown(entry.path()));
                };
                if entry.depth() > DEPTH_LIMIT {
                    bail!("{} nests folders more than {DEPTH_LIMIT} deep", shown(root));
                }
                paths.extend(wanted(&entry).then(|| path.to_owned()));
            }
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

    // Only what follows the root is compared, since most of the time would go to that common start.
    let common = root.as_os_str().len();
    paths.sort_by(|a, b| alphanumeric_sort::compare_str(&a[common..], &b[common..]));
    Ok(paths.into_iter().map(PathBuf::from).collect())
}

/// Lists the files and folders directly in `folder`.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    list(folder, 1, |_| true)
}

/// Lists the folders directly in `folder`.
pub fn subfolders(folder: &Path) -> Result<Vec<PathBuf>> {
    list(folder, 1, |entry| entry.file_type().is_dir())
}

/// Lists every regular file below `folder`.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    list(folder, DEPTH_LIMIT + 1, |entry| entry.file_type().is_file())
}

/// The bytes of a file, or of all files below a folder. Links are not followed.
pub fn size(path: &Path) -> u64 {
    let entries = WalkDir::new(path).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
}
