//! Finding the case that a solution fails on, in an input that starts with a count of cases.
//!
//! Nothing is known of the input's format. The count is lowered and the input is cut, and a case is
//! named only if reruns show that the cuts are right and that cases do not depend on each other.

mod counted;
mod cuts;
mod pieces;
mod reruns;
mod search;
mod shapes;

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::engine::attempt::Attempt;
use crate::engine::data::Case;
use crate::engine::run_test::run_test;
use crate::engine::schedule::Job;
use crate::engine::session::Session;
use crate::engine::{Prepared, Runnable, kept, reference};
use crate::exec::pool::Worker;
use crate::files::shown;
use crate::model::events::{Activity, Events};
use crate::model::results::{FailingCase, Run, TestResult};
use crate::model::task::Task;
use crate::model::verdict::Verdict;
use crate::text::first_lines;
use crate::units::{KIB, MIB};
use counted::Counted;
use reruns::Reruns;
pub use search::Found;

/// For all the solutions of one command together.
const TIME: Duration = Duration::from_secs(2);
/// A search takes at least this many runs, so a slower test is left alone.
const LEAST_RUNS: u32 = 5;
const SIZE_LIMIT: u64 = 16 * MIB;
/// How much of a case goes into a report.
const INPUT_BYTES: usize = 64 * KIB as usize;
const OUTPUT_LINES: usize = 10;

/// `runs` are the results of `jobs`. Each surprise that this finds the case of gets its `case`.
pub fn of_surprises(session: &Session, jobs: &[Job], runs: &mut [Run], events: &Events) -> Result<()> {
    let mut suspects = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        if let Some(position) = run.tests.iter().position(|test| Some(&test.name) == run.surprise.as_ref()) {
            suspects.push((index, position));
        }
    }
    let deadline = deadline();
    let found = session.pool.map(&suspects, |worker, &(index, position)| {
        events.progress(0, 0, || Activity::Diagnosing);
        let Job { prepared, runnable, .. } = &jobs[index];
        let case = prepared.case(&prepared.problem().tests[prepared.tests()[position]]).ok()?;
        let found =
            find(worker, prepared, runnable.as_ref()?, &case, &runs[index].tests[position], deadline)?;
        Some(describe(session, &found))
    });
    session.cancel().check()?;

    for ((index, position), case) in suspects.into_iter().zip(found) {
        if let Some(case) = case {
            let run = &mut runs[index];
            events.case(run, &run.tests[position].name, &case);
            run.tests[position].case = Some(Box::new(case));
        }
    }
    Ok(())
}

pub fn deadline() -> Instant {
    Instant::now() + TIME
}

/// `result` is that of `runnable` on `case`.
pub fn find(
    worker: &mut Worker,
    prepared: &Prepared,
    runnable: &Runnable,
    case: &Case,
    result: &TestResult,
    deadline: Instant,
) -> Option<Found> {
    let problem = prepared.problem();
    let is_plain = matches!(problem.task, Task::Batch(_))
        && problem.most_passes.is_none()
        && problem.objective.is_none();
    let is_quick = result.time_ms()? * f64::from(LEAST_RUNS) < TIME.as_secs_f64() * 1e3;
    if !is_plain || !is_quick || !matches!(result.verdict, Verdict::Wa | Verdict::Re) {
        return None;
    }

    Counted::count_in(&case.input.head(KIB).ok()?)?;
    let input = case.input.head(SIZE_LIMIT + 1).ok()?;
    let answer = match &case.answer {
        Some(answer) => prepared.for_programs(answer.clone()).ok()?.head(SIZE_LIMIT + 1).ok()?,
        None => Vec::new(),
    };
    if input.len().max(answer.len()) as u64 > SIZE_LIMIT {
        return None;
    }

    let input = Counted::parse(&input)?;
    let mut reruns = Reruns::new(worker, prepared, runnable, case.test, deadline);
    let found = search::search(&mut reruns, &input, &answer, result.verdict == Verdict::Re)?;
    (!reference_contradicts(worker, prepared, runnable, case, &found).unwrap_or(false)).then_some(found)
}

/// Only a reference knows what the answer to the case alone really is. None if it cannot tell in time.
fn reference_contradicts(
    worker: &mut Worker,
    prepared: &Prepared,
    runnable: &Runnable,
    case: &Case,
    found: &Found,
) -> Option<bool> {
    let reference = reference::build(prepared, &mut worker.tools).ok()?.with_time_limit(TIME / 4);
    if reference.program.key == runnable.program.key {
        return None;
    }
    let mut alone = Case { test: case.test, input: found.alone.clone().into(), answer: None };
    let answer = reference::answer(prepared, worker, &reference, &alone).ok()?;
    alone.answer = Some(answer.head(SIZE_LIMIT).ok()?.into());
    let verdict = run_test(worker, Attempt::new(prepared, runnable, &alone)).ok()?.result.verdict;
    Some(verdict.is_failure() != found.fails_alone)
}

pub fn describe(session: &Session, found: &Found) -> FailingCase {
    FailingCase {
        number: found.number,
        of: found.of,
        input: String::from_utf8_lossy(&found.alone[..found.alone.len().min(INPUT_BYTES)]).into(),
        input_is_whole: found.alone.len() <= INPUT_BYTES,
        fails_alone: found.fails_alone,
        fails_after: found.fails_after,
        expected: found.expected.as_ref().map(|answer| first_lines(answer, OUTPUT_LINES)),
        output: first_lines(&found.output, OUTPUT_LINES),
        file: kept::bytes(session.cache(), "in", &found.smallest).ok().map(|path| shown(&path)),
    }
}
