//! `judge verify`: is this problem sound? Each check is one function, named for what it asks.

mod bounds;
pub mod findings;
mod programs;
mod solutions;
mod test_files;

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use crate::engine::judging;
use crate::engine::prepare::soundness::{self, Purpose};
use crate::engine::schedule::{self, Job, ScheduleOptions, Skipping};
use crate::engine::scope::Scope;
use crate::engine::{Prepared, prepare};
use crate::model::events::{Activity, Events};
use crate::model::results::{ProblemError, Report, Run};
use crate::model::verdict::Verdict;
use findings::{Defect, Finding, Severity};

pub struct VerifyRequest {
    pub scope: Scope,
    pub skipping: Skipping,
    pub with_statements: bool,
}

#[derive(Serialize)]
pub struct VerifyResult {
    #[serde(flatten)]
    pub report: Report,
    pub findings: Vec<Finding>,
}

impl VerifyResult {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

pub fn run(request: &VerifyRequest, events: &Events) -> Result<VerifyResult> {
    let session = request.scope.open(events)?;
    let mut errors = Vec::new();
    let mut choices = request.scope.choose(&session, &mut errors, events)?;
    for choice in &mut choices {
        choice.purpose = Purpose::Inspection;
        choice
            .also_build
            .extend(choice.problem.authoring.validators.iter().map(|validator| validator.source.clone()));
    }
    let problems = prepare::all(&session, choices, &mut errors, events)?;
    let infos = judging::announce(&problems, request.with_statements, events);

    let jobs: Vec<_> = problems.iter().flat_map(Job::all_of).collect();
    let options = ScheduleOptions { skipping: request.skipping, ..ScheduleOptions::default() };
    let runs = schedule::run(&session, &jobs, options, events)?;
    // A checker that fails on a solution's output is a fault of the problem, and is listed as one.
    errors.extend(runs.iter().filter(|run| run.count(Verdict::Je) == 0).filter_map(judging::unjudged));
    judging::refuse_all_skipped(&runs, &mut errors, events);

    let mut findings = Vec::new();
    let mut later_runs = &runs[..];
    for prepared in &problems {
        let id = &prepared.problem().id;
        let own_runs;
        (own_runs, later_runs) = later_runs.split_at(prepared.submissions().len());
        let mut defects = Vec::new();
        let inspected = inspect(prepared, own_runs, &mut defects, events);
        session.cancel().check()?;
        if let Err(error) = inspected {
            errors.push(ProblemError::new(id, error));
        }
        findings.extend(defects.into_iter().map(|defect| Finding::new(id, defect)));
    }

    let ok = errors.is_empty() && findings.iter().all(|finding| finding.severity != Severity::Fault);
    Ok(VerifyResult { report: Report { ok, ..Report::new(runs, errors, infos) }, findings })
}

/// What was found before an error stays in `defects`.
pub(super) fn inspect(
    prepared: &Prepared,
    runs: &[Run],
    defects: &mut Vec<Defect>,
    events: &Events,
) -> Result<()> {
    let problem = prepared.problem();
    events.progress(0, 0, || Activity::Inspecting { problem: problem.id.clone() });
    let tests: Vec<_> = prepared.tests().iter().map(|&test| &problem.tests[test]).collect();

    if problem.description.statement.is_empty() {
        defects.push(Defect::NoStatement);
    }
    let target = soundness::target_to_mend(prepared);
    let flaws = soundness::flaws(prepared, Purpose::HandingOver, events)?;
    let flawed: HashSet<_> = flaws.iter().map(|flaw| flaw.test.clone()).collect();
    defects.extend(flaws.into_iter().map(|flaw| Defect::Flaw { flaw, target: target.clone() }));
    programs::are_inputs_valid(prepared, &tests, defects)?;
    programs::are_answers_accepted(prepared, &tests, defects)?;
    programs::does_the_checker_withstand_junk(prepared, &tests, defects)?;
    programs::are_probes_judged_rightly(prepared, defects)?;
    test_files::are_distinct(prepared, &tests, defects)?;
    let fresh: Vec<_> = tests.iter().copied().filter(|test| !flawed.contains(&test.name)).collect();
    test_files::are_repeatable(prepared, &fresh, defects, events)?;
    solutions::are_as_expected(runs, defects);
    solutions::are_scores_in_range(runs, defects);
    solutions::are_clear_of_the_limit(prepared, runs, defects)
}
