//! The solutions of a Polygon export, whose tags say what they should get.

use anyhow::Result;

use super::problem_xml::{ProblemXml, elements};
use crate::formats::reader::Location;
use crate::model::expectation::{Expectation, Rule};
use crate::model::verdict::{Verdict, Verdicts};
use crate::model::{Problem, Solution, Source};

pub fn read(xml: &ProblemXml, location: &Location, problem: &mut Problem) -> Result<()> {
    for node in elements(xml.root(), "assets/solutions/solution") {
        let source = Source { is_tool: false, ..xml.program(node)? };
        let tag = node.attribute("tag").unwrap_or_default();
        let Some(expectation) = expectation(tag) else {
            return Err(xml.error(format!("the solution tag `{tag}` is not supported")));
        };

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

fn expectation(tag: &str) -> Option<Expectation> {
    let verdicts = match tag {
        "main" | "accepted" | "do-not-run" | "failed" => Verdicts::AC,
        "wrong-answer" | "presentation-error" => Verdicts::of(&[Verdict::Wa, Verdict::Pc]),
        "time-limit-exceeded" => Verdicts::TLE,
        "time-limit-exceeded-or-accepted" => Verdicts::TLE.or(Verdicts::AC),
        "time-limit-exceeded-or-memory-limit-exceeded" => Verdicts::TLE.or(Verdicts::MLE),
        "memory-limit-exceeded" => Verdicts::MLE,
        "rejected" => return Some(Expectation::new("rejected", vec![Rule::some(Verdicts::REJECTED)])),
        _ => return None,
    };
    // The tags have no PC: it is part of their WA.
    let label = verdicts.without(Verdict::Pc).to_string();
    Some(Expectation::new(label, vec![Rule::some(verdicts)]))
}
