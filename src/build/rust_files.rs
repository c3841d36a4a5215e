//! The files of a Rust program that is not a Cargo package, found as rustc finds them. But a module of
//! the main file that is not beside it may be in one of the `include_paths`.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::Builder;
use super::imports::ImportedFile;
use super::library::Library;
use super::rust_text::{self, FileModule};
use crate::model::Source;
use crate::{encoding, files};

#[derive(Default)]
pub struct RustFiles {
    /// Those that are reached through an include path. rustc has no search path, so they need a copy.
    pub from_include_paths: Vec<ImportedFile>,
    /// Where a new file would change the program.
    pub looked_for: Vec<PathBuf>,
    /// The names that may be those of crates.
    pub path_roots: BTreeSet<String>,
}

/// A file that has yet to be read.
struct Found {
    path: PathBuf,
    /// Where the files of its modules are; none if it is data.
    modules_in: Option<PathBuf>,
    include_path: Option<PathBuf>,
}

impl RustFiles {
    /// `source` is a single file.
    pub fn of(builder: &Builder, source: &Source) -> Self {
        let library = LazyCell::new(|| Library::of(builder, source));
        let mut all = Self::default();
        let mut seen = HashSet::new();
        let mut queue = vec![Found::owning_its_folder(source.path.clone())];

        while let Some(file) = queue.pop() {
            let is_main = file.path == source.path;
            let Ok(path) = files::absolute(&file.path) else { continue };
            if !seen.insert((path.clone(), file.include_path.clone())) || !(is_main || library.allows(&path))
            {
                continue;
            }
            if let Some(base) = &file.include_path {
                all.from_include_paths.push(ImportedFile { path: path.clone(), base: base.clone() });
            }
            let Some(modules_in) = &file.modules_in else { continue };
            // A file that cannot be read is the compiler's to report.
            let Ok(bytes) = files::read_bounded(&path, files::TEXT_LIMIT) else { continue };
            let text = String::from_utf8_lossy(&encoding::clean(bytes)).into_owned();
            let outline = rust_text::outline(&text);
            all.path_roots.extend(outline.path_roots.iter().map(|name| name.to_string()));

            let mut named = Vec::new();
            for (name, is_code) in outline.included {
                let found = Found::owning_its_folder(files::parent(&path).join(name));
                named.push(Found { modules_in: found.modules_in.filter(|_| is_code), ..found });
            }
            for module in &outline.modules {
                let folder = modules_in.join(module.within.join("/"));
                let paths_start = if module.within.is_empty() { files::parent(&path) } else { &folder };
                named
                    .extend(module.paths.iter().map(|name| Found::owning_its_folder(paths_start.join(name))));
                match module.name {
                    Some(name) => named.extend(Found::module(&folder, name)),
                    None => named.extend(any_module(&library, &folder)),
                }
                if is_main {
                    queue.extend(all.search_include_paths(builder, &folder, module));
                }
            }
            let (named, missing): (Vec<_>, Vec<_>) =
                named.into_iter().partition(|found| found.path.is_file());
            all.looked_for.extend(missing.into_iter().map(|found| found.path));
            queue.extend(named.into_iter().map(|it| Found { include_path: file.include_path.clone(), ..it }));
        }
        all
    }

    /// Nothing if the module is in `own_folder`, where rustc finds it by itself.
    fn search_include_paths(
        &mut self,
        builder: &Builder,
        own_folder: &Path,
        module: &FileModule,
    ) -> Vec<Found> {
        let Some(name) = module.name.filter(|_| module.paths.is_empty()) else { return Vec::new() };
        let mut places = vec![(own_folder.to_owned(), None)];
        for base in &builder.settings.include_paths {
            places.push((base.join(module.within.join("/")), Some(base)));
        }

        for (folder, base) in places {
            let mut candidates = Vec::from(Found::module(&folder, name));
            self.looked_for.extend(candidates.iter().map(|found| found.path.clone()));
            candidates.retain(|found| found.path.is_file());
            if !candidates.is_empty() {
                let included =
                    candidates.into_iter().map(|found| Found { include_path: base.cloned(), ..found });
                return included.filter(|found| found.include_path.is_some()).collect();
            }
        }
        Vec::new()
    }
}

impl Found {
    /// As the main file, a `mod.rs` and a file that `#[path]` names do.
    fn owning_its_folder(path: PathBuf) -> Self {
        Self { modules_in: Some(files::parent(&path).into()), path, include_path: None }
    }

    /// The two files that `mod name;` may mean.
    fn module(folder: &Path, name: &str) -> [Self; 2] {
        [format!("{name}.rs"), format!("{name}/mod.rs")].map(|file| Self {
            path: folder.join(file),
            modules_in: Some(folder.join(name)),
            include_path: None,
        })
    }
}

/// All that a macro could declare as a module in `folder`.
fn any_module(library: &Library, folder: &Path) -> Vec<Found> {
    let mut found = Vec::new();
    for path in library.nearest_files(folder, true) {
        if files::name(&path) == "mod.rs" {
            found.push(Found::owning_its_folder(path));
        } else if files::extension(&path) == "rs" {
            found.push(Found { modules_in: Some(path.with_extension("")), path, include_path: None });
        }
    }
    found
}
