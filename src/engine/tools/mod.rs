//! Running a problem's own programs.

pub mod bounds;
pub mod generator;
pub mod picture;
pub mod scorer;
pub mod spec;
pub mod validator;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::crash;
use super::prepared::Prepared;
use crate::build::Program;
use crate::exec::pool::Slot;
use crate::exec::{Attachments, RunLimits, RunOutcome, RunSpec, Spool, Stop};
use crate::model::cause::{ToolEnding, ToolFailure};
use crate::model::task::Role;
use crate::model::{Source, Test};
use crate::text::last_lines;
use crate::units::GIB;
use crate::{files, walk};

pub(super) const OUTPUT_LIMIT: u64 = 4 * GIB;
const MEMORY_LIMIT: u64 = 4 * GIB;
const STDERR_LINES: usize = 4;

/// Builds a program that only some commands need. A session builds each source once.
pub fn build(prepared: &Prepared, slot: &mut Slot, role: Role, source: &Source) -> Result<Arc<Program>> {
    prepared.session().builder.build_tool(slot, &role.to_string(), source)
}

pub(super) fn limits(time: Duration) -> RunLimits {
    RunLimits {
        cpu: time,
        wall: time,
        patient: true,
        memory: MEMORY_LIMIT,
        stack: GIB,
        output: OUTPUT_LIMIT,
        scratch: OUTPUT_LIMIT,
    }
}

/// Says how to run one of the problem's programs. `readable` are the files that it may open.
pub(super) fn run_spec(
    program: &Program,
    args: &[String],
    time: Duration,
    readable: Vec<PathBuf>,
) -> RunSpec {
    let mut spec = program.spec(args, limits(time));
    if let Some(access) = &mut spec.access {
        access.read_now = readable;
    }
    spec
}

fn run(
    prepared: &Prepared,
    slot: &mut Slot,
    spec: RunSpec,
    stdin: &Spool,
    stdout: &Spool,
) -> Result<RunOutcome> {
    slot.run_to_end(spec, &Attachments { stdin, stdout, cancel: prepared.session().cancel(), pid: None })
}

/// Puts a program's own working files and the test's into its working folder, and returns their names.
pub(super) fn provide_files(slot: &mut Slot, program: &Program, test: &Test) -> Result<Vec<String>> {
    let mut provided = program.working_files.clone();
    if let Some(folder) = &test.options.files {
        let named = |path: PathBuf| (files::relative(&path, folder).unwrap_or_default(), path);
        provided.extend(walk::files_below(folder)?.into_iter().map(named));
    }
    provided.into_iter().map(|(name, path)| slot.provide(&name, files::open(&path)?).map(|()| name)).collect()
}

/// Describes how a program with the limit `time` failed to end as it should.
pub(super) fn failure(program: &Program, outcome: &RunOutcome, time: Duration) -> ToolFailure {
    let ending = match outcome.stopped {
        Some(Stop::Cpu | Stop::Wall | Stop::Idle | Stop::Cancelled) => ToolEnding::OutOfTime(time),
        Some(Stop::Memory | Stop::Stack) => ToolEnding::OutOfMemory(MEMORY_LIMIT),
        Some(_) => ToolEnding::OverOtherLimit,
        None => ToolEnding::Exited(outcome.exit),
    };
    ToolFailure {
        ending,
        crash: crash::find(program, &outcome.stderr),
        last_words: program.with_real_paths(&last_lines(&outcome.stderr, STDERR_LINES)),
        refusal: crash::refusal(program, outcome),
    }
}
