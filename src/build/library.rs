//! Decides which of the user's files a source may pull in, which is called the library. Test data is never part of it.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use super::Builder;
use crate::files;
use crate::model::Source;
use crate::model::test_names::{TEST_FOLDERS, file_role, folder_role};

/// A source may lie in a huge folder, such as the user's home. The search goes nearest first, and stops here.
const SEARCHED_ENTRIES: usize = 100_000;
/// A listing stops sooner, since every run of the program repeats it.
const LISTED_ENTRIES: usize = 10_000;
const NEVER_LIBRARY: [&str; 3] = ["target", "node_modules", "__pycache__"];
const CARGO_COMPETE_TESTS: &str = "testcases";
/// A file with one of these endings may hold tests.
const TEST_ENDINGS: [&str; 5] = [".zip", ".kpp", ".interaction", ".pdf", ".testcases"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Library {
    /// These are folders that hold no tests or solutions, and are readable whole.
    pub open: Vec<PathBuf>,
    /// These are folders that are readable but for their test data.
    mixed: Vec<PathBuf>,
    /// These are folders in which only names that start with `_` are readable.
    guarded: Vec<PathBuf>,
    cache: PathBuf,
}

pub fn is_test_folder(name: &str) -> bool {
    TEST_FOLDERS.iter().any(|known| known.eq_ignore_ascii_case(name)) || folder_role(name).is_some()
}

fn is_test_data(name: &str, is_folder: bool) -> bool {
    if is_folder {
        is_test_folder(name) || CARGO_COMPETE_TESTS.eq_ignore_ascii_case(name)
    } else {
        file_role(name).is_some() || TEST_ENDINGS.iter().any(|end| name.ends_with(end))
    }
}

/// Whether a file or folder of this name is no part of any library.
pub fn is_hidden_name(name: &str, is_folder: bool) -> bool {
    name.starts_with('.') || is_test_data(name, is_folder) || (is_folder && NEVER_LIBRARY.contains(&name))
}

impl Library {
    pub fn of(builder: &Builder, source: &Source) -> Self {
        let real = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.into());
        let workspace = builder.settings.workspace.as_ref();
        let source_folder = real(files::parent(&source.path));
        let problem_folder = real(&source.home);

        let mut private_folders = vec![&source_folder, &problem_folder];
        if let Some(workspace) = workspace {
            private_folders.extend([&workspace.problems, &workspace.solutions]);
        }
        let holds_private = |path: &PathBuf| private_folders.iter().any(|folder| folder.starts_with(path));
        let includes =
            source.include_dirs.iter().chain(&builder.settings.include_paths).map(|path| real(path));
        let (mixed_includes, open): (Vec<_>, Vec<_>) = includes.partition(holds_private);
        let (foreign, open): (Vec<_>, Vec<_>) =
            open.into_iter().partition(|path| builder.settings.foreign_include_paths.contains(path));

        let mut mixed = vec![source_folder.clone()];
        let mut guarded = Vec::new();
        if builder.untrusted && !source.is_tool {
            guarded.extend(workspace.map(|workspace| real(&workspace.solutions)));
            guarded.push(source_folder);
        } else {
            mixed.push(problem_folder);
            mixed.extend(mixed_includes);
            mixed.extend(workspace.map(|workspace| real(&workspace.root)));
        }
        mixed.retain(|path| path.is_absolute());

        let mut library = Self { open, mixed, guarded, cache: builder.cache.root().into() };
        // Someone else's settings can name a library, but cannot make test data a part of it.
        for path in foreign {
            let root = workspace.map(|workspace| real(&workspace.root)).unwrap_or_default();
            let mut way = path.ancestors().take_while(|part| *part != root);
            if !way.any(|part| library.hides(part, part.is_dir())) {
                library.mixed.push(path);
            }
        }
        library
    }

    /// Adds the real paths of folders that may hold test data. They are searched first.
    pub fn with_folders(mut self, folders: &[PathBuf]) -> Self {
        self.mixed.splice(0..0, folders.iter().cloned());
        self
    }

    fn hides(&self, path: &Path, is_folder: bool) -> bool {
        let name = files::name(path);
        let is_guarded =
            self.guarded.iter().any(|folder| folder == files::parent(path)) && !name.starts_with('_');
        is_guarded || is_hidden_name(name, is_folder) || (is_folder && path == self.cache)
    }

    pub fn allows(&self, file: &Path) -> bool {
        let Ok(real) = dunce::canonicalize(file) else { return false };
        if self.open.iter().any(|folder| real.starts_with(folder)) {
            return true;
        }
        self.mixed.iter().any(|root| {
            self.is_visible_from(root, &real)
                || (self.is_visible_from(root, file) && self.may_follow_link(&real, false))
        })
    }

    /// Whether `file` lies below `root`, with nothing hidden on the way.
    fn is_visible_from(&self, root: &Path, file: &Path) -> bool {
        let mut below_root = file.ancestors().take_while(|part| *part != root);
        file.starts_with(root) && !below_root.any(|part| self.hides(part, part != file))
    }

    /// No search has passed through the folders above a link's target, so they are checked here.
    fn may_follow_link(&self, target: &Path, is_folder: bool) -> bool {
        if !self.guarded.is_empty() || target.starts_with(&self.cache) {
            return false;
        }
        let mut unsearched =
            target.ancestors().take_while(|part| !self.mixed.iter().any(|root| root.starts_with(part)));
        !unsearched.any(|part| is_test_data(files::name(part), is_folder || part != target))
    }

    /// Whether a folder is one of the library's own, or lies in one.
    pub fn reaches(&self, folder: &Path) -> bool {
        let real = dunce::canonicalize(folder).unwrap_or_default();
        self.open.iter().chain(&self.mixed).any(|root| folder.starts_with(root) || real.starts_with(root))
    }

    /// Returns the files in `top` that are not hidden, the nearest first. Links to folders are not followed.
    pub fn nearest_files(&self, top: &Path, is_deep: bool) -> Vec<PathBuf> {
        let mut found = Vec::new();
        let mut queue = VecDeque::from([top.to_owned()]);
        let mut entries_left = LISTED_ENTRIES;
        while let Some(folder) = queue.pop_front()
            && entries_left > 0
        {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten().take(entries_left);
            let mut entries: Vec<_> = entries.collect();
            entries.sort_by_key(fs::DirEntry::file_name);
            entries_left -= entries.len();

            for entry in entries {
                let (path, is_folder) = (entry.path(), entry.file_type().is_ok_and(|kind| kind.is_dir()));
                if self.hides(&path, is_folder) && !self.open.iter().any(|open| path.starts_with(open)) {
                    continue;
                }
                if is_folder && is_deep {
                    queue.push_back(path);
                } else if path.is_file() {
                    found.push(path);
                }
            }
        }
        found
    }

    /// Returns the fewest paths that cover the library. Landlock can only allow, so a folder is granted whole only if
    /// nothing below it is hidden.
    pub fn grants(&self) -> Vec<PathBuf> {
        let mut search =
            LibrarySearch { queue: self.mixed.iter().cloned().collect(), ..LibrarySearch::default() };
        let mut searched = HashSet::new();
        while let Some(folder) = search.queue.pop_front() {
            if searched.insert(folder.clone()) {
                search.visit(self, folder);
            }
        }

        let LibrarySearch { mut found, partial, .. } = search;
        let is_granted_whole = |folder: &Path| searched.contains(folder) && !partial.contains(folder);
        found.retain(|path| !partial.contains(path) && !path.parent().is_some_and(is_granted_whole));
        found
    }
}

/// A breadth-first search of the mixed folders.
#[derive(Default)]
struct LibrarySearch {
    queue: VecDeque<PathBuf>,
    /// These are the files and folders that are not hidden.
    found: Vec<PathBuf>,
    /// These are folders that cannot be granted whole.
    partial: HashSet<PathBuf>,
}

impl LibrarySearch {
    fn visit(&mut self, library: &Library, folder: PathBuf) {
        let entries = match fs::read_dir(&folder) {
            Ok(entries) if self.found.len() < SEARCHED_ENTRIES => entries,
            _ => {
                self.mark_partial(&folder);
                return;
            }
        };

        for entry in entries.flatten() {
            let Ok(kind) = entry.file_type() else { continue };
            let mut path = entry.path();
            let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
            if library.hides(&path, is_folder) {
                self.mark_partial(&folder);
                continue;
            }

            if kind.is_symlink() {
                let Ok(target) = dunce::canonicalize(&path) else { continue };
                if !library.may_follow_link(&target, is_folder) {
                    continue;
                }
                self.mark_partial(files::parent(&target));
                path = target;
            }

            if is_folder {
                self.queue.push_back(path);
            } else {
                self.found.push(path);
            }
        }
        self.found.push(folder);
    }

    /// Marks a folder and all above it.
    fn mark_partial(&mut self, folder: &Path) {
        for ancestor in folder.ancestors() {
            let is_new = self.partial.insert(ancestor.to_owned());
            if !is_new {
                break;
            }
        }
    }
}
