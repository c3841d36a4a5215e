//! One self-contained page. Results are embedded as JSON, and a script shows them as text nodes only.

mod statement;

use std::collections::HashMap;

use anyhow::Result;
use base64::Engine;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::markup;
use super::runs::{score, short_name};
use crate::model::results::{Evidence, Report, Run};
use crate::model::verdict::Verdict;
use crate::text::{counted, printable, visible};
use crate::units::{KIB, show_millis, show_size};

const SCRIPT: &str = include_str!("page.js");
const STYLE: &str = include_str!("page.css");

/// A line about a problem, from `verify` or `time`.
pub struct Note {
    pub problem: String,
    /// `fault`, `warning` or anything milder.
    pub kind: &'static str,
    pub text: String,
}

/// Verdict, milliseconds, KiB, message and evidence. A list, because there may be 100,000 of them.
type Cell<'a> = (Verdict, Option<f64>, Option<u64>, &'a str, Option<&'a Evidence>);

#[derive(Serialize)]
struct Row<'a> {
    name: String,
    verdict: Verdict,
    ok: bool,
    expected: String,
    score: Option<String>,
    limit: u64,
    message: String,
    surprise: Option<usize>,
    scope: Option<String>,
    cells: Vec<Cell<'a>>,
}

#[derive(Serialize)]
struct Grid<'a> {
    tests: Vec<String>,
    rows: Vec<Row<'a>>,
}

fn row(run: &Run) -> Row<'_> {
    Row {
        name: visible(short_name(&run.problem, &run.solution)),
        verdict: run.verdict,
        ok: run.ok,
        expected: visible(&run.expected),
        score: score(run),
        limit: run.time_limit_ms,
        message: printable(&run.message),
        surprise: run.tests.iter().position(|test| Some(&test.name) == run.surprise.as_ref()),
        scope: (!run.complete).then(|| format!("on {} of {}", run.tests.len(), run.total_tests)),
        cells: run
            .tests
            .iter()
            .map(|test| {
                (test.verdict, test.time_ms(), test.memory_kib, &*test.message, test.evidence.as_deref())
            })
            .collect(),
    }
}

fn list<'a>(items: impl Iterator<Item = (&'a str, String)>) -> String {
    let items: String = items
        .map(|(kind, text)| format!("<li class=\"{kind}\"><b>{kind}</b> {}</li>", markup(&text)))
        .collect();
    if items.is_empty() { items } else { format!("<ul class=\"notes\">{items}</ul>") }
}

pub fn render(report: &Report, notes: &[Note]) -> Result<String> {
    let mut runs_of = HashMap::<_, Vec<_>>::new();
    report.runs.iter().for_each(|run| runs_of.entry(&run.problem).or_default().push(run));
    let (mut sections, mut grids) = (String::new(), Vec::new());
    for problem in &report.problems {
        let runs = runs_of.remove(&problem.id).unwrap_or_default();
        let facts = [
            counted(problem.tests, "test"),
            show_millis(problem.time_limit_ms as f64),
            show_size(problem.memory_limit_kib.saturating_mul(KIB)),
        ];
        let statement = problem.statement.as_ref().map(|text| {
            format!(
                "<details class=\"statement\"><summary>Statement</summary>{}</details>",
                statement::render(text, &problem.images)
            )
        });
        sections += &format!(
            "<section><h2>{} <span>{}</span></h2><p class=\"facts\">{}</p>{}{}<div class=\"results\"></div></section>\n",
            markup(&problem.id),
            markup(problem.title.as_deref().unwrap_or_default()),
            facts.join(" · "),
            list(
                notes
                    .iter()
                    .filter(|note| note.problem == problem.id)
                    .map(|note| (note.kind, note.text.clone()))
            ),
            statement.unwrap_or_default(),
        );
        let tests = runs
            .first()
            .map(|run| run.tests.iter().map(|test| visible(&test.name)).collect())
            .unwrap_or_default();
        grids.push(Grid { tests, rows: runs.into_iter().map(row).collect() });
    }
    let mut summary = super::doc::Doc::default();
    super::runs::summary(&mut summary, report, None);
    let summary = markup(anstream::adapter::strip_str(summary.as_str()).to_string().trim());
    let errors =
        list(report.errors.iter().map(|error| ("error", format!("{}: {}", error.problem, error.message))));
    let data = serde_json::to_string(&grids)?.replace('<', "\\u003c");
    // The policy lets nothing load, and no script run but this one.
    let script_hash =
        base64::engine::general_purpose::STANDARD.encode(Sha256::digest(SCRIPT.replace('\r', "")));
    let state = if report.ok { "good" } else { "bad" };
    Ok(format!(
        r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{script_hash}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>judge: {summary}</title><style>{STYLE}</style></head>
<body><header><h1>judge</h1><p class="{state}">{summary}</p></header>
<main><noscript>The results need JavaScript.</noscript>{errors}
{sections}</main>
<script type="application/json" id="data">{data}</script>
<script type="module">{SCRIPT}</script></body></html>
"#
    ))
}
