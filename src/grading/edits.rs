//! Reading back what the teacher has changed in a gradebook.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use anyhow::{Context, Result, bail};
use unicode_normalization::UnicodeNormalization;

use super::marks::{self, RunIndex};
use super::sheet::{self, Line, Sheet, tidy, title_key};
use crate::files::shown;
use crate::model::class::{Assignment, Class, Row, Student, number_in};
use crate::model::results::Run;
use crate::text::visible;
use crate::units::show_score;

pub const GRADEBOOK: &str = "gradebook.csv";

/// Reduces a text to what survives when it is written to a gradebook and a spreadsheet saves that.
fn plain(text: &str) -> String {
    let text = visible(text.nfc().collect::<String>()).replace(';', ",").replace("\\u{a0}", " ");
    let text = text.trim().trim_start_matches('\'');
    text.parse::<u64>().map_or(text.into(), |number| number.to_string())
}

/// Reduces a student's name or id to what is the same however it is typed or saved. A gradebook may show an
/// invisible character as an escape such as `\u{200c}`, and both count as a space.
pub fn name_key(name: &str) -> String {
    let name = plain(name).replace(['\u{200c}', '\u{200d}'], " ").replace('\u{2019}', "'");
    let mut pieces = name.split("\\u{");
    let first = pieces.next();
    let others = pieces.map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest));
    tidy(&first.into_iter().chain(others).collect::<Vec<_>>().join(" ")).to_lowercase()
}

/// Makes the class agree with its gradebook.
pub fn read(path: &Path, class: &mut Class, runs: &[Run]) -> Result<()> {
    let (text, _) = sheet::read_text(path)?;
    let rows = parse(&text, class).with_context(|| shown(path))?;
    for student in &mut class.students {
        student.edits.own_cells.clear();
    }
    enter_rows(class, rows, &marks::index(runs));
    Ok(())
}

/// Reads a mark that the teacher has typed. The error ends a sentence that begins with the mark.
pub fn mark_in(text: &str, worth: Option<f64>) -> Result<f64, String> {
    let is_possible = |mark: f64| worth.is_none_or(|worth| mark <= marks::rounded(worth));
    let grouped = text
        .split_once([',', '.'])
        .filter(|(whole, rest)| (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3);
    if let Some((whole, rest)) = grouped
        && let Ok(large) = format!("{whole}{rest}").parse::<u32>()
        && (text.contains(',') || is_possible(large.into()))
    {
        return Err(format!("may mean {large} or {}", show_score(f64::from(large) / 1000.0)));
    }
    match (number_in(text), worth) {
        (None, _) => Err("is not a number".into()),
        (Some(mark), Some(worth)) if !is_possible(mark) => {
            Err(format!("is more than the {} that can be earned", show_score(worth)))
        }
        (Some(mark), _) => Ok(mark),
    }
}

/// What all the problems are worth together. It is none if one of them has no maximum.
pub fn whole_worth(problems: &[Assignment]) -> Option<f64> {
    problems.iter().map(|problem| problem.worth.map(marks::rounded)).sum::<Option<f64>>().map(marks::rounded)
}

/// Refuses a mistyped mark or total, which would else count as nothing, or as far too much.
pub fn check(class: &Class) -> Result<()> {
    let whole = whole_worth(&class.problems);
    for student in &class.students {
        let cells = student.work.iter().zip(&class.problems);
        let marks = cells
            .filter_map(|(work, problem)| Some((&*problem.id, &work.entered.as_ref()?.text, problem.worth)));
        let total = student.edits.total.as_ref().map(|text| ("total", text, whole));
        for (column, text, worth) in marks.chain(total).filter(|(_, text, _)| !text.is_empty()) {
            let Err(fault) = mark_in(text, worth) else { continue };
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
        by_name.entry(name_key(&student.name)).or_default().push_back(student);
    }
    class.own_rows.clear();
    for row in rows {
        match by_name.get_mut(&name_key(&row.name)).and_then(VecDeque::pop_front) {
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
    if let Some(cell) = row.total {
        let total = number_in(&cell);
        // Whoever changes a mark may leave the total as it was.
        if total.is_none() || total != student.total {
            let is_sum =
                total.is_some() && [earlier_sum, marks::sum_of(student)].contains(&total.map(marks::rounded));
            student.edits.total = Some(cell.trim().to_owned()).filter(|cell| !is_sum && !cell.is_empty());
        }
    }
    marks::sum_up(student, problems, runs);
}

/// Reads the rows, and gives the class the teacher's own columns. Columns are known by their titles, since they may
/// have been moved.
fn parse(text: &str, class: &mut Class) -> Result<Vec<Row>> {
    let known = |titles: &Line, _: &Line| titles.find(&["student"]).map_or(0, |_| titles.filled());
    let untitled = "its first line has no title `student`";
    let Sheet { titles, rows, .. } = Sheet::parse(text, known)?.context(untitled)?;

    let is_used = |&column: &usize| rows.iter().chain([&titles]).any(|row| !row.cell(column).is_empty());
    let mut own: Vec<_> = (0..titles.cells.len()).filter(is_used).collect();
    let mut claim = |wanted: &str| {
        let find =
            |key: fn(&str) -> String| own.iter().position(|&column| key(titles.cell(column)) == key(wanted));
        Some(own.remove(find(plain).or(find(title_key))?))
    };
    let name = claim("student").context(untitled)?;
    let marks: Vec<_> =
        class.problems.iter().filter_map(|problem| Some((&problem.id, claim(&problem.id)?))).collect();
    let (total, notes) = (claim("total"), claim("notes"));

    let read = |row: &Line| {
        let cell = |column: usize| row.cell(column).to_owned();
        Row {
            name: cell(name),
            marks: marks.iter().map(|&(id, column)| (id.clone(), cell(column))).collect(),
            total: total.map(cell),
            notes: notes.map(cell),
            own_cells: own.iter().map(|&column| cell(column)).collect(),
        }
    };
    let rows = rows.iter().map(read).collect();
    class.own_columns = own.iter().map(|&column| titles.cell(column).into()).collect();
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_that_may_have_a_separator_of_thousands_is_refused() {
        for (text, worth, wanted) in [
            ("7,5", 10.0, Ok(7.5)),
            ("3.333", 10.0, Ok(3.333)),
            ("0,125", 2000.0, Ok(0.125)),
            ("1,000", 10.0, Err("may mean 1000 or 1")),
            ("1.250", 2000.0, Err("may mean 1250 or 1.25")),
            ("1,234.5", 2000.0, Err("is not a number")),
        ] {
            assert_eq!(mark_in(text, Some(worth)), wanted.map_err(String::from));
        }
    }

    #[test]
    fn a_name_is_known_however_it_was_saved() {
        assert_eq!(name_key("Jose\u{301}\u{a0} O\u{2019}Neil"), name_key("josé o'neil"));
        assert_eq!(name_key("علی\u{200c}رضا"), name_key("علی\\u{200c}رضا"));
        assert_ne!(name_key("Ann Lee"), name_key("AnnLee"));
    }
}
