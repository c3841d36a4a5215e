//! What every checker protocol is given, and what it gives back.

use std::borrow::Cow;

use crate::build::Program;
use crate::engine::prepared::Prepared;
use crate::engine::tools;
use crate::exec::pool::Slot;
use crate::exec::{Exit, RunOutcome};
use crate::model::cause::{CheckerFault, ToolFailure};
use crate::model::decision::Award;
use crate::text::last_lines;
use crate::units::MIB;

/// How much of a checker's stdout is read.
pub const FEEDBACK_BYTES: u64 = 64 * 1024;
/// How much of a message, or of an output, is searched for a text.
pub const SEARCHED_BYTES: u64 = 16 * MIB;
pub const MESSAGE_LINES: usize = 8;

/// One entry in the table of protocols.
pub struct Convention {
    /// A checker that is not told the path of the output gets that on its stdin.
    pub arguments: &'static [Argument],
    pub read: fn(&Reply) -> Result<Response, CheckerFault>,
}

#[derive(PartialEq)]
pub enum Argument {
    Input,
    Answer,
    Output,
    /// The checker's working folder, with a separator at its end.
    Folder,
    /// Where to write a report. Only testlib gets this, since any other checker may count its arguments.
    Report,
}

/// All that a checker left behind.
pub struct Reply<'a> {
    pub prepared: &'a Prepared<'a>,
    pub program: &'a Program,
    pub slot: &'a Slot,
    pub outcome: &'a RunOutcome,
    pub stdout: &'a [u8],
    /// Reads what the solution printed, or as much as is kept of that.
    pub solution_output: &'a dyn Fn() -> Vec<u8>,
}

pub struct Response {
    pub accepted: bool,
    pub message: String,
    pub award: Option<Award>,
}

impl Reply<'_> {
    /// Returns the checker's exit code, if it ended by itself.
    pub fn exit_code(&self) -> Result<i32, CheckerFault> {
        match self.outcome.exit {
            Exit::Code(code) if self.outcome.stopped.is_none() => Ok(code),
            _ => Err(self.failure()),
        }
    }

    /// Returns the exit code too, but tells a crash apart where an uncaught exception has the code of a rejection.
    pub fn exit_code_unless_crashed(&self) -> Result<i32, CheckerFault> {
        self.exit_code_unless(&self.program.language.crashed)
    }

    /// Returns the exit code, unless it is not 0 and stderr has one of these signs of the checker's own failure.
    pub fn exit_code_unless(&self, signs: &[impl AsRef<str>]) -> Result<i32, CheckerFault> {
        let code = self.exit_code()?;
        let stderr = String::from_utf8_lossy(&self.outcome.stderr);
        let is_own = |sign: &str| stderr.contains(sign) && !self.solution_printed(sign.trim());
        if code != 0 && signs.iter().map(AsRef::as_ref).any(is_own) {
            return Err(self.failure());
        }
        Ok(code)
    }

    /// Whether the solution printed this text. The checker may quote a stack trace that is the solution's.
    fn solution_printed(&self, text: &str) -> bool {
        memchr::memmem::find(&(self.solution_output)(), text.as_bytes()).is_some()
    }

    /// Returns the checker's stderr, or else its stdout.
    pub fn words(&self) -> Cow<'_, str> {
        let stderr = String::from_utf8_lossy(&self.outcome.stderr);
        if stderr.trim().is_empty() { String::from_utf8_lossy(self.stdout) } else { stderr }
    }

    pub fn last_words(&self) -> String {
        self.excerpt(&self.words())
    }

    /// Returns the end of a message. A text further up that an expectation looks for is put in front.
    pub fn excerpt(&self, message: &str) -> String {
        let mut excerpt = last_lines(message.as_bytes(), MESSAGE_LINES);
        for text in &self.prepared.awaited_messages {
            if message.contains(text) && !excerpt.contains(text) {
                excerpt = format!("{text}\n{excerpt}");
            }
        }
        excerpt
    }

    pub fn failure(&self) -> CheckerFault {
        let time = self.prepared.problem().tool_time();
        CheckerFault::Failed(Box::new(tools::failure(self.program, self.outcome, time)))
    }

    /// Reports the failure of a checker whose reason is not on stderr.
    pub fn failure_saying(&self, last_words: String) -> CheckerFault {
        let failure = tools::failure(self.program, self.outcome, self.prepared.problem().tool_time());
        CheckerFault::Failed(Box::new(ToolFailure { last_words, ..failure }))
    }
}

pub fn finite_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
