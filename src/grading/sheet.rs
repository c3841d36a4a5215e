//! Reading a table as a person or a spreadsheet has saved it: a roster, a gradebook or the overrides.
//!
//! The cells are split here, since the `csv` crate runs past a quote that is not closed, and does not see a quote
//! that follows a space.

use std::path::Path;

use anyhow::{Context, Result, bail};
use unicode_normalization::UnicodeNormalization;

use super::names::{joined, words};
use crate::encoding;
use crate::files::{self, shown};

/// Where the titles do not tell them apart, the last counts, so that a list of one column may have commas in it.
const DELIMITERS: [char; 4] = ['|', ',', ';', '\t'];
/// The titles are looked for among this many rows.
const TITLE_ROWS: usize = 20;

/// A row that has something in it.
#[derive(Clone, Default)]
pub struct Line {
    /// The line of the file on which the row begins.
    pub number: usize,
    pub cells: Vec<String>,
}

pub struct Sheet {
    /// A list of one column counts as separated by commas.
    pub delimiter: char,
    /// The headings that stand above the table.
    pub above: Vec<Line>,
    pub titles: Line,
    pub rows: Vec<Line>,
}

/// Returns a file's text, and whether it began with a byte order mark.
pub fn read_text(path: &Path) -> Result<(String, bool)> {
    let bytes = files::read_bounded(path, files::TEXT_LIMIT)?;
    let has_bom = encoding::has_bom(&bytes);
    let text = String::from_utf8(encoding::clean(bytes)).ok().filter(|text| !text.contains('\0'));
    let text = text.with_context(|| {
        format!(
            "{} is not a CSV file in UTF-8; if it is the right file, save it as \"CSV UTF-8\"",
            shown(path)
        )
    })?;
    Ok((text, has_bom))
}

/// Reduces a title to its words, so that `First name`, `first_name` and `FirstName` are one.
pub fn title_key(title: &str) -> String {
    joined(&words(title))
}

/// Composes accents, and leaves single spaces between words and no marks of direction.
pub fn tidy(text: &str) -> String {
    let is_stray =
        |c: &char| matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}');
    let text: String = text.nfc().filter(|c| !is_stray(c)).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Line {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    /// The number of cells that are not blank.
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }

    /// The number of cells, up to the last that is not blank.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }

    /// Finds the column that has one of these keys as its title.
    pub fn find(&self, keys: &[&str]) -> Option<usize> {
        self.cells.iter().position(|title| keys.contains(&title_key(title).as_str()))
    }

    /// Whether the row can be a heading or a remark above the `titles`, and so is no part of the table.
    fn is_heading_of(&self, titles: &Line, lines: &[Line]) -> bool {
        let between = lines.iter().filter(|line| (self.number..titles.number).contains(&line.number));
        let is_set_apart = between.count() < titles.number - self.number;
        self.filled() == 1 || is_set_apart || self.cell(0).starts_with('#') || self.cell(0).ends_with(':')
    }

    fn has_space_after_delimiter(&self) -> bool {
        self.cells.iter().skip(1).any(|cell| cell.starts_with(' ') && !cell.trim().is_empty())
    }
}

impl Sheet {
    /// Finds the delimiter and the titles, or returns none if no row has a title that the caller knows. `known` counts
    /// those in a row, and is given the row below it too.
    pub fn parse(text: &str, known: impl Fn(&Line, &Line) -> usize) -> Result<Option<Self>> {
        let readings = DELIMITERS.into_iter().filter_map(|delimiter| {
            let head: Vec<_> = Rows::of(text, delimiter).map_while(Result::ok).take(TITLE_ROWS).collect();
            let (place, count) = find_titles(&head, &known)?;
            Some(((count, head[place].cells.len()), delimiter, place))
        });
        let Some((_, delimiter, place)) = readings.max_by_key(|(fit, ..)| *fit) else { return Ok(None) };

        let mut above = Rows::of(text, delimiter).collect::<Result<Vec<_>>>()?;
        let mut rows = above.split_off(place);
        let titles = rows.remove(0);
        log::debug!("The titles are on line {}, and {delimiter:?} separates them.", titles.number);
        if let Some(line) = above.iter().find(|line| !line.is_heading_of(&titles, &above)) {
            bail!(
                "line {} stands above the titles, which are on line {}; move it below them, or remove it",
                line.number,
                titles.number
            );
        }
        rows.retain(|row| row.cells != titles.cells);
        for row in rows.iter().filter(|row| row.cells.len() > titles.cells.len()) {
            // In `Lee, Ann,7,` the last cell is blank, and yet the others have slipped.
            let has_slipped = row.has_space_after_delimiter() && !titles.has_space_after_delimiter();
            if row.width() > titles.cells.len() || has_slipped {
                bail!(
                    "line {} has more cells than there are titles; put a cell that has `{delimiter}` in it in quotes",
                    row.number
                );
            }
        }
        let delimiter = if titles.cells.len() == 1 { ',' } else { delimiter };
        Ok(Some(Self { delimiter, above, titles, rows }))
    }
}

/// Returns the place of the titles, and how many of them are known. They are the first row with a known title,
/// unless that row is a heading over a row with more.
fn find_titles(head: &[Line], known: impl Fn(&Line, &Line) -> usize) -> Option<(usize, usize)> {
    let mut found: Option<(usize, usize)> = None;
    for (place, line) in head.iter().enumerate() {
        let count = known(line, head.get(place + 1).unwrap_or(&Line::default()));
        let is_better =
            |(earlier, most): (usize, usize)| count > most && head[earlier].is_heading_of(line, head);
        if found.map_or(count > 0, is_better) {
            found = Some((place, count));
        }
    }
    found
}

/// The rows of a text that are not blank.
struct Rows<'a> {
    rest: &'a str,
    delimiter: char,
    line: usize,
}

impl<'a> Rows<'a> {
    fn of(text: &'a str, delimiter: char) -> Self {
        Self { rest: text, delimiter, line: 1 }
    }

    fn row(&mut self) -> Result<Line> {
        let mut row = Line { number: self.line, cells: Vec::new() };
        loop {
            let cell = self.cell()?;
            self.line += cell.matches('\n').count();
            row.cells.push(cell);
            let Some(rest) = self.rest.strip_prefix(self.delimiter) else { break };
            self.rest = rest;
        }
        self.rest = self.rest.get(1..).unwrap_or_default();
        self.line += 1;
        Ok(row)
    }

    fn cell(&mut self) -> Result<String> {
        let ends = [self.delimiter, '\n'];
        if let Some(quoted) = self.rest.trim_start_matches(' ').strip_prefix('"') {
            let inside =
                closing_quote(quoted).map(|end| (&quoted[..end], quoted[end + 1..].trim_start_matches(' ')));
            match inside {
                Some((inside, rest)) if rest.is_empty() || rest.starts_with(ends) => {
                    self.rest = rest;
                    return Ok(inside.replace("\"\"", "\""));
                }
                // The quotes are part of the text, as in `"Bo" Kim`.
                Some((inside, _)) if !inside.contains(ends) => {}
                _ => bail!("line {} has a quote that is not closed", self.line),
            }
        }
        let (cell, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(cell.into())
    }
}

/// Finds the first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + text[from..].find('"')?;
        if !text[at + 1..].starts_with('"') {
            return Some(at);
        }
        from = at + 2;
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.rest.is_empty() {
            match self.row() {
                Ok(row) if row.filled() == 0 => {}
                row => return Some(row),
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prop_assert_eq, proptest, sample::select, strategy::Strategy};

    use super::*;
    use crate::model::testing::seeded;

    fn parse(text: &str) -> Result<Sheet> {
        Ok(Sheet::parse(text, |titles, _| titles.find(&["name"]).map_or(0, |_| 1))?.unwrap())
    }

    #[test]
    fn whatever_a_csv_writer_writes_is_read_back() {
        let row = vec("[a ,;\t\"\n木]{0,5}", 2).prop_map(|cells| [vec!["x".to_owned()], cells].concat());
        proptest!(seeded(300), |(rows in vec(row, 0..4), delimiter in select(b",;\t".to_vec()))| {
            let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
            writer.write_record(["name", "b", "c"]).unwrap();
            rows.iter().try_for_each(|row| writer.write_record(row)).unwrap();
            let sheet = parse(&String::from_utf8(writer.into_inner().unwrap()).unwrap()).unwrap();
            prop_assert_eq!(Vec::from_iter(sheet.rows.into_iter().map(|row| row.cells)), rows);
        });
    }

    #[test]
    fn a_row_that_cannot_be_read_is_named_by_its_line() {
        for (text, fault) in [
            ("name,id\n\"Ann,1\nBo,2\n", "line 2 has a quote that is not closed"),
            ("name,id\n\n\"Lee, Ann,1\n\"Kim, Bo\",2\n", "line 3 has a quote that is not closed"),
            ("name,id\n\"A\nB\",1\nLee,Ann,7\n", "line 4 has more cells"),
            ("name,id,note\nLee, Ann,7,\n", "line 2 has more cells"),
            ("Ann,1\nname,id\nZoe,2\n", "line 1 stands above the titles"),
        ] {
            let error = parse(text).err().unwrap().to_string();
            assert!(error.starts_with(fault), "{error}");
        }
    }
}
