//! Cargo goes by dates, and would miss a file that was replaced by an older one. This file notices that.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

use crate::build::reuse::inputs::date;
use crate::cache::content_hash;
use crate::files::{self, OnPath};

/// This file in the work folder holds the hashes. It is never older than anything that cargo has made.
const SEEN_FILE: &str = "seen.json";

/// The hash that each input of any build in a target folder had when cargo last ran there.
pub struct SeenInputs {
    file: PathBuf,
    hashes: BTreeMap<PathBuf, String>,
    last_run: Option<SystemTime>,
}

impl SeenInputs {
    /// Gets `target` ready for a run of cargo, and empties it if cargo would be misled.
    pub fn before_run(work: &Path, target: &Path) -> Result<Self> {
        let file = work.join(SEEN_FILE);
        let hashes = serde_json::from_slice(&fs::read(&file).unwrap_or_default()).unwrap_or_default();
        let mut seen = Self { last_run: date(&file), file, hashes };

        let was_replaced_by_older = |(path, hash): (&PathBuf, &String)| {
            date(path).is_some()
                && date(path) <= seen.last_run
                && content_hash(path).unwrap_or_default() != *hash
        };
        if seen.hashes.iter().any(was_replaced_by_older) {
            log::debug!("Cargo's state is dropped, as a file was replaced by an older one.");
            files::remove(target).on("remove", target)?;
            files::remove(&seen.file).on("remove", &seen.file)?;
            seen.hashes.clear();
        }

        files::make_folder(target)?;
        Ok(seen)
    }

    pub fn add(&mut self, inputs: &[PathBuf]) {
        self.hashes.extend(inputs.iter().map(|path| (path.clone(), content_hash(path).unwrap_or_default())));
    }

    /// This must follow a run that failed too, since some crates may have been built.
    pub fn save(&mut self) -> Result<()> {
        // Cargo will notice a newer file whenever it next needs it, even if this run was for another binary.
        for (path, hash) in self.hashes.iter_mut().filter(|(path, _)| date(path) > self.last_run) {
            *hash = content_hash(path).unwrap_or_default();
        }
        files::replace(&self.file, &serde_json::to_vec(&self.hashes)?[..])
    }
}
