//! Which of a solution's later tests need not run, given its results so far.

use super::cause::SkipReason;
use super::groups::Aggregate;
use super::problem::Problem;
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

    /// Tests are recorded in their order.
    pub fn record(&mut self, problem: &Problem, test: usize, verdict: Verdict) {
        if verdict.is_failure() || verdict == Verdict::Skip {
            for group in problem.groups_of(test) {
                self.failed[group] = true;
            }
        }

        let test = &problem.tests[test];
        let group = &problem.groups[test.group];
        // Where each test earns for itself, skipping would change the score.
        let earns_alone = problem.scoring.has_points()
            && group.max_points != Some(0.0)
            && !matches!(group.aggregate, Aggregate::AllOrNothing(_) | Aggregate::Min);
        let stops_group = verdict.is_failure() && group.stop_at_failure;
        let saves_waiting = verdict == Verdict::Tle && self.skip_after_tle && !earns_alone;
        if (stops_group || saves_waiting) && self.closed[test.group].is_none() {
            self.closed[test.group] = Some(SkipReason::After { verdict, test: test.name.clone() });
        }
    }

    pub fn reason(&self, problem: &Problem, test: usize) -> Option<SkipReason> {
        if let Some(reason) = &self.closed[problem.tests[test].group] {
            return Some(reason.clone());
        }
        let mut required = problem.groups_of(test).flat_map(|group| &problem.groups[group].requires);
        let unmet = required.find(|&&group| self.failed[group])?;
        Some(SkipReason::Requires(problem.groups[*unmet].name.clone()))
    }
}
