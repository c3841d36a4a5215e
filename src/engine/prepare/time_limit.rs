//! Deriving a time limit from the times of a problem's accepted solutions.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;

use super::select::indices_where;
use super::submissions;
use crate::build::Profile;
use crate::engine::prepared::Prepared;
use crate::engine::schedule::{self, Job, ScheduleOptions};
use crate::model::Problem;
use crate::model::events::Events;
use crate::model::results::{TestResult, slowest};
use crate::model::verdict::Verdict;
use crate::units::{millis, show_duration};

/// What an accepted solution may take while the time limit is being found.
const PROVISIONAL_LIMIT: Duration = Duration::from_secs(60);

/// By solution and by test, the passes that hold under the derived limit too.
pub type Measured = HashMap<usize, Vec<Option<TestResult>>>;

/// The solutions from which the limit follows, as indices into the problem's.
pub fn setters(problem: &Problem) -> Vec<usize> {
    if problem.derived_limit.is_none() {
        return Vec::new();
    }
    indices_where(&problem.solutions, |solution| {
        solution.expectation.sets_time_limit && solution.skip.is_none() && problem.holds(&solution.source)
    })
}

/// Sets the problem's time limit, if it has to be derived. All its tests must be chosen.
pub fn derive(prepared: &mut Prepared, events: &Events) -> Result<Measured> {
    let mut measured = Measured::new();
    if !prepared.can_check() {
        prepared.problem.derived_limit = None;
    }
    let Some(rule) = prepared.problem.derived_limit else { return Ok(measured) };

    let fallback = std::mem::replace(&mut prepared.problem.limits.time, PROVISIONAL_LIMIT);
    let setters = setters(&prepared.problem);
    let submissions: Vec<_> =
        setters.iter().map(|&index| submissions::build(prepared, index, Profile::Fast)).collect();
    let jobs: Vec<_> = submissions.iter().map(|submission| Job::new(prepared, submission)).collect();
    let options = ScheduleOptions { timing_only: true, ..ScheduleOptions::default() };
    let runs = schedule::run(prepared.session(), &jobs, options, &events.without_results())?;

    let mut longest = None::<f64>;
    for (index, run) in setters.into_iter().zip(runs) {
        // Factors stretch the limit again later, so they are taken out here.
        let factor = run.time_limit_ms as f64 / millis(PROVISIONAL_LIMIT);
        let passes: Vec<_> =
            run.tests.into_iter().map(|test| (test.verdict == Verdict::Ac).then_some(test)).collect();
        if let Some((_, time)) = slowest(passes.iter().flatten()) {
            longest = Some(longest.unwrap_or(0.0).max(time / factor));
        }
        if rule.multiplier >= 1.0 {
            measured.insert(index, passes);
        }
    }

    if longest.is_none() {
        events.warn(format!(
            "{}: no accepted submission could be timed, so the time limit is {}; --time-limit sets it",
            prepared.problem.id,
            show_duration(fallback)
        ));
    }
    prepared.problem.limits.time = longest.map_or(fallback, |longest| rule.given_slowest(longest));
    Ok(measured)
}
