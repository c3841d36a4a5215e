//! Timing solutions. [`measure`] repeats their slowest tests, [`assess`] holds the present time limit against that,
//! [`propose`] derives a new one, and [`store`] writes it down. [`growth`] predicts the time on an input that is larger than any which was run.

pub mod assess;
pub mod growth;
pub mod measure;
pub mod propose;
pub mod store;

use std::time::Duration;

use anyhow::Result;

use crate::engine::Prepared;
use crate::engine::schedule::{self, Job, ScheduleOptions};
use crate::model::cause::Cause;
use crate::model::events::Events;
use crate::model::limits::NEAR_LIMIT;
use crate::model::results::Run;
use crate::model::verdict::Verdict;
use crate::units::millis;
use measure::{SolutionTimes, Timing};

/// Solutions run on to this multiple of the limit.
pub const STRETCH: u32 = 3;

/// Gives the times of each submission, and its run as the real limit would have ended it.
pub fn time_problem(
    prepared: &Prepared,
    repeats: usize,
    events: &Events,
) -> Result<Vec<(SolutionTimes, Run)>> {
    let mut jobs = Job::all_of(prepared);
    for runnable in jobs.iter_mut().filter_map(|job| job.runnable.as_mut()) {
        runnable.limits.time *= STRETCH;
    }
    let options = ScheduleOptions { timing_only: true, ..ScheduleOptions::default() };
    let runs = schedule::run(prepared.session(), &jobs, options, &events.without_results())?;

    let mut timed = Vec::new();
    for (job, run) in jobs.iter().zip(runs) {
        let times = measure::solution(job, &run, repeats, events)?;
        let run = under_real_limit(&Job::new(prepared, job.submission), run, &times.repeated);
        timed.push((times, run));
    }
    Ok(timed)
}

/// A test that was timed again shows its median, as the proposal does, and its least time decides its verdict, as in
/// any other run.
fn under_real_limit(job: &Job, stretched: Run, repeated: &[Timing]) -> Run {
    let limit = job.prepared.entry(job.submission).limits.time;
    let mut results = stretched.tests;
    for result in results.iter_mut().filter(|result| result.verdict != Verdict::Je) {
        let timing = repeated.iter().find(|timing| timing.test == result.name);
        let Some(least_ms) = timing.map(|timing| timing.min_ms).or(result.time_ms()) else { continue };
        if let Some(timing) = timing {
            let time_ms = if result.cpu_ms.is_some() { &mut result.cpu_ms } else { &mut result.wall_ms };
            *time_ms = Some(timing.median_ms);
            result.stopped = timing.stopped;
        }

        let shown_ms = result.time_ms().unwrap_or(least_ms);
        if least_ms > millis(limit) {
            let used = Duration::from_secs_f64(shown_ms / 1e3);
            let cause = if result.stopped && result.cpu_ms.is_some() {
                Cause::StoppedAtCpuLimit { used, limit }
            } else {
                Cause::TooSlow { used, limit, is_cpu_time: result.cpu_ms.is_some() }
            };
            result.verdict = Verdict::Tle;
            result.explanation = cause.into();
            result.score = result.score.and(Some(0.0));
            result.points = 0.0;
        }
        result.near_limit =
            result.verdict == Verdict::Ac && result.value.is_none() && shown_ms > NEAR_LIMIT * millis(limit);
        if let Some(timing) = timing.filter(|timing| timing.runs > 1) {
            result.set_time_range(timing.range(), timing.runs, limit);
        }
    }
    job.prepared.session().pool.with_worker(|worker| job.summarise(&mut worker.tools, results))
}
