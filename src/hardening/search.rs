//! Running the survivors on new inputs. Each input and its answer serve all of them.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use fastrand::Rng;

use super::inputs::Inputs;
use super::originals::{Answered, Hardening, NewInput, is_wrong};
use super::survivors::Survivor;
use crate::exec::pool::Worker;
use crate::model::events::Activity;
use crate::model::verdict::Verdict;
use crate::sync::lock;
use crate::trials::{self, Budget, Outcome, RunPurpose};

/// The search ends by itself after this many valid inputs that show nothing, or this many tries that give none.
const STALE_INPUTS: usize = 3000;
const FRUITLESS_TRIES: u64 = 5000;
/// Those two numbers are divided by this once every mutant is exposed.
const DIVISOR_WHEN_EXPOSED: usize = 10;
/// This many small inputs come before the first large one.
const SMALL_INPUTS: usize = 10;
/// Inputs that are slower or larger than this get at most this share of the time.
const SLOW_RUN_MS: f64 = 20.0;
const LARGE_BYTES: usize = 10_000;
const LARGE_SHARE: f64 = 0.3;
/// The share of the search time spent on solutions whose mutants are all exposed.
const COMPARING_SHARE: f64 = 0.15;
const MOST_SPARES: usize = 10;
const SPARE_BYTES: usize = 100_000;

/// A valid input on which some survivors fail.
#[derive(Clone)]
pub struct Witness {
    pub input: NewInput,
    /// The survivors that fail on it, and how.
    pub exposes: Vec<(usize, Verdict)>,
}

#[derive(Default)]
pub struct Findings {
    /// The first witness of each mutant.
    pub witnesses: Vec<Witness>,
    /// The witnesses that were hardest to find.
    pub spares: Vec<Witness>,
    /// Each is an original, and an input on which it fails by the first one's answer.
    pub disagreements: Vec<(usize, NewInput)>,
    pub inputs: usize,
    pub out_of_time: bool,
}

/// The search for one survivor's witnesses.
#[derive(Clone, Default)]
struct Progress {
    is_exposed: bool,
    /// After a witness it rests until so many inputs have been tried, so that the next is of another sort.
    resumes_at: usize,
    /// How often it has been run since its last witness.
    runs: usize,
}

#[derive(Default)]
struct State {
    found: Findings,
    progress: Vec<Progress>,
    /// Each spare comes with the number of runs that it took to find.
    spares: Vec<(usize, Witness)>,
    /// The time spent on each original and its mutants.
    spent: Vec<Duration>,
    inputs_at_last_find: usize,
    last_valid_try: u64,
    time_on_large: Duration,
}

struct WitnessSearch<'a> {
    hardening: &'a Hardening<'a>,
    survivors: &'a [Survivor<'a>],
    inputs: Inputs<'a>,
    budget: Budget<'a>,
    state: Mutex<State>,
}

pub fn search<'a>(
    hardening: &'a Hardening<'a>,
    survivors: &'a [Survivor<'a>],
    seed: u64,
    budget: Budget<'a>,
) -> Result<Findings> {
    let state = Mutex::new(State {
        progress: vec![Progress::default(); survivors.len()],
        spent: vec![Duration::ZERO; hardening.originals.len()],
        ..State::default()
    });
    let inputs = Inputs::new(hardening, budget)?;
    let search = WitnessSearch { hardening, survivors, inputs, budget, state };
    let outcome =
        trials::search(hardening.prepared.session(), |worker, number| match search.ending(number) {
            None => search.try_one(worker, &mut Rng::with_seed(seed ^ (number << 32)), number).map(|()| None),
            ending => Ok(ending),
        })?;
    let State { found, spares, .. } = std::mem::take(&mut *lock(&search.state));
    let spares = spares.into_iter().map(|(_, spare)| spare).collect();
    Ok(Findings { spares, out_of_time: matches!(outcome, Outcome::OutOfTime), ..found })
}

impl WitnessSearch<'_> {
    /// Why the try with this number is not made. What is found does not end the search, and is kept in its state.
    fn ending(&self, number: u64) -> Option<Outcome<()>> {
        let state = lock(&self.state);
        let is_all_exposed = state.progress.iter().all(|it| it.is_exposed);
        let has_no_use = state.progress.is_empty() && self.hardening.originals.len() == 1;
        let divisor = if is_all_exposed { DIVISOR_WHEN_EXPOSED } else { 1 };
        let is_stale = state.found.inputs > state.inputs_at_last_find + STALE_INPUTS / divisor
            || number > state.last_valid_try + FRUITLESS_TRIES / divisor as u64;
        if has_no_use || is_stale {
            Some(Outcome::Nothing)
        } else {
            self.budget.is_spent().then_some(Outcome::OutOfTime)
        }
    }

    fn try_one(&self, worker: &mut Worker, random: &mut Rng, number: u64) -> Result<()> {
        let started = Instant::now();
        let may_be_large = {
            let state = lock(&self.state);
            state.found.inputs > SMALL_INPUTS
                && state.time_on_large < self.budget.spent().mul_f64(LARGE_SHARE)
        };
        let Some(input) = self.inputs.next(worker, random, number, may_be_large)? else { return Ok(()) };
        let (exposes, time_ms) = match self.hardening.answered(worker, &input)? {
            Ok(answered) => (self.exposed_by(worker, &input, &answered)?, answered.time_ms),
            Err(result) => {
                lock(&self.state).doubt(0, &input, result.verdict);
                (Vec::new(), result.time_ms().unwrap_or(0.0))
            }
        };

        let mut state = lock(&self.state);
        state.found.inputs += 1;
        state.last_valid_try = state.last_valid_try.max(number);
        if input.bytes.len() > LARGE_BYTES || time_ms > self.quickest_ms() + SLOW_RUN_MS {
            state.time_on_large += started.elapsed();
        }
        state.record(input, exposes);
        let (inputs, left) = (state.found.inputs, state.progress.iter().filter(|it| !it.is_exposed).count());
        self.hardening.events.progress(0, 0, || Activity::Exposing { inputs, left });
        Ok(())
    }

    /// This is about the start-up time of the solution that writes the answers.
    fn quickest_ms(&self) -> f64 {
        self.hardening.originals[0].times_ms.iter().copied().fold(f64::INFINITY, f64::min)
    }

    /// The mutants of an original to run on this input, or none if the original is to be left out too.
    /// A slow language must not starve the others, so each original gets its share of the time and no more.
    fn due(&self, original: usize, is_promising: bool) -> Option<Vec<usize>> {
        let state = lock(&self.state);
        let is_due = |at: &usize| state.progress[*at].resumes_at <= state.found.inputs;
        let all: Vec<_> = (0..self.survivors.len()).filter(is_due).collect();
        let own: Vec<_> = all.iter().copied().filter(|&at| self.survivors[at].original == original).collect();
        let rivals: BTreeSet<_> = all.iter().map(|&at| self.survivors[at].original).collect();

        let time = self.budget.spent() * self.hardening.prepared.session().pool.jobs as u32;
        let spent = state.spent[original];
        let is_owed = if own.is_empty() {
            let share = if rivals.is_empty() { 1.0 } else { COMPARING_SHARE };
            spent <= time.mul_f64(share / state.spent.len() as f64)
        } else {
            is_promising
                || spent <= time / (rivals.len() as u32 + 1)
                || rivals.iter().all(|&rival| spent <= state.spent[rival])
        };
        is_owed.then_some(own)
    }

    fn exposed_by(
        &self,
        worker: &mut Worker,
        input: &NewInput,
        answered: &Answered,
    ) -> Result<Vec<(usize, Verdict)>> {
        let mut exposes: Vec<(usize, Verdict)> = Vec::new();
        for (index, original) in self.hardening.originals.iter().enumerate() {
            let is_promising = exposes.iter().any(|&(at, _)| !lock(&self.state).progress[at].is_exposed);
            let Some(due) = self.due(index, is_promising) else { continue };
            let started = Instant::now();

            let mut time_ms = Some(answered.time_ms);
            if index > 0 {
                let purpose = RunPurpose::Screen(original.runnable.limits.time);
                let result =
                    self.hardening.trials().run(worker, original.runnable, &answered.case, purpose)?.result;
                if lock(&self.state).doubt(index, input, result.verdict) {
                    return Ok(Vec::new());
                }
                time_ms = result.time_ms().filter(|_| result.verdict == Verdict::Ac);
            }
            for survivor in due.into_iter().take_while(|_| !self.budget.is_spent()) {
                let Some(time_ms) = time_ms else { break };
                let mutant = &self.survivors[survivor];
                let verdict = mutant.judge_briefly(self.hardening, worker, &answered.case, time_ms)?;
                lock(&self.state).progress[survivor].runs += 1;
                exposes.extend(is_wrong(verdict).then_some((survivor, verdict)));
            }
            lock(&self.state).spent[index] += started.elapsed();
        }
        Ok(exposes)
    }
}

impl State {
    /// Whether this verdict of an accepted solution is a disagreement. The first of each solution is kept.
    fn doubt(&mut self, original: usize, input: &NewInput, verdict: Verdict) -> bool {
        let disagrees = is_wrong(verdict) && verdict != Verdict::Tle;
        if disagrees && self.found.disagreements.iter().all(|(doubted, _)| *doubted != original) {
            self.found.disagreements.push((original, input.clone()));
        }
        disagrees
    }

    fn record(&mut self, input: NewInput, mut exposes: Vec<(usize, Verdict)>) {
        let (mut first, mut rarity) = (Vec::new(), 0);
        for &(survivor, verdict) in &exposes {
            let progress = &mut self.progress[survivor];
            first.extend((!progress.is_exposed).then_some((survivor, verdict)));
            rarity += progress.runs;
            *progress = Progress { is_exposed: true, resumes_at: self.found.inputs * 3 / 2 + 2, runs: 0 };
        }
        // One mutant is enough to show that it is a witness, and a TLE takes long to see again.
        exposes.retain(|&(_, verdict)| verdict != Verdict::Tle);
        exposes.truncate(1);
        if !exposes.is_empty() && input.bytes.len() <= SPARE_BYTES {
            self.spares.push((rarity, Witness { input: input.clone(), exposes }));
            self.spares.sort_by_key(|(rarity, spare)| Reverse((*rarity, spare.input.bytes.len())));
            self.spares.truncate(MOST_SPARES);
        }
        if !first.is_empty() {
            self.inputs_at_last_find = self.found.inputs;
            self.found.witnesses.push(Witness { input, exposes: first });
        }
    }
}
