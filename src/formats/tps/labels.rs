//! The labels of solutions, as expectations.
//!
//! A label says what a solution's worst test gets. An exception says that of one subtask, and the label
//! then speaks of the others.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::formats::programs;
use crate::formats::reader::{Location, with_exceptions};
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

/// What `solutions.json` says of one solution.
#[derive(Deserialize)]
pub struct Labels {
    pub verdict: String,
    /// By subtask, the label that holds there instead.
    #[serde(default)]
    pub except: BTreeMap<String, String>,
}

pub fn add_solution(problem: &mut Problem, location: &Location, path: &Path, labels: &Labels) {
    let source = problem.provided.added_to(programs::plain(path, &problem.folder));
    let mut solution = Solution::new(location.label_of(path), source, Expectation::default());
    match expectation(problem, labels) {
        Ok(expectation) => solution.expectation = expectation,
        Err(cause) => solution.fault = Some(cause),
    }
    if labels.verdict == MODEL {
        problem.authoring.reference = Some(solution.source.clone());
    }
    problem.solutions.push(solution);
}

fn expectation(problem: &Problem, labels: &Labels) -> Result<Expectation, String> {
    let own = rule(&labels.verdict)?;
    let mut text = shown_label(&labels.verdict).to_owned();
    let (mut rules, mut excepted) = (Vec::new(), Vec::new());
    for (subtask, label) in &labels.except {
        let group = problem.group_called(subtask)?;
        let tests = Some(problem.tests_in(group));
        rules.push(Rule { tests, group: Some(subtask.clone()), ..rule(label)? });
        text += &format!(" {subtask}={}", shown_label(label));
        excepted.push(group);
    }

    let others = problem.tests.iter().map(|test| test.holders().any(|group| !excepted.contains(&group)));
    Ok(Expectation::new(text, with_exceptions(own, rules, others.collect())))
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
