//! `judge time`: how slow each solution really is, and which limit tells them apart.

pub mod measure;
pub mod propose;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::judging;
use super::scope::Scope;
use crate::config::problem_file::PROBLEM_FILE;
use crate::config::values::Time;
use crate::encoding;
use crate::engine::schedule::{self, Job, ScheduleOptions};
use crate::engine::{Prepared, prepare};
use crate::files::{self, shown};
use crate::model::Problem;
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
    let choices = request.scope.choose(&session, &mut errors, events)?;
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
            match write_limit(prepared.problem(), limit, &problems) {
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

/// Sets `time_limit` in a problem's settings, and keeps all else in the file as it is.
fn write_limit(problem: &Problem, milliseconds: u64, all: &[Prepared]) -> Result<PathBuf> {
    if problem.tests_folder().is_none() {
        bail!("--write never changes a package in another format");
    }
    let path = problem.folder.join(PROBLEM_FILE);
    let mut others = all.iter().map(Prepared::problem).filter(|other| other.id != problem.id);
    if let Some(other) = others.find(|other| other.folder == problem.folder) {
        bail!(
            "its limit is not written: {} would set that of {} too; give each a folder of its own",
            shown(&path),
            other.id
        );
    }

    let saved = if path.exists() { files::read_bounded(&path, files::TEXT_LIMIT)? } else { Vec::new() };
    let newline = if saved.contains(&b'\r') { "\r\n" } else { "\n" };
    let text = String::from_utf8(encoding::clean(saved))
        .with_context(|| format!("{} is not UTF-8", shown(&path)))?;
    let mut document: toml_edit::DocumentMut = text.parse().with_context(|| shown(&path))?;

    let mut value = toml_edit::Value::from(Time(Duration::from_millis(milliseconds)).to_string());
    if let Some(old) = document.get("time_limit").and_then(toml_edit::Item::as_value) {
        *value.decor_mut() = old.decor().clone();
    }
    document["time_limit"] = value.into();
    files::replace(&path, document.to_string().replace('\n', newline).as_bytes())?;
    Ok(path)
}
