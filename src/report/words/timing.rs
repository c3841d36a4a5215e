//! What `time` finds, for the terminal and the page alike, and why a stored timing is not used.

use std::fmt::{self, Display, Formatter};

use crate::build::first_error;
use crate::model::timed::{LEAST_TIMED_MS, MOST_FACTOR, Unfit};
use crate::text::{printable, test_name};
use crate::timing::STRETCH;
use crate::timing::assess::{Assessment, Contender, FAIL_MARGIN, Margin, PASS_MARGIN};
use crate::timing::measure::Caveat;
use crate::timing::propose::{Bounds, ProblemTimes};
use crate::units::show_millis;

/// These words follow a run's time.
pub fn caption(contender: &Contender) -> String {
    let timing = &contender.timing;
    let spread = (timing.max_ms - timing.min_ms) / 2.0;
    let mut parts =
        vec![if timing.stopped { "stopped".into() } else { format!("±{}", show_millis(spread)) }];
    if contender.is_too_close() {
        parts.push("too close to call".into());
    } else if contender.multiple() > 1.0 {
        parts.push(share_of_limit(contender));
    }
    parts.push(timing.test.clone());
    parts.extend(own_limit(contender));
    parts.join(", ")
}

fn own_limit(contender: &Contender) -> Option<String> {
    contender
        .is_scaled
        .then(|| format!("with its time factor the limit is {}", show_millis(contender.limit_ms)))
}

/// Says how much of its limit the run takes. `limit` is the word for the problem's own limit.
fn takes(contender: &Contender, limit: &str) -> String {
    let bound = match contender.is_too_close() {
        true if contender.should_pass => "up to ",
        true => "as little as ",
        false => "",
    };
    let share = share_of_limit(contender);
    if contender.is_scaled {
        format!(
            "takes {bound}{share} of the {} that its time factor gives it",
            show_millis(contender.limit_ms)
        )
    } else {
        format!("takes {bound}{share}{limit}")
    }
}

fn share_of_limit(contender: &Contender) -> String {
    match contender.multiple() {
        multiple if contender.timing.stopped => format!("over {multiple:.1}x"),
        ..0.01 => "under 1%".into(),
        multiple @ ..FAIL_MARGIN => format!("{:.0}%", multiple * 100.0),
        multiple => format!("{multiple:.1}x"),
    }
}

/// Says what is wrong with the limit for this run, if anything is.
fn complaint(contender: &Contender) -> Option<String> {
    let name = &contender.name;
    let takes = format!("{} on {}", takes(contender, " of it"), test_name(&contender.timing.test));
    Some(match (contender.margin(), contender.should_pass) {
        (Margin::Kept, _) => return None,
        (Margin::Narrow, true) => {
            format!(
                "too tight: {name} {takes}, and a slower machine could fail what takes over {:.0}%",
                100.0 / PASS_MARGIN
            )
        }
        (Margin::WrongSide, true) => format!("too tight: {name} should pass, but {takes}"),
        (Margin::Narrow, false) => {
            format!(
                "too loose: {name} {takes}, and a faster machine could pass what takes under {FAIL_MARGIN}x"
            )
        }
        (Margin::WrongSide, false) => format!("too loose: {name} should be too slow, but {takes}"),
    })
}

impl Display for Assessment {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if self.lacks_tests {
            f.write_str("on the chosen tests alone, ")?;
        }
        write!(f, "the present limit of {} ", show_millis(self.limit_ms as f64))?;
        let mut complaints: Vec<_> =
            self.slowest_pass.iter().chain(&self.fastest_tle).filter_map(complaint).collect();
        complaints
            .extend(self.too_slow_at_full_size.iter().map(|name| format!("missed by {name} at full size")));
        if !complaints.is_empty() {
            return write!(f, "is {}", complaints.join("; it is also "));
        }

        if let Some(name) = &self.not_timed {
            return write!(f, "cannot be assessed, since {name} was not timed on every test");
        }
        let Some(pass) = &self.slowest_pass else { return f.write_str("cannot be assessed") };
        let passes = format!("{} {}", pass.name, takes(pass, " of it"));
        match &self.fastest_tle {
            Some(tle) => write!(f, "is good: {passes}, and {} {}", tle.name, takes(tle, "")),
            None => {
                write!(f, "is good for what should pass: {passes}; nothing that should be too slow was timed")
            }
        }
    }
}

/// These words follow "proposed".
pub fn proposal(problem: &ProblemTimes, limit_ms: u64) -> String {
    let scope = if problem.assessment.lacks_tests { ", for the chosen tests alone" } else { "" };
    format!("limit: {}{scope}", show_millis(limit_ms as f64))
}

/// Says what the proposal follows from, or why there is none.
pub fn basis(problem: &ProblemTimes) -> String {
    let Assessment { slowest_pass, fastest_tle, .. } = &problem.assessment;
    let is_scaled = slowest_pass.iter().chain(fastest_tle).any(|it| it.is_scaled);
    format!(
        "{}{}",
        problem.bounds,
        if is_scaled { "; these times are divided by their time factors" } else { "" }
    )
}

/// The proposal rests on the tests, which may be far easier than the largest inputs.
pub fn doubt_at_full_size(problem: &ProblemTimes) -> Option<String> {
    let proposal = problem.suggested_time_limit_ms? as f64;
    let over = problem.solutions.iter().find(|times| {
        let limit = proposal * times.time_limit_ms as f64 / problem.time_limit_ms as f64;
        times.full_size.iter().any(|run| run.cpu_ms.is_some_and(|ms| ms > limit))
    })?;
    Some(format!(
        "{} is over that at full size, so the tests lack its worst case; `\"large\" = {{ tests = 14 }}` under [generate] adds it",
        over.short_name
    ))
}

/// These words follow "since".
impl Display for Unfit {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        const REMEDY: &str = "run `judge time --write` again on the machine that the limit is meant for";
        match self {
            Self::NoSolution(name) => {
                write!(
                    f,
                    "[timed] names the solution {}, which is not here; add it, or {REMEDY}",
                    printable(name)
                )
            }
            Self::NoTest(name) => {
                write!(f, "[timed] names the test {}, which is gone; {REMEDY}", printable(name))
            }
            Self::Changed { solution, test } => {
                write!(
                    f,
                    "the test {test}, {solution} or a file that goes with it has changed since it was timed; {REMEDY}"
                )
            }
            Self::TooShort { cpu_ms } => write!(
                f,
                "the timed run took only {}, and it takes {} to tell a machine's speed; give `time_factor` as a number",
                show_millis(*cpu_ms),
                show_millis(LEAST_TIMED_MS)
            ),
            Self::OutOfRange { cpu_ms } => write!(
                f,
                "the timed run took {}, and differs from that by over {MOST_FACTOR} times here; {REMEDY}",
                show_millis(*cpu_ms)
            ),
            Self::Failed { solution, cause, is_untrusted } => {
                write!(f, "{solution} cannot be timed here: {}", first_error::line(cause))?;
                if *is_untrusted {
                    f.write_str("; among hand-ins, a solution can use only files whose names start with `_`, and `include_paths`")?;
                }
                Ok(())
            }
        }
    }
}

impl Display for Caveat {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Nothing => Ok(()),
            Self::NotRun { verdict, cause } => {
                write!(f, "{verdict}: {}", first_error::line(&cause.to_string()))
            }
            Self::Unexpected { verdict, test } => {
                write!(f, "{verdict} on {}, which is not expected", test_name(test))
            }
            Self::NoBearingOnLimit => f.write_str("its times have no bearing on the limit"),
        }
    }
}

impl Display for Bounds {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        const REMEDY: &str = "try a larger --time-limit";
        let at_least = |ms| format!("at least {} ({PASS_MARGIN}x the slowest AC)", show_millis(ms));
        let at_most = |ms| format!("at most {} (the fastest intended TLE / {FAIL_MARGIN})", show_millis(ms));
        match *self {
            Self::NothingPasses => {
                f.write_str("no limit can be proposed: no solution that should pass was timed")
            }
            Self::PassTooSlow => write!(
                f,
                "no limit can be proposed: a solution that should pass needs over {STRETCH}x the limit; {REMEDY}"
            ),
            Self::AtLeast(least) => f.write_str(&at_least(least)),
            Self::Between(least, most) => write!(f, "{}, {}", at_least(least), at_most(most)),
            Self::StoppedTooEarly(least) => write!(
                f,
                "no limit is known to separate them: it must be {}, \
                 and the intended TLEs were stopped too early to tell; {REMEDY}",
                at_least(least)
            ),
            Self::Overlap { least, most } => {
                write!(
                    f,
                    "no limit separates them: it would have to be {}, but {}",
                    at_least(least),
                    at_most(most)
                )
            }
        }
    }
}
