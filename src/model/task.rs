//! The kinds of task: how a solution meets a test.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::source::Source;

#[derive(Clone, Debug, Serialize)]
pub enum Task {
    /// The solution reads an input and writes an output.
    Batch(Streams),
    /// The solution talks to an interactor, which reads the input and gives the verdict.
    Interactive(Checker),
    /// The task is interactive, but has no interactor. Each input is a written dialogue for the solution to follow.
    Replayed,
    /// Copies of the solution talk to a manager, and not to each other.
    Communication(Communication),
    /// The solution runs twice: it reads the input and writes a file, and then reads that and writes an output.
    TwoSteps,
    /// A solution is a set of outputs, or a program that writes them.
    OutputOnly,
}

#[derive(Clone, Debug, Serialize)]
pub struct Communication {
    /// The manager gives the verdict as a CMS checker does, or else writes the output for the problem's checker.
    pub manager: Source,
    pub processes: usize,
    pub pipes: Pipes,
}

impl Communication {
    pub const MOST_PROCESSES: usize = 64;
}

/// How a process gets its two pipes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pipes {
    /// They are its stdin and stdout.
    Stdio,
    /// They are paths among its arguments.
    Named,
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
            Self::Batch(_) | Self::Replayed | Self::TwoSteps | Self::OutputOnly => Vec::new(),
            Self::Communication(task) => vec![(Role::Manager, &task.manager)],
            Self::Interactive(interactor) => vec![(Role::Interactor, &interactor.source)],
        }
    }

    /// Whether a run leaves the solution's own output, of the same kind as an answer file.
    pub fn yields_answer(&self) -> bool {
        match self {
            Self::Batch(_) | Self::TwoSteps | Self::OutputOnly => true,
            Self::Interactive(_) | Self::Replayed | Self::Communication(_) => false,
        }
    }

    /// How many times the solution is started for one test.
    pub fn processes(&self) -> usize {
        match self {
            Self::Communication(task) => task.processes,
            Self::TwoSteps => 2,
            _ => 1,
        }
    }
}

/// The files that a solution uses in place of stdin and stdout.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Streams {
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

/// A program that gives verdicts: a checker, or an interactor.
#[derive(Clone, Debug, Serialize)]
pub struct Checker {
    pub source: Source,
    pub protocol: Protocol,
}

/// How a checker or an interactor is called and how it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
    /// The protocol of `vis` in AtCoder's heuristic contests.
    Atcoder,
    /// The protocol of their `tester`, which starts the solution itself. The oldest take the input as an argument.
    #[serde(skip_deserializing)]
    AtcoderTester {
        takes_input_path: bool,
    },
    /// It is called as under testlib, but every exit code above zero rejects.
    #[serde(skip_deserializing)]
    ExitCode,
    /// It is like `ExitCode`, but is given no answer.
    #[serde(skip_deserializing)]
    InputOutput,
    /// It is like `ExitCode`, but is a shell's command line, whose own failures must not count as rejections.
    #[serde(skip_deserializing)]
    Shell,
}

/// A program of a problem that prints the list of its tests.
#[derive(Clone, Debug, Serialize)]
pub struct TestLister {
    pub source: Source,
    /// The note in the cache where the problem's reader looks for what it printed.
    pub note: String,
}

/// What a program is to its problem.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Checker,
    Interactor,
    Manager,
    Validator,
    Generator,
    /// A scorer combines the marks of a group's members.
    Scorer,
    Reference,
    Solution,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Manager => "manager",
            Self::Validator => "validator",
            Self::Generator => "generator",
            Self::Scorer => "group scorer",
            Self::Reference => "reference solution",
            Self::Solution => "solution",
        })
    }
}
