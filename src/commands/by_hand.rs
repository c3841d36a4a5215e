//! `judge run --by-hand`: the user plays the other side of one solution's dialogue.

use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};

use crate::discover::Tests;
use crate::engine::attempt::Attempt;
use crate::engine::judging;
use crate::engine::schedule::Job;
use crate::engine::scope::Scope;
use crate::engine::task::by_hand;
use crate::engine::{Prepared, Runnable, kept, prepare};
use crate::exec::Spool;
use crate::model::dialogue::{self, Direction};
use crate::model::events::{Events, Status};
use crate::model::results::{Run, TestResult};
use crate::model::task::Task;
use crate::model::verdict::Verdict;
use crate::sync::lock;
use crate::units::MIB;

/// Far more than a person reads, and an endless loop ends soon.
const OUTPUT_LIMIT: u64 = MIB;

pub struct PlayedByHand {
    pub run: Run,
    /// The dialogue's file in the cache, and the place from which it would be replayed.
    pub kept: Option<(PathBuf, PathBuf)>,
}

/// What has been said, as a `.interaction` file has it.
#[derive(Default)]
struct Transcript {
    text: Vec<u8>,
    /// Who is in the middle of a line.
    speaking: Option<Direction>,
}

impl Transcript {
    fn add(&mut self, direction: Direction, message: &[u8]) {
        for piece in message.split_inclusive(|&byte| byte == b'\n') {
            if self.speaking != Some(direction) {
                self.end_line();
                self.text.extend(format!("{} ", direction.sign()).bytes());
            }
            self.text.extend(piece);
            self.speaking = (!piece.ends_with(b"\n")).then_some(direction);
        }
    }

    fn end_line(&mut self) {
        if self.speaking.take().is_some() {
            self.text.push(b'\n');
        }
    }
}

pub fn run(scope: &Scope, events: &Events) -> Result<PlayedByHand> {
    let session = scope.open(events)?;
    let mut problem = session.targets(&scope.targets, Tests::Optional)?.only_problem()?;
    let is_replayable = matches!(problem.task, Task::Replayed) || problem.tests.is_empty();
    let place = problem.tests_folder().filter(|_| is_replayable).and_then(|folder| {
        (1..)
            .map(|number| folder.join(format!("{number}.{}", dialogue::EXTENSION)))
            .find(|path| !path.exists())
    });
    problem.task = Task::Replayed;
    problem.try_on(kept::bytes(session.cache(), "in", b"")?, None, None);
    problem.tests[0].name = "your dialogue".into();

    scope.selection.check(&session)?;
    let choice = scope.selection.apply_to(&session, problem);
    if choice.solutions.len() != 1 {
        bail!(
            "--by-hand talks to one solution, but there are {}; name its file, or use -s",
            choice.solutions.len()
        );
    }
    let prepared = prepare::one(&session, choice, events)?;
    let job = Job::new(&prepared, &prepared.submissions()[0]);

    let transcript = Arc::new(Mutex::new(Transcript::default()));
    let results = match &job.runnable {
        Some(runnable) => vec![play(&prepared, runnable, &transcript, events)?],
        None => Vec::new(),
    };
    let mut run = session.pool.with_worker(|worker| job.summarise(&mut worker.tools, results));
    run.ok = run.verdict == Verdict::Ran;
    if let Some(error) = judging::judge_error(&run) {
        bail!(error.message);
    }

    let mut transcript = lock(&transcript);
    transcript.end_line();
    let kept = match place {
        Some(place) if run.ok && !transcript.text.is_empty() => {
            Some((kept::bytes(session.cache(), dialogue::EXTENSION, &transcript.text)?, place))
        }
        _ => None,
    };
    Ok(PlayedByHand { run, kept })
}

fn play(
    prepared: &Prepared,
    runnable: &Runnable,
    transcript: &Arc<Mutex<Transcript>>,
    events: &Events,
) -> Result<TestResult> {
    let (solution_in, to_solution) = Spool::pipe()?;
    let (from_solution, solution_out) = Spool::pipe()?;
    let mut runnable = runnable.clone();
    runnable.limits.output = runnable.limits.output.min(OUTPUT_LIMIT);
    let case = prepared.case(&prepared.problem().tests[0])?;
    let too_much_output = prepared.session().cancel().child();
    let attempt = Attempt { cancel: &too_much_output, ..Attempt::new(prepared, &runnable, &case) };

    events.status(Status::AwaitingDialogue);
    // Never joined: it may wait for a line long after the solution has ended.
    let shared = transcript.clone();
    std::thread::Builder::new()
        .spawn(move || pass_on_typing(&to_solution, &shared))
        .context("cannot start a thread")?;

    std::thread::scope(|scope| {
        let show_output = || {
            let mut output = io::BufReader::new(from_solution.file().take(runnable.limits.output + 1));
            while let Ok(message @ [_, ..]) = output.fill_buf() {
                lock(transcript).add(Direction::FromSolution, message);
                events.status(Status::Said { bytes: message.to_vec() });
                let length = message.len();
                output.consume(length);
            }
            if output.get_ref().limit() == 0 {
                too_much_output.raise();
            }
        };
        std::thread::Builder::new().spawn_scoped(scope, show_output).context("cannot start a thread")?;
        let pool = &prepared.session().pool;
        pool.with_worker(|worker| by_hand::run(&mut worker.solution, &attempt, solution_in, solution_out))
    })
}

fn pass_on_typing(to_solution: &Spool, transcript: &Mutex<Transcript>) {
    let mut typed = io::stdin().lock();
    while let Ok(message @ [_, ..]) = typed.fill_buf() {
        lock(transcript).add(Direction::ToSolution, message);
        if to_solution.file().write_all(message).is_err() {
            return;
        }
        let length = message.len();
        typed.consume(length);
    }
}
