//! Why a solution failed or missed its expectation, or a test was not run.

use std::fmt::{self, Display, Formatter};

use crate::build::first_error;
use crate::files::shown;
use crate::model::cause::{RunCause, Shortfall, SkipReason};
use crate::model::results::{FailingCase, Run};
use crate::model::verdict::Verdict;
use crate::text::{counted, test_name};
use crate::units::show_score;

pub const NO_POINTS: &str = "this test counts for no points; to make it count, move its files into the folder of a \
                             group that has points, or use --group";

pub const NOT_WRITTEN: &str = "not written yet";

/// Says how a solution is known to be untouched.
pub fn not_written(run: &Run) -> String {
    let crash = run.surprising_test().and_then(|test| test.explanation.crash());
    match crash.filter(|crash| crash.is_unwritten_code()).and_then(|crash| crash.place.as_ref()) {
        Some(line) => format!("{NOT_WRITTEN}: it stops at {}:{}", shown(&line.path), line.number),
        None => NOT_WRITTEN.into(),
    }
}

/// Says which groups' constraints a new test meets.
pub fn constraints_met(groups: &[String]) -> String {
    if groups.is_empty() {
        return "it meets the constraints of no group with points".into();
    }
    format!("it meets the constraints of {}", groups.join(", "))
}

/// Shortens what is said of a run to one line. A stored run has only words, so every run is cut by its lines.
pub fn gist(run: &Run) -> String {
    match (&run.cause, run.verdict) {
        (RunCause::Quoted(compiler), Verdict::Ce) => first_error::line(&compiler.text).into(),
        // The first line tells how the program ended, and the second why.
        (cause, Verdict::Re) => sentences(&cause.to_string()).take(2).collect::<Vec<_>>().join(": "),
        (cause, _) => sentences(&cause.to_string()).next().unwrap_or_default().into(),
    }
}

fn sentences(message: &str) -> impl Iterator<Item = &str> {
    message.lines().filter(|line| first_error::is_sentence(line))
}

impl Display for RunCause {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Nothing => Ok(()),
            Self::Test { name, verdict, explanation } => {
                write!(f, "{verdict} on {}: {explanation}", test_name(name))
            }
            Self::Shortfall(shortfall) => shortfall.fmt(f),
            Self::FailFast => SkipReason::FailFast.fmt(f),
            Self::Quoted(message) => f.write_str(&message.text),
        }
    }
}

impl Display for Shortfall {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::NotPermitted { verdict, test } => write!(f, "{verdict} on {}", test_name(test)),
            Self::NeverGot { required, group } => {
                let of_group = group.as_ref().map(|group| format!(" of {group}")).unwrap_or_default();
                write!(f, "no test{of_group} is {required}, though one should be")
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
            Self::After { verdict, test } => write!(f, "skipped after {verdict} on {}", test_name(test)),
            Self::Requires(group) => write!(f, "skipped: it requires the group {group}"),
            Self::FailFast => f.write_str("not run: --fail-fast stopped at an earlier failure"),
        }
    }
}

impl Display for FailingCase {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "case {} of {} ", self.number, self.of)?;
        if self.fails_alone {
            return f.write_str("fails, even by itself");
        }
        match self.fails_after {
            Some(earlier) => write!(f, "passes alone, and fails only after others, such as case {earlier}")?,
            None => f.write_str("passes alone, and fails only after others")?,
        }
        f.write_str(": look for state that is not reset between cases, or input that is left unread")
    }
}

/// Says which of a run's tests are too close to call, if any is.
pub fn too_close(run: &Run) -> Option<String> {
    let test = run.too_close()?;
    let more = match run.tests.iter().filter(|test| test.too_close).count() - 1 {
        0 => String::new(),
        more => format!(", and so did {}", counted(more, "more test")),
    };
    Some(format!(
        "too close to call: {} took {}, on both sides of the limit{more}",
        test_name(&test.name),
        test.cpu_ms_range?
    ))
}
