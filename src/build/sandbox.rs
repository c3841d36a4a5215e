//! Decides what the sandbox lets compilers and programs read of the system.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::library::is_test_folder;
use super::toolchain::Toolchain;
use super::toolchain::user_paths::UserPaths;
use super::{Builder, entries};
use crate::config::language::Language;
use crate::exec::readable;
use crate::files;
use crate::model::Source;
use crate::model::test_names::file_role;

/// A folder inside a problem that has more entries is not searched, and stays hidden.
const SEARCHED_ENTRIES: usize = 20_000;

impl Builder {
    /// Returns what a program in `language` may read, beside its own files.
    pub(super) fn system_grants(
        &self,
        source: &Source,
        language: &Language,
        toolchains: &[Arc<Toolchain>],
    ) -> Vec<PathBuf> {
        let of_toolchains = toolchains.iter().flat_map(|toolchain| toolchain.readable());
        let of_language = language.readable.iter().flat_map(|pattern| matching_paths(pattern));
        let mut grants: Vec<_> = readable::system().chain(of_toolchains).chain(of_language).collect();

        let private = self.private_folders(source);
        let of_loader = UserPaths::of_loader().folders;
        for folder in toolchains.iter().flat_map(|toolchain| &toolchain.user_paths.folders).chain(&of_loader)
        {
            if self.may_read_user_folder(source, folder, &private) {
                grants.push(folder.clone());
            }
        }
        readable::without(grants, &private)
    }

    /// `folder` is the real path of a folder on one of the user's search paths.
    fn may_read_user_folder(&self, source: &Source, folder: &Path, private: &[PathBuf]) -> bool {
        let real = |path: &PathBuf| dunce::canonicalize(path).unwrap_or_else(|_| path.clone());
        let holds_private = private.iter().any(|path| real(path).starts_with(folder));
        if (self.untrusted && !source.is_tool) || holds_private || folder.starts_with(self.cache.root()) {
            return false;
        }

        let problems = self.settings.workspace.as_ref().map(|workspace| &workspace.problems);
        let mut test_homes = problems.into_iter().chain([&source.home]).map(real);
        !test_homes.any(|home| folder.starts_with(&home) && may_hold_tests(folder, &home))
    }

    /// Returns what no grant may cover, wherever a toolchain is installed.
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

/// `folder` lies below a problem's `home`.
fn may_hold_tests(folder: &Path, home: &Path) -> bool {
    if folder.ancestors().take_while(|path| *path != home).any(|path| is_test_folder(files::name(path))) {
        return true;
    }

    // A package's own `tests` folder is harmless, so below here only the names of test files count.
    let mut entries = walkdir::WalkDir::new(folder).into_iter().flatten().enumerate();
    entries.any(|(count, entry)| count >= SEARCHED_ENTRIES || file_role(files::name(entry.path())).is_some())
}

/// A pattern is a path that may end in `*`.
fn matching_paths(pattern: &Path) -> Vec<PathBuf> {
    let Some(start) = files::name(pattern).strip_suffix('*') else { return vec![pattern.into()] };
    entries(files::parent(pattern)).filter(|path| files::name(path).starts_with(start)).collect()
}
