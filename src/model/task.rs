//! The kinds of task: how a solution meets a test.

use std::fmt;

use serde::Deserialize;

use super::source::Source;

#[derive(Clone, Debug)]
pub enum Task {
    /// The solution reads an input and writes an output.
    Batch(Streams),
    /// The solution talks to an interactor, which reads the input and gives the verdict.
    Interactive(Checker),
    /// It is interactive, but has no interactor. Each input is a written dialogue that the solution must follow.
    Replayed,
}

impl Default for Task {
    fn default() -> Self {
        Self::Batch(Streams::default())
    }
}

impl Task {
    /// The programs that run beside a solution.
    pub fn tools(&self) -> Vec<(Role, &Source)> {
        match self {
            Self::Batch(_) | Self::Replayed => Vec::new(),
            Self::Interactive(interactor) => vec![(Role::Interactor, &interactor.source)],
        }
    }

    /// Whether a run leaves the solution's own output, of the same kind as an answer file.
    pub fn yields_answer(&self) -> bool {
        match self {
            Self::Batch(_) => true,
            Self::Interactive(_) | Self::Replayed => false,
        }
    }
}

/// The files that a solution uses in place of stdin and stdout.
#[derive(Clone, Debug, Default)]
pub struct Streams {
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

/// A program that gives verdicts: a checker, or an interactor.
#[derive(Clone, Debug)]
pub struct Checker {
    pub source: Source,
    pub protocol: Protocol,
}

/// How a checker or an interactor is called and how it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    /// Called as testlib is, but every exit code above zero rejects.
    #[serde(skip)]
    ExitCode,
    /// Likewise, but it is given no answer.
    #[serde(skip)]
    InputOutput,
    /// Likewise, but it is a shell's line, whose own failures must not count as rejections.
    #[serde(skip)]
    Shell,
}

/// What a program is to its problem.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Checker,
    Interactor,
    Validator,
    Generator,
    /// Combines the marks of a group.
    Scorer,
    Reference,
    Solution,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Validator => "validator",
            Self::Generator => "generator",
            Self::Scorer => "group scorer",
            Self::Reference => "reference solution",
            Self::Solution => "solution",
        })
    }
}
