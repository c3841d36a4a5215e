//! Measuring a program's scratch folder.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::SCRATCH_ENTRY_LIMIT;

/// The bytes in a scratch folder; none if it is empty. What cannot be measured counts as too much.
pub fn scratch_size(folder: &Path) -> Option<u64> {
    let mut folders = vec![folder.to_owned()];
    let mut entries = 0;
    let mut bytes = 0u64;

    while let Some(folder) = folders.pop() {
        let listing = match fs::read_dir(folder) {
            Ok(listing) => listing,
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            Err(_) => return Some(u64::MAX),
        };
        for entry in listing.flatten() {
            entries += 1;
            match entry.metadata() {
                _ if entries > SCRATCH_ENTRY_LIMIT => return Some(u64::MAX),
                Ok(metadata) if metadata.is_dir() => folders.push(entry.path()),
                Ok(metadata) => bytes = bytes.saturating_add(metadata.len()),
                Err(_) => {}
            }
        }
    }
    (entries > 0).then_some(bytes)
}
