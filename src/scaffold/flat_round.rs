//! Where a new problem goes outside a workspace: `a.rs`, with `tests/a/` beside it.

use std::path::{Path, PathBuf};

use crate::config::Settings;
use crate::files;
use crate::formats::programs::{MANIFEST, own_name};
use crate::formats::{native, solutions};
use crate::model::test_names::{STRESS_GROUPS, folder_role};
use crate::walk;

pub struct RoundPlace {
    pub folder: PathBuf,
    pub name: String,
}

impl RoundPlace {
    pub fn tests(&self) -> PathBuf {
        native::tests_folder(&self.folder).join(&self.name)
    }

    /// Whether a source or a folder of tests with this name would be taken for something else.
    pub fn is_reserved(&self) -> bool {
        let name = self.name.as_str();
        solutions::is_helper(Path::new(name)) || STRESS_GROUPS.contains(&name) || folder_role(name).is_some()
    }

    /// In a Cargo package, a Rust solution is one of its binaries.
    pub fn source(&self, extension: &str) -> PathBuf {
        let is_binary = extension == "rs" && self.folder.join(MANIFEST).is_file();
        let folder = if is_binary { self.folder.join("src/bin") } else { self.folder.clone() };
        folder.join(format!("{}.{extension}", self.name))
    }

    /// Finds a source with the problem's name, since the user may have begun before the problem came.
    pub fn existing_source(&self, settings: &Settings) -> Option<PathBuf> {
        let folders = [self.folder.clone(), files::parent(&self.source("rs")).into()];
        let mut entries = folders.iter().flat_map(|folder| walk::children(folder).unwrap_or_default());
        entries.find(|path| own_name(path) == self.name && settings.languages.of_file(path).is_some())
    }
}
