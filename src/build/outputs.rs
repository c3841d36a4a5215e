//! A set of outputs, which stands where a program would and needs no building.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::program::{Layout, Program};
use crate::cache::Key;
use crate::config::language::Language;
use crate::{files, walk};

pub fn language() -> Language {
    Language { name: "outputs".into(), time_factor: 1.0, ..Language::default() }
}

pub fn program(folder: &Path, language: Arc<Language>) -> Result<Program> {
    let mut key = Key::default();
    let mut outputs = Vec::new();
    let real_folder = files::real(folder)?;
    for path in walk::files_below(folder)? {
        // A link could lead to the answer.
        if files::real(&path)?.starts_with(&real_folder) {
            key.add_path(&path).add_content(&path)?;
            outputs.push((files::relative(&path, folder).unwrap_or_default(), path));
        }
    }
    Ok(Program {
        key: key.name(),
        language,
        checked: false,
        lacks_pypy: false,
        caveats: Vec::new(),
        sources: Vec::new(),
        working_files: Vec::new(),
        outputs: Some(outputs),
        layout: Layout::new(folder, folder.into()),
        variables: Vec::new(),
        interpreter_flags: Vec::new(),
        interpreter: None,
        readable: Arc::default(),
        search_path: None,
        processes: false,
    })
}
