//! `judge harden`: wrong programs that pass every test, each with a valid input that exposes it.
//!
//! Mutants of the accepted solutions are screened on the tests. Those that pass all are run on new inputs. An
//! input that one fails is a witness, which is shrunk and then confirmed under the problem's true limits.

mod arena;
mod edits;
mod fields;
mod inputs;
mod proof;
mod save;
mod screening;
mod search;

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde::Serialize;

use crate::discover::Tests;
use crate::engine::prepare;
use crate::engine::prepare::select::{Choice, indices_where};
use crate::engine::scope::Scope;
use crate::engine::session::Session;
use crate::formats::native;
use crate::model::Problem;
use crate::model::events::Events;
use crate::model::results::{ProblemError, SCHEMA};
use crate::model::task::Task;
use crate::model::verdict::Verdict;
use crate::mutate::Change;
use crate::trials::points;
use crate::units::millis;
use arena::Arena;

/// By these shares of the duration, screening and then the search must end.
const SCREENING_SHARE: f64 = 0.45;
const SEARCH_SHARE: f64 = 0.8;

pub struct HardenRequest {
    pub scope: Scope,
    pub write: bool,
    pub group: Option<String>,
    /// For each problem, once it is prepared.
    pub duration: Duration,
    pub seed: u64,
}

#[derive(Serialize)]
pub struct HardenResult {
    schema: u32,
    pub ok: bool,
    pub seed: u64,
    pub errors: Vec<ProblemError>,
    pub problems: Vec<Hardened>,
}

#[derive(Default, Serialize)]
pub struct Hardened {
    pub problem: String,
    /// Those that compiled and were run. Each is killed, a gap or unproven.
    pub mutants: usize,
    pub killed: usize,
    /// They pass every test, and no input is known to expose them.
    pub unproven: usize,
    /// There was no time to build them.
    pub unreached: usize,
    /// The valid ones that were tried.
    pub inputs: usize,
    /// The search was ended by the clock.
    pub out_of_time: bool,
    pub screening_ms: f64,
    /// The solution that writes answers wherever it is fast enough.
    pub reference: Option<String>,
    pub disagreements: Vec<Disagreement>,
    pub gaps: Vec<Gap>,
    /// The few that close all the gaps, and then spare witnesses.
    pub tests: Vec<NewTest>,
    /// Whether those are among the problem's tests now, or else in the cache.
    pub written: bool,
    #[serde(skip)]
    pub is_writable: bool,
    /// For the page: each mutated solution's label and text.
    #[serde(skip)]
    pub sources: Vec<(String, String)>,
}

#[derive(Serialize)]
pub struct Gap {
    pub solution: String,
    #[serde(flatten)]
    pub change: Change,
    pub verdict: Verdict,
    pub input: String,
    /// An index into the new tests.
    pub test: usize,
}

#[derive(Serialize)]
pub struct NewTest {
    pub input: String,
    pub answer: Option<String>,
    /// The reference, or else the accepted solutions that agree on the answer.
    pub answered_by: Vec<String>,
}

/// A valid input on which an accepted solution fails by another's answer.
#[derive(Serialize)]
pub struct Disagreement {
    pub solution: String,
    pub against: String,
    pub verdict: Verdict,
    pub message: String,
    pub input: String,
    pub file: String,
}

pub fn run(request: &HardenRequest, events: &Events) -> Result<HardenResult> {
    let session = request.scope.open(events)?;
    request.scope.selection.check(&session)?;
    let targets = session.targets(&request.scope.targets, Tests::Required)?;
    for warning in targets.warnings {
        events.warn(warning);
    }
    let (mut errors, mut problems) = (targets.errors, Vec::new());
    for problem in targets.problems {
        let id = problem.id.clone();
        let hardened = request.harden(&session, problem, events);
        session.cancel().check()?;
        match hardened {
            Ok(hardened) => problems.push(hardened),
            Err(error) => errors.push(ProblemError::new(&id, error)),
        }
    }

    let is_sound =
        |problem: &Hardened| problem.disagreements.is_empty() && (problem.gaps.is_empty() || request.write);
    let ok = errors.is_empty() && problems.iter().all(is_sound);
    Ok(HardenResult { schema: SCHEMA, ok, seed: request.seed, errors, problems })
}

impl HardenRequest {
    /// Also returns the labels of the solutions to mutate. All that are accepted have a say on a new input.
    fn choose(&self, session: &Session, problem: Problem) -> Result<(Choice, Vec<String>)> {
        let mut choice = self.scope.selection.apply_to(session, problem);
        let problem = &choice.problem;
        let advice = |tool| native::advice_to_start(tool, problem, session.settings());
        if matches!(problem.task, Task::Replayed) {
            bail!(
                "it is interactive, and has no interactor to answer on new inputs; {}",
                advice("interactor")
            );
        }
        if problem.authoring.generator.is_none() && problem.authoring.validators.is_empty() {
            bail!(
                "new inputs need a generator, or a validator to tell which edits of the tests are legal; {}",
                advice("validator")
            );
        }
        if problem.tests.is_empty() {
            bail!("it has no tests to harden; `judge add` adds one");
        }

        let accepted =
            indices_where(&problem.solutions, |it| it.takes_any_input() && it.expectation.is_accepted());
        let chosen = choice.solutions.iter().filter(|index| accepted.contains(index));
        let mutated: Vec<_> = chosen.map(|&index| problem.solutions[index].label.clone()).collect();
        if mutated.is_empty() {
            bail!("there is no accepted solution to make mutants of; add one that has no `expect` line");
        }
        if let Some(name) = &self.group {
            let is_held = problem.tests_in(points::chosen_group(problem, name)?);
            choice.tests = indices_where(&is_held, |&is_held| is_held);
        }
        choice.solutions = accepted;
        choice
            .also_build
            .extend(problem.authoring.generator.iter().chain(&problem.authoring.reference).cloned());
        choice
            .also_build
            .extend(problem.authoring.validators.iter().map(|validator| validator.source.clone()));
        Ok((choice, mutated))
    }

    fn harden(&self, session: &Session, problem: Problem, events: &Events) -> Result<Hardened> {
        let (choice, mutated) = self.choose(session, problem)?;
        let prepared = prepare::one(session, choice, events)?;
        if !prepared.can_check() {
            bail!("its checker or interactor cannot run on this machine");
        }
        let arena = Arena::new(&prepared, self.group.as_deref(), events)?;
        let problem = prepared.problem();
        if self.write && problem.tests_folder().is_some() && !arena.can_validate && arena.templates.len() > 1
        {
            bail!(
                "without a validator, nothing tells which group a new input belongs to; name one with --group, or write a validator: {}",
                native::advice_to_start("validator", problem, session.settings())
            );
        }

        let started = Instant::now();
        let deadline = |share: f64| started + self.duration.mul_f64(share);
        let screened = screening::screen(&arena, &mutated, self.seed, deadline(SCREENING_SHARE))?;
        let screening_ms = millis(started.elapsed());
        let found = search::search(&arena, &screened.survivors, self.seed, deadline(SEARCH_SHARE))?;
        let (inputs, out_of_time) = (found.inputs, found.out_of_time);
        let has_run_no_mutant = screened.unreached > 0 && screened.killed + screened.survivors.len() == 0;
        if has_run_no_mutant || (out_of_time && inputs == 0) {
            bail!("the time ran out before any mutant was tried on a new input; --duration gives more");
        }
        let proven = proof::prove(&arena, &screened.survivors, found, deadline(1.0))?;
        session.cancel().check()?;

        let mut hardened = Hardened {
            problem: prepared.problem().id.clone(),
            mutants: screened.killed + screened.survivors.len(),
            killed: screened.killed,
            unreached: screened.unreached,
            inputs,
            out_of_time,
            screening_ms,
            ..Hardened::default()
        };
        save::record(&arena, &screened.survivors, proven, self.write, &mut hardened)?;
        hardened.unproven = screened.survivors.len() - hardened.gaps.len();
        hardened.sources = screened.sources;
        Ok(hardened)
    }
}
