//! A solution in dialogue with an interactor.
//!
//! Who ended first can decide the verdict. So neither side sees the end of its input until the
//! other's exit is on record: what a side does on seeing it then always comes second.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::Scope;
use std::time::Duration;

use anyhow::{Context, Result};

use super::processes::{has_crashed, has_only_waited};
use super::tester;
use crate::cancel::Cancel;
use crate::engine::attempt::{Attempt, Execution};
use crate::engine::checker::Call;
use crate::exec::pool::{Slot, Worker};
use crate::exec::relay::{DialogueLine, Relay, Speaker, Stall, Watcher};
use crate::exec::{Attachments, RunOutcome, RunSpec, Spool, Stop, Stopwatch};
use crate::model::cause::{Cause, Remark};
use crate::model::decision::Decision;
use crate::model::task::{Checker, Protocol, Role};
use crate::model::verdict::Verdict;

pub(super) const TICK: Duration = Duration::from_millis(10);
/// A solution that crashes on an interactor's last message can be gone before the interactor is. A
/// rejection that comes this soon, with no end of input to prompt it, counts as first.
pub(super) const GRACE: Duration = Duration::from_millis(100);
/// An interactor that is still at work, as on a busy machine, has this long.
pub(super) const LONGEST_GRACE: Duration = Duration::from_secs(5);

pub(super) fn execute(worker: &mut Worker, attempt: &Attempt, interactor: &Checker) -> Result<Execution> {
    let solution_spec = attempt.set_up(&mut worker.solution)?;
    let call = Call::new(attempt.prepared, &mut worker.tools, Role::Interactor, interactor, attempt.case)?;
    let log = Spool::create(worker.tools.new_path("log"))?;
    let patience = attempt.prepared.problem().tool_time();
    let mut interactor_spec =
        call.spec(&mut worker.tools, &log, patience + solution_spec.limits.wall * 10)?;
    if let Some(access) = &mut interactor_spec.access {
        access.write_now.extend(log.path().map(Into::into));
    }

    let decide = |slot: &Slot, outcome: &RunOutcome, last_lines: &dyn Fn() -> Vec<u8>| {
        call.decision(slot, outcome, &[], last_lines)
    };
    let mut other_side = OtherSide { spec: interactor_spec, decide: &decide, marks_its_end: false };
    if let Protocol::AtcoderTester { takes_input_path } = interactor.protocol {
        tester::put_under_host(&mut other_side.spec, takes_input_path)?;
        other_side.marks_its_end = true;
    }
    converse(worker, attempt, solution_spec, other_side, log)
}

/// The program that a solution talks to.
pub(super) struct OtherSide<'a> {
    pub spec: RunSpec,
    pub decide: &'a Decide<'a>,
    /// The program ends the solution's input with a byte, and not by closing a pipe.
    pub marks_its_end: bool,
}

/// Reads the other side's verdict from the slot where it ran, its outcome, and the solution's last lines.
type Decide<'a> = dyn Fn(&Slot, &RunOutcome, &dyn Fn() -> Vec<u8>) -> Decision + Sync + 'a;

/// `log` is what the other side writes for a checker.
pub(super) fn converse(
    worker: &mut Worker,
    attempt: &Attempt,
    solution: RunSpec,
    other_side: OtherSide,
    log: Spool,
) -> Result<Execution> {
    let dialogue = Dialogue {
        attempt,
        relay: Relay::new(other_side.marks_its_end),
        stop_solution: attempt.cancel.child(),
        stop_interactor: attempt.cancel.child(),
    };
    let record = dialogue.hold(worker, solution, other_side)?;
    attempt.cancel.check()?;

    let lines = record.lines_at_stall.clone().unwrap_or_else(|| dialogue.relay.last_lines());
    let (outcome, decision) = record.decide(attempt)?;
    Ok(Execution { outcome, output: log, dialogue: lines, decision: Some(decision), input_read: None })
}

struct Dialogue<'a> {
    attempt: &'a Attempt<'a>,
    relay: Relay,
    stop_solution: Cancel,
    stop_interactor: Cancel,
}

/// Each ending comes with the judge's own end of that program's stdout. Until that is dropped, the other program does
/// not see the end of its input.
enum Ending {
    Solution(Result<RunOutcome>, Spool),
    Interactor(Result<(RunOutcome, Decision)>, Spool),
}

#[derive(Default)]
struct Record {
    solution: Option<Result<RunOutcome>>,
    interactor: Option<Result<(RunOutcome, Decision)>>,
    interactor_was_first: bool,
    stall: Option<Stall>,
    /// The lines are taken at a stall, since what is said later only answers the judge's ending of the dialogue.
    lines_at_stall: Option<Vec<DialogueLine>>,
    too_much_output: bool,
}

impl Dialogue<'_> {
    /// Runs both programs to their ends.
    fn hold(&self, worker: &mut Worker, solution: RunSpec, other_side: OtherSide) -> Result<Record> {
        let OtherSide { spec: interactor, decide, .. } = other_side;
        let Worker { solution: solution_slot, tools: interactor_slot } = worker;
        let (solution_in, to_solution) = Spool::pipe()?;
        let (from_solution, solution_out) = Spool::pipe()?;
        let (interactor_in, to_interactor) = Spool::pipe()?;
        let (from_interactor, interactor_out) = Spool::pipe()?;
        let (solution_ends, endings) = mpsc::channel();
        let interactor_ends = solution_ends.clone();

        std::thread::scope(|scope| {
            // Should a thread not start, its pipes are closed, and the others end at that.
            let start_all = || {
                start(scope, || self.relay.carry(Speaker::Solution, from_solution, to_interactor))?;
                start(scope, || self.relay.carry(Speaker::Interactor, from_interactor, to_solution))?;
                start(scope, move || {
                    let outcome =
                        self.run(Speaker::Solution, solution_slot, solution, solution_in, &solution_out);
                    _ = solution_ends.send(Ending::Solution(outcome, solution_out));
                })?;
                start(scope, move || {
                    let speaker = Speaker::Interactor;
                    let outcome =
                        self.run(speaker, interactor_slot, interactor, interactor_in, &interactor_out);
                    let decided = outcome.map(|outcome| {
                        let decision = decide(interactor_slot, &outcome, &|| self.solutions_last_lines());
                        (outcome, decision)
                    });
                    _ = interactor_ends.send(Ending::Interactor(decided, interactor_out));
                })
            };
            if let Err(error) = start_all() {
                self.stop_solution.raise();
                return Err(error);
            }
            Ok(self.follow(endings))
        })
    }

    fn solutions_last_lines(&self) -> Vec<u8> {
        let own = self.relay.last_lines().into_iter().filter(|line| line.from == Speaker::Solution);
        own.map(|line| line.text).collect::<Vec<_>>().join("\n").into()
    }

    /// Runs one of the two programs, and closes `stdin` as soon as it has ended.
    fn run(
        &self,
        speaker: Speaker,
        slot: &mut Slot,
        spec: RunSpec,
        stdin: Spool,
        stdout: &Spool,
    ) -> Result<RunOutcome> {
        let cancel = match speaker {
            Speaker::Solution => &self.stop_solution,
            Speaker::Interactor => &self.stop_interactor,
        };
        let pid = Some(self.relay.ids(speaker));
        slot.run(spec, &Attachments { stdin: &stdin, stdout, cancel, pid })
    }

    fn follow(&self, endings: Receiver<Ending>) -> Record {
        let mut record = Record::default();
        let mut watcher = Watcher::default();
        let mut solution_ended = None::<Stopwatch>;
        // The stdout of a solution that crashed, while the interactor may still come first.
        let mut held_open = None;
        loop {
            match endings.recv_timeout(TICK) {
                Err(RecvTimeoutError::Disconnected) => return record,
                Err(RecvTimeoutError::Timeout) => {}
                Ok(Ending::Solution(outcome, stdout)) => {
                    if outcome.as_ref().is_ok_and(has_crashed) {
                        held_open = Some(stdout);
                    }
                    record.solution = Some(outcome);
                    solution_ended = Some(Stopwatch::start());
                }
                Ok(Ending::Interactor(result, _stdout)) => {
                    let is_stopped = record.stall.is_some() || record.too_much_output;
                    record.interactor_was_first =
                        !is_stopped && (record.solution.is_none() || held_open.is_some());
                    if !result.as_ref().is_ok_and(|(_, decision)| decision.verdict == Verdict::Ac) {
                        self.stop_solution.raise();
                    }
                    record.interactor = Some(result);
                }
            }

            if self.relay.party(Speaker::Solution).bytes.load(Relaxed) > self.attempt.runnable.limits.output {
                record.too_much_output = true;
                self.stop_solution.raise();
            }
            if let Some(stopwatch) = &mut solution_ended {
                let since = stopwatch.elapsed();
                if since > self.attempt.prepared.problem().tool_time() {
                    self.stop_interactor.raise();
                } else if held_open.is_some()
                    && since > GRACE
                    && (since > LONGEST_GRACE || !watcher.interactor_is_at_work(&self.relay))
                {
                    held_open = None;
                }
            } else if record.interactor.is_none() && record.stall.is_none() {
                match watcher.look(&self.relay) {
                    Some(Stall::Closed(speaker)) => self.relay.party(speaker).hang_up(),
                    Some(stall) => {
                        record.stall = Some(stall);
                        record.lines_at_stall = Some(self.relay.last_lines());
                        self.stop_solution.raise();
                    }
                    None => {}
                }
            }
        }
    }
}

pub(super) fn start<'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() + Send + 'scope,
) -> Result<()> {
    let started = std::thread::Builder::new().spawn_scoped(scope, work);
    started.context("cannot start a thread; raise `ulimit -u`, or lower --jobs")?;
    Ok(())
}

impl Record {
    /// Returns the solution's outcome, and the verdict of the whole dialogue.
    fn decide(self, attempt: &Attempt) -> Result<(RunOutcome, Decision)> {
        let mut outcome = self.solution.context("the solution's thread failed")??;
        let (interactor, by_interactor) = self.interactor.context("the interactor's thread failed")??;
        let rejected_first = by_interactor.verdict == Verdict::Wa && self.interactor_was_first;
        if self.too_much_output && !rejected_first {
            outcome.stopped = Some(Stop::Output);
        }

        // After a stall or a failure, the interactor's input ended in mid-dialogue, and it need not be ready for that.
        // An interactor that had to be stopped, though, may be what the solution was waiting for.
        let failure = attempt.failure(&outcome);
        let was_cut_off = self.stall.is_some()
            || (failure.is_some() && !self.interactor_was_first && interactor.stopped.is_none());

        let decision = if rejected_first || (by_interactor.verdict == Verdict::Je && !was_cut_off) {
            by_interactor
        } else if matches!(self.stall, Some(Stall::BothReading)) {
            let mut deadlock = Decision::new(Verdict::Tle, Cause::BothReading);
            if self.lines_at_stall.is_some_and(|lines| lines.is_empty()) {
                deadlock.explanation.remarks.push(Remark::NothingSaid);
            }
            deadlock.explanation.remarks.push(Remark::FlushHint);
            deadlock
        } else if self.stall.is_some() {
            Decision::new(Verdict::Tle, Cause::BothWriting)
        } else if let Some(mut failure) = failure {
            if has_only_waited(&outcome) {
                failure.explanation.remarks.push(Remark::PartnerUsed(Role::Interactor, interactor.time()));
            }
            failure
        } else {
            by_interactor
        };
        Ok((outcome, decision))
    }
}
