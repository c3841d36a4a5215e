//! Timing one solution's slowest tests again, one at a time.

use anyhow::Result;
use serde::Serialize;

use crate::engine::Runnable;
use crate::engine::attempt::Attempt;
use crate::engine::run_test::run_test;
use crate::engine::schedule::Job;
use crate::model::cause::RunCause;
use crate::model::events::{Activity, Events};
use crate::model::full_size::FullSizeRun;
use crate::model::outcome::TimeRange;
use crate::model::results::{Run, TestResult};
use crate::model::verdict::Verdict;
use crate::units::millis;

/// This many of a solution's slowest tests are repeated.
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
    #[serde(skip)]
    pub short_name: String,
    pub expected: String,
    pub time_limit_ms: u64,
    /// A time factor makes that limit another than the problem's.
    #[serde(skip)]
    pub is_scaled: bool,
    /// It failed in a way that was not expected, and so was not timed on every test.
    #[serde(skip)]
    pub is_incomplete: bool,
    /// The slowest of the tests that it should pass.
    pub slowest_pass: Option<Timing>,
    /// The slowest of the tests on which it should be too slow.
    pub intended_tle: Option<Timing>,
    /// These are all the tests that were timed again, the two above among them.
    #[serde(skip)]
    pub repeated: Vec<Timing>,
    #[serde(rename = "message")]
    pub caveat: Caveat,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub full_size: Vec<FullSizeRun>,
}

/// Why a solution has no times, or what else went wrong.
#[derive(PartialEq)]
pub enum Caveat {
    Nothing,
    NotRun { verdict: Verdict, cause: RunCause },
    Unexpected { verdict: Verdict, test: String },
    NoBearingOnLimit,
}

/// `run` is the result of `job`, whose time limit is stretched.
pub fn solution(job: &Job, run: &Run, repeats: usize, events: &Events) -> Result<SolutionTimes> {
    let expectation = &job.submission.solution.expectation;
    let limit = job.prepared.entry(job.submission).limits.time;
    let mut times = SolutionTimes {
        solution: run.solution.clone(),
        short_name: run.short_name.clone(),
        expected: run.expected.clone(),
        time_limit_ms: limit.as_millis() as u64,
        is_scaled: limit != job.prepared.problem().limits.time,
        is_incomplete: job.runnable.is_none() && !run.ok,
        slowest_pass: None,
        intended_tle: None,
        repeated: Vec::new(),
        caveat: Caveat::Nothing,
        full_size: Vec::new(),
    };
    let Some(runnable) = &job.runnable else {
        times.caveat = Caveat::NotRun { verdict: run.verdict, cause: run.cause.clone() };
        return Ok(times);
    };

    // A solution that is meant to fail otherwise as well, and does, need not be slow.
    let fails_otherwise =
        run.tests.iter().any(|test| test.verdict.is_failure() && test.verdict != Verdict::Tle);
    let (mut should_pass, mut should_be_slow) = (Vec::new(), Vec::new());
    for (&test, result) in job.prepared.tests().iter().zip(&run.tests) {
        let Some(time_ms) = result.time_ms() else { continue };
        let is_tle = result.verdict == Verdict::Tle;
        if !is_tle && !expectation.permits(test, result.verdict) && times.caveat == Caveat::Nothing {
            times.is_incomplete = true;
            times.caveat = Caveat::Unexpected { verdict: result.verdict, test: result.name.clone() };
        }
        // Waiting for ever says nothing about a limit on CPU time.
        if is_tle && time_ms <= run.time_limit_ms as f64 {
            continue;
        }
        if !expectation.permits(test, Verdict::Tle) {
            should_pass.push(FirstRun { test, result, time_ms });
        } else if expectation.is_slow_on(test) && !fails_otherwise {
            should_be_slow.push(FirstRun { test, result, time_ms });
        }
    }

    let stopwatch = Stopwatch { job, runnable, repeats, events };
    let (passing, slow) = (stopwatch.time_slowest(should_pass)?, stopwatch.time_slowest(should_be_slow)?);
    let slowest = |timings: &[Timing], should_pass| {
        let time = |timing: &Timing| timing.telling_ms(millis(limit), should_pass);
        timings.iter().max_by(|a, b| time(a).total_cmp(&time(b))).cloned()
    };
    (times.slowest_pass, times.intended_tle) = (slowest(&passing, true), slowest(&slow, false));
    times.repeated = [passing, slow].concat();
    if times.slowest_pass.is_none() && times.intended_tle.is_none() && times.caveat == Caveat::Nothing {
        times.caveat = Caveat::NoBearingOnLimit;
    }
    Ok(times)
}

struct FirstRun<'a> {
    test: usize,
    result: &'a TestResult,
    time_ms: f64,
}

struct Stopwatch<'a> {
    job: &'a Job<'a>,
    runnable: &'a Runnable,
    repeats: usize,
    events: &'a Events,
}

impl Stopwatch<'_> {
    fn time_slowest(&self, mut tests: Vec<FirstRun>) -> Result<Vec<Timing>> {
        tests.sort_by(|a, b| b.time_ms.total_cmp(&a.time_ms));
        let mut timings = Vec::new();
        for first in tests.iter().take(REPEATED_TESTS) {
            if first.result.stopped {
                timings.push(Timing::of(&first.result.name, vec![first.time_ms], true));
                break;
            }
            timings.push(self.repeat(first.test)?);
        }
        Ok(timings)
    }

    fn repeat(&self, test: usize) -> Result<Timing> {
        let prepared = self.job.prepared;
        let case = prepared.case(&prepared.problem().tests[test])?;
        let attempt = Attempt::new(prepared, self.runnable, &case).unchecked();
        let (mut samples, mut stopped) = (Vec::new(), 0);
        for done in 0..self.repeats {
            self.events.progress(done, self.repeats, || Activity::Timing {
                solution: self.job.submission.solution.label.clone(),
                test: case.test.name.clone(),
            });
            let judged = prepared.session().pool.with_worker(|worker| run_test(worker, attempt))?;
            samples.push(judged.result.time_ms().unwrap_or(0.0));
            stopped += usize::from(judged.result.stopped);
        }
        Ok(Timing::of(&case.test.name, samples, 2 * stopped >= self.repeats))
    }
}

impl Timing {
    /// The time that a limit must keep its margin to. That is the median, unless some run was on the wrong side.
    pub fn telling_ms(&self, limit_ms: f64, should_pass: bool) -> f64 {
        match self.range().holds(limit_ms) {
            true if should_pass => self.max_ms,
            true => self.min_ms,
            false => self.median_ms,
        }
    }

    pub fn range(&self) -> TimeRange {
        TimeRange(self.min_ms, self.max_ms)
    }

    /// There is at least one sample.
    fn of(test: &str, mut samples: Vec<f64>, stopped: bool) -> Self {
        samples.sort_by(f64::total_cmp);
        let runs = samples.len();
        let median_ms = samples[runs / 2].midpoint(samples[(runs - 1) / 2]);
        Self { test: test.into(), median_ms, min_ms: samples[0], max_ms: samples[runs - 1], runs, stopped }
    }
}
