//! Rerunning a test to learn the cause of a surprise, or where the time goes. No verdict changes.
//!
//! `own_files` tries the files that a source names, `checked_build` adds sanitizers, and `hot_lines` samples the run.

pub mod checked_build;
pub mod hot_lines;
mod own_files;

use anyhow::Result;

use crate::engine::schedule::Job;
use crate::engine::session::Session;
use crate::engine::{Prepared, Runnable};
use crate::exec::pool::Worker;
use crate::model::Source;
use crate::model::cause::{Remark, RunCause};
use crate::model::events::{Activity, Events};
use crate::model::results::Run;
use crate::model::verdict::Verdict;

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
}

/// One test of one run, and what to ask of it.
struct Inquiry {
    run: usize,
    position: usize,
    wants_cause: bool,
    wants_hot_lines: bool,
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
    if wanted.surprises
        && let Some(position) = run.surprise.as_ref().and_then(position_of)
        && let test = &run.tests[position]
        && matches!(test.verdict, Verdict::Wa | Verdict::Re | Verdict::Tle)
    {
        // A solution that only waited has no hot line.
        let was_at_work = test.time_ms().is_some_and(|time| time > run.time_limit_ms as f64);
        inquiries.push(Inquiry { run: index, position, wants_cause: true, wants_hot_lines: was_at_work });
    }

    if wanted.profiles
        && !inquiries.iter().any(|inquiry| inquiry.wants_hot_lines)
        && let Some(position) = run.slowest().and_then(|(test, _)| position_of(&test.name))
    {
        inquiries.push(Inquiry { run: index, position, wants_cause: false, wants_hot_lines: true });
    }
    inquiries
}

impl Inquiry {
    fn answer(&self, worker: &mut Worker, job: &Job, run: &Run) -> Vec<Remark> {
        let (result, case) =
            (&run.tests[self.position], job.prepared.case(job.prepared.test_at(self.position)));
        let (Some(subject), Ok(case)) = (Subject::of(job), case) else { return Vec::new() };
        if self.wants_cause
            && let Some(cause) = own_files::find(worker, job, run, self.position).or_else(|| {
                let may_have_crashed = result.verdict != Verdict::Tle;
                may_have_crashed.then(|| checked_build::find(worker, &subject, &case, &result.explanation))?
            })
        {
            return vec![cause];
        }
        if !self.wants_hot_lines {
            return Vec::new();
        }
        hot_lines::find(worker, &subject, &case, result.time_ms())
    }
}
