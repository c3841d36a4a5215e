//! Whether a problem has points, and what one test earns.

use serde::Serialize;

use super::cause::{Cause, CheckerFault, Explanation};
use super::decision::{Award, Decision};
use super::groups::Group;
use super::task::Role;
use super::test_case::{ScoreUse, Test};
use super::verdict::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Scoring {
    /// The problem has no points. Where `partial` is set, a checker may still give a share, and so PC.
    PassFail {
        partial: bool,
    },
    Points {
        max: Option<f64>,
        checker_gives: CheckerScore,
    },
    /// A checker's number is a raw value, which the problem's objective makes better or worse than another.
    Values,
}

/// What a number from a checker means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum CheckerScore {
    /// A share of the test, from 0 to 1.
    Share,
    /// A share of the test, from 0 to 100.
    Percent,
    /// Points, up to the test's worth.
    Points,
    /// The test's score, whatever its worth.
    Replacement,
}

/// A test's final verdict, and what it earns.
#[derive(Debug)]
pub struct Score {
    pub verdict: Verdict,
    pub explanation: Explanation,
    /// The share of the test that is earned, from 0 to 1.
    pub share: f64,
    /// What the test adds to its group.
    pub points: f64,
    pub value: Option<f64>,
}

/// What an accepted output earns.
enum Earned {
    /// It earns this share of the test's worth.
    Share(f64),
    /// It earns these points whatever the test's worth, and they have no bearing on its verdict.
    Points(f64),
}

impl Default for Scoring {
    fn default() -> Self {
        Self::PassFail { partial: true }
    }
}

impl Scoring {
    pub fn has_points(self) -> bool {
        matches!(self, Self::Points { .. })
    }

    pub fn max(self) -> Option<f64> {
        match self {
            Self::PassFail { .. } | Self::Values => None,
            Self::Points { max, .. } => max,
        }
    }

    /// Returns what a checker's number means, or none if giving any number is the checker's fault.
    pub fn checker_gives(self) -> Option<CheckerScore> {
        match self {
            Self::PassFail { partial } => partial.then_some(CheckerScore::Share),
            Self::Points { checker_gives, .. } => Some(checker_gives),
            Self::Values => Some(CheckerScore::Replacement),
        }
    }

    /// Turns a decision into the test's final verdict and points. `group` is the test's own.
    pub fn score(self, test: &Test, group: &Group, decision: Decision) -> Score {
        if self == Self::Values {
            return Score::of_value(decision);
        }
        let Decision { verdict, explanation, mut award } = decision;
        match test.score_use {
            ScoreUse::Ignored => award = None,
            ScoreUse::Forbidden if award.is_some() => return Score::fault(CheckerFault::ScoreInPassFail),
            _ => {}
        }
        let meaning = self.checker_gives();
        if verdict == Verdict::Wa && award.is_some() && meaning == Some(CheckerScore::Points) {
            return Score::fault(CheckerFault::ScoredARejection);
        }
        if verdict != Verdict::Ac {
            return Score { verdict, explanation, share: 0.0, points: test.reject_score, value: None };
        }

        let share = match self.earned(award, test.worth) {
            Ok(Earned::Share(share)) => share,
            Ok(Earned::Points(points)) => {
                let most =
                    group.max_points.filter(|&most| most > 0.0 && meaning == Some(CheckerScore::Replacement));
                let share = most.map_or(1.0, |most| (points / most).clamp(0.0, 1.0));
                return Score { verdict, explanation, share, points, value: None };
            }
            Err(fault) => return Score::fault(fault),
        };
        let points = share * test.worth.unwrap_or(0.0);
        if share == 1.0 {
            return Score { verdict, explanation, share, points, value: None };
        }

        // Where a checker gives points, what it accepts stays accepted, even for none.
        let verdict =
            if share == 0.0 && meaning == Some(CheckerScore::Share) { Verdict::Wa } else { Verdict::Pc };
        let cause =
            Cause::Partial { by: Role::Checker, share, message: explanation.checker_message().into() };
        Score { verdict, explanation: cause.into(), share, points, value: None }
    }

    fn earned(self, award: Option<Award>, worth: Option<f64>) -> Result<Earned, CheckerFault> {
        let Some(award) = award else {
            if worth.is_none() && self.has_points() {
                return Err(CheckerFault::ScoreMissing);
            }
            return Ok(Earned::Share(1.0));
        };
        let meaning = self.checker_gives().ok_or(CheckerFault::ScoreInPassFail)?;

        match (award, meaning, worth) {
            // There is nothing to take a share of.
            (Award::Share(_), CheckerScore::Points, None) => Err(CheckerFault::ScoreMissing),
            (Award::Number(points), CheckerScore::Points, None) if points < 0.0 => {
                Err(CheckerFault::OverWorth { points, worth: f64::INFINITY })
            }
            (Award::Share(share), ..) | (Award::Number(share), CheckerScore::Share, _) => {
                if !(0.0..=1.0).contains(&share) {
                    return Err(CheckerFault::ShareOutOfRange(share));
                }
                Ok(Earned::Share(share))
            }
            (Award::Number(percent), CheckerScore::Percent, _) => {
                if !(0.0..=100.0).contains(&percent) {
                    return Err(CheckerFault::OverWorth { points: percent, worth: 100.0 });
                }
                Ok(Earned::Share(percent / 100.0))
            }
            (Award::Number(points), CheckerScore::Replacement, _)
            | (Award::Number(points), CheckerScore::Points, None) => Ok(Earned::Points(points)),
            // A test such as a sample is worth nothing, whatever the checker says of it.
            (Award::Number(_), CheckerScore::Points, Some(0.0)) => Ok(Earned::Share(1.0)),
            (Award::Number(points), CheckerScore::Points, Some(worth)) => {
                if !(0.0..=worth + 1e-9).contains(&points) {
                    return Err(CheckerFault::OverWorth { points, worth });
                }
                Ok(Earned::Share((points / worth).min(1.0)))
            }
        }
    }
}

impl Score {
    fn fault(fault: CheckerFault) -> Self {
        let Decision { verdict, explanation, .. } = Decision::fault(Role::Checker, fault);
        Self { verdict, explanation, share: 0.0, points: 0.0, value: None }
    }

    fn of_value(Decision { verdict, explanation, award }: Decision) -> Self {
        let value = match award {
            _ if verdict != Verdict::Ac => None,
            // Adding zero turns -0 into 0.
            Some(Award::Number(value)) => Some(value + 0.0),
            Some(Award::Share(_)) | None => return Self::fault(CheckerFault::ValueMissing),
        };
        Self { verdict, explanation, share: 0.0, points: 0.0, value }
    }
}
