//! What `harden` finds.

use crate::hardening::{Disagreement, Gap, Hardened, NewTest};
use crate::text::counted;

/// A search that the clock ended before this many inputs says nothing of the mutants that it did not expose.
const TELLING_INPUTS: usize = 100;

pub fn counts(problem: &Hardened) -> String {
    format!(
        "{}: {} killed by the tests, {}, {} unproven",
        counted(problem.mutants, "mutant"),
        problem.killed,
        counted(problem.gaps.len(), "gap"),
        problem.unproven
    )
}

/// What the figures do not cover.
pub fn caveats(problem: &Hardened) -> Vec<String> {
    let mut caveats = Vec::new();
    if problem.unproven > 0 {
        let (mutants, inputs) = (counted(problem.unproven, "mutant"), counted(problem.inputs, "new input"));
        let is_search_short = problem.out_of_time && problem.inputs < TELLING_INPUTS;
        let comfort = if is_search_short { "" } else { "; most such are harmless" };
        caveats.push(format!("{mutants} passed the tests, with no witness among {inputs}{comfort}"));
    }
    if problem.unreached > 0 {
        caveats.push(format!(
            "the time ran out before {} more; --duration gives more",
            counted(problem.unreached, "mutant")
        ));
    } else if problem.out_of_time && problem.unproven > 0 {
        caveats.push("the time ran out in the search; --duration gives more".into());
    }
    caveats
}

/// Who wrote a new test's answer.
pub fn authors(problem: &Hardened, test: &NewTest) -> String {
    let names = test.answered_by.join(", ");
    let agreement = if test.answered_by.len() > 1 { ", which agree" } else { "" };
    match &problem.reference {
        Some(reference) if *reference == names => format!("answered by the reference, {reference}"),
        Some(reference) => {
            format!("answered by {names}{agreement}; the reference, {reference}, is too slow for it")
        }
        None => format!("answered by {names}{agreement}"),
    }
}

pub fn disagreement(problem: &Hardened, found: &Disagreement) -> String {
    let Disagreement { solution, against, verdict, .. } = found;
    if solution == against {
        return format!("{solution} is accepted, but is {verdict} on a valid input");
    }
    if problem.reference.as_ref() == Some(against) {
        return format!("{solution} is accepted, but is {verdict} by the answer of the reference, {against}");
    }
    format!("two accepted solutions disagree: {solution} is {verdict} by the answer of {against}")
}

/// The changed line, and what is not seen in it.
pub fn changed_line(gap: &Gap) -> String {
    let line = if gap.change.to.trim_end_matches(';').is_empty() { "(left out)" } else { &gap.change.to };
    match gap.change.elsewhere {
        0 => line.into(),
        places => format!("{line}   (and in {} below)", counted(places, "place")),
    }
}
