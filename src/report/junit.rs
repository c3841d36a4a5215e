//! JUnit XML: a suite for each solution and a case for each test. What was expected passes.

use super::doc::{Doc, Screen};
use super::{failure, markup};
use crate::model::results::{Report, Run, TestResult};
use crate::model::verdict::Verdict;

struct Case {
    name: String,
    seconds: f64,
    /// The element that it holds, its message and its text.
    outcome: Option<(&'static str, String, String)>,
}

fn test_case(run: &Run, test: &TestResult) -> Case {
    let element = match test.verdict {
        Verdict::Je => Some("error"),
        Verdict::Skip | Verdict::Ran => Some("skipped"),
        verdict => (verdict.is_failure()
            && run.surprise.is_some()
            && (run.expected == "AC" || run.surprise.as_ref() == Some(&test.name)))
        .then_some("failure"),
    };
    let outcome = element.map(|element| {
        let mut doc = Doc::default();
        if element != "skipped" {
            failure::show(&mut doc, test, "", Screen::default());
        }
        let message = format!("{}: {}", test.verdict, test.message.lines().next().unwrap_or_default());
        (element, message, anstream::adapter::strip_str(doc.as_str()).to_string())
    });
    Case { name: test.name.clone(), seconds: test.time_ms().unwrap_or(0.0) / 1e3, outcome }
}

fn whole(name: &str, element: &'static str, message: &str) -> Case {
    Case {
        name: name.into(),
        seconds: 0.0,
        outcome: Some((element, message.lines().next().unwrap_or_default().into(), message.into())),
    }
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let count = |element| {
        cases.clone().filter(|case| case.outcome.as_ref().is_some_and(|outcome| outcome.0 == element)).count()
    };
    let seconds = cases.clone().fold(0.0, |sum, case| sum + case.seconds);
    format!(
        r#"tests="{}" failures="{}" errors="{}" skipped="{}" time="{seconds:.3}""#,
        cases.clone().count(),
        count("failure"),
        count("error"),
        count("skipped")
    )
}

pub fn render(report: &Report) -> String {
    let mut suites = Vec::new();
    for run in &report.runs {
        let mut cases: Vec<_> = run.tests.iter().map(|test| test_case(run, test)).collect();
        if !run.ok
            && run.surprise.is_none()
            && !matches!(run.verdict, Verdict::Skip | Verdict::Ran | Verdict::Je)
        {
            cases.push(whole(
                if run.verdict == Verdict::Ce { "compile" } else { "expectation" },
                "failure",
                &run.message,
            ));
        }
        suites.push((format!("{}: {}", run.problem, run.solution), cases));
    }
    if !report.errors.is_empty() {
        suites.push((
            "judge".into(),
            report.errors.iter().map(|error| whole(&error.problem, "error", &error.message)).collect(),
        ));
    }
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"judge\" {}>\n",
        counts(suites.iter().flat_map(|(_, cases)| cases))
    );
    for (name, cases) in &suites {
        let suite = markup(name);
        xml += &format!("  <testsuite name=\"{suite}\" {}>\n", counts(cases.iter()));
        for case in cases {
            xml += &format!(
                "    <testcase name=\"{}\" classname=\"{suite}\" time=\"{:.3}\"",
                markup(&case.name),
                case.seconds
            );
            xml += &match &case.outcome {
                None => "/>\n".into(),
                Some((element, message, text)) => format!(
                    "><{element} message=\"{}\">{}</{element}></testcase>\n",
                    markup(message),
                    markup(text)
                ),
            };
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}
