//! Trying solutions on inputs that are none of the problem's tests.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result, anyhow, bail};

use super::request::StressRequest;
use crate::cancel::Cancelled;
use crate::cases;
use crate::engine::attempt::Attempt;
use crate::engine::checker::{PROBED_CASES, lack_for_checker};
use crate::engine::data::Case;
use crate::engine::fairness::run_fairly;
use crate::engine::tools::{generator, validator};
use crate::engine::{Prepared, Runnable, kept};
use crate::exec::Spool;
use crate::exec::pool::Worker;
use crate::files::{self, shown};
use crate::formats::native;
use crate::model::cause::Objection;
use crate::model::events::Events;
use crate::model::policies::Answers;
use crate::model::results::TestResult;
use crate::model::task::{Role, Task};
use crate::model::verdict::Verdict;
use crate::model::{Recipe, Test};
use crate::trials::answer::{Answer, Reference};
use crate::trials::points;
use crate::units::{MIB, show_size};

const INPUT_LIMIT: u64 = 256 * MIB;

/// An input on which a solution fails; in a search for the slowest, any input.
pub struct Counterexample {
    /// An index into the problem's submissions.
    pub solution: usize,
    pub input: Vec<u8>,
    pub result: TestResult,
    /// The generator's arguments, or the test, that it was first found with.
    pub origin: String,
    /// The generator's SIZE; 0 for a test.
    pub size: u64,
}

impl Counterexample {
    pub fn time_ms(&self) -> f64 {
        self.result.time_ms().unwrap_or(0.0)
    }
}

pub struct Tester<'a> {
    pub prepared: &'a Prepared<'a>,
    pub request: &'a StressRequest,
    pub events: &'a Events,
    /// The test to shrink.
    pub from: Option<&'a Test>,
    solutions: Vec<&'a Runnable>,
    pub reference: Option<Reference<'a>>,
    /// What new cases take their options from.
    template: Test,
    /// How many inputs were passed over, since they do not meet the constraints of `--group`.
    pub outside_group: AtomicU64,
}

impl<'a> Tester<'a> {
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
        let template = match (&request.group, from) {
            (Some(name), _) => problem.blank_test_in(points::chosen_group(problem, name)?),
            (None, Some(test)) => test.clone(),
            (None, None) => problem.blank_test(None),
        };
        let outside_group = AtomicU64::new(0);
        let tester = Self { prepared, request, events, from, solutions, reference, template, outside_group };
        if tester.reference.is_none() && !request.slowest && problem.task.yields_answer() {
            tester.require_checker_without_answers()?;
        }
        Ok(tester)
    }

    /// With no reference, the checker gets an empty answer, which must not decide its verdict.
    fn require_checker_without_answers(&self) -> Result<()> {
        let inputs = match self.from {
            Some(test) => vec![self.prepared.case(test)?.input.head(INPUT_LIMIT)?],
            None => self.prepared.session().pool.with_worker(|worker| {
                (1..=PROBED_CASES as u64).map(|size| self.generate(worker, size, size)).collect::<Result<_>>()
            })?,
        };
        let cases: Vec<_> = inputs.iter().map(|input| self.case_with(input, None)).collect();
        if lack_for_checker(self.prepared, &cases)?.is_some() {
            bail!(
                "there is no reference solution, and the checker needs an answer; name a trusted solution with --against"
            );
        }
        Ok(())
    }

    pub fn all_solutions(&self) -> Range<usize> {
        0..self.solutions.len()
    }

    pub fn generate(&self, worker: &mut Worker, seed: u64, size: u64) -> Result<Vec<u8>> {
        let authoring = &self.prepared.problem().authoring;
        let source = authoring.generator.clone().with_context(|| match authoring.generators.first() {
            Some(other) => {
                format!(
                    "there is no generator.EXT; choose one, as with `--generator {}`",
                    files::name(&other.path)
                )
            }
            None => "there is no generator; add generator.EXT to the problem, or use --generator".into(),
        })?;
        let recipe = Recipe::new(source, vec![seed.to_string(), size.to_string()]);
        let input = generator::run(self.prepared, &mut worker.tools, &recipe, Spool::empty()?)?;
        if input.size() > INPUT_LIMIT {
            bail!("the generator printed more than {} for `{seed} {size}`", show_size(INPUT_LIMIT));
        }
        Ok(input.head(INPUT_LIMIT)?)
    }

    pub fn case_with(&self, input: &[u8], answer: Option<&Answer>) -> Case<'_> {
        Case { test: &self.template, input: input.to_vec().into(), answer: answer.map(|it| it.data.clone()) }
    }

    /// The reference's answer, if there is a reference.
    pub fn answer(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<Answer>> {
        self.reference.as_ref().map(|it| it.answer(worker, &self.case_with(input, None))).transpose()
    }

    /// The input, with the reference's answer if there is a reference.
    pub fn case(&self, worker: &mut Worker, input: &[u8]) -> Result<Case<'_>> {
        let case = self.case_with(input, None);
        let answer = self.reference.as_ref().map(|it| it.unchecked_answer(worker, &case)).transpose()?;
        Ok(Case { answer: answer.map(|answer| answer.data), ..case })
    }

    /// A JE is an error here, since it says nothing of the solution.
    pub fn judge(
        &self,
        worker: &mut Worker,
        solution: usize,
        case: &Case,
        explain: bool,
    ) -> Result<TestResult> {
        let check = !self.request.slowest || case.answer.is_some();
        let attempt =
            Attempt { check, explain, ..Attempt::new(self.prepared, self.solutions[solution], case) };
        let result = run_fairly(worker, attempt, false)?.result;
        if result.verdict == Verdict::Je {
            bail!(result.explanation);
        }
        Ok(result)
    }

    /// The case that a solution fails on, if the input is a count of cases.
    pub fn failing_case(&self, worker: &mut Worker, found: &Counterexample) -> Option<cases::Found> {
        let case = self.case(worker, &found.input).ok()?;
        cases::find(
            worker,
            self.prepared,
            self.solutions[found.solution],
            &case,
            &found.result,
            cases::deadline(),
        )
    }

    pub fn objection(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<Objection>> {
        validator::objection(self.prepared, &mut worker.tools, &self.template, &input.to_vec().into())
    }

    /// Keeps the input on which something other than a solution went wrong.
    pub fn error_with_input(
        &self,
        worker: &mut Worker,
        error: anyhow::Error,
        input: &[u8],
        origin: &str,
    ) -> anyhow::Error {
        if error.is::<Cancelled>() {
            return error;
        }
        let error = match self.objection(worker, input) {
            Ok(Some(objection)) => anyhow!("the generator made an invalid input: {objection}"),
            _ => error,
        };
        // Not among the tests, where it would spoil every later run.
        match kept::bytes(self.prepared.session().cache(), "in", input) {
            Ok(path) => anyhow!("{error:#}\nthe input, from {origin}, is kept in {}", shown(&path)),
            Err(_) => error,
        }
    }

    /// The first of `solutions` that fails on a generated input; in a search for the slowest, the slowest.
    pub fn try_input(
        &self,
        worker: &mut Worker,
        seed: u64,
        size: u64,
        input: Vec<u8>,
        solutions: Range<usize>,
    ) -> Result<Option<Counterexample>> {
        let origin = format!("generator {seed} {size}");
        if self.request.group.is_some() && self.objection(worker, &input)?.is_some() {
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
        let case = if self.request.slowest { self.case_with(input, None) } else { self.case(worker, input)? };
        let mut worst = None::<(usize, TestResult)>;
        for solution in solutions {
            let result = self.judge(worker, solution, &case, false)?;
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
        let input = self.prepared.case(test)?.input.head(INPUT_LIMIT)?;
        let case = self.case(worker, &input)?;
        for solution in self.all_solutions() {
            let result = self.judge(worker, solution, &case, false)?;
            if result.verdict.is_failure() {
                return Ok(Counterexample {
                    solution,
                    input,
                    result,
                    origin: format!("the test {}", test.name),
                    size: 0,
                });
            }
        }
        let solution = &self.prepared.submissions()[0].solution.label;
        bail!("{solution} does not fail on the test {}, so there is nothing to shrink", test.name)
    }
}
