//! Makes a set of outputs stand where a program would. It needs no building.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::program::{Layout, Program};
use crate::cache::Key;
use crate::config::language::Language;
use crate::{files, walk};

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
    let layout = Layout::new(folder, folder.into());
    Ok(Program { key: key.name(), language, outputs: Some(outputs), layout, ..Program::default() })
}
