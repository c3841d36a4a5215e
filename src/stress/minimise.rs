//! Making a counterexample small: by the generator's smaller sizes, by dropping cases, and by shrinking it.

use std::time::Duration;

use anyhow::Result;

use super::{Counterexample, Stress, Tried};
use crate::engine::attempt::Detail;
use crate::exec::pool::Worker;
use crate::input::shrink::Candidate;
use crate::model::verdict::Verdict;

const SMALLER_SIZES_TIME: Duration = Duration::from_secs(1);
const SEEDS_PER_SMALLER_SIZE: u64 = 20;
const SHRINK_TIME: Duration = Duration::from_secs(5);

pub fn minimise(stress: &Stress, worker: &mut Worker, found: &mut Counterexample) -> Result<()> {
    if let Some(smaller) = of_smaller_size(stress, worker, found) {
        *found = smaller;
    }
    if let Some(case) = stress.failing_case(worker, found)?
        && matches!(stress.trials.objection(worker, &case.smallest), Ok(None))
        && matches!(retry(stress, worker, found, &case.smallest), Ok(Candidate::StillFails))
    {
        found.input = case.smallest;
    }
    // With no search, all of the duration is for shrinking.
    let budget = stress.budget(stress.from.and(stress.request.duration).unwrap_or(SHRINK_TIME));
    let test = |worker: &mut Worker, input: &[u8]| retry(stress, worker, found, input);
    found.input = stress.trials.shrink(worker, &found.input, &budget, stress.events, test)?;
    Ok(())
}

/// An input that one of the problem's programs fails on is passed over here, since a counterexample is at hand.
fn of_smaller_size(stress: &Stress, worker: &mut Worker, found: &Counterexample) -> Option<Counterexample> {
    let budget = stress.budget(SMALLER_SIZES_TIME);
    let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / 3))
        .take_while(|&size| size < found.size);
    let tries = sizes.flat_map(|size| (0..SEEDS_PER_SMALLER_SIZE).map(move |offset| (size, offset)));
    tries.take_while(|_| !budget.is_spent()).find_map(|(size, offset)| {
        let seed = stress.request.seed.wrapping_add(1000 * size + offset);
        let input =
            stress.generate(worker, seed, size).ok()?.filter(|it| it.bytes.len() < found.input.len())?;
        let Ok(Tried::Notable(smaller)) = stress.try_input(worker, input, found.solution..found.solution + 1)
        else {
            return None;
        };
        let is_alike = smaller.result.verdict == found.result.verdict;
        (is_alike && matches!(stress.trials.objection(worker, &smaller.input), Ok(None))).then_some(*smaller)
    })
}

/// Whether the solution fails on another input as it did on the counterexample.
fn retry(stress: &Stress, worker: &mut Worker, found: &Counterexample, input: &[u8]) -> Result<Candidate> {
    let case = stress.case(worker, input)?;
    let (new, old) = (stress.run(worker, found.solution, &case, Detail::Verdict)?, &found.result);
    let ends_alike = (new.exit_code, new.signal) == (old.exit_code, old.signal);
    let fails_alike = new.verdict == old.verdict && (new.verdict != Verdict::Re || ends_alike);
    Ok(if fails_alike { Candidate::StillFails } else { Candidate::Passes })
}
