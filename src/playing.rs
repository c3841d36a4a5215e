//! A dialogue in which the user types the other side of a solution, while both sides are written down.

use std::io::{self, BufRead, Read, Write};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use crate::engine::attempt::Attempt;
use crate::engine::task::by_hand;
use crate::engine::{Prepared, Runnable};
use crate::exec::Spool;
use crate::model::dialogue::Direction;
use crate::model::events::{Events, Status};
use crate::model::results::TestResult;
use crate::sync::lock;
use crate::units::MIB;

/// This is far more than a person reads, yet an endless loop reaches it soon.
const OUTPUT_LIMIT: u64 = MIB;

/// What has been said, as a `.interaction` file has it.
#[derive(Default)]
struct Transcript {
    text: Vec<u8>,
    /// The side that is in the middle of a line, if one is.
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

/// Runs the solution until it ends. Returns its result, and the dialogue as a `.interaction` file holds it.
pub fn play(prepared: &Prepared, runnable: &Runnable, events: &Events) -> Result<(TestResult, Vec<u8>)> {
    let transcript = Arc::new(Mutex::new(Transcript::default()));
    let (solution_in, to_solution) = Spool::pipe()?;
    let (from_solution, solution_out) = Spool::pipe()?;
    let mut runnable = runnable.clone();
    runnable.limits.output = runnable.limits.output.min(OUTPUT_LIMIT);
    let case = prepared.case(&prepared.problem().tests[0])?;
    let too_much_output = prepared.session().cancel().child();
    let attempt = Attempt { cancel: &too_much_output, ..Attempt::new(prepared, &runnable, &case) };

    events.status(Status::AwaitingDialogue);
    // This thread is never joined, since it may wait for a line long after the solution has ended.
    let shared = transcript.clone();
    std::thread::Builder::new()
        .spawn(move || pass_on_typing(&to_solution, &shared))
        .context("cannot start a thread")?;

    let result = std::thread::scope(|scope| {
        let show_output = || {
            let mut output = io::BufReader::new(from_solution.file().take(runnable.limits.output + 1));
            while let Ok(message @ [_, ..]) = output.fill_buf() {
                lock(&transcript).add(Direction::FromSolution, message);
                events.status(Status::Said(message.to_vec()));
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
    })?;
    let mut transcript = lock(&transcript);
    transcript.end_line();
    Ok((result, std::mem::take(&mut transcript.text)))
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
