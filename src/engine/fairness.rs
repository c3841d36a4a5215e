//! Running a test again, alone, if the tests beside it may have decided its verdict.
//!
//! That stops all other tests, so it is avoided where it can be. Neighbours can slow a program many times
//! over if it depends on memory or on the kernel. Otherwise they can at worst share its core, which halves
//! its speed. So a small program with company runs on to twice its limit, and is then too slow for certain.

use std::time::Duration;

use anyhow::Result;

use super::attempt::{Attempt, Judged, WallClock};
use super::run_test::run_test;

use crate::exec::pool::Worker;
use crate::exec::{CACHE_SIZE, Extension, RunOutcome, Stop, pauses};
use crate::model::cause::Remark;
use crate::units::MIB;

const WORST_SLOWDOWN: u32 = 2;
/// Other runs are ignored if they lasted less than one part in this many of a run's time.
const NOTICEABLE_PART: u32 = 10;
const MOST_KERNEL_PART: u32 = 4;
/// A core keeps about this much data to itself.
const LEAST_SMALL_DATA: u64 = 2 * MIB;
/// With more data than this, a core's cache of addresses is too small.
const MOST_SMALL_DATA: u64 = 8 * MIB;

/// Runs a test, and again alone if that is needed. A solution that is `meant_to_be_slow` is spared the second run.
pub fn run_fairly(worker: &mut Worker, attempt: Attempt, meant_to_be_slow: bool) -> Result<Judged> {
    let session = attempt.prepared.session();
    let patient = session.pool.jobs == 1;
    let wall_clock = if patient { WallClock::Patient } else { WallClock::Strict };
    let time_limit = attempt.runnable.limits.time;
    let small_memory = attempt.runnable.program.language.base_memory + small_data(session.pool.jobs);

    let (first, company_time) = session.gate.shared(|company| {
        let extension = (!patient && !meant_to_be_slow).then(|| Extension {
            cpu: time_limit * WORST_SLOWDOWN,
            most_memory: small_memory,
            company: Some((company.clone(), time_limit / NOTICEABLE_PART)),
        });
        run_unpaused(worker, Attempt { extension: extension.as_ref(), ..attempt.with_wall_clock(wall_clock) })
    });
    let first = first?;
    let circumstances = Circumstances {
        time_limit,
        small_memory,
        patient,
        had_company: company_time > first.outcome.wall / NOTICEABLE_PART,
        meant_to_be_slow,
        waits_for_tools: !attempt.prepared.problem().task.yields_answer(),
    };
    if !circumstances.cast_doubt_on(&first.outcome) {
        return Ok(first);
    }

    let reached_wall_limit = matches!(first.outcome.stopped, Some(Stop::Wall | Stop::Idle));
    let first_time = (!reached_wall_limit).then_some(first.outcome.time());
    drop(first);
    let mut second = session.gate.alone(|| {
        attempt.cancel.check()?;
        run_unpaused(worker, attempt)
    })?;
    second.result.rerun_alone = true;
    second.result.explanation.remarks.push(Remark::RerunAlone(first_time));
    Ok(second)
}

/// How much data stays in the processor's cache, with so many programs at once.
fn small_data(jobs: usize) -> u64 {
    (CACHE_SIZE.unwrap_or(0) / 2 / jobs as u64).clamp(LEAST_SMALL_DATA, MOST_SMALL_DATA)
}

/// Where only the wall clock times a run, one that Ctrl-Z has made too slow is repeated.
fn run_unpaused(worker: &mut Worker, attempt: Attempt) -> Result<Judged> {
    const MOST_REPEATS: usize = 3;
    for _ in 0..MOST_REPEATS {
        let pauses_before = pauses();
        let judged = run_test(worker, attempt)?;
        let outcome = &judged.outcome;
        let is_late = outcome.cpu.is_none() && outcome.wall > attempt.runnable.limits.time;
        if !is_late || pauses() == pauses_before {
            return Ok(judged);
        }
    }
    run_test(worker, attempt)
}

struct Circumstances {
    time_limit: Duration,
    small_memory: u64,
    /// Time spent waiting for a processor was not counted.
    patient: bool,
    had_company: bool,
    meant_to_be_slow: bool,
    /// The solution also waits while another program waits for a processor.
    waits_for_tools: bool,
}

impl Circumstances {
    fn cast_doubt_on(&self, outcome: &RunOutcome) -> bool {
        let is_late = outcome.time() > self.time_limit;
        match outcome.stopped {
            Some(Stop::Cancelled) => false,
            Some(Stop::Wall) => {
                let missed_anyway = self.meant_to_be_slow && (is_late || outcome.cpu.is_none());
                !self.patient && !missed_anyway
            }
            Some(Stop::Idle) => self.had_company && self.waits_for_tools && !self.meant_to_be_slow,
            Some(Stop::Cpu) => {
                self.had_company && !self.meant_to_be_slow && !self.is_late_regardless(outcome)
            }
            // Alone, it may have been stopped for its time before it came this far.
            Some(_) => self.had_company && is_late && outcome.cpu.is_some(),
            None => is_late && (self.had_company || (outcome.cpu.is_none() && !self.patient)),
        }
    }

    fn is_late_regardless(&self, outcome: &RunOutcome) -> bool {
        let time = outcome.time();
        time >= self.time_limit * WORST_SLOWDOWN
            && outcome.memory.is_some_and(|memory| memory <= self.small_memory)
            && outcome.kernel_cpu.is_some_and(|kernel| kernel <= time / MOST_KERNEL_PART)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::outcome;

    #[test]
    fn only_a_miss_that_company_could_have_caused_is_in_doubt() {
        let circumstances = Circumstances {
            time_limit: Duration::from_secs(1),
            small_memory: 8 * MIB,
            patient: false,
            had_company: true,
            meant_to_be_slow: false,
            waits_for_tools: false,
        };
        for (cpu_ms, kernel_ms, mib, stopped, is_in_doubt) in [
            (990, 0, 100, None, false),
            (1100, 0, 1, None, true),
            (1205, 0, 1, Some(Stop::Cpu), true),
            (2000, 0, 8, Some(Stop::Cpu), false),
            (2000, 0, 9, Some(Stop::Cpu), true),
            (2000, 600, 1, Some(Stop::Cpu), true),
            (500, 0, 1, Some(Stop::Output), false),
            (1900, 0, 1, Some(Stop::Output), true),
        ] {
            let kernel_cpu = Some(Duration::from_millis(kernel_ms));
            let outcome = RunOutcome { kernel_cpu, ..outcome(0, cpu_ms, mib * MIB, stopped) };
            assert_eq!(circumstances.cast_doubt_on(&outcome), is_in_doubt, "{outcome:?}");
            assert!(!Circumstances { had_company: false, ..circumstances }.cast_doubt_on(&outcome));
        }
    }
}
