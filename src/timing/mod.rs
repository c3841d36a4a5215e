//! `judge time`: how slow each solution really is, and which limit tells them apart.

pub mod growth;
pub mod measure;
pub mod propose;
mod store;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::discover::Tests;
use crate::engine::judging;
use crate::engine::schedule::{self, Job, ScheduleOptions};
use crate::engine::scope::Scope;
use crate::engine::{Prepared, prepare};
use crate::model::cause::Cause;
use crate::model::events::Events;
use crate::model::results::{ProblemError, Report, Run};
use crate::model::verdict::Verdict;
use crate::units::millis;
use measure::SolutionTimes;
use propose::ProblemTimes;

/// Solutions run on to this multiple of the limit.
pub const STRETCH: u32 = 3;

pub struct TimeRequest {
    pub scope: Scope,
    pub repeats: usize,
    /// Store each proposed limit.
    pub write: bool,
    pub with_statements: bool,
}

pub struct TimeResult {
    /// One for each problem of the report.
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

/// For each submission its times, and its run as the real limit would have ended it.
fn time_problem(prepared: &Prepared, repeats: usize, events: &Events) -> Result<Vec<(SolutionTimes, Run)>> {
    let mut jobs = Job::all_of(prepared);
    for runnable in jobs.iter_mut().filter_map(|job| job.runnable.as_mut()) {
        runnable.limits.time *= STRETCH;
    }
    let options = ScheduleOptions { timing_only: true, ..ScheduleOptions::default() };
    let runs = schedule::run(prepared.session(), &jobs, options, &events.without_results())?;

    let mut timed = Vec::new();
    for (job, run) in jobs.iter().zip(runs) {
        let times = measure::solution(job, &run, repeats, events)?;
        timed.push((times, under_real_limit(&Job::new(prepared, job.submission), run)));
    }
    Ok(timed)
}

fn under_real_limit(job: &Job, stretched: Run) -> Run {
    let limit = job.prepared.entry(job.submission).limits.time;
    let mut results = stretched.tests;
    for result in &mut results {
        if let Some(time_ms) = result.time_ms()
            && time_ms > millis(limit)
            && result.verdict != Verdict::Je
        {
            let used = Duration::from_secs_f64(time_ms / 1e3);
            result.verdict = Verdict::Tle;
            result.explanation = Cause::TooSlow { used, limit, is_cpu_time: result.cpu_ms.is_some() }.into();
            result.score = result.score.and(Some(0.0));
            result.points = 0.0;
            result.near_limit = false;
        }
    }
    job.prepared.session().pool.with_worker(|worker| job.summarise(&mut worker.tools, results))
}
