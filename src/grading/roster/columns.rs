//! What the titles of a roster say of its columns.

use std::collections::HashSet;

use super::moodle::Worksheet;
use crate::grading::names::words;
use crate::grading::sheet::{Line, Sheet, title_key};

const FULL_NAMES: [&str; 11] = [
    "fullname",
    "name",
    "student",
    "studentname",
    "displayname",
    "sortablename",
    "names",
    "vollstandigername",
    "nomcomplet",
    "nombrecompleto",
    "nomecompleto",
];
const FIRST_NAMES: [&str; 4] = ["firstname", "first", "givenname", "forename"];
const LAST_NAMES: [&str; 4] = ["lastname", "last", "surname", "familyname"];
/// A short title with one of these words stands over something that tells students apart.
const ID_WORDS: [&str; 11] =
    ["id", "identifier", "number", "username", "login", "email", "mail", "user", "userid", "sid", "account"];
/// With one of these words too, it stands over the id of something else.
const OTHER_THINGS: [&str; 10] =
    ["group", "team", "section", "course", "class", "submission", "assignment", "phone", "room", "root"];
const GROUPS: [&str; 9] =
    ["group", "groups", "team", "groupname", "teamname", "gruppe", "groupe", "grupo", "gruppo"];
const STATUSES: [&str; 4] = ["status", "statut", "estado", "stato"];
const GROUP_NUMBERS: [&str; 4] = ["groupnumber", "teamnumber", "groupid", "teamid"];

/// The course system that takes the roster back with marks in it.
pub enum System {
    Moodle(Worksheet),
    Canvas {
        /// The place of the row "Points Possible" among the rows.
        points: Option<usize>,
    },
    Other,
}

pub struct Columns {
    pub system: System,
    /// The columns that make up the name when they are joined.
    pub name: Vec<usize>,
    pub ids: Vec<usize>,
    /// The column with Canvas's number for each student.
    pub canvas_id: Option<usize>,
    pub groups: Vec<usize>,
}

fn is_id(title: &str) -> bool {
    let words = words(title);
    let has = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
    let is_value = title.contains(|c: char| c.is_numeric() || c == '@');
    words.len() <= 3 && has(&ID_WORDS) && !has(&OTHER_THINGS) && !is_value && words != ["github", "id"]
}

/// Counts the titles of a row that say who a student is. A cell that the row `below` repeats is no title.
pub fn count_known(titles: &Line, below: &Line) -> usize {
    let is_known = |&column: &usize| {
        let (title, key) = (titles.cell(column), title_key(titles.cell(column)));
        let is_name =
            [&FULL_NAMES[..], &FIRST_NAMES, &LAST_NAMES].iter().any(|it| it.contains(&key.as_str()));
        (is_name || is_id(title)) && title != below.cell(column)
    };
    (0..titles.cells.len()).filter(is_known).count() + usize::from(Worksheet::begins_at(titles, below))
}

impl Columns {
    /// Returns none if no column tells who a student is.
    pub fn of(sheet: &Sheet) -> Option<Self> {
        let titles = &sheet.titles;
        let mut columns = Self {
            system: System::Other,
            name: name_columns(titles),
            ids: (0..titles.cells.len()).filter(|&column| is_id(titles.cell(column))).collect(),
            canvas_id: titles.find(&["canvasuserid"]),
            groups: Vec::from_iter(titles.find(&GROUPS).or(titles.find(&GROUP_NUMBERS))),
        };
        let is_points = |row: &Line| row.cells.iter().any(|cell| title_key(cell) == "pointspossible");
        let points = sheet.rows.iter().position(is_points);

        if let Some(worksheet) = Worksheet::of(sheet) {
            log::debug!("The roster is a grading worksheet of Moodle's, since it numbers participants.");
            columns.complete(&worksheet, sheet);
            columns.system = System::Moodle(worksheet);
        } else if let Some(id) = titles.find(&["id"])
            && (points.is_some() || titles.find(&["sisloginid", "sisuserid"]).is_some())
        {
            log::debug!("The roster is a gradebook of Canvas's, since it has its points or its SIS ids.");
            (columns.system, columns.canvas_id) = (System::Canvas { points }, Some(id));
        } else if titles.find(&["githubusername"]).is_some()
            && let Some(identifier) = titles.find(&["identifier", "rosteridentifier"])
        {
            log::debug!("The roster is GitHub Classroom's, whose `name` is only that of a profile.");
            columns.name = vec![identifier];
        }
        (!columns.name.is_empty() || !columns.ids.is_empty()).then_some(columns)
    }

    /// Adds those columns of Moodle's worksheet that only their order explains.
    fn complete(&mut self, worksheet: &Worksheet, sheet: &Sheet) {
        let cells = |column: usize| sheet.rows.iter().map(move |row| row.cell(column));
        let before_grade = worksheet.grade.unwrap_or(sheet.titles.width());
        let address = (1..before_grade).find(|&column| cells(column).any(|cell| cell.contains('@')));
        let status = sheet.titles.find(&STATUSES);

        // In blind marking there are no names, and the status follows the identifier.
        let distinct: HashSet<_> = cells(1).collect();
        let has_names = match status {
            Some(status) => status > 1,
            None => {
                address.is_some() || (worksheet.grade != Some(2) && 2 * distinct.len() > sheet.rows.len())
            }
        };
        if self.name.is_empty() && worksheet.identifier == 0 && has_names {
            self.name = vec![1];
        }
        self.ids.retain(|&column| column != worksheet.identifier);
        self.ids.insert(0, worksheet.identifier);
        self.ids.extend(address.filter(|column| !self.ids.contains(column)));

        if self.groups.is_empty() && sheet.titles.find(&["grade"]).is_none() && worksheet.grade.is_some() {
            let status = status.unwrap_or(address.unwrap_or(usize::from(has_names)) + 1);
            self.groups = (status + 1..before_grade).collect();
        }
    }
}

fn name_columns(titles: &Line) -> Vec<usize> {
    // In `Student,Name`, the first is the student's number.
    let full = FULL_NAMES.iter().find_map(|&key| titles.find(&[key]));
    match (titles.find(&FIRST_NAMES), titles.find(&LAST_NAMES), full) {
        (Some(first), Some(last), _) => vec![first, last],
        (None, Some(last), Some(name)) if title_key(titles.cell(name)) == "name" => vec![name, last],
        (Some(first), None, Some(name)) if title_key(titles.cell(name)) == "name" => vec![first, name],
        (first, last, full) => Vec::from_iter(full.or(last).or(first)),
    }
}
