//! The labels of solutions, as expectations.
//!
//! A label says what a solution's worst test gets. An exception says that of one subtask, and the label
//! then speaks of the others.

use std::collections::BTreeMap;
use std::path::Path;

use crate::formats::programs;
use crate::formats::reader::Location;
use crate::model::expectation::{Expectation, Rule};
use crate::model::verdict::{Verdict, Verdicts};
use crate::model::{Problem, Solution};
use crate::text::did_you_mean;

pub const MODEL: &str = "model_solution";
/// TPS cannot tell MLE from RE.
const LABELS: [(&str, Verdicts); 10] = [
    (MODEL, Verdicts::AC),
    ("correct", Verdicts::AC),
    ("incorrect", Verdicts::WA),
    ("partially_correct", Verdicts::of(&[Verdict::Pc])),
    ("time_limit", Verdicts::TLE),
    ("memory_limit", Verdicts::CRASHED),
    ("runtime_error", Verdicts::CRASHED),
    ("time_limit_and_runtime_error", Verdicts::CRASHED.or(Verdicts::TLE)),
    ("protocol_violation", Verdicts::WA),
    ("failed", Verdicts::REJECTED),
];

/// `exceptions` are labels by subtask.
pub fn add_solution(
    problem: &mut Problem,
    location: &Location,
    path: &Path,
    label: &str,
    exceptions: &BTreeMap<String, String>,
) {
    let source = problem.provided.added_to(programs::plain(path, &problem.folder));
    let mut solution = Solution::new(location.label_of(path), source, Expectation::default());
    match expectation(problem, label, exceptions) {
        Ok(expectation) => solution.expectation = expectation,
        Err(cause) => solution.fault = Some(cause),
    }
    if label == MODEL {
        problem.authoring.reference = Some(solution.source.clone());
    }
    problem.solutions.push(solution);
}

fn expectation(
    problem: &Problem,
    label: &str,
    exceptions: &BTreeMap<String, String>,
) -> Result<Expectation, String> {
    let mut own = rule(label)?;
    let mut text = shown_label(label).to_owned();
    let (mut rules, mut excepted) = (Vec::new(), Vec::new());
    for (subtask, label) in exceptions {
        let group = problem.group_called(subtask)?;
        rules.push(Rule {
            tests: Some(problem.tests_in(group)),
            group: Some(subtask.clone()),
            ..rule(label)?
        });
        text += &format!(" {subtask}={}", shown_label(label));
        excepted.push(group);
    }

    if !excepted.is_empty() {
        let tests = problem.tests.iter().map(|test| test.holders().any(|group| !excepted.contains(&group)));
        own.tests = Some(tests.collect());
        // The failure that the label names may be the one in an excepted subtask.
        if rules.iter().any(|rule| !rule.required.is_empty()) {
            own.required = Verdicts::NONE;
        }
    }
    rules.push(own);
    Ok(Expectation::new(text, rules))
}

fn shown_label(label: &str) -> &str {
    if label == MODEL || label == "correct" { "AC" } else { label }
}

fn rule(label: &str) -> Result<Rule, String> {
    match LABELS.into_iter().find(|(known, _)| *known == label) {
        Some((_, Verdicts::AC)) => Ok(Rule::some(Verdicts::AC)),
        Some((_, required)) => Ok(Rule::new(Verdicts::JUDGED, required)),
        None => Err(format!(
            "its label `{label}` is unknown{}",
            did_you_mean(label, LABELS.map(|(known, _)| known))
        )),
    }
}
