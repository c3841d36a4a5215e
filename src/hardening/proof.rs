//! From what the search saw to what can be claimed: few witnesses, each small, and each confirmed by a rerun.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::originals::{Answered, Hardening, NewInput, Original, is_wrong};
use super::screening::Survivor;
use super::search::{Findings, Witness};
use crate::engine::Runnable;
use crate::engine::data::Case;
use crate::exec::pool::Worker;
use crate::input::shrink::Candidate;
use crate::model::cause::ToolError;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::trials::Budget;
use crate::trials::answer::Answer;

/// Only a witness this small is asked to stand in for others.
const SMALL_BYTES: usize = 1000;
/// Checking the spares, merging the witnesses and shrinking them each get a share of the time that is then left.
const SPARES_SHARE: f64 = 0.3;
const MERGING_SHARE: f64 = 0.25;
const SHRINKING_SHARE: f64 = 0.6;
const SPARES_PER_GAP: usize = 2;
const LONGEST_SHRINK: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Proven {
    pub witnesses: Vec<Confirmed>,
    /// Further witnesses, as they were found. They also catch mistakes that are only like a mutant's.
    pub spares: Vec<Confirmed>,
    pub disagreements: Vec<Failure>,
}

/// A witness that every accepted solution passes.
pub struct Confirmed {
    pub witness: Witness,
    pub answer: Option<Answer>,
    pub answered_by: AnsweredBy,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AnsweredBy {
    Reference,
    /// There is no reference, or it is too slow. The first original answered, and the others agree.
    Originals,
}

/// An original fails on an input.
pub struct Failure {
    pub original: usize,
    pub input: Vec<u8>,
    pub result: TestResult,
    pub answered_by: AnsweredBy,
}

/// An input with the answer that would be saved.
struct Settled<'a> {
    case: Case<'a>,
    answer: Option<Answer>,
    answered_by: AnsweredBy,
}

struct Prover<'a> {
    hardening: &'a Hardening<'a>,
    survivors: &'a [Survivor],
    budget: Budget<'a>,
}

pub fn prove<'a>(
    hardening: &'a Hardening<'a>,
    survivors: &'a [Survivor],
    found: Findings,
    budget: Budget<'a>,
) -> Result<Proven> {
    let prover = Prover { hardening, survivors, budget };
    let pool = &hardening.prepared.session().pool;
    let mut proven = Proven::default();
    let time = budget.share(MERGING_SHARE / found.disagreements.len().max(1) as f64).left();
    for (original, input) in found.disagreements {
        pool.with_worker(|worker| prover.prove_disagreement(worker, (original, input), time, &mut proven))?;
    }

    let for_spares = budget.share(SPARES_SHARE);
    let spares = pool.map(&found.spares, |worker, spare| {
        if for_spares.is_spent() {
            Ok(Proven::default())
        } else {
            prover.confirmed(worker, spare, &spare.input, for_spares)
        }
    });

    let witnesses = prover.merged(found.witnesses)?;
    let (for_shrinking, begun) = (budget.share(SHRINKING_SHARE), AtomicUsize::new(0));
    let shrunk = pool.map(&witnesses, |worker, witness| {
        let waiting = witnesses.len() - begun.fetch_add(1, Relaxed);
        let own = for_shrinking.share(1.0 / waiting.div_ceil(pool.jobs) as f64);
        // The witness of a TLE is not shrunk: the mutant may only just miss the limit, and each try takes long.
        let failing = witness.exposes.iter().filter(|(_, verdict)| *verdict != Verdict::Tle);
        let mutants: Vec<_> = failing
            .map(|&(survivor, _)| (&survivors[survivor].runnable, survivors[survivor].original))
            .collect();
        if mutants.len() < witness.exposes.len() {
            Ok(witness.input.clone())
        } else {
            prover.shrunk(worker, &witness.input, &mutants, own)
        }
    });

    let pairs: Vec<_> = witnesses.iter().zip(shrunk.into_iter().collect::<Result<Vec<_>>>()?).collect();
    for confirmed in
        pool.map(&pairs, |worker, (witness, input)| prover.confirmed(worker, witness, input, budget))
    {
        let Proven { witnesses, disagreements, .. } = confirmed?;
        for new in witnesses {
            // Two witnesses may have shrunk to the same input.
            match proven.witnesses.iter_mut().find(|known| known.witness.input == new.witness.input) {
                Some(known) => known.witness.exposes.extend(new.witness.exposes),
                None => proven.witnesses.push(new),
            }
        }
        proven.disagreements.extend(disagreements);
    }
    for confirmed in spares {
        let Proven { witnesses, disagreements, .. } = confirmed?;
        for mut spare in witnesses {
            let known = || proven.witnesses.iter().map(|known| &known.witness);
            if known().any(|known| known.input == spare.witness.input) {
                continue;
            }
            // Its mutant's first witness may not have held.
            let exposes = &mut spare.witness.exposes;
            exposes.retain(|(it, _)| known().flat_map(|known| &known.exposes).all(|(gap, _)| gap != it));
            let kept = if exposes.is_empty() { &mut proven.spares } else { &mut proven.witnesses };
            kept.push(spare);
        }
        proven.disagreements.extend(disagreements);
    }

    // A solution that the reference has shown to be wrong vouches for no answer.
    let refutes = |failure: &Failure, original| {
        failure.original == original && failure.answered_by == AnsweredBy::Reference
    };
    if (0..hardening.originals.len())
        .all(|original| proven.disagreements.iter().any(|it| refutes(it, original)))
    {
        for confirmed in [&mut proven.witnesses, &mut proven.spares] {
            confirmed.retain(|it| it.answered_by == AnsweredBy::Reference);
        }
    }
    let gaps: usize = proven.witnesses.iter().map(|it| it.witness.exposes.len()).sum();
    proven.spares.truncate(gaps * SPARES_PER_GAP);
    let mut named = HashSet::new();
    proven.disagreements.retain(|failure| named.insert(failure.original));
    Ok(proven)
}

impl Prover<'_> {
    /// How a program that stems from `original` fails, if it does. A TLE does not count, since it was cut short.
    fn quick_failure(
        &self,
        worker: &mut Worker,
        program: &Runnable,
        original: usize,
        answered: &Answered,
    ) -> Result<Option<Verdict>> {
        let total = |index: usize| self.hardening.originals[index].times_ms.iter().sum::<f64>().max(0.1);
        let likely_ms = answered.time_ms * (total(original) / total(0)).max(1.0);
        let verdict = self.hardening.judge_briefly(worker, program, &answered.case, likely_ms)?;
        Ok((is_wrong(verdict) && verdict != Verdict::Tle).then_some(verdict))
    }

    /// Chooses a few witnesses that together expose all the mutants. Each mutant is left with one witness.
    fn merged(&self, mut witnesses: Vec<Witness>) -> Result<Vec<Witness>> {
        let budget = self.budget.share(MERGING_SHARE);
        let all: Vec<_> = witnesses.iter().flat_map(|witness| witness.exposes.clone()).collect();
        // The last witnesses were found when the easy mutants were gone, and so have not met those.
        witnesses.reverse();
        let more = self.hardening.prepared.session().pool.map(&witnesses, |worker, witness| -> Result<_> {
            let mut exposes = Vec::new();
            if witness.input.bytes.len() > SMALL_BYTES || budget.is_spent() {
                return Ok(exposes);
            }
            let Ok(answered) = self.hardening.answered(worker, &witness.input)? else { return Ok(exposes) };
            let earlier = all.iter().take_while(|entry| !witness.exposes.contains(entry));
            for &(index, _) in earlier.take_while(|_| !budget.is_spent()) {
                let Survivor { runnable, original, .. } = &self.survivors[index];
                exposes.extend(
                    self.quick_failure(worker, runnable, *original, &answered)?
                        .map(|verdict| (index, verdict)),
                );
            }
            Ok(exposes)
        });
        for (witness, more) in witnesses.iter_mut().zip(more) {
            witness.exposes.extend(more?);
        }

        let mut chosen = Vec::new();
        let worth = |witness: &Witness| (witness.input.bytes.len() <= SMALL_BYTES, witness.exposes.len());
        while let Some(best) = (0..witnesses.len()).max_by_key(|&index| worth(&witnesses[index])) {
            let best = witnesses.swap_remove(best);
            for witness in &mut witnesses {
                witness
                    .exposes
                    .retain(|(survivor, _)| best.exposes.iter().all(|(covered, _)| covered != survivor));
            }
            witnesses.retain(|witness| !witness.exposes.is_empty());
            chosen.push(best);
        }
        Ok(chosen)
    }

    /// The smallest valid input found on which all of `programs` still fail. Each comes with its original.
    fn shrunk(
        &self,
        worker: &mut Worker,
        input: &NewInput,
        programs: &[(&Runnable, usize)],
        budget: Budget,
    ) -> Result<NewInput> {
        let (hardening, mut order) = (self.hardening, programs.to_vec());
        let test = |worker: &mut Worker, candidate: &[u8]| {
            let candidate = NewInput { bytes: candidate.into(), ..*input };
            let Ok(Ok(answered)) = hardening.answered(worker, &candidate) else {
                return Ok(Candidate::Invalid);
            };
            for at in 0..order.len() {
                let (program, original) = order[at];
                if self.quick_failure(worker, program, original, &answered)?.is_none() {
                    // This program is the likeliest to pass the next candidate too.
                    order.swap(0, at);
                    return Ok(Candidate::Passes);
                }
            }
            Ok(Candidate::StillFails)
        };
        let (trials, budget) = (&hardening.groups[input.group], budget.at_most(LONGEST_SHRINK));
        Ok(NewInput {
            bytes: trials.shrink(worker, &input.bytes, &budget, hardening.events, test)?,
            ..*input
        })
    }

    fn prove_disagreement(
        &self,
        worker: &mut Worker,
        (original, input): (usize, NewInput),
        time: Duration,
        proven: &mut Proven,
    ) -> Result<()> {
        let runnable = self.hardening.originals[original].runnable;
        // Where the first original fails, there is no answer to shrink against.
        let input = if original == 0 {
            input
        } else {
            self.shrunk(worker, &input, &[(runnable, original)], self.budget.at_most(time))?
        };
        match self.settled(worker, &input, self.budget.at_most(time))? {
            Ok(settled) => {
                proven.disagreements.extend(self.failures(worker, &input, &settled)?.unwrap_or_default())
            }
            Err(result) => proven.disagreements.extend(is_wrong(result.verdict).then_some(Failure {
                original: 0,
                input: input.bytes,
                result,
                answered_by: AnsweredBy::Originals,
            })),
        }
        Ok(())
    }

    /// The answer that would be saved: the reference's, unless that needs longer than the budget allows. The inner error
    /// is the failure of the original that was to answer in its place.
    fn settled(
        &self,
        worker: &mut Worker,
        input: &NewInput,
        budget: Budget,
    ) -> Result<Result<Settled<'_>, TestResult>> {
        let hardening = self.hardening;
        if let Some(reference) = &hardening.reference {
            let case = hardening.case_of(input);
            let time = budget.left().max(hardening.time_to_answer());
            let answer = reference.answer_within(worker, &case, time).map_err(|error| {
                match error.is::<ToolError>().then(|| hardening.trials().keep(&input.bytes)) {
                    Some(Ok(path)) => anyhow!("{error:#}\nthe input is kept in {path}"),
                    _ => error,
                }
            })?;
            if let Some(answer) = answer {
                let case = Case { answer: Some(answer.data.clone()), ..case };
                return Ok(Ok(Settled { case, answer: Some(answer), answered_by: AnsweredBy::Reference }));
            }
        }
        Ok(hardening.answered(worker, input)?.map(|Answered { case, .. }| Settled {
            answer: case.answer.clone().map(Answer::given),
            case,
            answered_by: AnsweredBy::Originals,
        }))
    }

    /// The originals that fail under the true limits. There is no list if one of them could not be judged.
    fn failures(
        &self,
        worker: &mut Worker,
        input: &NewInput,
        settled: &Settled,
    ) -> Result<Option<Vec<Failure>>> {
        let mut failures = Vec::new();
        for (original, Original { runnable, .. }) in self.hardening.originals.iter().enumerate() {
            let result = self.hardening.judge(worker, runnable, &settled.case)?;
            if is_wrong(result.verdict) {
                let input = input.bytes.clone();
                failures.push(Failure { original, input, result, answered_by: settled.answered_by });
            } else if result.verdict != Verdict::Ac {
                return Ok(None);
            }
        }
        Ok(Some(failures))
    }

    /// Under the true limits, every accepted solution must pass the input, and each mutant must fail on it once more.
    fn confirmed(
        &self,
        worker: &mut Worker,
        witness: &Witness,
        input: &NewInput,
        budget: Budget,
    ) -> Result<Proven> {
        let mut proven = Proven::default();
        let Ok(settled) = self.settled(worker, input, budget)? else { return Ok(proven) };
        let Some(failures) = self.failures(worker, input, &settled)? else { return Ok(proven) };
        if !failures.is_empty() {
            return Ok(Proven { disagreements: failures, ..proven });
        }

        let mut exposes = Vec::new();
        for &(survivor, seen) in &witness.exposes {
            if seen != Verdict::Tle || !self.budget.is_spent() {
                let verdict =
                    self.hardening.judge(worker, &self.survivors[survivor].runnable, &settled.case)?.verdict;
                exposes.extend(is_wrong(verdict).then_some((survivor, verdict)));
            }
        }
        if !exposes.is_empty() {
            let Settled { answer, answered_by, .. } = settled;
            proven.witnesses.push(Confirmed {
                witness: Witness { input: input.clone(), exposes },
                answer,
                answered_by,
            });
        }
        Ok(proven)
    }
}
