//! Verdicts, and sets of them.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    #[default]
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

    /// Whether the test was run and its result was judged.
    pub fn is_checked(self) -> bool {
        !matches!(self, Self::Ran | Self::Skip)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// A set of verdicts, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Verdicts(u16);

impl Verdicts {
    pub const NONE: Self = Self(0);
    pub const AC: Self = Self::of(&[Verdict::Ac]);
    pub const WA: Self = Self::of(&[Verdict::Wa]);
    pub const TLE: Self = Self::of(&[Verdict::Tle]);
    pub const MLE: Self = Self::of(&[Verdict::Mle]);
    pub const OLE: Self = Self::of(&[Verdict::Ole]);
    pub const CE: Self = Self::of(&[Verdict::Ce]);
    /// What earns points.
    pub const SCORED: Self = Self::of(&[Verdict::Ac, Verdict::Pc]);
    /// What formats without MLE and OLE call a run-time error.
    pub const CRASHED: Self = Self::of(&[Verdict::Re, Verdict::Mle, Verdict::Ole]);
    /// Every way in which a solution can fail a test.
    pub const REJECTED: Self =
        Self::of(&[Verdict::Wa, Verdict::Pc, Verdict::Tle, Verdict::Mle, Verdict::Ole, Verdict::Re]);
    /// Everything that a solution which compiles can get on a test.
    pub const JUDGED: Self = Self::REJECTED.or(Self::AC);

    pub const fn of(verdicts: &[Verdict]) -> Self {
        match verdicts {
            [] => Self::NONE,
            [first, rest @ ..] => Self::only(*first).or(Self::of(rest)),
        }
    }

    const fn only(verdict: Verdict) -> Self {
        Self(1 << verdict as u16)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, verdict: Verdict) -> Self {
        Self(self.0 & !Self::only(verdict).0)
    }

    pub fn has(self, verdict: Verdict) -> bool {
        self.0 & Self::only(verdict).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }
}

impl fmt::Display for Verdicts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let members = Verdict::EXPECTABLE.into_iter().filter(|&verdict| self.has(verdict));
        let codes: Vec<_> = members.map(Verdict::code).collect();
        f.write_str(&codes.join("|"))
    }
}
