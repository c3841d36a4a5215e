//! A solution in dialogue with a `.interaction` file.
//!
//! A copy of the judge plays the other side. As a process of its own it is relayed and watched like any
//! interactor, so a missing flush shows at once.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::interactive::{self, OtherSide};
use crate::compare::{Comparison, Spacing};
use crate::engine::attempt::{Attempt, Execution};
use crate::engine::tools;
use crate::exec::pool::{Slot, Worker};
use crate::exec::{Exit, RunOutcome, RunSpec, Spool, own_streams};
use crate::files;
use crate::model::cause::Cause;
use crate::model::decision::Decision;
use crate::model::dialogue::{self, Departure, Direction, Turn};
use crate::model::verdict::Verdict;
use crate::text::{clip, visible};

/// The first argument of the copy.
const MARK: &str = "--replay-dialogue";
const DEPARTED: i32 = 1;
const FAILED: i32 = 2;
const SHOWN_COLUMNS: usize = 100;

pub fn execute(worker: &mut Worker, attempt: &Attempt) -> Result<Execution> {
    let text = attempt.case.input.head(files::TEXT_LIMIT)?;
    if let Err(line) = dialogue::turns(&String::from_utf8_lossy(&text)) {
        bail!("line {line}: {}", dialogue::RULE);
    }
    let file = attempt.case.input.on_disk(&mut worker.tools)?;
    let judge = std::env::current_exe().context("cannot find the judge's own program")?;
    let comparison = serde_json::to_string(&attempt.case.test.options.comparison)?;
    let command = vec![judge.display().to_string(), MARK.into(), file.path.display().to_string(), comparison];

    let solution = attempt.set_up(&mut worker.solution)?;
    let time = attempt.prepared.problem().tool_time() + solution.limits.wall * 10;
    let spec =
        RunSpec { command, folder_is_scratch: true, limits: tools::limits(time), ..RunSpec::default() };
    let other_side = OtherSide { spec, decide: &decide, marks_its_end: false };
    interactive::converse(worker, attempt, solution, other_side, Spool::empty()?)
}

fn decide(_: &Slot, outcome: &RunOutcome, _: &dyn Fn() -> Vec<u8>) -> Decision {
    if outcome.succeeded() {
        return Decision::plain(Verdict::Ac);
    }
    match serde_json::from_slice::<Departure>(&outcome.stderr) {
        Ok(departure) if outcome.exit == Exit::Code(DEPARTED) => {
            Decision::new(Verdict::Wa, Cause::LeftDialogue(departure))
        }
        _ => {
            let cause =
                format!("the dialogue could not be replayed: {}", String::from_utf8_lossy(&outcome.stderr));
            Decision::new(Verdict::Je, Cause::Error(cause))
        }
    }
}

/// Replays a dialogue and exits, if this process is the copy.
pub fn serve_if_replaying() {
    let args: Vec<_> = std::env::args_os().skip(1).take(3).collect();
    let [mark, file, comparison] = &args[..] else { return };
    if mark != MARK {
        return;
    }
    let (stdin, stdout, mut stderr) = own_streams();
    let replayed = || -> Result<Option<Departure>> {
        let comparison = serde_json::from_slice(comparison.as_encoded_bytes())?;
        let text = files::read_text(Path::new(file))?;
        let turns = dialogue::turns(&text).map_err(|line| anyhow!("line {line} has changed"))?;
        Ok(replay(&turns, &comparison, io::BufReader::new(stdin), stdout)?)
    };
    let (code, last_words) = match replayed() {
        Ok(None) => (0, String::new()),
        Ok(Some(departure)) => (DEPARTED, serde_json::to_string(&departure).unwrap_or_default()),
        Err(error) => (FAILED, format!("{error:#}")),
    };
    _ = stderr.write_all(last_words.as_bytes());
    std::process::exit(code)
}

fn replay(
    turns: &[Turn],
    comparison: &Comparison,
    mut from_solution: impl BufRead,
    mut to_solution: impl Write,
) -> io::Result<Option<Departure>> {
    let skips_blank_lines = matches!(comparison.spacing, Spacing::Tokens | Spacing::Numbers);
    for Turn { line, direction, text } in turns {
        if *direction == Direction::ToSolution {
            to_solution.write_all(format!("{text}\n").as_bytes())?;
        } else if !(skips_blank_lines && text.trim().is_empty()) {
            let said = next_line(&mut from_solution, skips_blank_lines)?;
            if !said.as_ref().is_some_and(|said| comparison.accepts(text.as_bytes(), said)) {
                let expected = Some((*line, excerpt(text.as_bytes())));
                return Ok(Some(Departure { expected, said: said.as_deref().map(excerpt) }));
            }
        }
    }

    // The solution may read to the end of its input before it ends.
    drop(to_solution);
    let more = next_line(&mut from_solution, true)?;
    Ok(more.map(|said| Departure { expected: None, said: Some(excerpt(&said)) }))
}

fn next_line(reader: &mut impl BufRead, skips_blank_lines: bool) -> io::Result<Option<Vec<u8>>> {
    loop {
        // No dialogue has a longer line.
        let mut line = Vec::new();
        if reader.by_ref().take(files::TEXT_LIMIT).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if !(skips_blank_lines && line.trim_ascii().is_empty()) {
            return Ok(Some(line));
        }
    }
}

fn excerpt(line: &[u8]) -> String {
    let line = line.trim_ascii_end();
    clip(&visible(&line[..line.len().min(8 * SHOWN_COLUMNS)]), SHOWN_COLUMNS)
}
