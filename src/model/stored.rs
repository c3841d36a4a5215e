//! What a result lacks when it is read from a file: typed causes, and fields that older releases did not write.

use std::collections::HashSet;

use super::cause::{Explanation, Remark, RunCause};
use super::location::Message;
use super::results::{ProblemInfo, Report};

impl From<Message> for RunCause {
    fn from(message: Message) -> Self {
        Self::Quoted(message)
    }
}

impl From<Message> for Explanation {
    fn from(Message { text, location }: Message) -> Self {
        let lines = text.split('\n').filter(|_| !text.is_empty());
        Self {
            remarks: lines.map(|line| Remark::Stored(line.into())).collect(),
            stored_location: location.map(Box::new),
            ..Self::default()
        }
    }
}

/// Derives the fields that the first release did not write. `short_name` takes a problem and a solution.
pub fn fill_in_runs(report: &mut Report, short_name: for<'a> fn(&str, &'a str) -> &'a str) {
    for run in report.runs.iter_mut().filter(|run| run.short_name.is_empty()) {
        run.short_name = short_name(&run.problem, &run.solution).into();
        run.must_pass = run.expected == "AC";
        if let Some(failure) = run.first_failure() {
            let is_named = |group: &&String| {
                run.expected.contains(&format!("{group}=")) && failure.name.starts_with(&format!("{group}/"))
            };
            run.expected_in = run.groups.iter().map(|group| &group.name).find(is_named).cloned();
        }
    }
}

/// Describes each problem that has runs but no entry in `problems`, which is optional.
pub fn fill_in_problems(report: &mut Report) {
    let mut described: HashSet<_> = report.problems.iter().map(|problem| problem.id.clone()).collect();
    for run in report.runs.iter().filter(|run| described.insert(run.problem.clone())) {
        report.problems.push(ProblemInfo {
            id: run.problem.clone(),
            tests: run.tests.len(),
            time_limit_ms: run.time_limit_ms,
            memory_limit_kib: run.memory_limit_kib,
            ..ProblemInfo::default()
        });
    }
}
