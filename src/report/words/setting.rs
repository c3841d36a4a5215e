//! What `verify` and `gen` find.

use std::fmt::{self, Display, Formatter};

use super::flaw::remedy;
use crate::commands::generate::NotWritten;
use crate::files::shown;
use crate::model::ProbeKind;
use crate::text::test_name;
use crate::units::{show_millis, show_score};
use crate::verification::findings::{Defect, Junk};

impl Display for Defect {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::NoStatement => f.write_str("there is no statement"),
            Self::ValidatorSkipped { validator, reason } => write!(f, "the validator {validator}: {reason}"),
            Self::NoValidator => f.write_str("no input.spec or validator has checked the inputs"),
            Self::IncompleteSpec => {
                f.write_str("input.spec has a `# not understood` line, whose condition it does not check")
            }
            Self::InvalidInput { test, objection } => {
                write!(f, "the input of {} is invalid: {objection}", test_name(test))
            }
            Self::LaxValidator(accepted) => {
                let kinds: Vec<_> = accepted.iter().map(Junk::to_string).collect();
                write!(f, "the validator accepts junk: {}", kinds.join("; "))
            }
            Self::BoundNotReached { variable, group, missed } => {
                let bound = |(name, value): &(&str, Option<String>)| match value {
                    Some(value) => format!("its {name} of {value}"),
                    None => format!("its {name}"),
                };
                let bounds: Vec<_> = missed.iter().map(bound).collect();
                let place = group.as_ref().map(|name| format!(" of {name}")).unwrap_or_default();
                write!(f, "no test{place} has {variable} at {}", bounds.join(" or "))
            }
            Self::Flaw { flaw, target } => write!(f, "{flaw}; {}", remedy(&flaw.kind, target.as_deref())),
            Self::RejectedAnswer { test, explanation, .. } => {
                write!(f, "the checker rejects the answer of {}: {explanation}", test_name(test))
            }
            Self::FragileChecker { junk, test, explanation } => {
                write!(f, "the checker crashes on {junk} for {}\n{explanation}", test_name(test))
            }
            Self::LaxChecker { junk, test, explanation } => f.write_str(
                format!("the checker accepts {junk} for {}\n{explanation}", test_name(test)).trim_end(),
            ),
            Self::MisjudgedProbe { test, kind } => match kind {
                ProbeKind::InvalidInput => write!(f, "{test} is accepted, but is meant to be invalid"),
                ProbeKind::InvalidOutput(_) => {
                    write!(f, "{test} is not rejected, but is meant to be invalid")
                }
                ProbeKind::ValidInput | ProbeKind::ValidOutput(_) => {
                    write!(f, "{test} is not accepted, but is meant to be valid")
                }
            },
            Self::ProbeSkipped { test } => {
                write!(f, "{test} is meant to be invalid, which only a skipped validator may see")
            }
            Self::DuplicateTest { test, first } => {
                write!(
                    f,
                    "{} is a duplicate of {}: they have the same input",
                    test_name(test),
                    test_name(first)
                )
            }
            Self::UnrepeatableTest { test } => write!(
                f,
                "the generator gives another input for {} here, though its source is unchanged; seed it from its arguments alone",
                test_name(test)
            ),
            Self::SolutionSkipped { solution, cause } => write!(f, "{solution}: {cause}"),
            Self::MissedExpectation { solution, expected, cause } => {
                write!(f, "{solution} should get {expected}, but: {cause}")
            }
            Self::ScoreOverMaximum { solution, group, score, most } => {
                let (score, most) = (show_score(*score), show_score(*most));
                let place = if group.is_empty() { "all" } else { group };
                write!(f, "{solution} scores {score} in {place}, which is over the maximum of {most}")
            }
            Self::NoAcceptedSolution => f.write_str("no solution passes every test"),
            Self::StaleTiming(unfit) => {
                write!(f, "other machines cannot scale the time limit, since {unfit}")
            }
            Self::TooClose { solution, test, range } => {
                let test = test_name(test);
                write!(f, "too close to call: {solution} took {range} on {test}, on both sides of the limit")
            }
            Self::NearAnAc { limit_ms, solution, time_ms, test } => {
                let (limit, time) = (show_millis(*limit_ms), show_millis(*time_ms));
                write!(
                    f,
                    "the limit of {limit} is near an AC: {solution} takes {time} on {}",
                    test_name(test)
                )
            }
            Self::NearAnIntendedTle { limit_ms, solution, time_ms } => {
                let (limit, time) = (show_millis(*limit_ms), show_millis(*time_ms));
                write!(f, "the limit of {limit} is near an intended TLE: {solution} takes at most {time}")
            }
        }
    }
}

impl Display for Junk {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::EmptyInput => "an empty input",
            Self::InputThenGarbage => "a valid input with garbage after it",
            Self::EmptyOutput => "empty output",
            Self::CutOutput => "cut output",
            Self::GarbageText => "garbage text",
            Self::GarbageBytes => "garbage bytes",
            Self::HugeNumbers => "huge numbers",
        })
    }
}

impl Display for NotWritten {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Invalid(objection) => write!(f, "the input is invalid: {objection}"),
            Self::WouldReplace(path) => write!(
                f,
                "{} was not made by `judge gen`, or has been edited; delete it to have it made",
                shown(path)
            ),
            Self::WouldOutdate(path) => write!(
                f,
                "{} answers the old input, and there is no reference to write it anew; name one, or delete the file",
                shown(path)
            ),
            Self::BadName(error) | Self::Unanswered(error) => write!(f, "{error:#}"),
        }
    }
}
