//! Running a solution on inputs that are cut from one test, until the time for that is up.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Instant;

use super::SIZE_LIMIT;
use crate::engine::attempt::Attempt;
use crate::engine::checker::check_given;
use crate::engine::data::Case;
use crate::engine::run_test::run_test;
use crate::engine::{Prepared, Runnable};
use crate::exec::pool::Worker;
use crate::model::Test;
use crate::model::verdict::Verdict;

pub struct Rerun {
    /// It neither crashed nor broke a limit.
    pub has_ended_well: bool,
    pub has_crashed: bool,
    pub output: Vec<u8>,
    pub stderr: Vec<u8>,
    pub has_read_all: bool,
}

/// Each of its methods gives none once the time is up, or if the judge or the checker fails.
pub struct Reruns<'a> {
    worker: &'a mut Worker,
    prepared: &'a Prepared<'a>,
    runnable: &'a Runnable,
    test: &'a Test,
    pub deadline: Instant,
    done: HashMap<blake3::Hash, Rc<Rerun>>,
}

impl<'a> Reruns<'a> {
    pub fn new(
        worker: &'a mut Worker,
        prepared: &'a Prepared,
        runnable: &'a Runnable,
        test: &'a Test,
        deadline: Instant,
    ) -> Self {
        Self { worker, prepared, runnable, test, deadline, done: HashMap::new() }
    }

    pub fn has_checker(&self) -> bool {
        !self.prepared.problem().checkers.is_empty()
    }

    pub fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    pub fn on(&mut self, input: Vec<u8>) -> Option<Rc<Rerun>> {
        let key = blake3::hash(&input);
        if let Some(done) = self.done.get(&key) {
            return Some(done.clone());
        }

        // A wrong cut can make a solution loop for ever, and must not use up all that is left.
        let left = self.deadline.checked_duration_since(Instant::now())?;
        let runnable = self.runnable.with_time_limit(self.runnable.limits.time.min(left / 3));
        let size = input.len() as u64;
        let case = Case { test: self.test, input: input.into(), answer: None };
        let attempt = Attempt::new(self.prepared, &runnable, &case).unchecked();
        let judged =
            run_test(self.worker, Attempt { measures_reading: true, patient: false, ..attempt }).ok()?;

        let verdict = judged.result.verdict;
        let is_whole = judged.output.size() <= SIZE_LIMIT;
        let rerun = Rc::new(Rerun {
            has_ended_well: !verdict.is_failure() && is_whole,
            has_crashed: verdict == Verdict::Re,
            output: if is_whole { judged.output.head(SIZE_LIMIT).ok()? } else { Vec::new() },
            stderr: judged.outcome.stderr,
            has_read_all: judged.input_read.is_none_or(|read| read == 0 || read >= size),
        });
        self.done.insert(key, rerun.clone());
        Some(rerun)
    }

    pub fn is_right(&mut self, input: Vec<u8>, output: &[u8], answer: &[u8]) -> Option<bool> {
        if !self.has_checker() {
            // Where cases are set apart by blank lines, those belong to neither.
            return Some(
                self.test.options.comparison.accepts(without_margins(answer), without_margins(output)),
            );
        }
        if self.is_out_of_time() {
            return None;
        }
        let case = Case { test: self.test, input: input.into(), answer: Some(answer.to_vec().into()) };
        match check_given(self.prepared, self.worker, &case, &output.to_vec().into()).ok()?.verdict {
            Verdict::Je => None,
            verdict => Some(verdict == Verdict::Ac),
        }
    }
}

fn without_margins(mut text: &[u8]) -> &[u8] {
    while let [b'\n' | b'\r', rest @ ..] | [rest @ .., b'\n' | b'\r'] = text {
        text = rest;
    }
    text
}
