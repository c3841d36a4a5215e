//! Finding the case that a solution fails on, in an input that starts with a count of cases.
//!
//! The count is lowered and the input is cut. A case is named only if reruns show that the cuts are right, and that
//! cases do not depend on each other. [`search`] does that with the [`cuts`] and the [`reruns`], and [`outputs`] tells
//! which piece of an output belongs to which case.

mod cuts;
mod outputs;
mod reruns;
mod search;

use std::time::Duration;

use anyhow::Result;

use crate::compare::Spacing;
use crate::engine::data::Case;
use crate::engine::schedule::Job;
use crate::engine::session::Session;
use crate::engine::{Prepared, Runnable, kept};
use crate::exec::pool::Worker;
use crate::files::shown;
use crate::input::cases::Counted;
use crate::model::events::{Activity, Events};
use crate::model::results::{FailingCase, Run, TestResult};
use crate::model::task::Task;
use crate::model::verdict::Verdict;
use crate::text::first_lines;
use crate::trials::answer::Reference;
use crate::trials::{Budget, Outcome, RunPurpose, Trials};
use crate::units::{KIB, MIB};
use reruns::Reruns;

/// This time is for all the solutions of one command together.
const TIME: Duration = Duration::from_secs(2);
/// A search takes at least this many runs, so a slower test is left alone.
const LEAST_RUNS: u32 = 5;
const SIZE_LIMIT: u64 = 16 * MIB;
/// This much of a case goes into a report.
const INPUT_BYTES: usize = 64 * 1024;
const OUTPUT_LINES: usize = 10;

pub struct FoundCase {
    /// Cases are numbered from 1.
    number: usize,
    of: usize,
    /// The case as an input of its own.
    alone: Vec<u8>,
    fails_alone: bool,
    fails_after: Option<usize>,
    expected: Option<Vec<u8>>,
    /// What is printed for it when it fails.
    output: Vec<u8>,
    /// The shortest input that was seen to fail.
    pub smallest: Vec<u8>,
}

impl FoundCase {
    pub fn describe(&self, prepared: &Prepared) -> FailingCase {
        FailingCase {
            number: self.number,
            of: self.of,
            input: String::from_utf8_lossy(&self.alone[..self.alone.len().min(INPUT_BYTES)]).into(),
            input_is_whole: self.alone.len() <= INPUT_BYTES,
            fails_alone: self.fails_alone,
            fails_after: self.fails_after,
            expected: self.expected.as_ref().map(|answer| first_lines(answer, OUTPUT_LINES)),
            output: first_lines(&self.output, OUTPUT_LINES),
            file: kept::bytes(prepared.session().cache(), "in", &self.smallest).ok().map(|path| shown(&path)),
        }
    }
}

/// `runs` are the results of `jobs`. A test that failed unexpectedly gets its `case`, if that can be found.
pub fn of_surprises(session: &Session, jobs: &[Job], runs: &mut [Run], events: &Events) -> Result<()> {
    let surprise = |run: &Run| {
        run.tests.iter().position(|test| Some(&test.name) == run.surprise.as_ref() && !run.untouched)
    };
    let suspects: Vec<_> =
        runs.iter().enumerate().filter_map(|(index, run)| Some((index, surprise(run)?))).collect();
    let budget = budget(session);
    let found = session.pool.map(&suspects, |worker, &(index, position)| {
        events.progress(0, 0, || Activity::Diagnosing);
        let Job { prepared, runnable: Some(runnable), .. } = &jobs[index] else { return Ok(None) };
        let case = prepared.case(&prepared.problem().tests[prepared.tests()[position]])?;
        let found = find(worker, prepared, runnable, &case, &runs[index].tests[position], budget)?;
        anyhow::Ok(found.map(|found| found.describe(prepared)))
    });
    session.cancel().check()?;

    for ((index, position), case) in suspects.into_iter().zip(found) {
        let run = &mut runs[index];
        match case {
            Ok(Some(case)) => {
                events.case(run, &run.tests[position].name, &case);
                run.tests[position].case = Some(Box::new(case));
            }
            Ok(None) => {}
            // The verdict stands, so this is no error of the run.
            Err(error) => {
                events.warn(format!("the failing case of {} was not looked for: {error:#}", run.solution))
            }
        }
    }
    Ok(())
}

pub fn budget(session: &Session) -> Budget<'_> {
    Budget::new(session, TIME, SIZE_LIMIT)
}

/// `result` is that of `runnable` on `case`. The log says why nothing was found, and an error is the judge's own.
pub fn find(
    worker: &mut Worker,
    prepared: &Prepared,
    runnable: &Runnable,
    case: &Case,
    result: &TestResult,
    budget: Budget,
) -> Result<Option<FoundCase>> {
    let problem = prepared.problem();
    let is_plain = matches!(problem.task, Task::Batch(_))
        && problem.most_passes.is_none()
        && problem.objective.is_none()
        // Outputs are cut into cases by counting tokens, and prompts would be counted too.
        && case.test.options.comparison.spacing != Spacing::Numbers;
    let is_quick = result.time_ms().is_some_and(|ms| ms * f64::from(LEAST_RUNS) < TIME.as_secs_f64() * 1e3);
    let is_wrong = matches!(result.verdict, Verdict::Wa | Verdict::Re);
    if !is_plain || !is_quick || !is_wrong || Counted::count_in(&case.input.head(KIB)?).is_none() {
        return Ok(None);
    }
    let input = case.input.head(budget.bytes + 1)?;
    let answer = match &case.answer {
        Some(answer) => prepared.for_programs(answer.clone())?.head(budget.bytes + 1)?,
        None => Vec::new(),
    };
    let fits = input.len().max(answer.len()) as u64 <= budget.bytes;
    let stated_cuts = prepared.spec().ok().flatten().and_then(|spec| spec.case_cuts(&input));
    let Some(input) = fits.then(|| Counted::parse(&input)).flatten() else { return Ok(None) };

    let trials = Trials { prepared, like: case.test.clone() };
    let mut reruns = Reruns::new(worker, &trials, runnable, budget);
    let found = search::search(&mut reruns, &input, stated_cuts, &answer, result.verdict == Verdict::Re);
    let reason = match reruns.outcome(found)? {
        Outcome::Found(found) => match reference_contradicts(worker, &trials, runnable, &found) {
            Ok(true) => "the reference contradicts the one that was found",
            // The reruns have shown enough, even if the reference cannot be built or is too slow.
            Ok(false) | Err(_) => return Ok(Some(found)),
        },
        Outcome::Nothing => "reruns confirmed no way to cut the input into cases",
        Outcome::OutOfTime => "the time for the search ran out",
    };
    log::debug!("No failing case is named for the test {}: {reason}.", result.name);
    Ok(None)
}

/// Only a reference knows what the answer to the case alone really is.
fn reference_contradicts(
    worker: &mut Worker,
    trials: &Trials,
    runnable: &Runnable,
    found: &FoundCase,
) -> Result<bool> {
    let reference = Reference::of(trials.prepared)?;
    let Some(reference) = reference.filter(|it| it.runnable.program.key != runnable.program.key) else {
        return Ok(false);
    };
    let mut alone = trials.case(&found.alone);
    alone.answer = Some(reference.hurried(TIME / 4).unchecked_answer(worker, &alone)?.data);
    let verdict =
        trials.run(worker, runnable, &alone, RunPurpose::Screen(runnable.limits.time))?.result.verdict;
    Ok(verdict.is_failure() != found.fails_alone)
}
