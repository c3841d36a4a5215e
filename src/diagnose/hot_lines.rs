//! Rerunning a test under sampling, to see where its time or its stack goes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::Subject;
use crate::build::{Profile, Program};
use crate::config::language::LanguageKind;
use crate::engine::Runnable;
use crate::engine::attempt::Attempt;
use crate::engine::data::Case;
use crate::engine::run_test::run_test;
use crate::exec::Spool;
use crate::exec::pool::Worker;
use crate::model::Limits;
use crate::model::cause::Remark;
use crate::model::profile::Unprofiled;
use crate::sampling::{Method, Recording};

/// These are multiples of the time limit: what the build and the run may take together, and the run's least.
const BUDGET: f64 = 1.3;
const LEAST_RUN: f64 = 0.4;
/// A solution that spends this share of its time on writing is told so.
const MUCH_WRITING: f64 = 0.4;

/// `time_ms` is what the solution took on this case.
pub fn find(worker: &mut Worker, subject: &Subject, case: &Case, time_ms: Option<f64>) -> Vec<Remark> {
    let sampled = sample(worker, subject, case, time_ms).and_then(|run| match run {
        Ok((recording, program)) => recording.profile(&program.sources),
        Err(reason) => Ok(Err(reason)),
    });
    let profile = match sampled {
        Ok(Ok(profile)) => profile,
        Ok(Err(reason)) => return vec![Remark::Unprofiled(reason)],
        Err(error) => return vec![Remark::Unprofiled(Unprofiled::Impossible(format!("{error:#}")))],
    };

    // A dialogue has to flush, so its writing to stdout is no fault.
    let stdout_share =
        if subject.prepared.problem().task.yields_answer() { profile.stdout_share } else { 0.0 };
    let share = stdout_share.max(profile.stderr_share);
    let writing = (share >= MUCH_WRITING).then(|| Remark::MuchWriting {
        share,
        is_stderr: share > stdout_share,
        language: subject.runnable.program.language.name.clone(),
    });
    [Remark::HotLines(profile)].into_iter().chain(writing).collect()
}

/// Finds the call that has filled the stack.
pub fn recursion(
    worker: &mut Worker,
    subject: &Subject,
    case: &Case,
    time_ms: Option<f64>,
) -> Option<Remark> {
    method_for(subject.runnable).filter(|&method| method == Method::Native)?;
    let (recording, program) = sample(worker, subject, case, time_ms).ok()?.ok()?;
    recording.recursive_call(&program.sources).map(Remark::Recursion)
}

/// The samples of a run and the build that they are of, or the reason why there are none.
type SampledRun = Result<(Recording, Arc<Program>), Unprofiled>;

fn sample(worker: &mut Worker, subject: &Subject, case: &Case, time_ms: Option<f64>) -> Result<SampledRun> {
    let (Subject { prepared, source, runnable: judged }, started) = (*subject, Instant::now());
    let session = prepared.session();
    let Some(method) = method_for(judged) else {
        return Ok(Err(Unprofiled::Language(judged.program.language.name.clone())));
    };
    ensure!(
        prepared.problem().task.processes() <= 1,
        "a solution that runs as several processes is not sampled"
    );
    ensure!(session.pool.can_sample(), "sampling needs Linux, and its native runner");
    let program = match method {
        Method::Native if !judged.program.has_line_tables() => session
            .builder
            .build(&mut worker.tools, source, Profile::Sampled)
            .ok()
            .context("it does not build with debug information")?,
        _ => judged.program.clone(),
    };

    let limit = judged.limits.time;
    let time = limit.mul_f64(BUDGET).saturating_sub(started.elapsed()).clamp(limit.mul_f64(LEAST_RUN), limit);
    let runnable = Runnable { program, ..judged.with_time_limit(Limits::time_stopped_at(time)) };
    let recording = Recording {
        method,
        length: time.min(Duration::from_secs_f64(time_ms.unwrap_or(0.0) / 1e3)),
        samples: Spool::create(worker.tools.new_path("samples"))?,
        tracebacks: Spool::create(worker.tools.new_path("tracebacks"))?,
    };

    let attempt = Attempt::new(prepared, &runnable, case).unchecked();
    run_test(worker, Attempt { recording: Some(&recording), ..attempt })?;
    Ok(Ok((recording, runnable.program)))
}

fn method_for(Runnable { program, .. }: &Runnable) -> Option<Method> {
    let is_cpython = || program.interpreter_name().is_some_and(|name| name.starts_with("python"));
    match program.language.kind {
        LanguageKind::Python if is_cpython() => Some(Method::Python),
        kind => kind.is_native().then_some(Method::Native),
    }
}
