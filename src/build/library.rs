//! The user's own library: what a source may pull in. Test data is never part of it.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use super::Builder;
use crate::files;
use crate::model::Source;
use crate::model::test_names::{TEST_FOLDERS, file_role, folder_role};

/// A source in a home folder has all of that beside it; the search goes nearest first, and stops here.
const SEARCHED_ENTRIES: usize = 100_000;
const NEVER_LIBRARY: [&str; 3] = ["target", "node_modules", "__pycache__"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Library {
    /// Folders that hold no tests or solutions, and are readable whole.
    pub open: Vec<PathBuf>,
    /// Folders that are readable but for their test data.
    mixed: Vec<PathBuf>,
    /// Folders in which only names that start with `_` are readable.
    guarded: Vec<PathBuf>,
    cache: PathBuf,
}

fn is_test_data(name: &str, is_folder: bool) -> bool {
    match is_folder {
        true => {
            TEST_FOLDERS.iter().any(|folder| folder.eq_ignore_ascii_case(name)) || folder_role(name).is_some()
        }
        false => {
            file_role(name).is_some()
                || [".zip", ".kpp", ".interaction", ".pdf"].iter().any(|end| name.ends_with(end))
        }
    }
}

impl Library {
    pub fn of(builder: &Builder, source: &Source) -> Self {
        let real = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.into());
        let workspace = builder.settings.workspace.as_ref();
        let (beside, home) = (real(files::parent(&source.path)), real(&source.home));
        let holds_others = |path: &PathBuf| {
            let mut others =
                workspace.into_iter().flat_map(|w| [&w.problems, &w.solutions]).chain([&beside, &home]);
            others.any(|other| other.starts_with(path))
        };
        let paths = source.include_dirs.iter().chain(&builder.settings.include_paths).map(|path| real(path));
        let (mut mixed, open): (Vec<_>, Vec<_>) = paths.partition(holds_others);
        let mut guarded = Vec::new();
        if builder.untrusted && !source.is_tool {
            guarded.extend(workspace.map(|workspace| real(&workspace.solutions)));
            guarded.push(beside.clone());
            mixed = vec![beside];
        } else {
            mixed.splice(0..0, [beside, home]);
            mixed.extend(workspace.map(|workspace| real(&workspace.root)));
        }
        mixed.retain(|path| path.is_absolute());
        Self { open, mixed, guarded, cache: builder.cache.root().into() }
    }

    fn hides(&self, path: &Path, is_folder: bool) -> bool {
        let name = files::name(path);
        let is_guarded =
            self.guarded.iter().any(|folder| folder == files::parent(path)) && !name.starts_with('_');
        is_guarded
            || name.starts_with('.')
            || is_test_data(name, is_folder)
            || is_folder && (NEVER_LIBRARY.contains(&name) || path == self.cache)
    }

    pub fn allows(&self, file: &Path) -> bool {
        let Ok(real) = dunce::canonicalize(file) else { return false };
        let reaches = |root: &PathBuf, path: &Path| {
            let mut below_root = path.ancestors().take_while(|part| part != root);
            path.starts_with(root) && !below_root.any(|part| self.hides(part, part != path))
        };
        let leads_out = || self.guarded.is_empty() && !self.leads_to_tests(&real, false);
        self.open.iter().any(|folder| real.starts_with(folder))
            || self.mixed.iter().any(|root| reaches(root, &real) || reaches(root, file) && leads_out())
    }

    /// For the target of a link, whose own folders no search has passed through.
    fn leads_to_tests(&self, target: &Path, is_folder: bool) -> bool {
        let mut unsearched =
            target.ancestors().take_while(|part| !self.mixed.iter().any(|root| root.starts_with(part)));
        target.starts_with(&self.cache)
            || unsearched.any(|part| is_test_data(files::name(part), is_folder || part != target))
    }

    /// The fewest paths that cover the library. Landlock can only allow, so a folder is granted whole
    /// only if nothing below it is hidden.
    pub fn grants(&self) -> Vec<PathBuf> {
        let (mut found, mut partial) = (Vec::new(), HashSet::new());
        let mut spoil = |folder: &Path| _ = folder.ancestors().all(|above| partial.insert(above.to_owned()));
        let (mut queue, mut seen): (VecDeque<_>, _) = (self.mixed.iter().cloned().collect(), HashSet::new());
        while let Some(folder) = queue.pop_front() {
            if !seen.insert(folder.clone()) {
                continue;
            }
            let Some(entries) = fs::read_dir(&folder).ok().filter(|_| found.len() < SEARCHED_ENTRIES) else {
                spoil(&folder);
                continue;
            };
            for entry in entries.flatten() {
                let (mut path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
                let is_folder = kind.is_dir() || kind.is_symlink() && path.is_dir();
                if self.hides(&path, is_folder) {
                    spoil(&folder);
                    continue;
                }
                if kind.is_symlink() {
                    let target = dunce::canonicalize(&path).ok().filter(|_| self.guarded.is_empty());
                    let Some(target) = target.filter(|target| !self.leads_to_tests(target, is_folder)) else {
                        continue;
                    };
                    spoil(files::parent(&target));
                    path = target;
                }
                if is_folder { queue.push_back(path) } else { found.push(path) }
            }
            found.push(folder);
        }
        let is_whole = |path: &Path| seen.contains(path) && !partial.contains(path);
        found.retain(|path| !partial.contains(path) && !path.parent().is_some_and(is_whole));
        found
    }
}
