//! Searching for an input on which a solution fails, and making a test of it.
//!
//! [`request`] chooses the programs, [`search`] tries generated inputs, [`minimise`] makes a failing one small, and
//! [`save`] stores it with the command that judges it again.

pub mod minimise;
pub mod request;
pub mod save;
pub mod search;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use crate::cancel::Cancelled;
use crate::cases::{self, FoundCase};
use crate::engine::attempt::Detail;
use crate::engine::checker::{PROBED_CASES, lack_for_checker};
use crate::engine::data::Case;
use crate::engine::{Prepared, Runnable};
use crate::exec::pool::Worker;
use crate::files::{self, shown};
use crate::formats::native;
use crate::model::Test;
use crate::model::events::Events;
use crate::model::policies::Answers;
use crate::model::results::TestResult;
use crate::model::task::{Role, Task};
use crate::model::verdict::Verdict;
use crate::trials::answer::Reference;
use crate::trials::{self, Budget, RunPurpose, Trials, points};
use crate::units::{MIB, show_size};
use request::StressRequest;

const INPUT_LIMIT: u64 = 256 * MIB;

/// An input on which a solution fails. In a search for the slowest input, the solution may also pass.
pub struct Counterexample {
    /// An index into the problem's submissions.
    pub solution: usize,
    pub input: Vec<u8>,
    pub result: TestResult,
    /// The generator's arguments, or the test, that it was first found with.
    pub origin: String,
    /// The generator's SIZE, which is 0 for a test.
    pub size: u64,
}

/// The programs of one search, built and checked.
pub struct Stress<'a> {
    trials: Trials<'a>,
    request: &'a StressRequest,
    events: &'a Events,
    /// The test to shrink.
    pub from: Option<&'a Test>,
    solutions: Vec<&'a Runnable>,
    reference: Option<Reference<'a>>,
    /// How many inputs were passed over, since they do not meet the constraints of `--group`.
    outside_group: AtomicU64,
}

impl<'a> Stress<'a> {
    pub fn new(prepared: &'a Prepared<'a>, request: &'a StressRequest, events: &'a Events) -> Result<Self> {
        let problem = prepared.problem();
        if matches!(problem.task, Task::Replayed) {
            let advice = native::advice_to_start("interactor", problem, prepared.session().settings());
            bail!("the problem is interactive, and has no interactor to answer on new inputs; {advice}");
        }
        let mut solutions = Vec::new();
        for submission in prepared.submissions() {
            let built = submission.build.as_ref();
            solutions.push(
                built.map_err(|error| {
                    error.of_tool(&Role::Solution.to_string(), &submission.solution.source)
                })?,
            );
        }

        let reference = Reference::of(prepared)?;
        if reference.is_none() && !request.slowest && problem.compares_outputs() {
            bail!("there is no reference solution to write answers; name a trusted solution with --against");
        }
        if let Some(reference) = &reference
            && request.against.is_none()
            && problem.policies.answers == Answers::CheckerHints
        {
            events.warn(format!(
                "{} writes the answers; --against names another",
                shown(&reference.source.path)
            ));
        }

        let from = prepared.tests().first().map(|&test| &problem.tests[test]);
        let like = match (&request.group, from) {
            (Some(name), _) => problem.blank_test_in(points::chosen_group(problem, name)?),
            (None, Some(test)) => test.clone(),
            (None, None) => problem.blank_test(None),
        };
        let (trials, outside_group) = (Trials { prepared, like }, AtomicU64::new(0));
        let stress = Self { trials, request, events, from, solutions, reference, outside_group };
        if stress.reference.is_none() && !request.slowest && problem.task.yields_answer() {
            stress.require_checker_without_answers()?;
        }
        Ok(stress)
    }

    /// With no reference, the checker gets an empty answer, which must not decide its verdict.
    fn require_checker_without_answers(&self) -> Result<()> {
        let inputs = match self.from {
            Some(test) => vec![self.trials.prepared.case(test)?.input.head(INPUT_LIMIT)?],
            None => self.trials.prepared.session().pool.with_worker(|worker| {
                (1..=PROBED_CASES as u64).map(|size| self.generate(worker, size, size)).collect::<Result<_>>()
            })?,
        };
        let cases: Vec<_> = inputs.iter().map(|input| self.trials.case(input)).collect();
        if lack_for_checker(self.trials.prepared, &cases)?.is_some() {
            bail!(
                "there is no reference solution, and the checker needs an answer; name a trusted solution with --against"
            );
        }
        Ok(())
    }

    fn budget(&self, time: Duration) -> Budget<'a> {
        Budget::new(self.trials.prepared.session(), time, INPUT_LIMIT)
    }

    fn all_solutions(&self) -> Range<usize> {
        0..self.solutions.len()
    }

    fn generate(&self, worker: &mut Worker, seed: u64, size: u64) -> Result<Vec<u8>> {
        let authoring = &self.trials.prepared.problem().authoring;
        let source = authoring.generator.as_ref().with_context(|| match authoring.generators.first() {
            Some(other) => {
                format!(
                    "there is no generator.EXT; choose one, as with `--generator {}`",
                    files::name(&other.path)
                )
            }
            None => "there is no generator; add generator.EXT to the problem, or use --generator".into(),
        })?;
        let input =
            self.trials.generate(worker, &trials::seeded(source, seed, size), &self.budget(Duration::MAX))?;
        input.with_context(|| {
            format!("the generator printed more than {} for `{seed} {size}`", show_size(INPUT_LIMIT))
        })
    }

    /// The input, with the reference's answer if there is a reference.
    fn case(&self, worker: &mut Worker, input: &[u8]) -> Result<Case<'_>> {
        let case = self.trials.case(input);
        let answer = self.reference.as_ref().map(|it| it.unchecked_answer(worker, &case)).transpose()?;
        Ok(Case { answer: answer.map(|answer| answer.data), ..case })
    }

    fn run(&self, worker: &mut Worker, solution: usize, case: &Case, detail: Detail) -> Result<TestResult> {
        let is_checked = !self.request.slowest || case.answer.is_some();
        let purpose = if is_checked { RunPurpose::Judge(detail) } else { RunPurpose::Measure };
        Ok(self.trials.run(worker, self.solutions[solution], case, purpose)?.result)
    }

    /// This is as `run`, but a JE is an error, since it says nothing of the solution.
    fn judge(&self, worker: &mut Worker, solution: usize, case: &Case, detail: Detail) -> Result<TestResult> {
        let result = self.run(worker, solution, case, detail)?;
        if result.verdict == Verdict::Je {
            bail!(result.explanation);
        }
        Ok(result)
    }

    /// The case that a solution fails on, if the input starts with a count of cases.
    fn failing_case(&self, worker: &mut Worker, found: &Counterexample) -> Result<Option<FoundCase>> {
        let (case, prepared) = (self.case(worker, &found.input)?, self.trials.prepared);
        let budget = cases::budget(prepared.session());
        cases::find(worker, prepared, self.solutions[found.solution], &case, &found.result, budget)
    }

    /// Keeps the input on which something other than a solution went wrong.
    fn error_with_input(
        &self,
        worker: &mut Worker,
        error: anyhow::Error,
        input: &[u8],
        origin: &str,
    ) -> anyhow::Error {
        if error.is::<Cancelled>() {
            return error;
        }
        let error = match self.trials.objection(worker, input) {
            Ok(Some(objection)) => anyhow!("the generator made an invalid input: {objection}"),
            _ => error,
        };
        // It goes into the cache, since among the tests it would spoil every later run.
        match self.trials.keep(input) {
            Ok(path) => anyhow!("{error:#}\nthe input, from {origin}, is kept in {path}"),
            Err(_) => error,
        }
    }

    /// The first of `solutions` that fails on a generated input. A search for the slowest gets the slowest.
    fn try_input(
        &self,
        worker: &mut Worker,
        seed: u64,
        size: u64,
        input: Vec<u8>,
        solutions: Range<usize>,
    ) -> Result<Option<Counterexample>> {
        let origin = format!("generator {seed} {size}");
        if self.request.group.is_some() && self.trials.objection(worker, &input)?.is_some() {
            self.outside_group.fetch_add(1, Relaxed);
            return Ok(None);
        }
        match self.worst_result(worker, &input, solutions) {
            Ok(worst) => {
                Ok(worst.map(|(solution, result)| Counterexample { solution, input, result, origin, size }))
            }
            Err(error) => Err(self.error_with_input(worker, error, &input, &origin)),
        }
    }

    fn worst_result(
        &self,
        worker: &mut Worker,
        input: &[u8],
        solutions: Range<usize>,
    ) -> Result<Option<(usize, TestResult)>> {
        let case = if self.request.slowest { self.trials.case(input) } else { self.case(worker, input)? };
        let mut worst = None::<(usize, TestResult)>;
        for solution in solutions {
            let result = self.judge(worker, solution, &case, Detail::Verdict)?;
            if !self.request.slowest && result.verdict.is_failure() {
                return Ok(Some((solution, result)));
            }
            let badness = |result: &TestResult| (result.verdict.is_failure(), result.time_ms());
            if self.request.slowest
                && worst.as_ref().is_none_or(|(_, worst)| badness(&result) > badness(worst))
            {
                worst = Some((solution, result));
            }
        }
        Ok(worst)
    }

    /// The first solution's failure on one of the problem's tests.
    pub fn failure_on(&self, worker: &mut Worker, test: &Test) -> Result<Counterexample> {
        let input = self.trials.prepared.case(test)?.input.head(INPUT_LIMIT)?;
        if let Some((solution, result)) = self.worst_result(worker, &input, self.all_solutions())? {
            return Ok(Counterexample {
                solution,
                input,
                result,
                origin: format!("the test {}", test.name),
                size: 0,
            });
        }
        let solution = &self.trials.prepared.submissions()[0].solution.label;
        bail!("{solution} does not fail on the test {}, so there is nothing to shrink", test.name)
    }
}
