//! Several runs of a solution on one test, taken as one. Their times are added; memory is limited for each.

use anyhow::{Context, Result};

use crate::engine::attempt::Attempt;
use crate::exec::{Exit, RunOutcome, Stop};
use crate::model::cause::Remark;
use crate::model::decision::Decision;
use crate::model::verdict::Verdict;

/// Returns the outcome of all the runs together, and their failure. `runs` are in the order in which they ended, each
/// with its process's index. A run that the judge cancelled has not failed.
pub fn combine(attempt: &Attempt, runs: &[(usize, RunOutcome)]) -> Result<(RunOutcome, Option<Decision>)> {
    let is_cancelled = |run: &RunOutcome| run.stopped == Some(Stop::Cancelled);
    // A process that only waited may have waited for another, so it is blamed last.
    let culprit = runs
        .iter()
        .filter(|(_, run)| !is_cancelled(run) && attempt.failure(run).is_some())
        .min_by_key(|(_, run)| has_only_waited(run));

    let mut outcome = culprit.or(runs.last()).context("no process of the solution was started")?.1.clone();
    let all = || runs.iter().map(|(_, run)| run);
    outcome.cpu = all().map(|run| run.cpu).sum();
    outcome.kernel_cpu = all().map(|run| run.kernel_cpu).sum();
    outcome.memory = all().filter_map(|run| run.memory).max();
    outcome.wall = all().map(|run| run.wall).max().unwrap_or_default();
    if is_cancelled(&outcome) {
        (outcome.stopped, outcome.exit) = (None, Exit::Code(0));
    }

    let mut failure = attempt.failure(&outcome);
    if let Some(failure) = &mut failure
        && attempt.prepared.problem().task.processes() > 1
        && !has_only_waited(&outcome)
    {
        let remarks = &mut failure.explanation.remarks;
        remarks.extend(culprit.map(|&(index, _)| Remark::InProcess(index)));
        if failure.verdict == Verdict::Tle && runs.len() > 1 {
            let mut times: Vec<_> = runs.iter().map(|(index, run)| (*index, run.time())).collect();
            times.sort();
            remarks.push(Remark::TimesAdded(times.into_iter().map(|(_, time)| time).collect()));
        }
    }
    Ok((outcome, failure))
}

pub fn has_only_waited(run: &RunOutcome) -> bool {
    matches!(run.stopped, Some(Stop::Idle | Stop::Wall))
}

pub fn has_crashed(run: &RunOutcome) -> bool {
    run.stopped.is_none() && !run.succeeded()
}
