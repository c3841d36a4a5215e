//! What is said while work goes on.

use crate::model::events::{Activity, Status};
use crate::report::doc::{BOLD, DIM, Doc, GOOD, Part, WARY, verdict_style};
use crate::text::{counted, test_name};
use crate::units::show_size;

pub fn progress(activity: &Activity, done: usize, total: usize) -> String {
    let doing = match activity {
        Activity::Building { file } => format!("building {file}"),
        Activity::Generating { test } => format!("generating {}", test_name(test)),
        Activity::Judging { solution } => solution.clone(),
        Activity::Diagnosing => "looking for the cause".into(),
        Activity::Inspecting { problem } => format!("inspecting {problem}"),
        Activity::Timing { solution, test } => format!("timing {solution} on {}", test_name(test)),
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

/// Returns what stdout shows of a status. Most go to stderr, and have nothing here.
pub fn news(status: &Status) -> Doc {
    let mut doc = Doc::default();
    match status {
        Status::Retried { solution, result } => {
            let state = if result.verdict.is_failure() { "still fails" } else { "now passes" };
            doc.part(Part::Note).add(verdict_style(result.verdict, false), result.verdict);
            doc.text(format!(" {solution} {state} {}", test_name(&result.name))).end();
        }
        Status::Received { id, title, samples, solution, remarks } => {
            doc.add(BOLD, id).spaces(2).text(title).spaces(2);
            match samples {
                Some(count) => doc.add(GOOD, format!("created with {}", counted(*count, "sample"))),
                None => doc.add(DIM, "is there already"),
            };
            doc.spaces(2).text(solution.as_deref().unwrap_or_default()).end();
            for remark in remarks {
                doc.spaces(2).add(WARY, remark).end();
            }
        }
        _ => {}
    }
    doc
}
