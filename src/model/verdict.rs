//! Verdicts, and sets of them.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Pc,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    Je,
    Ran,
    Skip,
}

impl Verdict {
    /// What a solution may say that it expects.
    pub const EXPECTABLE: [Self; 8] =
        [Self::Ac, Self::Wa, Self::Pc, Self::Tle, Self::Mle, Self::Ole, Self::Re, Self::Ce];

    pub fn code(self) -> &'static str {
        match self {
            Self::Ac => "AC",
            Self::Wa => "WA",
            Self::Pc => "PC",
            Self::Tle => "TLE",
            Self::Mle => "MLE",
            Self::Ole => "OLE",
            Self::Re => "RE",
            Self::Ce => "CE",
            Self::Je => "JE",
            Self::Ran => "RAN",
            Self::Skip => "SKIP",
        }
    }

    pub fn is_failure(self) -> bool {
        self.is_checked() && self != Self::Ac
    }

    /// Whether it says anything of a solution.
    pub fn is_checked(self) -> bool {
        !matches!(self, Self::Ran | Self::Skip)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdicts(u16);

impl Verdicts {
    pub const NONE: Self = Self(0);
    pub const AC: Self = Self::of(&[Verdict::Ac]);
    /// What earns points.
    pub const SCORED: Self = Self::of(&[Verdict::Ac, Verdict::Pc]);
    /// What formats without MLE and OLE call a run-time error.
    pub const CRASHED: Self = Self::of(&[Verdict::Re, Verdict::Mle, Verdict::Ole]);
    /// Every way in which a solution can fail a test.
    pub const REJECTED: Self =
        Self::of(&[Verdict::Wa, Verdict::Pc, Verdict::Tle, Verdict::Mle, Verdict::Ole, Verdict::Re]);

    pub const fn of(verdicts: &[Verdict]) -> Self {
        match verdicts {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u16).or(Self::of(rest)),
        }
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, verdict: Verdict) -> bool {
        self.0 & (1 << verdict as u16) != 0
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }
}

impl fmt::Display for Verdicts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let codes: Vec<_> = Verdict::EXPECTABLE.iter().filter(|v| self.has(**v)).map(|v| v.code()).collect();
        f.write_str(&codes.join("|"))
    }
}
