//! What `list` and `show` show.

use anyhow::Result;

use crate::commands::browse::{ListedProblem, Listing};
use crate::files;
use crate::formats::statement::ShownProblem;
use crate::model::Problem;
use crate::model::task::{Pipes, Task};
use crate::report::console::{self, Console};
use crate::report::doc::{BOLD, DIM, Doc, PLAIN};
use crate::report::markdown;
use crate::report::result::{ExitStatus, Show};
use crate::text::{counted, first_lines, visible, width};
use crate::units::{KIB, show_duration, show_millis, show_score, show_size};

const COLUMNS: [&str; 6] = ["problem", "tests", "solutions", "time", "memory", "title"];
const SAMPLE_LINES: usize = 40;

impl Show for Listing {
    fn show(&self, console: &mut Console) -> Result<()> {
        if !self.problems.is_empty() || !self.errors.is_empty() {
            console.print(&table(&self.problems));
        } else if console.is_for_people() {
            console.note("there are no problems yet; `judge new ID` makes one");
        }
        console.errors(&self.errors);
        Ok(())
    }

    fn exit(&self) -> ExitStatus {
        ExitStatus::of(true, &self.errors)
    }
}

fn table(problems: &[ListedProblem]) -> Doc {
    let mut rows = vec![COLUMNS.map(String::from)];
    for problem in problems {
        rows.push([
            problem.id.clone(),
            problem.tests.to_string(),
            problem.solutions.len().to_string(),
            problem.time_limit_ms.map_or("derived".into(), |limit| show_millis(limit as f64)),
            show_size(problem.memory_limit_kib * KIB),
            problem.title.clone().unwrap_or_default(),
        ]);
    }
    let mut widths = [0; COLUMNS.len()];
    for row in &rows {
        for (widest, cell) in widths.iter_mut().zip(row) {
            *widest = width(&visible(cell)).max(*widest);
        }
    }

    let mut doc = Doc::default();
    for (index, row) in rows.iter().enumerate() {
        for (column, cell) in row.iter().enumerate() {
            let style = match (index, column) {
                (0, _) => DIM,
                (_, 0) => BOLD,
                _ => PLAIN,
            };
            doc.padded(style, cell, widths[column] + 2);
        }
        doc.end();
    }
    doc
}

impl Show for ShownProblem {
    fn show(&self, console: &mut Console) -> Result<()> {
        let description = &self.problem.description;
        let mut doc = Doc::default();
        let title = description.title.as_deref().unwrap_or_default();
        doc.add(BOLD, &self.problem.id).spaces(2).add(BOLD, title).end();
        doc.add(DIM, facts(&self.problem).join(" · ")).end();
        if let Some(origin) = &description.origin {
            doc.add(DIM, origin).end();
        }
        doc.end();

        if let Some(text) = &self.statement {
            markdown::render(&mut doc, text, console::screen().columns.unwrap_or(80).min(100) - 1);
        } else {
            doc.add(DIM, "There is no statement.").end().end();
        }

        for sample in &self.samples {
            doc.add(BOLD, &sample.name).end();
            for (title, text) in
                [("input", &sample.input), ("output", &sample.answer), ("dialogue", &sample.dialogue)]
            {
                if let Some(text) = text {
                    let lines = first_lines(text, SAMPLE_LINES);
                    doc.spaces(2).add(DIM, title).end().lines("  │ ", PLAIN, &lines);
                }
            }
        }
        console.print(&doc);
        Ok(())
    }
}

fn facts(problem: &Problem) -> Vec<String> {
    let time = match problem.derived_limit {
        Some(_) => "time limit derived".into(),
        None => show_duration(problem.limits.time),
    };
    let mut facts = vec![time, show_size(problem.limits.memory), counted(problem.tests.len(), "test")];
    let checker = (!problem.checkers.is_empty()).then(|| "has a checker".to_owned());
    match &problem.task {
        Task::Batch(streams) => {
            facts.extend(checker);
            facts.extend(streams.input_file.iter().map(|name| format!("reads {name}")));
            facts.extend(streams.output_file.iter().map(|name| format!("writes {name}")));
        }
        Task::Interactive(_) => {
            facts.push("interactive".into());
            facts.extend(checker);
        }
        Task::Replayed => facts.push("interactive, with no interactor".into()),
        Task::Communication(task) => {
            let pipes = if task.pipes == Pipes::Named { "named pipes" } else { "stdin and stdout" };
            let plural = if task.processes == 1 { "" } else { "es" };
            facts.push(format!("{} process{plural} with a manager, through {pipes}", task.processes));
        }
        Task::TwoSteps => facts.push("run in two steps".into()),
        Task::OutputOnly => facts.push("output only".into()),
    }
    facts.extend(problem.objective.map(|objective| objective.to_string()));
    if let Some(graders) = problem.provided.graders.as_ref().filter(|graders| !graders.mains.is_empty()) {
        let names: Vec<_> = graders.mains.iter().map(|path| files::name(path)).collect();
        facts.push(format!("built with {}", names.join(" or ")));
    }

    for group in &problem.groups {
        if let Some(points) = group.max_points
            && points > 0.0
            && !group.name.is_empty()
            && problem.scoring.has_points()
        {
            facts.push(format!("{} {} points", group.name, show_score(points)));
        }
    }
    facts
}
