//! One command's runs of an optimisation problem: rated, set against the runs before them, and stored.

use std::collections::HashSet;
use std::time::SystemTime;

use anyhow::{Result, bail};

use super::bests::{Bests, read_or_warn};
use super::store::{FORMAT, Store, StoredRun, StoredTest};
use super::{identity, listing};
use crate::engine::schedule::Valuing;
use crate::engine::{Prepared, Submission};
use crate::files;
use crate::model::events::Events;
use crate::model::objective::{Contrast, Objective};
use crate::model::ranking;
use crate::model::results::{PastRun, Previous, Run};
use crate::model::verdict::Verdict;

/// How many of a solution's runs are searched for one with all of today's tests.
const SEARCHED_RUNS: usize = 20;

pub struct Campaign<'a> {
    pub prepared: &'a Prepared<'a>,
    objective: Objective,
    store: Option<Store>,
    scorer: String,
    /// These two are for each chosen test.
    inputs: Vec<String>,
    best_values: Vec<Option<f64>>,
    bests: Bests,
}

/// The files of a solution as it was built, or why they are not known.
pub type Snapshot = Result<Vec<(String, Vec<u8>)>>;

impl<'a> Campaign<'a> {
    /// None for a problem with no objective.
    pub fn open(prepared: &'a Prepared, events: &Events) -> Result<Option<Self>> {
        let (problem, session) = (prepared.problem(), prepared.session());
        let Some(objective) = problem.objective.filter(|_| prepared.can_check()) else { return Ok(None) };
        let (store, scorer) = (Store::of(problem), identity::of_scorer(prepared)?);
        let bests = match &store {
            Some(store) => Bests::of(store, (objective, &scorer), session.cache(), events)?,
            None => Bests::default(),
        };

        // A test that cannot be read is JE when it is judged.
        let input_of =
            |_: &mut _, &test: &usize| identity::of_test(prepared, &problem.tests[test]).unwrap_or_default();
        let inputs = session.pool.map(prepared.tests(), input_of);
        let best_values = inputs.iter().map(|input| bests.by_input.get(input).copied()).collect();
        Ok(Some(Self { prepared, objective, store, scorer, inputs, best_values, bests }))
    }

    /// `place` tells the command's runs apart.
    pub fn valuing(&self, place: usize) -> Valuing<'_> {
        let stem = self.prepared.session().pool.folder().join(format!("run-{place}"));
        Valuing { objective: self.objective, bests: &self.best_values, stem }
    }

    pub fn rate(&self, runs: &mut [&mut Run]) {
        ranking::rate(self.objective, runs);
    }

    /// The same wherever the command is typed.
    fn name_of(&self, submission: &Submission) -> String {
        let workspace = self.prepared.session().settings().workspace.as_ref();
        let root = workspace.map_or(&self.prepared.problem().folder, |workspace| &workspace.root);
        let path = &submission.solution.source.path;
        let name = files::relative(path, root).unwrap_or_else(|| path.display().to_string());
        if name.is_empty() { "src/main.rs".into() } else { name }
    }

    pub fn compare_with_previous(&self, submission: &Submission, run: &mut Run, events: &Events) {
        let Some(previous) = self.previous(submission, events) else { return };
        let values = previous.values_by_input();
        for (test, input) in run.tests.iter_mut().zip(&self.inputs) {
            if test.verdict.is_checked() && test.verdict != Verdict::Je {
                test.change = values.get(input.as_str()).map(|&old| self.objective.change(old, test.value));
            }
        }
        let changes: Vec<_> = run.tests.iter().filter_map(|test| test.change).collect();
        if let Some(contrast) = Contrast::of(&changes) {
            run.previous =
                Some(Box::new(Previous { id: previous.id, note: previous.note.clone(), contrast }));
        }
    }

    /// The latest with the most tests in common, so that a look at one test between two full runs is no matter.
    fn previous(&self, submission: &Submission, events: &Events) -> Option<StoredRun> {
        let ids = self.bests.runs_by_solution.get(&self.name_of(submission))?;
        let wanted: HashSet<_> = self.inputs.iter().map(String::as_str).collect();
        let (mut found, mut most) = (None, 0);
        for &id in ids.iter().rev().take(SEARCHED_RUNS) {
            let Some(run) = read_or_warn(self.store.as_ref()?, id, events) else { continue };
            let common = run.values_by_input().keys().filter(|input| wanted.contains(*input)).count();
            if common > most {
                (found, most) = (Some(run), common);
            }
            if most == wanted.len() {
                break;
            }
        }
        found
    }

    /// Returns its id. An error says why it is not stored.
    pub fn store(
        &self,
        submission: &Submission,
        run: &Run,
        files: Snapshot,
        note: Option<&str>,
    ) -> Result<u64> {
        let Some(store) = &self.store else { bail!("a package is never written to") };
        if run.count(Verdict::Skip) > 0 || run.has_judge_error() {
            bail!("not all of its tests were judged");
        }
        let mut sources = Vec::new();
        for (path, content) in files? {
            sources.push(store.add_source(&path, &content)?);
        }
        let mut tests = Vec::new();
        for (test, input) in run.tests.iter().zip(&self.inputs) {
            let (name, input) = (test.name.clone(), input.clone());
            tests.push(StoredTest {
                name,
                input,
                verdict: test.verdict,
                value: test.value,
                cpu_ms: test.time_ms(),
            });
        }

        store.add(&StoredRun {
            format: FORMAT,
            id: 0,
            time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            solution: self.name_of(submission),
            note: note.map(String::from),
            env: (*self.prepared.problem().provided.variables).clone(),
            objective: self.objective,
            scorer: self.scorer.clone(),
            time_limit_ms: run.time_limit_ms,
            memory_limit_kib: run.memory_limit_kib,
            sources,
            tests,
        })
    }

    pub fn past_runs(&self, events: &Events) -> Result<Vec<PastRun>> {
        let Some(store) = &self.store else { return Ok(Vec::new()) };
        listing::past_runs(store, (self.objective, &self.scorer), self.prepared.session().cache(), events)
    }
}
