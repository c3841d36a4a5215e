//! The accepted solutions of a problem, and running them and their mutants on any input.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::engine::attempt::{Detail, Judged};
use crate::engine::data::{Case, Data};
use crate::engine::schedule::{self, Job, ScheduleOptions};
use crate::engine::tools::validator;
use crate::engine::{Prepared, Runnable, Submission};
use crate::exec::pool::Worker;
use crate::files::shown;
use crate::model::Source;
use crate::model::cause::Reason;
use crate::model::events::Events;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::trials::answer::Reference;
use crate::trials::{self, RunPurpose, Trials, points};
use crate::walk;

/// A mutant is cut short after this multiple of its original's time, plus the margin.
const CUT_FACTOR: f64 = 3.0;
const CUT_MARGIN: Duration = Duration::from_millis(40);
/// The solution that writes the answers may take this multiple of the time limit.
const ANSWER_FACTOR: u32 = 4;

/// An accepted solution that passes every test.
pub struct Original<'a> {
    pub submission: &'a Submission,
    pub runnable: &'a Runnable,
    /// Its time on each of the chosen tests.
    pub times_ms: Vec<f64>,
}

pub struct Hardening<'a> {
    pub prepared: &'a Prepared<'a>,
    pub events: &'a Events,
    /// While the search lasts, the first says what is right. What is saved has the reference's answer.
    pub originals: Vec<Original<'a>>,
    pub reference: Option<Reference<'a>>,
    /// The groups that new inputs may join. The widest comes first.
    pub groups: Vec<Trials<'a>>,
    /// The spec, if it is complete and new inputs are to come from it.
    pub spec: Option<&'a Source>,
    /// Whether a validator can run here.
    pub can_validate: bool,
    /// What the validators took on the smallest test.
    validation_time: Duration,
    /// How many mutants each of the chosen tests has killed.
    kills: Vec<AtomicUsize>,
}

/// A valid input, and the group whose constraints it meets.
#[derive(Clone, PartialEq)]
pub struct NewInput {
    pub bytes: Vec<u8>,
    /// An index into the groups.
    pub group: usize,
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

impl Original<'_> {
    pub fn label(&self) -> &str {
        &self.submission.solution.label
    }
}

impl<'a> Hardening<'a> {
    pub fn new(prepared: &'a Prepared<'a>, group: Option<&str>, events: &'a Events) -> Result<Self> {
        let (problem, session) = (prepared.problem(), prepared.session());
        let (spec, is_complete) = (trials::spec_as_generator(prepared)?, prepared.complete_spec()?.is_some());
        if spec.is_some() && !is_complete && problem.authoring.validators.is_empty() {
            bail!("its input.spec has a `# not understood` line, so no new input is known to be legal");
        }
        let spec = spec.filter(|_| is_complete);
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

        let tests = match group {
            Some(name) => vec![problem.blank_test_in(points::chosen_group(problem, name)?)],
            None => points::widest_groups(problem),
        };
        let groups: Vec<_> = tests.into_iter().map(|like| Trials { prepared, like }).collect();

        let can_validate = session.pool.with_worker(|worker| {
            if let Some((validator, reason)) = groups[0].missing_validator(worker)
                && problem.authoring.generator.is_none()
            {
                let path = shown(&validator.source.path);
                bail!("the validator {path} cannot run, so no new input is known to be legal: {reason}");
            }
            Ok(groups[0].can_validate(worker))
        })?;
        let tests = prepared.tests().iter().map(|&test| &problem.tests[test]);
        let smallest = tests.min_by_key(|test| test.input.as_deref().map(walk::size));
        let started = Instant::now();
        if let Some(test) = smallest.filter(|_| can_validate) {
            let input = Data::input_of(test)?;
            let objection = session
                .pool
                .with_worker(|worker| validator::objection(prepared, &mut worker.tools, test, &input))?;
            // The spec has seen all the tests already.
            if let Some(objection) = objection.filter(|it| matches!(it.reason, Reason::Program(_))) {
                bail!(
                    "{} rejects the test {}, so it cannot be trusted with new inputs; `judge verify` says why",
                    objection.validator,
                    test.name
                );
            }
        }
        let (validation_time, reference) = (started.elapsed(), Reference::of(prepared)?);
        let kills = prepared.tests().iter().map(|_| AtomicUsize::new(0)).collect();
        Ok(Self {
            prepared,
            events,
            originals,
            reference,
            groups,
            spec,
            can_validate,
            validation_time,
            kills,
        })
    }

    /// Lists each test's position and an original's time on it, starting with the likeliest to kill a mutant soon.
    pub fn deadliest_tests(&self, original: usize) -> Vec<(usize, f64)> {
        let promises = Vec::from_iter(
            (self.kills.iter().zip(&self.originals[original].times_ms))
                .map(|(kills, time_ms)| (kills.load(Relaxed) as f64 + 0.5) / (time_ms + 5.0)),
        );
        let mut tests: Vec<_> = self.originals[original].times_ms.iter().copied().enumerate().collect();
        tests.sort_by(|a, b| promises[b.0].total_cmp(&promises[a.0]));
        tests
    }

    pub fn count_kill(&self, position: usize) {
        self.kills[position].fetch_add(1, Relaxed);
    }

    /// The input in the first group whose constraints it meets, if there is one.
    pub fn placed(&self, worker: &mut Worker, bytes: Vec<u8>) -> Result<Option<NewInput>> {
        for (group, trials) in self.groups.iter().enumerate() {
            if !self.can_validate || trials.accepts(worker, &bytes, self.validation_time)? {
                return Ok(Some(NewInput { bytes, group }));
            }
        }
        Ok(None)
    }

    pub fn case_of(&self, input: &NewInput) -> Case<'_> {
        self.groups[input.group].case(&input.bytes)
    }

    /// A case knows its own group, so the trials of any group can run it.
    pub fn trials(&self) -> &Trials<'a> {
        &self.groups[0]
    }

    /// What a solution that writes an answer may take, however little of the budget is left.
    pub fn time_to_answer(&self) -> Duration {
        self.originals[0].runnable.limits.time * ANSWER_FACTOR
    }

    /// The reference as reports name it.
    pub fn label_of(&self, reference: &Reference) -> String {
        let problem = self.prepared.problem();
        let solution = problem.solutions.iter().find(|solution| problem.is_reference(solution));
        solution.map_or_else(|| shown(&reference.source.path), |solution| solution.label.clone())
    }

    /// Has the first original answer an input. If that is the reference or the only one, its failure is an error,
    /// and the input is kept. Otherwise it may be the wrong one among several, and its failure is returned.
    pub fn answered(
        &self,
        worker: &mut Worker,
        input: &NewInput,
    ) -> Result<Result<Answered<'_>, TestResult>> {
        let (problem, first) = (self.prepared.problem(), &self.originals[0]);
        let mut case = self.case_of(input);
        let judged =
            self.trials().run(worker, first.runnable, &case, RunPurpose::Observe(self.time_to_answer()))?;
        let result = judged.result;
        if result.verdict.is_failure() {
            if self.originals.len() > 1 && !problem.is_reference(&first.submission.solution) {
                return Ok(Err(result));
            }
            let file = self.trials().keep(&input.bytes)?;
            let validity = if self.can_validate { "valid" } else { "generated" };
            bail!(
                "{} is {} on a {validity} input, which is kept in {file}\n{}",
                first.label(),
                result.verdict,
                result.explanation
            );
        }
        if problem.task.yields_answer() || !problem.checkers.is_empty() {
            case.answer = Some(judged.output.head(u64::MAX).context("cannot read an answer")?.into());
        }
        Ok(Ok(Answered { case, time_ms: result.time_ms().unwrap_or(0.0) }))
    }

    /// Judges under the problem's true limits, for a verdict that may be reported.
    pub fn judge(&self, worker: &mut Worker, runnable: &Runnable, case: &Case) -> Result<TestResult> {
        Ok(self.trials().run(worker, runnable, case, RunPurpose::Judge(Detail::Evidence))?.result)
    }

    /// Runs a mutant, whose TLE then means only that it is much slower than its original's `original_ms`.
    pub fn run_briefly(
        &self,
        worker: &mut Worker,
        mutant: &Runnable,
        case: &Case,
        original_ms: f64,
    ) -> Result<Judged> {
        let cut = Duration::from_secs_f64(original_ms * CUT_FACTOR / 1e3) + CUT_MARGIN;
        self.trials().run(worker, mutant, case, RunPurpose::Screen(cut.min(mutant.limits.time)))
    }

    /// Gives the verdict of such a run.
    pub fn judge_briefly(
        &self,
        worker: &mut Worker,
        mutant: &Runnable,
        case: &Case,
        original_ms: f64,
    ) -> Result<Verdict> {
        let mut run = |program: &Runnable| self.run_briefly(worker, program, case, original_ms);
        // A mutant can trip the judge up as no solution would, and that is not to end the search. It is the judge
        // that has failed, though, if it cannot run an original either.
        run(mutant)
            .map(|judged| judged.result.verdict)
            .or_else(|_| run(self.originals[0].runnable).map(|_| Verdict::Je))
    }
}
