//! Finds the files of a Rust program that is not a Cargo package, as rustc does. Beyond that, a module of
//! the main file that is not beside it may be in one of the `include_paths`.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::is_rust_file;
use crate::build::Builder;
use crate::build::library::Library;
use crate::build::stage::ImportedFile;
use crate::config::language::LanguageKind;
use crate::files;
use crate::model::Source;
use crate::syntax::Code;
use crate::syntax::rust::{ModuleHome, outline};

#[derive(Default)]
pub struct RustFiles {
    /// These are the files that a copy of the main file needs.
    pub all: Vec<ImportedFile>,
    /// A new file at one of these paths would change the program.
    pub looked_for: Vec<PathBuf>,
    /// These names may be those of crates.
    pub path_roots: BTreeSet<String>,
}

/// A file that has yet to be read.
struct Pending<'a> {
    path: PathBuf,
    /// This is None if the file is data.
    home: Option<ModuleHome>,
    /// This is the folder whose search led here. A file that is named by an absolute path has none, and is not copied.
    base: Option<&'a Path>,
}

impl RustFiles {
    /// `source` must be a single file.
    pub fn of(builder: &Builder, source: &Source) -> Self {
        let library = LazyCell::new(|| Library::of(builder, source));
        let own_folder = files::parent(&source.path);
        let mut found = Self::default();
        let mut seen = HashSet::new();
        let home = Some(ModuleHome::at(own_folder));
        let mut queue = vec![Pending { path: source.path.clone(), home, base: Some(own_folder) }];

        while let Some(Pending { path, home, base }) = queue.pop() {
            let is_main = path == source.path;
            let Ok(path) = files::absolute(&path) else { continue };
            found.looked_for.push(path.clone());
            if !seen.insert((path.clone(), base)) || !(is_main || path.is_file() && library.allows(&path)) {
                continue;
            }
            found.all.extend(
                base.filter(|_| !is_main).map(|base| ImportedFile { path: path.clone(), base: base.into() }),
            );
            // A file that cannot be read is the compiler's to report.
            let Some((top, Ok(text))) = home.map(|top| (top, files::read_text(&path))) else { continue };
            let outline = outline(&Code::new(&text, LanguageKind::Rust));
            found.path_roots.extend(outline.path_roots.iter().map(|name| name.to_string()));

            let base_for = |named: Option<&str>| {
                base.filter(|_| !named.is_some_and(|named| Path::new(named).has_root()))
            };
            for included in &outline.included {
                let Some(path) = included.path.map(|named| files::parent(&path).join(named)) else {
                    continue;
                };
                let home = included.is_code.then(|| ModuleHome::at(files::parent(&path)));
                queue.push(Pending { path, home, base: base_for(included.path) });
            }
            for module in &outline.modules {
                let home = module.home(&top);
                let Some(name) = module.name else {
                    // A macro could declare any module there.
                    for path in
                        library.nearest_files(home.folder(), true).into_iter().filter(|it| is_rust_file(it))
                    {
                        queue.push(Pending { home: Some(ModuleHome::of_module(&path)), path, base });
                    }
                    continue;
                };
                let mut look_in = |home: &ModuleHome, named, base| {
                    let files = home.files_of(name, named);
                    let exists = files.iter().any(|(path, _)| path.is_file());
                    queue.extend(files.into_iter().map(|(path, home)| Pending {
                        path,
                        home: Some(home),
                        base,
                    }));
                    exists
                };
                for &named in &module.paths {
                    look_in(&home, Some(named), base_for(Some(named)));
                }
                if !look_in(&home, None, base) && is_main && module.paths.is_empty() {
                    let mut folders = builder.settings.include_paths.iter();
                    folders.any(|folder| look_in(&module.home(&ModuleHome::at(folder)), None, Some(folder)));
                }
            }
        }
        found
    }
}

/// Lists the names that may be those of crates, in a file of a folder or of a grader.
pub fn path_roots_in(path: &Path, content: &[u8]) -> Vec<String> {
    let text = if is_rust_file(path) { String::from_utf8_lossy(content) } else { "".into() };
    outline(&Code::new(&text, LanguageKind::Rust)).path_roots.into_iter().map(String::from).collect()
}
