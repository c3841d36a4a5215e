//! Problems whose checker may have the solution run again, on an input that it writes.

use std::time::Duration;

use anyhow::Result;

use super::data::Data;
use super::tools;
use crate::exec::RunOutcome;
use crate::exec::pool::Slot;
use crate::files;
use crate::model::cause::{Cause, CheckerFault};
use crate::model::decision::Decision;
use crate::model::task::Role;

const NEXT_INPUT_FILE: &str = "nextpass.in";

pub struct Passes {
    most: Option<u32>,
    done: u32,
    slowest: Option<Duration>,
    largest: Option<u64>,
}

pub enum Next {
    Pass(Data),
    Done(Decision),
}

impl Passes {
    pub fn new(most: Option<u32>) -> Self {
        Self { most, done: 0, slowest: None, largest: None }
    }

    /// Says what follows a pass that was checked in `slot`. The pass's `outcome` gets the worst figures so far.
    pub fn next(&mut self, slot: &Slot, outcome: &mut RunOutcome, mut decision: Decision) -> Result<Next> {
        let Some(most) = self.most else { return Ok(Next::Done(decision)) };
        self.done += 1;
        self.slowest = self.slowest.max(outcome.cpu);
        self.largest = self.largest.max(outcome.memory);
        outcome.cpu = self.slowest;
        outcome.memory = self.largest;

        if let Some(path) = slot.written_file(NEXT_INPUT_FILE) {
            if matches!(decision.explanation.cause, Some(Cause::Rejected { .. })) {
                decision = Decision::fault(Role::Validator, CheckerFault::RejectedYetAskedForPass);
            } else if !decision.verdict.is_failure() && self.done == most {
                decision = Decision::fault(Role::Validator, CheckerFault::TooManyPasses(most));
            } else if !decision.verdict.is_failure() {
                let input = files::read_bounded(&path, tools::OUTPUT_LIMIT)?;
                files::remove(&path)?;
                return Ok(Next::Pass(input.into()));
            }
        }
        if decision.verdict.is_failure() {
            decision.explanation.pass = Some(self.done);
        }
        Ok(Next::Done(decision))
    }
}
