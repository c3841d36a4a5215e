//! A problem that `verify` faults is not handed over.

use anyhow::{Result, bail};

use super::package::Package;
use crate::engine::Prepared;
use crate::engine::judging;
use crate::engine::schedule::{self, Job, ScheduleOptions};
use crate::model::events::Events;
use crate::model::results::Run;
use crate::verification::findings::Severity;
use crate::verification::inspect;

const LISTED_FAULTS: usize = 10;

/// Refuses a problem that has faults, and otherwise returns the run of each of its submissions.
pub fn refuse_any(prepared: &Prepared, package: &mut Package, events: &Events) -> Result<Vec<Run>> {
    let id = &prepared.problem().id;
    let runs = schedule::run(prepared.session(), &Job::all_of(prepared), ScheduleOptions::default(), events)?;
    let mut findings = Vec::new();
    inspect(prepared, &runs, &mut findings, events)?;
    prepared.session().cancel().check()?;

    let mut faults = Vec::new();
    for finding in findings {
        match finding.severity {
            Severity::Fault => faults.push(finding.defect.to_string()),
            Severity::Skipped => package.note(finding.defect.to_string()),
            Severity::Warning => {}
        }
    }
    if faults.is_empty() {
        faults.extend(runs.iter().filter_map(judging::unjudged).map(|error| error.message));
    }
    if faults.len() > LISTED_FAULTS {
        let others = faults.drain(LISTED_FAULTS..).count();
        faults.push(format!("and {others} more"));
    }
    if !faults.is_empty() {
        let faults = faults.join("\n- ");
        bail!("{id} has faults, so nothing was written; `judge verify` shows each in full:\n- {faults}");
    }
    Ok(runs)
}
