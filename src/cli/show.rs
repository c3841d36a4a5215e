//! `judge show`.

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::{one_problem, with_targets};
use crate::formats::statement;
use crate::model::Problem;
use crate::report::console::{self, Console};
use crate::report::doc::{BOLD, DIM, Doc, PLAIN};
use crate::report::markdown;
use crate::text::{counted, first_lines};
use crate::units::{show_duration, show_score, show_size};
use crate::{encoding, files};

const SAMPLES: usize = 10;
const SAMPLE_LINES: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// A problem's id, folder or package [default: the problem you are in]
    #[arg(add = targets_completer())]
    id: Option<String>,
}

pub fn main(args: &Args) -> Result<u8> {
    let doc = with_targets(args.id.as_slice(), |_, targets| describe(&one_problem(targets)?))?;
    let console = Console::new(false);
    console.print(&doc);
    console.finish().map(|()| 0)
}

fn facts(problem: &Problem) -> Vec<String> {
    let time = if problem.derived_limit.is_some() {
        "time limit derived".into()
    } else {
        show_duration(problem.limits.time)
    };
    let mut facts = vec![time, show_size(problem.limits.memory), counted(problem.tests.len(), "test")];
    facts.extend(problem.checkers.first().map(|_| "has a checker".into()));
    match &problem.task {
        crate::model::task::Task::Interactive(_) => facts.insert(3, "interactive".into()),
        crate::model::task::Task::Batch(streams) => {
            facts.extend(streams.input_file.iter().map(|name| format!("reads {name}")));
            facts.extend(streams.output_file.iter().map(|name| format!("writes {name}")));
        }
    }
    let scored = problem.groups.iter().filter(|group| problem.scoring.has_points() && !group.name.is_empty());
    facts.extend(scored.filter_map(|group| {
        Some(format!(
            "{} {} points",
            group.name,
            show_score(group.max_points.filter(|&points| points > 0.0)?)
        ))
    }));
    facts
}

fn describe(problem: &Problem) -> Result<Doc> {
    let mut doc = Doc::default();
    doc.add(BOLD, &problem.id)
        .spaces(2)
        .add(BOLD, problem.description.title.as_deref().unwrap_or_default())
        .end();
    doc.add(DIM, facts(problem).join(" · ")).end();
    problem.description.origin.iter().for_each(|origin| _ = doc.add(DIM, origin).end());
    doc.end();
    match statement::markdown(problem)? {
        Some(text) => markdown::render(&mut doc, &text, console::screen().columns.unwrap_or(80).min(100) - 1),
        None => _ = doc.add(DIM, "There is no statement.").end().end(),
    }
    let marked = problem.tests.iter().filter(|test| test.is_sample).count();
    let samples = problem
        .tests
        .iter()
        .filter(|test| test.is_sample || marked == 0 && !problem.tests_folder().is_none());
    for test in samples.take(if marked == 0 { 1 } else { SAMPLES }) {
        doc.add(BOLD, &test.name).end();
        for (title, path) in [("input", &test.input), ("output", &test.answer)] {
            let Some(path) = path else { continue };
            let text = first_lines(&encoding::clean(files::read_head(path, 16 * 1024)?), SAMPLE_LINES);
            doc.spaces(2).add(DIM, title).end().lines("  │ ", PLAIN, &text);
        }
    }
    Ok(doc)
}
