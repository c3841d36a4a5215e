//! One command's runs of an optimisation problem: rated, set against the runs before them, and stored.

use std::collections::HashSet;
use std::time::SystemTime;

use anyhow::{Result, bail};

use super::bests::Bests;
use super::store::{Basis, FORMAT, Store, StoredRun, StoredTest};
use super::{identity, listing};
use crate::engine::schedule::Valuing;
use crate::engine::{Prepared, Submission};
use crate::files;
use crate::model::events::Events;
use crate::model::objective::{Contrast, Objective};
use crate::model::results::{PastRun, Previous, Run};
use crate::model::verdict::Verdict;

/// This many of a solution's latest runs are searched for one with all of today's tests.
const SEARCHED_RUNS: usize = 20;

pub struct RatedProblem<'a> {
    pub prepared: &'a Prepared<'a>,
    pub objective: Objective,
    store: Option<Store>,
    scorer: String,
    /// The hash of each chosen test, and below it the best value that the test has had.
    inputs: Vec<String>,
    best_values: Vec<Option<f64>>,
    bests: Bests,
}

/// The files of a solution as it was built, or why they are not known.
pub type Snapshot = Result<Vec<(String, Vec<u8>)>>;

impl<'a> RatedProblem<'a> {
    /// Reads the problem's bests. It returns none for a problem with no objective.
    pub fn open(prepared: &'a Prepared, events: &Events) -> Result<Option<Self>> {
        let (problem, session) = (prepared.problem(), prepared.session());
        let Some(objective) = problem.objective.filter(|_| prepared.can_check()) else { return Ok(None) };
        let (store, scorer) = (Store::of(problem), identity::of_scorer(prepared)?);
        let bests = match &store {
            Some(store) => Bests::of(store, Basis { objective, scorer: &scorer }, session.cache(), events)?,
            None => Bests::default(),
        };

        // A test that cannot be read is JE when it is judged.
        let input_of =
            |_: &mut _, &test: &usize| identity::of_test(prepared, &problem.tests[test]).unwrap_or_default();
        let inputs = session.pool.map(prepared.tests(), input_of);
        let best_values = inputs.iter().map(|input| bests.by_input.get(input).copied()).collect();
        Ok(Some(Self { prepared, objective, store, scorer, inputs, best_values, bests }))
    }

    /// Returns what the scheduler needs to rate a run. `place` tells the command's runs apart.
    pub fn valuing(&self, place: usize) -> Valuing<'_> {
        let stem = self.prepared.session().pool.folder().join(format!("run-{place}"));
        Valuing { objective: self.objective, bests: &self.best_values, stem }
    }

    /// Names a solution in the same way wherever the command is typed.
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

    /// Finds the latest run with the most tests in common, so that a run of one test between two full ones is
    /// ignored.
    fn previous(&self, submission: &Submission, events: &Events) -> Option<StoredRun> {
        let ids = self.bests.runs_by_solution.get(&self.name_of(submission))?;
        let wanted: HashSet<_> = self.inputs.iter().map(String::as_str).collect();
        let (mut found, mut most) = (None, 0);
        for &id in ids.iter().rev().take(SEARCHED_RUNS) {
            let Some(run) = self.store.as_ref()?.read_or_warn(id, events) else { continue };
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

    /// Stores a run and returns its id. An error says why it is not stored.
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
        let sources = files?.into_iter().map(|(path, content)| store.add_source(&path, &content));
        let tests = run.tests.iter().zip(&self.inputs).map(|(test, input)| StoredTest {
            name: test.name.clone(),
            input: input.clone(),
            verdict: test.verdict,
            value: test.value,
            cpu_ms: test.time_ms(),
        });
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
            sources: sources.collect::<Result<_>>()?,
            tests: tests.collect(),
        })
    }

    pub fn past_runs(&self, events: &Events) -> Result<Vec<PastRun>> {
        let Some(store) = &self.store else { return Ok(Vec::new()) };
        let basis = Basis { objective: self.objective, scorer: &self.scorer };
        let bests = Bests::of(store, basis, self.prepared.session().cache(), events)?;
        listing::past_runs(store, basis, &bests, events)
    }
}
