//! The list of a class, as a spreadsheet or a course system saves it.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::names::words;
use crate::encoding;
use crate::files::{self, shown};
use crate::model::roster::Enrolled;

const FULL_NAMES: [&str; 7] =
    ["fullname", "name", "student", "studentname", "displayname", "sortablename", "names"];
const FIRST_NAMES: [&str; 4] = ["firstname", "first", "givenname", "forename"];
const LAST_NAMES: [&str; 4] = ["lastname", "last", "surname", "familyname"];
/// A title with one of these words stands over something that tells students apart.
const ID_WORDS: [&str; 9] =
    ["id", "identifier", "number", "username", "login", "email", "mail", "user", "userid"];
/// The line of titles is looked for among this many rows.
const TITLE_ROWS: usize = 20;

struct Columns {
    /// The columns that make up the name when they are joined.
    name: Vec<usize>,
    ids: Vec<usize>,
}

impl Columns {
    fn of(titles: &[String]) -> Option<Self> {
        let titles: Vec<_> = titles.iter().map(|title| words(title)).collect();
        let find = |known: &[&str]| titles.iter().position(|title| known.contains(&title.concat().as_str()));
        let is_id =
            |title: &[String]| title.len() <= 3 && title.iter().any(|word| ID_WORDS.contains(&word.as_str()));
        let ids: Vec<_> = (0..titles.len()).filter(|&column| is_id(&titles[column])).collect();
        let name = match (find(&FIRST_NAMES), find(&LAST_NAMES), find(&FULL_NAMES)) {
            (Some(first), Some(last), _) | (None, Some(last), Some(first)) => vec![first, last],
            (.., Some(full)) => vec![full],
            _ => vec![*ids.first()?],
        };
        Some(Self { name, ids })
    }
}

/// Splits a table that a person has saved, whose rows may differ in length.
pub(super) fn records(text: &str, delimiter: u8) -> csv::Result<Vec<csv::StringRecord>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(delimiter);
    reader.from_reader(text.as_bytes()).records().collect()
}

fn rows(text: &str, delimiter: u8) -> Result<Vec<Vec<String>>> {
    let mut rows = Vec::new();
    for record in records(text, delimiter)? {
        let cell =
            |cell: &str| cell.trim().trim_matches('"').split_whitespace().collect::<Vec<_>>().join(" ");
        let row: Vec<_> = record.iter().map(cell).collect();
        if row.iter().any(|cell| !cell.is_empty()) {
            rows.push(row);
        }
    }
    Ok(rows)
}

pub fn read(path: &Path) -> Result<Vec<Enrolled>> {
    let bytes = encoding::clean(files::read_bounded(path, files::TEXT_LIMIT)?);
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text =
        text.with_context(|| format!("{} is not text in UTF-8; save it as \"CSV UTF-8\"", shown(path)))?;
    let students = parse(&text).with_context(|| shown(path))?;
    if students.is_empty() {
        bail!("{} lists no student", shown(path));
    }
    Ok(students)
}

fn parse(text: &str) -> Result<Vec<Enrolled>> {
    // The line of titles is the one of which most is understood, whatever stands above it.
    let tables: Vec<_> = b",;\t|".iter().map(|&delimiter| rows(text, delimiter)).collect::<Result<_>>()?;
    let starts = tables.iter().flat_map(|rows| (0..rows.len().min(TITLE_ROWS)).map(|place| &rows[place..]));
    let readings = starts.filter_map(|rows| Some((Columns::of(&rows[0])?, &rows[0], &rows[1..])));
    let best = readings.min_by_key(|(columns, titles, _)| {
        let has_real_name = columns.name.iter().any(|column| !columns.ids.contains(column));
        Reverse((has_real_name, columns.ids.len() + columns.name.len(), titles.len()))
    });
    let Some((columns, titles, rows)) = best else {
        bail!(
            "no column is known; its first line needs a title such as `name`, or `first name` and `last name`, or `id`"
        );
    };

    let mut students = Vec::new();
    for row in rows.iter().filter(|row| *row != titles) {
        if row.iter().skip(titles.len()).any(|cell| !cell.is_empty()) && titles.len() > 1 {
            bail!(
                "the row \"{}\" has more cells than there are titles; put a name with a comma in quotes",
                row.join(",")
            );
        }
        let cells = |columns: &[usize]| -> Vec<_> {
            columns
                .iter()
                .filter_map(|&column| row.get(column))
                .filter(|cell| !cell.is_empty())
                .cloned()
                .collect()
        };
        let ids = cells(&columns.ids);
        // In a list of one column, a comma is part of the name.
        let name = if titles.len() == 1 { row.join(", ") } else { cells(&columns.name).join(" ") };
        let name = Some(name).filter(|name| !name.is_empty()).or(ids.first().cloned());
        // Canvas has a row for the points of each assignment.
        if let Some(name) = name.filter(|name| name != "Points Possible") {
            students.push(Enrolled { name, ids, ..Enrolled::default() });
        }
    }
    Ok(students)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn rosters_are_read_as_people_save_them() {
        for text in [
            "name,id\nAnn Lee,7\n",
            "sep=;\nCourse 101;;\n\nSurname;First name;ID number\nLee; Ann ;7\n;;\n",
            "ID\tFull Name\n7\t\"Ann\u{a0}Lee\"\n",
            "Student,ID,Section\n    Points Possible,,\nAnn Lee,7,B\n",
        ] {
            let students = parse(text).unwrap();
            let read: Vec<_> = students.iter().map(|it| (it.name.as_str(), it.ids.join(" "))).collect();
            assert_eq!(read, [("Ann Lee", "7".into())], "{text}");
        }
        assert!(parse("Ann Lee,7\n").is_err() && parse("name,id\nLee, Ann,7\n").is_err());
    }
}
