//! `judge time`: how slow each solution really is, and which limit tells them apart.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::judging::{problem_info, referees};
use super::prepare::{Prepared, Ready, progress_only};
use crate::config::problem_file::PROBLEM_FILE;
use crate::files::{self, shown};
use crate::grade::{Manner, Referee};
use crate::model::results::{Event, ProblemError, Report, Run, Sink};
use crate::model::verdict::Verdict;
use crate::schedule::{self, Job, Policy};
use crate::session::Session;
use crate::units::show_millis;

/// Solutions run on to this multiple of the limit.
pub const STRETCH: u32 = 3;
/// A limit is at least this many times the slowest run that should pass.
pub const PASS_MARGIN: f64 = 2.0;
/// And an intended TLE takes at least this many times the limit.
pub const FAIL_MARGIN: f64 = 1.5;
const REPEATED_TESTS: usize = 3;

#[derive(Clone, Serialize)]
pub struct Timing {
    pub test: String,
    pub median_ms: f64,
    pub min_ms: f64,
    pub max_ms: f64,
    pub runs: usize,
    /// It was stopped, so it needs at least this long.
    pub stopped: bool,
}

#[derive(Serialize)]
pub struct SolutionTimes {
    pub solution: String,
    pub expected: String,
    pub time_limit_ms: u64,
    /// The slowest of the tests that it should pass.
    pub slowest_pass: Option<Timing>,
    /// The slowest of the tests on which it should be too slow.
    pub intended_tle: Option<Timing>,
    /// Why it has no times, or what else went wrong.
    pub message: String,
}

#[derive(Serialize)]
pub struct ProblemTimes {
    pub problem: String,
    pub time_limit_ms: u64,
    /// Before time factors, as `time_limit` is.
    pub slowest_ac_ms: Option<f64>,
    pub fastest_tle_ms: Option<f64>,
    pub suggested_time_limit_ms: Option<u64>,
    pub message: String,
    pub solutions: Vec<SolutionTimes>,
}

pub struct Timed {
    pub problems: Vec<ProblemTimes>,
    /// The first pass over all tests, held against the real limit.
    pub report: Report,
}

pub fn run(
    session: &Session,
    prepared: &Prepared,
    repeats: usize,
    statements: bool,
    sink: Sink,
) -> Result<Timed> {
    let (mut errors, mut problems, mut all_runs, mut infos) =
        (prepared.errors.clone(), Vec::new(), Vec::new(), Vec::new());
    for (ready, referee) in referees(session, prepared, &mut errors, sink) {
        let mut jobs = session.pool.with_worker(|worker| ready.jobs(&referee, &mut worker.tools));
        jobs.iter_mut()
            .flat_map(|job| &mut job.contestant)
            .for_each(|contestant| contestant.limits.time *= STRETCH);
        let runs = schedule::run(
            session,
            &jobs,
            Policy { timing_only: true, ..Policy::default() },
            &progress_only(sink),
        )?;
        let solutions = jobs
            .iter()
            .zip(&runs)
            .map(|(job, run)| time_solution(&referee, job, run, repeats, sink))
            .collect::<Result<_>>()?;
        problems.push(propose(ready, solutions));

        // The same results again, as verdicts under the real limit. Nothing runs a second time.
        let measured: Vec<_> = jobs.iter().zip(&runs).map(|(job, run)| under_real_limit(job, run)).collect();
        let mut jobs = session.pool.with_worker(|worker| ready.jobs(&referee, &mut worker.tools));
        jobs.iter_mut().zip(&measured).for_each(|(job, measured)| job.measured = measured);
        all_runs.extend(schedule::run(
            session,
            &jobs,
            Policy { all: true, timing_only: true, ..Policy::default() },
            &|_| (),
        )?);
        infos.push(problem_info(ready, statements));
    }
    let faults = all_runs.iter().filter(|run| run.verdict == Verdict::Je || run.count(Verdict::Je) > 0);
    errors.extend(
        faults.map(|run| ProblemError::new(&run.problem, format!("{}: {}", run.solution, run.message))),
    );
    Ok(Timed { problems, report: Report::new(all_runs, errors, infos) })
}

fn under_real_limit(job: &Job, run: &Run) -> Vec<Option<crate::model::results::TestResult>> {
    let limit = (run.time_limit_ms / u64::from(STRETCH)) as f64;
    let mut measured = vec![None; job.referee.problem.tests.len()];
    for (&test, result) in job.tests.iter().zip(&run.tests) {
        let result = measured[test].insert(result.clone());
        if let Some(time) = result.time_ms().filter(|&time| time > limit && result.verdict != Verdict::Je) {
            (result.verdict, result.score, result.points, result.near_limit) =
                (Verdict::Tle, result.score.map(|_| 0.0), 0.0, false);
            result.message = format!("it ran for {}; the limit is {}", show_millis(time), show_millis(limit));
        }
    }
    measured
}

fn time_solution(
    referee: &Referee,
    job: &Job,
    run: &Run,
    repeats: usize,
    sink: Sink,
) -> Result<SolutionTimes> {
    let (session, expectation) = (referee.session, &job.solution.expectation);
    let mut times = SolutionTimes {
        solution: run.solution.clone(),
        expected: run.expected.clone(),
        time_limit_ms: run.time_limit_ms / u64::from(if job.contestant.is_ok() { STRETCH } else { 1 }),
        slowest_pass: None,
        intended_tle: None,
        message: String::new(),
    };
    let Ok(contestant) = &job.contestant else {
        times.message = format!("{}: {}", run.verdict, run.message.lines().next().unwrap_or_default());
        return Ok(times);
    };
    let results =
        || job.tests.iter().copied().zip(&run.tests).filter(|(_, result)| result.time_ms().is_some());
    if let Some((_, wrong)) = results()
        .find(|(test, result)| result.verdict != Verdict::Tle && !expectation.permits(*test, result.verdict))
    {
        times.message = format!("{} on {}, which is not expected", wrong.verdict, wrong.name);
    }
    let slowest_of = |wanted: &dyn Fn(usize) -> bool| -> Result<Option<Timing>> {
        let mut tests: Vec<_> = results().filter(|(test, _)| wanted(*test)).collect();
        // Waiting for ever says nothing about a limit on CPU time.
        let is_stuck = |result: &crate::model::results::TestResult| {
            result.verdict == Verdict::Tle && result.time_ms() <= Some(run.time_limit_ms as f64)
        };
        tests.retain(|(_, result)| !is_stuck(result));
        tests.sort_by(|a, b| b.1.time_ms().unwrap_or(0.0).total_cmp(&a.1.time_ms().unwrap_or(0.0)));
        let mut timings = Vec::new();
        for (test, first) in tests.into_iter().take(REPEATED_TESTS) {
            let (case, mut samples, stopped) =
                (referee.case(&referee.problem.tests[test])?, Vec::new(), first.verdict == Verdict::Tle);
            while !stopped && samples.len() < repeats {
                sink(Event::Progress {
                    doing: &format!("timing {} on {}", run.solution, first.name),
                    done: samples.len(),
                    total: repeats,
                });
                let manner = Manner { check: false, explain: false, ..Manner::new(session.cancel()) };
                samples.push(
                    session
                        .pool
                        .with_worker(|worker| referee.grade(worker, contestant, &case, manner))?
                        .result
                        .time_ms()
                        .unwrap_or(0.0),
                );
            }
            samples.extend(first.time_ms().filter(|_| stopped));
            samples.sort_by(f64::total_cmp);
            let (runs, last) = (samples.len(), samples.len() - 1);
            timings.push(Timing {
                test: first.name.clone(),
                median_ms: samples[runs / 2].midpoint(samples[last / 2]),
                min_ms: samples[0],
                max_ms: samples[last],
                runs,
                stopped,
            });
            if stopped {
                break;
            }
        }
        Ok(timings.into_iter().max_by(|a, b| a.median_ms.total_cmp(&b.median_ms)))
    };
    times.slowest_pass = slowest_of(&|test| !expectation.permits(test, Verdict::Tle))?;
    // One that is meant to fail otherwise as well, and does, need not be slow.
    let fails_otherwise =
        run.tests.iter().any(|test| test.verdict.is_failure() && test.verdict != Verdict::Tle);
    times.intended_tle = slowest_of(&|test| expectation.is_slow_on(test) && !fails_otherwise)?;
    if times.slowest_pass.is_none() && times.intended_tle.is_none() && times.message.is_empty() {
        times.message = "its times have no bearing on the limit".into();
    }
    Ok(times)
}

/// The roundest limit from `least` to `most` milliseconds; a second or more, if that fits.
fn round_limit(least: f64, most: f64) -> Option<u64> {
    [1000.0, 500.0, 100.0, 50.0, 10.0, 1.0]
        .into_iter()
        .map(|step: f64| (least / step).ceil().max(1.0) * step)
        .find(|&limit| limit <= most)
        .map(|limit| limit as u64)
}

fn propose(ready: &Ready, solutions: Vec<SolutionTimes>) -> ProblemTimes {
    let limit = ready.info.time_limit_ms;
    let unscaled = |pick: fn(&SolutionTimes) -> &Option<Timing>| {
        solutions.iter().filter_map(move |times| {
            pick(times)
                .as_ref()
                .map(|timing| (timing.median_ms * limit as f64 / times.time_limit_ms as f64, timing.stopped))
        })
    };
    let passing = unscaled(|times| &times.slowest_pass).max_by(|a, b| a.0.total_cmp(&b.0));
    let failing = unscaled(|times| &times.intended_tle).min_by(|a, b| a.0.total_cmp(&b.0));
    let (least, most) = (
        passing.map_or(0.0, |(time, _)| time * PASS_MARGIN),
        failing.map_or(f64::INFINITY, |(time, _)| time / FAIL_MARGIN),
    );
    let suggestion = passing.filter(|(_, stopped)| !stopped).and_then(|_| round_limit(least, most));
    let lower = format!("at least {} ({PASS_MARGIN}x the slowest AC)", show_millis(least));
    let upper = format!("at most {} (the fastest intended TLE / {FAIL_MARGIN})", show_millis(most));
    let message = match (passing, failing, suggestion) {
        (None, ..) => "no limit can be proposed: no solution that should pass was timed".into(),
        (Some((_, true)), ..) => format!(
            "no limit can be proposed: a solution that should pass needs over {STRETCH}x the limit; try a larger --time-limit"
        ),
        (_, None, _) => lower,
        (.., Some(_)) => format!("{lower}, {upper}"),
        (_, Some((_, true)), None) => format!(
            "no limit is known to separate them: it must be {lower}, and the intended TLEs were stopped too early to tell; try a larger --time-limit"
        ),
        (.., None) => format!("no limit separates them: it would have to be {lower}, but {upper}"),
    };
    let (slowest_ac_ms, fastest_tle_ms) = (passing.map(|(time, _)| time), failing.map(|(time, _)| time));
    ProblemTimes {
        problem: ready.problem.id.clone(),
        time_limit_ms: limit,
        slowest_ac_ms,
        fastest_tle_ms,
        suggested_time_limit_ms: suggestion,
        message,
        solutions,
    }
}

/// Sets `time_limit` in a problem's settings, and keeps all else in the file as it is.
pub fn write_limit(folder: &Path, milliseconds: u64) -> Result<std::path::PathBuf> {
    let path = folder.join(PROBLEM_FILE);
    let saved = if path.exists() { files::read_bounded(&path, files::TEXT_LIMIT)? } else { Vec::new() };
    let text = String::from_utf8(crate::encoding::clean(saved.clone()))
        .with_context(|| format!("{} is not UTF-8", shown(&path)))?;
    let mut document: toml_edit::DocumentMut = text.parse().with_context(|| shown(&path))?;
    let mut value = toml_edit::Value::from(if milliseconds.is_multiple_of(1000) {
        format!("{}s", milliseconds / 1000)
    } else {
        format!("{milliseconds}ms")
    });
    document
        .get("time_limit")
        .and_then(toml_edit::Item::as_value)
        .inspect(|old| *value.decor_mut() = old.decor().clone());
    document["time_limit"] = value.into();
    let newline = if saved.contains(&b'\r') { "\r\n" } else { "\n" };
    files::replace(&path, document.to_string().replace('\n', newline).as_bytes())?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::round_limit;

    #[test]
    fn the_roundest_limit_that_fits_is_chosen() {
        assert_eq!(round_limit(3.0, f64::INFINITY), Some(1000));
        assert_eq!(round_limit(1100.0, 1900.0), Some(1500));
        assert_eq!(round_limit(130.0, 190.0), Some(150));
        assert_eq!(round_limit(200.0, 190.0), None);
    }
}
