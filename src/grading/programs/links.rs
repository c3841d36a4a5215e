//! Finding the file of a hand-in that an import means.

use std::collections::HashMap;

use super::cargo::Package;
use super::source_file::SourceFile;
use super::{folder_of, followed, inside, name_of, upwards};
use crate::config::language::LanguageKind;
use crate::syntax::{self, Import};

/// Node tries these endings after the name of a module.
const NODE_ENDINGS: [&str; 5] = ["", ".js", ".mjs", ".cjs", "/index.js"];

/// An import, with the file that it means.
#[derive(Clone)]
pub struct Link {
    pub file: usize,
    /// The folder that has to be searched for the import to find that file.
    pub search: Option<SearchFolder>,
}

#[derive(Clone, PartialEq)]
pub struct SearchFolder {
    pub folder: String,
    /// The import may mean a part of the standard library, which is then searched first.
    pub is_last: bool,
}

impl Link {
    fn to(file: usize) -> Self {
        Self { file, search: None }
    }

    fn through(folder: &str, is_last: bool, file: usize) -> Self {
        Self { file, search: Some(SearchFolder { folder: folder.into(), is_last }) }
    }

    pub fn is_certain(&self) -> bool {
        self.search.as_ref().is_none_or(|search| !search.is_last)
    }
}

/// How far a file is from a folder. Of two files with one name, as in v1/ and v2/, the nearer is meant.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    pub levels_up: usize,
    depth: usize,
}

pub fn distance(folder: &str, file: &SourceFile) -> Distance {
    let place = folder_of(file.module());
    let levels_up = upwards(folder).take_while(|above| inside(place, above).is_none()).count();
    Distance { levels_up, depth: upwards(place).count() }
}

/// Returns the folder from which `ending` leads to `path`.
fn folder_before<'a>(path: &'a str, ending: &str) -> Option<&'a str> {
    let before = path.strip_suffix(ending)?;
    if before.is_empty() { Some(before) } else { before.strip_suffix('/') }
}

pub struct Resolver<'a> {
    files: &'a [SourceFile],
    packages: &'a [Package],
    by_name: HashMap<&'a str, Vec<usize>>,
    /// The key is the last part of a file's module.
    by_module: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Resolver<'a> {
    pub fn new(files: &'a [SourceFile], packages: &'a [Package]) -> Self {
        let (mut by_name, mut by_module) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (index, file) in files.iter().enumerate() {
            by_name.entry(file.name()).or_default().push(index);
            by_module.entry(name_of(file.module())).or_default().push(index);
        }
        Self { files, packages, by_name, by_module }
    }

    pub fn links_of(&self, user: &SourceFile) -> Vec<Link> {
        let mut links: Vec<_> = user.imports.iter().flat_map(|import| self.resolve(user, import)).collect();
        let package = Package::around(self.packages, &user.plain_path);
        let package = package.filter(|package| user.crates.contains(&package.library_name));
        links.extend(package.and_then(|package| self.at(&package.library_path)).map(Link::to));
        links
    }

    /// Returns the files that an import means. It has none if it is of the standard library.
    pub fn resolve(&self, user: &SourceFile, import: &Import) -> Vec<Link> {
        let imports_modules = user.language.as_ref().is_some_and(|language| !language.whole_program);
        match import {
            Import::File(path) if user.kind() == LanguageKind::JavaScript => {
                let found = NODE_ENDINGS.iter().find_map(|end| self.beside(user, &format!("{path}{end}")));
                Vec::from_iter(found.map(Link::to))
            }
            Import::File(path) => {
                let beside = self.beside(user, path).map(Link::to);
                Vec::from_iter(beside.or_else(|| self.searched(user, path, false)))
            }
            Import::SystemHeader(path) => Vec::from_iter(self.searched(user, path, true)),
            // Where a name is computed, any word of a string may be a part of it.
            Import::Computed => {
                let names = user.strings.iter().flat_map(|string| syntax::words(string));
                names.filter_map(|name| self.module(user, name)).map(Link::to).collect()
            }
            Import::Module(name) | Import::Package(name) if user.kind().is_python() => {
                self.python(user, name, matches!(import, Import::Package(_)))
            }
            Import::Module(name) if imports_modules => Vec::from_iter(self.module(user, name).map(Link::to)),
            Import::Module(_) | Import::Package(_) => Vec::new(),
        }
    }

    fn listed(table: &HashMap<&str, Vec<usize>>, path: &str) -> impl Iterator<Item = usize> {
        table.get(name_of(path)).into_iter().flatten().copied()
    }

    fn at(&self, path: &str) -> Option<usize> {
        Self::listed(&self.by_name, path).find(|&index| self.files[index].plain_path == path)
    }

    fn beside(&self, user: &SourceFile, path: &str) -> Option<usize> {
        self.at(&followed(user.folder(), path)?)
    }

    /// Finds the nearest file whose path ends so, as a compiler would that is told to search its folder.
    fn searched(&self, user: &SourceFile, path: &str, is_last: bool) -> Option<Link> {
        let with_folder = |index: usize| Some((index, folder_before(&self.files[index].plain_path, path)?));
        let found = Self::listed(&self.by_name, path).filter_map(with_folder);
        let (file, folder) = found.min_by_key(|&(index, _)| distance(user.folder(), &self.files[index]))?;
        Some(Link::through(folder, is_last, file))
    }

    fn module(&self, user: &SourceFile, name: &str) -> Option<usize> {
        // The modules of Rust's `a.rs` are in `a/`, unless it is a crate's root.
        let has_own_folder = user.kind() == LanguageKind::Rust && !user.may_start;
        let home = if has_own_folder { user.module() } else { user.folder() };
        let is_usable =
            |&index: &usize| self.files[index].is_header() || self.files[index].has_language_of(user);
        let found = Self::listed(&self.by_module, name).filter(is_usable);
        found.min_by_key(|&index| distance(home, &self.files[index]))
    }

    /// Finds a Python module, with the packages that it is in, and with all that it holds if `is_whole`.
    fn python(&self, user: &SourceFile, name: &str, is_whole: bool) -> Vec<Link> {
        let absolute = name.trim_start_matches('.');
        let path = absolute.replace('.', "/");
        let mut links = Vec::new();
        let start = if let Some(levels_up) = (name.len() - absolute.len()).checked_sub(1) {
            let Some(start) = upwards(user.folder()).nth(levels_up) else { return links };
            let packages = upwards(start).map_while(|folder| self.at(&followed(folder, "__init__.py")?));
            links.extend(packages.map(Link::to));
            start
        } else {
            // The last part of `from a import b` may be a module or a function.
            let mut modules = upwards(&path).filter(|module| !module.is_empty());
            let Some((file, start, module)) = modules.find_map(|module| self.python_module(user, module))
            else {
                return links;
            };
            links.push(Link::through(start, start != user.folder() && !module.contains('/'), file));
            start
        };

        let whole = followed(start, &path).unwrap_or_default();
        for module in upwards(&whole).take_while(|&module| module != start) {
            let forms = [format!("{module}.py"), format!("{module}/__init__.py")];
            let found = forms.iter().filter_map(|path| self.at(path));
            let new: Vec<_> = found.filter(|&file| links.iter().all(|link| link.file != file)).collect();
            links.extend(new.into_iter().map(Link::to));
        }
        if is_whole {
            let is_held = |&index: &usize| {
                self.files[index].has_language_of(user) && folder_of(self.files[index].module()) == whole
            };
            links.extend((0..self.files.len()).filter(is_held).map(Link::to));
        }
        links
    }

    /// Finds a module by its absolute name, and the folder in which that name starts.
    fn python_module<'m>(&self, user: &SourceFile, module: &'m str) -> Option<(usize, &'a str, &'m str)> {
        // An editor or `python -m` searches the project's folder, and a program may add any other.
        let adds_folders = user.linkage.mentioned.contains("sys") && user.linkage.mentioned.contains("path");
        let is_searched =
            |start: &str| adds_folders || name_of(start) == "src" || inside(user.folder(), start).is_some();
        let found = Self::listed(&self.by_module, module).filter_map(|index| {
            let file = &self.files[index];
            let start = folder_before(file.module(), module).filter(|start| is_searched(start))?;
            (file.has_language_of(user) && !std::ptr::eq(file, user)).then_some((index, start, module))
        });
        found.min_by_key(|&(index, ..)| distance(user.folder(), &self.files[index]))
    }
}
