//! A solution that reads an input and writes an output.

use std::io::Seek;

use anyhow::Result;

use crate::engine::attempt::{Attempt, Execution};
use crate::exec::pool::Slot;
use crate::exec::{Attachments, Spool, Stop};
use crate::model::cause::Cause;
use crate::model::decision::Decision;
use crate::model::task::Streams;
use crate::model::verdict::Verdict;
use crate::walk;

pub fn execute(slot: &mut Slot, attempt: &Attempt, streams: &Streams) -> Result<Execution> {
    let case = attempt.case;
    let mut spec = attempt.set_up(slot)?;
    let stdin = match &streams.input_file {
        None => case.input.as_stdin()?,
        Some(name) => {
            slot.provide(name, case.input.reader()?)?;
            spec.limits.scratch += walk::size(&slot.scratch_file(name)?);
            Spool::empty()?
        }
    };
    // A large output is better off on disk. A small one is not: a path would need sandbox rules of its own.
    let is_small = case.answer.as_ref().unwrap_or(&case.input).is_small();
    let mut output = if is_small { Spool::empty()? } else { Spool::create(slot.new_path("out"))? };

    let attached = Attachments { stdin: &stdin, stdout: &output, cancel: attempt.cancel, pid: None };
    let mut outcome = slot.run_to_end(spec, &attached)?;

    let mut unwritten = None;
    if let Some(name) = &streams.output_file {
        match slot.written_file(name) {
            Some(written) => output = Spool::adopt(&written, slot.new_path("out"))?,
            None => unwritten = Some(Decision::new(Verdict::Wa, Cause::NoOutputFile(name.clone()))),
        }
        if outcome.stopped.is_none() && output.size() > attempt.runnable.limits.output {
            outcome.stopped = Some(Stop::Output);
        }
    }
    if output.path().is_none() && !attempt.prepared.problem().checkers.is_empty() {
        output = output.copied_to(slot.new_path("out"))?;
    }
    // The program's stdin shares its position with this one.
    let input_read = stdin.file().stream_position().ok();
    let decision = attempt.failure(&outcome).or(unwritten);
    Ok(Execution { outcome, output, dialogue: Vec::new(), decision, input_read })
}
