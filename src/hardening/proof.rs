//! From what the search saw to what can be claimed: few witnesses, each small, and each confirmed by a rerun.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::arena::{Answered, Arena, NewInput, Original, is_wrong};
use super::screening::Survivor;
use super::search::{Found, Witness};
use crate::engine::attempt::Attempt;
use crate::engine::data::Case;
use crate::engine::fairness::run_fairly;
use crate::engine::{Runnable, kept};
use crate::exec::pool::Worker;
use crate::files::shown;
use crate::model::cause::ToolError;
use crate::model::events::Activity;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::trials::answer::Answer;
use crate::trials::shrink::{Trial, shrink};

/// Only a witness this small is asked to stand in for others.
const SMALL_BYTES: usize = 1000;
/// Of the time that is left, what checking the spares may take, then merging witnesses, then shrinking them.
const SPARES_SHARE: f64 = 0.3;
const MERGING_SHARE: f64 = 0.25;
const SHRINKING_SHARE: f64 = 0.6;
const SPARES_PER_GAP: usize = 2;
const LONGEST_SHRINK: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Proven {
    pub witnesses: Vec<Confirmed>,
    /// Further witnesses, as they were found. They also catch slips that are only like a mutant's.
    pub spares: Vec<Confirmed>,
    pub disagreements: Vec<Dissent>,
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
pub struct Dissent {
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
    arena: &'a Arena<'a>,
    survivors: &'a [Survivor],
    deadline: Instant,
}

pub fn prove<'a>(
    arena: &'a Arena<'a>,
    survivors: &'a [Survivor],
    found: Found,
    deadline: Instant,
) -> Result<Proven> {
    let prover = Prover { arena, survivors, deadline };
    let pool = &arena.prepared.session().pool;
    let mut proven = Proven::default();
    let time = prover.after(MERGING_SHARE).saturating_duration_since(Instant::now());
    let time = time / found.disagreements.len().max(1) as u32;
    for (original, input) in found.disagreements {
        pool.with_worker(|worker| prover.prove_disagreement(worker, (original, input), time, &mut proven))?;
    }

    let end = prover.after(SPARES_SHARE);
    let spares = pool.map(&found.spares, |worker, spare| {
        if Instant::now() < end {
            prover.confirmed(worker, spare, &spare.input, end)
        } else {
            Ok(Proven::default())
        }
    });

    let witnesses = prover.merged(found.witnesses)?;
    let (end, begun) = (prover.after(SHRINKING_SHARE), AtomicUsize::new(0));
    let shrunk = pool.map(&witnesses, |worker, witness| {
        let waiting = witnesses.len() - begun.fetch_add(1, Relaxed);
        let time = end.saturating_duration_since(Instant::now()) / waiting.div_ceil(pool.jobs) as u32;
        // A TLE may be one only just, and takes long to see.
        let failing = witness.exposes.iter().filter(|(_, verdict)| *verdict != Verdict::Tle);
        let mutants: Vec<_> = failing
            .map(|&(survivor, _)| (&survivors[survivor].runnable, survivors[survivor].original))
            .collect();
        if mutants.len() < witness.exposes.len() {
            witness.input.clone()
        } else {
            prover.shrunk(worker, &witness.input, &mutants, time)
        }
    });

    let pairs: Vec<_> = witnesses.iter().zip(shrunk).collect();
    for confirmed in
        pool.map(&pairs, |worker, (witness, input)| prover.confirmed(worker, witness, input, deadline))
    {
        let Proven { witnesses, disagreements, .. } = confirmed?;
        for new in witnesses {
            // Two may have shrunk to the same.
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
    let refutes = |dissent: &Dissent, original| {
        dissent.original == original && dissent.answered_by == AnsweredBy::Reference
    };
    if (0..arena.originals.len()).all(|original| proven.disagreements.iter().any(|it| refutes(it, original)))
    {
        for confirmed in [&mut proven.witnesses, &mut proven.spares] {
            confirmed.retain(|it| it.answered_by == AnsweredBy::Reference);
        }
    }
    let gaps: usize = proven.witnesses.iter().map(|it| it.witness.exposes.len()).sum();
    proven.spares.truncate(gaps * SPARES_PER_GAP);
    let mut named = HashSet::new();
    proven.disagreements.retain(|dissent| named.insert(dissent.original));
    Ok(proven)
}

impl Prover<'_> {
    /// When this share of the time that is left has passed.
    fn after(&self, share: f64) -> Instant {
        Instant::now() + self.deadline.saturating_duration_since(Instant::now()).mul_f64(share)
    }

    /// What an original may take on an input that the first of them takes `oracle_ms` on.
    fn likely_ms(&self, original: usize, oracle_ms: f64) -> f64 {
        let total = |index: usize| self.arena.originals[index].times_ms.iter().sum::<f64>().max(0.1);
        oracle_ms * (total(original) / total(0)).max(1.0)
    }

    /// Few of them that expose all that the many do. Each mutant is left with one.
    fn merged(&self, mut witnesses: Vec<Witness>) -> Result<Vec<Witness>> {
        let end = self.after(MERGING_SHARE);
        let all: Vec<_> = witnesses.iter().flat_map(|witness| witness.exposes.clone()).collect();
        // The last were found when the easy mutants were gone, and so have not met those.
        witnesses.reverse();
        let more = self.arena.prepared.session().pool.map(&witnesses, |worker, witness| -> Result<_> {
            let mut exposes = Vec::new();
            if witness.input.bytes.len() > SMALL_BYTES || Instant::now() > end {
                return Ok(exposes);
            }
            let Ok(answered) = self.arena.answered(worker, &witness.input)? else { return Ok(exposes) };
            let earlier = all.iter().take_while(|entry| !witness.exposes.contains(entry));
            for &(index, _) in earlier.take_while(|_| Instant::now() < end) {
                let Survivor { runnable, original, .. } = &self.survivors[index];
                let verdict = self.arena.judge_briefly(
                    worker,
                    runnable,
                    &answered.case,
                    self.likely_ms(*original, answered.time_ms),
                )?;
                exposes.extend((is_wrong(verdict) && verdict != Verdict::Tle).then_some((index, verdict)));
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
        time: Duration,
    ) -> NewInput {
        // Only a validator can tell which cuts leave a legal input.
        let (true, Ok(text)) = (self.arena.can_validate, std::str::from_utf8(&input.bytes)) else {
            return input.clone();
        };
        let end = Instant::now() + time.min(LONGEST_SHRINK);
        let mut tried = HashSet::new();
        let mut order: Vec<_> = programs.to_vec();
        let mut try_candidate = |candidate: &[u8]| -> Result<Trial> {
            let candidate = &NewInput { bytes: candidate.into(), ..*input };
            if !self.arena.is_valid(worker, candidate)? {
                return Ok(Trial::Invalid);
            }
            let Ok(answered) = self.arena.answered(worker, candidate)? else { return Ok(Trial::Invalid) };
            for at in 0..order.len() {
                let (program, original) = order[at];
                let verdict = self.arena.judge_briefly(
                    worker,
                    program,
                    &answered.case,
                    self.likely_ms(original, answered.time_ms),
                )?;
                if !is_wrong(verdict) || verdict == Verdict::Tle {
                    // It is the likeliest to pass the next one too.
                    order.swap(0, at);
                    return Ok(Trial::Passes);
                }
            }
            Ok(Trial::StillFails)
        };
        let smallest = shrink(text, &mut |candidate| {
            if Instant::now() > end || self.arena.prepared.session().cancel().is_raised() {
                return Trial::OutOfTime;
            }
            self.arena.events.progress(0, 0, || Activity::Shrinking { bytes: candidate.len() });
            if !tried.insert(blake3::hash(candidate.as_bytes())) {
                return Trial::Passes;
            }
            try_candidate(candidate.as_bytes()).unwrap_or(Trial::Invalid)
        });
        NewInput { bytes: smallest.into(), ..*input }
    }

    fn prove_disagreement(
        &self,
        worker: &mut Worker,
        (original, input): (usize, NewInput),
        time: Duration,
        proven: &mut Proven,
    ) -> Result<()> {
        let runnable = self.arena.originals[original].runnable;
        // The first has no answer to be held against where it fails.
        let input =
            if original == 0 { input } else { self.shrunk(worker, &input, &[(runnable, original)], time) };
        match self.settled(worker, &input, Instant::now() + time)? {
            Ok(settled) => {
                proven.disagreements.extend(self.dissents(worker, &input, &settled)?.unwrap_or_default())
            }
            Err(result) => proven.disagreements.extend(is_wrong(result.verdict).then_some(Dissent {
                original: 0,
                input: input.bytes,
                result,
                answered_by: AnsweredBy::Originals,
            })),
        }
        Ok(())
    }

    /// The answer that would be saved: the reference's, unless that needs longer than until `end`. The inner error
    /// is the failure of the original that was to answer in its place.
    fn settled(
        &self,
        worker: &mut Worker,
        input: &NewInput,
        end: Instant,
    ) -> Result<Result<Settled<'_>, TestResult>> {
        let arena = self.arena;
        if let Some(reference) = &arena.reference {
            let case = arena.case_of(input);
            let time = end.saturating_duration_since(Instant::now()).max(arena.least_reference_time());
            let answer = reference.answer_within(worker, &case, time).map_err(|error| {
                match kept::bytes(arena.prepared.session().cache(), "in", &input.bytes) {
                    Ok(path) if error.is::<ToolError>() => {
                        anyhow!("{error:#}\nthe input is kept in {}", shown(&path))
                    }
                    _ => error,
                }
            })?;
            if let Some(answer) = answer {
                let case = Case { answer: Some(answer.data.clone()), ..case };
                return Ok(Ok(Settled { case, answer: Some(answer), answered_by: AnsweredBy::Reference }));
            }
        }
        Ok(arena.answered(worker, input)?.map(|Answered { case, .. }| Settled {
            answer: case.answer.clone().map(Answer::given),
            case,
            answered_by: AnsweredBy::Originals,
        }))
    }

    fn judged_fairly(&self, worker: &mut Worker, runnable: &Runnable, case: &Case) -> Result<TestResult> {
        Ok(run_fairly(worker, Attempt::new(self.arena.prepared, runnable, case), false)?.result)
    }

    /// The originals that fail under the true limits. There is no list if one of them could not be judged.
    fn dissents(
        &self,
        worker: &mut Worker,
        input: &NewInput,
        settled: &Settled,
    ) -> Result<Option<Vec<Dissent>>> {
        let mut dissents = Vec::new();
        for (original, Original { runnable, .. }) in self.arena.originals.iter().enumerate() {
            let result = self.judged_fairly(worker, runnable, &settled.case)?;
            if is_wrong(result.verdict) {
                let input = input.bytes.clone();
                dissents.push(Dissent { original, input, result, answered_by: settled.answered_by });
            } else if result.verdict != Verdict::Ac {
                return Ok(None);
            }
        }
        Ok(Some(dissents))
    }

    /// Under the true limits, every accepted solution must pass it, and each mutant fail once more.
    fn confirmed(
        &self,
        worker: &mut Worker,
        witness: &Witness,
        input: &NewInput,
        end: Instant,
    ) -> Result<Proven> {
        let mut proven = Proven::default();
        let Ok(settled) = self.settled(worker, input, end)? else { return Ok(proven) };
        let Some(dissents) = self.dissents(worker, input, &settled)? else { return Ok(proven) };
        if !dissents.is_empty() {
            return Ok(Proven { disagreements: dissents, ..proven });
        }

        let mut exposes = Vec::new();
        for &(survivor, seen) in &witness.exposes {
            if seen != Verdict::Tle || Instant::now() < self.deadline {
                let verdict =
                    self.judged_fairly(worker, &self.survivors[survivor].runnable, &settled.case)?.verdict;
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
