//! Trying generated inputs of rising size, on all workers.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::Result;

use super::request::StressRequest;
use super::tester::{Counterexample, Tester};
use crate::exec::pool::Worker;
use crate::model::events::Activity;
use crate::sync::lock;

const LARGEST_SIZE: u64 = 100;
/// The sizes of the first cases. Slow programs get through few, and should see every small size and
/// yet some large ones.
const OPENING_SIZES: [u64; 40] = [
    1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 22,
    25, 30, 35, 40, 50, 60, 70, 85, 100,
];
const SMALL_SIZES: u64 = 10;
/// From then on, SIZE rises from 1 to its largest in this many cases, again and again.
const RAMP_CASES: u64 = 400;

/// How many cases were tried, and what was found.
pub fn search(tester: &Tester) -> Result<(u64, Option<Counterexample>)> {
    let session = tester.prepared.session();
    let search = CaseSearch {
        tester,
        started: Instant::now(),
        next: AtomicU64::new(0),
        done: AtomicU64::new(0),
        failures: Mutex::default(),
        slowest: Mutex::default(),
    };
    session.pool.with_worker(|worker| warn_if_seed_is_ignored(tester, worker))?;
    session.pool.together(session.pool.jobs, &|worker| search.work(worker));
    session.cancel().check()?;

    let first_failure = lock(&search.failures).pop_first();
    match first_failure {
        Some((index, failure)) => Ok((index + 1, Some(failure?))),
        None => Ok((search.done.load(Relaxed), lock(&search.slowest).take())),
    }
}

struct CaseSearch<'a> {
    tester: &'a Tester<'a>,
    started: Instant,
    next: AtomicU64,
    done: AtomicU64,
    /// By case number, so that the same seed finds the same case however many workers there are.
    failures: Mutex<BTreeMap<u64, Result<Counterexample>>>,
    slowest: Mutex<Option<Counterexample>>,
}

impl CaseSearch<'_> {
    fn next_case(&self) -> Option<u64> {
        let request = self.tester.request;
        let index = self.next.fetch_add(1, Relaxed);
        let is_after_failure = lock(&self.failures).keys().next().is_some_and(|&first| first < index);
        let is_in_count = request.iterations.is_none_or(|iterations| index < iterations);
        let is_in_time =
            index == 0 || request.duration.is_none_or(|duration| self.started.elapsed() < duration);
        (is_in_count && is_in_time && !is_after_failure).then_some(index)
    }

    fn work(&self, worker: &mut Worker) {
        let tester = self.tester;
        while let Some(index) = self.next_case() {
            let seed = tester.request.seed.wrapping_add(index);
            let size = size_of_case(tester.request, index);
            let input = tester.generate(worker, seed, size);
            let tried =
                input.and_then(|input| tester.try_input(worker, seed, size, input, tester.all_solutions()));
            let cases = self.done.fetch_add(1, Relaxed) + 1;
            tester.events.progress(0, 0, || Activity::Searching {
                cases,
                elapsed: self.started.elapsed(),
                size,
            });

            match tried.transpose() {
                None => {}
                Some(Ok(passed)) if !passed.result.verdict.is_failure() => {
                    let mut slowest = lock(&self.slowest);
                    if slowest.as_ref().is_none_or(|slowest| passed.time_ms() > slowest.time_ms()) {
                        *slowest = Some(passed);
                    }
                }
                Some(failure) => {
                    lock(&self.failures).insert(index, failure);
                }
            }
        }
    }
}

/// It depends on no clock, so that a seed gives the same cases on any machine.
fn size_of_case(request: &StressRequest, index: u64) -> u64 {
    if request.slowest && !index.is_multiple_of(4) {
        return LARGEST_SIZE;
    }
    let opening = OPENING_SIZES.len() as u64;
    match request.iterations {
        // Too few for the opening: the small sizes, and then even steps to the largest.
        Some(iterations) if iterations < opening && index >= SMALL_SIZES => {
            let steps = iterations - SMALL_SIZES;
            SMALL_SIZES + (index + 1 - SMALL_SIZES) * (LARGEST_SIZE - SMALL_SIZES) / steps
        }
        _ if index < opening => OPENING_SIZES[index as usize],
        _ => 1 + (index - opening) % RAMP_CASES * LARGEST_SIZE / RAMP_CASES,
    }
}

/// The largest SIZE among the first `cases`, unless that is the largest of all.
pub fn size_short_of_largest(request: &StressRequest, cases: u64) -> Option<u64> {
    let opening = 0..cases.min(OPENING_SIZES.len() as u64);
    opening.map(|index| size_of_case(request, index)).max().filter(|&size| size < LARGEST_SIZE)
}

fn warn_if_seed_is_ignored(tester: &Tester, worker: &mut Worker) -> Result<()> {
    let mut inputs = HashSet::new();
    for offset in 0..6 {
        inputs.insert(tester.generate(worker, tester.request.seed.wrapping_add(offset), LARGEST_SIZE / 4)?);
        if inputs.len() > 1 {
            return Ok(());
        }
    }
    tester
        .events
        .warn("the generator seems to ignore its seed, the first argument: six seeds gave the same input");
    Ok(())
}
