//! A solution in dialogue with an interactor.
//!
//! Who ended first can decide the verdict. So neither side sees the end of its input until the
//! other's exit is on record: what a side does on seeing it then always comes second.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::checker::Umpire;
use super::{Attempt, Case, Contestant, Manner, Referee, Ruling, limits};
use crate::cancel::Cancel;
use crate::exec::pool::Worker;
use crate::exec::relay::{Relay, Speaker, Stall, Watcher};
use crate::exec::{Attachments, RunOutcome, Spool, Stop};
use crate::model::verdict::Verdict;
use crate::units::show_duration;

const TICK: Duration = Duration::from_millis(10);
/// A solution that crashes on an interactor's last word can be gone before the interactor is. A
/// rejection that comes this soon, with no end of input to prompt it, counts as first.
const LAST_WORD: Duration = Duration::from_millis(100);

enum Ending {
    /// With the judge's own end of its stdout, which holds back the end of the interactor's input.
    Solution(Result<RunOutcome>, Spool),
    Interactor(Result<(RunOutcome, Ruling)>, Spool),
}

#[derive(Default)]
struct Record {
    solution: Option<Result<RunOutcome>>,
    interactor: Option<Result<(RunOutcome, Ruling)>>,
    interactor_was_first: bool,
    stall: Option<Stall>,
    too_much_output: bool,
}

/// What the umpire of a dialogue can see and do.
struct Controls<'a> {
    relay: &'a Relay,
    stop_solution: &'a Cancel,
    stop_interactor: &'a Cancel,
    output_limit: u64,
    /// How long the interactor may go on after the solution.
    patience: Duration,
}

impl Controls<'_> {
    fn follow(&self, endings: Receiver<Ending>) -> Record {
        let (mut record, mut watcher) = (Record::default(), Watcher::default());
        let (mut solution_ended, mut held_back) = (None::<Instant>, None);
        loop {
            match endings.recv_timeout(TICK) {
                Err(RecvTimeoutError::Disconnected) => return record,
                Err(RecvTimeoutError::Timeout) => {}
                Ok(Ending::Solution(outcome, its_stdout)) => {
                    let crashed = outcome
                        .as_ref()
                        .is_ok_and(|outcome| outcome.stopped.is_none() && !outcome.succeeded());
                    held_back = crashed.then_some(its_stdout);
                    (record.solution, solution_ended) = (Some(outcome), Some(Instant::now()));
                }
                Ok(Ending::Interactor(result, _its_stdout)) => {
                    let is_stopped = record.stall.is_some() || record.too_much_output;
                    record.interactor_was_first =
                        !is_stopped && (record.solution.is_none() || held_back.is_some());
                    if !result.as_ref().is_ok_and(|(_, ruling)| ruling.verdict == Verdict::Ac) {
                        self.stop_solution.raise();
                    }
                    record.interactor = Some(result);
                }
            }
            if self.relay.party(Speaker::Solution).bytes.load(Relaxed) > self.output_limit {
                record.too_much_output = true;
                self.stop_solution.raise();
            }
            match solution_ended.map(|ended| ended.elapsed()) {
                Some(since) if since > self.patience => self.stop_interactor.raise(),
                Some(since) if since > LAST_WORD => held_back = None,
                None if record.interactor.is_none() && record.stall.is_none() => {
                    match watcher.look(self.relay) {
                        Some(Stall::Closed(speaker)) => self.relay.party(speaker).hang_up(),
                        Some(stall) => {
                            record.stall = Some(stall);
                            self.stop_solution.raise();
                        }
                        None => {}
                    }
                }
                _ => {}
            }
        }
    }
}

impl Referee<'_> {
    pub(super) fn converse(
        &self,
        worker: &mut Worker,
        interactor: &Umpire,
        contestant: &Contestant,
        case: &Case,
        manner: Manner,
    ) -> Result<Attempt> {
        let solution_spec = self.solution_spec(worker, contestant, case, manner)?;
        let (Worker { solution: main, tools: side }, patience) = (worker, self.tool_time());
        let (files, log) = (self.files_for_umpire(side, case)?, Spool::create(side.new_path("log"))?);
        let mut interactor_spec =
            interactor.spec(side, case.test, &files, &log, patience + solution_spec.limits.wall * 10)?;
        interactor_spec
            .access
            .iter_mut()
            .for_each(|access| access.write_now.extend(log.path().map(Into::into)));

        let ((solution_in, to_solution), (from_solution, solution_out)) = (Spool::pipe()?, Spool::pipe()?);
        let ((interactor_in, to_interactor), (from_interactor, interactor_out)) =
            (Spool::pipe()?, Spool::pipe()?);
        let (relay, stop_solution, stop_interactor) =
            (&Relay::default(), &manner.cancel.child(), &manner.cancel.child());
        let (solution_ends, endings) = mpsc::channel();
        let interactor_ends = solution_ends.clone();
        let record = std::thread::scope(|scope| {
            scope.spawn(|| relay.carry(Speaker::Solution, from_solution, to_interactor));
            scope.spawn(|| relay.carry(Speaker::Interactor, from_interactor, to_solution));
            scope.spawn(move || {
                let pid = Some(&relay.party(Speaker::Solution).pid);
                let outcome = main.run(
                    solution_spec,
                    &Attachments { stdin: &solution_in, stdout: &solution_out, cancel: stop_solution, pid },
                );
                drop(solution_in);
                _ = solution_ends.send(Ending::Solution(outcome, solution_out));
            });
            scope.spawn(move || {
                let pid = Some(&relay.party(Speaker::Interactor).pid);
                let outcome = side.run(
                    interactor_spec,
                    &Attachments {
                        stdin: &interactor_in,
                        stdout: &interactor_out,
                        cancel: stop_interactor,
                        pid,
                    },
                );
                drop(interactor_in);
                let ruled = outcome.map(|outcome| {
                    let ruling = interactor.ruling(side, &outcome, &[], patience);
                    (outcome, ruling)
                });
                _ = interactor_ends.send(Ending::Interactor(ruled, interactor_out));
            });
            Controls {
                relay,
                stop_solution,
                stop_interactor,
                output_limit: contestant.limits.output,
                patience,
            }
            .follow(endings)
        });
        manner.cancel.check()?;

        let mut outcome = record.solution.context("the solution's thread failed")??;
        let (its_outcome, its_ruling) = record.interactor.context("the interactor's thread failed")??;
        let rejected_first = its_ruling.verdict == Verdict::Wa && record.interactor_was_first;
        if record.too_much_output && !rejected_first {
            outcome.stopped = Some(Stop::Output);
        }
        let ruling = match record.stall {
            _ if its_ruling.verdict == Verdict::Je || rejected_first => its_ruling,
            Some(Stall::BothReading) => Ruling::plain(
                Verdict::Tle,
                "both sides wait to read, so the dialogue cannot go on\nhint: flush the output after each query, and end the query's line",
            ),
            Some(_) => Ruling::plain(
                Verdict::Tle,
                "both sides wait to write: the solution does not read the replies",
            ),
            None => match limits::failure(&outcome, contestant, manner.explain) {
                Some(mut failure) if matches!(outcome.stopped, Some(Stop::Idle | Stop::Wall)) => {
                    failure.message += &format!(
                        "\nthe interactor used {}; was the output flushed?",
                        show_duration(its_outcome.time())
                    );
                    failure
                }
                failure => failure.unwrap_or(its_ruling),
            },
        };
        Ok(Attempt { outcome, output: log, dialogue: relay.last_lines(), ruling: Some(ruling) })
    }
}
