//! Running many tests in parallel, with the results that running them in order would give.

mod evidence;
mod order;
#[cfg(test)]
mod tests;
mod valuing;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result};

use super::attempt::{Attempt, Detail};
use super::fairness::run_fairly;
use super::prepared::{Prepared, Runnable, Submission};
use super::session::Session;
use super::speed;
use super::tools::scorer;
use crate::build::{BuildError, first_error};
use crate::cancel::Cancel;
use crate::exec::pool::{Slot, Worker};
use crate::model::cause::{Cause, RunCause};
use crate::model::events::{Activity, Events, Status};
use crate::model::location::Message;
use crate::model::results::{Run, TestResult};
use crate::model::summary::Entry;
use crate::model::task::Task;
use crate::model::verdict::Verdict;
use crate::starters;
use crate::sync::lock;
use evidence::OutputKeeper;
pub use order::Skipping;
use order::{Queue, Scheduler, Step};
pub use valuing::Valuing;

/// One submission, to be judged on the chosen tests of its problem.
pub struct Job<'a> {
    pub prepared: &'a Prepared<'a>,
    pub submission: &'a Submission,
    /// This is what runs and under which limits. It is none if the submission was not built.
    pub runnable: Option<Runnable>,
    /// The name of a test to run before the others.
    pub try_first: Option<&'a str>,
    /// If this is set, the caller sends the run's event, after rating the run against the others.
    pub valuing: Option<Valuing<'a>>,
}

#[derive(Clone, Copy, Default)]
pub struct ScheduleOptions {
    pub skipping: Skipping,
    /// Only times matter, so no files are kept and no slow test is run twice.
    pub timing_only: bool,
    /// The user only wants to see the output, so a clean RAN is a success.
    pub unchecked_is_fine: bool,
    /// The results keep what the solutions print on every test, and what their compilers said.
    pub verbose: bool,
}

impl<'a> Job<'a> {
    pub fn new(prepared: &'a Prepared, submission: &'a Submission) -> Self {
        let runnable = submission.build.as_ref().ok().cloned();
        Self { prepared, submission, runnable, try_first: None, valuing: None }
    }

    pub fn all_of(prepared: &'a Prepared) -> Vec<Self> {
        prepared.submissions().iter().map(|submission| Self::new(prepared, submission)).collect()
    }

    fn entry(&self) -> Entry<'a> {
        let entry = self.prepared.entry(self.submission);
        Entry { limits: self.runnable.as_ref().map_or(entry.limits, |runnable| runnable.limits), ..entry }
    }

    fn queue(&self) -> Queue<'a> {
        let entry = self.entry();
        let is_first = |&test: &usize| Some(entry.problem.tests[test].name.as_str()) == self.try_first;
        Queue {
            entry,
            is_built: self.runnable.is_some(),
            first: entry.tests.iter().position(is_first),
            measured: &self.submission.measured,
        }
    }

    /// Makes a run of these results, of which there is one for each chosen test.
    pub fn summarise(&self, slot: &mut Slot, results: Vec<TestResult>) -> Run {
        let entry = self.entry();
        let Err(error) = &self.submission.build else {
            return entry
                .summarise(results, &mut |program, marks| scorer::ask(self.prepared, slot, program, marks));
        };
        let (verdict, ok) = match error {
            BuildError::Rejected(_) => (Verdict::Ce, entry.solution.expectation.permits_compile_error()),
            BuildError::Unavailable { .. } if entry.problem.may_skip(&entry.solution.source) => {
                (Verdict::Skip, true)
            }
            _ => (Verdict::Je, false),
        };
        let text = error.message();
        let location =
            (verdict == Verdict::Ce).then(|| first_error::location(&text, &entry.solution.source.path));
        entry.not_run(verdict, RunCause::Quoted(Message { text, location: location.flatten() }), ok)
    }
}

/// Judges the jobs, and returns their runs in the same order.
pub fn run(session: &Session, jobs: &[Job], options: ScheduleOptions, events: &Events) -> Result<Vec<Run>> {
    let work = SharedWork {
        session,
        jobs,
        options,
        events,
        scheduler: Mutex::new(Scheduler::new(jobs.iter().map(Job::queue), options.skipping)),
        keepers: jobs.iter().map(|_| OutputKeeper::default()).collect(),
        runs: jobs.iter().map(|_| OnceLock::new()).collect(),
        counted: AtomicUsize::new(0),
        total: jobs.iter().map(|job| job.prepared.tests().len()).sum(),
    };
    session.pool.together(session.pool.jobs.min(work.total), &|worker| work.take_steps(worker));
    session.cancel().check()?;
    work.runs.into_iter().map(|run| run.into_inner().context("a solution was left unjudged")).collect()
}

struct SharedWork<'a> {
    session: &'a Session,
    jobs: &'a [Job<'a>],
    options: ScheduleOptions,
    events: &'a Events,
    scheduler: Mutex<Scheduler<'a>>,
    keepers: Vec<OutputKeeper>,
    runs: Vec<OnceLock<Run>>,
    counted: AtomicUsize,
    total: usize,
}

impl SharedWork<'_> {
    fn take_steps(&self, worker: &mut Worker) {
        while let Some(step) = self.next_step() {
            match step {
                Step::Test { run, position, cancel } => {
                    let result = self.test(worker, run, position, &cancel);
                    lock(&self.scheduler).finish_test(run, position, result);
                }
                Step::Summarise { run, results } => {
                    let mut summary = self.jobs[run].summarise(&mut worker.tools, results);
                    summary.ok |= self.options.unchecked_is_fine && summary.verdict == Verdict::Ran;
                    if let Some(runnable) = self.jobs[run].runnable.as_ref().filter(|_| self.options.verbose)
                    {
                        summary.compiler_warnings = runnable.program.warnings();
                    }
                    let is_as_expected = summary.ok;
                    self.publish(run, summary);
                    lock(&self.scheduler).finish_summary(run, is_as_expected);
                }
                Step::Abandon { run } => {
                    let skipped = self.jobs[run].entry().not_run(Verdict::Skip, RunCause::FailFast, false);
                    self.publish(run, skipped);
                }
            }
        }
    }

    fn next_step(&self) -> Option<Step> {
        let cancel = self.session.cancel();
        let mut scheduler = lock(&self.scheduler);
        // A test that was interrupted has no verdict to announce.
        if cancel.is_raised() {
            return None;
        }
        // Events are queued while the lock is held, which keeps a solution's tests in order. Nothing is printed here.
        scheduler.next(cancel, |run, result| {
            let job = &self.jobs[run];
            self.events.test(&job.prepared.problem().id, &job.submission.solution.label, result);
            self.counted.fetch_add(1, Relaxed);
        })
    }

    fn is_untouched(&self, job: &Job, run: &Run) -> bool {
        let (source, problem) = (&job.submission.solution.source, job.prepared.problem());
        // A template that does not compile, or is too slow, is at fault itself.
        !run.ok
            && run.must_pass
            && matches!(run.verdict, Verdict::Wa | Verdict::Re)
            && !run.has_judge_error()
            && (run.is_stub() || starters::is_no_attempt(source, problem, self.session.settings()))
    }

    fn publish(&self, place: usize, mut run: Run) {
        if !self.session.cancel().is_raised() {
            run.untouched = self.is_untouched(&self.jobs[place], &run);
            let run = self.runs[place].get_or_init(|| run);
            if self.jobs[place].valuing.is_none() {
                self.events.run(run, place);
            }
        }
    }

    fn test(&self, worker: &mut Worker, run: usize, position: usize, cancel: &Cancel) -> TestResult {
        let job = &self.jobs[run];
        let solution = &job.submission.solution.label;
        self.events.progress(self.counted.load(Relaxed), self.total, || Activity::Judging {
            solution: solution.clone(),
        });

        let result = self.try_test(worker, run, position, cancel).unwrap_or_else(|error| {
            let cause = Cause::Error(format!("{error:#}"));
            TestResult::bare(&job.prepared.test_at(position).name, Verdict::Je, cause.into())
        });
        if job.try_first == Some(&result.name) && !cancel.is_raised() {
            self.events
                .status(Status::Retried { solution: solution.clone(), result: Box::new(result.clone()) });
        }
        result
    }

    fn try_test(
        &self,
        worker: &mut Worker,
        run: usize,
        position: usize,
        cancel: &Cancel,
    ) -> Result<TestResult> {
        let job = &self.jobs[run];
        let index = job.prepared.tests()[position];
        let entry = job.entry();
        let runnable = job.runnable.as_ref().context("the solution was not built")?;
        let test = &entry.problem.tests[index];
        let runnable = &job.prepared.runnable_on(test, runnable);
        let case = job.prepared.case(test)?;
        let detail = if self.options.verbose { Detail::Printed } else { Detail::Evidence };
        let attempt = Attempt { cancel, ..Attempt::new(job.prepared, runnable, &case).with_detail(detail) };

        let meant_to_be_slow = self.options.timing_only || entry.solution.expectation.is_slow_on(index);
        let mut judged = run_fairly(worker, attempt, meant_to_be_slow)?;
        // The answer may have been made from the input's own bytes, as by a program that counts characters.
        // A written dialogue is read by the judge, so its bytes never reach the program.
        if matches!(judged.result.verdict, Verdict::Wa | Verdict::Pc | Verdict::Re)
            && !matches!(entry.problem.task, Task::Replayed)
            && let Some(case) = case.uncleaned()?
        {
            let again = run_fairly(worker, Attempt { case: &case, ..attempt }, meant_to_be_slow)?;
            if again.result.verdict == Verdict::Ac {
                judged = again;
            }
        }
        if !self.options.timing_only {
            if judged.result.verdict == Verdict::Tle
                && !entry.solution.expectation.permits(index, Verdict::Tle)
            {
                let remark = speed::explain_tle(worker, attempt, &judged)?;
                judged.result.explanation.remarks.extend(remark);
            }
            self.keepers[run].keep(self.session.cache(), &entry, index, &mut judged);
        }
        if let Some(valuing) = &job.valuing {
            valuing.take(position, &mut judged);
        }
        Ok(judged.result)
    }
}
