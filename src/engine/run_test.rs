//! One test's way to its verdict: execute, check, score, explain.

use anyhow::Result;

use super::attempt::{Attempt, Judged};
use super::passes::{Next, Passes};
use super::{checker, explain, task};
use crate::exec::pool::Worker;

/// An error is the judge's own failure, never the solution's.
pub fn run_test(worker: &mut Worker, attempt: Attempt) -> Result<Judged> {
    let judged = run_passes(worker, attempt);
    worker.solution.tidy();
    worker.tools.tidy();
    judged
}

fn run_passes(worker: &mut Worker, attempt: Attempt) -> Result<Judged> {
    let problem = attempt.prepared.problem();
    let mut case = attempt.case.clone();
    let mut passes = Passes::new(problem.most_passes);
    loop {
        let attempt = Attempt { case: &case, ..attempt };
        let mut execution = task::execute(worker, &attempt)?;
        let decision = checker::check(&mut worker.tools, &attempt, &execution)?;
        match passes.next(&worker.tools, &mut execution.outcome, decision)? {
            Next::Pass(input) => case.input = input,
            Next::Done(decision) => {
                let score = problem.scoring.score(case.test, &problem.groups[case.test.group], decision);
                return explain::explain(&attempt, execution, score);
            }
        }
    }
}
