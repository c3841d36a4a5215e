//! What judging found. These types are the JSON format, and every report is made from them.
//!
//! Under schema 1 a field may be added, as an `Option` or with `#[serde(default)]`, but never changed or removed.

use std::collections::{BTreeMap, HashMap};
use std::ops::Not;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::cause::{Crash, Explanation, Remark, RunCause};
use super::class::Class;
use super::full_size::FullSizeRun;
use super::objective::{Contrast, Objective};
use super::outcome::{DialogueLine, TimeRange};
use super::verdict::Verdict;
use crate::compare::diff::Row;
use crate::units::millis;

pub const SCHEMA: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub schema: u32,
    pub ok: bool,
    pub errors: Vec<ProblemError>,
    pub runs: Vec<Run>,
    #[serde(default)]
    pub problems: Vec<ProblemInfo>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Only `judge grade` gives a class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
}

impl Report {
    pub fn new(runs: Vec<Run>, errors: Vec<ProblemError>, problems: Vec<ProblemInfo>) -> Self {
        let ok = errors.is_empty() && runs.iter().all(|run| run.ok);
        Self { schema: SCHEMA, ok, errors, runs, problems, shard: None, class: None }
    }

    /// Returns each problem with its runs.
    pub fn runs_by_problem(&self) -> impl Iterator<Item = (&ProblemInfo, Vec<&Run>)> {
        let mut runs = HashMap::<_, Vec<_>>::new();
        for run in &self.runs {
            runs.entry(&run.problem).or_default().push(run);
        }
        self.problems.iter().map(move |problem| (problem, runs.remove(&problem.id).unwrap_or_default()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProblemError {
    /// The problem's id. It is empty if the error concerns no single problem.
    pub problem: String,
    pub message: String,
}

impl ProblemError {
    pub fn new(problem: &str, message: impl std::fmt::Display) -> Self {
        Self { problem: problem.into(), message: format!("{message:#}") }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProblemInfo {
    pub id: String,
    pub title: Option<String>,
    pub tests: usize,
    /// The time limit before any factor is applied.
    pub time_limit_ms: u64,
    pub time_limit_derived: bool,
    /// The factor that `time_factor = "auto"` has measured for this problem.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_factor: Option<f64>,
    pub memory_limit_kib: u64,
    /// Where each limit was set, and the stronger of those two places. Results of older releases lack all three.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub limits_from: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub time_limit_from: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub memory_limit_from: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<Objective>,
    /// The stored runs, oldest first. They are included where a page may be made from the report.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<PastRun>,
    /// Also for a page: the chosen tests as stretches of one group, each with the group's name and its length.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub test_groups: Vec<(String, usize)>,
    /// The statement in Markdown. It is included where a page may be made from the report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statement: Option<String>,
    /// The statement's pictures, as data URLs by their names.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub images: BTreeMap<String, String>,
}

/// A run in a problem's history.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PastRun {
    pub id: u64,
    /// The time in UTC, as RFC 3339 writes it.
    pub time: String,
    pub solution: String,
    pub note: Option<String>,
    pub env: BTreeMap<String, String>,
    pub tests: usize,
    pub failures: usize,
    pub total: f64,
    /// The run's score against today's bests. It is none if the scorer or the objective has changed since.
    pub relative: Option<f64>,
}

/// How a run compares with an earlier one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Previous {
    pub id: u64,
    pub note: Option<String>,
    #[serde(flatten)]
    pub contrast: Contrast,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shard {
    /// The shard's number, counted from 1.
    pub index: usize,
    pub count: usize,
    /// A hash of all that every shard must agree on.
    pub fingerprint: String,
    /// What the fingerprint is made of: a hash for each part, by the name that an error gives it.
    #[serde(default)]
    pub parts: BTreeMap<String, String>,
    /// For a class, the version of each language that this shard has used.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub versions: BTreeMap<String, String>,
    /// For each of this shard's runs, its place among all runs.
    pub positions: Vec<usize>,
}

/// One solution on one problem.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Run {
    pub problem: String,
    pub solution: String,
    /// The path of the solution's source. A stored result has none.
    #[serde(skip)]
    pub source: Option<PathBuf>,
    /// `solution` without the folders that its problem implies.
    #[serde(default)]
    pub short_name: String,
    pub language: String,
    pub verdict: Verdict,
    pub expected: String,
    /// Whether passing is all that is expected of the solution.
    #[serde(default)]
    pub must_pass: bool,
    /// The group of its first failure, if its expectation names that group.
    pub expected_in: Option<String>,
    pub ok: bool,
    pub complete: bool,
    /// Whether it failed only because it is not written yet: it is an unedited starter, or a stub.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub untouched: bool,
    pub score: Option<f64>,
    pub max_score: Option<f64>,
    /// Under an objective: the sum of its tests' values, and the mean of their `relative`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relative: Option<f64>,
    /// The run's place by `relative` among this report's runs of the problem, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rank: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub history_id: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous: Option<Box<Previous>>,
    pub time_limit_ms: u64,
    pub memory_limit_kib: u64,
    /// It is given only if a test is OLE.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_limit_kib: Option<u64>,
    #[serde(flatten)]
    pub cause: RunCause,
    /// How many tests the problem has, whatever a filter left out.
    #[serde(default)]
    pub total_tests: usize,
    /// The first test whose verdict was not expected.
    pub surprise: Option<String>,
    #[serde(default)]
    pub groups: Vec<GroupResult>,
    /// The compiler's warnings are included with `-v`. `judge grade` keeps those that put a mark in doubt.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub compiler_warnings: String,
    /// Only `judge grade` looks for this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub right_answer: Option<RightAnswer>,
    /// The runs on the largest inputs, up to the first that failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub full_size: Vec<FullSizeRun>,
    pub tests: Vec<TestResult>,
}

/// All that keeps a program from AC although it gives the right answer on every test.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RightAnswer {
    /// Whether it prints prompts or labels.
    pub has_labels: bool,
    /// Whether it ends with an exit status other than 0.
    pub has_exit_status: bool,
    /// Whether `compare = "numbers"` would accept all its outputs.
    pub passes_by_numbers: bool,
    /// What it would earn. That is 1 in a problem without points.
    pub earns: f64,
}

impl RightAnswer {
    /// Whether it would earn more than this mark, which is rounded to two decimals.
    pub fn would_raise(&self, mark: Option<f64>) -> bool {
        mark.is_none_or(|mark| self.earns > mark + 0.005)
    }
}

/// Tells a run from the others of its report.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RunId {
    pub problem: String,
    pub solution: String,
}

impl RunId {
    pub fn new(problem: &str, solution: &str) -> Self {
        Self { problem: problem.into(), solution: solution.into() }
    }
}

impl Run {
    pub fn id(&self) -> RunId {
        RunId::new(&self.problem, &self.solution)
    }

    pub fn first_failure(&self) -> Option<&TestResult> {
        self.tests.iter().find(|test| test.verdict.is_failure())
    }

    pub fn surprising_test(&self) -> Option<&TestResult> {
        self.tests.iter().find(|test| Some(&test.name) == self.surprise.as_ref())
    }

    /// Whether it crashed on every test, and stopped at `todo!()` or the like before it printed anything.
    pub fn is_stub(&self) -> bool {
        const STARTS_OF_CRASHES: [&str; 2] = ["thread '", "Traceback"];
        let Some(TestResult { explanation, evidence: Some(evidence), .. }) = self.surprising_test() else {
            return false;
        };
        explanation.crash().is_some_and(Crash::is_unwritten_code)
            && evidence.output.is_empty()
            && STARTS_OF_CRASHES.iter().any(|start| evidence.stderr.trim_start().starts_with(start))
            && self.count(Verdict::Re) + self.count(Verdict::Skip) == self.tests.len()
    }

    /// Whether a test has failed against the solution's expectation. If failures are allowed, only the surprise has.
    pub fn fails_unexpectedly(&self, test: &TestResult) -> bool {
        test.verdict.is_failure()
            && self.surprise.as_ref().is_some_and(|name| self.must_pass || *name == test.name)
    }

    pub fn slowest(&self) -> Option<(&TestResult, f64)> {
        slowest(&self.tests)
    }

    /// Returns the slowest of the tests whose times lie on both sides of the limit.
    pub fn too_close(&self) -> Option<&TestResult> {
        Some(slowest(self.tests.iter().filter(|test| test.too_close))?.0)
    }

    pub fn peak_memory_kib(&self) -> Option<u64> {
        self.tests.iter().filter_map(|test| test.memory_kib).max()
    }

    /// Whether the judge or the problem failed on any of it.
    pub fn has_judge_error(&self) -> bool {
        self.verdict == Verdict::Je || self.count(Verdict::Je) > 0
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.tests.iter().filter(|test| test.verdict == verdict).count()
    }
}

/// Returns the test that took longest, with its time.
pub fn slowest<'a>(tests: impl IntoIterator<Item = &'a TestResult>) -> Option<(&'a TestResult, f64)> {
    let timed = tests.into_iter().filter_map(|test| Some((test, test.time_ms()?)));
    timed.max_by(|a, b| a.1.total_cmp(&b.1))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: Option<f64>,
    /// If the group is skipped, these are the groups that it requires and that did not pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unmet: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<f64>,
    /// Under an objective: the raw value of a valid output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best: Option<f64>,
    /// The value's share of the best, which is 1 for the best and 0 for a failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relative: Option<f64>,
    /// The change since the previous run. Above 0 is better.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<f64>,
    pub cpu_ms: Option<f64>,
    pub wall_ms: Option<f64>,
    pub memory_kib: Option<u64>,
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    #[serde(flatten)]
    pub explanation: Explanation,
    /// Whether the test was accepted, but took over 80% of the time limit.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub near_limit: bool,
    /// The program was stopped for its time, so it needs longer than these figures say.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub stopped: bool,
    /// It is given if the test was measured several times.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_ms_range: Option<TimeRange>,
    /// Whether that range holds the time limit.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub too_close: bool,
    /// The test was run again, with no other test beside it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub rerun_alone: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    /// What the solution printed. Every test has this with `-v`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub printed: Option<Box<Excerpts>>,
    /// The case of the input that the solution fails on, where reruns have shown that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<Box<FailingCase>>,
    /// What the test adds to its group.
    #[serde(skip)]
    pub points: f64,
}

impl TestResult {
    /// Notes the times of several runs of this test, in its figures and in its message.
    pub fn set_time_range(&mut self, range: TimeRange, runs: usize, limit: Duration) {
        self.cpu_ms_range = Some(range);
        self.too_close = range.holds(millis(limit));
        self.explanation.remarks.retain(|remark| !(self.too_close && matches!(remark, Remark::NearLimit(_))));
        self.explanation.remarks.push(Remark::Remeasured { range, runs, too_close: self.too_close });
    }

    /// A result with nothing measured.
    pub fn bare(name: &str, verdict: Verdict, explanation: Explanation) -> Self {
        Self { name: name.into(), verdict, explanation, ..Self::default() }
    }

    pub fn lacks_memory_figure(&self) -> bool {
        self.wall_ms.is_some() && self.memory_kib.is_none()
    }

    /// The time that was held against the limit.
    pub fn time_ms(&self) -> Option<f64> {
        self.cpu_ms.or(self.wall_ms)
    }
}

/// The start of a solution's output, and the end of its stderr.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Excerpts {
    pub output: String,
    pub stderr: String,
}

/// One of the cases of an input that starts with their count.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FailingCase {
    /// The case's number, counted from 1.
    pub number: usize,
    pub of: usize,
    /// The case as an input of its own, with a count of 1; or the start of that.
    pub input: String,
    pub input_is_whole: bool,
    pub fails_alone: bool,
    /// If the case passes alone, this earlier case is enough to make it fail.
    pub fails_after: Option<usize>,
    /// The start of its answer, where that can be told from the other cases'.
    pub expected: Option<String>,
    /// The start of what the solution prints for it when it fails.
    pub output: String,
    /// The smallest input that was found to fail: the case alone, or with those that it needs.
    pub file: Option<String>,
}

/// Bounded, printable excerpts that show a failure.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// The input, or its start.
    pub input: String,
    pub input_is_whole: bool,
    /// The output's start, where there is no diff.
    pub output: String,
    pub diff: Vec<Row>,
    pub dialogue: Vec<DialogueLine>,
    /// The end of the solution's stderr.
    pub stderr: String,
    /// Paths of the full files, by what they hold.
    pub files: Vec<(FileKind, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    Input,
    Expected,
    Output,
    Stderr,
    Picture,
}

impl FileKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Expected => "expected",
            Self::Output => "output",
            Self::Stderr => "stderr",
            Self::Picture => "picture",
        }
    }
}

impl Evidence {
    pub fn file(&self, wanted: FileKind) -> Option<&str> {
        self.files.iter().find(|(kind, _)| *kind == wanted).map(|(_, path)| path.as_str())
    }
}
