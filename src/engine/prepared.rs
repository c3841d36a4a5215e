//! A problem that is ready to judge. Only `prepare` makes one, and nothing changes it afterwards.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::data::{Case, Data};
use super::session::Session;
use crate::build::{BuildError, Program};
use crate::config::values::TimeFactor;
use crate::formats::native;
use crate::formats::outputs::Assignment;
use crate::input::spec::{DRAFT, Spec};
use crate::model::policies::TestBytes;
use crate::model::results::{ProblemInfo, TestResult};
use crate::model::summary::Entry;
use crate::model::timed::Slowdown;
use crate::model::{Limits, Problem, Solution, Source, Test};
use crate::sync::Memo;
use crate::units::{KIB, MIB};

pub struct Prepared<'a> {
    pub(super) session: &'a Session,
    pub(super) problem: Problem,
    pub(super) tests: Vec<usize>,
    /// The programs that judging needs, or why one of them cannot run on this machine.
    pub(super) tools: Result<Vec<(Source, Arc<Program>)>, String>,
    pub(super) submissions: Vec<Submission>,
    /// Texts that some expectation looks for in a checker's message.
    pub(super) awaited_messages: Vec<String>,
    /// A spec is read when it is first needed, so a fault in it stops no command that has no use for it.
    pub(super) specs: Memo<PathBuf, Result<Arc<Spec>, String>>,
    pub(super) filtered_inputs: AtomicU64,
    /// This is measured when it is first needed, which under `time_factor = "auto"` is before any solution is built.
    pub(super) slowdown: OnceLock<Slowdown>,
}

/// A chosen solution, and what came of building it.
pub struct Submission {
    pub solution: Solution,
    pub short_name: String,
    pub language: String,
    pub build: Result<Runnable, BuildError>,
    /// What deriving the time limit has measured already, by test index.
    pub measured: Vec<Option<TestResult>>,
}

/// A built solution, and the limits that apply to it.
#[derive(Clone)]
pub struct Runnable {
    pub program: Arc<Program>,
    pub limits: Limits,
    pub variables: Arc<BTreeMap<String, String>>,
    /// If the solution is a set of outputs, this has the files of each test.
    pub outputs: Option<Arc<Assignment>>,
}

impl Runnable {
    pub fn with_time_limit(&self, time: Duration) -> Self {
        Self { limits: Limits { time, ..self.limits }, ..self.clone() }
    }
}

impl<'a> Prepared<'a> {
    pub fn session(&self) -> &'a Session {
        self.session
    }

    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The problem's `input.spec`, if it has one.
    pub fn spec(&self) -> Result<Option<Arc<Spec>>> {
        self.problem.authoring.spec.as_ref().map(|source| self.spec_in(source)).transpose()
    }

    /// The spec, if it is not known to lack a condition. Only then is every input that meets it legal.
    pub fn complete_spec(&self) -> Result<Option<Arc<Spec>>> {
        Ok(self.spec()?.filter(|spec| spec.is_complete()))
    }

    pub fn spec_in(&self, source: &Source) -> Result<Arc<Spec>> {
        let read = || {
            let mut spec = Spec::read(&source.path)?;
            if self.problem.description.has_drafted_spec {
                spec.path = DRAFT.into();
            }
            let declared = self.problem.own_folder().map(native::declared_groups).unwrap_or_default();
            let known = self.problem.groups.iter().map(|group| &group.name).chain(&declared);
            spec.require_groups(&known.map(String::as_str).collect::<Vec<_>>())?;
            anyhow::Ok(Arc::new(spec))
        };
        self.specs
            .get(source.path.clone(), || read().map_err(|error| format!("{error:#}")))
            .map_err(|it| anyhow!(it))
    }

    /// How many of the inputs that the spec has made so far were rejected by a validator.
    pub fn filtered_inputs(&self) -> u64 {
        self.filtered_inputs.load(Relaxed)
    }

    pub(super) fn count_filtered_input(&self) {
        self.filtered_inputs.fetch_add(1, Relaxed);
    }

    /// The chosen tests, as indices into the problem's. Their files exist.
    pub fn tests(&self) -> &[usize] {
        &self.tests
    }

    pub fn chosen_tests(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().map(|&test| &self.problem.tests[test])
    }

    pub fn submissions(&self) -> &[Submission] {
        &self.submissions
    }

    /// Whether outputs can be checked, which they cannot if the language of the checker or interactor is missing.
    pub fn can_check(&self) -> bool {
        self.tools.is_ok()
    }

    /// Whether checkers decide on each output by itself, so that they can be asked about any text.
    pub fn has_plain_checker(&self) -> bool {
        let Problem { checkers, task, most_passes, .. } = &self.problem;
        self.can_check() && !checkers.is_empty() && task.yields_answer() && most_passes.is_none()
    }

    /// Returns the chosen test at this position.
    pub fn test_at(&self, position: usize) -> &Test {
        &self.problem.tests[self.tests[position]]
    }

    /// Returns one of the problem's judging tools, as it was built.
    pub fn tool(&self, wanted: &Source) -> Result<&Arc<Program>> {
        let tools = self.tools.as_ref().map_err(|reason| anyhow!("{reason}"))?;
        let found = tools.iter().find(|(source, _)| source == wanted);
        Ok(&found.context("a program of the problem was not built")?.1)
    }

    /// The factor by which this machine's time limits are longer than the problem's, in every language.
    pub fn time_factor(&self) -> f64 {
        match self.session.settings().time_factor {
            TimeFactor::Stated(factor) => factor,
            TimeFactor::Auto => self.measured_factor().unwrap_or(1.0),
        }
    }

    /// The factor that `time_factor = "auto"` has given, if it could.
    pub fn measured_factor(&self) -> Option<f64> {
        let slowdown =
            self.slowdown.get().filter(|_| self.session.settings().time_factor == TimeFactor::Auto);
        slowdown?.as_ref().ok().copied()
    }

    pub fn runnable(&self, program: Arc<Program>) -> Runnable {
        let mut limits = self.problem.limits;
        let mut allowances = self.problem.policies.allowances.iter();
        if let Some(allowance) = allowances.find(|it| it.language == program.language.name) {
            limits.time = limits.time * allowance.time_factor + allowance.extra_time;
            limits.memory = limits.memory * allowance.memory_factor + allowance.extra_memory;
        }
        let factor = self.time_factor() * program.language.time_factor;
        let milliseconds = (limits.time.as_millis() as f64 * factor).round() as u64;
        limits.time = Duration::from_millis(milliseconds.max(1));
        // Checks cost time and memory, which are not the solution's fault.
        if program.checked {
            limits.time *= 5;
            limits.memory = limits.memory * 4 + 512 * MIB;
        }
        let tests = self.problem.tests.iter().map(|test| test.name.as_str());
        let outputs = program.outputs.as_ref().map(|files| Arc::new(Assignment::new(tests, files)));
        Runnable { program, limits, variables: self.problem.provided.variables.clone(), outputs }
    }

    /// Returns `runnable` under the test's own time limit, if it has one.
    pub fn runnable_on(&self, test: &Test, runnable: &Runnable) -> Runnable {
        let factor = runnable.limits.time.div_duration_f64(self.problem.limits.time);
        runnable.with_time_limit(test.time_limit.map_or(runnable.limits.time, |limit| limit.mul_f64(factor)))
    }

    pub fn entry<'s>(&'s self, submission: &'s Submission) -> Entry<'s> {
        Entry {
            problem: &self.problem,
            solution: &submission.solution,
            tests: &self.tests,
            short_name: &submission.short_name,
            language: &submission.language,
            limits: submission.build.as_ref().map_or(self.problem.limits, |runnable| runnable.limits),
        }
    }

    pub fn case<'t>(&self, test: &'t Test) -> Result<Case<'t>> {
        let input = self.for_programs(Data::input_of(test)?)?;
        let answer = test.answer.as_deref().map(Data::raw).transpose()?;
        Ok(Case { test, input, answer })
    }

    /// Returns a test's file as solutions and checkers get it.
    pub fn for_programs(&self, data: Data) -> Result<Data> {
        match self.problem.policies.test_bytes {
            TestBytes::Cleaned => self.session.cleaner.clean(data),
            TestBytes::Raw => Ok(data),
        }
    }

    /// Returns an expected output as the comparison gets it.
    pub fn for_comparison(&self, answer: &Data) -> Result<Data> {
        match self.problem.policies.test_bytes {
            TestBytes::Cleaned => self.session.cleaner.decoded(answer),
            TestBytes::Raw => Ok(answer.clone()),
        }
    }

    pub fn info(&self) -> ProblemInfo {
        let problem = &self.problem;
        let from = problem.description.limits_from;
        ProblemInfo {
            id: problem.id.clone(),
            title: problem.description.title.clone(),
            tests: problem.tests.len(),
            time_limit_ms: problem.limits.time.as_millis() as u64,
            time_limit_derived: problem.derived_limit.is_some(),
            time_factor: self.measured_factor(),
            memory_limit_kib: problem.limits.memory / KIB,
            limits_from: from.time.min(from.memory).name().into(),
            time_limit_from: from.time.name().into(),
            memory_limit_from: from.memory.name().into(),
            objective: problem.objective,
            ..ProblemInfo::default()
        }
    }
}
