//! Why a solution is not as expected, or a test was not run.

use std::fmt::{self, Display, Formatter};

use crate::model::cause::{RunCause, SkipReason};
use crate::model::expectation::Shortfall;
use crate::units::show_score;

pub const NO_POINTS: &str = "this test counts for no points; to make it count, move its files into the folder of a \
                             group that has points, or use --group";

/// What a validator says of a new test.
pub fn constraints_met(groups: &[String]) -> String {
    if groups.is_empty() {
        return "it meets the constraints of no group with points".into();
    }
    format!("it meets the constraints of {}", groups.join(", "))
}

impl Display for RunCause {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Nothing => Ok(()),
            Self::Test { name, verdict, explanation } => write!(f, "{verdict} on {name}: {explanation}"),
            Self::Shortfall(shortfall) => shortfall.fmt(f),
            Self::FailFast => SkipReason::FailFast.fmt(f),
            Self::Quoted(text) => f.write_str(text),
        }
    }
}

impl Display for Shortfall {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::NotPermitted { verdict, test } => write!(f, "{verdict} on {test}"),
            Self::NeverGot { required, group: None } => {
                write!(f, "no test is {required}, though one should be")
            }
            Self::NeverGot { required, group: Some(group) } => {
                write!(f, "no test of {group} is {required}, though one should be")
            }
            Self::NeverSaid(wanted) => write!(f, "no test's message holds \"{wanted}\""),
            Self::Overall { expected, verdict } => {
                write!(f, "expected {expected}, but it is {verdict} overall")
            }
            Self::Score { expected, points } => {
                write!(f, "expected {expected}, but it scored {}", show_score(*points))
            }
        }
    }
}

impl Display for SkipReason {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::After { verdict, test } => write!(f, "skipped after {verdict} on {test}"),
            Self::Requires(group) => write!(f, "skipped: it requires the group {group}"),
            Self::FailFast => f.write_str("not run: --fail-fast stopped at an earlier surprise"),
        }
    }
}
