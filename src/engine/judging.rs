//! What the commands that judge put into their reports alike: each problem's heading, and errors for empty runs.

use crate::config::values::TimeFactor;
use crate::engine::Prepared;
use crate::formats::statement;
use crate::model::cause::Remark;
use crate::model::events::Events;
use crate::model::results::{ProblemError, ProblemInfo, Run, TestResult};
use crate::model::timed::Unfit;
use crate::model::verdict::Verdict;

/// A warning names at most this many solutions.
const NAMED_SOLUTIONS: usize = 5;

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

/// Tells of the verdicts that may be the machine's doing, for a command that does not show each solution.
pub fn warn_of_doubtful_times(prepared: &Prepared, runs: &[Run], events: &Events) {
    let id = &prepared.problem().id;
    let warn = |is_meant: &dyn Fn(&TestResult) -> bool, before: &str, after: &str| {
        let meant = runs.iter().filter(|run| run.problem == *id && run.tests.iter().any(is_meant));
        let names: Vec<_> = meant.map(|run| run.solution.as_str()).collect();
        let more = names.len().saturating_sub(NAMED_SOLUTIONS);
        let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
        if !names.is_empty() {
            events.warn(format!("{id}: {before} {}{rest}{after}", names[..names.len() - more].join(", ")));
        }
    };

    match prepared.slowdown.get().filter(|_| prepared.session().settings().time_factor != TimeFactor::Auto) {
        Some(Ok(factor)) => warn(
            &|test| test.explanation.remarks.iter().any(|it| matches!(it, Remark::SlowerMachine { .. })),
            &format!(
                "this machine is {factor}x as slow as the one that set the limit, which explains a TLE of"
            ),
            "; `time_factor = \"auto\"` in judge.toml applies that",
        ),
        Some(Err(Unfit::TooShort { .. })) | None => {}
        Some(Err(unfit)) => warn(
            &|test| test.verdict == Verdict::Tle,
            "it is not known whether a slower machine explains a TLE of",
            &format!(", since {unfit}"),
        ),
    }
    warn(
        &|test| test.explanation.remarks.contains(&Remark::BusyMachine),
        "other programs kept this machine busy, which may explain a TLE of",
        "; judge again when they have ended",
    );
    warn(
        &|test| test.too_close,
        "the time is too close to call for",
        "; the least time counts, which is within the limit",
    );
}

/// Passing over every solution must not look like success.
pub fn refuse_all_skipped(runs: &[Run], errors: &mut Vec<ProblemError>, events: &Events) {
    if errors.is_empty() && !runs.is_empty() && runs.iter().all(|run| run.verdict == Verdict::Skip) {
        events.error(errors, ProblemError::new("", "nothing was checked: every solution was skipped"));
    }
}
