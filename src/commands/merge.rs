//! `judge merge`: joining the results of shards, and showing them as if they had just been judged.

use std::path::PathBuf;

use anyhow::Result;

use crate::grading::marks;
use crate::model::events::Events;
use crate::model::results::{ProblemError, Report};
use crate::model::stored;
use crate::model::verdict::Verdict;
use crate::shards::join;

pub fn run(paths: &[PathBuf], events: &Events) -> Result<Report> {
    let mut report = join::files(paths)?;
    stored::fill_in_problems(&mut report);
    // Whatever is left unjudged becomes an error, so that the result does not pass for a success.
    if let Some(class) = &mut report.class {
        marks::give(class, &report.runs);
        marks::report_unjudged(&mut report);
    } else if report.errors.is_empty() && report.runs.iter().all(|run| run.verdict == Verdict::Skip) {
        report
            .errors
            .push(ProblemError::new("", "nothing was checked: no solution in these results was run"));
        report.ok = false;
    }
    replay(&report, events);
    Ok(report)
}

/// Sends the events that judging all this would have sent.
fn replay(report: &Report, events: &Events) {
    for (problem, runs) in report.runs_by_problem() {
        events.problem(problem, runs.iter().map(|run| run.short_name.as_str()));
    }
    for (place, run) in report.runs.iter().enumerate() {
        events.replay(run, place);
    }
}
