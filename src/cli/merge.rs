//! `judge merge`.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;

use super::flags::Output;
use crate::model::results::{Event, ProblemInfo};
use crate::report::console::Console;
use crate::report::doc::Doc;
use crate::report::runs;
use crate::workflow::shard;

#[derive(clap::Args)]
pub struct Args {
    /// The JSON of every shard, or one plain result to show in another format
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn main(args: &Args) -> Result<u8> {
    let console = Console::new(args.output.is_human());
    args.output.guard(&console, || {
        let mut report = shard::merge(&args.files)?;
        let mut places: HashMap<_, _> =
            report.problems.iter().map(|problem| problem.id.clone()).zip(0..).collect();
        console.expect_runs(report.runs.iter().map(|run| (&*run.problem, &*run.solution)));
        for run in &report.runs {
            // `problems` is optional in a result.
            let place = *places.entry(run.problem.clone()).or_insert_with_key(|id| {
                let (time_limit_ms, memory_limit_kib) = (run.time_limit_ms, run.memory_limit_kib);
                report.problems.push(ProblemInfo {
                    id: id.clone(),
                    tests: run.tests.len(),
                    time_limit_ms,
                    memory_limit_kib,
                    ..ProblemInfo::default()
                });
                report.problems.len() - 1
            });
            console.handle(Event::Judged(&report.problems[place], run));
        }
        report.errors.iter().for_each(|error| console.error(error));
        if args.output.is_human() {
            let mut doc = Doc::default();
            runs::summary(&mut doc, &report, None);
            console.print(&doc);
        }
        args.output.deliver(&console, &report, serde_json::json!({}), &[])?;
        Ok(report.exit_status())
    })
}
