//! Whether a problem has points, and what one test earns.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scoring {
    /// No points. Where `partial` is set, a checker may still give a share, and so PC.
    PassFail {
        partial: bool,
    },
    Points {
        max: Option<f64>,
        checker_gives: CheckerScore,
    },
}

/// What a number from a checker means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CheckerScore {
    /// A share of the test, from 0 to 1.
    Share,
    /// Points, up to the test's worth.
    Points,
    /// The test's score, whatever its worth.
    Replacement,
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
            Self::PassFail { .. } => None,
            Self::Points { max, .. } => max,
        }
    }

    /// None if any number is the checker's fault.
    pub fn checker_gives(self) -> Option<CheckerScore> {
        match self {
            Self::PassFail { partial } => partial.then_some(CheckerScore::Share),
            Self::Points { checker_gives, .. } => Some(checker_gives),
        }
    }
}
