//! `judge time`: how slow each solution really is, which limit tells them apart, and how their times grow.

use std::path::PathBuf;

use anyhow::Result;

use crate::discover::Tests;
use crate::engine::scope::Scope;
use crate::engine::{judging, prepare};
use crate::model::events::Events;
use crate::model::results::{ProblemError, Report};
use crate::timing::growth::{GrowthRequest, ProblemGrowth, SolutionGrowth};
use crate::timing::propose::{self, ProblemTimes};
use crate::timing::{store, time_problem};

pub struct TimeRequest {
    pub scope: Scope,
    pub repeats: usize,
    /// Store each proposed limit.
    pub write: bool,
    pub with_statements: bool,
}

pub struct TimeResult {
    /// Each problem of the report has one of these.
    pub problems: Vec<ProblemTimes>,
    /// The first pass over all tests, held against the real limit.
    pub report: Report,
    pub written: Vec<PathBuf>,
}

impl TimeResult {
    /// Whether every problem has a proposed limit.
    pub fn is_settled(&self) -> bool {
        self.report.errors.is_empty()
            && self.problems.iter().all(|times| times.suggested_time_limit_ms.is_some())
    }
}

pub fn run(request: &TimeRequest, events: &Events) -> Result<TimeResult> {
    let session = request.scope.open(events)?;
    let mut errors = Vec::new();
    let mut targets = session.targets(&request.scope.targets, Tests::Required)?;
    let replaced = std::mem::take(&mut targets.replaced);
    let mut selection = request.scope.selection.clone();
    let will_write = request.write && targets.problems.iter().any(|problem| problem.tests_folder().is_some());
    if will_write && !selection.tests.is_empty() {
        events.warn("a limit that is stored must fit every test, so --write times them all in spite of -t");
        selection.tests.clear();
    }
    let choices = selection.choose(&session, targets, &mut errors, events)?;
    let problems = prepare::all(&session, choices, &mut errors, events)?;
    let infos = judging::announce(&problems, request.with_statements, events);

    let (mut proposals, mut runs) = (Vec::new(), Vec::new());
    for (prepared, info) in problems.iter().zip(&infos) {
        let mut solutions = Vec::new();
        for (times, run) in time_problem(prepared, request.repeats, events)? {
            events.replay(&run, runs.len());
            solutions.push(times);
            runs.push(run);
        }
        proposals.push(propose::propose(info, solutions));
    }
    errors.extend(runs.iter().filter_map(judging::judge_error));

    let mut written = Vec::new();
    for (prepared, times) in problems.iter().zip(&proposals) {
        if request.write
            && let Some(limit) = times.suggested_time_limit_ms
        {
            let replaced = replaced.get(&times.problem).map_or(&[][..], Vec::as_slice);
            match store::limit(prepared, limit, &times.solutions, replaced, &problems) {
                Ok(path) => written.push(path),
                Err(error) => errors.push(ProblemError::new(&times.problem, error)),
            }
        }
    }
    Ok(TimeResult { problems: proposals, report: Report::new(runs, errors, infos), written })
}

pub struct GrowthResult {
    /// Each problem of the report has one of these. The report itself has no runs.
    pub problems: Vec<ProblemGrowth>,
    pub report: Report,
}

impl GrowthResult {
    pub fn is_as_expected(&self) -> bool {
        let mut solutions = self.problems.iter().flat_map(|problem| &problem.solutions);
        self.report.errors.is_empty() && !solutions.any(SolutionGrowth::is_surprise)
    }
}

pub fn growth(request: &GrowthRequest, events: &Events) -> Result<GrowthResult> {
    let session = request.scope.open(events)?;
    request.scope.selection.check(&session)?;
    let targets = session.targets(&request.scope.targets, Tests::Optional)?;
    for warning in targets.warnings {
        events.warn(warning);
    }
    let mut errors = Vec::new();
    for error in targets.errors {
        events.error(&mut errors, error);
    }
    let mut choices = Vec::new();
    for problem in targets.problems {
        let id = problem.id.clone();
        match request.choose(&session, problem) {
            Ok(choice) => choices.push(choice),
            Err(error) => events.error(&mut errors, ProblemError::new(&id, error)),
        }
    }

    let prepared = prepare::all(&session, choices, &mut errors, events)?;
    let mut infos = judging::announce(&prepared, request.with_statements, events);
    let mut problems = Vec::new();
    for prepared in &prepared {
        let grown = session.pool.with_worker(|worker| request.measure(worker, prepared, &mut errors, events));
        session.cancel().check()?;
        match grown {
            Ok(problem) => problems.push(problem),
            Err(error) => events.error(&mut errors, ProblemError::new(&prepared.problem().id, error)),
        }
    }
    infos.retain(|info| problems.iter().any(|problem| problem.problem == info.id));
    Ok(GrowthResult { problems, report: Report::new(Vec::new(), errors, infos) })
}
