//! From what the search saw to what can be claimed: few witnesses, each small, and each confirmed by a rerun.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::originals::{Answered, Hardening, NewInput, is_wrong};
use super::search::{Findings, Witness};
use super::survivors::Survivor;
use crate::engine::Runnable;
use crate::engine::data::Case;
use crate::exec::pool::Worker;
use crate::input::shrink::Candidate;
use crate::model::cause::ToolError;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::sync::lock;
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
    /// It exposes no mutant, and is an input of this shape from the spec.
    pub shape: Option<&'static str>,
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
struct Agreed<'a> {
    case: Case<'a>,
    answer: Option<Answer>,
    answered_by: AnsweredBy,
}

struct Prover<'a> {
    hardening: &'a Hardening<'a>,
    survivors: &'a [Survivor<'a>],
    budget: Budget<'a>,
    disagreements: Mutex<Vec<Failure>>,
}

pub fn prove(
    hardening: &Hardening,
    survivors: &[Survivor],
    found: Findings,
    budget: Budget,
) -> Result<Proven> {
    let prover = Prover { hardening, survivors, budget, disagreements: Mutex::default() };
    let pool = &hardening.prepared.session().pool;
    let time = budget.share(MERGING_SHARE / found.disagreements.len().max(1) as f64).left();
    for (original, mut input) in found.disagreements {
        pool.with_worker(|worker| {
            // Where the first original fails, there is no answer to shrink against.
            if original > 0 {
                let program = (hardening.originals[original].runnable, original);
                input = prover.shrunk(worker, &input, vec![program], budget.at_most(time))?;
            }
            prover.agreed(worker, &input, budget.at_most(time)).map(drop)
        })?;
    }

    let for_spares = budget.share(SPARES_SHARE);
    let found_spares = pool.map(&found.spares, |worker, spare| {
        if for_spares.is_spent() { Ok(None) } else { prover.confirmed(worker, spare, for_spares) }
    });
    let small = prover.all_shrunk(&prover.merged(found.witnesses)?)?;
    let (mut witnesses, mut spares) = (Vec::<Confirmed>::new(), Vec::new());
    for new in pool.map(&small, |worker, witness| prover.confirmed(worker, witness, budget)) {
        let Some(new) = new? else { continue };
        // Two witnesses may have shrunk to the same input.
        match witnesses.iter_mut().find(|known| known.witness.input == new.witness.input) {
            Some(known) => known.witness.exposes.extend(new.witness.exposes),
            None => witnesses.push(new),
        }
    }
    for spare in found_spares {
        let known = || witnesses.iter().map(|known| &known.witness);
        let is_new = |spare: &Confirmed| known().all(|known| known.input != spare.witness.input);
        let Some(mut spare) = spare?.filter(is_new) else { continue };
        // The first witness of its mutant may not have held.
        let exposes = &mut spare.witness.exposes;
        exposes.retain(|(it, _)| known().flat_map(|known| &known.exposes).all(|(gap, _)| gap != it));
        if exposes.is_empty() { &mut spares } else { &mut witnesses }.push(spare);
    }

    let disagreements = std::mem::take(&mut *lock(&prover.disagreements));
    let mut proven = Proven { witnesses, spares, disagreements };
    proven.drop_unvouched(hardening.originals.len());
    proven.spares.truncate(proven.witnesses.iter().map(|it| it.witness.exposes.len() * SPARES_PER_GAP).sum());
    let mut named = HashSet::new();
    proven.disagreements.retain(|failure| named.insert(failure.original));
    Ok(proven)
}

impl Proven {
    /// A solution that the reference has shown to be wrong vouches for no answer. There are so many `originals`.
    pub fn drop_unvouched(&mut self, originals: usize) {
        let is_refuted = |original| {
            self.disagreements
                .iter()
                .any(|it| (it.original, it.answered_by) == (original, AnsweredBy::Reference))
        };
        if (0..originals).all(is_refuted) {
            self.witnesses.retain(|it| it.answered_by == AnsweredBy::Reference);
            self.spares.retain(|it| it.answered_by == AnsweredBy::Reference);
        }
    }
}

/// An input as a test, if every original passes it under the true limits. Each that fails is added to `disagreements`.
pub fn as_test(
    hardening: &Hardening,
    worker: &mut Worker,
    input: NewInput,
    budget: Budget,
    disagreements: &Mutex<Vec<Failure>>,
) -> Result<Option<Confirmed>> {
    let prover = Prover { hardening, survivors: &[], budget, disagreements: Mutex::default() };
    let agreed = prover.agreed(worker, &input, budget.at_most(Duration::ZERO))?;
    lock(disagreements).append(&mut lock(&prover.disagreements));
    let witness = Witness { input, exposes: Vec::new() };
    Ok(agreed.map(|Agreed { answer, answered_by, .. }| Confirmed {
        witness,
        answer,
        answered_by,
        shape: None,
    }))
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
                let mutant = &self.survivors[index];
                let failure = self.quick_failure(worker, mutant.own_build()?, mutant.original, &answered)?;
                exposes.extend(failure.map(|verdict| (index, verdict)));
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

    fn all_shrunk(&self, witnesses: &[Witness]) -> Result<Vec<Witness>> {
        let pool = &self.hardening.prepared.session().pool;
        let (budget, begun) = (self.budget.share(SHRINKING_SHARE), AtomicUsize::new(0));
        let shrunk = pool.map(witnesses, |worker, witness| {
            let rounds_left = (witnesses.len() - begun.fetch_add(1, Relaxed)).div_ceil(pool.jobs);
            let mut witness = witness.clone();
            // The witness of a TLE is not shrunk: the mutant may only just miss the limit, and each try takes long.
            if witness.exposes.iter().all(|&(_, verdict)| verdict != Verdict::Tle) {
                let mutants = witness.exposes.iter().map(|&(survivor, _)| &self.survivors[survivor]);
                let programs = mutants
                    .map(|mutant| Ok((mutant.own_build()?, mutant.original)))
                    .collect::<Result<_>>()?;
                witness.input =
                    self.shrunk(worker, &witness.input, programs, budget.share(1.0 / rounds_left as f64))?;
            }
            Ok(witness)
        });
        shrunk.into_iter().collect()
    }

    /// The smallest valid input found on which all of `programs` still fail. Each comes with its original.
    fn shrunk(
        &self,
        worker: &mut Worker,
        input: &NewInput,
        mut programs: Vec<(&Runnable, usize)>,
        budget: Budget,
    ) -> Result<NewInput> {
        let hardening = self.hardening;
        let test = |worker: &mut Worker, candidate: &[u8]| {
            let candidate = NewInput { bytes: candidate.into(), ..*input };
            let Ok(Ok(answered)) = hardening.answered(worker, &candidate) else {
                return Ok(Candidate::Invalid);
            };
            for at in 0..programs.len() {
                let (program, original) = programs[at];
                if self.quick_failure(worker, program, original, &answered)?.is_none() {
                    // This program is the likeliest to pass the next candidate too.
                    programs.swap(0, at);
                    return Ok(Candidate::Passes);
                }
            }
            Ok(Candidate::StillFails)
        };
        let (trials, budget) = (&hardening.groups[input.group], budget.at_most(LONGEST_SHRINK));
        let bytes = trials.shrink(worker, &input.bytes, &budget, hardening.events, test)?;
        Ok(NewInput { bytes, ..*input })
    }

    /// The reference's answer, unless there is no reference or it needs longer than the budget allows.
    fn reference_answer(
        &self,
        worker: &mut Worker,
        input: &NewInput,
        budget: Budget,
    ) -> Result<Option<Answer>> {
        let hardening = self.hardening;
        let Some(reference) = &hardening.reference else { return Ok(None) };
        let time = budget.left().max(hardening.time_to_answer());
        reference.answer_within(worker, &hardening.case_of(input), time).map_err(|error| {
            match error.is::<ToolError>().then(|| hardening.trials().keep(&input.bytes)) {
                Some(Ok(path)) => anyhow!("{error:#}\nthe input is kept in {path}"),
                _ => error,
            }
        })
    }

    /// The input with the answer that would be saved, if every original passes it under the true limits. Each
    /// original that fails is recorded as a disagreement.
    fn agreed(&self, worker: &mut Worker, input: &NewInput, budget: Budget) -> Result<Option<Agreed<'_>>> {
        let hardening = self.hardening;
        let mut answer = self.reference_answer(worker, input, budget)?;
        let answered_by = if answer.is_some() { AnsweredBy::Reference } else { AnsweredBy::Originals };
        let record = |original, result: TestResult| {
            let failure = Failure { original, input: input.bytes.clone(), result, answered_by };
            lock(&self.disagreements).extend(is_wrong(failure.result.verdict).then_some(failure));
        };
        if answer.is_none() {
            match hardening.answered(worker, input)? {
                Ok(answered) => answer = answered.case.answer.map(Answer::given),
                Err(result) => {
                    record(0, result);
                    return Ok(None);
                }
            }
        }
        let case =
            Case { answer: answer.as_ref().map(|answer| answer.data.clone()), ..hardening.case_of(input) };
        let results =
            hardening.originals.iter().map(|original| hardening.judge(worker, original.runnable, &case));
        let results = results.collect::<Result<Vec<_>>>()?;
        // If one of them could not be judged, nothing is claimed of the others.
        if results.iter().any(|result| result.verdict != Verdict::Ac && !is_wrong(result.verdict)) {
            return Ok(None);
        }
        let is_agreed = results.iter().all(|result| result.verdict == Verdict::Ac);
        for (original, result) in results.into_iter().enumerate() {
            record(original, result);
        }
        Ok(is_agreed.then_some(Agreed { case, answer, answered_by }))
    }

    /// A witness holds if the originals agree on it, for those of its mutants that fail under the true limits.
    fn confirmed(&self, worker: &mut Worker, witness: &Witness, budget: Budget) -> Result<Option<Confirmed>> {
        let Some(Agreed { case, answer, answered_by }) = self.agreed(worker, &witness.input, budget)? else {
            return Ok(None);
        };
        let mut exposes = Vec::new();
        for &(survivor, seen) in &witness.exposes {
            if seen != Verdict::Tle || !self.budget.is_spent() {
                let verdict =
                    self.hardening.judge(worker, self.survivors[survivor].own_build()?, &case)?.verdict;
                exposes.extend(is_wrong(verdict).then_some((survivor, verdict)));
            }
        }
        let witness = Witness { input: witness.input.clone(), exposes };
        Ok((!witness.exposes.is_empty()).then_some(Confirmed { witness, answer, answered_by, shape: None }))
    }
}
