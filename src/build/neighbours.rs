//! Explains why a hand-in of several files fails under `--untrusted`, where each file is a solution by itself.

use std::path::{Path, PathBuf};

use crate::config::language::{Language, is_header};
use crate::{files, syntax, walk};

/// Finds a file beside `source` that both the source and its failure name, and that it may not read.
pub fn hidden(source: &Path, language: &Language, failure: &str) -> Option<PathBuf> {
    let text = files::read_text(source).ok()?;
    let has_word = |text: &str, word: &str| syntax::words(text).any(|found| found == word);
    walk::children(files::parent(source)).ok()?.into_iter().find(|path| {
        let (name, stem) = (files::name(path), files::stem(path));
        let is_named = if is_header(path) {
            text.contains(name) && failure.contains(name)
        } else {
            language.has_extension(path)
                && stem != files::stem(source)
                && has_word(&text, stem)
                && has_word(failure, stem)
        };
        is_named && !name.starts_with('_')
    })
}

/// Says what to do about a file that `hidden` found.
pub fn advice(path: &Path) -> String {
    format!(
        "--untrusted keeps {} from it, as that may be another's solution; only names that start with `_` are shared, so rename it and the line that uses it",
        files::shown(path)
    )
}
