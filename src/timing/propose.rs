//! The time limit that tells the solutions that should pass from those that should not.

use serde::Serialize;

use super::assess::{Assessment, Contender, FAIL_MARGIN, PASS_MARGIN};
use super::measure::SolutionTimes;
use crate::model::results::ProblemInfo;

#[derive(Serialize)]
pub struct ProblemTimes {
    pub problem: String,
    pub time_limit_ms: u64,
    /// The factor that `time_factor = "auto"` has measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_factor: Option<f64>,
    /// Whether that limit keeps its margins. It is none if nothing tells.
    pub limit_is_good: Option<bool>,
    pub assessment: Assessment,
    /// These times are without time factors, as `time_limit` is.
    pub slowest_ac_ms: Option<f64>,
    pub fastest_tle_ms: Option<f64>,
    pub suggested_time_limit_ms: Option<u64>,
    #[serde(rename = "message")]
    pub bounds: Bounds,
    pub solutions: Vec<SolutionTimes>,
}

/// What the times say of the limit, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bounds {
    NothingPasses,
    /// A solution that should pass was stopped.
    PassTooSlow,
    AtLeast(f64),
    Between(f64, f64),
    /// The intended TLEs were stopped before they showed whether this much is too much.
    StoppedTooEarly(f64),
    Overlap {
        least: f64,
        most: f64,
    },
}

/// A solution's time without its language's factor.
#[derive(Clone, Copy)]
struct Unscaled {
    ms: f64,
    stopped: bool,
}

pub fn propose(info: &ProblemInfo, lacks_tests: bool, solutions: Vec<SolutionTimes>) -> ProblemTimes {
    let assessment = Assessment::of(info.time_limit_ms, lacks_tests, &solutions);
    let unscaled = |it: &Contender| Unscaled {
        ms: it.multiple() * info.time_limit_ms as f64,
        stopped: it.timing.stopped,
    };
    let slowest_pass = assessment.slowest_pass.as_ref().map(unscaled);
    let fastest_failure = assessment.fastest_tle.as_ref().map(unscaled);

    let (suggestion, bounds) = limit_between(slowest_pass, fastest_failure);
    ProblemTimes {
        problem: info.id.clone(),
        time_limit_ms: info.time_limit_ms,
        time_factor: info.time_factor,
        limit_is_good: assessment.is_good(),
        assessment,
        slowest_ac_ms: slowest_pass.map(|time| time.ms),
        fastest_tle_ms: fastest_failure.map(|time| time.ms),
        suggested_time_limit_ms: suggestion,
        bounds,
        solutions,
    }
}

fn limit_between(pass: Option<Unscaled>, failure: Option<Unscaled>) -> (Option<u64>, Bounds) {
    let least = match pass {
        None => return (None, Bounds::NothingPasses),
        Some(pass) if pass.stopped => return (None, Bounds::PassTooSlow),
        Some(pass) => pass.ms * PASS_MARGIN,
    };
    let Some(failure) = failure else { return (round_limit(least, f64::INFINITY), Bounds::AtLeast(least)) };

    let most = failure.ms / FAIL_MARGIN;
    match round_limit(least, most) {
        Some(limit) => (Some(limit), Bounds::Between(least, most)),
        None if failure.stopped => (None, Bounds::StoppedTooEarly(least)),
        None => (None, Bounds::Overlap { least, most }),
    }
}

/// The roundest limit from `least` to `most` milliseconds; a second or more, if that fits.
fn round_limit(least: f64, most: f64) -> Option<u64> {
    for step in [1000.0, 500.0, 100.0, 50.0, 10.0, 1.0] {
        let limit = (least / step).ceil().max(1.0) * step;
        if limit <= most {
            return Some(limit as u64);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_roundest_limit_that_fits_is_chosen() {
        assert_eq!(round_limit(3.0, f64::INFINITY), Some(1000));
        assert_eq!(round_limit(1100.0, 1900.0), Some(1500));
        assert_eq!(round_limit(130.0, 190.0), Some(150));
        assert_eq!(round_limit(200.0, 190.0), None);
    }

    #[test]
    fn a_limit_keeps_its_margin_to_both_sides() {
        let ended = |ms| Some(Unscaled { ms, stopped: false });
        let stopped = |ms| Some(Unscaled { ms, stopped: true });
        assert_eq!(limit_between(ended(200.0), ended(900.0)), (Some(500), Bounds::Between(400.0, 600.0)));
        assert_eq!(limit_between(ended(200.0), None), (Some(1000), Bounds::AtLeast(400.0)));
        assert_eq!(
            limit_between(ended(200.0), ended(450.0)),
            (None, Bounds::Overlap { least: 400.0, most: 300.0 })
        );
        assert_eq!(limit_between(ended(200.0), stopped(450.0)), (None, Bounds::StoppedTooEarly(400.0)));
        assert_eq!(limit_between(stopped(200.0), None), (None, Bounds::PassTooSlow));
        assert_eq!(limit_between(None, ended(450.0)), (None, Bounds::NothingPasses));
    }
}
