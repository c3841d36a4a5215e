//! The results as `page.js` reads them: for each problem, a grid of solutions by tests; and a class's marks.

use anyhow::Result;
use serde::Serialize;

use super::marks::Marks;
use crate::model::cause::Explanation;
use crate::model::results::{Evidence, FailingCase, ProblemInfo, Report, Run, TestResult};
use crate::model::verdict::Verdict;
use crate::report::terminal::runs::score;
use crate::text::{first_lines, printable, visible};
use crate::units::{show_share, show_value};

const CASE_LINES: usize = 100;

#[derive(Serialize)]
struct Data<'a> {
    grids: Vec<Grid<'a>>,
    class: Option<Marks>,
    /// Where the page has steadier times elsewhere, the grids leave out each solution's slowest single run.
    has_time_bars: bool,
}

#[derive(Serialize)]
struct Grid<'a> {
    problem: String,
    tests: Vec<String>,
    /// Each group's name, and the number of its tests.
    groups: Vec<(String, usize)>,
    rows: Vec<GridRow<'a>>,
}

#[derive(Serialize)]
struct GridRow<'a> {
    name: String,
    verdict: Verdict,
    ok: bool,
    expected: String,
    score: Option<String>,
    /// What the score sorts by.
    merit: Option<f64>,
    /// Under an objective, the sum of the values.
    total: Option<GridValue>,
    limit: u64,
    message: String,
    surprise: Option<usize>,
    scope: Option<String>,
    /// The failing case of the first unexpected test.
    case: Option<GridCase>,
    cells: Vec<GridCell<'a>>,
    /// The places of the cells whose runs were stopped for their time.
    stopped: Vec<usize>,
    /// The places of those that are too close to call.
    too_close: Vec<usize>,
}

#[derive(Serialize)]
struct GridCase {
    sentence: String,
    input: String,
    expected: String,
    output: String,
}

#[derive(Serialize)]
struct GridValue {
    number: f64,
    text: String,
    /// The share of the best value, as a number and as text.
    share: Option<(f64, String)>,
}

impl GridValue {
    fn of(number: f64, share: Option<f64>) -> Self {
        Self { number, text: show_value(number), share: share.map(|share| (share, show_share(share))) }
    }
}

/// A verdict, milliseconds, KiB, message, evidence and value. It is a JSON list, since there may be 100,000 of
/// them.
type GridCell<'a> =
    (Verdict, Option<f64>, Option<u64>, &'a Explanation, Option<&'a Evidence>, Option<GridValue>);

/// Writes a grid for each of the report's problems. The text holds no `<`, so it cannot end its script element.
pub fn json(report: &Report, has_time_bars: bool) -> Result<String> {
    let grids = report.runs_by_problem().map(|(problem, runs)| grid(problem, &runs)).collect();
    let class = report.class.as_ref().filter(|class| class.is_marked).map(Marks::of);
    Ok(serde_json::to_string(&Data { grids, class, has_time_bars })?.replace('<', "\\u003c"))
}

/// Returns the groups of the columns. A result that was not written for a page has only the tests' folders to go
/// by.
fn groups(problem: &ProblemInfo, tests: &[String]) -> Vec<(String, usize)> {
    if problem.test_groups.iter().map(|(_, count)| count).sum::<usize>() == tests.len() {
        return problem.test_groups.iter().map(|(name, count)| (visible(name), *count)).collect();
    }
    let folder = |name: &String| name.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned();
    tests.chunk_by(|a, b| folder(a) == folder(b)).map(|names| (folder(&names[0]), names.len())).collect()
}

fn grid<'a>(problem: &ProblemInfo, runs: &[&'a Run]) -> Grid<'a> {
    let tests: Vec<_> =
        runs.iter().take(1).flat_map(|run| &run.tests).map(|test| visible(&test.name)).collect();
    Grid {
        problem: visible(&problem.id),
        groups: groups(problem, &tests),
        tests,
        rows: runs.iter().map(|run| row(run)).collect(),
    }
}

fn row(run: &Run) -> GridRow<'_> {
    let places =
        |holds: fn(&TestResult) -> bool| (0..run.tests.len()).filter(|&at| holds(&run.tests[at])).collect();
    GridRow {
        name: visible(&run.short_name),
        verdict: run.full_size.iter().find(|it| it.is_finding()).map_or(run.verdict, |it| it.verdict),
        ok: run.ok,
        expected: visible(&run.expected),
        score: run.relative.map(show_share).or(score(run).filter(|_| run.total.is_none())),
        total: run.total.map(|total| GridValue::of(total, None)),
        merit: run.relative.or(run.score),
        limit: run.time_limit_ms,
        message: printable(run.cause.to_string()),
        surprise: run.tests.iter().position(|test| Some(&test.name) == run.surprise.as_ref()),
        scope: (!run.complete).then(|| format!("on {} of {}", run.tests.len(), run.total_tests)),
        case: run.surprising_test().and_then(|test| test.case.as_deref()).map(case),
        cells: run.tests.iter().map(cell).collect(),
        stopped: places(|test| test.stopped),
        too_close: places(|test| test.too_close),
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
    let value = test.value.map(|value| GridValue::of(value, test.relative));
    (test.verdict, test.time_ms(), test.memory_kib, &test.explanation, test.evidence.as_deref(), value)
}
