//! Running solutions that pass their tests on the largest [`inputs`] that the spec allows.
//!
//! Each input is run as a test is. It is then run in the checked build, which shows an overflow or a bad index that
//! happened to do no harm. A solution's first failure ends its check. If that is a [`dispute`] with the reference, either
//! of the two may be wrong.

mod dispute;
mod inputs;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, bail};

use crate::diagnose::{self, Failure, Subject, checked_build};
use crate::engine::Prepared;
use crate::engine::attempt::{Detail, Judged};
use crate::engine::schedule::Job;
use crate::exec::pool::Worker;
use crate::files::shown;
use crate::formats::native;
use crate::input::spec::{FILE, Spec};
use crate::model::cause::{Explanation, Remark, RunCause};
use crate::model::events::{Activity, Events};
use crate::model::full_size::FullSizeRun;
use crate::model::location::Message;
use crate::model::results::{ProblemError, Run, TestResult};
use crate::model::task::Task;
use crate::model::verdict::Verdict;
use crate::model::{Form, Problem};
use crate::trials::answer::Reference;
use crate::trials::{Budget, RunPurpose, Trials, stored};
use inputs::Input;

/// A checked build can be fifty times as slow. A solution's runs in it get this time, or else this many time limits.
const CHECKED_TIME: Duration = Duration::from_secs(4);
const CHECKED_LIMITS: u32 = 2;

/// The largest inputs of one problem.
pub struct FullSize<'a> {
    prepared: &'a Prepared<'a>,
    events: &'a Events,
    inputs: Vec<Input>,
    /// The reference, if it has answered.
    reference: Option<Reference<'a>>,
    is_advice: bool,
}

/// Whether a problem has what the check needs.
pub fn is_possible(problem: &Problem) -> bool {
    problem.authoring.spec.is_some() && !matches!(problem.task, Task::Replayed)
}

/// Checks each of `runs` that has passed. They are the results of `jobs`, and a finding makes one fail.
/// Returns an error for each problem that could not be checked.
pub fn add_to_runs(jobs: &[Job], runs: &mut [Run], events: &Events) -> Result<Vec<ProblemError>> {
    let (mut pairs, mut errors) = (jobs.iter().zip(runs).collect::<Vec<_>>(), Vec::new());
    for of_problem in pairs.chunk_by_mut(|a, b| std::ptr::eq(a.0.prepared, b.0.prepared)) {
        let prepared = of_problem[0].0.prepared;
        let has_passed = |run: &Run| run.ok && run.verdict == Verdict::Ac;
        let subjects = of_problem
            .iter_mut()
            .filter_map(|(job, run)| Some((Subject::of(job)?, run)).filter(|it| has_passed(it.1)));
        let (subjects, runs): (Vec<_>, Vec<_>) = subjects.unzip();
        let checked = check_all(prepared, &subjects, events);
        prepared.session().cancel().check()?;
        match checked {
            Ok(checked) => runs.into_iter().zip(checked).for_each(|(run, full_size)| record(run, full_size)),
            Err(error) => errors.push(ProblemError::new(&prepared.problem().id, error)),
        }
    }
    Ok(errors)
}

pub fn record(run: &mut Run, full_size: Vec<FullSizeRun>) {
    if let Some(failure) = full_size.iter().find(|it| it.is_finding()) {
        let line = failure.explanation.located_remark().and_then(|remark| remark.source_line());
        let message = Message { text: failure.to_string(), location: line.map(|line| line.location(shown)) };
        (run.ok, run.cause) = (false, RunCause::Quoted(message));
    }
    run.full_size = full_size;
}

/// Gives the results of each subject.
pub fn check_all<'a>(
    prepared: &'a Prepared<'a>,
    subjects: &[Subject],
    events: &'a Events,
) -> Result<Vec<Vec<FullSizeRun>>> {
    let problem = prepared.problem();
    let Some(spec) = prepared.spec()?.filter(|_| is_possible(problem)) else {
        let advice = native::drafted::advice_on_spec(problem, prepared.session().settings());
        bail!("--full-size needs an {FILE}, which says how large the input can be; {advice}");
    };
    stored::require_sound_spec(prepared)?;
    if subjects.iter().all(|subject| matches!(subject.source.form, Form::Outputs { .. })) {
        return Ok(vec![Vec::new(); subjects.len()]);
    }
    let full_size = FullSize::new(prepared, &spec, subjects, events)?;
    let mut checked = subjects.iter().map(|subject| full_size.check(subject)).collect::<Result<Vec<_>>>()?;
    for run in checked.iter_mut().flatten() {
        run.drafted = problem.description.has_drafted_spec;
    }
    Ok(checked)
}

/// Runs the tests in the checked build for as long as its time lasts, and gives what that finds.
pub fn check_tests(subject: &Subject, events: &Events) -> Result<Vec<FullSizeRun>> {
    let (prepared, inputs) = (subject.prepared, inputs::tests(subject.prepared));
    let mut runs: Vec<_> = inputs.iter().map(|input| described(input, TestResult::default())).collect();
    FullSize { prepared, events, inputs, reference: None, is_advice: false }
        .add_checked_build(subject, &mut runs)?;
    runs.retain(|run| !run.explanation.remarks.is_empty());
    Ok(runs.into_iter().map(|run| FullSizeRun { is_test: true, ..run }).collect())
}

fn described(input: &Input, result: TestResult) -> FullSizeRun {
    let has_failed = result.verdict.is_failure() && result.wall_ms.is_some();
    FullSizeRun {
        name: input.name.clone(),
        sizes: input.sizes.clone(),
        verdict: if has_failed { result.verdict } else { Verdict::Ran },
        cpu_ms: result.time_ms(),
        memory_kib: result.memory_kib,
        input: shown(&input.path),
        explanation: if has_failed { result.explanation } else { Explanation::default() },
        diff: result.evidence.filter(|_| has_failed).map(|evidence| evidence.diff).unwrap_or_default(),
        ..FullSizeRun::default()
    }
}

impl<'a> FullSize<'a> {
    fn new(
        prepared: &'a Prepared<'a>,
        spec: &Spec,
        subjects: &[Subject],
        events: &'a Events,
    ) -> Result<Self> {
        let mut inputs = inputs::of_spec(prepared, spec, events)?;
        let source = prepared.problem().authoring.reference.as_ref();
        let mut reference = None;
        if source.is_some_and(|source| subjects.iter().any(|subject| subject.source.path != source.path)) {
            match Reference::of(prepared) {
                // One that is wrong on a sample would accuse a right solution.
                Ok(Some(built)) if built.objection_from_samples()?.is_none() => {
                    inputs::answer(prepared, &built, &mut inputs, events)?;
                    reference = Some(built);
                }
                Ok(_) => {}
                Err(error) => events.warn(format!("no output is compared at full size: {error:#}")),
            }
        }
        Ok(Self { prepared, events, inputs, reference, is_advice: !spec.is_complete() })
    }

    fn check(&self, subject: &Subject) -> Result<Vec<FullSizeRun>> {
        let reference = self.reference.as_ref().filter(|it| it.source.path != subject.source.path);
        let runs = self.check_against(subject, reference)?;
        let (Some(reference), Some(index)) = (reference, runs.iter().position(|run| run.disputed)) else {
            return Ok(runs);
        };
        let (run, case) = (&runs[index], self.inputs[index].case(self.prepared)?);
        let Some(crash) = dispute::fault_of_reference(self.prepared, reference, &case, &run.explanation)
        else {
            return Ok(runs);
        };
        self.events.warn(format!(
            "{} and the reference {} disagree at full size, but the reference has a fault there, so its answers are not used\n{crash}\nthe input is {}",
            shown(&subject.source.path),
            shown(&reference.source.path),
            run.input
        ));
        self.check_against(subject, None)
    }

    fn check_against(&self, subject: &Subject, reference: Option<&Reference>) -> Result<Vec<FullSizeRun>> {
        let (prepared, problem) = (self.prepared, self.prepared.problem());
        let numbered: Vec<_> = self.inputs.iter().enumerate().collect();
        let first_failure = AtomicUsize::new(usize::MAX);
        let activity = |(_, input): &(_, &Input)| Activity::Timing {
            solution: shown(&subject.source.path),
            test: input.name.clone(),
        };
        let judge = |worker: &mut Worker, &(index, input): &(usize, &Input)| {
            if index > first_failure.load(Relaxed) {
                return Ok(None);
            }
            let answered_by = reference.filter(|_| input.answer.is_some()).map(|it| shown(&it.source.path));
            let needs_no_answer = !problem.task.yields_answer() || problem.objective.is_some();
            let purpose = if answered_by.is_some() || needs_no_answer {
                RunPurpose::Judge(Detail::Evidence)
            } else {
                RunPurpose::Measure
            };
            let trials = Trials { prepared, like: input.like.clone() };
            let case = input.case(prepared)?;
            let Judged { result, output, .. } = trials.run(worker, subject.runnable, &case, purpose)?;
            if result.verdict == Verdict::Je {
                bail!("{}\nthe input, at full size, is {}", result.explanation, shown(&input.path));
            }
            let mut run = described(input, result);
            if let Some(reference) = answered_by {
                if run.verdict == Verdict::Wa
                    && !dispute::is_wrong_by_itself(prepared, worker, &case, &output)?
                {
                    run.disputed = true;
                    run.explanation.remarks.push(Remark::Disputed(reference.clone()));
                }
                (run.answer, run.answered_by) = (input.answer.as_deref().map(shown), Some(reference));
            }
            if run.verdict != Verdict::Ran {
                first_failure.fetch_min(index, Relaxed);
            }
            Ok(Some(run))
        };
        // The first input runs alone. Most slow solutions end there, and a TLE beside another run would be run again.
        let batches = <[_; 2]>::from(numbered.split_at(numbered.len().min(1)));
        let judged: Vec<_> = batches
            .into_iter()
            .flat_map(|batch| prepared.session().work_through(batch, self.events, activity, judge))
            .collect();
        let judged = judged.into_iter().take(first_failure.into_inner().saturating_add(1));
        let mut runs = judged.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;

        match runs.iter().position(|run| run.verdict != Verdict::Ran) {
            Some(index) => self.add_cause(subject, &self.inputs[index], &mut runs[index])?,
            None => self.add_checked_build(subject, &mut runs)?,
        }
        for run in runs.iter_mut().filter(|run| run.verdict != Verdict::Ran) {
            run.advice = self.is_advice;
        }
        Ok(runs)
    }

    /// Finds the line that is to blame for a failure.
    fn add_cause(&self, subject: &Subject, input: &Input, run: &mut FullSizeRun) -> Result<()> {
        self.events.progress(0, 0, || Activity::Diagnosing);
        let case = input.case(self.prepared)?;
        let others = diagnose::few_of(self.prepared, &self.prepared.problem().tests);
        let (verdict, explanation, time_ms) = (run.verdict, &run.explanation, run.cpu_ms);
        let failure = Failure { case: &case, verdict, explanation, time_ms, others: &others };
        let remarks =
            self.prepared.session().pool.with_worker(|worker| diagnose::cause(worker, subject, &failure));
        run.explanation.remarks.extend(remarks.into_iter().filter(|it| !matches!(it, Remark::Unprofiled(_))));
        Ok(())
    }

    /// Each crash is told once. After one that cannot be meant, the other results are dropped.
    fn add_checked_build(&self, subject: &Subject, runs: &mut Vec<FullSizeRun>) -> Result<()> {
        let (prepared, session) = (self.prepared, self.prepared.session());
        let Some(checked) = session.pool.with_worker(|worker| checked_build::of(worker, subject)) else {
            return Ok(());
        };
        let budget = Budget::new(session, CHECKED_TIME.max(subject.runnable.limits.time * CHECKED_LIMITS), 0);
        let activity = |_: &Input| Activity::Diagnosing;
        let endings = session.work_through(&self.inputs, self.events, activity, |worker, input| {
            if budget.is_spent() {
                return Ok(checked_build::Ending::Unknown);
            }
            Ok(checked_build::run(
                worker,
                prepared,
                &checked.with_time_limit(budget.left()),
                &input.case(prepared)?,
            ))
        });

        let mut told = Vec::new();
        for (index, ending) in endings.into_iter().enumerate() {
            let (ending, run) = (ending?, &mut runs[index]);
            run.checked_build = ending != checked_build::Ending::Unknown;
            let checked_build::Ending::Crash(crash) = ending else { continue };
            // The checks themselves need more stack, and the plain build had enough.
            if crash.is_stack_overflow() || told.contains(&crash.place) && crash.may_be_meant() {
                continue;
            }
            told.push(crash.place.clone());
            run.advice = crash.may_be_meant();
            run.explanation.remarks.push(Remark::CheckedBuild(crash));
            if !run.advice {
                run.verdict = Verdict::Re;
                runs.truncate(index + 1);
                break;
            }
        }
        Ok(())
    }
}
