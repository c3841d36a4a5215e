//! A row for each solution, for a spreadsheet.

use anyhow::Result;

use crate::model::results::{Report, Run};
use crate::model::verdict::Verdict;
use crate::report::words::run::{gist, too_close};
use crate::text::visible;

/// A column's title, and how its cells are made.
type Column = (&'static str, fn(&Run) -> String);

const COLUMNS: &[Column] = &[
    ("problem", |run| text(&run.problem)),
    ("solution", |run| text(&run.solution)),
    ("language", |run| text(&run.language)),
    ("verdict", |run| run.verdict.to_string()),
    ("expected", |run| text(&run.expected)),
    ("ok", |run| run.ok.to_string()),
    ("score", |run| number(run.score)),
    ("max_score", |run| number(run.max_score)),
    ("passed", |run| run.count(Verdict::Ac).to_string()),
    ("tests", |run| run.tests.len().to_string()),
    ("max_cpu_ms", |run| number(run.slowest().map(|(_, time)| time))),
    ("max_memory_kib", |run| number(run.peak_memory_kib())),
    ("first_failure", |run| text(run.first_failure().map_or("", |test| &test.name))),
    ("message", |run| {
        sentence(&too_close(run).filter(|_| run.first_failure().is_none()).unwrap_or_else(|| gist(run)))
    }),
];

/// These columns follow if a problem has an objective.
const VALUE_COLUMNS: &[Column] =
    &[("total", |run| number(run.total)), ("relative", |run| number(run.relative))];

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
    let columns = [COLUMNS, if has_values { VALUE_COLUMNS } else { &[] }].concat();
    writer.write_record(columns.iter().map(|(title, _)| title))?;
    for run in &report.runs {
        writer.write_record(columns.iter().map(|(_, cell)| cell(run)))?;
    }
    Ok(writer.into_inner()?)
}
