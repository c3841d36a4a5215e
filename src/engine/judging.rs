//! What the commands that judge put into their reports alike: each problem's heading, and errors for empty runs.

use crate::engine::Prepared;
use crate::formats::statement;
use crate::model::cause::Remark;
use crate::model::events::Events;
use crate::model::results::{ProblemError, ProblemInfo, Run};
use crate::model::verdict::Verdict;
use crate::text::counted;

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

/// Tells of the TLEs that may be the machine's fault, for a command that does not show each failure.
pub fn warn_of_doubtful_tles(runs: &[Run], events: &Events) {
    for runs in runs.chunk_by(|a, b| a.problem == b.problem) {
        let with = |is_wanted: fn(&Remark) -> bool| {
            let first_in = |run: &'_ Run| {
                run.tests.iter().flat_map(|test| &test.explanation.remarks).find(|it| is_wanted(it)).cloned()
            };
            runs.iter().filter_map(first_in).collect::<Vec<_>>()
        };
        let problem = &runs[0].problem;
        let slower = with(|remark| matches!(remark, Remark::SlowerMachine { .. }));
        if let Some(Remark::SlowerMachine { factor, .. }) = slower.first() {
            events.warn(format!(
                "{problem}: this machine is {factor}x as slow as the one that set the limit, which explains a TLE of {}; `time_factor = \"auto\"` in judge.toml applies that",
                counted(slower.len(), "solution")
            ));
        }
        let disturbed = with(|remark| *remark == Remark::BusyMachine).len();
        if disturbed > 0 {
            events.warn(format!(
                "{problem}: other programs kept this machine busy, which may explain a TLE of {}; judge again when they have ended",
                counted(disturbed, "solution")
            ));
        }
    }
}

/// Passing over every solution must not look like success.
pub fn refuse_all_skipped(runs: &[Run], errors: &mut Vec<ProblemError>, events: &Events) {
    if errors.is_empty() && !runs.is_empty() && runs.iter().all(|run| run.verdict == Verdict::Skip) {
        events.error(errors, ProblemError::new("", "nothing was checked: every solution was skipped"));
    }
}
