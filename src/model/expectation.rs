//! What a solution should get, and whether it got that.

use serde::Serialize;

use super::cause::Shortfall;
use super::groups::{Mark, ROOT};
use super::results::TestResult;
use super::verdict::{Verdict, Verdicts};

/// Points that differ by less than this are the same.
const POINTS_SLACK: f64 = 1e-9;

#[derive(Clone, Debug, Serialize)]
pub struct Expectation {
    /// The expectation as reports show it, such as `large=TLE`.
    pub label: String,
    pub rules: Vec<Rule>,
    /// If the root group's verdict is one of these, the rules need not hold. With no rules, it must be.
    pub overall: Verdicts,
    pub scores: Vec<ScoreGoal>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Rule {
    /// For each test, whether the rule covers it. With no list, it covers all.
    pub tests: Option<Vec<bool>>,
    /// The name of the group that those tests are, if the rule was stated for one.
    pub group: Option<String>,
    /// Its tests were picked by name, so a TLE on some other test of their group says nothing of them.
    pub is_for_part_of_group: bool,
    pub permitted: Verdicts,
    /// Unless empty, some test must get one of these.
    pub required: Verdicts,
    /// The checker's message on some test must hold this.
    pub message: Option<String>,
    /// The times on its tests count towards a derived time limit.
    pub sets_time_limit: bool,
}

/// A bound on the points of a group.
#[derive(Clone, Debug, Serialize)]
pub struct ScoreGoal {
    pub group: usize,
    pub least: f64,
    pub most: f64,
}

impl Rule {
    pub fn new(permitted: Verdicts, required: Verdicts) -> Self {
        Self { permitted, required, ..Self::default() }
    }

    /// Makes the rule that some test gets one of `verdicts`, and the others get one of them or AC.
    pub fn some(verdicts: Verdicts) -> Self {
        let required = if verdicts.has(Verdict::Ac) { Verdicts::NONE } else { verdicts };
        Self::new(verdicts.or(Verdicts::AC), required)
    }

    pub fn covers(&self, test: usize) -> bool {
        self.tests.as_ref().is_none_or(|tests| tests.get(test) == Some(&true))
    }

    fn demands_all_pass(&self) -> bool {
        self.tests.is_none()
            && self.required.is_empty()
            && self.permitted.or(Verdicts::SCORED) == Verdicts::SCORED
    }

    fn may_be_hidden_by_skipping(&self) -> bool {
        let requires_another = !self.required.is_empty() && !self.required.has(Verdict::Tle);
        let is_wanted_later = requires_another || self.message.is_some();
        self.is_for_part_of_group || (is_wanted_later && self.permitted.has(Verdict::Tle))
    }

    fn shortfall(&self, tests: &[Option<&TestResult>]) -> Option<Shortfall> {
        let covered = || (0..tests.len()).filter(|&test| self.covers(test)).map(|test| tests[test]);
        let is_whole = covered().all(|result| result.is_some());
        let checked: Vec<_> = covered().flatten().filter(|result| result.verdict.is_checked()).collect();

        if let Some(seen) = checked.iter().find(|seen| !self.permitted.has(seen.verdict)) {
            return Some(Shortfall::NotPermitted { verdict: seen.verdict, test: seen.name.clone() });
        }
        // What is required may lie in the tests that did not run.
        if !is_whole || checked.is_empty() {
            return None;
        }
        if !self.required.is_empty() && !checked.iter().any(|seen| self.required.has(seen.verdict)) {
            return Some(Shortfall::NeverGot { required: self.required, group: self.group.clone() });
        }
        if let Some(wanted) = &self.message
            && !checked.iter().any(|seen| seen.explanation.checker_message().contains(wanted))
        {
            return Some(Shortfall::NeverSaid(wanted.clone()));
        }
        None
    }
}

impl Default for Expectation {
    fn default() -> Self {
        Self::new("AC", vec![Rule::some(Verdicts::AC)])
    }
}

impl Expectation {
    pub fn new(label: impl Into<String>, rules: Vec<Rule>) -> Self {
        Self { label: label.into(), rules, overall: Verdicts::NONE, scores: Vec::new() }
    }

    /// Makes an expectation that looks only at the root group's verdict.
    pub fn overall(label: impl Into<String>, verdicts: Verdicts) -> Self {
        Self { overall: verdicts, ..Self::new(label, Vec::new()) }
    }

    pub fn permits(&self, test: usize, verdict: Verdict) -> bool {
        !verdict.is_checked()
            || self.rules.iter().all(|rule| !rule.covers(test) || rule.permitted.has(verdict))
    }

    /// Whether this result, should the expectation be missed, is one to blame for it.
    pub fn is_surprised_by(&self, test: usize, verdict: Verdict) -> bool {
        if self.rules.is_empty() { verdict.is_failure() } else { !self.permits(test, verdict) }
    }

    /// Whether a TLE on this test is what its author intends.
    pub fn is_slow_on(&self, test: usize) -> bool {
        self.rules.iter().any(|rule| rule.covers(test) && rule.required.has(Verdict::Tle))
            && self.permits(test, Verdict::Tle)
    }

    /// Whether the time on this test counts towards a derived time limit.
    pub fn is_timed_on(&self, test: usize) -> bool {
        self.rules.iter().any(|rule| rule.sets_time_limit && rule.covers(test))
    }

    pub fn permits_compile_error(&self) -> bool {
        let rules_permit = self.rules.iter().all(|rule| rule.permitted.has(Verdict::Ce));
        self.overall.has(Verdict::Ce) || (!self.rules.is_empty() && rules_permit)
    }

    /// Whether the solution should pass every test.
    pub fn is_accepted(&self) -> bool {
        self.rules.iter().any(Rule::demands_all_pass)
    }

    /// Whether passing is all that is asked of the solution.
    pub fn is_plain_pass(&self) -> bool {
        (self.is_accepted() || self.overall == Verdicts::AC) && self.scores.is_empty()
    }

    /// The group that a rule names, if one covers this test.
    pub fn named_group(&self, test: usize) -> Option<&str> {
        self.rules.iter().filter(|rule| rule.covers(test)).find_map(|rule| rule.group.as_deref())
    }

    /// Skipping after a TLE must not hide a verdict or a message that is required.
    pub fn allows_skipping(&self) -> bool {
        !self.rules.iter().any(Rule::may_be_hidden_by_skipping)
    }

    /// Says how the results fall short, if they do. `tests` has none where a filter left a test out.
    pub fn shortfall(&self, tests: &[Option<&TestResult>], groups: &[Mark]) -> Option<Shortfall> {
        let is_whole = tests.iter().all(Option::is_some);
        let verdict = groups[ROOT].verdict;
        if !self.overall.has(verdict) {
            if let Some(broken) = self.rules.iter().find_map(|rule| rule.shortfall(tests)) {
                return Some(broken);
            }
            if self.rules.is_empty() && is_whole {
                return Some(Shortfall::Overall { expected: self.label.clone(), verdict });
            }
        }

        for goal in &self.scores {
            let points = groups[goal.group].points;
            if is_whole && !(goal.least - POINTS_SLACK..=goal.most + POINTS_SLACK).contains(&points) {
                return Some(Shortfall::Score { expected: self.label.clone(), points });
            }
        }
        None
    }
}
