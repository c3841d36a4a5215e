//! One self-contained page. Results are embedded as JSON, and a script shows them as text nodes only.
//!
//! The templates escape markup, as `escaped` does for a statement. Control and invisible characters must be made printable before that.

pub mod bars;
mod chart;
pub mod feedback;
pub mod gaps;
mod grid;
mod marks;
mod mathml;
mod statement;
pub mod statements;
mod values;

use anyhow::Result;
use askama::Template;
use askama::filters::{Html, escape};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::terminal::{runs, summary};
use super::words;
use crate::commands::history::History;
use crate::model::results::{ProblemError, ProblemInfo, Report, Run};
use crate::text::{counted, printable};
pub use chart::Chart;
use values::{Changes, Progress};

const SCRIPT: &str = concat!(include_str!("table.js"), include_str!("marks.js"), include_str!("page.js"));
const STYLE: &str = include_str!("page.css");
/// Only a page that may hold a statement has this too.
const MATH_STYLE: &str = include_str!("math.css");

/// A line about a problem, from `verify` or `time`.
pub struct Note {
    pub problem: String,
    /// The note's CSS class: `fault`, `warning` or anything milder.
    pub kind: &'static str,
    pub text: String,
    pub figure: Option<Figure>,
}

pub enum Figure {
    Growth(Chart),
    Times(Vec<bars::TimeRow>),
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    /// The CSS class of the summary.
    tone: &'static str,
    summary: String,
    errors: Vec<Note>,
    sections: Vec<ProblemSection<'a>>,
    grids_json: String,
}

#[derive(Default)]
struct ProblemSection<'a> {
    id: String,
    title: String,
    facts: Vec<String>,
    progress: Option<Progress>,
    changes: Vec<Changes>,
    notes: Vec<&'a Note>,
    statement_html: Option<String>,
}

pub fn render(report: &Report, notes: &[Note]) -> Result<String> {
    let summary = match &report.class {
        Some(class) => words::class::size(class),
        None => printable(summary::line(report, None).without_styles().trim()),
    };
    let [faults, warnings] =
        ["fault", "warning"].map(|kind| notes.iter().filter(|note| note.kind == kind).count());
    let counts = [(faults, "fault"), (warnings, "warning")].into_iter().filter(|(count, _)| *count > 0);
    let findings = counts.map(|(count, kind)| counted(count, kind)).collect::<Vec<_>>().join(", ");
    let summary: Vec<_> = [findings, summary].into_iter().filter(|part| !part.is_empty()).collect();
    let sections = report.runs_by_problem().map(|(problem, runs)| section(problem, runs, notes));
    let has_time_bars = notes.iter().any(|note| matches!(note.figure, Some(Figure::Times(_))));
    let page = Page {
        tone: match (report.ok, faults, warnings) {
            (true, 0, 0) => "good",
            (true, 0, _) => "wary",
            _ => "bad",
        },
        summary: summary.join(" · "),
        errors: report.errors.iter().map(note_of).collect(),
        sections: sections.collect::<Result<_>>()?,
        grids_json: grid::json(report, has_time_bars)?,
    };
    Ok(page.render()?)
}

pub fn history(history: &History) -> Result<String> {
    let comparison = history.comparison.as_ref().or(history.latest.as_ref());
    let section = ProblemSection {
        id: printable(&history.problem),
        facts: history.objective.iter().map(|objective| objective.to_string()).collect(),
        progress: Progress::of(&history.runs),
        changes: Vec::from_iter(comparison.map(Changes::of_comparison)),
        ..ProblemSection::default()
    };
    let page = Page {
        tone: "good",
        summary: counted(history.runs.len(), "stored run"),
        errors: Vec::new(),
        sections: vec![section],
        grids_json: r#"{"grids":[]}"#.into(),
    };
    Ok(page.render()?)
}

fn note_of(ProblemError { problem, message }: &ProblemError) -> Note {
    Note { problem: problem.clone(), kind: "error", text: format!("{problem}: {message}"), figure: None }
}

fn section<'a>(problem: &ProblemInfo, runs: Vec<&Run>, notes: &'a [Note]) -> Result<ProblemSection<'a>> {
    let statement = problem.statement.as_ref().map(|markdown| statement::render(markdown, &problem.images));

    Ok(ProblemSection {
        id: printable(&problem.id),
        title: printable(problem.title.as_deref().unwrap_or_default()),
        facts: runs::facts(problem, false),
        progress: Progress::of(&problem.history),
        changes: runs.into_iter().filter_map(|run| problem.objective.and(Changes::of_run(run))).collect(),
        notes: notes.iter().filter(|note| note.problem == problem.id).collect(),
        statement_html: statement.transpose()?,
    })
}

/// Makes text printable, and escapes it as the templates do, for an element's content or a quoted attribute.
fn escaped(text: &str) -> String {
    let Ok(text) = escape(printable(text), Html);
    text.to_string()
}

/// A browser drops the carriage returns of a Windows checkout before it hashes the script.
fn hash_of(script: &str) -> String {
    BASE64_STANDARD.encode(Sha256::digest(script.replace('\r', "")))
}
