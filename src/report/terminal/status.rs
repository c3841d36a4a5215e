//! What is said while work goes on.

use crate::model::events::Activity;
use crate::model::results::TestResult;
use crate::report::doc::{BOLD, DIM, Doc, GOOD, WARY, verdict_style};
use crate::text::counted;
use crate::units::show_size;

pub fn progress(activity: &Activity, done: usize, total: usize) -> String {
    let doing = match activity {
        Activity::Building { file } => format!("building {file}"),
        Activity::Generating { test } => format!("generating {test}"),
        Activity::Judging { solution } => solution.clone(),
        Activity::Diagnosing => "looking for the cause".into(),
        Activity::Inspecting { problem } => format!("inspecting {problem}"),
        Activity::Timing { solution, test } => format!("timing {solution} on {test}"),
        Activity::Searching { cases, elapsed, size } => {
            format!("{cases} cases, {:.0} a second, size {size}", *cases as f64 / elapsed.as_secs_f64())
        }
        Activity::Collecting => "reading the hand-ins".into(),
        Activity::Screening => "trying mutants on the tests".into(),
        Activity::Exposing { inputs, left } => format!("{inputs} new inputs, {left} mutants still pass"),
        Activity::Shrinking { bytes } => format!("shrinking: {}", show_size(*bytes as u64)),
    };
    if total == 0 { doing } else { format!("[{done}/{total}] {doing}") }
}

pub fn retried(solution: &str, test: &TestResult) -> Doc {
    let state = if test.verdict.is_failure() { "still fails" } else { "now passes" };
    let mut doc = Doc::default();
    doc.add(verdict_style(test.verdict, false), test.verdict)
        .text(format!(" {solution} {state} {}", test.name))
        .end();
    doc
}

pub fn received(
    id: &str,
    title: &str,
    samples: Option<usize>,
    solution: Option<&str>,
    remarks: &[String],
) -> Doc {
    let mut doc = Doc::default();
    doc.add(BOLD, id).spaces(2).text(title).spaces(2);
    match samples {
        Some(count) => doc.add(GOOD, format!("created with {}", counted(count, "sample"))),
        None => doc.add(DIM, "is there already"),
    };
    doc.spaces(2).text(solution.unwrap_or_default()).end();
    for remark in remarks {
        doc.spaces(2).add(WARY, remark).end();
    }
    doc
}
