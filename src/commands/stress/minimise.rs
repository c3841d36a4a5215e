//! Making a counterexample small: by the generator's smaller sizes, by dropping cases, and by cutting it.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::tester::{Counterexample, Tester};
use crate::exec::pool::Worker;
use crate::model::events::Activity;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::trials::shrink::{Trial, shrink};

const SMALLER_SIZES_TIME: Duration = Duration::from_secs(1);
const SEEDS_PER_SMALLER_SIZE: u64 = 20;
const SHRINK_TIME: Duration = Duration::from_secs(5);

pub fn minimise(tester: &Tester, worker: &mut Worker, found: Counterexample) -> Counterexample {
    let mut smallest = of_smaller_size(tester, worker, &found).unwrap_or(found);
    if let Some(case) = tester.failing_case(worker, &smallest)
        && matches!(tester.objection(worker, &case.smallest), Ok(None))
        && still_fails(tester, worker, &smallest, &case.smallest)
    {
        smallest.input = case.smallest;
    }
    // Only a validator can tell which other cuts leave a legal input.
    if !tester.prepared.problem().authoring.validators.is_empty()
        && let Ok(text) = std::str::from_utf8(&smallest.input)
    {
        smallest.input = cut(tester, worker, &smallest, text).into();
    }
    smallest
}

fn of_smaller_size(tester: &Tester, worker: &mut Worker, found: &Counterexample) -> Option<Counterexample> {
    let deadline = Instant::now() + SMALLER_SIZES_TIME;
    let mut size = 1;
    while size < found.size {
        for offset in 0..SEEDS_PER_SMALLER_SIZE {
            if Instant::now() >= deadline {
                return None;
            }
            let seed = tester.request.seed.wrapping_add(1000 * size + offset);
            if let Ok(input) = tester.generate(worker, seed, size)
                && input.len() < found.input.len()
                && let Ok(Some(smaller)) =
                    tester.try_input(worker, seed, size, input, found.solution..found.solution + 1)
                && smaller.result.verdict == found.result.verdict
                && let Ok(None) = tester.objection(worker, &smaller.input)
            {
                return Some(smaller);
            }
        }
        size += 1 + size / 3;
    }
    None
}

fn cut(tester: &Tester, worker: &mut Worker, found: &Counterexample, text: &str) -> String {
    // With no search, all of the duration is for shrinking.
    let time =
        if tester.from.is_some() { tester.request.duration.unwrap_or(SHRINK_TIME) } else { SHRINK_TIME };
    let deadline = Instant::now() + time;
    let mut tried = HashSet::new();
    let mut bytes = text.len();
    shrink(text, &mut |candidate| {
        if Instant::now() > deadline || tester.prepared.session().cancel().is_raised() {
            return Trial::OutOfTime;
        }
        tester.events.progress(0, 0, || Activity::Shrinking { bytes });
        let input = candidate.as_bytes();
        if !tried.insert(blake3::hash(input)) {
            return Trial::Passes;
        }
        if !matches!(tester.objection(worker, input), Ok(None)) {
            return Trial::Invalid;
        }

        if !still_fails(tester, worker, found, input) {
            return Trial::Passes;
        }
        bytes = input.len();
        Trial::StillFails
    })
}

fn still_fails(tester: &Tester, worker: &mut Worker, found: &Counterexample, input: &[u8]) -> bool {
    let result =
        tester.case(worker, input).and_then(|case| tester.judge(worker, found.solution, &case, false));
    result.is_ok_and(|result| fails_alike(&result, &found.result))
}

fn fails_alike(first: &TestResult, second: &TestResult) -> bool {
    let ends_alike = (first.exit_code, first.signal) == (second.exit_code, second.signal);
    first.verdict == second.verdict && (first.verdict != Verdict::Re || ends_alike)
}
