//! Moodle's grading worksheet, whose titles may be in any language.
//!
//! Its columns always come in this order, so their cells tell which is which where their titles do not. Those in
//! brackets may be missing: identifier, (name, ids, address), status, (group), (marker), grade, maximum grade or
//! scale, (workflow state), whether the grade can be changed, (the submission's date and text), the grade's date,
//! (feedback).

use std::collections::HashSet;

use crate::grading::sheet::{Line, Sheet, title_key};

const IDENTIFIERS: [&str; 4] = ["id", "identifier", "identifiant", "identificador"];
/// A school's own ids may begin with one of these words.
const NO_PARTICIPANTS: [&str; 5] = ["student", "user", "pupil", "team", "group"];
const GRADES: [&str; 5] = ["grade", "bewertung", "note", "calificacion", "valutazione"];
const MAXIMA: [&str; 3] = ["maximumgrade", "scale", "bestwertung"];
const NOES: [&str; 14] =
    ["no", "non", "nein", "nee", "nej", "nei", "ne", "nie", "nao", "ei", "nem", "нет", "いいえ", "否"];

pub struct Worksheet {
    pub identifier: usize,
    pub grade: Option<usize>,
    /// The column with the maximum grade, or with the steps of a scale.
    pub maximum: Option<usize>,
    pub feedback: Option<usize>,
    status: Option<usize>,
    submission_date: Option<usize>,
}

/// Splits an identifier such as `Participant 12` or `Teilnehmer/in12` into its word and its number.
pub fn participant(cell: &str) -> Option<(&str, &str)> {
    let (word, number) = cell.split_at(cell.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let word = word.trim_end();
    let is_word = word.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
        && !word.contains(|c: char| c.is_numeric() || ",;\t".contains(c))
        && (!word.is_ascii() || word.chars().filter(char::is_ascii_lowercase).count() >= 5)
        && !NO_PARTICIPANTS.contains(&title_key(word).as_str());
    (is_word && !number.is_empty() && !number.starts_with('0')).then_some((word, number))
}

/// Reads a number as Moodle writes it, which is without separators of thousands.
pub fn number(cell: &str) -> Option<f64> {
    cell.replace([',', '\u{66b}'], ".").parse().ok().filter(|number: &f64| number.is_finite())
}

impl Worksheet {
    /// Whether these are a worksheet's titles, to judge by the row below them.
    pub fn begins_at(titles: &Line, below: &Line) -> bool {
        titles.filled() > 1 && participant(titles.cell(0)).is_none() && participant(below.cell(0)).is_some()
    }

    pub fn of(sheet: &Sheet) -> Option<Self> {
        let titles = &sheet.titles;
        let identifier = titles.find(&IDENTIFIERS).unwrap_or(0);
        let cells =
            sheet.rows.iter().map(|row| (row, row.cell(identifier))).filter(|(_, cell)| !cell.is_empty());
        let (word, _) = cells.clone().find_map(|(_, cell)| participant(cell))?;
        let is_participant = |cell| participant(cell).is_some_and(|(other, _)| other == word);
        let rows: Vec<_> =
            cells.clone().filter(|(_, cell)| is_participant(cell)).map(|(row, _)| row).collect();
        let distinct: HashSet<_> = rows.iter().map(|row| row.cell(identifier)).collect();

        let maximum = titles.find(&MAXIMA).or_else(|| maximum_column(titles, &rows));
        // A list of the teacher's own may begin with `Tutorial 1` or `Seminar 2`, too.
        let is_titled = titles.find(&IDENTIFIERS).is_some() || word == "Participant";
        if 2 * distinct.len() < cells.count() || !(is_titled || maximum.is_some()) {
            return None;
        }
        let grade = titles.find(&GRADES).or(maximum.and_then(|column| column.checked_sub(1)));
        // The title of the grade's date ends in a bracket, as "Last modified (grade)" does.
        let last = titles.width().saturating_sub(1);
        let follows_date = maximum.is_some_and(|column| column + 2 < last)
            && titles.cell(last - 1).ends_with([')', '）'])
            && !titles.cell(last).ends_with([')', '）']);
        let is_english = titles.find(&["grade"]).is_some();
        let feedback = titles.find(&["feedbackcomments"]).or((follows_date && !is_english).then_some(last));
        let dates = maximum.into_iter().flat_map(|column| column + 1..=last);
        let dates = Vec::from_iter(dates.filter(|&column| titles.cell(column).ends_with([')', '）'])));
        let submission_date = dates.first().copied().filter(|_| dates.len() == 2);
        Some(Self { identifier, grade, maximum, feedback, status: titles.find(&["status"]), submission_date })
    }

    pub fn has_submitted(&self, row: &Line) -> bool {
        self.status.is_some_and(|column| row.cell(column).starts_with("Submitted"))
            || self.submission_date.is_some_and(|column| row.cell(column).contains(char::is_numeric))
    }

    /// Whether the row says that its grade cannot be changed.
    pub fn is_locked(&self, row: &Line) -> bool {
        let is_no = |column| NOES.contains(&title_key(row.cell(column)).as_str());
        self.maximum.is_some_and(|maximum| is_no(maximum + 1) || is_no(maximum + 2))
    }
}

/// Finds the column that has one number or one scale in every row, with grades before it and words after it.
fn maximum_column(titles: &Line, rows: &[&Line]) -> Option<usize> {
    (3..titles.width().saturating_sub(2)).rev().find(|&column| {
        let maximum = rows[0].cell(column);
        let is_grade = |cell: &str| match number(maximum) {
            Some(_) => cell.is_empty() || number(cell).is_some(),
            None => maximum.contains('\n') && maximum.contains(cell),
        };
        rows.iter().all(|row| {
            row.cell(column) == maximum
                && is_grade(row.cell(column - 1))
                && row.cell(column + 1).starts_with(char::is_alphabetic)
        })
    })
}
