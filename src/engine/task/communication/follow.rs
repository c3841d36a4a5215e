//! Following a manager and its processes to their ends, and telling whose word counts.
//!
//! A process's failure beats the manager's verdict, as in CMS. Where the judge opens the pipes, it also
//! knows who ended first: the manager sees the end of a process's output only once that is on record. A
//! rejection that came first then stands, whatever the process does on being left alone.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::cancel::Cancel;
use crate::engine::attempt::Attempt;
use crate::engine::task::interactive::{GRACE, LONGEST_GRACE, TICK};
use crate::engine::task::processes::{self, has_crashed, has_only_waited};
use crate::exec::fifo::Fifo;
use crate::exec::talkers::{Pace, Talker, Wait};
use crate::exec::{RunOutcome, Spool, Stop, Stopwatch};
use crate::model::cause::{Cause, CheckerFault, Remark};
use crate::model::decision::Decision;
use crate::model::task::{Communication, Pipes, Role};
use crate::model::verdict::Verdict;

/// How long a manager is waited for when only its message is still of interest.
const LAST_WORD: Duration = Duration::from_millis(500);

pub struct Link {
    pub to_manager: Fifo,
    pub from_manager: Fifo,
    pub process: Talker,
}

pub struct Conversation<'a> {
    pub attempt: &'a Attempt<'a>,
    pub task: &'a Communication,
    pub links: Vec<Link>,
    pub manager: Talker,
    pub stop_manager: Cancel,
    pub stop_processes: Cancel,
}

pub enum News {
    /// A process has started. The judge's own handle on its stdout comes along, if there is one.
    Started(usize, Option<Arc<Spool>>),
    Process(usize, Result<RunOutcome>),
    Manager(Result<(RunOutcome, Decision)>),
}

#[derive(Clone)]
enum Process {
    Awaited,
    Running(Option<Arc<Spool>>),
    /// The process's stdout is held open while the manager may still end first.
    Crashed {
        _stdout: Arc<Spool>,
    },
    Ended,
}

#[derive(Default)]
pub struct Record {
    processes: Vec<Process>,
    /// The runs are in the order in which they ended.
    runs: Vec<(usize, RunOutcome)>,
    manager: Option<(RunOutcome, Decision)>,
    manager_was_first: bool,
    /// This times how long ago the first process failed, and says whether that process only waited.
    failure: Option<(Stopwatch, bool)>,
    deadlock: Option<Wait>,
    error: Option<anyhow::Error>,
}

impl Conversation<'_> {
    pub fn follow(&self, news: Receiver<News>) -> Record {
        let mut record = Record { processes: vec![Process::Awaited; self.links.len()], ..Record::default() };
        let mut manager_has_ended = false;
        let mut alone = Stopwatch::start();
        let mut pace = Pace::default();
        loop {
            match news.recv_timeout(TICK) {
                Err(RecvTimeoutError::Disconnected) => return record,
                Err(RecvTimeoutError::Timeout) => {}
                Ok(News::Started(index, stdout)) => record.processes[index] = Process::Running(stdout),
                Ok(News::Process(index, result)) => self.note_process(&mut record, index, result),
                Ok(News::Manager(result)) => {
                    manager_has_ended = true;
                    self.note_manager(&mut record, result);
                }
            }

            let mut talkers = vec![&self.manager];
            for (link, process) in self.links.iter().zip(&record.processes) {
                let has_ended = matches!(process, Process::Crashed { .. } | Process::Ended);
                link.to_manager.look(has_ended || manager_has_ended);
                link.from_manager.look(has_ended || manager_has_ended);
                if has_ended {
                    link.from_manager.drain();
                } else if let Process::Running(_) = process {
                    talkers.push(&link.process);
                }
            }
            if talkers.len() > 1 {
                alone = Stopwatch::start();
            }
            // A process that has only just ended, or has yet to start, may still wake the manager.
            let is_settled = record
                .processes
                .iter()
                .all(|process| matches!(process, Process::Running(_) | Process::Ended));
            if let Some(wait) = pace.look(if manager_has_ended { &[] } else { &talkers })
                && is_settled
                && talkers.len() > 1
                && record.failure.is_none()
            {
                record.deadlock = Some(wait);
            }

            self.wind_up(&mut record);
            if record.error.is_some()
                || record.deadlock.is_some()
                || alone.elapsed() > self.attempt.prepared.problem().tool_time()
            {
                self.stop_manager.raise();
                self.stop_processes.raise();
            }
        }
    }

    fn note_process(&self, record: &mut Record, index: usize, result: Result<RunOutcome>) {
        let before = std::mem::replace(&mut record.processes[index], Process::Ended);
        let Ok(outcome) = result.map_err(|error| record.error.get_or_insert(error)) else { return };
        let has_failed = outcome.stopped != Some(Stop::Cancelled) && self.attempt.failure(&outcome).is_some();
        if has_failed && record.failure.is_none() {
            record.failure = Some((Stopwatch::start(), has_only_waited(&outcome)));
            if let (Process::Running(Some(stdout)), true) = (before, has_crashed(&outcome)) {
                record.processes[index] = Process::Crashed { _stdout: stdout };
            }
        }
        record.runs.push((index, outcome));
    }

    fn note_manager(&self, record: &mut Record, result: Result<(RunOutcome, Decision)>) {
        let is_held = record.processes.iter().any(|process| matches!(process, Process::Crashed { .. }));
        record.manager_was_first = record.failure.is_none() || is_held;
        match result {
            Ok((outcome, decision)) => {
                let settles = decision.verdict == Verdict::Wa && self.task.pipes == Pipes::Stdio;
                if settles || decision.verdict == Verdict::Je {
                    self.stop_processes.raise();
                }
                record.manager = Some((outcome, decision));
            }
            Err(error) => _ = record.error.get_or_insert(error),
        }
    }

    /// After a process has failed, ends the others. If it only waited, the manager may be the one that hangs.
    fn wind_up(&self, record: &mut Record) {
        let Some((stopwatch, has_only_waited)) = &mut record.failure else { return };
        let since = stopwatch.elapsed();
        if let Some(crashed) = record.processes.iter_mut().find(|it| matches!(it, Process::Crashed { .. })) {
            if since < GRACE || (since < LONGEST_GRACE && self.manager.is_at_work()) {
                return;
            }
            *crashed = Process::Ended;
        }
        self.stop_processes.raise();
        if since > LAST_WORD && !*has_only_waited {
            self.stop_manager.raise();
        }
    }
}

impl Record {
    /// Returns the solution's outcome, and the verdict of the whole conversation.
    pub fn decide(self, attempt: &Attempt, task: &Communication) -> Result<(RunOutcome, Decision)> {
        if let Some(error) = self.error {
            return Err(error);
        }
        let (manager, mut by_manager) = self.manager.context("the manager's thread failed")?;
        let (outcome, failure) = processes::combine(attempt, &self.runs)?;
        if self.deadlock == Some(Wait::ToOpen) {
            return Ok((outcome, Decision::new(Verdict::Tle, Cause::BothOpening)));
        }
        if self.deadlock.is_some() {
            let mut deadlock = Decision::new(Verdict::Tle, Cause::BothReading);
            deadlock.explanation.remarks.extend([Remark::FlushHint, Remark::ManagerMustFlush]);
            return Ok((outcome, deadlock));
        }
        let Some(mut failure) = failure else { return Ok((outcome, by_manager)) };

        let hangs = manager.stopped.is_some() && has_only_waited(&outcome);
        if hangs
            || (task.pipes == Pipes::Stdio && self.manager_was_first && by_manager.verdict != Verdict::Ac)
        {
            return Ok((outcome, by_manager));
        }
        // Either crash may be the cause of the other.
        if task.pipes == Pipes::Named && has_crashed(&manager) && has_crashed(&outcome) {
            by_manager.explanation.remarks.push(Remark::SolutionEnded(outcome.exit));
            return Ok((outcome, by_manager));
        }

        let explanation = &mut failure.explanation;
        if let Some(Cause::Idle { wall_limit, .. } | Cause::StoppedAtWallLimit { wall_limit, .. }) =
            &mut explanation.cause
        {
            *wall_limit *= task.processes as u32;
            explanation.remarks.push(Remark::PartnerUsed(Role::Manager, manager.time()));
        } else if let Some(
            Cause::Rejected { message, .. }
            | Cause::CheckerFault { fault: CheckerFault::GaveUp(message), .. },
        ) = by_manager.explanation.cause
            && task.pipes == Pipes::Named
            && !message.is_empty()
        {
            explanation.remarks.push(Remark::ManagerSaid(message));
        }
        Ok((outcome, failure))
    }
}
