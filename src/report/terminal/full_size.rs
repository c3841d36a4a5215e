//! What a solution did at full size: each finding with its input, or else what was tried.

use super::failure;
use crate::model::full_size::FullSizeRun;
use crate::model::verdict::Verdict;
use crate::report::doc::{BOLD, DIM, Doc, Part, Screen, WARY, verdict_style};
use crate::report::words::full_size as words;

const INDENT: usize = 4;

pub fn show(doc: &mut Doc, runs: &[FullSizeRun], screen: Screen) {
    if runs.iter().all(|run| run.verdict == Verdict::Ran)
        && let Some(summary) = words::summary(runs)
    {
        doc.labelled(INDENT, DIM, "at full size:", &summary);
    }
    for run in runs.iter().filter(|run| run.advice || run.verdict != Verdict::Ran) {
        doc.part(Part::Clue).spaces(INDENT);
        match (run.verdict, run.advice) {
            (Verdict::Ran, _) => doc.add(WARY.bold(), "warning"),
            (_, true) => doc.add(WARY.bold(), format!("perhaps {}", words::finding(run))),
            (verdict, false) => doc.add(verdict_style(verdict, false), words::finding(run)),
        };
        doc.spaces(1).add(BOLD, words::place(run)).end();
        failure::explain(doc, &run.explanation);
        if !run.diff.is_empty() {
            failure::show_diff(doc, &run.diff, screen);
        }
        if run.advice {
            doc.prose(INDENT, DIM, words::excuse(run));
        }
        if run.drafted {
            doc.prose(INDENT, DIM, "the input follows the statement, as `judge spec` shows it to be read");
        }
        doc.spaces(INDENT).add(DIM, format!("input    {}", run.input)).end();
        if let (Verdict::Wa, Some(answer), Some(reference)) = (run.verdict, &run.answer, &run.answered_by) {
            doc.spaces(INDENT).add(DIM, format!("expected {answer}, by {reference}")).end();
        }
    }
}
