//! Finding the faults of a problem, for `verify` and before an export.
//!
//! Each check is a method of [`Inspection`] that is named for what it asks. `programs` checks the validators and the
//! checker, `test_files` the tests, and `solutions` the verdicts and times.

pub mod findings;
mod programs;
mod solutions;
mod test_files;

use std::collections::HashSet;

use anyhow::Result;

use crate::engine::Prepared;
use crate::engine::prepare::soundness::{self, Purpose};
use crate::model::Test;
use crate::model::events::{Activity, Events};
use crate::model::results::Run;
use findings::{Defect, Finding};

struct Inspection<'a> {
    prepared: &'a Prepared<'a>,
    tests: &'a [&'a Test],
    /// There is one run for each of the problem's submissions.
    runs: &'a [Run],
    findings: &'a mut Vec<Finding>,
}

impl Inspection<'_> {
    fn report(&mut self, defects: impl IntoIterator<Item = Defect>) {
        let id = &self.prepared.problem().id;
        self.findings.extend(defects.into_iter().map(|defect| Finding::new(id, defect)));
    }
}

/// Adds the problem's faults to `findings`. Those that were found before an error stay there.
pub fn inspect(
    prepared: &Prepared,
    runs: &[Run],
    findings: &mut Vec<Finding>,
    events: &Events,
) -> Result<()> {
    let problem = prepared.problem();
    events.progress(0, 0, || Activity::Inspecting { problem: problem.id.clone() });
    let tests: Vec<_> = prepared.chosen_tests().collect();
    let mut inspection = Inspection { prepared, tests: &tests, runs, findings };

    inspection.report(problem.description.statement.is_empty().then_some(Defect::NoStatement));
    let target = soundness::target_to_regenerate(prepared);
    let flaws = soundness::flaws(prepared, Purpose::HandingOver, events)?;
    let flawed: HashSet<_> = flaws.iter().map(|flaw| flaw.test.clone()).collect();
    inspection.report(flaws.into_iter().map(|flaw| Defect::Flaw { flaw, target: target.clone() }));
    inspection.are_inputs_valid()?;
    if prepared.has_plain_checker() {
        inspection.are_answers_accepted()?;
        inspection.does_the_checker_withstand_junk()?;
    }
    inspection.are_probes_judged_rightly()?;
    inspection.are_tests_distinct()?;
    inspection.are_tests_repeatable(&flawed, events)?;
    inspection.are_solutions_as_expected();
    inspection.are_scores_in_range();
    inspection.is_the_timing_fresh();
    inspection.are_solutions_clear_of_the_limit()
}
