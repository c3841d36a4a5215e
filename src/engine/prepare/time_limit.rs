//! Settling a time limit: deriving it from the solutions that must not be too slow, and scaling it to this machine.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use anyhow::Result;

use super::select::indices_where;
use super::submissions;
use crate::build::Profile;
use crate::config::values::TimeFactor;
use crate::engine::prepared::Prepared;
use crate::engine::schedule::{self, Job, ScheduleOptions};
use crate::engine::speed;
use crate::model::Problem;
use crate::model::events::Events;
use crate::model::results::{Run, TestResult};
use crate::model::verdict::Verdict;
use crate::units::{millis, show_duration, show_millis};

/// What an accepted solution may take while the time limit is being found.
const PROVISIONAL_LIMIT: Duration = Duration::from_secs(60);

/// By solution and by test, this has the accepted results that hold under the derived limit too.
pub type Measured = HashMap<usize, Vec<Option<TestResult>>>;

/// The solutions from which the limit follows, as indices into the problem's.
pub fn timed_solutions(problem: &Problem) -> Vec<usize> {
    if problem.derived_limit.is_none() {
        return Vec::new();
    }
    indices_where(&problem.solutions, |solution| {
        solution.expectation.rules.iter().any(|rule| rule.sets_time_limit)
            && solution.skip.is_none()
            && problem.holds(&solution.source)
    })
}

/// Sets the problem's time limit, if it has to be derived. That changes which tests are chosen.
pub fn derive(prepared: &mut Prepared, events: &Events) -> Result<Measured> {
    let mut measured = Measured::new();
    if !prepared.can_check() {
        prepared.problem.derived_limit = None;
    }
    let Some(rule) = prepared.problem.derived_limit else { return Ok(measured) };

    let fallback = std::mem::replace(&mut prepared.problem.limits.time, PROVISIONAL_LIMIT);
    let mut longest = None::<f64>;
    for (tests, solutions) in timed_by_tests(&prepared.problem) {
        prepared.tests = tests;
        let runs = time(prepared, &solutions, events)?;
        for (index, run) in solutions.into_iter().zip(runs) {
            let expectation = &prepared.problem.solutions[index].expectation;
            // Factors stretch the limit again later, so they are taken out here.
            let factor = run.time_limit_ms as f64 / millis(PROVISIONAL_LIMIT);
            let mut passes = vec![None; prepared.problem.tests.len()];
            for (&test, result) in prepared.tests.iter().zip(run.tests) {
                // A wrong answer that is intended has to come in time too.
                if expectation.permits(test, result.verdict)
                    && result.verdict != Verdict::Tle
                    && let Some(time) = result.time_ms()
                {
                    longest = Some(longest.unwrap_or(0.0).max(time / factor));
                    passes[test] = (result.verdict == Verdict::Ac).then_some(result);
                }
            }
            if rule.multiplier >= 1.0 {
                measured.insert(index, passes);
            }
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
    if let Some(longest) = longest {
        let (id, limit) = (&prepared.problem.id, show_duration(prepared.problem.limits.time));
        let (slowest, factor) = (show_millis(longest), rule.multiplier);
        log::debug!("{id} has time_limit = {limit}: {factor} times its slowest AC of {slowest}, rounded up.");
    }
    Ok(measured)
}

/// Under `time_factor = "auto"`, measures the factor that the problem's limits get from now on.
pub fn scale(prepared: &Prepared, events: &Events) {
    let (session, problem) = (prepared.session(), prepared.problem());
    if session.settings().time_factor != TimeFactor::Auto || problem.timed.is_none() || !prepared.can_check()
    {
        return;
    }
    if let Some(Err(unfit)) = session.pool.with_worker(|worker| speed::slowdown(prepared, worker))
        && !session.cancel().is_raised()
    {
        events.warn(format!("{}: the time limit is not scaled to this machine, since {unfit}", problem.id));
    }
}

/// Groups the timed solutions by the tests on which they are timed. On others they may be too slow to wait for.
fn timed_by_tests(problem: &Problem) -> BTreeMap<Vec<usize>, Vec<usize>> {
    let mut by_tests = BTreeMap::<_, Vec<_>>::new();
    for index in timed_solutions(problem) {
        let expectation = &problem.solutions[index].expectation;
        let tests = (0..problem.tests.len()).filter(|&test| expectation.is_timed_on(test)).collect();
        by_tests.entry(tests).or_default().push(index);
    }
    by_tests.remove(&Vec::new());
    by_tests
}

/// Runs these solutions on the chosen tests.
fn time(prepared: &Prepared, solutions: &[usize], events: &Events) -> Result<Vec<Run>> {
    let submissions: Vec<_> =
        solutions.iter().map(|&index| submissions::build(prepared, index, Profile::Fast)).collect();
    let jobs: Vec<_> = submissions.iter().map(|submission| Job::new(prepared, submission)).collect();
    let options = ScheduleOptions { timing_only: true, ..ScheduleOptions::default() };
    schedule::run(prepared.session(), &jobs, options, &events.without_results())
}
