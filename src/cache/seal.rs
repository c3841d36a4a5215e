//! Telling whether a folder of the cache still holds what was put there.
//!
//! A seal lists each file with a hash and a stamp. A file is read again only if its stamp has changed,
//! or if the machine has restarted: a crash can lose the data of a file and keep its dates.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{content_hash, record};
use crate::files::{self, OnPath};

/// The file is hidden, so that no listing of a program or a package has it.
const SEAL_FILE: &str = ".judge-seal";

static BOOT: LazyLock<String> =
    LazyLock::new(|| fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default());

#[derive(Default, Serialize, Deserialize)]
pub struct Seal {
    boot: String,
    /// Each item is listed under its path below the folder.
    items: BTreeMap<String, Item>,
}

/// A file, a link or a folder.
#[derive(Clone, Serialize, Deserialize)]
struct Item {
    stamp: String,
    content: String,
}

impl Seal {
    /// Seals all that `folder` holds now. What has not changed since the `earlier` seal is not read.
    pub fn make(folder: &Path, earlier: &Self) -> Result<()> {
        let mut seal = Self { boot: BOOT.clone(), items: BTreeMap::new() };
        for entry in WalkDir::new(folder).min_depth(1) {
            let entry = entry?;
            let name = files::relative(entry.path(), folder).unwrap_or_default();
            // A name that is not UTF-8 could not be found again.
            if name == SEAL_FILE || entry.path().to_str().is_none() {
                continue;
            }

            let metadata = fs::symlink_metadata(entry.path()).on("read", entry.path())?;
            let stamp = stamp(&metadata);
            let item = match earlier.items.get(&name) {
                Some(known) if known.stamp == stamp => known.clone(),
                _ => Item { stamp, content: content(entry.path(), &metadata)? },
            };
            seal.items.insert(name, item);
        }

        // An archive may have brought something of this name, even a link.
        Self::remove(folder);
        seal.write(folder)
    }

    /// Returns the seal of `folder` if all that it lists is intact. Files that were added since do not count.
    pub fn verify(folder: &Path) -> Option<Self> {
        let mut seal: Self = record::read(&folder.join(SEAL_FILE))?;
        let has_restarted = seal.boot != *BOOT;

        let mut has_new_stamps = false;
        for (name, item) in &mut seal.items {
            let path = folder.join(name);
            let metadata = fs::symlink_metadata(&path).ok()?;
            let stamp = stamp(&metadata);
            if has_restarted || stamp != item.stamp {
                if content(&path, &metadata).ok()? != item.content {
                    log::debug!("{} has changed since it was stored.", path.display());
                    return None;
                }
                item.stamp = stamp;
                has_new_stamps = true;
            }
        }

        // The new stamps are stored, so that a cache that was copied or restored is read only once.
        if has_new_stamps {
            seal.boot.clone_from(&BOOT);
            _ = seal.write(folder);
        }
        Some(seal)
    }

    pub fn remove(folder: &Path) {
        _ = files::remove(&folder.join(SEAL_FILE));
    }

    fn write(&self, folder: &Path) -> Result<()> {
        files::replace(&folder.join(SEAL_FILE), record::encode(self)?.as_bytes())
    }
}

fn content(path: &Path, metadata: &Metadata) -> Result<String> {
    if metadata.is_symlink() {
        Ok(format!("link to {}", fs::read_link(path).on("read", path)?.display()))
    } else if metadata.is_file() {
        Ok(format!("{} {:o}", content_hash(path)?, owner_rights(metadata)))
    } else {
        Ok(format!("no file {:o}", owner_rights(metadata)))
    }
}

/// A text that changes whenever the file does, or whenever another takes its place.
pub fn stamp_of(path: &Path) -> String {
    fs::metadata(path).map_or("absent".into(), |metadata| stamp(&metadata))
}

/// The date of the last change to the inode is one that no program can set back.
#[cfg(unix)]
fn stamp(metadata: &Metadata) -> String {
    use std::os::unix::fs::MetadataExt;
    format!("{} {} {}.{}", metadata.len(), metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
}

#[cfg(not(unix))]
fn stamp(metadata: &Metadata) -> String {
    format!("{} {:?}", metadata.len(), metadata.modified().ok())
}

/// Returns the owner's rights to read and to run the file.
#[cfg(unix)]
fn owner_rights(metadata: &Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o500
}

#[cfg(not(unix))]
fn owner_rights(_metadata: &Metadata) -> u32 {
    0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_that_left_no_trace_in_the_dates_is_found_after_a_restart() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, file) = (folder.path(), folder.path().join("main"));
        fs::write(&file, "good").unwrap();
        Seal::make(folder, &Seal::default()).unwrap();
        let mut seal = Seal::verify(folder).unwrap();

        fs::write(&file, "\0\0\0\0").unwrap();
        seal.items.get_mut("main").unwrap().stamp = stamp(&fs::metadata(&file).unwrap());
        seal.write(folder).unwrap();
        assert!(Seal::verify(folder).is_some(), "a file with its old stamp is not read");

        seal.boot = "an earlier one".into();
        seal.write(folder).unwrap();
        assert!(Seal::verify(folder).is_none());
    }
}
