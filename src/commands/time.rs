//! `judge time`: how slow each solution really is, which limit tells them apart, and how their times grow.

use std::path::PathBuf;

use anyhow::Result;

use crate::diagnose::Subject;
use crate::discover::Tests;
use crate::engine::schedule::Job;
use crate::engine::scope::Scope;
use crate::engine::{Prepared, judging, prepare};
use crate::formats::native::drafted;
use crate::full_size;
use crate::model::events::Events;
use crate::model::full_size::FullSizeRun;
use crate::model::results::{ProblemError, Report};
use crate::model::verdict::Verdict;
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
    pub written: Vec<Written>,
}

/// The settings file in which a problem's limit was stored.
pub struct Written {
    pub problem: String,
    pub path: PathBuf,
}

impl TimeResult {
    /// Whether every problem has a proposed limit, and no solution fails at full size.
    pub fn is_settled(&self) -> bool {
        self.report.errors.is_empty()
            && !self.report.runs.iter().flat_map(|run| &run.full_size).any(FullSizeRun::is_finding)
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
    for problem in &mut targets.problems {
        drafted::adopt_if_complete(session.cache(), session.settings(), problem)?;
    }
    let choices = selection.choose(&session, targets, &mut errors, events)?;
    let problems = prepare::all(&session, choices, &mut errors, events)?;
    let infos = judging::announce(&problems, request.with_statements, events);

    let (mut proposals, mut runs) = (Vec::new(), Vec::new());
    for (prepared, info) in problems.iter().zip(&infos) {
        let (mut solutions, mut own_runs): (Vec<_>, Vec<_>) =
            time_problem(prepared, request.repeats, events)?.into_iter().unzip();
        if full_size::is_possible(prepared.problem()) {
            for error in full_size::add_to_runs(&Job::all_of(prepared), &mut own_runs, events)? {
                events.warn(format!("{} is not timed at full size: {}", error.problem, error.message));
            }
        }
        for (times, run) in solutions.iter_mut().zip(own_runs) {
            events.replay(&run, runs.len());
            times.full_size.clone_from(&run.full_size);
            runs.push(run);
        }
        proposals.push(propose::propose(info, prepared.tests().len() < info.tests, solutions));
    }
    errors.extend(runs.iter().filter_map(judging::judge_error));

    let mut written = Vec::new();
    for (prepared, times) in problems.iter().zip(&proposals) {
        if request.write
            && let Some(limit) = times.suggested_time_limit_ms
        {
            let replaced = replaced.get(&times.problem).map_or(&[][..], Vec::as_slice);
            match store::limit(prepared, limit, &times.solutions, replaced, &problems) {
                Ok(path) => written.push(Written { problem: times.problem.clone(), path }),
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
            Ok(mut problem) => {
                let checked = check_other_shapes(request, prepared, &mut problem, events);
                session.cancel().check()?;
                if let Err(error) = checked {
                    let error = error.context("it cannot be timed on other shapes");
                    events.error(&mut errors, ProblemError::new(&problem.problem, error));
                }
                problems.push(problem);
            }
            Err(error) => events.error(&mut errors, ProblemError::new(&prepared.problem().id, error)),
        }
    }
    infos.retain(|info| problems.iter().any(|problem| problem.problem == info.id));
    Ok(GrowthResult { problems, report: Report::new(Vec::new(), errors, infos) })
}

/// Growth is measured on one shape. A solution is within the limit only if it is so on the others too.
fn check_other_shapes(
    request: &GrowthRequest,
    prepared: &Prepared,
    growth: &mut ProblemGrowth,
    events: &Events,
) -> Result<()> {
    if growth.variable.is_none() || request.largest_size.is_some() {
        return Ok(());
    }
    let jobs = Job::all_of(prepared);
    let timed = jobs.iter().filter_map(Subject::of).zip(&mut growth.solutions);
    let (subjects, mut solutions): (Vec<_>, Vec<_>) =
        timed.filter(|(_, it)| it.failure.is_none() && it.least_ms() <= it.limit_ms).unzip();
    let checked = full_size::check_all(prepared, &subjects, events)
        .inspect_err(|_| solutions.iter_mut().for_each(|solution| solution.lacks_other_shapes = true))?;
    for (solution, runs) in solutions.into_iter().zip(checked) {
        solution.at_full_size = runs.into_iter().find(|run| run.verdict != Verdict::Ran);
    }
    Ok(())
}
