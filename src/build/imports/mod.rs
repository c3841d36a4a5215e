//! Finds the library files that a source needs, where it is built from a copy.
//!
//! The text is read generously: a wrong guess only copies a file that is not used. What is merely
//! guessed at is bounded in size, and is passed over if it cannot be read.

pub mod needs;
mod words;

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::family::CompilerFamily;
use super::library::Library;
use super::plan::BuildPlan;
use super::stage::ImportedFile;
use crate::units::MIB;
use crate::{encoding, files};
use needs::Needs;

/// A file that is mentioned but not imported is copied only up to this size.
const MENTIONED_LIMIT: u64 = MIB;
/// The files that are taken because a name is computed or a folder is named may have this size in all.
const TREES_LIMIT: u64 = 16 * MIB;

/// A folder to search, and the base of the files that are found in it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    folder: PathBuf,
    base: PathBuf,
}

/// Returns the library files that `content` needs, directly or through others.
pub fn find(plan: &BuildPlan, content: &[u8]) -> Vec<ImportedFile> {
    let BuildPlan { builder, source, family, .. } = plan;
    let text = String::from_utf8_lossy(&encoding::clean(content.into())).into_owned();
    let source_folder = files::parent(&source.path);
    let mut bases = vec![source_folder.to_owned()];
    bases.extend(plan.conventions().package_root(source_folder, &text));
    if !family.reports_inputs() {
        bases.extend(source.include_dirs.iter().chain(&builder.settings.include_paths).cloned());
    }

    let library = LazyCell::new(|| Library::of(builder, source));
    let mut search = ImportSearch {
        plan,
        library: &|| &library,
        places: bases.iter().map(|base| Place { folder: base.clone(), base: base.clone() }).collect(),
        bases: &bases,
        found: Vec::new(),
        seen: HashSet::new(),
        seen_trees: HashSet::new(),
        size_of_trees: 0,
    };
    search.run(&text);

    // Where two folders hold the same name, the first searched is copied last, and wins.
    let mut found = search.found;
    found.sort_by_key(|file| Reverse(bases.iter().position(|base| *base == file.base)));
    found
}

struct ImportSearch<'a> {
    plan: &'a BuildPlan<'a>,
    /// Most sources need no file, so the library is made only when it is asked for.
    library: &'a dyn Fn() -> &'a Library,
    bases: &'a [PathBuf],
    /// These are the bases, and the folders that any file has added to them.
    places: BTreeSet<Place>,
    found: Vec<ImportedFile>,
    /// Each path has its base, since a file that is reached in two ways is needed at two places in the copy.
    seen: HashSet<(PathBuf, PathBuf)>,
    seen_trees: HashSet<(PathBuf, PathBuf, String)>,
    size_of_trees: u64,
}

impl ImportSearch<'_> {
    fn run(&mut self, main_text: &str) {
        let main_place = Place { folder: self.bases[0].clone(), base: self.bases[0].clone() };
        let mut readers = vec![(self.needs_of(main_text), main_place)];
        let mut next = 0;
        let mut widened = 0;
        while next < readers.len() {
            let (needs, own) = &readers[next];
            // The files before this one may find more in the folders that it adds.
            if next == widened {
                widened += 1;
                if self.add_places(needs, own) && next > 0 {
                    next = 0;
                    continue;
                }
            }

            let known = self.found.len();
            self.satisfy(needs, own);
            for file in &self.found[known..] {
                if let Some(needs) = self.needs_of_file(&file.path) {
                    let place = Place { folder: files::parent(&file.path).into(), base: file.base.clone() };
                    readers.push((needs, place));
                }
            }
            next += 1;
        }
    }

    /// Returns None for a file that names no others.
    fn needs_of_file(&self, path: &Path) -> Option<Needs> {
        // A header may have any name.
        if self.plan.family == CompilerFamily::Gcc || self.plan.language.has_extension(path) {
            return Some(self.needs_of(&files::read_text(path).ok()?));
        }
        self.plan.conventions().needs_of_data(path)
    }

    fn needs_of(&self, text: &str) -> Needs {
        let known = self.plan.conventions().needs(text);
        let goes_by_words = known.is_none() || self.plan.language.imports.is_some();
        let mut needs = known.unwrap_or_default();
        if goes_by_words {
            words::add_needs(text, &self.plan.language, &mut needs);
        }
        needs
    }

    /// Adds the folders that a file puts on the search path, and returns whether any is new.
    fn add_places(&mut self, needs: &Needs, own: &Place) -> bool {
        let known = self.places.len();
        let mut starts: BTreeSet<_> = self.bases.iter().map(|base| (base, base)).collect();
        starts.insert((&own.folder, &own.base));
        for (start, base) in starts {
            for name in &needs.folders {
                if let Some(folder) = existing(start, name, fs::Metadata::is_dir)
                    && (self.library)().reaches(&folder)
                {
                    self.places.insert(Place { folder, base: base.clone() });
                }
            }
        }
        self.places.len() > known
    }

    fn satisfy(&mut self, needs: &Needs, own: &Place) {
        // The top of an include folder is copied beside the source, where its package.json would mislead.
        let Place { folder: own_folder, base: own_base } = own;
        let is_included = *own_base != self.bases[0];
        for name in &needs.beside {
            let path = existing(own_folder, name, fs::Metadata::is_file);
            let is_below_top = |path: &PathBuf| path.starts_with(own_base) && files::parent(path) != own_base;
            self.take(path.filter(|path| !is_included || is_below_top(path)), own_base);
        }

        let mut places = self.places.clone();
        places.insert(own.clone());
        for Place { folder, base } in &places {
            // A module that is missing, or that another would hide, matters as soon as it is there.
            let looked_for: Vec<_> = needs.files.iter().map(|name| folder.join(name)).collect();
            self.plan.builder.consulted.add(&looked_for);
            for (names, limit) in [(&needs.files, u64::MAX), (&needs.mentioned, MENTIONED_LIMIT)] {
                for name in names {
                    self.take(existing(folder, name, |file| file.is_file() && file.len() <= limit), base);
                }
            }
        }

        // The nearest folders come first, since the size of what is taken is bounded.
        for Place { folder, base } in [own].into_iter().chain(places.iter().rev()) {
            for (name, glob) in &needs.trees {
                if let Some(top) = existing(folder, name, fs::Metadata::is_dir) {
                    self.take_tree(top, glob, base);
                }
            }
        }
    }

    fn take_tree(&mut self, top: PathBuf, glob: &str, base: &Path) {
        if !self.seen_trees.insert((top.clone(), base.into(), glob.into())) || !(self.library)().reaches(&top)
        {
            return;
        }
        let is_deep = glob.contains('/') || glob == "**";
        for path in (self.library)().nearest_files(&top, is_deep) {
            let name = files::relative(&path, &top).unwrap_or_default();
            if !fast_glob::glob_match(glob, &name) {
                continue;
            }
            let size = fs::metadata(&path).map_or(0, |file| file.len());
            if self.size_of_trees + size <= TREES_LIMIT && self.take(Some(path), base) {
                self.size_of_trees += size;
            }
        }
    }

    /// Returns whether the file is new, and allowed.
    fn take(&mut self, path: Option<PathBuf>, base: &Path) -> bool {
        let Some(path) = path else { return false };
        let is_taken = path != self.plan.source.path
            && self.seen.insert((path.clone(), base.into()))
            && (self.library)().allows(&path)
            && files::open(&path).is_ok()
            && !self.would_mislead(&path);
        if is_taken {
            self.found.push(ImportedFile { path, base: base.into() });
        }
        is_taken
    }

    /// Another solution, called heapq.py or Queue.java, must not stand in for the standard one.
    fn would_mislead(&self, path: &Path) -> bool {
        let workspace = self.plan.builder.settings.workspace.as_ref();
        let is_other_solution = workspace.is_some_and(|workspace| path.starts_with(&workspace.solutions))
            && files::parent(path) == self.bases[0]
            && !files::name(path).starts_with('_')
            && self.plan.language.has_extension(path);
        is_other_solution
            && !self.plan.family.reports_inputs()
            && self.plan.conventions().may_hide_standard(path, self.plan)
    }
}

/// Returns the path of `name` from `folder`, if something of the wanted kind is there.
fn existing(folder: &Path, name: &str, is_wanted: impl Fn(&fs::Metadata) -> bool) -> Option<PathBuf> {
    let path = folder.join(name);
    if Path::new(name).has_root() || !is_wanted(&fs::metadata(&path).ok()?) {
        return None;
    }
    files::absolute(&path).ok()
}
