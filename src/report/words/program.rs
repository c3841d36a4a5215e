//! Words how a program ended, be it a solution or one of a problem's own.

use std::fmt::{self, Display, Formatter};

use super::signal::{describe_signal, describe_status};
use crate::exec::Exit;
use crate::files::shown;
use crate::model::SourceLine;
use crate::model::cause::{Crash, CrashKind, Objection, Reason, ToolEnding, ToolError, ToolFailure};
use crate::model::task::Role;
use crate::text::{clip, printable};
use crate::units::{show_duration, show_size};

impl Display for Exit {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Code(code) => match describe_status(code as u32) {
                Some(meaning) => write!(f, "exit code {code:#X} ({meaning})"),
                None => write!(f, "exit code {code}"),
            },
            Self::Signal(signal) => f.write_str(&describe_signal(signal)),
        }
    }
}

impl Display for Crash {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let kind = clip(&printable(self.kind.to_string().trim()), 300);
        let Some(line) = &self.place else { return f.write_str(&kind) };
        f.write_str(&at_line(line, &kind))
    }
}

pub fn place(line: &SourceLine) -> String {
    format!("{}:{}", printable(shown(&line.path)), line.number)
}

/// Says something of a line, and then quotes the line.
pub fn at_line(line: &SourceLine, words: &str) -> String {
    format!("{}: {words}\n  {} | {}", place(line), line.number, clip(&printable(&line.text), 160))
}

pub fn uninitialised(declarations: &[SourceLine], passes_when_zeroed: bool) -> String {
    let evidence = if passes_when_zeroed {
        "a local variable is read before it is set: the test passes if they all start at zero"
    } else {
        "the output differs from build to build, as it does if a variable is read before it is set"
    };
    let lines =
        declarations.iter().map(|line| at_line(line, "the compiler warns that a variable here may be unset"));
    [evidence.to_owned()].into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}

impl Display for CrashKind {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Panic(message) => write!(f, "panic: {message}"),
            Self::Uncaught { exception, what } => write!(f, "uncaught exception {exception} {what}"),
            Self::Assertion(text) => write!(f, "assertion {text}"),
            Self::IndexOutOfRange => f.write_str("an index is out of range"),
            Self::StackOverflow => f.write_str("stack overflow"),
            Self::BadMemoryUse(name) => write!(f, "{} ({name})", meaning_of_sanitizer_name(name)),
            Self::Reported(text) => f.write_str(text),
        }
    }
}

fn meaning_of_sanitizer_name(name: &str) -> &'static str {
    match name {
        "SEGV" => "a bad pointer, or an index far out of range",
        "ABRT" => "aborted",
        "stack-overflow" => "recursion too deep, or too large a local array",
        _ if name.ends_with("flow") => "an index is out of range",
        _ if name.contains("after") => "memory is used after its life has ended",
        _ => "a bad use of memory",
    }
}

impl Display for ToolEnding {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::OutOfTime(time) => write!(f, "did not finish within {}", show_duration(time)),
            Self::OutOfMemory(bytes) => write!(f, "needed more than {}", show_size(bytes)),
            Self::OverOtherLimit => f.write_str("wrote too much, or started too many processes"),
            Self::Exited(exit) => write!(f, "ended with {exit}"),
        }
    }
}

/// Returns what is known beside how it ended.
fn details(failure: &ToolFailure) -> Vec<String> {
    let last_words = Some(failure.last_words.clone()).filter(|words| !words.is_empty());
    let cause = failure.crash.as_ref().map(Crash::to_string).or(last_words);
    cause.into_iter().chain(failure.refusal.map(|refusal| refusal.to_string())).collect()
}

/// This text follows the program's name.
impl Display for ToolFailure {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.ending.fmt(f)?;
        for detail in details(self) {
            write!(f, "\n{detail}")?;
        }
        Ok(())
    }
}

impl Display for Objection {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.validator)?;
        if let Some(group) = &self.group {
            write!(f, ", for the group {group}")?;
        }
        match &self.reason {
            Reason::Spec(violation) => write!(f, ": {violation}"),
            Reason::Program(failure) if failure.is_accident() => {
                write!(f, " crashed, so the fault may be its own and not the input's: it {failure}")
            }
            Reason::Program(failure) if details(failure).is_empty() => write!(f, ": {}", failure.ending),
            Reason::Program(failure) => write!(f, ": {}", details(failure).join("\n")),
        }
    }
}

impl Display for ToolError {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Generator { path, args, failure } => {
                let call = format!("{} {}", shown(path), args.join(" "));
                write!(f, "the generator `{}` {failure}", call.trim_end())
            }
            Self::Validator { path, failure } => write!(f, "the validator {} {failure}", shown(path)),
            Self::Scorer(failure) => write!(f, "the {} {failure}", Role::Scorer),
            Self::Reference { verdict, explanation } => {
                write!(f, "the reference solution gets {verdict}: {explanation}")
            }
        }
    }
}
