//! Measuring a test again, alone, if a busy machine may have decided its verdict. The least time counts.
//!
//! That stops all other tests, so a run that is far over gets no second try. Even a machine that looks idle can slow a
//! program by some tens of percent, so far over is at least 1.5 times the limit. Company, whether the judge's own or
//! anyone else's, can at worst share a small program's core, so such a program then runs on to twice its limit. A program
//! that depends on memory or on the kernel can be slowed many times over, so its time in company proves nothing.

use std::time::Duration;

use anyhow::Result;

use super::attempt::{Attempt, Judged, WallClock};
use super::run_test::run_test;
use crate::exec::pool::Worker;
use crate::exec::{CACHE_SIZE, Company, Extension, RunOutcome, Stop, pauses};
use crate::model::cause::Remark;
use crate::model::limits::FAR_OVER;
use crate::model::outcome::TimeRange;
use crate::model::verdict::Verdict;
use crate::units::{MIB, millis};

const WORST_SLOWDOWN: u32 = 2;
/// A near miss is measured this often in all, unless a run is in time before.
const RUNS_WHEN_IDLE: usize = 3;
const RUNS_WHEN_BUSY: usize = 6;
/// A busy machine has slow spells of several seconds. A miss within this multiple of the limit gets runs enough to outlast one.
const NARROW_MISS: f64 = 1.2;
const RUNS_OF_NARROW_MISS: usize = 15;
/// Company is ignored if it lasted less than one part in this many of a run's time.
const NOTICEABLE_PART: u32 = 10;
const MOST_KERNEL_PART: u32 = 4;
/// A core keeps about this much data to itself.
const LEAST_SMALL_DATA: u64 = 2 * MIB;
/// With more data than this, a core's cache of addresses is too small.
const MOST_SMALL_DATA: u64 = 8 * MIB;

/// Runs a test, and again alone if that is needed. A solution that is `meant_to_be_slow` is stopped just past its
/// limit, and is run again only if it ends before that.
pub fn run_fairly(worker: &mut Worker, attempt: Attempt, meant_to_be_slow: bool) -> Result<Judged> {
    let session = attempt.prepared.session();
    let time_limit = attempt.runnable.limits.time;
    let rules = Rules {
        time_limit,
        small_memory: attempt.runnable.program.language.base_memory + small_data(session.pool.jobs),
        wall_clock: if session.is_crowded { WallClock::Strict } else { WallClock::Patient },
        meant_to_be_slow,
        waits_for_tools: !attempt.prepared.problem().task.yields_answer(),
    };
    let attempt =
        Attempt { runs_on_to: (!meant_to_be_slow).then(|| time_limit.mul_f64(FAR_OVER)), ..attempt };

    let first = session.gate.shared(|company| {
        let extension = (!meant_to_be_slow).then(|| Extension {
            cpu: time_limit * WORST_SLOWDOWN,
            most_memory: rules.small_memory,
            company: Some((company.clone(), time_limit / NOTICEABLE_PART)),
        });
        let attempt = Attempt { extension: extension.as_ref(), ..attempt.with_wall_clock(rules.wall_clock) };
        let first = run_unpaused(worker, attempt)?;
        // Asking after the company takes time, which a test that is in time does not spend.
        let is_in_doubt = first.result.verdict == Verdict::Tle
            && rules.cast_doubt_on(
                &first.outcome,
                had_company(company, first.outcome.time(), first.outcome.wall),
            );
        anyhow::Ok((first, is_in_doubt))
    });
    match first? {
        (first, true) => session.gate.alone(|company| measure_again(worker, attempt, &rules, company, first)),
        (first, false) => Ok(first),
    }
}

fn had_company(company: &Company, cpu: Duration, wall: Duration) -> bool {
    company.time(cpu) > wall / NOTICEABLE_PART
}

/// Runs the test until it is in time, or is known to be too slow, and returns the fastest run.
fn measure_again(
    worker: &mut Worker,
    attempt: Attempt,
    rules: &Rules,
    company: &Company,
    first: Judged,
) -> Result<Judged> {
    let mut times = Vec::new();
    let mut fastest = None::<Judged>;
    let first_only_waited = has_only_waited(&first.outcome, rules.time_limit);
    if !first_only_waited {
        times.push(first.outcome.time());
        fastest = Some(first);
    }

    let (mut cpu, mut wall) = (Duration::ZERO, Duration::ZERO);
    let (mut judged, is_busy) = loop {
        attempt.cancel.check()?;
        let again = run_unpaused(worker, attempt)?;
        (cpu, wall) = (cpu + again.outcome.time(), wall + again.outcome.wall);
        let is_busy = had_company(company, cpu, wall);

        let best = match fastest {
            Some(best) if has_only_waited(&again.outcome, rules.time_limit) => break (best, is_busy),
            earlier => {
                times.push(again.outcome.time());
                earlier.filter(|best| best.outcome.time() < again.outcome.time()).unwrap_or(again)
            }
        };
        let most_runs = match is_busy {
            true if best.outcome.time() < rules.time_limit.mul_f64(NARROW_MISS) => RUNS_OF_NARROW_MISS,
            true => RUNS_WHEN_BUSY,
            false => RUNS_WHEN_IDLE,
        };
        if times.len() >= most_runs || !rules.is_near_miss(&best.outcome) {
            break (best, is_busy);
        }
        fastest = Some(best);
    };

    let result = &mut judged.result;
    result.rerun_alone = true;
    if let (Some(&least), Some(&most), 2..) = (times.iter().min(), times.iter().max(), times.len()) {
        result.set_time_range(TimeRange(millis(least), millis(most)), times.len(), rules.time_limit);
    } else if first_only_waited {
        result.explanation.remarks.push(Remark::RerunAfterWaiting);
    }
    if is_busy && result.verdict == Verdict::Tle {
        result.explanation.remarks.push(Remark::BusyMachine);
    }
    Ok(judged)
}

/// Such a run has reached the wall limit first, so its CPU time measures nothing.
fn has_only_waited(outcome: &RunOutcome, time_limit: Duration) -> bool {
    matches!(outcome.stopped, Some(Stop::Wall | Stop::Idle))
        && outcome.cpu.is_none_or(|cpu| cpu <= time_limit)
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

/// What decides whether a TLE of one solution is believed.
struct Rules {
    time_limit: Duration,
    small_memory: u64,
    wall_clock: WallClock,
    meant_to_be_slow: bool,
    /// The solution also waits while another program waits for a processor.
    waits_for_tools: bool,
}

impl Rules {
    /// `outcome` is that of a TLE.
    fn cast_doubt_on(&self, outcome: &RunOutcome, had_company: bool) -> bool {
        let is_late = outcome.time() > self.time_limit;
        match outcome.stopped {
            _ if self.is_near_miss(outcome) => true,
            _ if self.is_late_regardless(outcome) => false,
            Some(Stop::Cancelled) => false,
            Some(Stop::Wall) => {
                let missed_anyway = self.meant_to_be_slow && (is_late || outcome.cpu.is_none());
                (had_company || self.wall_clock == WallClock::Strict) && !missed_anyway
            }
            Some(Stop::Idle) => had_company && self.waits_for_tools && !self.meant_to_be_slow,
            _ => had_company && !self.meant_to_be_slow,
        }
    }

    /// Whether the program came to its end by itself, late but not far over.
    fn is_near_miss(&self, outcome: &RunOutcome) -> bool {
        !outcome.ran_out_of_time()
            && outcome.stopped != Some(Stop::Cancelled)
            && outcome.time() > self.time_limit
            && outcome.time() < self.time_limit.mul_f64(FAR_OVER)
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

    #[derive(Debug, PartialEq)]
    enum Doubted {
        Always,
        InCompany,
        Never,
    }

    fn doubted(meant_to_be_slow: bool, outcome: &RunOutcome) -> Doubted {
        let rules = Rules {
            time_limit: Duration::from_secs(1),
            small_memory: 8 * MIB,
            wall_clock: WallClock::Patient,
            meant_to_be_slow,
            waits_for_tools: false,
        };
        if rules.cast_doubt_on(outcome, false) {
            Doubted::Always
        } else if rules.cast_doubt_on(outcome, true) {
            Doubted::InCompany
        } else {
            Doubted::Never
        }
    }

    #[test]
    fn a_near_miss_is_always_in_doubt_and_a_wide_one_only_if_company_could_have_caused_it() {
        for (cpu_ms, kernel_ms, mib, stopped, expected) in [
            (1001, 0, 1, None, Doubted::Always),
            (1490, 0, 100, None, Doubted::Always),
            (1300, 0, 300, Some(Stop::Memory), Doubted::Always),
            (1500, 0, 1, Some(Stop::Cpu), Doubted::InCompany),
            (1800, 0, 1, None, Doubted::InCompany),
            (2000, 0, 8, Some(Stop::Cpu), Doubted::Never),
            (2000, 0, 9, Some(Stop::Cpu), Doubted::InCompany),
            (2000, 600, 1, Some(Stop::Cpu), Doubted::InCompany),
            (900, 0, 1, Some(Stop::Wall), Doubted::InCompany),
            (5, 0, 1, Some(Stop::Idle), Doubted::Never),
        ] {
            let kernel_cpu = Some(Duration::from_millis(kernel_ms));
            let outcome = RunOutcome { kernel_cpu, ..outcome(0, cpu_ms, mib * MIB, stopped) };
            assert_eq!(doubted(false, &outcome), expected, "{outcome:?}");
        }
    }

    #[test]
    fn an_intended_tle_is_in_doubt_only_if_it_ends() {
        assert_eq!(doubted(true, &outcome(0, 1100, 100 * MIB, None)), Doubted::Always);
        assert_eq!(doubted(true, &outcome(0, 1205, 100 * MIB, Some(Stop::Cpu))), Doubted::Never);
    }
}
