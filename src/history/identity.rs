//! What a stored value is tied to, and what is stored of the program that got it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail};

use crate::build::Program;
use crate::cache::Key;
use crate::engine::Prepared;
use crate::formats::programs::MANIFEST;
use crate::model::{Form, Source, Test};
use crate::{encoding, files};

const INPUT_DIGITS: usize = 16;

/// Hashes the text of the scoring programs, so that another compiler, folder or machine keeps the bests.
pub fn of_scorer(prepared: &Prepared) -> Result<String> {
    let mut texts = BTreeSet::new();
    for (_, source) in prepared.problem().judging_tools() {
        for path in files_of(source, prepared.tool(source)?) {
            let text = encoding::clean(files::read_bounded(&path, files::TEXT_LIMIT)?);
            texts.insert(Key::default().add(text).name());
        }
    }
    Ok(Key::default().add_all(texts).name())
}

pub fn of_test(prepared: &Prepared, test: &Test) -> Result<String> {
    let case = prepared.case(test)?;
    let mut key = Key::default();
    key.add(case.input.hash()?).add_all(&test.options.checker_args);
    if let Some(answer) = case.answer {
        key.add(prepared.for_programs(answer)?.hash()?);
    }
    Ok(key.name()[..INPUT_DIGITS].into())
}

/// Lists the files that a program was built from, with the main one first.
fn files_of(source: &Source, program: &Program) -> Vec<PathBuf> {
    let main = if source.path.is_dir() { source.path.join("src/main.rs") } else { source.path.clone() };
    let mut others: BTreeSet<_> = program.sources.iter().map(|(_, path)| path.clone()).collect();
    others.remove(&main);
    let mut paths: Vec<_> = std::iter::once(main).chain(others).collect();
    if let Form::Cargo { package } = &source.form {
        paths.push(package.join(MANIFEST));
    }
    paths.retain(|path| path.is_file());
    paths
}

/// Reads a solution's files, with their paths from the folder that holds them all. This is done before its tests
/// run, since people go on editing meanwhile.
pub fn snapshot(source: &Source, program: &Program, started: SystemTime) -> Result<Vec<(String, Vec<u8>)>> {
    let paths = files_of(source, program);
    let holds_all = |folder: &&Path| paths.iter().all(|path| files::parent(path).starts_with(folder));
    let root = source.path.ancestors().find(holds_all).unwrap_or(Path::new(""));

    let mut snapshot = Vec::new();
    for path in &paths {
        let content = files::read_bounded(path, files::TEXT_LIMIT)?;
        let saved = path.metadata().and_then(|file| file.modified());
        if saved.is_ok_and(|at| (started..=SystemTime::now()).contains(&at)) {
            bail!("{} was saved during the build", files::shown(path));
        }
        snapshot.push((files::relative(path, root).unwrap_or_default(), content));
    }
    Ok(snapshot)
}
