//! What `time --growth` shows: a sentence and a plot for each solution.

use anyhow::Result;
use serde::Serialize;

use super::runs::heading;
use crate::commands::time::GrowthResult;
use crate::input::size::Measure;
use crate::model::growth::Point;
use crate::model::results::{ProblemError, Report, SCHEMA};
use crate::report::console::{self, Console};
use crate::report::doc::{BAD, BOLD, DIM, Doc, HINT, PLAIN};
use crate::report::html::{Chart, Figure, Note};
use crate::report::plot::{Plot, Spot};
use crate::report::result::{ExitStatus, HasRuns, Show};
use crate::report::words::growth::meaning_of_n;
use crate::timing::growth::SolutionGrowth;

const ROWS: usize = 8;
const COLUMNS: usize = 48;

impl Show for GrowthResult {
    fn show(&self, console: &mut Console) -> Result<()> {
        let mut doc = Doc::within(console::screen().columns);
        for (index, (info, problem)) in self.report.problems.iter().zip(&self.problems).enumerate() {
            heading(if index > 0 { doc.end() } else { &mut doc }, info);
            doc.spaces(2).add(DIM, meaning_of_n(problem)).end();
            for growth in &problem.solutions {
                let style = if growth.is_surprise() { BAD.bold() } else { BOLD };
                doc.end().labelled(2, style, &format!("{}:", growth.short_name), &growth.to_string());
                if let Some(plot) = Plot::of(growth) {
                    draw(&mut doc, &plot);
                }
            }
        }
        console.print(&doc);
        console.errors(&self.report.errors);
        Ok(())
    }

    fn exit(&self) -> ExitStatus {
        ExitStatus::of(self.is_as_expected(), &self.report.errors)
    }
}

fn draw(doc: &mut Doc, plot: &Plot) {
    let cell = |(x, y): Spot| {
        let place = |share: f64, count: usize| (share.clamp(0.0, 1.0) * (count - 1) as f64).round() as usize;
        (place(x, COLUMNS), place(1.0 - y, ROWS))
    };
    let limit_row = cell((0.0, plot.limit)).1;
    let mut cells = [[(PLAIN, ' '); COLUMNS]; ROWS];
    cells[limit_row].fill((DIM, '-'));
    for (spots, mark) in [(&plot.curve, (DIM, '·')), (&plot.points, (HINT, '●'))] {
        for (column, row) in spots.iter().copied().map(cell) {
            cells[row][column] = mark;
        }
    }

    let margin = plot.most_time.len().max(plot.least_time.len()).max("limit".len()) + 4;
    for (row, cells) in cells.iter().enumerate() {
        let label = match row {
            _ if row == limit_row => "limit",
            0 => &plot.most_time,
            _ if row == ROWS - 1 => &plot.least_time,
            _ => "",
        };
        doc.add(DIM, format!("{label:>margin$} │"));
        for &(style, mark) in cells {
            doc.add(style, mark);
        }
        doc.end();
    }
    let room = COLUMNS.saturating_sub(plot.least_n.len() + 1);
    doc.add(DIM, format!("{:>margin$}  {} {:>room$}", "n", plot.least_n, plot.most_n)).end();
}

#[derive(Serialize)]
struct ResultJson<'a> {
    schema: u32,
    ok: bool,
    errors: &'a [ProblemError],
    #[serde(flatten)]
    problems: ProblemsJson<'a>,
}

#[derive(Serialize)]
struct ProblemsJson<'a> {
    problems: Vec<ProblemJson<'a>>,
}

#[derive(Serialize)]
struct ProblemJson<'a> {
    problem: &'a str,
    time_limit_ms: u64,
    n_is: Measure,
    #[serde(skip_serializing_if = "Option::is_none")]
    variable: Option<&'a str>,
    solutions: Vec<SolutionJson<'a>>,
}

#[derive(Serialize)]
struct SolutionJson<'a> {
    solution: &'a str,
    expected: &'a str,
    time_limit_ms: u64,
    growth: Option<GrowthJson<'a>>,
    message: String,
}

#[derive(Serialize)]
struct GrowthJson<'a> {
    model: String,
    n: u64,
    n_is_largest: bool,
    predicted_ms: f64,
    range_ms: Option<(f64, f64)>,
    measured: bool,
    rough: bool,
    largest_n_in_limit: u64,
    start_up_ms: f64,
    points: &'a [Point],
}

fn solution_json(growth: &SolutionGrowth) -> SolutionJson<'_> {
    let predicted = growth.prediction.as_ref().ok().map(|prediction| GrowthJson {
        model: prediction.curve.model.to_string(),
        n: growth.n,
        n_is_largest: growth.is_n_largest,
        predicted_ms: prediction.ms,
        range_ms: prediction.range_ms,
        measured: prediction.is_measured,
        rough: prediction.is_rough,
        largest_n_in_limit: prediction.curve.largest_within(growth.limit_ms, growth.n),
        start_up_ms: growth.timings.start_up_ms(),
        points: &growth.timings.points,
    });
    SolutionJson {
        solution: &growth.solution,
        expected: &growth.expected,
        time_limit_ms: growth.limit_ms as u64,
        growth: predicted,
        message: growth.to_string(),
    }
}

fn problems_json(result: &GrowthResult) -> ProblemsJson<'_> {
    let mut problems = Vec::new();
    for (info, problem) in result.report.problems.iter().zip(&result.problems) {
        problems.push(ProblemJson {
            problem: &problem.problem,
            time_limit_ms: info.time_limit_ms,
            n_is: problem.measure,
            variable: problem.variable.as_deref(),
            solutions: problem.solutions.iter().map(solution_json).collect(),
        });
    }
    ProblemsJson { problems }
}

impl HasRuns for GrowthResult {
    fn report(&self) -> &Report {
        &self.report
    }

    fn json(&self) -> impl Serialize {
        let (ok, errors) = (self.is_as_expected(), &self.report.errors);
        ResultJson { schema: SCHEMA, ok, errors, problems: problems_json(self) }
    }

    fn conclusion(&self) -> impl Serialize {
        problems_json(self)
    }

    fn notes(&self) -> Vec<Note> {
        let mut notes = Vec::new();
        for problem in &self.problems {
            let note = |kind, text, figure| Note { problem: problem.problem.clone(), kind, text, figure };
            notes.push(note("growth", meaning_of_n(problem), None));
            for growth in &problem.solutions {
                let kind = if growth.is_surprise() { "warning" } else { "growth" };
                let chart = Plot::of(growth).map(Chart::of).map(Figure::Growth);
                notes.push(note(kind, format!("{}: {growth}", growth.short_name), chart));
            }
        }
        notes
    }
}
