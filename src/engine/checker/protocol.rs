//! What every checker protocol is given, and what it gives back.

use std::path::Path;
use std::time::Duration;

use crate::build::Program;
use crate::engine::tools;
use crate::exec::pool::Slot;
use crate::exec::{Exit, RunOutcome};
use crate::model::cause::CheckerFault;
use crate::model::decision::Award;
use crate::text::last_lines;

/// How much of a checker's stdout, or of a file that it wrote, is read.
pub const FEEDBACK_BYTES: u64 = 64 * 1024;
pub const MESSAGE_LINES: usize = 8;

/// One entry in the table of protocols.
pub struct Convention {
    pub arguments: for<'a> fn(&Paths<'a>) -> [&'a Path; 3],
    pub output_on_stdin: bool,
    pub read: fn(&Reply) -> Result<Response, CheckerFault>,
}

pub struct Paths<'a> {
    pub input: &'a Path,
    pub answer: &'a Path,
    pub output: &'a Path,
    /// The checker's working folder, with a separator at its end.
    pub folder: &'a Path,
}

/// All that a checker left behind.
pub struct Reply<'a> {
    pub program: &'a Program,
    pub slot: &'a Slot,
    pub outcome: &'a RunOutcome,
    pub stdout: &'a [u8],
    /// The time that it had.
    pub time: Duration,
}

pub struct Response {
    pub accepted: bool,
    pub message: String,
    pub award: Option<Award>,
}

impl Reply<'_> {
    /// Its exit code, if it ended by itself.
    pub fn exit_code(&self) -> Result<i32, CheckerFault> {
        match self.outcome.exit {
            Exit::Code(code) if self.outcome.stopped.is_none() => Ok(code),
            _ => Err(self.failure()),
        }
    }

    /// As `exit_code`, for protocols that reject with the code of an uncaught exception.
    pub fn exit_code_unless_crashed(&self) -> Result<i32, CheckerFault> {
        let code = self.exit_code()?;
        let stderr = String::from_utf8_lossy(&self.outcome.stderr);
        if code != 0 && self.program.language.crashed.iter().any(|sign| stderr.contains(sign)) {
            return Err(self.failure());
        }
        Ok(code)
    }

    /// The end of its stderr, or else of its stdout.
    pub fn last_words(&self) -> String {
        let is_silent = String::from_utf8_lossy(&self.outcome.stderr).trim().is_empty();
        last_lines(if is_silent { self.stdout } else { &self.outcome.stderr }, MESSAGE_LINES)
    }

    pub fn failure(&self) -> CheckerFault {
        CheckerFault::Failed(Box::new(tools::failure(self.program, self.outcome, self.time)))
    }
}

/// The arguments of testlib, which other protocols use too.
pub fn input_output_answer<'a>(paths: &Paths<'a>) -> [&'a Path; 3] {
    [paths.input, paths.output, paths.answer]
}

pub fn finite_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
