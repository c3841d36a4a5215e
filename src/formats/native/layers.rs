//! The folders that hold a problem's settings and programs: its own, and in a flat round the round's.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::config::problem_file::{PROBLEM_FILE, ProblemFile};
use crate::config::toml_file::TomlFile;
use crate::{files, walk};

pub struct Layer {
    pub folder: PathBuf,
    pub entries: Vec<PathBuf>,
    /// Empty if the folder has none.
    pub file: TomlFile,
    pub keys: ProblemFile,
}

/// The problem's own comes first, and what it says holds.
pub struct Layers(Vec<Layer>);

impl Layers {
    pub fn read(folders: &[&Path]) -> Result<Self> {
        let mut layers = Vec::new();
        for &folder in folders {
            let path = folder.join(PROBLEM_FILE);
            let file =
                if path.exists() { TomlFile::read(&path)? } else { TomlFile { path, text: String::new() } };
            layers.push(Layer {
                folder: folder.into(),
                entries: walk::children(folder)?,
                keys: file.parse()?,
                file,
            });
        }
        Ok(Self(layers))
    }

    pub fn own(&self) -> &Layer {
        &self.0[0]
    }

    pub fn all(&self) -> impl Iterator<Item = &Layer> {
        self.0.iter()
    }

    /// The first whose settings have something, or else the problem's own.
    pub fn with(&self, has: impl Fn(&ProblemFile) -> bool) -> &Layer {
        self.all().find(|layer| has(&layer.keys)).unwrap_or(self.own())
    }

    /// The first that any of them has.
    pub fn folder_called(&self, name: &str) -> Option<&PathBuf> {
        self.all().flat_map(|layer| &layer.entries).find(|path| files::name(path) == name && path.is_dir())
    }

    pub fn value<T: Clone>(&self, key: impl Fn(&ProblemFile) -> &Option<T>) -> Option<T> {
        self.all().find_map(|layer| key(&layer.keys).clone())
    }
}
