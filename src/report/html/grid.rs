//! The results as `page.js` reads them: for each problem, a grid of solutions by tests.

use std::collections::HashMap;

use anyhow::Result;
use serde::Serialize;

use crate::model::cause::Explanation;
use crate::model::results::{Evidence, FailingCase, Report, Run, TestResult};
use crate::model::verdict::Verdict;
use crate::report::terminal::runs::score;
use crate::text::{first_lines, printable, visible};

const CASE_LINES: usize = 100;

#[derive(Serialize)]
struct Grid<'a> {
    tests: Vec<String>,
    rows: Vec<GridRow<'a>>,
}

#[derive(Serialize)]
struct GridRow<'a> {
    name: String,
    verdict: Verdict,
    ok: bool,
    expected: String,
    score: Option<String>,
    limit: u64,
    message: String,
    surprise: Option<usize>,
    scope: Option<String>,
    /// Of the surprise.
    case: Option<GridCase>,
    cells: Vec<GridCell<'a>>,
}

#[derive(Serialize)]
struct GridCase {
    sentence: String,
    input: String,
    expected: String,
    output: String,
}

/// Verdict, milliseconds, KiB, message and evidence. A list, because there may be 100,000 of them.
type GridCell<'a> = (Verdict, Option<f64>, Option<u64>, &'a Explanation, Option<&'a Evidence>);

/// A grid for each of the report's problems, in order. It holds no `<`, so it cannot end its element.
pub fn json(report: &Report) -> Result<String> {
    let mut runs_by_problem = HashMap::<_, Vec<_>>::new();
    for run in &report.runs {
        runs_by_problem.entry(&run.problem).or_default().push(run);
    }

    let mut grids = Vec::new();
    for problem in &report.problems {
        let runs = runs_by_problem.remove(&problem.id).unwrap_or_default();
        grids.push(grid(&runs));
    }
    Ok(serde_json::to_string(&grids)?.replace('<', "\\u003c"))
}

fn grid<'a>(runs: &[&'a Run]) -> Grid<'a> {
    let tests = match runs.first() {
        Some(run) => run.tests.iter().map(|test| visible(&test.name)).collect(),
        None => Vec::new(),
    };
    Grid { tests, rows: runs.iter().map(|run| row(run)).collect() }
}

fn row(run: &Run) -> GridRow<'_> {
    GridRow {
        name: visible(&run.short_name),
        verdict: run.verdict,
        ok: run.ok,
        expected: visible(&run.expected),
        score: score(run),
        limit: run.time_limit_ms,
        message: printable(run.cause.to_string()),
        surprise: run.tests.iter().position(|test| Some(&test.name) == run.surprise.as_ref()),
        scope: (!run.complete).then(|| format!("on {} of {}", run.tests.len(), run.total_tests)),
        case: run.surprising_test().and_then(|test| test.case.as_deref()).map(case),
        cells: run.tests.iter().map(cell).collect(),
    }
}

fn case(case: &FailingCase) -> GridCase {
    GridCase {
        sentence: case.to_string(),
        input: first_lines(case.input.as_bytes(), CASE_LINES),
        expected: printable(case.expected.as_deref().unwrap_or_default()),
        output: printable(&case.output),
    }
}

fn cell(test: &TestResult) -> GridCell<'_> {
    (test.verdict, test.time_ms(), test.memory_kib, &test.explanation, test.evidence.as_deref())
}
