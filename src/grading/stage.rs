//! Copying one program of a student's into a folder that holds nothing else, and hiding that folder afterwards.

use std::path::Path;

use anyhow::Result;

use super::projects::SourceFile;
use crate::cache::{Cache, Key};
use crate::files::{self, OnPath, shown};
use crate::formats::programs;
use crate::model::Source;
use crate::model::cause::{HiddenPaths, Remark, RunCause};
use crate::model::results::Run;

/// Copies `files`, the main one first, to a folder that is named by its content, so grading again builds nothing.
pub fn stage(files: &[&SourceFile], home: &Path, cache: &Cache) -> Result<Source> {
    let holds_all = |folder: &&Path| files.iter().all(|file| Path::new(&file.plain_path).starts_with(folder));
    let root = Path::new(&files[0].plain_path).ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    let names: Vec<_> = files
        .iter()
        .map(|file| files::relative(Path::new(&file.plain_path), root).unwrap_or_default())
        .collect();

    let mut key = Key::default();
    key.add("hand-in").add_all(&names).add_all(files.iter().map(|file| &file.content));
    let folder = cache.data_folder(&key, |folder| {
        for (name, file) in names.iter().zip(files) {
            let path = folder.join(name);
            files::make_folder(files::parent(&path))?;
            std::fs::write(&path, &file.content).on("copy", Path::new(&file.path))?;
        }
        Ok(())
    })?;
    Ok(match &names[..] {
        [only] => programs::plain(&folder.join(only), home),
        _ => Source { entry: Some(names[0].clone()), ..programs::plain(&folder, home) },
    })
}

/// Makes a run's messages call the student's files by their own names, and leaves out advice for setters.
pub fn tidy_messages(run: &mut Run, source: &Source, cache: &Cache) {
    let folder = if source.entry.is_some() { &source.path } else { files::parent(&source.path) }.join("");
    // A linker also names its own files in the cache, whose path is the teacher's own affair.
    let shown_folder = shown(&folder) + std::path::MAIN_SEPARATOR_STR;
    let hidden = HiddenPaths(vec![
        folder.display().to_string(),
        shown_folder,
        cache.root().join("").display().to_string(),
    ]);

    match &mut run.cause {
        RunCause::Test { explanation, .. } => explanation.hidden = hidden.clone(),
        RunCause::Quoted(message) => *message = hidden.remove_from(std::mem::take(message)),
        RunCause::Nothing | RunCause::Shortfall(_) | RunCause::FailFast => {}
    }
    for test in run.tests.iter_mut().filter(|test| test.verdict.is_failure()) {
        test.explanation.remarks.retain(|remark| !matches!(remark, Remark::Suggestion { .. }));
        test.explanation.hidden = hidden.clone();
        if let Some(evidence) = &mut test.evidence {
            evidence.stderr = hidden.remove_from(std::mem::take(&mut evidence.stderr));
        }
    }
}
