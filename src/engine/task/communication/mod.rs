//! Copies of a solution that talk to a manager, each through two named pipes and in a sandbox of its own.

mod follow;

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use anyhow::Result;

use super::interactive::start;
use crate::engine::attempt::{Attempt, Execution};
use crate::engine::{checker, tools};
use crate::exec::fifo::Fifo;
use crate::exec::pool::{Slot, Worker};
use crate::exec::talkers::Talker;
use crate::exec::{Attachments, RunOutcome, RunSpec, Spool};
use crate::model::decision::Decision;
use crate::model::task::{Communication, Pipes};
use follow::{Conversation, Link, News};

/// Some managers read the test from this file, and not from stdin.
const INPUT_FILE: &str = "input.txt";

pub fn execute(worker: &mut Worker, attempt: &Attempt, task: &Communication) -> Result<Execution> {
    let Worker { solution: first_slot, tools: manager_slot } = worker;
    let mut links = Vec::new();
    for _ in 0..task.processes {
        links.push(Link {
            to_manager: Fifo::create(manager_slot.new_path("to-manager"))?,
            from_manager: Fifo::create(manager_slot.new_path("from-manager"))?,
            process: Talker::default(),
        });
    }
    let conversation = &Conversation {
        attempt,
        task,
        links,
        manager: Talker::default(),
        stop_manager: attempt.cancel.child(),
        stop_processes: attempt.cancel.child(),
    };
    let output = Spool::create(manager_slot.new_path("out"))?;

    let (sender, news) = mpsc::channel();
    let record = std::thread::scope(|scope| {
        let (output, from_manager) = (&output, sender.clone());
        start(scope, move || {
            _ = from_manager.send(News::Manager(conversation.run_manager(manager_slot, output)));
        })?;
        let mut first_slot = Some(first_slot);
        for index in 0..task.processes {
            let (own_slot, from_process) = (first_slot.take(), sender.clone());
            let started = start(scope, move || {
                let run = |slot: &mut Slot| conversation.run_process(index, slot, &from_process);
                let report = |slot: &mut Slot| _ = from_process.send(News::Process(index, run(slot)));
                match own_slot {
                    Some(slot) => report(slot),
                    None => {
                        attempt.prepared.session().pool.with_worker(|worker| report(&mut worker.solution))
                    }
                }
            });
            if let Err(error) = started {
                _ = sender.send(News::Process(index, Err(error)));
            }
        }
        drop(sender);
        anyhow::Ok(conversation.follow(news))
    })?;
    attempt.cancel.check()?;

    let (outcome, decision) = record.decide(attempt, task)?;
    Ok(Execution { outcome, output, dialogue: Vec::new(), decision: Some(decision), input_read: None })
}

impl Conversation<'_> {
    fn run_manager(&self, slot: &mut Slot, output: &Spool) -> Result<(RunOutcome, Decision)> {
        let Self { attempt, task, links, .. } = self;
        let prepared = attempt.prepared;
        let program = prepared.tool(&task.manager)?;
        let time =
            prepared.problem().tool_time() + attempt.runnable.limits.wall() * task.processes as u32 * 10;
        let mut spec = tools::run_spec(program, &[], time, Vec::new());
        for link in links {
            grant(&mut spec, [&link.to_manager, &link.from_manager], Pipes::Named);
        }
        slot.provide(INPUT_FILE, attempt.case.input.reader()?)?;

        let stdin = attempt.case.input.as_stdin()?;
        let pid = Some(self.manager.talking_to(&links[0].process));
        let outcome =
            slot.run(spec, &Attachments { stdin: &stdin, stdout: output, cancel: &self.stop_manager, pid })?;
        let decision = checker::of_manager(prepared, program, slot, &outcome, output)?;
        Ok((outcome, decision))
    }

    fn run_process(&self, index: usize, slot: &mut Slot, sender: &Sender<News>) -> Result<RunOutcome> {
        let Self { attempt, task, links, .. } = self;
        let link = &links[index];
        let mut spec = attempt.set_up(slot)?;
        // Each process may have to wait for all the others.
        spec.limits.wall *= task.processes as u32;
        grant(&mut spec, [&link.from_manager, &link.to_manager], task.pipes);
        if task.processes > 1 || attempt.prepared.problem().policies.indexes_lone_process {
            spec.command.push(index.to_string());
        }

        let (stdin, stdout) = match task.pipes {
            Pipes::Named => (Spool::empty()?, Spool::empty()?),
            // If the judge opens the pipes in this order, the manager may open its ends in either order.
            Pipes::Stdio => {
                let stdout = link.to_manager.open_to_write()?;
                (link.from_manager.open_to_read()?.into(), stdout.into())
            }
        };
        let stdout = Arc::new(stdout);
        let held = (task.pipes == Pipes::Stdio).then(|| stdout.clone());
        _ = sender.send(News::Started(index, held));
        let pid = Some(link.process.talking_to(&self.manager));
        slot.run(spec, &Attachments { stdin: &stdin, stdout: &stdout, cancel: &self.stop_processes, pid })
    }
}

/// Lets a program open two pipes, and tells it of them if it is to do so itself.
fn grant(spec: &mut RunSpec, fifos: [&Fifo; 2], pipes: Pipes) {
    for fifo in fifos {
        if pipes == Pipes::Named {
            spec.command.push(fifo.path().display().to_string());
        }
        if let Some(access) = &mut spec.access {
            access.write_now.push(fifo.path().into());
        }
    }
}
