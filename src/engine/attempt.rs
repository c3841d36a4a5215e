//! One solution on one test: what goes in, and what comes out.

use std::time::Duration;

use anyhow::Result;

use super::data::Case;
use super::prepared::{Prepared, Runnable};
use super::tools;
use crate::cancel::Cancel;
use crate::exec::pool::Slot;
use crate::exec::relay::DialogueLine;
use crate::exec::{Extension, RunOutcome, RunSpec, Spool};
use crate::files::{self, OnPath};
use crate::model::decision::Decision;
use crate::model::results::TestResult;
use crate::model::task::Streams;
use crate::sampling::Recording;
use crate::walk;

#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub prepared: &'a Prepared<'a>,
    pub runnable: &'a Runnable,
    pub case: &'a Case<'a>,
    pub cancel: &'a Cancel,
    /// If set, these streams replace those of a batch problem.
    pub streams: Option<&'a Streams>,
    pub wall_clock: WallClock,
    pub checking: Checking,
    pub detail: Detail,
    /// The run is stopped only at this CPU time, and not just past its limit.
    pub runs_on_to: Option<Duration>,
    pub extension: Option<&'a Extension>,
    pub recording: Option<&'a Recording>,
}

/// Whether the output is compared or given to the checker. An unchecked run is RAN unless the run itself fails.
#[derive(Clone, Copy, PartialEq)]
pub enum Checking {
    Checked,
    Unchecked,
}

/// How much a result holds. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    /// The result has the verdict, its cause and the figures.
    Verdict,
    /// It also has what shows a failure: the diff, hints, the line of a crash and excerpts.
    Evidence,
    /// It also has what the solution printed, whatever its verdict.
    Printed,
}

/// Whether time that a run spends waiting for a processor counts against its wall-clock limit.
#[derive(Clone, Copy, PartialEq)]
pub enum WallClock {
    /// The waiting does not count, so a busy machine cannot fail the run.
    Patient,
    /// The waiting counts. This suits a run that can be repeated or given up.
    Strict,
}

/// One run of a solution, before anyone has looked at its output.
pub struct Execution {
    pub outcome: RunOutcome,
    /// The checker reads this: the solution's output, or what an interactor wrote.
    pub output: Spool,
    pub dialogue: Vec<DialogueLine>,
    /// What the run's own failure, or an interactor, has already decided.
    pub decision: Option<Decision>,
    /// How many bytes of stdin a batch solution took, whether or not it used them.
    pub input_read: Option<u64>,
}

pub struct Judged {
    pub result: TestResult,
    pub outcome: RunOutcome,
    pub output: Spool,
    pub input_read: Option<u64>,
}

impl<'a> Attempt<'a> {
    pub fn new(prepared: &'a Prepared, runnable: &'a Runnable, case: &'a Case) -> Self {
        let cancel = prepared.session().cancel();
        Self {
            prepared,
            runnable,
            case,
            cancel,
            streams: None,
            wall_clock: WallClock::Patient,
            checking: Checking::Checked,
            detail: Detail::Evidence,
            runs_on_to: None,
            extension: None,
            recording: None,
        }
    }

    pub fn without_checking(self) -> Self {
        Self { checking: Checking::Unchecked, ..self }
    }

    pub fn with_detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// Neither checks nor explains, for a run of which only the figures or the stderr matter.
    pub fn unchecked(self) -> Self {
        self.without_checking().with_detail(Detail::Verdict)
    }

    pub fn with_wall_clock(self, wall_clock: WallClock) -> Self {
        Self { wall_clock, ..self }
    }

    /// Puts the program's and the test's files into the working folder, and says how to run it there.
    pub(super) fn set_up(&self, slot: &mut Slot) -> Result<RunSpec> {
        let Runnable { program, limits, variables, .. } = self.runnable;

        let mut limits = limits.enforced(self.wall_clock == WallClock::Patient);
        limits.cpu = limits.cpu.max(self.runs_on_to.unwrap_or_default());
        let mut spec = program.spec(&self.case.test.options.solution_args, limits);
        spec.env.extend(variables.iter().map(|(name, value)| (name.clone(), value.clone())));
        spec.extension = self.extension.cloned();
        if let Some(recording) = self.recording {
            recording.attach(&mut spec, program.main_file());
        }

        for name in tools::provide_files(slot, program, self.case.test)? {
            let copy = slot.scratch_file(&name)?;
            files::make_executable(&copy).on("write", &copy)?;
            // What the judge puts there is not held against the solution.
            spec.limits.scratch += walk::size(&copy);
        }
        Ok(spec)
    }

    /// Returns the verdict of a run that broke a limit or crashed.
    pub(super) fn failure(&self, outcome: &RunOutcome) -> Option<Decision> {
        Decision::of_run(outcome, &self.runnable.limits, &self.runnable.program.language.out_of_memory)
    }
}
