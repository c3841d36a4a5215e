//! The folders that hold a problem's settings and programs: its own, and in a flat round the round's.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::likeness::{self, Company, Tool};
use crate::config::language::Languages;
use crate::config::problem_file::{PROBLEM_FILE, ProblemFile};
use crate::config::toml_file::TomlFile;
use crate::formats::solutions::is_helper;
use crate::{files, walk};

pub struct Layer {
    pub folder: PathBuf,
    pub entries: Vec<PathBuf>,
    /// Empty if the folder has none.
    pub file: TomlFile,
    pub keys: ProblemFile,
    /// Several problems have it, so a tool in it serves only where a setting names it.
    pub is_shared: bool,
}

impl Layer {
    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(PROBLEM_FILE);
        let file =
            if path.exists() { TomlFile::read(&path)? } else { TomlFile { path, text: String::new() } };
        Ok(Self {
            folder: folder.into(),
            entries: walk::children(folder)?,
            keys: file.parse()?,
            file,
            is_shared: false,
        })
    }
}

/// The folder of a round with several problems. It is read once for them all.
pub struct RoundFolder {
    /// Its entries are only those that a problem finds by their names.
    layer: Rc<Layer>,
    /// The programs that are named like a tool, and that no problem is known to use.
    pub(super) strays: Vec<(PathBuf, Tool)>,
}

impl RoundFolder {
    /// `has_role` says whether a program is some problem's solution or tool.
    pub fn read(folder: &Path, languages: &Languages, has_role: impl Fn(&Path) -> bool) -> Result<Self> {
        let mut layer = Layer { is_shared: true, ..Layer::read(folder)? };
        let mut strays = Vec::new();
        for path in likeness::programs_among(folder, &layer.entries) {
            if let Some(tool) = likeness::tool_like(&path, Company::Solutions, languages)
                && !has_role(&path)
            {
                strays.push((path, tool));
            }
        }
        layer.entries.retain(|path| {
            is_helper(path)
                || ["statement", "generators"].contains(&files::stem(path))
                || likeness::is_like_settings(path)
        });
        Ok(Self { layer: Rc::new(layer), strays })
    }

    /// The programs that the settings in `folder` name. Their faults are told when the problem is read.
    pub fn programs_named_in(folder: &Path) -> Vec<String> {
        let keys = TomlFile::read(&folder.join(PROBLEM_FILE)).and_then(|file| file.parse::<ProblemFile>());
        let names =
            keys.into_iter().flat_map(|keys| [keys.checker, keys.interactor, keys.validator, keys.reference]);
        names.flatten().map(|name| name.into_inner()).collect()
    }
}

/// The problem's own comes first, and what it says holds.
pub struct Layers(Vec<Rc<Layer>>);

impl Layers {
    pub fn read(folders: &[&Path], round: Option<&RoundFolder>) -> Result<Self> {
        let mut layers = Vec::new();
        for &folder in folders {
            layers.push(match round.filter(|round| round.layer.folder == folder) {
                Some(round) => round.layer.clone(),
                None => Rc::new(Layer::read(folder)?),
            });
        }
        Ok(Self(layers))
    }

    pub fn own(&self) -> &Layer {
        &self.0[0]
    }

    pub fn all(&self) -> impl Iterator<Item = &Layer> {
        self.0.iter().map(Rc::as_ref)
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
