//! What the commands that judge put into their reports alike: each problem's heading, and errors for empty runs.

use crate::engine::Prepared;
use crate::formats::statement;
use crate::model::events::Events;
use crate::model::results::{ProblemError, ProblemInfo, Run};
use crate::model::verdict::Verdict;

/// Describes each problem, in an event too. A page needs `with_statements`.
pub fn announce(problems: &[Prepared], with_statements: bool, events: &Events) -> Vec<ProblemInfo> {
    let mut infos = Vec::new();
    for prepared in problems {
        let mut info = prepared.info();
        if with_statements {
            info.test_groups = test_groups(prepared);
            info.statement =
                statement::markdown(prepared.problem()).unwrap_or_else(|error| Some(error.to_string()));
        }
        if let Some(text) = &info.statement {
            info.images = statement::images(prepared.problem(), text);
        }
        events.problem(&info, prepared.submissions().iter().map(|submission| submission.short_name.as_str()));
        infos.push(info);
    }
    infos
}

fn test_groups(prepared: &Prepared) -> Vec<(String, usize)> {
    let groups: Vec<_> = prepared.chosen_tests().map(|test| test.group).collect();
    let stretches = groups.chunk_by(usize::eq);
    stretches.map(|same| (prepared.problem().groups[same[0]].name.clone(), same.len())).collect()
}

/// Returns an error if a run says nothing about its solution.
pub fn unjudged(run: &Run) -> Option<ProblemError> {
    if run.verdict == Verdict::Ran && !run.ok {
        let cause = "nothing was checked: no test has an expected output, and there is no checker";
        return Some(ProblemError::new(&run.problem, format!("{}: {cause}", run.solution)));
    }
    judge_error(run)
}

pub fn judge_error(run: &Run) -> Option<ProblemError> {
    run.has_judge_error().then(|| ProblemError::new(&run.problem, format!("{}: {}", run.solution, run.cause)))
}

/// Passing over every solution must not look like success.
pub fn refuse_all_skipped(runs: &[Run], errors: &mut Vec<ProblemError>, events: &Events) {
    if errors.is_empty() && !runs.is_empty() && runs.iter().all(|run| run.verdict == Verdict::Skip) {
        events.error(errors, ProblemError::new("", "nothing was checked: every solution was skipped"));
    }
}
