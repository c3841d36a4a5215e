//! The accepted solutions of a problem, and running them and their mutants on any input.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};

use crate::cancel::Cancelled;
use crate::engine::attempt::Attempt;
use crate::engine::data::{Case, Data};
use crate::engine::run_test::run_test;
use crate::engine::schedule::{self, Job, ScheduleOptions};
use crate::engine::tools::validator;
use crate::engine::{Prepared, Runnable, Submission, kept};
use crate::exec::pool::Worker;
use crate::files::shown;
use crate::model::events::Events;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::model::{Problem, Test};
use crate::trials::answer::Reference;
use crate::trials::points;
use crate::walk;

/// A mutant is cut short after this multiple of its original's time, and this much more.
const CUT_FACTOR: f64 = 3.0;
const CUT_MARGIN: Duration = Duration::from_millis(40);
/// Of the time limit, what the solution that writes the answers may take.
const ORACLE_FACTOR: u32 = 4;
/// An input counts as invalid if its validators take over this multiple of their time on a test, and this much more.
const VALIDATION_FACTOR: u32 = 4;
const VALIDATION_MARGIN: Duration = Duration::from_millis(300);
const VALIDATION_PER_BYTE: Duration = Duration::from_micros(2);

/// An accepted solution that passes every test.
pub struct Original<'a> {
    pub submission: &'a Submission,
    pub runnable: &'a Runnable,
    /// For each chosen test.
    pub times_ms: Vec<f64>,
}

pub struct Arena<'a> {
    pub prepared: &'a Prepared<'a>,
    pub events: &'a Events,
    /// While the search lasts, the first says what is right. What is saved has the reference's answer.
    pub originals: Vec<Original<'a>>,
    pub reference: Option<Reference<'a>>,
    /// For each group that new inputs may join, what they are validated and judged as. The widest comes first.
    pub templates: Vec<Test>,
    /// Whether a validator can run here.
    pub can_validate: bool,
    /// What they took on the smallest test.
    validation_time: Duration,
}

/// A valid input, and the group whose constraints it meets.
#[derive(Clone, PartialEq)]
pub struct NewInput {
    pub bytes: Vec<u8>,
    /// An index into the arena's templates.
    pub template: usize,
}

/// A valid input, with what the first of the originals printed as its answer.
pub struct Answered<'a> {
    pub case: Case<'a>,
    /// What the first of the originals took.
    pub time_ms: f64,
}

/// A JE says nothing of a solution.
pub fn is_wrong(verdict: Verdict) -> bool {
    verdict.is_failure() && verdict != Verdict::Je
}

/// A template for each group with points, or else one for the whole problem. A group that another includes has
/// none, since that one takes all of its inputs. The group with the largest test is the likeliest to take any.
fn templates(problem: &Problem) -> Vec<Test> {
    let tests_of = |group: usize| problem.groups[group].members.iter().filter_map(|member| member.test());
    let has_points = |group: &usize| {
        problem.groups[*group].max_points.is_some_and(|points| points > 0.0)
            && tests_of(*group).next().is_some()
    };
    let mut groups: Vec<_> = (0..problem.groups.len()).filter(has_points).collect();
    groups.retain(|&group| !problem.groups[group].included_in.iter().any(has_points));
    if groups.is_empty() {
        return vec![problem.blank_test(None)];
    }
    let size_of = |test: usize| problem.tests[test].input.as_deref().map(walk::size);
    groups.sort_by_cached_key(|&group| Reverse((tests_of(group).map(size_of).max(), group)));
    groups.into_iter().map(|group| problem.blank_test_in(group)).collect()
}

impl Original<'_> {
    pub fn label(&self) -> &str {
        &self.submission.solution.label
    }
}

impl<'a> Arena<'a> {
    pub fn new(prepared: &'a Prepared<'a>, group: Option<&str>, events: &'a Events) -> Result<Self> {
        let (problem, session) = (prepared.problem(), prepared.session());
        let runs = schedule::run(session, &Job::all_of(prepared), ScheduleOptions::default(), events)?;
        let mut originals = Vec::new();
        for (submission, run) in prepared.submissions().iter().zip(&runs) {
            match &submission.build {
                Ok(runnable) if run.tests.iter().all(|test| test.verdict == Verdict::Ac) => {
                    let times_ms = run.tests.iter().map(|test| test.time_ms().unwrap_or(0.0)).collect();
                    originals.push(Original { submission, runnable, times_ms });
                }
                _ if run.verdict == Verdict::Skip => {}
                _ if problem.is_reference(&submission.solution) => {
                    bail!(
                        "the reference {} is {} on the tests; `judge verify` says why",
                        run.solution,
                        run.verdict
                    )
                }
                _ => events.warn(format!(
                    "{} is left out, since it does not pass every test: it is {}",
                    run.solution, run.verdict
                )),
            }
        }
        if originals.is_empty() {
            bail!("no accepted solution passes every test; `judge verify` says why");
        }
        let total = |original: &Original| original.times_ms.iter().sum::<f64>();
        let is_other = |original: &Original| !problem.is_reference(&original.submission.solution);
        originals.sort_by(|a, b| is_other(a).cmp(&is_other(b)).then(total(a).total_cmp(&total(b))));

        let templates = match group {
            Some(name) => vec![problem.blank_test_in(points::chosen_group(problem, name)?)],
            None => templates(problem),
        };

        let can_validate = session.pool.with_worker(|worker| {
            let mut validators = problem.authoring.validators.iter();
            let skipped = validators
                .find_map(|it| Some((it, validator::reason_to_skip(prepared, &mut worker.tools, it)?)));
            match skipped {
                // The others might pass what this one would reject.
                Some((it, reason)) if problem.authoring.generator.is_none() => Err(anyhow!(
                    "the validator {} cannot run, so no new input is known to be legal: {reason}",
                    shown(&it.source.path)
                )),
                _ => Ok(skipped.is_none() && !problem.authoring.validators.is_empty()),
            }
        })?;
        let tests = prepared.tests().iter().map(|&test| &problem.tests[test]);
        let smallest = tests.min_by_key(|test| test.input.as_deref().map(walk::size));
        let started = Instant::now();
        if let Some(test) = smallest.filter(|_| can_validate) {
            let input = Data::input_of(test)?;
            let objection = session
                .pool
                .with_worker(|worker| validator::objection(prepared, &mut worker.tools, test, &input))?;
            if let Some(objection) = objection {
                bail!(
                    "{} rejects the test {}, so it cannot be trusted with new inputs; `judge verify` says why",
                    objection.validator,
                    test.name
                );
            }
        }
        let (validation_time, reference) = (started.elapsed(), Reference::of(prepared)?);
        Ok(Self { prepared, events, originals, reference, templates, can_validate, validation_time })
    }

    /// The input in the first group whose constraints it meets, if there is one.
    pub fn placed(&self, worker: &mut Worker, bytes: Vec<u8>) -> Result<Option<NewInput>> {
        let mut input = NewInput { bytes, template: 0 };
        while self.can_validate && !self.is_valid(worker, &input)? {
            input.template += 1;
            if input.template == self.templates.len() {
                return Ok(None);
            }
        }
        Ok(Some(input))
    }

    pub fn is_valid(&self, worker: &mut Worker, input: &NewInput) -> Result<bool> {
        let time = self.validation_time * VALIDATION_FACTOR
            + VALIDATION_MARGIN
            + VALIDATION_PER_BYTE * input.bytes.len() as u32;
        let case = self.case_of(input);
        validator::accepts_within(self.prepared, &mut worker.tools, case.test, &case.input, time)
    }

    pub fn case_of(&self, input: &NewInput) -> Case<'_> {
        Case { test: &self.templates[input.template], input: input.bytes.clone().into(), answer: None }
    }

    /// What the reference may take at the least, however little time is left.
    pub fn least_reference_time(&self) -> Duration {
        self.originals[0].runnable.limits.time * ORACLE_FACTOR
    }

    /// The reference as reports name it.
    pub fn label_of(&self, reference: &Reference) -> String {
        let problem = self.prepared.problem();
        let solution = problem.solutions.iter().find(|solution| problem.is_reference(solution));
        solution.map_or_else(|| shown(&reference.source.path), |solution| solution.label.clone())
    }

    /// If the reference fails, nothing more can be told, and the input is kept. Any other solution that writes
    /// the answers is only one among its like, and its failure is returned.
    pub fn answered(
        &self,
        worker: &mut Worker,
        input: &NewInput,
    ) -> Result<Result<Answered<'_>, TestResult>> {
        let (problem, oracle) = (self.prepared.problem(), &self.originals[0]);
        let mut case = self.case_of(input);
        let patient = oracle.runnable.with_time_limit(oracle.runnable.limits.time * ORACLE_FACTOR);
        let judged =
            run_test(worker, Attempt { check: false, ..Attempt::new(self.prepared, &patient, &case) })?;
        let result = judged.result;
        if result.verdict.is_failure() {
            if self.originals.len() > 1 && !problem.is_reference(&oracle.submission.solution) {
                return Ok(Err(result));
            }
            let file = shown(&kept::bytes(self.prepared.session().cache(), "in", &input.bytes)?);
            let validity = if self.can_validate { "valid" } else { "generated" };
            bail!(
                "{} is {} on a {validity} input, which is kept in {file}\n{}",
                oracle.label(),
                result.verdict,
                result.explanation
            );
        }
        if problem.task.yields_answer() || !problem.checkers.is_empty() {
            case.answer = Some(judged.output.head(u64::MAX).context("cannot read an answer")?.into());
        }
        Ok(Ok(Answered { case, time_ms: result.time_ms().unwrap_or(0.0) }))
    }

    /// Under the problem's own limits.
    pub fn judge(
        &self,
        worker: &mut Worker,
        runnable: &Runnable,
        case: &Case,
        explain: bool,
    ) -> Result<TestResult> {
        Ok(run_test(worker, Attempt { explain, ..Attempt::new(self.prepared, runnable, case) })?.result)
    }

    /// A TLE then means only that it is much slower than its original, which took `original_ms`.
    pub fn judge_briefly(
        &self,
        worker: &mut Worker,
        mutant: &Runnable,
        case: &Case,
        original_ms: f64,
    ) -> Result<Verdict> {
        let cut = Duration::from_secs_f64(original_ms * CUT_FACTOR / 1e3) + CUT_MARGIN;
        match self.judge(worker, &mutant.with_time_limit(cut.min(mutant.limits.time)), case, false) {
            Ok(result) => Ok(result.verdict),
            Err(error) if error.is::<Cancelled>() => Err(error),
            // A mutant can do what no solution would, and that is not to end the search.
            Err(_) => Ok(Verdict::Je),
        }
    }
}
