//! A solution whose other side is a person.

use std::time::Duration;

use anyhow::Result;

use crate::engine::attempt::{Attempt, Execution};
use crate::engine::explain;
use crate::exec::pool::Slot;
use crate::exec::{Attachments, Spool, Stop};
use crate::model::decision::Decision;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;

/// A person may think for any time. The limits on CPU time and memory hold as ever.
const WALL_LIMIT: Duration = Duration::from_secs(24 * 60 * 60);

/// The verdict is RAN unless the run fails. The caller raises the attempt's `cancel` if there is too much output.
pub fn run(slot: &mut Slot, attempt: &Attempt, stdin: Spool, stdout: Spool) -> Result<TestResult> {
    let mut spec = attempt.set_up(slot)?;
    spec.limits.wall = WALL_LIMIT;
    let mut outcome =
        slot.run(spec, &Attachments { stdin: &stdin, stdout: &stdout, cancel: attempt.cancel, pid: None })?;
    attempt.prepared.session().cancel().check()?;
    if outcome.stopped == Some(Stop::Cancelled) {
        outcome.stopped = Some(Stop::Output);
    }

    let problem = attempt.prepared.problem();
    let test = attempt.case.test;
    let decision = attempt.failure(&outcome).unwrap_or(Decision::plain(Verdict::Ran));
    let score = problem.scoring.score(test, &problem.groups[test.group], decision);
    let output = Spool::empty()?;
    let execution = Execution { outcome, output, dialogue: Vec::new(), decision: None, input_read: None };
    Ok(explain::explain(attempt, execution, score)?.result)
}
