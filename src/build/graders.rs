//! Builds a solution with its problem's grader.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::BuildError;
use crate::config::language::{Language, LanguageKind};
use crate::files::{self, shown};
use crate::model::{Form, Graders, Source};
use crate::syntax::{Code, Import};
use crate::walk;

/// This is what a grader calls the solution, unless it uses the task's name.
const SOLUTION: &str = "solution";

/// Finds the grader in this language. A problem may have none, and yet have files to build a solution with.
pub fn main_for<'a>(graders: &'a Graders, language: &Language) -> Option<&'a PathBuf> {
    graders.mains.iter().find(|path| language.has_extension(path))
}

/// Built alone, a solution of a function task would be blamed for having no `main`.
pub fn require(source: &Source, language: &Language) -> Result<(), BuildError> {
    let Some(graders) = &source.graders else { return Ok(()) };
    if matches!(source.form, Form::Cargo { .. }) {
        return Err(BuildError::unavailable(
            "a Cargo package cannot be built with a grader; make the solution one file".into(),
        ));
    }
    if graders.mains.is_empty() || graders.files().any(|path| language.has_extension(path)) {
        return Ok(());
    }
    let extension = language.extensions.first().map_or("EXT", String::as_str);
    let present: Vec<_> = graders.mains.iter().map(|path| files::name(path)).collect();
    Err(BuildError::unavailable(format!(
        "the problem has no grader for {}, only {}; it would be {}.{extension}",
        language.name,
        present.join(", "),
        shown(&graders.place)
    )))
}

/// Returns the name of the solution's copy, by which the grader may import it.
pub fn solution_file(graders: &Graders, language: &Language, original: &Path) -> Result<String> {
    let mut stem = SOLUTION;
    if let Some(main) = main_for(graders, language)
        && imports(&files::read_text(main)?, language.kind, &graders.task_name)
    {
        stem = &graders.task_name;
    }
    let extension = language.extensions.first().map_or(files::extension(original), String::as_str);
    Ok(format!("{stem}.{extension}"))
}

fn imports(grader: &str, language: LanguageKind, module: &str) -> bool {
    Code::new(grader, language).imports().iter().any(|import| match import {
        Import::Module(name) | Import::Package(name) => {
            language != LanguageKind::Go && name.split('.').next() == Some(module)
        }
        Import::File(path) => language == LanguageKind::JavaScript && files::stem(Path::new(path)) == module,
        _ => false,
    })
}

/// Returns advice for a source that does not compile, if a grader lies where it has no effect.
pub fn advice_on_stray(source: &Source, language: &Language) -> Option<String> {
    if source.graders.is_some() || source.is_tool {
        return None;
    }
    let folders = [files::parent(&source.path), &source.home, &source.home.join("grader")];
    let mut entries = folders.into_iter().flat_map(|folder| walk::children(folder).unwrap_or_default());
    let stray = entries
        .find(|path| files::stem(path).eq_ignore_ascii_case("grader") && language.has_extension(path))?;
    Some(format!(
        "{} is not built with the solutions; a grader belongs in {}/, with its headers",
        shown(&stray),
        shown(&source.home.join("graders"))
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_import_names_the_solution() {
        use LanguageKind::{JavaScript, Python, Rust};
        for (language, grader) in [
            (Rust, "mod queue;"),
            (Rust, "pub mod queue;"),
            (Python, "import sys, queue"),
            (Python, "  from queue import solve"),
            (JavaScript, "const solve = require('./queue');"),
        ] {
            assert!(imports(grader, language, "queue"), "{grader}");
        }
        for grader in ["# the queue", "from solution import queue", "queue = []", "import queues"] {
            assert!(!imports(grader, Python, "queue"), "{grader}");
        }
    }
}
