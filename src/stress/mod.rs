//! Searching for an input on which a solution fails, and making a test of it.
//!
//! [`request`] chooses the programs, [`search`] tries generated [`inputs`], [`minimise`] makes a failing one small, and
//! [`save`] stores it with the command that judges it again.

mod inputs;
pub mod minimise;
pub mod request;
pub mod save;
pub mod search;

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use crate::cancel::Cancelled;
use crate::cases::{self, FoundCase};
use crate::diagnose::{self, Failure, Subject, checked_build};
use crate::engine::attempt::Detail;
use crate::engine::checker::{PROBED_CASES, lack_for_checker};
use crate::engine::data::Case;
use crate::engine::{Prepared, Runnable};
use crate::exec::pool::Worker;
use crate::files::shown;
use crate::formats::native;
use crate::model::Test;
use crate::model::cause::{Crash, Remark};
use crate::model::events::Events;
use crate::model::policies::Answers;
use crate::model::results::TestResult;
use crate::model::task::{Role, Task};
use crate::model::verdict::Verdict;
use crate::sync::lock;
use crate::trials::answer::{Reference, is_late};
use crate::trials::{Budget, RunPurpose, Trials, points};
use inputs::{INPUT_LIMIT, Input, Inputs};
use request::StressRequest;

/// On a spec's inputs, the reference gets the time limit, or else this time.
const LEAST_REFERENCE_TIME: Duration = Duration::from_secs(1);

/// A failure is held against inputs of these sizes, and against the problem's tests.
const SIZES_OF_OTHERS: [u64; 4] = [1, 2, 4, 16];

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

/// What came of one input.
enum Tried {
    Fine,
    /// A solution fails on it, or the search is for the slowest input.
    Notable(Box<Counterexample>),
    /// The reference is too slow for it.
    Unanswered,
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
    inputs: Inputs<'a>,
    /// Nothing can tell a wrong answer, so only crashes and broken limits are looked for.
    pub is_for_crashes: bool,
    /// In such a search, each solution is run in its checked build too, if it has one.
    checked: Vec<Option<Runnable>>,
    /// The first overflow that a checked build met. It may be meant, and so ends no search.
    overflow: Mutex<Option<Crash>>,
    /// The inputs come from an incomplete spec, and may be illegal.
    pub is_advice: bool,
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

        // A reference that is stressed alone agrees with itself, so only its crashes can be looked for.
        let is_alone = problem.compares_outputs()
            && !request.slowest
            && prepared.submissions().iter().all(|it| problem.is_reference(&it.solution));
        let reference = if is_alone { None } else { Reference::of(prepared)? };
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
        let inputs = Inputs::new(prepared, request)?;
        let is_advice = inputs.has_spec() && prepared.spec()?.is_some_and(|spec| !spec.is_complete());
        let (is_for_crashes, checked, overflow) = Default::default();
        let mut stress = Self {
            trials,
            request,
            events,
            from,
            solutions,
            reference,
            outside_group,
            inputs,
            is_for_crashes,
            checked,
            overflow,
            is_advice,
        };
        if stress.reference.is_none()
            && !request.slowest
            && problem.task.yields_answer()
            && stress.needs_answers()?
        {
            stress.look_for_crashes();
        }
        Ok(stress)
    }

    /// With no reference, a checker gets an empty answer, which must not decide its verdict.
    fn needs_answers(&self) -> Result<bool> {
        let prepared = self.trials.prepared;
        if prepared.problem().compares_outputs() {
            return Ok(true);
        }
        let inputs: Vec<_> = match self.from {
            Some(test) => vec![prepared.case(test)?.input.head(INPUT_LIMIT)?],
            None => prepared.session().pool.with_worker(|worker| {
                let made = (1..=PROBED_CASES as u64)
                    .filter_map(|size| self.generate(worker, size, size).transpose());
                made.map(|input| Ok(input?.bytes)).collect::<Result<_>>()
            })?,
        };
        let cases: Vec<_> = inputs.iter().map(|input| self.trials.case(input)).collect();
        Ok(lack_for_checker(prepared, &cases)?.is_some())
    }

    fn look_for_crashes(&mut self) {
        let prepared = self.trials.prepared;
        let subjects = prepared.submissions().iter().zip(&self.solutions);
        let subjects: Vec<_> = subjects
            .map(|(it, runnable)| Subject { prepared, source: &it.solution.source, runnable })
            .collect();
        self.checked = prepared.session().pool.map(&subjects, checked_build::of);
        self.is_for_crashes = true;
    }

    fn budget(&self, time: Duration) -> Budget<'a> {
        Budget::new(self.trials.prepared.session(), time, INPUT_LIMIT)
    }

    fn all_solutions(&self) -> Range<usize> {
        0..self.solutions.len()
    }

    fn generate(&self, worker: &mut Worker, seed: u64, size: u64) -> Result<Option<Input>> {
        self.inputs.make(&self.trials, worker, seed, size)
    }

    /// The input, with the reference's answer if there is a reference.
    fn case(&self, worker: &mut Worker, input: &[u8]) -> Result<Case<'_>> {
        self.case_within(worker, input, Duration::MAX)
    }

    fn case_within(&self, worker: &mut Worker, input: &[u8], time: Duration) -> Result<Case<'_>> {
        let case = self.trials.case(input);
        let answer =
            self.reference.as_ref().map(|it| it.hurried(time).unchecked_answer(worker, &case)).transpose()?;
        Ok(Case { answer: answer.map(|answer| answer.data), ..case })
    }

    fn run(&self, worker: &mut Worker, solution: usize, case: &Case, detail: Detail) -> Result<TestResult> {
        let is_checked = !(self.request.slowest || self.is_for_crashes) || case.answer.is_some();
        let purpose = if is_checked { RunPurpose::Judge(detail) } else { RunPurpose::Measure };
        let mut result = self.trials.run(worker, self.solutions[solution], case, purpose)?.result;
        if let Some(Some(checked)) = self.checked.get(solution).filter(|_| result.verdict == Verdict::Ran)
            && let checked_build::Ending::Crash(crash) =
                checked_build::run(worker, self.trials.prepared, checked, case)
        {
            if crash.may_be_meant() {
                lock(&self.overflow).get_or_insert(crash);
            } else if !crash.is_stack_overflow() {
                result.verdict = Verdict::Re;
                (result.explanation.cause, result.explanation.remarks) =
                    (None, vec![Remark::CheckedBuild(crash)]);
            }
        }
        Ok(result)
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

    /// What `judge run` would add to `result`, which is the counterexample's on `case`.
    fn cause(
        &self,
        worker: &mut Worker,
        found: &Counterexample,
        case: &Case,
        result: &TestResult,
    ) -> Vec<Remark> {
        let prepared = self.trials.prepared;
        let source = &prepared.submissions()[found.solution].solution.source;
        let subject = Subject { prepared, source, runnable: self.solutions[found.solution] };

        let mut others = diagnose::few_of(prepared, &prepared.problem().tests);
        for size in SIZES_OF_OTHERS.into_iter().filter(|&size| size < found.size) {
            if let Ok(Some(input)) = self.generate(worker, self.request.seed.wrapping_add(size), size) {
                others.extend(self.case_within(worker, &input.bytes, LEAST_REFERENCE_TIME));
            }
        }
        let (verdict, explanation, time_ms) = (result.verdict, &result.explanation, result.time_ms());
        let failure = Failure { case, verdict, explanation, time_ms, others: &others };
        let mut remarks = diagnose::cause(worker, &subject, &failure);
        remarks.retain(|remark| !matches!(remark, Remark::Unprofiled(_)));
        remarks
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
        Input { bytes: input, origin, size, is_from_spec }: Input,
        solutions: Range<usize>,
    ) -> Result<Tried> {
        if self.request.group.is_some() && self.trials.objection(worker, &input)?.is_some() {
            self.outside_group.fetch_add(1, Relaxed);
            return Ok(Tried::Fine);
        }
        let usual = self.trials.prepared.problem().limits.time.max(LEAST_REFERENCE_TIME);
        match self.worst_result(worker, &input, solutions, if is_from_spec { usual } else { Duration::MAX }) {
            Ok(None) => Ok(Tried::Fine),
            Ok(Some((solution, result))) => {
                Ok(Tried::Notable(Box::new(Counterexample { solution, input, result, origin, size })))
            }
            Err(error) if is_from_spec && is_late(&error) => {
                self.inputs.note_too_slow(size);
                Ok(Tried::Unanswered)
            }
            Err(error) => Err(self.error_with_input(worker, error, &input, &origin)),
        }
    }

    fn worst_result(
        &self,
        worker: &mut Worker,
        input: &[u8],
        solutions: Range<usize>,
        reference_time: Duration,
    ) -> Result<Option<(usize, TestResult)>> {
        let case = if self.request.slowest {
            self.trials.case(input)
        } else {
            self.case_within(worker, input, reference_time)?
        };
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
        if let Some((solution, result)) =
            self.worst_result(worker, &input, self.all_solutions(), Duration::MAX)?
        {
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
