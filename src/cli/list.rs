//! `judge list`.

use anyhow::Result;
use serde_json::json;

use super::completions::targets_completer;
use super::flags::{PlainFormat, with_targets};
use crate::model::Problem;
use crate::model::results::SCHEMA;
use crate::report::console::Console;
use crate::report::doc::{BOLD, DIM, Doc, PLAIN};
use crate::report::json;
use crate::text::{visible, width};
use crate::units::{KIB, show_duration, show_size};

#[derive(clap::Args)]
pub struct Args {
    /// Problem ids, folders or packages [default: all]
    #[arg(value_name = "TARGET", add = targets_completer())]
    targets: Vec<String>,
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    format: PlainFormat,
}

pub fn main(args: &Args) -> Result<u8> {
    let console = Console::new(false);
    let workspace = super::flags::settings(&[])?.workspace.filter(|_| args.targets.is_empty());
    let is_empty = workspace
        .as_ref()
        .map(|workspace| crate::walk::children(&workspace.problems))
        .transpose()?
        .is_some_and(|found| found.is_empty());
    let words =
        workspace.map_or(args.targets.clone(), |workspace| vec![workspace.root.display().to_string()]);
    let targets = if is_empty { Default::default() } else { with_targets(&words, |_, targets| Ok(targets))? };
    match args.format {
        PlainFormat::Human if is_empty => console.note("there are no problems yet; `judge new ID` makes one"),
        PlainFormat::Human => console.print(&table(&targets.problems)),
        PlainFormat::Json => {
            let problems: Vec<_> = targets.problems.iter().map(as_json).collect();
            console.print_bytes(&json(
                &json!({"schema": SCHEMA, "errors": targets.errors, "problems": problems}),
            )?);
        }
    }
    targets.errors.iter().for_each(|error| console.error(error));
    console.finish().map(|()| if targets.errors.is_empty() { 0 } else { super::TROUBLE })
}

fn as_json(problem: &Problem) -> serde_json::Value {
    json!({
        "id": problem.id,
        "title": problem.description.title,
        "format": problem.description.format,
        "tests": problem.tests.len(),
        "time_limit_ms": problem.derived_limit.is_none().then_some(problem.limits.time.as_millis() as u64),
        "memory_limit_kib": problem.limits.memory / KIB,
        "max_score": problem.scoring.max(),
        "solutions": problem.solutions.iter().map(|solution| &solution.label).collect::<Vec<_>>(),
    })
}

fn table(problems: &[Problem]) -> Doc {
    let row = |problem: &Problem| {
        let time = if problem.derived_limit.is_some() {
            "derived".into()
        } else {
            show_duration(problem.limits.time)
        };
        let counts = [problem.tests.len(), problem.solutions.len()].map(|count| count.to_string());
        let [tests, solutions] = counts;
        [
            problem.id.clone(),
            tests,
            solutions,
            time,
            show_size(problem.limits.memory),
            problem.description.title.clone().unwrap_or_default(),
        ]
    };
    let head = ["problem", "tests", "solutions", "time", "memory", "title"].map(String::from);
    let rows: Vec<_> = [head].into_iter().chain(problems.iter().map(row)).collect();
    let widths: Vec<_> = (0..rows[0].len())
        .map(|column| rows.iter().map(|row| width(&visible(&row[column]))).max().unwrap_or(0))
        .collect();
    let mut doc = Doc::default();
    for (index, row) in rows.iter().enumerate() {
        for (column, cell) in row.iter().enumerate() {
            doc.padded(
                if index == 0 {
                    DIM
                } else if column == 0 {
                    BOLD
                } else {
                    PLAIN
                },
                cell,
                widths[column] + 2,
            );
        }
        doc.end();
    }
    doc
}
