//! Rerunning a surprising WA or RE in a checked build. What that finds is added; no verdict changes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;

use crate::build::Profile;
use crate::engine::attempt::Attempt;
use crate::engine::crash;
use crate::engine::run_test::run_test;
use crate::engine::schedule::Job;
use crate::engine::session::Session;
use crate::exec::pool::Worker;
use crate::model::cause::{Crash, Remark, RunCause};
use crate::model::events::{Activity, Events};
use crate::model::results::Run;
use crate::model::verdict::Verdict;

/// `runs` are the results of `jobs`.
pub fn surprises(session: &Session, jobs: &[Job], runs: &mut [Run], events: &Events) -> Result<()> {
    let mut suspects = Vec::new();
    for (index, (job, run)) in jobs.iter().zip(runs.iter()).enumerate() {
        if let Some(position) = suspect_test(job, run) {
            suspects.push((index, position));
        }
    }
    let started = AtomicUsize::new(0);
    let crashes = session.pool.map(&suspects, |worker, &(index, position)| {
        events.progress(started.fetch_add(1, Relaxed), suspects.len(), || Activity::Diagnosing);
        crash_in_checked_build(worker, &jobs[index], position)
    });
    session.cancel().check()?;

    for ((index, position), crash) in suspects.into_iter().zip(crashes) {
        let run = &mut runs[index];
        let Some(crash) = crash else { continue };
        let explanation = &mut run.tests[position].explanation;
        let is_known =
            |known: &Crash| known.kind == crash.kind && (crash.place.is_none() || known.place == crash.place);
        if explanation.crash().is_some_and(is_known) {
            continue;
        }
        let remark = Remark::CheckedBuild(crash);
        explanation.remarks.push(remark.clone());
        if let RunCause::Test { explanation, .. } = &mut run.cause {
            explanation.remarks.push(remark.clone());
        }
        events.diagnosis(run, &run.tests[position].name, remark);
    }
    Ok(())
}

/// The position of a run's surprise, if a checked build could tell more of it.
fn suspect_test(job: &Job, run: &Run) -> Option<usize> {
    let program = &job.runnable.as_ref()?.program;
    if program.checked || program.language.debug_flags.is_empty() {
        return None;
    }
    let surprise = run.surprise.as_ref()?;
    run.tests
        .iter()
        .position(|test| test.name == *surprise && matches!(test.verdict, Verdict::Wa | Verdict::Re))
}

fn crash_in_checked_build(worker: &mut Worker, job: &Job, position: usize) -> Option<Crash> {
    let prepared = job.prepared;
    let source = &job.submission.solution.source;
    let runnable = prepared
        .runnable(prepared.session().builder.build(&mut worker.tools, source, Profile::Checked).ok()?);
    let case = prepared.case(&prepared.problem().tests[prepared.tests()[position]]).ok()?;

    let outcome = run_test(worker, Attempt::new(prepared, &runnable, &case).unchecked()).ok()?.outcome;
    if outcome.stopped.is_some() || outcome.succeeded() {
        return None;
    }
    crash::find(&runnable.program, &outcome.stderr)
}
