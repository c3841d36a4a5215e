//! JUnit XML: a suite for each solution and a case for each test. What was expected passes.

use std::fmt::Write;

use anyhow::Result;

use crate::model::results::{ProblemError, Report, Run, TestResult};
use crate::model::verdict::Verdict;
use crate::report::doc::{Doc, Screen};
use crate::report::terminal::failure;
use crate::text::printable;

struct Suite {
    name: String,
    cases: Vec<TestCase>,
}

struct TestCase {
    name: String,
    seconds: f64,
    /// A case that passed has no element.
    element: Option<Element>,
    /// Only the first line of the message is shown.
    message: String,
    text: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Element {
    Failure,
    Error,
    Skipped,
}

/// Writes the report, with `faults` listed among its errors.
pub fn render(report: &Report, faults: &[ProblemError]) -> Result<Vec<u8>> {
    let mut suites: Vec<_> = report.runs.iter().map(suite_of).collect();
    let errors = report.errors.iter().chain(faults);
    let cases: Vec<_> =
        errors.map(|error| case_for(&error.problem, Element::Error, error.message.clone())).collect();
    if !cases.is_empty() {
        suites.push(Suite { name: "judge".into(), cases });
    }

    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    writeln!(xml, r#"<testsuites name="judge" {}>"#, counts(suites.iter().flat_map(|suite| &suite.cases)))?;
    for suite in &suites {
        write_suite(&mut xml, suite)?;
    }
    writeln!(xml, "</testsuites>")?;
    Ok(xml.into())
}

fn suite_of(run: &Run) -> Suite {
    let mut cases: Vec<_> = run.tests.iter().map(|test| case_of(run, test)).collect();
    let no_test_is_to_blame = !run.ok && run.surprise.is_none();
    if no_test_is_to_blame && run.verdict.is_checked() && run.verdict != Verdict::Je {
        let name = match run.verdict {
            Verdict::Ce => "compile",
            _ if !run.full_size.is_empty() => "full size",
            _ => "expectation",
        };
        cases.push(case_for(name, Element::Failure, run.cause.to_string()));
    }
    Suite { name: format!("{}: {}", run.problem, run.solution), cases }
}

fn case_of(run: &Run, test: &TestResult) -> TestCase {
    let element = match test.verdict {
        Verdict::Je => Some(Element::Error),
        Verdict::Skip | Verdict::Ran => Some(Element::Skipped),
        _ if run.fails_unexpectedly(test) => Some(Element::Failure),
        _ => None,
    };
    let mut doc = Doc::default();
    if matches!(element, Some(Element::Failure | Element::Error)) {
        failure::show(&mut doc, test, "", Screen::default());
    }
    let message = element.map(|_| format!("{}: {}", test.verdict, test.explanation)).unwrap_or_default();
    let seconds = test.time_ms().unwrap_or(0.0) / 1e3;
    TestCase { name: test.name.clone(), seconds, element, message, text: doc.without_styles() }
}

/// Makes a case for something that is no test, such as compiling.
fn case_for(name: &str, element: Element, message: String) -> TestCase {
    TestCase { name: name.into(), seconds: 0.0, element: Some(element), text: message.clone(), message }
}

fn counts<'a>(cases: impl IntoIterator<Item = &'a TestCase>) -> String {
    let cases = Vec::from_iter(cases);
    let [failures, errors, skipped] = [Element::Failure, Element::Error, Element::Skipped]
        .map(|element| cases.iter().filter(|case| case.element == Some(element)).count());
    let (tests, seconds) = (cases.len(), cases.iter().fold(0.0, |sum, case| sum + case.seconds));
    format!(
        r#"tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{seconds:.3}""#
    )
}

fn write_suite(xml: &mut String, suite: &Suite) -> Result<()> {
    let suite_name = escaped(&suite.name);
    writeln!(xml, r#"  <testsuite name="{suite_name}" {}>"#, counts(&suite.cases))?;
    for case in &suite.cases {
        let name = escaped(&case.name);
        write!(xml, r#"    <testcase name="{name}" classname="{suite_name}" time="{:.3}""#, case.seconds)?;
        let element = match case.element {
            Some(Element::Failure) => "failure",
            Some(Element::Error) => "error",
            Some(Element::Skipped) => "skipped",
            None => {
                writeln!(xml, "/>")?;
                continue;
            }
        };
        let message = escaped(case.message.lines().next().unwrap_or_default());
        writeln!(xml, r#"><{element} message="{message}">{}</{element}></testcase>"#, escaped(&case.text))?;
    }
    writeln!(xml, "  </testsuite>")?;
    Ok(())
}

/// Escapes text for an element's content, or for a quoted attribute.
fn escaped(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}
