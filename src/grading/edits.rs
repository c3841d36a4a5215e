//! Reading back what the teacher has changed in a gradebook.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::marks::{self, RunIndex};
use crate::model::class::{Assignment, Class, Row, Student, number_in};
use crate::model::results::Run;
use crate::text::visible;
use crate::units::show_score;
use crate::{encoding, files};

pub const GRADEBOOK: &str = "gradebook.csv";

/// Reduces a name to what survives when it is written to a gradebook and a spreadsheet saves that.
fn plain(text: &str) -> String {
    let text = visible(text).replace(';', ",");
    let text = text.trim().trim_start_matches('\'');
    text.parse::<u64>().map_or(text.into(), |number| number.to_string())
}

/// Makes the class agree with its gradebook.
pub fn read(path: &Path, class: &mut Class, runs: &[Run]) -> Result<()> {
    let bytes = encoding::clean(files::read_bounded(path, files::TEXT_LIMIT)?);
    let text = String::from_utf8(bytes).ok().context("it is not in UTF-8")?;
    let rows = b",;\t".iter().find_map(|&delimiter| parse(&text, delimiter, class));
    let rows = rows.context("its first line has no title `student`")?;

    for student in &mut class.students {
        student.edits.own_cells.clear();
    }
    enter_rows(class, rows, &marks::index(runs));
    Ok(())
}

/// Refuses a mistyped mark or total, which would else count as nothing, or as far too much.
pub fn check(class: &Class) -> Result<()> {
    let whole = class.problems.iter().map(|problem| problem.worth).sum();
    for student in &class.students {
        let cells = student.work.iter().zip(&class.problems);
        let marks = cells
            .filter_map(|(work, problem)| Some((&*problem.id, &work.entered.as_ref()?.text, problem.worth)));
        let total = student.edits.total.as_ref().map(|text| ("total", text, whole));
        for (column, text, worth) in marks.chain(total).filter(|(_, text, _)| !text.is_empty()) {
            let fault = match (number_in(text), worth) {
                (None, _) => "is not a number".into(),
                (Some(mark), Some(worth)) if mark > marks::rounded(worth) => {
                    format!("is more than the {} that can be earned", show_score(worth))
                }
                _ => continue,
            };
            bail!(
                "`{text}`, which {} has under `{column}`, {fault}; correct it, and put remarks under `notes`",
                student.name
            );
        }
    }
    Ok(())
}

/// Gives each row to the student whose name it has. The others are the teacher's own.
pub fn enter_rows(class: &mut Class, rows: Vec<Row>, runs: &RunIndex) {
    let mut by_name = HashMap::<_, VecDeque<_>>::new();
    for student in &mut class.students {
        by_name.entry(plain(&student.name)).or_default().push_back(student);
    }
    class.own_rows.clear();
    for row in rows {
        match by_name.get_mut(&plain(&row.name)).and_then(VecDeque::pop_front) {
            Some(student) => enter(row, student, &class.problems, runs),
            None => class.own_rows.push(row),
        }
    }
}

fn enter(row: Row, student: &mut Student, problems: &[Assignment], runs: &RunIndex) {
    if let Some(notes) = row.notes {
        let ours = student.notes.iter().map(|note| plain(&note.text));
        let rest = ours.fold(plain(&notes), |rest, note| rest.replacen(&note, "", 1));
        let pieces: Vec<_> = rest.split('|').map(str::trim).filter(|piece| !piece.is_empty()).collect();
        student.edits.remark = pieces.join(" | ");
    }
    student.edits.own_cells = row.own_cells;

    marks::reopen(student, problems, runs);
    let earlier_sum = marks::sum_of(student);
    for (work, problem) in student.work.iter_mut().zip(problems) {
        if let Some(cell) = row.marks.get(&problem.id) {
            work.enter(cell);
        }
    }
    if let Some(total) = row.total {
        // Whoever changes a mark may leave the total as it was.
        let is_sum =
            [earlier_sum, marks::sum_of(student)].map(Some).contains(&number_in(&total).map(marks::rounded));
        student.edits.total = Some(total).filter(|total| !is_sum && !total.trim().is_empty());
    }
    marks::sum_up(student, problems, runs);
}

/// Reads the rows, and gives the class the teacher's own columns. Columns are known by their titles, since they may
/// have been moved.
fn parse(text: &str, delimiter: u8, class: &mut Class) -> Option<Vec<Row>> {
    let records = super::roster::records(text, delimiter).ok()?;
    let (titles, records) = records.split_first()?;
    let title = |column| titles.get(column).unwrap_or_default();

    let width = records.iter().map(|record| record.len()).fold(titles.len(), usize::max);
    let mut own: Vec<_> = (0..width).collect();
    let mut claim = |wanted: &str| {
        let place = own.iter().position(|&column| plain(title(column)) == plain(wanted))?;
        Some(own.remove(place))
    };
    let name = claim("student")?;
    let marks: Vec<_> =
        class.problems.iter().filter_map(|problem| Some((&problem.id, claim(&problem.id)?))).collect();
    let (total, notes) = (claim("total"), claim("notes"));

    let mut rows = Vec::new();
    for record in records.iter().filter(|record| record.iter().any(|cell| !cell.trim().is_empty())) {
        let cell = |column: usize| record.get(column).unwrap_or_default().to_owned();
        rows.push(Row {
            name: cell(name),
            marks: marks.iter().map(|&(id, column)| (id.clone(), cell(column))).collect(),
            total: total.map(cell),
            notes: notes.map(cell),
            own_cells: own.iter().map(|&column| cell(column)).collect(),
        });
    }
    class.own_columns = own.iter().map(|&column| title(column).into()).collect();
    Some(rows)
}
