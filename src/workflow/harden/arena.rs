//! The accepted solutions of a problem, and running them and their mutants on any input.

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
use crate::model::Test;
use crate::model::events::Events;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::walk;
use crate::workflow::points;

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
    /// The first writes the answers.
    pub originals: Vec<Original<'a>>,
    /// What a new input is validated and judged as.
    pub template: Test,
    /// Whether a validator can run here.
    pub can_validate: bool,
    /// What they took on the smallest test.
    validation_time: Duration,
}

/// A valid input and its answer.
pub struct Answered<'a> {
    pub case: Case<'a>,
    /// What the first of the originals took.
    pub time_ms: f64,
}

/// A JE says nothing of a solution.
pub fn is_wrong(verdict: Verdict) -> bool {
    verdict.is_failure() && verdict != Verdict::Je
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

        // The last group is the one most likely to take any valid input.
        let has_points = |index: &usize| {
            let group = &problem.groups[*index];
            group.max_points.is_some_and(|points| points > 0.0)
                && group.members.iter().any(|it| it.test().is_some())
        };
        let group = match group {
            Some(name) => Some(points::chosen_group(problem, name)?),
            None => (0..problem.groups.len()).rfind(has_points),
        };
        let template = group.map_or_else(|| problem.blank_test(None), |group| problem.blank_test_in(group));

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
                events.warn(format!(
                    "{} rejects the test {}, so it may reject every new input too; `judge verify` says why",
                    objection.validator, test.name
                ));
            }
        }
        Ok(Self { prepared, events, originals, template, can_validate, validation_time: started.elapsed() })
    }

    pub fn is_valid(&self, worker: &mut Worker, input: &[u8]) -> Result<bool> {
        let time = self.validation_time * VALIDATION_FACTOR
            + VALIDATION_MARGIN
            + VALIDATION_PER_BYTE * input.len() as u32;
        let input = input.to_vec().into();
        validator::accepts_within(self.prepared, &mut worker.tools, &self.template, &input, time)
    }

    /// If the reference fails, nothing more can be told, and the input is kept. Any other solution that writes
    /// the answers is only one among its like, and its failure is returned.
    pub fn answered(&self, worker: &mut Worker, input: &[u8]) -> Result<Result<Answered<'_>, TestResult>> {
        let (problem, oracle) = (self.prepared.problem(), &self.originals[0]);
        let mut case = Case { test: &self.template, input: input.to_vec().into(), answer: None };
        let patient = oracle.runnable.with_time_limit(oracle.runnable.limits.time * ORACLE_FACTOR);
        let judged =
            run_test(worker, Attempt { check: false, ..Attempt::new(self.prepared, &patient, &case) })?;
        let result = judged.result;
        if result.verdict.is_failure() {
            if self.originals.len() > 1 && !problem.is_reference(&oracle.submission.solution) {
                return Ok(Err(result));
            }
            let file = shown(&kept::bytes(self.prepared.session().cache(), "in", input)?);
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
