//! A problem, the same whatever format it was read from.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::expect::Expectation;
use super::score::Group;
use super::source::Source;
use crate::compare::Comparison;
use crate::config::problem_file::{Protocol, Rules};
use crate::units::MIB;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 256 * MIB, output: 256 * MIB }
    }
}

impl Limits {
    pub fn under(self, rules: &Rules) -> Self {
        Self {
            time: rules.time_limit.map_or(self.time, |time| time.0),
            memory: rules.memory_limit.map_or(self.memory, |size| size.0),
            output: rules.output_limit.map_or(self.output, |size| size.0),
        }
    }
}

/// A time limit that follows from the accepted solutions: their slowest run times `multiplier`,
/// rounded up to a multiple of `step`.
#[derive(Clone, Copy, Debug)]
pub struct DerivedLimit {
    pub multiplier: f64,
    pub step: Duration,
}

/// A checker, interactor or validator.
#[derive(Clone, Debug)]
pub struct Tool {
    pub source: Source,
    pub protocol: Protocol,
}

#[derive(Clone, Debug)]
pub struct Validator {
    pub source: Source,
    /// The exit codes that mean valid.
    pub valid: &'static [i32],
}

/// How to make an input that is not on disk.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub generator: Source,
    pub args: Vec<String>,
    /// The generator writes files, not stdout, and this is the name of ours.
    pub file: Option<String>,
}

/// What many tests share.
#[derive(Clone, Debug, Default)]
pub struct TestOptions {
    pub comparison: Comparison,
    pub solution_args: Vec<String>,
    pub checker_args: Vec<String>,
    /// Arguments by validator name; the empty name stands for all.
    pub validator_args: Vec<(String, Vec<String>)>,
    /// A folder whose files the solution finds in its working folder.
    pub files: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: String,
    /// An index into `Problem::groups`.
    pub group: usize,
    /// None until the recipe has been followed.
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    pub recipe: Option<Recipe>,
    /// A missing answer is written by the reference solution.
    pub answer_by_reference: bool,
    /// The SHA-256 that a generated input and answer must have.
    pub digests: [Option<String>; 2],
    pub is_sample: bool,
    /// Points for passing and for failing. None for passing: the checker must name them.
    pub worth: Option<f64>,
    pub reject_score: f64,
    pub options: Arc<TestOptions>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// Its path as reports show it; the same on every machine.
    pub label: String,
    pub source: Source,
    pub expectation: Expectation,
    /// Why it is not to be run.
    pub skip: Option<String>,
    /// Why it cannot be judged.
    pub fault: Option<String>,
    /// Others were asked for in its place, but the time limit still follows from it.
    pub only_for_timing: bool,
}

impl Solution {
    pub fn new(label: String, source: Source, expectation: Expectation) -> Self {
        Self { label, source, expectation, skip: None, fault: None, only_for_timing: false }
    }
}

/// What a number from a checker means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CheckerScore {
    /// A share of the test, from 0 to 1.
    #[default]
    Share,
    /// Points, up to the test's worth.
    Points,
    /// The test's score, whatever its worth.
    Replacement,
    /// Nothing: any number is the checker's fault.
    Forbidden,
}

/// Data that shows whether validators and checkers are strict enough.
#[derive(Clone, Debug)]
pub struct Probe {
    pub test: Test,
    /// An output, and whether it must be accepted. With none, the input must be found invalid.
    pub output: Option<(PathBuf, bool)>,
}

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    pub folder: PathBuf,
    /// Where new tests go.
    pub tests_folder: PathBuf,
    pub format: &'static str,
    pub title: Option<String>,
    pub origin: Option<String>,
    /// The parts of the statement, in order.
    pub statement: Vec<PathBuf>,
    pub limits: Limits,
    /// If set, `limits.time` has yet to be found.
    pub derived_limit: Option<DerivedLimit>,
    pub tests: Vec<Test>,
    /// For tests that are yet to be made, while there is none to go by.
    pub test_options: Arc<TestOptions>,
    /// A tree; the root is first.
    pub groups: Vec<Group>,
    pub scored: bool,
    pub max_score: Option<f64>,
    pub checker_score: CheckerScore,
    /// All must accept. With none, and no interactor, outputs are compared.
    pub checkers: Vec<Tool>,
    pub interactor: Option<Tool>,
    /// How often a checker may have the solution run for one test; none for just once.
    pub most_passes: Option<u32>,
    pub validators: Vec<Validator>,
    /// Called as `generator SEED SIZE` by `stress`.
    pub generator: Option<Source>,
    pub grader: Option<Source>,
    pub reference: Option<Source>,
    pub solutions: Vec<Solution>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub probes: Vec<Probe>,
    /// Made by other people with other tools: its bytes are never cleaned, its folder is never
    /// written to, and a language that is missing is no fault of it.
    pub foreign: bool,
    /// What the reader found and cannot honour.
    pub warnings: Vec<String>,
}

impl Problem {
    /// Flags beat whatever the problem says.
    pub fn override_with(&mut self, flags: &Rules) {
        self.limits = self.limits.under(flags);
        self.derived_limit = self.derived_limit.filter(|_| flags.time_limit.is_none());
        for options in self.tests.iter_mut().map(|test| &mut test.options).chain([&mut self.test_options]) {
            let comparison = flags.comparison_over(options.comparison);
            if comparison != options.comparison {
                Arc::make_mut(options).comparison = comparison;
            }
        }
    }

    /// Replaces the tests with one input whose output nobody checks.
    pub fn try_on(&mut self, input: PathBuf) {
        let test = Test { name: "input".into(), input: Some(input), ..self.model_test() };
        (self.tests, self.groups, self.checkers) = Default::default();
        (self.scored, self.max_score, self.most_passes) = (false, None, None);
        if self.derived_limit.take().is_some() {
            self.limits.time = Duration::from_secs(10);
        }
        let root = self.add_group(None, Group::default());
        self.add_test(root, test);
        self.solutions.iter_mut().for_each(|solution| solution.expectation = Expectation::default());
    }

    /// A test with no data, to be judged as the problem's last one is.
    pub fn model_test(&self) -> Test {
        let options =
            self.tests.last().map_or_else(|| self.test_options.clone(), |test| test.options.clone());
        Test { worth: self.tests.last().map_or(Some(0.0), |test| test.worth), options, ..Test::default() }
    }

    /// The programs that judging needs, each with its role.
    pub fn judging_tools(&self) -> impl Iterator<Item = (&'static str, &Source)> {
        let checkers = self.checkers.iter().map(|tool| ("checker", &tool.source));
        let interactor = self.interactor.iter().map(|tool| ("interactor", &tool.source));
        checkers.chain(interactor).chain(self.grader.iter().map(|source| ("grader", source)))
    }

    pub fn is_reference(&self, solution: &Solution) -> bool {
        self.reference.as_ref().is_some_and(|reference| reference.path == solution.source.path)
    }
}
