//! The folders that hold a problem's settings and programs: its own, and in a flat round the round's.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::Place;
use super::likeness::{self, Neighbours, Tool};
use crate::config::Settings;
use crate::config::language::Languages;
use crate::config::problem_file::{PROBLEM_FILE, ProblemFile};
use crate::config::toml_file::TomlFile;
use crate::formats::solutions::is_helper;
use crate::{files, walk};

pub struct Layer {
    pub folder: PathBuf,
    pub entries: Vec<PathBuf>,
    /// The file is empty if the folder has no `problem.toml`.
    pub file: TomlFile,
    pub keys: ProblemFile,
    /// Several problems share the folder, so a tool in it serves only where a setting names it.
    pub is_shared: bool,
}

impl Layer {
    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(PROBLEM_FILE);
        let file =
            if path.exists() { TomlFile::read(&path)? } else { TomlFile { path, text: String::new() } };
        let (entries, keys) = (walk::children(folder)?, file.parse()?);
        Ok(Self { folder: folder.into(), entries, file, keys, is_shared: false })
    }
}

/// The folder of a round with several problems. It is read once for them all.
pub struct RoundFolder {
    /// The layer lists only the entries that a problem finds by their names.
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
            if let Some(tool) = likeness::tool_like(&path, Neighbours::Solutions, languages)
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

/// All that says how one problem is judged: its folders, and under those the user's settings.
pub struct Layers<'a> {
    /// The problem's own folder comes first, and what it says holds.
    folders: Vec<Rc<Layer>>,
    pub place: &'a Place<'a>,
    pub settings: &'a Settings,
}

impl<'a> Layers<'a> {
    pub fn read(place: &'a Place, settings: &'a Settings) -> Result<Self> {
        let mut folders = Vec::new();
        // In a flat round, a problem's folder of tests is its own folder too.
        if files::parent(place.tests) != place.folder {
            folders.push(Rc::new(Layer::read(place.tests)?));
        }
        folders.push(match place.round {
            Some(round) => round.layer.clone(),
            None => Rc::new(Layer::read(place.folder)?),
        });
        Ok(Self { folders, place, settings })
    }

    pub fn own(&self) -> &Layer {
        &self.folders[0]
    }

    pub fn all(&self) -> impl Iterator<Item = &Layer> {
        self.folders.iter().map(Rc::as_ref)
    }

    /// Returns the first layer whose settings have something, or else the problem's own.
    pub fn with(&self, has: impl Fn(&ProblemFile) -> bool) -> &Layer {
        self.all().find(|layer| has(&layer.keys)).unwrap_or(self.own())
    }

    /// Returns the first folder with this name that any of the layers has.
    pub fn folder_called(&self, name: &str) -> Option<&PathBuf> {
        self.all().flat_map(|layer| &layer.entries).find(|path| files::name(path) == name && path.is_dir())
    }

    pub fn value<T: Clone>(&self, key: impl Fn(&ProblemFile) -> &Option<T>) -> Option<T> {
        self.all().find_map(|layer| key(&layer.keys).clone())
    }
}
