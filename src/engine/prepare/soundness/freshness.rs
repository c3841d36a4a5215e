//! Stored tests that are no longer what the problem's generators and its reference give.
//!
//! The check takes the cheapest step that can tell. A note in the cache says that no file has been touched since
//! the tests were last found fresh. Failing that, the record of origins says that no source has changed, which
//! holds in a new checkout too. Only then are programs built and run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};

use crate::build::{BuildError, Profile};
use crate::cache::{Key, stamp_of};
use crate::compare::diff;
use crate::engine::data::{Case, Data};
use crate::engine::origin::Maker;
use crate::engine::prepared::Prepared;
use crate::engine::{checker, generate};
use crate::exec::pool::Worker;
use crate::formats::native::generated::GeneratedFiles;
use crate::formats::pairing::text_hash;
use crate::model::cause::Cause;
use crate::model::events::{Activity, Events};
use crate::model::flaw::{Flaw, FlawKind};
use crate::model::task::Role;
use crate::model::verdict::Verdict;
use crate::model::{Problem, Recipe, Source, Test};
use crate::sync::lock;

/// The stamp of each file that the answer "fresh" rests on, taken before the file was read.
type Stamps = HashMap<PathBuf, String>;

struct FreshnessCheck<'a> {
    prepared: &'a Prepared<'a>,
    folder: &'a Path,
    record: GeneratedFiles,
    /// The programs that the record knows, by their paths.
    makers: HashMap<&'a Path, Option<Maker>>,
    stamps: Mutex<Stamps>,
}

pub fn flaws(prepared: &Prepared, events: &Events) -> Result<Vec<Flaw>> {
    let (problem, session) = (prepared.problem(), prepared.session());
    let Some(folder) = problem.stored_tests() else { return Ok(Vec::new()) };
    let record_path = GeneratedFiles::path_in(folder);
    let has_record = record_path.exists();
    let mut tests: Vec<_> = prepared.chosen_tests().collect();
    tests.retain(|test| (has_record || test.recipe.is_some()) && problem.stores(test));
    if tests.is_empty() {
        return Ok(Vec::new());
    }

    let note = note_name(problem, &tests);
    let is_untouched = |stamps: Stamps| stamps.iter().all(|(path, stamp)| stamp_of(path) == *stamp);
    if session.cache().note(&note).is_some_and(is_untouched) {
        log::debug!("{} has fresh tests, since no file has changed since the last check.", problem.id);
        return Ok(Vec::new());
    }

    log::debug!("{} has its stored tests checked against its generators and its reference.", problem.id);
    let stamps = Mutex::new(Stamps::from([(record_path.clone(), stamp_of(&record_path))]));
    let record = GeneratedFiles::read(folder)?;
    let mut check = FreshnessCheck { prepared, folder, record, makers: HashMap::new(), stamps };
    let generators = tests.iter().filter_map(|test| Some(&test.recipe.as_ref()?.generator));
    for source in generators.chain(&problem.authoring.reference) {
        if !check.makers.contains_key(&*source.path) {
            let maker = Maker::recorded(problem, &check.record, source);
            check.stamp(maker.iter().flat_map(|maker| maker.paths(problem)));
            check.makers.insert(&source.path, maker);
        }
    }

    let activity = |test: &&Test| Activity::Generating { test: test.name.clone() };
    let found = session.work_through(&tests, events, activity, |worker, test| {
        let kind = check.flaw_of(worker, test).with_context(|| {
            format!("test {} may be stale, and cannot be made again to find out", test.name)
        })?;
        Ok(kind.map(|kind| Flaw { test: test.name.clone(), kind }))
    });
    let flaws = found.into_iter().filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
    if flaws.is_empty() {
        session.cache().write_note(&note, &*lock(&check.stamps))?;
    }
    Ok(flaws)
}

/// The name stands for all that the check depends on, except for the content of files.
fn note_name(problem: &Problem, tests: &[&Test]) -> String {
    let mut key = Key::default();
    key.add("fresh tests").add(format!("{:?}", problem.test_options.comparison));
    for source in problem.authoring.reference.iter().chain(problem.checkers.iter().map(|it| &it.source)) {
        key.add_path(&source.path).add(stamp_of(&source.path));
    }
    for test in tests {
        for path in test.input.iter().chain(&test.answer) {
            key.add_path(path);
        }
        if let Some(recipe) = &test.recipe {
            key.add_path(&recipe.generator.path).add_all(&recipe.args);
        }
    }
    key.name()
}

impl FreshnessCheck<'_> {
    fn stamp(&self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            lock(&self.stamps).entry(path).or_insert_with_key(|path| stamp_of(path));
        }
    }

    fn flaw_of(&self, worker: &mut Worker, test: &Test) -> Result<Option<FlawKind>> {
        let input = test.input.as_deref().context("it has no input")?;
        let answer = test.answer.as_deref().filter(|answer| answer.starts_with(self.folder));
        self.stamp([input].into_iter().chain(answer).map(PathBuf::from));

        let of_input = match &test.recipe {
            Some(recipe) => self.flaw_of_input(worker, test, recipe, input)?,
            None => self.record.has_made_all_of(test)?.then(|| FlawKind::Orphan(input.into())),
        };
        match answer {
            Some(answer) if of_input.is_none() => self.flaw_of_answer(worker, test, input, answer),
            _ => Ok(of_input),
        }
    }

    fn flaw_of_input(
        &self,
        worker: &mut Worker,
        test: &Test,
        recipe: &Recipe,
        input: &Path,
    ) -> Result<Option<FlawKind>> {
        let is_made = self.record.has_made(input)?;
        let (generator, args) = (&recipe.generator, &recipe.args);
        if (is_made && self.has_origin(input, generator, args))
            || !self.can_remake(worker, input, Role::Generator, generator)?
        {
            return Ok(None);
        }
        let fresh = generate::make_input(self.prepared, &mut worker.tools, recipe, test)?;
        let flaw = if is_made { FlawKind::StaleInput } else { FlawKind::NotByRecipe(input.into()) };
        Ok((text_hash(&fresh)? != text_hash(input)?).then_some(flaw))
    }

    fn flaw_of_answer(
        &self,
        worker: &mut Worker,
        test: &Test,
        input: &Path,
        answer: &Path,
    ) -> Result<Option<FlawKind>> {
        let prepared = self.prepared;
        // A problem that is handed out without its solutions can still be judged.
        let Some(reference) = &prepared.problem().authoring.reference else { return Ok(None) };
        let is_made = self.record.has_made(answer)?;
        let is_own_work = !is_made && test.recipe.is_none();
        if is_own_work
            || !prepared.problem().task.yields_answer()
            || (is_made && self.has_origin(answer, reference, &[text_hash(input)?]))
            || !self.can_remake(worker, answer, Role::Reference, reference)?
        {
            return Ok(None);
        }

        let fresh = generate::make_answer(prepared, worker, test, input)?;
        if text_hash(&fresh)? == text_hash(answer)? {
            return Ok(None);
        }
        // Another right answer is no reason to doubt the stored one.
        let (case, fresh) = (prepared.case(test)?, prepared.for_programs(Data::raw(&fresh)?)?);
        let mut decision = checker::check_given(prepared, worker, &case, &fresh)?;
        // A checker may never read the stored answer, and a statement would still print it.
        if decision.verdict == Verdict::Ac && !prepared.problem().checkers.is_empty() {
            let stored = prepared.for_programs(Data::raw(answer)?)?;
            let case = Case { answer: Some(fresh.clone()), ..case };
            decision = checker::check_given(prepared, worker, &case, &stored)?;
        }
        if decision.verdict == Verdict::Ac {
            return Ok(None);
        }
        if let Some(Cause::WrongOutput { at, difference }) = &mut decision.explanation.cause {
            let stored = prepared.for_comparison(&Data::raw(answer)?)?;
            *difference =
                Some(diff::describe(&test.options.comparison, *at, stored.reader()?, fresh.reader()?)?.0);
        }
        let stale = FlawKind::StaleAnswer(decision.explanation);
        Ok(Some(if is_made { stale } else { FlawKind::NotByRecipe(answer.into()) }))
    }

    /// Whether the record says that this program, as it is now, made the file from what is `given`.
    fn has_origin(&self, file: &Path, program: &Source, given: &[String]) -> bool {
        let maker = self.makers[&*program.path].as_ref();
        maker.is_some_and(|maker| self.record.origin_of(file) == Some(&maker.origin(given).hash))
    }

    /// Builds the program. A file of unknown origin is believed where the program's language is not installed,
    /// since nothing says that it is stale and nothing can make it anew.
    fn can_remake(&self, worker: &mut Worker, file: &Path, role: Role, program: &Source) -> Result<bool> {
        self.stamp([program.path.clone()]);
        let builder = &self.prepared.session().builder;
        let built = (!program.is_spec()).then(|| builder.build(&mut worker.tools, program, Profile::Fast));
        if matches!(built, Some(Err(BuildError::Unavailable { .. }))) && self.record.origin_of(file).is_none()
        {
            return Ok(false);
        }
        let maker = Maker::built(self.prepared, &mut worker.tools, role, program)?;
        self.stamp(maker.paths(self.prepared.problem()));
        Ok(true)
    }
}
