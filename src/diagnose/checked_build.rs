//! Rerunning a WA or an RE with overflow checks and sanitizers.

use crate::build::Profile;
use crate::engine::attempt::Attempt;
use crate::engine::crash;
use crate::engine::run_test::run_test;
use crate::engine::schedule::Job;
use crate::exec::pool::Worker;
use crate::model::cause::{Crash, Remark};
use crate::model::results::Run;
use crate::model::verdict::Verdict;

pub fn find(worker: &mut Worker, job: &Job, run: &Run, position: usize) -> Option<Remark> {
    let program = &job.runnable.as_ref()?.program;
    let first = &run.tests[position];
    if program.checked || program.language.debug_flags.is_empty() || first.verdict == Verdict::Tle {
        return None;
    }

    let (prepared, source) = (job.prepared, &job.submission.solution.source);
    let checked = prepared
        .runnable(prepared.session().builder.build(&mut worker.tools, source, Profile::Checked).ok()?);
    let case = prepared.case(prepared.test_at(position)).ok()?;
    let outcome = run_test(worker, Attempt::new(prepared, &checked, &case).unchecked()).ok()?.outcome;
    if outcome.stopped.is_some() || outcome.succeeded() {
        return None;
    }

    let crash = crash::find(&checked.program, &outcome.stderr)?;
    let is_known =
        |known: &Crash| known.kind == crash.kind && (crash.place.is_none() || known.place == crash.place);
    (!first.explanation.crash().is_some_and(is_known)).then_some(Remark::CheckedBuild(crash))
}
