//! What `verify` can find.

use serde::Serialize;

use crate::model::ProbeKind;
use crate::model::cause::{Explanation, Objection, RunCause};
use crate::model::flaw::{Flaw, FlawKind};
use crate::model::outcome::TimeRange;
use crate::model::timed::Unfit;

#[derive(Serialize)]
pub struct Finding {
    pub problem: String,
    pub severity: Severity,
    /// A fixed name for the kind of finding.
    pub check: &'static str,
    #[serde(rename = "message")]
    pub defect: Defect,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Fault,
    Warning,
    /// A check that could not be made.
    Skipped,
}

pub enum Defect {
    NoStatement,
    ValidatorSkipped {
        validator: String,
        reason: String,
    },
    NoValidator,
    IncompleteSpec,
    InvalidInput {
        test: String,
        objection: Objection,
    },
    LaxValidator(Vec<Junk>),
    BoundNotReached {
        variable: String,
        group: Option<String>,
        /// `minimum` or `maximum`, with its value if that is known.
        missed: Vec<(&'static str, Option<String>)>,
    },
    /// Any other command refuses a problem with such a flaw. `target` names the problem on a command line.
    Flaw {
        flaw: Flaw,
        target: Option<String>,
    },
    /// Where answers may be mere hints to the checker, this is only a warning.
    RejectedAnswer {
        test: String,
        explanation: Explanation,
        may_be_a_hint: bool,
    },
    FragileChecker {
        junk: Junk,
        test: String,
        explanation: Explanation,
    },
    LaxChecker {
        junk: Junk,
        test: String,
        explanation: Explanation,
    },
    MisjudgedProbe {
        test: String,
        kind: ProbeKind,
    },
    /// An invalid input that all the validators which can run here accept.
    ProbeSkipped {
        test: String,
    },
    DuplicateTest {
        test: String,
        first: String,
    },
    UnrepeatableTest {
        test: String,
    },
    SolutionSkipped {
        solution: String,
        cause: RunCause,
    },
    MissedExpectation {
        solution: String,
        expected: String,
        cause: RunCause,
    },
    /// The group has no name if it is the whole problem.
    ScoreOverMaximum {
        solution: String,
        group: String,
        score: f64,
        most: f64,
    },
    NoAcceptedSolution,
    StaleTiming(Unfit),
    TooClose {
        solution: String,
        test: String,
        range: TimeRange,
    },
    NearAnAc {
        limit_ms: f64,
        solution: String,
        time_ms: f64,
        test: String,
    },
    NearAnIntendedTle {
        limit_ms: f64,
        solution: String,
        time_ms: f64,
    },
}

/// Bad data for a validator or a checker.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Junk {
    EmptyInput,
    InputThenGarbage,
    EmptyOutput,
    CutOutput,
    GarbageText,
    GarbageBytes,
    HugeNumbers,
}

impl Finding {
    pub fn new(problem: &str, defect: Defect) -> Self {
        use Severity::{Fault, Skipped, Warning};
        let (severity, check) = match defect {
            Defect::NoStatement => (Warning, "no-statement"),
            Defect::ValidatorSkipped { .. } => (Skipped, "validator"),
            Defect::IncompleteSpec => (Warning, "incomplete-spec"),
            Defect::NoValidator => (Warning, "no-validator"),
            Defect::InvalidInput { .. } => (Fault, "invalid-input"),
            Defect::LaxValidator(_) => (Warning, "lax-validator"),
            Defect::BoundNotReached { .. } => (Warning, "bound-not-reached"),
            Defect::Flaw { flaw: Flaw { kind: FlawKind::NoAnswer { .. }, .. }, .. } => (Fault, "no-answer"),
            Defect::Flaw { flaw: Flaw { kind: FlawKind::Unread { .. }, .. }, .. } => (Fault, "unread-test"),
            Defect::Flaw { flaw: Flaw { kind: FlawKind::NotNumbers(_), .. }, .. } => (Fault, "not-numbers"),
            Defect::Flaw { .. } => (Fault, "stale-test"),
            Defect::RejectedAnswer { may_be_a_hint, .. } => {
                (if may_be_a_hint { Warning } else { Fault }, "rejected-answer")
            }
            Defect::FragileChecker { .. } => (Fault, "fragile-checker"),
            Defect::LaxChecker { .. } => (Fault, "lax-checker"),
            Defect::MisjudgedProbe { .. } => (Fault, "misjudged-probe"),
            Defect::ProbeSkipped { .. } => (Skipped, "probe"),
            Defect::DuplicateTest { .. } => (Warning, "duplicate-test"),
            Defect::UnrepeatableTest { .. } => (Warning, "unrepeatable-test"),
            Defect::SolutionSkipped { .. } => (Skipped, "solution"),
            Defect::MissedExpectation { .. } => (Fault, "missed-expectation"),
            Defect::ScoreOverMaximum { .. } => (Fault, "score-over-maximum"),
            Defect::NoAcceptedSolution => (Warning, "no-accepted-solution"),
            Defect::StaleTiming(_) => (Warning, "stale-timing"),
            Defect::TooClose { .. } | Defect::NearAnAc { .. } | Defect::NearAnIntendedTle { .. } => {
                (Warning, "tight-limit")
            }
        };
        Self { problem: problem.into(), severity, check, defect }
    }
}

impl Junk {
    /// Makes the junk. `valid` is a right input or output, which some kinds are made from.
    pub fn bytes(self, valid: &[u8]) -> Vec<u8> {
        const TEXT: &[u8] = b"%$#@! not an answer ~~~ 1x7\n";
        const BYTES: &[u8] = b"\xff\xfe\x00\x01\x80\x1b[2J\n\xc3\x28";
        match self {
            Self::EmptyInput | Self::EmptyOutput => Vec::new(),
            Self::InputThenGarbage => [valid, TEXT, BYTES].concat(),
            Self::CutOutput => valid[..valid.len() / 2].into(),
            Self::GarbageText => TEXT.into(),
            Self::GarbageBytes => BYTES.into(),
            Self::HugeNumbers => {
                b"99999999999999999999999999999999 -99999999999999999999999999999999\n".into()
            }
        }
    }
}
