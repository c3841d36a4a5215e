//! One test of a problem.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::source::Source;
use crate::compare::Comparison;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Test {
    pub name: String,
    /// An index into `Problem::groups`.
    pub group: usize,
    /// The other groups that the test counts for. It runs once for all of them.
    pub also_in: Vec<usize>,
    /// A generated test has no input until its recipe has been followed.
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    /// The file that holds its text, if the paths above are only copies.
    pub written_in: Option<PathBuf>,
    pub recipe: Option<Recipe>,
    /// A missing answer is written by the reference solution.
    pub answer_by_reference: bool,
    pub input_digest: Option<Digest>,
    pub answer_digest: Option<Digest>,
    pub is_sample: bool,
    /// A time limit that replaces the problem's.
    pub time_limit: Option<Duration>,
    /// The points for passing. There are none if the checker must name them.
    pub worth: Option<f64>,
    /// The points for failing.
    pub reject_score: f64,
    pub score_use: ScoreUse,
    pub options: Arc<TestOptions>,
}

impl Test {
    /// Returns the test's own group, and the groups that include it.
    pub fn holders(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.group).chain(self.also_in.iter().copied())
    }

    pub fn lacks_answer(&self) -> bool {
        self.answer.is_none() && self.answer_by_reference
    }
}

/// An output that the user has called right, for the input with this hash.
#[derive(Clone, Debug, Serialize)]
pub struct OtherAnswer {
    pub input_hash: String,
    pub output: String,
}

/// What becomes of a score that a checker gives to a test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum ScoreUse {
    #[default]
    Counts,
    /// The test only has to be accepted.
    Ignored,
    /// The test is pass-fail, so a score is the checker's fault.
    Forbidden,
}

/// How to make an input that is not on disk.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Recipe {
    pub generator: Source,
    pub args: Vec<String>,
    /// If the generator writes files and not stdout, this names the file that is the input.
    pub file: Option<String>,
    /// The name and text of a file that the generator finds in its folder, and on its stdin.
    pub given_file: Option<(&'static str, String)>,
    /// What goes before and after the generator's output.
    pub frame: Option<Arc<[Vec<u8>; 2]>>,
}

impl Recipe {
    pub fn new(generator: Source, args: Vec<String>) -> Self {
        Self { generator, args, ..Self::default() }
    }
}

/// The hash that a generated file must have.
#[derive(Clone, Debug, Serialize)]
pub struct Digest {
    pub sha256: String,
    /// The name of the file that states the hash.
    pub listed_in: &'static str,
}

/// What many tests share.
#[derive(Clone, Debug, Default, Serialize)]
pub struct TestOptions {
    pub comparison: Comparison,
    pub solution_args: Vec<String>,
    pub checker_args: Vec<String>,
    /// Arguments by validator name; the first that fits is used, and the empty name fits all.
    pub validator_args: Vec<(String, Vec<String>)>,
    /// A folder whose files the solution and the validators find in their working folders.
    pub files: Option<PathBuf>,
}

impl TestOptions {
    /// Whether the two differ at most in how inputs are validated.
    pub fn judges_like(&self, other: &Self) -> bool {
        let Self { comparison, solution_args, checker_args, validator_args: _, files } = self;
        *comparison == other.comparison
            && *solution_args == other.solution_args
            && *checker_args == other.checker_args
            && *files == other.files
    }
}

/// Data that shows whether validators and checkers are strict enough.
#[derive(Clone, Debug, Serialize)]
pub struct Probe {
    pub test: Test,
    pub kind: ProbeKind,
}

#[derive(Clone, Debug, Serialize)]
pub enum ProbeKind {
    /// A validator must reject the test's input.
    InvalidInput,
    /// Every validator must accept the test's input.
    ValidInput,
    /// The checker must reject this output.
    InvalidOutput(PathBuf),
    /// The checker must accept this output.
    ValidOutput(PathBuf),
}
