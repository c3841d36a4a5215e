//! A class's marks as `marks.js` reads them.

use serde::Serialize;

use crate::grading::marks::needs_look;
use crate::model::class::{Assignment, Class, Student, Work, number_in};
use crate::report::words::marks::Unmarked;
use crate::text::{printable, visible};
use crate::units::show_score;

#[derive(Serialize)]
pub struct Marks {
    problems: Vec<Column>,
    students: Vec<Row>,
}

#[derive(Serialize)]
struct Column {
    id: String,
    worth: Option<f64>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    total: Cell,
    work: Vec<Cell>,
    notes: String,
    needs_look: bool,
}

#[derive(Serialize)]
struct Cell {
    mark: Option<f64>,
    is_teachers: bool,
    /// The label of the run that the cell opens.
    run: Option<String>,
    /// This says how the mark came about, or why there is none.
    origin: String,
}

impl Marks {
    pub fn of(class: &Class) -> Self {
        let column = |problem: &Assignment| Column { id: visible(&problem.id), worth: problem.worth };
        Self {
            problems: class.problems.iter().map(column).collect(),
            students: class.students.iter().map(|student| row(student, &class.problems)).collect(),
        }
    }
}

fn row(student: &Student, problems: &[Assignment]) -> Row {
    let mut notes: Vec<_> = student.notes.iter().map(|note| visible(&note.text)).collect();
    let mut cells = Vec::new();
    for (work, problem) in student.work.iter().zip(problems) {
        let (cell, id) = (cell(student, work), visible(&problem.id));
        // Every other empty mark has a note already.
        notes.extend(work.entered.as_ref().map(|_| format!("{id}: {}", cell.origin)));
        notes.extend(
            work.comment.as_ref().map(|comment| format!("your comment on {id}: {}", printable(comment))),
        );
        cells.push(cell);
    }
    notes.extend(student.comment.as_ref().map(|comment| format!("your comment: {}", printable(comment))));

    let is_teachers = student.edits.total.as_deref().and_then(number_in).is_some();
    let origin = match student.total {
        None => "there is no total while a mark is empty",
        Some(_) if is_teachers => "you set this total",
        Some(_) => "the sum of the marks",
    };
    Row {
        name: visible(&student.name),
        total: Cell { mark: student.total, is_teachers, run: None, origin: origin.into() },
        work: cells,
        notes: notes.join("; "),
        needs_look: needs_look(student, problems),
    }
}

fn cell(student: &Student, work: &Work) -> Cell {
    let run = work.solution.as_ref().or(work.candidates.first());
    let origin = match (Unmarked::of(student, work), run.zip(work.verdict)) {
        (Some(reason), _) => format!("no mark, since {}", reason.for_teacher()),
        _ if work.entered.is_some() => match work.earned() {
            Some(earned) => format!("you set this mark, and the program earns {}", show_score(earned)),
            None => "you set this mark".into(),
        },
        (None, Some((label, verdict))) => format!("{}: {verdict}", visible(student.path_in(label))),
        (None, None) => "no program".into(),
    };
    Cell {
        mark: work.mark,
        is_teachers: work.entered.is_some() && work.mark.is_some(),
        run: run.map(visible),
        origin,
    }
}
