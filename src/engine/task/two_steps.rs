//! A solution that is run twice, with `0 FILE` and then with `1 FILE`. Only that file passes between the two.

use std::io;

use anyhow::Result;

use super::processes;
use crate::engine::attempt::{Attempt, Execution};
use crate::exec::pool::Slot;
use crate::exec::{Attachments, Spool};
use crate::walk;

const HANDED_OVER: &str = "intermediate.data";

pub fn execute(slot: &mut Slot, attempt: &Attempt) -> Result<Execution> {
    let mut runs = Vec::new();
    let mut handed_over = None::<Spool>;
    loop {
        let step = runs.len();
        let mut spec = attempt.set_up(slot)?;
        spec.command.extend([step.to_string(), HANDED_OVER.into()]);
        let stdin = if step == 0 { attempt.case.input.as_stdin()? } else { Spool::empty()? };
        match &handed_over {
            Some(file) => slot.provide(HANDED_OVER, file.rewound()?)?,
            None => slot.provide(HANDED_OVER, io::empty())?,
        }
        spec.limits.scratch += walk::size(&slot.scratch_file(HANDED_OVER)?);

        let output = Spool::create(slot.new_path("out"))?;
        let attached = Attachments { stdin: &stdin, stdout: &output, cancel: attempt.cancel, pid: None };
        runs.push((step, slot.run_to_end(spec, &attached)?));
        let (outcome, decision) = processes::combine(attempt, &runs)?;
        if decision.is_some() || step == 1 {
            return Ok(Execution { outcome, output, dialogue: Vec::new(), decision, input_read: None });
        }

        if let Some(written) = slot.written_file(HANDED_OVER) {
            handed_over = Some(Spool::adopt(&written, slot.new_path("data"))?);
        }
        slot.tidy();
    }
}
