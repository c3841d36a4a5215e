//! What the sandbox lets compilers and programs read of the system.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Builder;
use super::toolchain::Toolchain;
use crate::config::language::Language;
use crate::exec::readable;
use crate::files;
use crate::model::Source;

impl Builder {
    /// What a program in `language` may read, beside its own files.
    pub(super) fn system_grants(
        &self,
        source: &Source,
        language: &Language,
        toolchains: &[Arc<Toolchain>],
    ) -> Vec<PathBuf> {
        let of_toolchains = toolchains.iter().flat_map(|toolchain| toolchain.readable());
        let of_language = language.readable.iter().flat_map(|pattern| matching_paths(pattern));
        let grants = readable::system().chain(of_toolchains).chain(of_language);
        readable::without(grants, &self.private_folders(source))
    }

    /// What no grant may cover, wherever a toolchain is installed.
    fn private_folders(&self, source: &Source) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        if let Some(workspace) = &self.settings.workspace {
            folders.extend([&workspace.root, &workspace.problems, &workspace.solutions].map(PathBuf::clone));
        }
        folders.push(source.home.clone());
        folders.push(self.cache.root().into());
        folders.extend(dirs::home_dir());

        folders.retain(|path| path.parent().is_some());
        folders
    }
}

/// A pattern is a path that may end in `*`.
fn matching_paths(pattern: &Path) -> Vec<PathBuf> {
    let Some(start) = files::name(pattern).strip_suffix('*') else { return vec![pattern.into()] };
    let Ok(entries) = fs::read_dir(files::parent(pattern)) else { return Vec::new() };
    entries.flatten().map(|entry| entry.path()).filter(|path| files::name(path).starts_with(start)).collect()
}
