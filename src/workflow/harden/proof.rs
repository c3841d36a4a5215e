//! From what the search saw to what can be claimed: few witnesses, each small, and each confirmed by a rerun.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::arena::{Answered, Arena, is_wrong};
use super::screening::Survivor;
use super::search::{Found, Witness};
use crate::engine::Runnable;
use crate::engine::attempt::Attempt;
use crate::engine::data::Data;
use crate::engine::fairness::run_fairly;
use crate::exec::pool::Worker;
use crate::model::events::Activity;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::workflow::shrink::{Trial, shrink};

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
    /// Each with its answer.
    pub witnesses: Vec<(Witness, Option<Data>)>,
    /// Further witnesses, as they were found. They also catch slips that are only like a mutant's.
    pub spares: Vec<(Witness, Option<Data>)>,
    /// Each is an original, an input, and its result on that.
    pub disagreements: Vec<(usize, Vec<u8>, TestResult)>,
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
            prover.confirmed(worker, spare, &spare.input)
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
    for confirmed in pool.map(&pairs, |worker, (witness, input)| prover.confirmed(worker, witness, input)) {
        let Proven { witnesses, disagreements, .. } = confirmed?;
        for (witness, answer) in witnesses {
            // Two may have shrunk to the same.
            match proven.witnesses.iter_mut().find(|(known, _)| known.input == witness.input) {
                Some((known, _)) => known.exposes.extend(witness.exposes),
                None => proven.witnesses.push((witness, answer)),
            }
        }
        proven.disagreements.extend(disagreements);
    }
    for confirmed in spares {
        let Proven { witnesses, disagreements, .. } = confirmed?;
        for (mut spare, answer) in witnesses {
            let known = || proven.witnesses.iter().map(|(known, _)| known);
            if known().any(|known| known.input == spare.input) {
                continue;
            }
            // Its mutant's first witness may not have held.
            spare
                .exposes
                .retain(|(it, _)| known().flat_map(|known| &known.exposes).all(|(gap, _)| gap != it));
            let kept = if spare.exposes.is_empty() { &mut proven.spares } else { &mut proven.witnesses };
            kept.push((spare, answer));
        }
        proven.disagreements.extend(disagreements);
    }
    let gaps: usize = proven.witnesses.iter().map(|(witness, _)| witness.exposes.len()).sum();
    proven.spares.truncate(gaps * SPARES_PER_GAP);
    let mut named = HashSet::new();
    proven.disagreements.retain(|(original, ..)| named.insert(*original));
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
            if witness.input.len() > SMALL_BYTES || Instant::now() > end {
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
        let worth = |witness: &Witness| (witness.input.len() <= SMALL_BYTES, witness.exposes.len());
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
        input: &[u8],
        programs: &[(&Runnable, usize)],
        time: Duration,
    ) -> Vec<u8> {
        // Only a validator can tell which cuts leave a legal input.
        let (true, Ok(text)) = (self.arena.can_validate, std::str::from_utf8(input)) else {
            return input.into();
        };
        let end = Instant::now() + time.min(LONGEST_SHRINK);
        let mut tried = HashSet::new();
        let mut order: Vec<_> = programs.to_vec();
        let mut try_candidate = |candidate: &[u8]| -> Result<Trial> {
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
        smallest.into()
    }

    fn prove_disagreement(
        &self,
        worker: &mut Worker,
        (original, input): (usize, Vec<u8>),
        time: Duration,
        proven: &mut Proven,
    ) -> Result<()> {
        let runnable = self.arena.originals[original].runnable;
        // The first has no answer to be held against where it fails.
        let input =
            if original == 0 { input } else { self.shrunk(worker, &input, &[(runnable, original)], time) };
        let (original, result) = match self.arena.answered(worker, &input)? {
            Ok(answered) => (original, self.arena.judge(worker, runnable, &answered.case, true)?),
            Err(result) => (0, result),
        };
        proven.disagreements.extend(is_wrong(result.verdict).then_some((original, input, result)));
        Ok(())
    }

    /// Under the true limits, every accepted solution must pass it, and each mutant fail once more.
    fn confirmed(&self, worker: &mut Worker, witness: &Witness, input: &[u8]) -> Result<Proven> {
        let mut proven = Proven::default();
        let Ok(Answered { case, .. }) = self.arena.answered(worker, input)? else { return Ok(proven) };
        let mut judge = |runnable| {
            anyhow::Ok(run_fairly(worker, Attempt::new(self.arena.prepared, runnable, &case), false)?.result)
        };
        for (index, original) in self.arena.originals.iter().enumerate() {
            let result = judge(original.runnable)?;
            if result.verdict != Verdict::Ac {
                proven.disagreements.extend(is_wrong(result.verdict).then(|| (index, input.into(), result)));
                return Ok(proven);
            }
        }

        let mut exposes = Vec::new();
        for &(survivor, seen) in &witness.exposes {
            if seen != Verdict::Tle || Instant::now() < self.deadline {
                let verdict = judge(&self.survivors[survivor].runnable)?.verdict;
                exposes.extend(is_wrong(verdict).then_some((survivor, verdict)));
            }
        }
        if !exposes.is_empty() {
            proven.witnesses.push((Witness { input: input.into(), exposes }, case.answer.clone()));
        }
        Ok(proven)
    }
}
