//! A solution that is a set of outputs. Nothing runs; each test's file is looked up.

use std::time::Duration;

use anyhow::Result;

use crate::engine::attempt::{Attempt, Execution};
use crate::engine::data::Data;
use crate::exec::pool::Slot;
use crate::exec::{Exit, RunOutcome, Spool, Stop};
use crate::formats::outputs::{Assignment, OutputFile};
use crate::model::cause::Cause;
use crate::model::decision::Decision;
use crate::model::verdict::Verdict;
use crate::walk;

pub fn execute(slot: &mut Slot, attempt: &Attempt, outputs: &Assignment) -> Result<Execution> {
    let mut outcome = RunOutcome {
        exit: Exit::Code(0),
        stopped: None,
        cpu: Some(Duration::ZERO),
        kernel_cpu: None,
        wall: Duration::ZERO,
        memory: None,
        stderr: Vec::new(),
        denied: None,
        left_files: false,
    };
    let output = Spool::create(slot.new_path("out"))?;
    let name = &attempt.case.test.name;

    let decision = match outputs.files_for(name) {
        [] => Some(Decision::new(
            Verdict::Wa,
            Cause::MissingOutput { name: format!("{name}.out"), unused: outputs.unused.clone() },
        )),
        [OutputFile { path, .. }] if walk::size(path) > attempt.runnable.limits.output => {
            outcome.stopped = Some(Stop::Output);
            attempt.failure(&outcome)
        }
        [OutputFile { path, .. }] => {
            // People save outputs in editors, so they are cleaned whatever the package's own files are like.
            let text = attempt.prepared.session().cleaner.clean(Data::raw(path)?)?;
            std::io::copy(&mut text.reader()?, &mut output.file())?;
            None
        }
        several => {
            let names = several.iter().map(|file| file.name.clone()).collect();
            Some(Decision::new(Verdict::Wa, Cause::SeveralOutputs(names)))
        }
    };
    Ok(Execution { outcome, output, dialogue: Vec::new(), decision, input_read: None })
}
