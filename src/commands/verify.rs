//! `judge verify`: judges each problem's solutions, and lists what is wrong with the problem.

use anyhow::Result;
use serde::Serialize;

use crate::engine::prepare::soundness::Purpose;
use crate::engine::schedule::{self, Job, ScheduleOptions, Skipping};
use crate::engine::scope::Scope;
use crate::engine::{judging, prepare};
use crate::model::events::Events;
use crate::model::results::{ProblemError, Report};
use crate::model::verdict::Verdict;
use crate::verification::findings::{Finding, Severity};
use crate::verification::inspect;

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
    let choices = request.scope.choose(&session, &mut errors, events)?;
    let choices = choices.into_iter().map(|choice| choice.with_validators(Purpose::Inspection)).collect();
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
        let own_runs = later_runs.split_off(..prepared.submissions().len()).unwrap_or_default();
        let inspected = inspect(prepared, own_runs, &mut findings, events);
        session.cancel().check()?;
        errors.extend(inspected.err().map(|error| ProblemError::new(&prepared.problem().id, error)));
    }

    let ok = errors.is_empty() && findings.iter().all(|finding| finding.severity != Severity::Fault);
    Ok(VerifyResult { report: Report { ok, ..Report::new(runs, errors, infos) }, findings })
}
