//! Which of a solution's later tests need not run, given its results so far.

use super::cause::SkipReason;
use super::groups::{Aggregate, Group};
use super::problem::Problem;
use super::scoring::Scoring;
use super::test_case::Test;
use super::verdict::Verdict;

pub struct Skips {
    /// For each group, why the rest of its own tests are skipped.
    closed: Vec<Option<SkipReason>>,
    failed: Vec<bool>,
    skip_after_tle: bool,
}

impl Skips {
    pub fn new(problem: &Problem, skip_after_tle: bool) -> Self {
        let groups = problem.groups.len();
        Self { closed: vec![None; groups], failed: vec![false; groups], skip_after_tle }
    }

    /// Takes note of a test's verdict. Tests must be recorded in their order.
    pub fn record(&mut self, problem: &Problem, test: usize, verdict: Verdict) {
        // Each value counts by itself, so no failure makes another test needless.
        if problem.scoring == Scoring::Values {
            return;
        }
        let test = &problem.tests[test];
        for holder in test.holders() {
            let group = &problem.groups[holder];
            let only_caps = verdict == Verdict::Pc && group.aggregate.takes_shares();
            if (verdict.is_failure() && !only_caps) || verdict == Verdict::Skip {
                for group in problem.groups_around(holder) {
                    self.failed[group] = true;
                }
            }

            let stops_group = verdict.is_failure() && group.stop_at_failure;
            let saves_waiting =
                verdict == Verdict::Tle && self.skip_after_tle && failure_settles(problem, group, test);
            if (stops_group || saves_waiting) && self.closed[holder].is_none() {
                self.closed[holder] = Some(SkipReason::After { verdict, test: test.name.clone() });
            }
        }
    }

    /// Says why a test need not run. It runs while any group that holds it has a use for it.
    pub fn reason(&self, problem: &Problem, test: usize) -> Option<SkipReason> {
        let mut reasons = problem.tests[test].holders().map(|group| self.reason_in(problem, group));
        let first = reasons.next()??;
        reasons.all(|reason| reason.is_some()).then_some(first)
    }

    fn reason_in(&self, problem: &Problem, group: usize) -> Option<SkipReason> {
        if let Some(reason) = &self.closed[group] {
            return Some(reason.clone());
        }
        let mut required = problem.groups_around(group).flat_map(|group| &problem.groups[group].requires);
        let unmet = required.find(|&&group| self.failed[group])?;
        Some(SkipReason::Requires(problem.groups[*unmet].name.clone()))
    }
}

/// Whether, once `test` has failed, no later test can change what its group earns or let the group pass.
fn failure_settles(problem: &Problem, group: &Group, test: &Test) -> bool {
    if group.accept_if_any || matches!(group.aggregate, Aggregate::Custom(_)) {
        return false;
    }
    if !problem.scoring.has_points() || group.max_points == Some(0.0) {
        return true;
    }
    match group.aggregate {
        Aggregate::AllOrNothing(_) | Aggregate::LeastShare(_) => true,
        // A skipped test counts as 0, which must not be less than a failure earns.
        Aggregate::Min => test.reject_score <= 0.0,
        _ => false,
    }
}
