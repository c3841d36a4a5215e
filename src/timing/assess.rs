//! Whether the present time limit is good: whether it keeps its margin to the solutions on both sides of it.

use super::measure::{SolutionTimes, Timing};
use crate::model::limits::FAR_OVER;
use crate::model::verdict::Verdict;

/// A limit is at least this many times the slowest run that should pass.
pub const PASS_MARGIN: f64 = 2.0;
/// An intended TLE takes at least this many times the limit.
pub const FAIL_MARGIN: f64 = FAR_OVER;

/// A solution's slowest run on one side of the limit.
#[derive(Clone)]
pub struct Contender {
    pub name: String,
    pub timing: Timing,
    /// The solution's own limit, which has its language's factor.
    pub limit_ms: f64,
    /// That limit is not the problem's own.
    pub is_scaled: bool,
    pub should_pass: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Margin {
    Kept,
    /// The run is on its side of the limit, but another machine may put it on the other.
    Narrow,
    WrongSide,
}

pub struct Assessment {
    pub limit_ms: u64,
    pub slowest_pass: Option<Contender>,
    pub fastest_tle: Option<Contender>,
    /// This solution passes the tests in time, but not the largest inputs.
    pub too_slow_at_full_size: Option<String>,
    /// This solution did not compile or failed unexpectedly, so its slowest test is not known.
    pub not_timed: Option<String>,
    /// A filter has left tests out.
    pub lacks_tests: bool,
}

impl Contender {
    pub fn all_of(times: &SolutionTimes) -> impl Iterator<Item = Self> {
        let sides = [(&times.slowest_pass, true), (&times.intended_tle, false)];
        sides.into_iter().filter_map(|(timing, should_pass)| {
            let (name, limit_ms) = (times.short_name.clone(), times.time_limit_ms as f64);
            Some(Self { name, timing: timing.clone()?, limit_ms, is_scaled: times.is_scaled, should_pass })
        })
    }

    /// The run's time as a multiple of its limit.
    pub fn multiple(&self) -> f64 {
        self.timing.telling_ms(self.limit_ms, self.should_pass) / self.limit_ms
    }

    pub fn is_too_close(&self) -> bool {
        self.timing.range().holds(self.limit_ms)
    }

    pub fn margin(&self) -> Margin {
        let multiple = self.multiple();
        let keeps_margin =
            if self.should_pass { multiple * PASS_MARGIN <= 1.0 } else { multiple >= FAIL_MARGIN };
        if keeps_margin {
            Margin::Kept
        } else if (multiple <= 1.0) == self.should_pass {
            Margin::Narrow
        } else {
            Margin::WrongSide
        }
    }
}

impl Assessment {
    pub fn of(limit_ms: u64, lacks_tests: bool, solutions: &[SolutionTimes]) -> Self {
        let side = |should_pass| {
            solutions.iter().flat_map(Contender::all_of).filter(move |it| it.should_pass == should_pass)
        };
        let by_multiple = |a: &Contender, b: &Contender| a.multiple().total_cmp(&b.multiple());
        let is_too_slow = |times: &&SolutionTimes| {
            times.full_size.iter().any(|run| run.is_finding() && run.verdict == Verdict::Tle)
        };
        Self {
            limit_ms,
            lacks_tests,
            not_timed: solutions
                .iter()
                .find(|times| times.is_incomplete)
                .map(|times| times.short_name.clone()),
            slowest_pass: side(true).max_by(by_multiple),
            fastest_tle: side(false).min_by(by_multiple),
            too_slow_at_full_size: solutions.iter().find(is_too_slow).map(|times| times.short_name.clone()),
        }
    }

    /// It gives none where a solution or a test that was not timed could change the answer.
    pub fn is_good(&self) -> Option<bool> {
        let lacks_margin =
            |side: &Option<Contender>| side.as_ref().is_some_and(|it| it.margin() != Margin::Kept);
        let is_tight = lacks_margin(&self.slowest_pass) || self.too_slow_at_full_size.is_some();
        if is_tight || (lacks_margin(&self.fastest_tle) && !self.lacks_tests) {
            return Some(false);
        }
        (self.slowest_pass.is_some() && self.not_timed.is_none() && !self.lacks_tests).then_some(true)
    }
}
