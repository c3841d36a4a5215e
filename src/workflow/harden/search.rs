//! Running the survivors on new inputs. Each input and its answer serve all of them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use fastrand::Rng;

use super::arena::{Arena, is_wrong};
use super::inputs::Inputs;
use super::screening::Survivor;
use crate::exec::pool::Worker;
use crate::model::events::Activity;
use crate::model::verdict::Verdict;
use crate::sync::lock;

/// The search ends by itself after so many valid inputs that show nothing, or so many tries that give none.
const STALE_INPUTS: usize = 3000;
const FRUITLESS_TRIES: u64 = 5000;
/// Inputs that take longer than this get at most a share of the time.
const SLOW_RUN_MS: f64 = 20.0;
const LARGE_BYTES: usize = 10_000;
const LARGE_SHARE: f64 = 0.3;
/// Solutions with no mutant left are compared on one input in so many.
const COMPARED_EVERY: u64 = 8;

pub struct Witness {
    pub input: Vec<u8>,
    /// The survivors that fail on it, and how.
    pub exposes: Vec<(usize, Verdict)>,
}

#[derive(Default)]
pub struct Found {
    pub witnesses: Vec<Witness>,
    /// Each is an original, and an input on which it fails by the first one's answer.
    pub disagreements: Vec<(usize, Vec<u8>)>,
    pub inputs: usize,
    pub out_of_time: bool,
}

#[derive(Default)]
struct State {
    found: Found,
    is_exposed: Vec<bool>,
    inputs_at_last_find: usize,
    last_valid_try: u64,
    time_on_large: Duration,
    error: Option<anyhow::Error>,
}

struct Search<'a> {
    arena: &'a Arena<'a>,
    survivors: &'a [Survivor],
    inputs: Inputs<'a>,
    started: Instant,
    deadline: Instant,
    tries: AtomicU64,
    state: Mutex<State>,
}

pub fn search<'a>(
    arena: &'a Arena<'a>,
    survivors: &'a [Survivor],
    seed: u64,
    deadline: Instant,
) -> Result<Found> {
    let state = Mutex::new(State { is_exposed: vec![false; survivors.len()], ..State::default() });
    let (inputs, started) = (Inputs::new(arena)?, Instant::now());
    let search = Search { arena, survivors, inputs, started, deadline, tries: AtomicU64::new(0), state };
    let pool = &arena.prepared.session().pool;
    pool.together(pool.jobs, |worker| {
        while let Some(number) = search.next_try() {
            if let Err(error) = search.try_one(worker, &mut Rng::with_seed(seed ^ (number << 32)), number) {
                lock(&search.state).error.get_or_insert(error);
            }
        }
    });
    let State { found, error, .. } = std::mem::take(&mut *lock(&search.state));
    error.map_or(Ok(found), Err)
}

impl Search<'_> {
    fn next_try(&self) -> Option<u64> {
        let number = self.tries.fetch_add(1, Relaxed);
        let mut state = lock(&self.state);
        let is_done = state.is_exposed.iter().all(|&it| it)
            && (self.arena.originals.len() == 1 || state.found.inputs > STALE_INPUTS / 10);
        let is_stale = state.found.inputs > state.inputs_at_last_find + STALE_INPUTS
            || number > state.last_valid_try + FRUITLESS_TRIES;
        if is_done || is_stale || state.error.is_some() || self.arena.prepared.session().cancel().is_raised()
        {
            return None;
        }
        state.found.out_of_time = Instant::now() >= self.deadline;
        (!state.found.out_of_time).then_some(number)
    }

    fn try_one(&self, worker: &mut Worker, random: &mut Rng, number: u64) -> Result<()> {
        let started = Instant::now();
        let may_be_large =
            number > 50 && lock(&self.state).time_on_large < self.started.elapsed().mul_f64(LARGE_SHARE);
        let Some(input) = self.inputs.next(worker, random, number, may_be_large)? else { return Ok(()) };
        let (exposes, time_ms) = self.exposed_by(worker, &input, number)?;

        let mut state = lock(&self.state);
        state.found.inputs += 1;
        state.last_valid_try = state.last_valid_try.max(number);
        if input.len() > LARGE_BYTES || time_ms > self.quickest_ms() + SLOW_RUN_MS {
            state.time_on_large += started.elapsed();
        }
        let exposes: Vec<_> = exposes
            .into_iter()
            .filter(|&(survivor, _)| !std::mem::replace(&mut state.is_exposed[survivor], true))
            .collect();
        if !exposes.is_empty() {
            state.inputs_at_last_find = state.found.inputs;
            state.found.witnesses.push(Witness { input, exposes });
        }
        let (inputs, left) = (state.found.inputs, state.is_exposed.iter().filter(|&&it| !it).count());
        self.arena.events.progress(0, 0, || Activity::Exposing { inputs, left });
        Ok(())
    }

    /// About the start-up of the solution that writes the answers.
    fn quickest_ms(&self) -> f64 {
        self.arena.originals[0].times_ms.iter().copied().fold(f64::INFINITY, f64::min)
    }

    /// Also returns what writing the answer took.
    fn exposed_by(
        &self,
        worker: &mut Worker,
        input: &[u8],
        number: u64,
    ) -> Result<(Vec<(usize, Verdict)>, f64)> {
        let answered = self.arena.answered(worker, input)?;
        let mut exposes = Vec::new();
        for (index, original) in self.arena.originals.iter().enumerate() {
            let state = lock(&self.state);
            let is_open = |at: &usize| self.survivors[*at].original == index && !state.is_exposed[*at];
            let open: Vec<_> = (0..self.survivors.len()).filter(is_open).collect();
            let is_doubted = state.found.disagreements.iter().any(|(doubted, _)| *doubted == index);
            drop(state);
            if is_doubted || (open.is_empty() && (index == 0 || !number.is_multiple_of(COMPARED_EVERY))) {
                continue;
            }

            let mut time_ms = answered.time_ms;
            if index > 0 {
                let result = self.arena.judge(worker, original.runnable, &answered.case, false)?;
                if is_wrong(result.verdict) && result.verdict != Verdict::Tle {
                    lock(&self.state).found.disagreements.push((index, input.into()));
                    return Ok((Vec::new(), answered.time_ms));
                }
                let Some(own_ms) = result.time_ms().filter(|_| result.verdict == Verdict::Ac) else {
                    continue;
                };
                time_ms = own_ms;
            }
            for survivor in open.into_iter().take_while(|_| Instant::now() < self.deadline) {
                let verdict = self.arena.judge_briefly(
                    worker,
                    &self.survivors[survivor].runnable,
                    &answered.case,
                    time_ms,
                )?;
                exposes.extend(is_wrong(verdict).then_some((survivor, verdict)));
            }
        }
        Ok((exposes, answered.time_ms))
    }
}
