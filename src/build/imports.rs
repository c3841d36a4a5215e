//! Finding the library files that a source names, where no compiler reports them.
//!
//! Any word of an import line may be a name. A wrong guess only copies a file that is not used.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Builder;
use super::library::Library;
use crate::config::language::Language;
use crate::model::Source;
use crate::{files, walk};

pub struct ImportedFile {
    pub path: PathBuf,
    /// The source's folder, or the include folder that led to this file.
    pub base: PathBuf,
}

/// The library files that `text` names, directly or through others.
pub fn find(
    builder: &Builder,
    source: &Source,
    language: &Language,
    text: &str,
) -> Result<Vec<ImportedFile>> {
    let source_folder = files::parent(&source.path);
    let mut bases = vec![source_folder];
    bases.extend(source.include_dirs.iter().chain(&builder.settings.include_paths).map(PathBuf::as_path));

    // Another solution called heapq.py must not stand in for the standard module.
    let workspace = builder.settings.workspace.as_ref();
    let among_solutions = workspace.is_some_and(|workspace| source_folder.starts_with(&workspace.solutions));
    let is_other_solution = |path: &Path| {
        among_solutions && files::parent(path) == source_folder && !files::name(path).starts_with('_')
    };

    let mut library = None;
    let mut found = Vec::new();
    let mut seen = HashSet::from([source.path.clone()]);
    let mut pending = vec![(text.to_owned(), source_folder.to_owned(), source_folder)];
    while let Some((text, own_folder, own_base)) = pending.pop() {
        let names = possible_names(&text, language);
        let mut searched: BTreeSet<_> = bases.iter().map(|&base| (base, base)).collect();
        searched.insert((&own_folder, own_base));
        searched.retain(|(folder, _)| !folder.as_os_str().is_empty());

        for (folder, base) in searched {
            for path in names.iter().flat_map(|name| resolve(name, folder, language)) {
                let path = files::absolute(&path)?;
                let library = library.get_or_insert_with(|| Library::of(builder, source));
                if !is_other_solution(&path) && library.allows(&path) && seen.insert(path.clone()) {
                    pending.push((files::read_text(&path)?, files::parent(&path).into(), base));
                    found.push(ImportedFile { path, base: base.to_owned() });
                }
            }
        }
    }

    // Where two folders hold the same name, the first searched is copied last, and wins.
    found.sort_by_key(|file| Reverse(bases.iter().position(|base| *base == file.base)));
    Ok(found)
}

fn possible_names<'a>(text: &'a str, language: &Language) -> HashSet<&'a str> {
    let may_import = |line: &&str| match &language.imports {
        Some(keywords) => keywords.iter().any(|keyword| line.contains(keyword)),
        None => true,
    };
    let is_separator = |c: char| !c.is_alphanumeric() && !"_-./".contains(c);

    let mut names = HashSet::new();
    for word in text.lines().filter(may_import).flat_map(|line| line.split(is_separator)) {
        // `a.b` may be a file, or a part of the module `a`.
        let module = word.trim_start_matches('.').split('.').next().unwrap_or(word);
        for name in [word, module] {
            if name.contains(char::is_alphabetic) && !name.starts_with('/') {
                names.insert(name);
            }
        }
    }
    names
}

/// The files that a word can mean: itself, itself with an extension, or the sources in a folder.
fn resolve(name: &str, folder: &Path, language: &Language) -> Vec<PathBuf> {
    let path = folder.join(name);
    let python = [String::from("py")];
    let extensions = if language.extensions.is_empty() { &python[..] } else { &language.extensions };
    let mut paths: Vec<_> =
        extensions.iter().map(|extension| folder.join(format!("{name}.{extension}"))).collect();

    if path.is_dir() {
        let is_source =
            |file: &PathBuf| extensions.iter().any(|extension| extension == files::extension(file));
        paths.extend(walk::files_below(&path).unwrap_or_default().into_iter().filter(is_source));
    } else if name.contains('.') {
        paths.push(path);
    }

    paths.retain(|path| path.is_file());
    paths
}
