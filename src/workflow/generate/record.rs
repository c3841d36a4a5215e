//! `tests/.generated.toml`, which tells the files that `gen` wrote from people's own.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::config::toml_file::TomlFile;
use crate::files::{self, shown};
use crate::model::Test;

const FILE: &str = ".generated.toml";
const FORMAT: u32 = 1;

/// The hashes of the files that `gen` wrote, by their paths below `tests/`. A file with any other
/// content is someone's own work.
#[derive(Serialize, Deserialize)]
pub struct GeneratedFiles {
    format: u32,
    pub files: BTreeMap<String, Vec<String>>,
}

impl GeneratedFiles {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(Self { format: FORMAT, files: BTreeMap::new() });
        }
        let record: Self = TomlFile::read(&path)?.parse()?;
        if record.format > FORMAT {
            bail!("{} was written by a newer judge", shown(&path));
        }
        Ok(record)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let text = format!("# What `judge gen` wrote, and so may replace.\n{}", toml::to_string(self)?);
        files::replace(&folder.join(FILE), text.as_bytes())
    }

    pub fn has(&self, name: &str, hash: &String) -> bool {
        self.files.get(name).is_some_and(|hashes| hashes.contains(hash))
    }

    /// The inputs in `folder` that were written for a recipe that none of `tests` has any more.
    pub fn orphans(&self, folder: &Path, tests: &[Test]) -> Vec<PathBuf> {
        let recipes: HashSet<_> =
            tests.iter().filter(|test| test.recipe.is_some()).map(|test| test.name.as_str()).collect();
        let mut orphans = Vec::new();
        for file in self.files.keys() {
            if let Some(name) = file.strip_suffix(".in")
                && !recipes.contains(name)
                && folder.join(file).exists()
            {
                orphans.push(folder.join(file));
            }
        }
        orphans
    }
}
