//! `judge gen`: copying generated tests out of the cache, unless that would replace someone's own.

pub(super) mod record;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::scope::Scope;
use crate::cache::content_hash;
use crate::discover::{Targets, Tests};
use crate::engine::data::Data;
use crate::engine::prepare::select::{Choice, matches};
use crate::engine::tools::validator;
use crate::engine::{Prepared, generate, prepare};
use crate::files;
use crate::formats::pairing;
use crate::model::Test;
use crate::model::cause::Objection;
use crate::model::events::Events;
use crate::model::results::ProblemError;
use record::GeneratedFiles;

pub struct GenResult {
    pub problems: Vec<Generated>,
    pub errors: Vec<ProblemError>,
}

#[derive(Default)]
pub struct Generated {
    pub problem: String,
    pub written: usize,
    pub unchanged: usize,
    /// The names of the tests that were not written, each with the reason.
    pub refused: Vec<(String, NotWritten)>,
    /// Files that `gen` once wrote, but whose recipe is gone.
    pub orphans: Vec<PathBuf>,
}

pub enum NotWritten {
    Invalid(Objection),
    /// This file is someone's own work.
    WouldReplace(PathBuf),
    BadName(anyhow::Error),
}

/// A file in the cache that is to go into the tests folder.
struct FileCopy<'a> {
    from: &'a Path,
    to: PathBuf,
    /// Its path below the tests folder.
    name: String,
    hash: String,
}

pub fn run(scope: &Scope, events: &Events) -> Result<GenResult> {
    let session = scope.open(events)?;
    let Targets { mut problems, mut errors, .. } = session.targets(&scope.targets, Tests::Required)?;
    let is_wanted = |test: &Test| test.recipe.is_some() && matches(&scope.selection.tests, &test.name);
    problems.retain(|problem| problem.tests_folder().is_some() && problem.tests.iter().any(is_wanted));
    if problems.is_empty() && errors.is_empty() {
        bail!("there is nothing to generate; list tests under [generate] in problem.toml");
    }

    let choices = problems.into_iter().map(Choice::nothing_of).collect();
    let mut generated = Vec::new();
    for prepared in prepare::all(&session, choices, &mut errors, events)? {
        match generate::afresh(&prepared, is_wanted, events).and_then(|fresh| write_out(&prepared, &fresh)) {
            Ok(done) => generated.push(done),
            Err(error) => errors.push(ProblemError::new(&prepared.problem().id, error)),
        }
        session.cancel().check()?;
    }
    Ok(GenResult { problems: generated, errors })
}

fn write_out(prepared: &Prepared, fresh: &[Test]) -> Result<Generated> {
    let (problem, session) = (prepared.problem(), prepared.session());
    let folder = problem.tests_folder().context("the problem is never written to")?;
    let objections = session.pool.map(fresh, |worker, test| {
        validator::objection(prepared, &mut worker.tools, test, &Data::input_of(test)?)
    });

    let on_disk: HashMap<_, _> = problem.tests.iter().map(|test| (&test.name, test)).collect();
    let mut record = GeneratedFiles::read(folder)?;
    let mut generated = Generated { problem: problem.id.clone(), ..Generated::default() };
    let mut changed_tests = Vec::new();
    for (test, objection) in fresh.iter().zip(objections) {
        let copies = match objection? {
            Some(objection) => Err(NotWritten::Invalid(objection)),
            None => copies_for(test, on_disk[&test.name], folder, &record)?,
        };
        match copies {
            Ok(copies) if copies.is_empty() => generated.unchanged += 1,
            Ok(copies) => changed_tests.push(copies),
            Err(reason) => generated.refused.push((test.name.clone(), reason)),
        }
    }
    generated.written = changed_tests.len();

    if !changed_tests.is_empty() {
        // Both versions are on record while files change, so an interrupted run can be repeated.
        for copy in changed_tests.iter().flatten() {
            record.files.entry(copy.name.clone()).or_default().push(copy.hash.clone());
        }
        record.write(folder)?;
        for copies in changed_tests {
            // Ctrl-C stops between tests, so that no input is left with another's answer.
            session.cancel().check()?;
            for copy in copies {
                files::replace(&copy.to, files::open(copy.from)?)?;
                record.files.insert(copy.name, vec![copy.hash]);
            }
        }
        record.write(folder)?;
    }
    generated.orphans = record.orphans(folder, &problem.tests);
    Ok(generated)
}

/// The files of `fresh` that differ from those of `old` on disk.
fn copies_for<'a>(
    fresh: &'a Test,
    old: &Test,
    folder: &Path,
    record: &GeneratedFiles,
) -> Result<Result<Vec<FileCopy<'a>>, NotWritten>> {
    if let Err(error) = pairing::check_name(&fresh.name) {
        return Ok(Err(NotWritten::BadName(error)));
    }
    let mut copies = Vec::new();
    // The answer first: an answer with no input is ignored, but the reverse would look like a test.
    for (ending, made, existing) in [("out", &fresh.answer, &old.answer), ("in", &fresh.input, &old.input)] {
        let Some(from) = made else { continue };
        let to = existing.clone().unwrap_or_else(|| folder.join(format!("{}.{ending}", fresh.name)));
        let name = files::relative(&to, folder).unwrap_or_default();
        let hash = content_hash(from)?;
        if to.exists() {
            let present = content_hash(&to)?;
            if present == hash {
                continue;
            }
            if !record.has(&name, &present) {
                return Ok(Err(NotWritten::WouldReplace(to)));
            }
        }
        copies.push(FileCopy { from, to, name, hash });
    }
    Ok(Ok(copies))
}
