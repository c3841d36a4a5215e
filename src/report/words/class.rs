//! What is said to students and their teacher.

use std::fmt::{self, Display, Formatter};

use crate::grading::marks::Suspect;
use crate::model::class::Class;
use crate::model::verdict::Verdict;
use crate::text::counted;

pub fn size(class: &Class) -> String {
    format!("{}, {}", counted(class.students.len(), "student"), counted(class.problems.len(), "problem"))
}

/// Names a verdict for a reader who has never seen a judge.
pub fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "accepted (AC)",
        Verdict::Wa => "wrong answer (WA)",
        Verdict::Pc => "partly correct (PC)",
        Verdict::Tle => "too slow (TLE)",
        Verdict::Mle => "too much memory (MLE)",
        Verdict::Ole => "too much output (OLE)",
        Verdict::Re => "crashed (RE)",
        Verdict::Ce => "does not compile (CE)",
        Verdict::Je => "could not be judged (JE)",
        Verdict::Ran => "not checked",
        Verdict::Skip => "not run",
    }
}

impl Display for Suspect {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { tests, failed, pass_the_rest, .. } = self;
        let (tests, it) = (tests.join(" and "), if tests.len() == 1 { "it" } else { "them" });
        write!(
            f,
            "{tests} may be broken: of the {pass_the_rest} who pass all other tests, {failed} fail {it}"
        )
    }
}
