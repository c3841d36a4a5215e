//! The solutions of a Polygon export, whose tags say what they should get.

use anyhow::Result;
use roxmltree::Node;

use super::problem_xml::{ProblemXml, elements};
use super::testset::MAIN_TESTSET;
use crate::formats::reader::{Location, with_exceptions};
use crate::model::expectation::{Expectation, Rule};
use crate::model::verdict::{Verdict, Verdicts};
use crate::model::{Problem, Solution, Source};

pub fn read(xml: &ProblemXml, location: &Location, problem: &mut Problem) -> Result<()> {
    for node in elements(xml.root(), "assets/solutions/solution") {
        let source =
            Source { is_tool: false, graders: problem.provided.graders.clone(), ..xml.program(node)? };
        let tag = node.attribute("tag").unwrap_or_default();
        let expectation = expectation(xml, node, problem)?;

        let mut solution = Solution::new(location.label_of(&source.path), source, expectation);
        match tag {
            "main" => problem.authoring.reference = Some(solution.source.clone()),
            "do-not-run" | "failed" => solution.skip = Some(format!("it is tagged {tag}")),
            _ => {}
        }
        problem.solutions.push(solution);
    }
    Ok(())
}

/// An extra tag takes the place of the solution's own on the tests of one group, or of a whole testset.
fn expectation(xml: &ProblemXml, solution: Node, problem: &Problem) -> Result<Expectation> {
    let (mut label, mut own_rule) = parse_tag(xml, solution)?;
    let mut group_labels = String::new();
    let mut rules = Vec::new();
    for extra in elements(solution, "extra-tags/extra-tag") {
        if extra.attribute("testset").is_some_and(|testset| testset != MAIN_TESTSET) {
            continue;
        }
        let (extra_label, rule) = parse_tag(xml, extra)?;
        let Some(name) = extra.attribute("group") else {
            (label, own_rule) = (extra_label, rule);
            continue;
        };
        let tests = problem.tests.iter().map(|test| problem.groups[test.group].name == name).collect();
        rules.push(Rule { tests: Some(tests), group: Some(name.into()), ..rule });
        group_labels += &format!(" {name}={extra_label}");
    }

    let others = (0..problem.tests.len()).map(|test| !rules.iter().any(|rule| rule.covers(test))).collect();
    Ok(Expectation::new(label + &group_labels, with_exceptions(own_rule, rules, others)))
}

/// The label and the rule of an element's `tag`.
fn parse_tag(xml: &ProblemXml, node: Node) -> Result<(String, Rule)> {
    let verdicts = match node.attribute("tag").unwrap_or_default() {
        "main" | "accepted" => Verdicts::AC,
        "do-not-run" | "failed" if node.has_tag_name("solution") => Verdicts::AC,
        "do-not-run" | "failed" => return Ok(("any".into(), Rule::some(Verdicts::JUDGED))),
        "wrong-answer" | "presentation-error" => Verdicts::of(&[Verdict::Wa, Verdict::Pc]),
        "time-limit-exceeded" => Verdicts::TLE,
        "time-limit-exceeded-or-accepted" => Verdicts::TLE.or(Verdicts::AC),
        "time-limit-exceeded-or-memory-limit-exceeded" => Verdicts::TLE.or(Verdicts::MLE),
        "memory-limit-exceeded" => Verdicts::MLE,
        "rejected" => return Ok(("rejected".into(), Rule::some(Verdicts::REJECTED))),
        tag => return Err(xml.error(format!("the solution tag `{tag}` is not supported"))),
    };
    // The tags have no PC: it is part of their WA.
    Ok((verdicts.without(Verdict::Pc).to_string(), Rule::some(verdicts)))
}
