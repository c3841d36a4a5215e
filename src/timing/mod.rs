//! Timing solutions. [`measure`] repeats their slowest tests, [`propose`] derives a time limit from that, and [`store`]
//! writes it down. [`growth`] predicts the time on an input that is larger than any which was run.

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
use crate::model::results::Run;
use crate::model::verdict::Verdict;
use crate::units::millis;
use measure::SolutionTimes;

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
