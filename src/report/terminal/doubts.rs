//! The students of a grading whom the teacher should look at.

use std::collections::HashMap;
use std::path::Path;

use super::upload::merge_command;
use crate::files::shown;
use crate::grading::marks::needs_look;
use crate::grading::overrides::OVERRIDES;
use crate::model::class::{Class, Student, Work};
use crate::report::doc::{BOLD, DIM, Doc, PLAIN, WARY};
use crate::text::{counted, visible};

/// Whether a cell keeps the student's total empty.
pub fn is_left_empty(student: &Student, work: &Work) -> bool {
    work.mark.is_none() && student.total.is_none()
}

fn to_look_at(student: &Student) -> impl Iterator<Item = &str> {
    student.notes.iter().filter(|note| note.needs_look).map(|note| note.text.as_str())
}

pub fn write(doc: &mut Doc, class: &Class, folder: &Path) {
    let noted = class.students.iter().filter(|student| !student.notes.is_empty());
    let (urgent, others): (Vec<_>, Vec<_>) = noted.partition(|student| needs_look(student, &class.problems));
    if !urgent.is_empty() {
        doc.end().add(WARY.bold(), format!("{} to look at", counted(urgent.len(), "student"))).end();
        list(doc, &urgent);
    }
    left_empty(doc, class, folder);
    if !others.is_empty() {
        let more = if urgent.is_empty() { "student" } else { "more student" };
        doc.end().prose(0, DIM, &format!("the gradebook has notes on {}", counted(others.len(), more)));
    }
}

/// Writes a line for each note that students share, and one for the other notes of each student.
fn list(doc: &mut Doc, students: &[&Student]) {
    let mut names = HashMap::<_, Vec<_>>::new();
    for student in students {
        for note in to_look_at(student) {
            names.entry(note).or_default().push(student.name.as_str());
        }
    }
    for student in students {
        let (own, shared): (Vec<_>, Vec<_>) = to_look_at(student).partition(|note| names[note].len() == 1);
        if !own.is_empty() {
            doc.labelled(2, BOLD, &format!("{}:", student.name), &visible(own.join("; ")));
        }
        for note in shared.into_iter().filter(|note| names[note][0] == student.name) {
            // A name may have a comma in it.
            doc.prose(2, PLAIN, &visible(format!("{}: {note}", names[note].join("; "))));
        }
    }
}

fn left_empty(doc: &mut Doc, class: &Class, folder: &Path) {
    let cells =
        class.students.iter().flat_map(|student| student.work.iter().map(move |work| (student, work)));
    let empty: Vec<_> = cells.filter(|(student, work)| is_left_empty(student, work)).collect();
    if empty.is_empty() {
        return;
    }
    let (marks, verb) = (counted(empty.len(), "mark"), if empty.len() == 1 { "is" } else { "are" });
    doc.end().add(WARY.bold(), format!("{marks} {verb} left empty for you to decide")).end();
    let (file, command) = (shown(&folder.join(OVERRIDES)), merge_command(folder));
    doc.prose(
        2,
        PLAIN,
        &format!("add a line `student,problem,mark,comment` for each to {file}, and run `{command}`"),
    );
    if empty.iter().any(|(_, work)| work.candidates.len() > 1 && work.verdict.is_none()) {
        doc.prose(2, DIM, "where it is not clear which program counts, --take-best enters the best mark");
    }
}
