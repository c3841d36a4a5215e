//! A problem, the same whatever format it was read from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::expectation::Expectation;
use super::groups::{Aggregate, Group, Member};
use super::limits::{DerivedLimit, Limits, LimitsFrom};
use super::objective::Objective;
use super::policies::{MissingLanguage, Policies, Storage};
use super::scoring::{CheckerScore, Scoring};
use super::source::{Form, Provided, Source};
use super::task::{Checker, Role, Task, TestLister};
use super::test_case::{OtherAnswer, Probe, Test, TestOptions};
use super::timed::{Timed, Unfit};
use crate::text::did_you_mean;

/// The time limit for an input of the user's that gets no verdict, and so is not worth deriving a limit for.
const UNDERIVED_LIMIT: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Default, Serialize)]
pub struct Problem {
    /// The problem's key in results and events. No two problems of one command share it.
    pub id: String,
    pub folder: PathBuf,
    pub description: Description,
    pub policies: Policies,
    pub task: Task,
    pub limits: Limits,
    /// If set, `limits.time` is only a fallback until the problem is prepared.
    pub derived_limit: Option<DerivedLimit>,
    /// The problem as it was before its tests were replaced, if the time limit is to be derived or scaled by those.
    pub timed_as: Option<Box<Problem>>,
    /// The run that the time limit rests on, if one is stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timed: Option<Result<Timed, Unfit>>,
    /// Every checker must accept. With none, the task's own verdict or a comparison decides.
    pub checkers: Vec<Checker>,
    /// What checkers may read beside a test's files.
    pub checker_reads: Vec<PathBuf>,
    /// How often a checker may have the solution run for one test. With none, it runs just once.
    pub most_passes: Option<u32>,
    pub scoring: Scoring,
    /// Preparing refuses a problem with values and no objective, and the reverse.
    pub objective: Option<Objective>,
    pub tests: Vec<Test>,
    /// If set, the problem has no tests yet, and must be read again once this has run.
    pub test_lister: Option<TestLister>,
    /// Why its tests are not whole. Such a problem can be shown, but not judged.
    pub missing_tests: Option<String>,
    /// The inputs of tests that lie near its own, where nothing reads them.
    pub unread_inputs: Vec<PathBuf>,
    /// More right outputs, which count wherever outputs are compared.
    pub other_answers: Vec<OtherAnswer>,
    /// The groups form a tree, whose root is first.
    pub groups: Vec<Group>,
    /// The options for tests that are yet to be made, while there is no test to go by.
    pub test_options: Arc<TestOptions>,
    pub authoring: Authoring,
    pub solutions: Vec<Solution>,
    /// What every solution is built with, whoever wrote it.
    pub provided: Provided,
    /// The files and folders of other tools that the problem was read from, or would be if they were there.
    pub read_from: Vec<PathBuf>,
    /// What the reader found and cannot honour.
    pub warnings: Vec<String>,
}

/// What is shown of a problem, and decides nothing.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Description {
    pub format: &'static str,
    pub title: Option<String>,
    pub origin: Option<String>,
    /// The parts of the statement, in order.
    pub statement: Vec<PathBuf>,
    /// The statement that samples and limits were looked for in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_statement: Option<PathBuf>,
    /// Why its samples cannot be read, in a problem that has no other tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why_no_samples: Option<String>,
    /// The line of it that allows several right outputs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_answers_at: Option<usize>,
    /// The problem's spec is no file of the user's, but was drafted from that statement.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_drafted_spec: bool,
    /// Why a draft was not taken for its spec.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why_no_draft: Option<String>,
    #[serde(skip_serializing_if = "LimitsFrom::is_package")]
    pub limits_from: LimitsFrom,
    /// Samples that are no tests, since only an interactor or a public grader could use them.
    pub samples: Vec<Test>,
    /// Sample dialogues, each as a test's input.
    pub dialogues: Vec<Test>,
    /// Values for the names that the statement refers to.
    pub constants: Arc<Vec<(String, String)>>,
}

/// What a setter makes and checks tests with.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Authoring {
    /// `input.spec`, which serves as a validator and as a generator.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<Source>,
    pub validators: Vec<Validator>,
    /// `stress` calls this as `generator SEED SIZE`.
    pub generator: Option<Source>,
    /// More generators, each known by its file's name.
    pub generators: Vec<Source>,
    /// AtCoder's `gen`, which reads a list of seeds.
    pub seed_generator: Option<Source>,
    /// AtCoder's `vis`, which draws an output.
    pub visualiser: Option<Source>,
    /// The solution that writes missing answers.
    pub reference: Option<Source>,
    /// The reference is not the problem's own, but was named for one command.
    pub reference_stands_in: bool,
    pub probes: Vec<Probe>,
}

impl Authoring {
    pub fn checks_inputs(&self) -> bool {
        self.spec.is_some() || !self.validators.is_empty()
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Validator {
    pub source: Source,
    /// The exit codes that mean valid.
    pub valid: &'static [i32],
    pub runs: ValidatorRuns,
    /// In these arguments, [`Validator::GROUP`] stands for the group's name.
    pub args: Vec<String>,
}

/// How often a validator sees one test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum ValidatorRuns {
    Once,
    /// It runs for each group that holds the test, and is told the group's name.
    ForEachGroup,
    /// It runs only if this group holds the test.
    ForGroup(usize),
}

impl Validator {
    pub const GROUP: &str = "{subtask}";

    pub fn new(source: Source, valid: &'static [i32]) -> Self {
        Self { source, valid, runs: ValidatorRuns::Once, args: Vec::new() }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Solution {
    /// The solution's path as reports show it, which is the same on every machine.
    pub label: String,
    pub source: Source,
    pub expectation: Expectation,
    /// The reason not to run the solution, if there is one.
    pub skip: Option<String>,
    /// The reason why the solution cannot be judged, if there is one.
    pub fault: Option<String>,
    /// Other solutions were asked for in its place, but the time limit still follows from this one.
    pub only_for_timing: bool,
}

impl Solution {
    pub fn new(label: String, source: Source, expectation: Expectation) -> Self {
        Self { label, source, expectation, skip: None, fault: None, only_for_timing: false }
    }

    /// Whether it can be tried on an input that is none of the problem's tests.
    pub fn takes_any_input(&self) -> bool {
        self.skip.is_none() && !matches!(self.source.form, Form::Outputs { .. })
    }
}

impl Problem {
    /// Makes a batch problem with no tests, for a reader to fill in.
    pub fn new(id: &str, folder: &Path, format: &'static str, policies: Policies) -> Self {
        let description = Description { format, ..Description::default() };
        Self { id: id.into(), folder: folder.into(), description, policies, ..Self::default() }
    }

    /// Adds a group below `parent`, or the root, and returns its index.
    pub fn add_group(&mut self, parent: Option<usize>, group: Group) -> usize {
        let index = self.groups.len();
        if let Some(parent) = parent {
            self.groups[parent].members.push(Member::Group(index));
        }
        self.groups.push(Group { parent, ..group });
        index
    }

    pub fn add_test(&mut self, group: usize, test: Test) {
        self.groups[group].members.push(Member::Test(self.tests.len()));
        self.tests.push(Test { group, ..test });
    }

    /// Makes a test count for one more group, unless it does already.
    pub fn include_test(&mut self, group: usize, test: usize) {
        if self.tests[test].holders().all(|holder| holder != group) {
            self.groups[group].members.push(Member::Included(test));
            self.tests[test].also_in.push(group);
        }
    }

    /// Returns a group and the groups around it, from the inside out.
    pub fn groups_around(&self, group: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(group), |&group| self.groups[group].parent)
    }

    /// Returns all the groups that a test counts for. A group around several of them comes more than once.
    pub fn groups_of(&self, test: usize) -> impl Iterator<Item = usize> {
        self.tests[test].holders().flat_map(|group| self.groups_around(group))
    }

    /// The names of the groups whose constraints a test must meet.
    pub fn group_names(&self, test: &Test) -> Vec<&str> {
        let groups = test.holders().filter_map(|group| self.groups.get(group));
        groups.map(|group| group.name.as_str()).filter(|name| !name.is_empty()).collect()
    }

    pub fn group_called(&self, name: &str) -> Result<usize, String> {
        let names = || self.groups.iter().map(|group| group.name.as_str());
        let found = names().position(|known| known == name && !name.is_empty());
        found.ok_or_else(|| format!("there is no group `{name}`{}", did_you_mean(name, names())))
    }

    /// Whether a test is a sample that was read from the statement.
    pub fn is_stated(&self, test: &Test) -> bool {
        test.written_in.is_some() && test.written_in == self.description.read_statement
    }

    pub fn has_stated_samples(&self) -> bool {
        self.tests.iter().any(|test| self.is_stated(test))
    }

    /// Whether a student may see the test.
    pub fn is_public(&self, test: usize) -> bool {
        let test = &self.tests[test];
        self.groups[test.group].is_public.unwrap_or(test.is_sample)
    }

    /// Whether a solution's score depends on this test. Where there are no points, all tests count alike.
    pub fn counts_for_points(&self, test: &Test) -> bool {
        let is_required = |index: usize| self.groups.iter().any(|group| group.requires.contains(&index));
        let has_points = |index: usize| self.groups[index].max_points.is_some_and(|points| points > 0.0);
        !self.scoring.has_points() || test.holders().any(|group| has_points(group) || is_required(group))
    }

    /// Returns the folder that `gen` has written to, if any. An archive's folder is not written to again.
    pub fn stored_tests(&self) -> Option<&Path> {
        match &self.policies.storage {
            Storage::Writable { tests, .. } | Storage::Unpacked { tests } => Some(tests),
            Storage::ReadOnly => None,
        }
    }

    /// Whether this test's input is a file in the problem's own tests folder, and not a copy in the cache.
    pub fn stores(&self, test: &Test) -> bool {
        test.input.as_ref().zip(self.stored_tests()).is_some_and(|(input, folder)| input.starts_with(folder))
    }

    /// For each test, whether it counts for this group.
    pub fn tests_in(&self, group: usize) -> Vec<bool> {
        (0..self.tests.len()).map(|test| self.groups_of(test).any(|holder| holder == group)).collect()
    }

    /// Makes a test with no data, as one would be that is added to this group.
    pub fn blank_test_in(&self, group: usize) -> Test {
        let like = self.tests.iter().position(|test| test.group == group);
        Test { group, also_in: self.groups[group].included_in.clone(), ..self.blank_test(like) }
    }

    /// Makes a test with no data, to be judged as the test with index `like` is, or else as the last.
    pub fn blank_test(&self, like: Option<usize>) -> Test {
        match like.map(|index| &self.tests[index]).or(self.tests.last()) {
            Some(model) => Test {
                worth: model.worth,
                score_use: model.score_use,
                options: model.options.clone(),
                ..Test::default()
            },
            None => Test { worth: Some(0.0), options: self.test_options.clone(), ..Test::default() },
        }
    }

    /// Whether all tests run a solution and check its output in the same way.
    pub fn judges_tests_alike(&self) -> bool {
        self.tests.windows(2).all(|pair| pair[0].options.judges_like(&pair[1].options))
    }

    /// Makes its checker's numbers raw values, unless they are points.
    pub fn set_objective(&mut self, objective: Objective) {
        self.objective = Some(objective);
        if !self.scoring.has_points() {
            self.scoring = Scoring::Values;
        }
    }

    /// Replaces the tests with one, made by `blank_test`. Without an answer, only a value is asked of its output.
    pub fn try_on(&mut self, input: PathBuf, answer: Option<PathBuf>, like: Option<usize>) {
        if self.derived_limit.is_some() {
            if answer.is_some() {
                self.timed_as = Some(Box::new(self.clone()));
            } else {
                (self.derived_limit, self.limits.time) = (None, UNDERIVED_LIMIT);
            }
        }
        // A timed test that has yet to be made needs its groups, whose constraints it must meet.
        if matches!(&self.timed, Some(Ok(timed)) if timed.test.input.is_none()) {
            self.timed_as = Some(Box::new(self.clone()));
        }
        if answer.is_none() && self.scoring != Scoring::Values {
            self.checkers.clear();
            self.most_passes = None;
            self.other_answers.clear();
        }
        // One test's points are no part of the problem's. They matter only where a checker names them.
        self.scoring = match self.scoring {
            Scoring::Points { checker_gives, .. }
                if answer.is_some() && checker_gives != CheckerScore::Share =>
            {
                Scoring::Points { max: None, checker_gives }
            }
            pass_fail @ Scoring::PassFail { .. } if answer.is_some() => pass_fail,
            Scoring::Values => Scoring::Values,
            _ => Scoring::default(),
        };

        let test = Test { name: "input".into(), input: Some(input), answer, ..self.blank_test(like) };
        self.replace_tests(vec![test]);
    }

    /// Replaces the tests. The new ones have no groups, and the solutions are only expected to pass them.
    pub fn replace_tests(&mut self, tests: Vec<Test>) {
        self.tests.clear();
        self.groups.clear();
        let root = self.add_group(None, Group::default());
        for test in tests {
            self.add_test(root, test);
        }
        for solution in &mut self.solutions {
            solution.expectation = Expectation::default();
        }
    }

    /// Returns the folder for new tests, or none if the problem is never written to.
    pub fn tests_folder(&self) -> Option<&Path> {
        match &self.policies.storage {
            Storage::Writable { tests, .. } => Some(tests),
            Storage::Unpacked { .. } | Storage::ReadOnly => None,
        }
    }

    /// Returns the folder for its settings and programs, or none if the problem is never written to.
    pub fn own_folder(&self) -> Option<&Path> {
        match &self.policies.storage {
            Storage::Writable { own_folder, .. } => Some(own_folder),
            Storage::Unpacked { .. } | Storage::ReadOnly => None,
        }
    }

    /// Whether only an expected output can tell a right output from a wrong one.
    pub fn compares_outputs(&self) -> bool {
        self.checkers.is_empty() && self.task.yields_answer()
    }

    /// The programs that judging needs, each with its role.
    pub fn judging_tools(&self) -> Vec<(Role, &Source)> {
        let mut tools: Vec<_> =
            self.checkers.iter().map(|checker| (Role::Checker, &checker.source)).collect();
        tools.extend(self.task.tools());
        for group in &self.groups {
            if let Aggregate::Custom(scorer) = &group.aggregate
                && !tools.contains(&(Role::Scorer, &scorer.source))
            {
                tools.push((Role::Scorer, &scorer.source));
            }
        }
        tools
    }

    /// Returns the time that a checker or a validator gets for one test.
    pub fn tool_time(&self) -> Duration {
        self.policies.least_tool_time.max(self.limits.time * 2)
    }

    pub fn is_reference(&self, solution: &Solution) -> bool {
        self.authoring.reference.as_ref().is_some_and(|reference| reference.path == solution.source.path)
    }

    /// Whether a program lies in the problem's own folder.
    pub fn holds(&self, source: &Source) -> bool {
        source.path.starts_with(&self.folder)
    }

    /// Whether this program is passed over, and not an error, if its language is missing.
    pub fn may_skip(&self, source: &Source) -> bool {
        self.policies.missing_language == MissingLanguage::Skip && self.holds(source)
    }
}
