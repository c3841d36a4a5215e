//! Running a solution on inputs that are cut from one test, until the time for that is up.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use crate::engine::Runnable;
use crate::engine::checker::check_given;
use crate::engine::data::Case;
use crate::exec::pool::Worker;
use crate::model::verdict::Verdict;
use crate::trials::{Budget, Outcome, RunPurpose, Trials};

pub struct Rerun {
    /// It neither crashed nor broke a limit.
    pub has_ended_well: bool,
    pub has_crashed: bool,
    pub output: Vec<u8>,
    pub stderr: Vec<u8>,
    pub has_read_all: bool,
}

/// Its methods give `None` once the time is up or the judge has failed, and [`Self::outcome`] tells which it was.
pub struct Reruns<'a> {
    worker: &'a mut Worker,
    trials: &'a Trials<'a>,
    runnable: &'a Runnable,
    pub budget: Budget<'a>,
    done: HashMap<blake3::Hash, Rc<Rerun>>,
    failure: Option<anyhow::Error>,
    /// A run was stopped early to save time, and might have ended well.
    was_hurried: bool,
}

impl<'a> Reruns<'a> {
    pub fn new(
        worker: &'a mut Worker,
        trials: &'a Trials,
        runnable: &'a Runnable,
        budget: Budget<'a>,
    ) -> Self {
        Self { worker, trials, runnable, budget, done: HashMap::new(), failure: None, was_hurried: false }
    }

    /// How a search that was made with these reruns has ended.
    pub fn outcome<T>(self, found: Option<T>) -> Result<Outcome<T>> {
        match (self.failure, found) {
            (Some(error), _) => Err(error),
            (None, Some(found)) => Ok(Outcome::Found(found)),
            (None, None) if self.was_hurried || self.budget.is_spent() => Ok(Outcome::OutOfTime),
            (None, None) => Ok(Outcome::Nothing),
        }
    }

    pub fn has_checker(&self) -> bool {
        !self.trials.prepared.problem().checkers.is_empty()
    }

    /// Does some work unless the search has ended, and keeps the judge's failure at it.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let may_go_on = self.failure.is_none() && !self.budget.is_spent();
        may_go_on.then(|| work(self))?.map_err(|error| self.failure = Some(error)).ok()
    }

    pub fn on(&mut self, input: Vec<u8>) -> Option<Rc<Rerun>> {
        let key = blake3::hash(&input);
        if !self.done.contains_key(&key) {
            let rerun = self.attempt(|reruns| reruns.run(&input))?;
            self.done.insert(key, Rc::new(rerun));
        }
        self.done.get(&key).cloned()
    }

    fn run(&mut self, input: &[u8]) -> Result<Rerun> {
        // A wrong cut can make a solution loop for ever, and must not use up all that is left.
        let purpose = RunPurpose::Probe(self.runnable.limits.time.min(self.budget.left() / 3));
        let judged = self.trials.run(self.worker, self.runnable, &self.trials.case(input), purpose)?;
        let verdict = judged.result.verdict;
        self.was_hurried |= verdict == Verdict::Tle;
        let is_whole = judged.output.size() <= self.budget.bytes;
        Ok(Rerun {
            has_ended_well: !verdict.is_failure() && is_whole,
            has_crashed: verdict == Verdict::Re,
            output: if is_whole { judged.output.head(self.budget.bytes)? } else { Vec::new() },
            stderr: judged.outcome.stderr,
            has_read_all: judged.input_read.is_none_or(|read| read == 0 || read >= input.len() as u64),
        })
    }

    /// A checker that fails on a piece of a test gives `None` too, since the piece may be cut wrongly.
    pub fn is_right(&mut self, input: Vec<u8>, output: &[u8], answer: &[u8]) -> Option<bool> {
        let trials = self.trials;
        if !self.has_checker() {
            // Where cases are set apart by blank lines, those belong to neither.
            return Some(
                trials.like.options.comparison.accepts(without_margins(answer), without_margins(output)),
            );
        }
        let case = Case { answer: Some(answer.to_vec().into()), ..trials.case(&input) };
        let check =
            |reruns: &mut Self| check_given(trials.prepared, reruns.worker, &case, &output.to_vec().into());
        let verdict = self.attempt(check)?.verdict;
        (verdict != Verdict::Je).then_some(verdict == Verdict::Ac)
    }
}

fn without_margins(mut text: &[u8]) -> &[u8] {
    while let [b'\n' | b'\r', rest @ ..] | [rest @ .., b'\n' | b'\r'] = text {
        text = rest;
    }
    text
}
