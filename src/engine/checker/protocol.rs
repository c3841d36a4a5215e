//! What every checker protocol is given, and what it gives back.

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use crate::build::Program;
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
    pub arguments: fn(&Program, &Paths) -> Vec<String>,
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
    /// Reads what the solution printed, or as much as is kept of that.
    pub solution_output: &'a dyn Fn() -> Vec<u8>,
    /// Texts that some expectation looks for in a checker's message.
    pub awaited: &'a [String],
    /// The checker had this time limit.
    pub time: Duration,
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
        let code = self.exit_code()?;
        let stderr = String::from_utf8_lossy(&self.outcome.stderr);
        let is_own = |sign: &String| stderr.contains(sign) && !self.solution_printed(sign.trim());
        if code != 0 && self.program.language.crashed.iter().any(is_own) {
            return Err(self.failure());
        }
        Ok(code)
    }

    /// Whether the solution printed this text. The checker may quote a stack trace that is the solution's.
    pub fn solution_printed(&self, text: &str) -> bool {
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
        for text in self.awaited {
            if message.contains(text) && !excerpt.contains(text) {
                excerpt = format!("{text}\n{excerpt}");
            }
        }
        excerpt
    }

    pub fn failure(&self) -> CheckerFault {
        CheckerFault::Failed(Box::new(tools::failure(self.program, self.outcome, self.time)))
    }

    /// Reports the failure of a checker whose reason is not on stderr.
    pub fn failure_saying(&self, last_words: String) -> CheckerFault {
        let failure = tools::failure(self.program, self.outcome, self.time);
        CheckerFault::Failed(Box::new(ToolFailure { last_words, ..failure }))
    }
}

/// The arguments of testlib, which other protocols use too.
pub fn input_output_answer(_: &Program, paths: &Paths) -> Vec<String> {
    as_arguments([paths.input, paths.output, paths.answer])
}

pub fn input_output(_: &Program, paths: &Paths) -> Vec<String> {
    as_arguments([paths.input, paths.output])
}

pub fn as_arguments<const N: usize>(paths: [&Path; N]) -> Vec<String> {
    paths.map(|path| path.display().to_string()).into()
}

pub fn finite_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
