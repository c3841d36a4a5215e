//! Writing a problem's tests from their recipes, and answers by its reference. Nobody's own work is replaced.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, bail};

use super::answer::Reference;
use super::save::{TestFile, TestsFolder};
use crate::engine::data::Data;
use crate::engine::origin::Maker;
use crate::engine::prepare::select::matches;
use crate::engine::prepare::soundness;
use crate::engine::tools::validator;
use crate::engine::{Prepared, generate, reference};
use crate::exec::pool::Worker;
use crate::formats::native::generated::GeneratedFiles;
use crate::formats::pairing;
use crate::model::cause::{Objection, ToolError};
use crate::model::events::{Activity, Events};
use crate::model::flaw::{Flaw, FlawKind, Unsound};
use crate::model::task::Role;
use crate::model::{Problem, Test};

#[derive(Default)]
pub struct Generated {
    pub problem: String,
    pub written: usize,
    pub unchanged: usize,
    pub deleted: usize,
    /// The names of the tests that were not written, each with the reason.
    pub refused: Vec<(String, NotWritten)>,
    /// The generated tests whose recipes are gone, and which are still there.
    pub orphans: Option<Unsound>,
}

pub enum NotWritten {
    Invalid(Objection),
    /// This file is someone's own work.
    WouldReplace(PathBuf),
    /// The input would change, and there is no reference to write this answer anew.
    WouldOutdate(PathBuf),
    BadName(anyhow::Error),
    /// The reference fails on an input that a person wrote.
    Unanswered(anyhow::Error),
}

/// What there is to do in one problem.
#[derive(Default)]
pub struct Work {
    /// The tests to write, as indices into the problem's.
    tests: Vec<usize>,
    orphans: Vec<usize>,
}

impl Work {
    pub fn in_problem(problem: &Problem, patterns: &[String]) -> Result<Self> {
        let mut work = Self::default();
        let Some(folder) = problem.tests_folder() else { return Ok(work) };
        let record = GeneratedFiles::read(folder)?;
        let is_made =
            |file: &Option<PathBuf>| file.as_deref().map_or(Ok(false), |path| record.has_made(path));
        let can_answer = problem.authoring.reference.is_some() && problem.task.yields_answer();
        for (index, test) in problem.tests.iter().enumerate().filter(|(_, it)| matches(patterns, &it.name)) {
            if test.recipe.is_some() {
                work.tests.push(index);
            } else if record.has_made_all_of(test)? {
                work.orphans.push(index);
            } else if can_answer && problem.stores(test) && (test.answer.is_none() || is_made(&test.answer)?)
            {
                work.tests.push(index);
            }
        }
        Ok(work)
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty() && self.orphans.is_empty()
    }

    pub fn carry_out(&self, prepared: &Prepared, prune: bool, events: &Events) -> Result<Generated> {
        let (problem, session) = (prepared.problem(), prepared.session());
        let folder = problem.tests_folder().context("the problem is never written to")?;
        let tests: Vec<_> = self.tests.iter().map(|&test| &problem.tests[test]).collect();
        let reference = if tests.is_empty() { None } else { Reference::of(prepared)? };
        reference.iter().try_for_each(Reference::check_on_samples)?;
        let started = AtomicUsize::new(0);
        let made = session.pool.map(&tests, |worker, test| {
            session.cancel().check()?;
            let activity = || Activity::Generating { test: test.name.clone() };
            events.progress(started.fetch_add(1, Relaxed), tests.len(), activity);
            files_of(prepared, worker, reference.as_ref(), test, folder)
                .with_context(|| format!("the test {} cannot be made", test.name))
        });
        let made = made.into_iter().collect::<Result<Vec<_>>>()?;

        let mut folder = TestsFolder::open(folder)?;
        let mut generated = Generated { problem: problem.id.clone(), ..Generated::default() };
        let mut ready = Vec::new();
        for (test, files) in tests.iter().zip(made) {
            match files {
                Ok(files) => match folder.obstacle(&files)? {
                    Some(own) => {
                        generated.refused.push((test.name.clone(), NotWritten::WouldReplace(own.into())))
                    }
                    None => ready.push(files),
                },
                Err(reason) => generated.refused.push((test.name.clone(), reason)),
            }
        }
        generated.written = folder.write(&ready, session.cancel())?;
        generated.unchanged = ready.len() - generated.written;

        let mut flaws = Vec::new();
        for test in self.orphans.iter().map(|&test| &problem.tests[test]) {
            if prune {
                // With its input left to the last, a test that is half deleted is still known as stale.
                folder.remove(test.answer.iter().chain(&test.input))?;
                generated.deleted += 1;
            } else if let Some(input) = test.input.clone() {
                flaws.push(Flaw { test: test.name.clone(), kind: FlawKind::Orphan(input) });
            }
        }
        let target = soundness::target_to_regenerate(prepared);
        generated.orphans = (!flaws.is_empty()).then_some(Unsound { flaws, target });
        Ok(generated)
    }
}

/// The files that programs give this test now. The answer comes first.
fn files_of(
    prepared: &Prepared,
    worker: &mut Worker,
    reference: Option<&Reference>,
    stored: &Test,
    folder: &Path,
) -> Result<Result<Vec<TestFile>, NotWritten>> {
    if let Err(error) = pairing::check_name(&stored.name) {
        return Ok(Err(NotWritten::BadName(error)));
    }
    let path = |present: &Option<PathBuf>, ending| {
        present.clone().unwrap_or_else(|| folder.join(format!("{}.{ending}", stored.name)))
    };
    let (mut test, mut new_input) = (Test { answer: None, ..stored.clone() }, None);
    if let Some(recipe) = &stored.recipe {
        let made = generate::make_input(prepared, &mut worker.tools, recipe, stored)?;
        let generator = Maker::built(prepared, &mut worker.tools, Role::Generator, &recipe.generator)?;
        let origin = Some(generator.origin(&recipe.args));
        new_input =
            Some(TestFile { path: path(&stored.input, "in"), data: Data::File(made.clone()), origin });
        test.input = Some(made);
    }
    let input = Data::input_of(&test)?;
    if let Some(objection) = validator::objection(prepared, &mut worker.tools, &test, &input)? {
        return Ok(Err(NotWritten::Invalid(objection)));
    }

    let mut files = Vec::new();
    match reference.map(|reference| reference.answer_to_test(worker, &test)) {
        Some(Err(error)) if new_input.is_none() && error.is::<ToolError>() => {
            return Ok(Err(NotWritten::Unanswered(error)));
        }
        Some(answer) => files.push(TestFile::of_answer(path(&stored.answer, "out"), &answer?, &input)?),
        None if prepared.problem().compares_outputs() => bail!(reference::MISSING),
        None => {
            if let (Some(answer), Some(input)) = (&stored.answer, &new_input)
                && !input.is_in_place()?
            {
                return Ok(Err(NotWritten::WouldOutdate(answer.clone())));
            }
        }
    }
    files.extend(new_input);
    Ok(Ok(files))
}
