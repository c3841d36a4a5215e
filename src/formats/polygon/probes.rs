//! The tests that a Polygon export has for its validator and its checker.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use roxmltree::Node;

use super::problem_xml::{ProblemXml, elements};
use super::testset::validator_options;
use crate::files;
use crate::model::{Probe, ProbeKind, Problem, Test};

const VALIDATOR_TESTS: &str = "files/tests/validator-tests/%02d";
const CHECKER_TESTS: &str = "files/tests/checker-tests/%02d";

pub fn read(xml: &ProblemXml, problem: &mut Problem) -> Result<()> {
    for testset in elements(xml.root(), "assets/validators/validator/testset") {
        for (number, node) in (1..).zip(elements(testset, "tests/test")) {
            let kind = match node.attribute("verdict") {
                Some("valid") => ProbeKind::ValidInput,
                Some("invalid") => ProbeKind::InvalidInput,
                _ => continue,
            };
            let input = xml.test_path(testset, "input-path-pattern", VALIDATOR_TESTS, number)?;
            add(problem, node, input, None, kind);
        }
    }

    for testset in elements(xml.root(), "assets/checker/testset") {
        for (number, node) in (1..).zip(elements(testset, "tests/test")) {
            let path = |element, ending| {
                xml.test_path(testset, element, &format!("{CHECKER_TESTS}{ending}"), number)
            };
            let output = path("output-path-pattern", ".o")?;
            let kind = match node.attribute("verdict") {
                Some("ok") => ProbeKind::ValidOutput(output),
                Some("wrong-answer" | "presentation-error") => ProbeKind::InvalidOutput(output),
                // This leaves `crashed`, which Polygon also says of a partial score.
                _ => continue,
            };
            let answer = path("answer-path-pattern", ".a")?;
            add(problem, node, path("input-path-pattern", "")?, Some(answer), kind);
        }
    }
    Ok(())
}

/// Judging needs none of these files, so an export may have been stripped of them.
fn add(problem: &mut Problem, node: Node, input: PathBuf, answer: Option<PathBuf>, kind: ProbeKind) {
    if !input.exists() {
        return;
    }
    let attribute = |name| node.attribute(name).unwrap_or_default();
    let test = Test {
        name: files::relative(&input, &problem.folder).unwrap_or_default(),
        input: Some(input),
        answer,
        options: Arc::new(validator_options(attribute("testset"), attribute("group"))),
        ..Test::default()
    };
    problem.authoring.probes.push(Probe { test, kind });
}
