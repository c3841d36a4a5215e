//! Chooses the solution to debug, and the test.

use anyhow::{Context, Result, bail};

use super::DebugRequest;
use crate::discover::Tests;
use crate::engine::Prepared;
use crate::engine::prepare::select::{Choice, find_test, indices_where, matches};
use crate::engine::schedule::{self, Job, ScheduleOptions, Skipping};
use crate::engine::session::Session;
use crate::files;
use crate::model::Problem;
use crate::model::events::Events;
use crate::model::expectation::Expectation;
use crate::model::task::{Streams, Task};
use crate::model::verdict::Verdict;
use crate::text::{shell_word, test_name};

/// The choice has one solution, and at least one test.
pub fn choose(session: &Session, request: &DebugRequest, events: &Events) -> Result<Choice> {
    let selection = &request.scope.selection;
    selection.check(session)?;
    let tests = if request.input.is_some() { Tests::Optional } else { Tests::Required };
    let mut problem = session.targets(&request.scope.targets, tests)?.warned(events).only_problem()?;
    if let Some(input) = &request.input {
        if input.as_os_str() == "-" {
            bail!("the debugger needs stdin for itself; put the input in a file");
        }
        problem.try_on(files::existing(input)?, None, None);
    }
    // A failure is of interest even if it is expected.
    for solution in problem.solutions.iter_mut().filter(|_| problem.derived_limit.is_none()) {
        solution.expectation = Expectation::default();
        solution.fault = None;
    }

    let mut choice = selection.apply_to(session, problem);
    let problem = &choice.problem;
    match choice.solutions[..] {
        [_] => {}
        [] => bail!("{} has no solution; name a source file", problem.id),
        [first, ..] => bail!(
            "{} has {} solutions; name one, as in `judge debug {}`",
            problem.id,
            choice.solutions.len(),
            shell_word(&files::shown(&problem.solutions[first].source.path))
        ),
    }

    if let Some(wanted) = &request.test {
        let matching =
            indices_where(&problem.tests, |test| matches(std::slice::from_ref(wanted), &test.name));
        choice.tests = match find_test(wanted, problem) {
            Ok(index) => vec![index],
            Err(error) if matching.is_empty() => return Err(error),
            Err(_) => matching,
        };
    }
    if choice.tests.is_empty() {
        bail!("{} has no tests; give an input with --input FILE", problem.id);
    }
    Ok(choice)
}

/// Tells how the solution reads its input, and refuses a task in which it does not run by itself.
pub fn streams(problem: &Problem) -> Result<Streams> {
    match &problem.task {
        Task::Batch(streams) => Ok(streams.clone()),
        Task::OutputOnly => Ok(Streams::default()),
        Task::Interactive(_) | Task::Replayed => bail!(
            "{} is interactive, and a debugger cannot share stdin with the interactor; `judge run --debug` \
             shows the dialogue and the line of a crash",
            problem.id
        ),
        Task::Communication(_) | Task::TwoSteps => bail!(
            "a solution of {} does not run by itself; `judge run --debug` shows the line of a crash",
            problem.id
        ),
    }
}

/// Judges the solution as `run` does. Returns an index into the problem's tests.
pub fn first_failure(prepared: &Prepared, events: &Events) -> Result<(usize, Option<Verdict>)> {
    let submission = &prepared.submissions()[0];
    if let Err(error) = &submission.build {
        return Err(error.clone().of_tool("solution", &submission.solution.source));
    }
    let options = ScheduleOptions { skipping: Skipping::FailFast, ..ScheduleOptions::default() };
    let runs = schedule::run(prepared.session(), &Job::all_of(prepared), options, events)?;
    let run = runs.first().context("the solution was left unjudged")?;

    let Some(failure) = run.first_failure() else {
        if run.has_judge_error() {
            bail!("{}: {}", run.solution, run.cause);
        }
        let first = shell_word(&prepared.problem().tests[prepared.tests()[0]].name);
        bail!(
            "{} fails no test; name one, as in `-t {first}`, or give an input with --input FILE",
            run.solution
        );
    };
    if failure.verdict == Verdict::Je {
        bail!("{} cannot be judged on {}: {}", run.solution, test_name(&failure.name), failure.explanation);
    }
    Ok((find_test(&failure.name, prepared.problem())?, Some(failure.verdict)))
}
