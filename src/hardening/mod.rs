//! Finding the gaps in a problem's tests: wrong programs that pass them all.
//!
//! A mutant is one of the [`originals`], the accepted solutions, with a small change. Those that have mutants are the
//! [`subjects`]. [`screening`] builds the mutants in [`batches`] and finds the [`survivors`], which pass every test.
//! [`search`] runs those on new [`inputs`]. An input that one of them fails is a witness.
//! [`proof`] shrinks each witness and confirms it under the problem's true limits, and [`save`] records it.
//! Where gaps are found, a spec gives more tests, for [`coverage`].

mod batches;
mod coverage;
mod inputs;
mod originals;
mod proof;
mod save;
mod screening;
mod search;
mod subjects;
mod survivors;

use std::time::Duration;

use anyhow::{Result, bail};
use fastrand::Rng;
use serde::Serialize;

use crate::engine::prepare;
use crate::engine::prepare::select::{Choice, indices_where};
use crate::engine::scope::Scope;
use crate::engine::session::Session;
use crate::formats::native;
use crate::model::Problem;
use crate::model::events::Events;
use crate::model::location::Location;
use crate::model::task::Task;
use crate::model::verdict::Verdict;
use crate::mutate::Change;
use crate::starters;
use crate::trials::{self, Budget, points};
use crate::units::{MIB, millis};
use originals::Hardening;
use screening::Tally;

/// No larger input is tried.
const INPUT_LIMIT: u64 = 8 * MIB;
/// Screening, and then the search, must end when these shares of the duration have passed.
const SCREENING_SHARE: f64 = 0.45;
const SEARCH_SHARE: f64 = 0.8;
/// With a spec, this share of the duration is kept back for tests of every shape.
const COVERAGE_SHARE: f64 = 0.3;

pub struct HardenRequest {
    pub scope: Scope,
    pub write: bool,
    pub group: Option<String>,
    /// Each problem gets this time, once it is prepared.
    pub duration: Duration,
    pub seed: u64,
    pub building: Building,
}

/// How the mutants are built for screening.
#[derive(Clone, Copy)]
pub enum Building {
    /// Many are built as one program, and each of them also by itself where that program does not suffice.
    Combined,
    OneByOne,
}

#[derive(Default, Serialize)]
pub struct Hardened {
    pub problem: String,
    /// The mutants that compiled and were run. Each is killed, a gap or unproven.
    pub mutants: usize,
    pub killed: usize,
    /// These mutants pass every test, and no input is known to expose them.
    pub unproven: usize,
    /// There was no time to build these mutants.
    pub unreached: usize,
    /// How many valid inputs were tried.
    pub inputs: usize,
    /// The search was ended by the clock.
    pub out_of_time: bool,
    /// The time for building the mutants and running them on the tests, with the builds that were put off.
    pub screening_ms: f64,
    /// The solution that writes answers wherever it is fast enough.
    pub reference: Option<String>,
    pub disagreements: Vec<Disagreement>,
    pub gaps: Vec<Gap>,
    /// The few tests that close all the gaps come first, then the spare witnesses, and then those from the spec.
    pub tests: Vec<NewTest>,
    /// Whether those are among the problem's tests now, or else in the cache.
    pub written: bool,
    #[serde(skip)]
    pub is_writable: bool,
    /// The page shows each mutated solution's label and text.
    #[serde(skip)]
    pub sources: Vec<(String, String)>,
}

#[derive(Serialize)]
pub struct Gap {
    pub solution: String,
    #[serde(flatten)]
    pub change: Change,
    pub location: Location,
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
    /// It is no witness, but an input of this shape from the spec.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<&'static str>,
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

impl HardenRequest {
    /// Also returns the labels of the solutions to mutate. Every accepted solution is run on the new inputs.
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
        if problem.authoring.generator.is_none() && !problem.authoring.checks_inputs() {
            starters::refuse_waiting_generator(problem)?;
            bail!(
                "new inputs need an input.spec, a generator, or a validator to tell which edits of the tests are legal; {}",
                advice("spec")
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
        choice.also_build.extend(trials::tools_of(problem));
        Ok((choice, mutated))
    }

    pub fn harden(&self, session: &Session, problem: Problem, events: &Events) -> Result<Hardened> {
        let (choice, mutated) = self.choose(session, problem)?;
        let prepared = prepare::one(session, choice, events)?;
        if !prepared.can_check() {
            bail!("its checker or interactor cannot run on this machine");
        }
        let hardening = Hardening::new(&prepared, self.group.as_deref(), events)?;
        let problem = prepared.problem();
        if self.write
            && problem.tests_folder().is_some()
            && !hardening.can_validate
            && hardening.groups.len() > 1
        {
            bail!(
                "without a spec or a validator, nothing tells which group a new input belongs to; name one with --group, or write a spec: {}",
                native::advice_to_start("spec", problem, session.settings())
            );
        }

        let whole = Budget::new(session, self.duration, INPUT_LIMIT);
        let budget = whole.share(if hardening.spec.is_some() { 1.0 - COVERAGE_SHARE } else { 1.0 });
        let subjects = subjects::subjects(&hardening, &mutated)?;
        let queue = subjects::mixed(&subjects, &mut Rng::with_seed(self.seed));
        let screened = screening::screen(&hardening, &queue, self.building, budget.until(SCREENING_SHARE))?;
        let screening_time = budget.spent();
        let found = search::search(&hardening, &screened.survivors, self.seed, budget.until(SEARCH_SHARE))?;
        let (inputs, out_of_time) = (found.inputs, found.out_of_time);
        let Tally { killed, survived, late_time } = screened.tally();
        let has_run_no_mutant = screened.unreached > 0 && killed + survived == 0;
        if has_run_no_mutant || (out_of_time && inputs == 0) {
            bail!("the time ran out before any mutant was tried on a new input; --duration gives more");
        }
        let mut proven = proof::prove(&hardening, &screened.survivors, found, budget)?;
        if !proven.witnesses.is_empty() {
            coverage::add(&hardening, &mut proven, self.seed, whole)?;
        }
        session.cancel().check()?;

        let mut hardened = Hardened {
            problem: prepared.problem().id.clone(),
            mutants: killed + survived,
            killed,
            unreached: screened.unreached,
            inputs,
            out_of_time,
            screening_ms: millis(screening_time + late_time / session.pool.jobs as u32),
            ..Hardened::default()
        };
        save::record(&hardening, &screened.survivors, proven, self.write, &mut hardened)?;
        hardened.unproven = survived - hardened.gaps.len();
        let label = |original: usize| hardening.originals[original].label().to_owned();
        hardened.sources = subjects.iter().map(|it| (label(it.original), it.text.clone())).collect();
        Ok(hardened)
    }
}
