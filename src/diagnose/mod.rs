//! Rerunning a test to learn the cause of a surprise, or where the time goes. No verdict changes.
//!
//! `own_files` tries the files that a source names. `checked_build` adds sanitizers, `blame` weighs what they find, and
//! `uninitialised` looks for what they miss. `hot_lines` samples the run, for its time or for its recursion.

mod blame;
pub mod checked_build;
mod hot_lines;
mod own_files;
mod uninitialised;

use std::collections::HashSet;

use anyhow::Result;

use crate::build::Profile;
use crate::engine::data::Case;
use crate::engine::schedule::Job;
use crate::engine::session::Session;
use crate::engine::{Prepared, Runnable};
use crate::exec::pool::Worker;
use crate::model::cause::{Cause, Crash, CrashKind, Explanation, Remark, RunCause};
use crate::model::events::{Activity, Events};
use crate::model::results::Run;
use crate::model::verdict::Verdict;
use crate::model::{Source, Test};
use crate::units::millis;

/// A failure is held against at most this many tests.
const MOST_OTHERS: usize = 8;

/// A solution that has been built.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub prepared: &'a Prepared<'a>,
    pub source: &'a Source,
    pub runnable: &'a Runnable,
}

impl<'a> Subject<'a> {
    pub fn of(job: &'a Job) -> Option<Self> {
        Some(Self {
            prepared: job.prepared,
            source: &job.submission.solution.source,
            runnable: job.runnable.as_ref()?,
        })
    }

    /// The usual build with these flags added, if the compiler takes them.
    fn built_with(&self, worker: &mut Worker, flags: &[&str]) -> Option<Runnable> {
        let mut source = self.source.clone();
        source.flags.extend(flags.iter().map(|flag| flag.to_string()));
        let built = self.prepared.session().builder.build(&mut worker.tools, &source, Profile::Fast);
        Some(self.prepared.runnable(built.ok()?))
    }
}

/// How a solution has failed on an input, which need not be a test.
pub struct Failure<'a> {
    pub case: &'a Case<'a>,
    pub verdict: Verdict,
    pub explanation: &'a Explanation,
    pub time_ms: Option<f64>,
    /// These are a few inputs that the solution may pass. What happens on those too is not the cause.
    pub others: &'a [Case<'a>],
}

/// Picks [`Failure::others`] evenly from `tests`, with the last among them, since later tests tend to be larger.
pub fn few_of<'t>(prepared: &Prepared, tests: impl IntoIterator<Item = &'t Test>) -> Vec<Case<'t>> {
    let tests: Vec<_> = tests.into_iter().collect();
    let step = tests.len().div_ceil(MOST_OTHERS).max(1);
    tests.into_iter().rev().step_by(step).filter_map(|test| prepared.case(test).ok()).collect()
}

/// Finds the lines that are to blame for a failure. Every command that explains one asks here.
pub fn cause(worker: &mut Worker, subject: &Subject, failure: &Failure) -> Vec<Remark> {
    if has_filled_stack(failure.explanation) {
        return Vec::from_iter(hot_lines::recursion(worker, subject, failure.case, failure.time_ms));
    }
    // A solution that only waited has no hot line.
    let was_at_work = failure.time_ms.is_some_and(|ms| ms >= millis(subject.runnable.limits.time));
    match failure.verdict {
        Verdict::Wa | Verdict::Re => blame::find(worker, subject, failure),
        Verdict::Tle if was_at_work => hot_lines::find(worker, subject, failure.case, failure.time_ms),
        _ => Vec::new(),
    }
}

fn has_filled_stack(explanation: &Explanation) -> bool {
    matches!(explanation.cause, Some(Cause::StackTooDeep { .. }))
        || matches!(explanation.crash(), Some(Crash { kind: CrashKind::StackOverflow, place: None }))
}

/// One test of one run, and what to ask of it.
struct Inquiry {
    run: usize,
    position: usize,
    question: Question,
}

#[derive(Clone, Copy, PartialEq)]
enum Question {
    Cause,
    HotLines,
}

#[derive(Clone, Copy)]
pub struct Wanted {
    pub surprises: bool,
    /// The hot lines of every solution's slowest test are wanted.
    pub profiles: bool,
}

/// Adds what the reruns show to `runs`, which are the results of `jobs`.
pub fn add(session: &Session, jobs: &[Job], runs: &mut [Run], wanted: Wanted, events: &Events) -> Result<()> {
    let inquiries: Vec<_> =
        runs.iter().enumerate().flat_map(|(index, run)| inquiries(index, run, wanted)).collect();
    let answer = |worker: &mut _, it: &Inquiry| Ok(it.answer(worker, &jobs[it.run], &runs[it.run]));
    let findings = session.work_through(&inquiries, events, |_| Activity::Diagnosing, answer);
    session.cancel().check()?;

    for (inquiry, remarks) in inquiries.into_iter().zip(findings) {
        let (run, remarks) = (&mut runs[inquiry.run], remarks?);
        let test = &mut run.tests[inquiry.position];
        test.explanation.remarks.extend_from_slice(&remarks);
        if let RunCause::Test { name, explanation, .. } = &mut run.cause
            && *name == test.name
        {
            explanation.remarks.extend_from_slice(&remarks);
        }
        for remark in remarks {
            events.diagnosis(run, &run.tests[inquiry.position].name, remark);
        }
    }
    Ok(())
}

fn inquiries(index: usize, run: &Run, wanted: Wanted) -> Vec<Inquiry> {
    let position_of = |name: &String| run.tests.iter().position(|test| test.name == *name);
    let mut inquiries = Vec::new();
    let mut has_hot_lines = false;
    if wanted.surprises
        && !run.untouched
        && let Some(position) = run.surprise.as_ref().and_then(position_of)
        && let test = &run.tests[position]
        && (matches!(test.verdict, Verdict::Wa | Verdict::Re | Verdict::Tle)
            || has_filled_stack(&test.explanation))
    {
        has_hot_lines = test.verdict == Verdict::Tle && test.time_ms() >= Some(run.time_limit_ms as f64);
        inquiries.push(Inquiry { run: index, position, question: Question::Cause });
    }

    if wanted.profiles
        && !has_hot_lines
        && let Some(position) = run.slowest().and_then(|(test, _)| position_of(&test.name))
    {
        inquiries.push(Inquiry { run: index, position, question: Question::HotLines });
    }
    inquiries
}

impl Inquiry {
    fn answer(&self, worker: &mut Worker, job: &Job, run: &Run) -> Vec<Remark> {
        let (prepared, result) = (job.prepared, &run.tests[self.position]);
        let (Some(subject), Ok(case)) = (Subject::of(job), prepared.case(prepared.test_at(self.position)))
        else {
            return Vec::new();
        };
        if self.question == Question::HotLines {
            return hot_lines::find(worker, &subject, &case, result.time_ms());
        }
        if let Some(remark) = own_files::find(worker, job, run, self.position) {
            return vec![remark];
        }

        // Tests that were not chosen this time can clear an overflow too.
        let failed: HashSet<_> =
            run.tests.iter().filter(|it| it.verdict != Verdict::Ac).map(|it| &it.name).collect();
        let others =
            few_of(prepared, prepared.problem().tests.iter().filter(|it| !failed.contains(&it.name)));
        let (verdict, explanation, time_ms) = (result.verdict, &result.explanation, result.time_ms());
        cause(worker, &subject, &Failure { case: &case, verdict, explanation, time_ms, others: &others })
    }
}
