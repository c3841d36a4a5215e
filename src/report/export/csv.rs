//! A row for each solution, for a spreadsheet.

use anyhow::Result;

use crate::model::results::Report;
use crate::model::verdict::Verdict;
use crate::report::words::run::gist;
use crate::text::visible;

const COLUMNS: [&str; 14] = [
    "problem",
    "solution",
    "language",
    "verdict",
    "expected",
    "ok",
    "score",
    "max_score",
    "passed",
    "tests",
    "max_cpu_ms",
    "max_memory_kib",
    "first_failure",
    "message",
];

/// These columns follow if a problem has an objective.
const VALUE_COLUMNS: [&str; 2] = ["total", "relative"];

/// A spreadsheet runs a cell that starts with one of these; an apostrophe makes it text.
pub(super) fn text(cell: &str) -> String {
    let cell = visible(cell);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}

/// Some spreadsheets also split cells at semicolons, which would expose what follows as a formula.
pub(super) fn sentence(cell: &str) -> String {
    text(&cell.replace(';', ","))
}

pub(super) fn number(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub fn render(report: &Report) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let has_values = report.problems.iter().any(|problem| problem.objective.is_some());
    writer.write_record(COLUMNS.iter().chain(if has_values { &VALUE_COLUMNS[..] } else { &[] }))?;
    for run in &report.runs {
        let mut record = vec![
            text(&run.problem),
            text(&run.solution),
            text(&run.language),
            run.verdict.to_string(),
            text(&run.expected),
            run.ok.to_string(),
            number(run.score),
            number(run.max_score),
            run.count(Verdict::Ac).to_string(),
            run.tests.len().to_string(),
            number(run.slowest().map(|(_, time)| time)),
            number(run.peak_memory_kib()),
            text(run.first_failure().map_or("", |test| &test.name)),
            sentence(&gist(run)),
        ];
        if has_values {
            record.extend([number(run.total), number(run.relative)]);
        }
        writer.write_record(record)?;
    }
    Ok(writer.into_inner()?)
}
