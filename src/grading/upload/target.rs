//! Which column of the roster takes the totals, and what they are out of there.

use anyhow::{Context, Result, bail};

use crate::grading::roster::{Roster, System, moodle};
use crate::grading::sheet::title_key;
use crate::model::class::number_in;
use crate::text::did_you_mean;

const POINTS_SIGNS: [&str; 2] = ["[Total Pts:", "Points Grade"];

/// Returns the name of the assignment in a title such as Canvas's `HW 1 (512)`.
fn canvas_assignment(title: &str) -> Option<&str> {
    let (name, id) = title.strip_suffix(')')?.rsplit_once('(')?;
    id.parse::<u64>().ok().map(|_| name)
}

/// Returns a title without the id or the points that a course system has put after the assignment's name.
fn short_title(title: &str) -> &str {
    let ends = POINTS_SIGNS.iter().filter_map(|sign| title.find(sign));
    canvas_assignment(title).unwrap_or(&title[..ends.min().unwrap_or(title.len())])
}

/// Lists the columns that can take marks.
fn choices(roster: &Roster) -> Vec<usize> {
    let Roster { sheet, columns, .. } = roster;
    let is_open = |column: &usize| {
        let is_students = [&columns.name, &columns.ids, &columns.groups].iter().any(|it| it.contains(column));
        let title = sheet.titles.cell(*column);
        match &columns.system {
            System::Moodle(worksheet) if worksheet.grade.is_some() => worksheet.grade == Some(*column),
            System::Canvas { points } => {
                let points = points.map_or("", |place| sheet.rows[place].cell(*column));
                let is_read_only = points.contains(['(', '（']);
                // A column that the teacher has added with its points becomes a new assignment.
                !is_read_only && (canvas_assignment(title).is_some() || canvas_number(points).is_some())
            }
            _ => !is_students && !title.is_empty(),
        }
    };
    (0..sheet.titles.width()).filter(is_open).collect()
}

fn titles(roster: &Roster, columns: &[usize]) -> String {
    Vec::from_iter(columns.iter().map(|&column| format!("`{}`", roster.sheet.titles.cell(column)))).join(", ")
}

/// Finds the column that the teacher calls `name`.
pub fn named(roster: &Roster, name: &str) -> Result<usize> {
    let (choices, title) = (choices(roster), |column: usize| roster.sheet.titles.cell(column));
    let mut fitting = choices.clone();
    fitting.retain(|&it| [title(it), short_title(title(it))].map(title_key).contains(&title_key(name)));
    if let Some(&exact) = fitting.iter().find(|&&column| title(column) == name) {
        return Ok(exact);
    }
    match fitting[..] {
        [column] => Ok(column),
        [] if choices.is_empty() => {
            bail!("the roster has no column for marks; add one with the title `{name}`")
        }
        [] => bail!(
            "`{name}` is none of the roster's columns for marks, which are {}{}",
            titles(roster, &choices),
            did_you_mean(name, choices.iter().map(|&column| title(column)))
        ),
        _ => bail!(
            "`{name}` may be any of the roster's columns {}; give its whole title",
            titles(roster, &fitting)
        ),
    }
}

/// Why no column of a roster takes the totals unless the teacher names one.
pub enum Open {
    /// A column `total` is added to it.
    New,
    /// The teacher has to choose among these titles.
    Choice(String),
    /// It is a course system's, and has no column for marks.
    Lacking,
}

/// Finds the column that takes the totals if the teacher names none.
pub fn usual(roster: &Roster) -> Result<usize, Open> {
    match (&roster.columns.system, &choices(roster)[..]) {
        (System::Other, all) => {
            // Blackboard and Brightspace give an assignment's points in its title.
            let is_assignment = |column: &usize| {
                POINTS_SIGNS.iter().any(|sign| roster.sheet.titles.cell(*column).contains(sign))
            };
            let assignments = Vec::from_iter(all.iter().copied().filter(is_assignment));
            if assignments.is_empty() {
                return roster.sheet.titles.find(&["total"]).ok_or(Open::New);
            }
            Err(Open::Choice(titles(roster, &assignments)))
        }
        (_, []) => Err(Open::Lacking),
        (System::Moodle(worksheet), all) => worksheet.grade.ok_or_else(|| Open::Choice(titles(roster, all))),
        (_, &[only]) => Ok(only),
        (_, several) => Err(Open::Choice(titles(roster, several))),
    }
}

/// Reads a number of Canvas's. It has two decimals, so only the last separator is not one of thousands.
fn canvas_number(cell: &str) -> Option<f64> {
    let (whole, decimals) = cell.split_at(cell.rfind([',', '.']).unwrap_or(cell.len()));
    number_in(&(whole.replace(|c: char| c.is_whitespace() || ",.'\u{2019}".contains(c), "") + decimals))
}

/// Returns the most that the course system takes in a column, if the roster says so.
pub fn maximum(roster: &Roster, column: usize) -> Result<Option<f64>> {
    let Roster { sheet, columns, lines } = roster;
    let (cell, read): (_, fn(&str) -> Option<f64>) = match &columns.system {
        System::Moodle(worksheet) => {
            let students = sheet.rows.iter().zip(lines).filter(|(_, line)| line.is_some());
            let mut cells = students.filter_map(|(row, _)| Some(row.cell(worksheet.maximum?)));
            (cells.find(|cell| !cell.is_empty()), moodle::number)
        }
        System::Canvas { points } => (points.map(|place| sheet.rows[place].cell(column)), canvas_number),
        // Blackboard writes `[Total Pts: 10 Score]` in a title, and Brightspace `<Numeric MaxPoints:10>`.
        System::Other => {
            let title = sheet.titles.cell(column);
            let rest = ["[Total Pts:", "MaxPoints:"].iter().find_map(|sign| Some(title.split_once(sign)?.1));
            (rest.and_then(|rest| rest.trim_start().split([' ', ']', '>']).next()), number_in)
        }
    };
    let Some(cell) = cell.filter(|cell| !cell.is_empty()) else { return Ok(None) };
    let maximum = read(cell).with_context(|| {
        format!(
            "the assignment is graded out of `{}`, which is no number; \
             give it points in place of a scale, and grade with a new download of the roster",
            cell.replace('\n', ", ")
        )
    })?;
    Ok(Some(maximum).filter(|&maximum| maximum > 0.0))
}
