//! `upload.csv`: the roster with the totals filled in, as its course system takes it back.
//!
//! A cell that gets no total stays as it was, since Canvas takes an emptied cell for a grade to remove. `target`
//! finds the column.

mod target;

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};
use serde::Serialize;

use super::edits::whole_worth;
use super::marks::rounded;
use super::owners;
use super::roster::{Roster, System};
use super::sheet::{Line, Sheet, title_key};
use crate::model::class::{Class, Student, number_in};
use crate::model::roster::RosterFile;
use crate::units::show_score;
use target::Open;

pub const UPLOAD: &str = "upload.csv";
/// Canvas has these for a student who is excused, and for one to whom the assignment does not apply.
const EXEMPT: [&str; 2] = ["EX", "N/A"];
const CANVAS_IDS: [&str; 4] = ["id", "sisuserid", "sisloginid", "integrationid"];

#[derive(Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Upload {
    Filled(Filled),
    /// The teacher has to choose among these columns.
    NeedsColumn {
        choices: String,
    },
    Refused {
        reason: String,
    },
}

/// The file, and what the teacher should know before importing it. The lists hold students' names.
#[derive(Default, Serialize)]
pub struct Filled {
    #[serde(skip)]
    pub content: Vec<u8>,
    pub column: String,
    /// How many totals are filled in.
    pub totals: usize,
    /// What the problems are worth together.
    pub worth: Option<f64>,
    /// The course system's maximum, to which the totals are scaled.
    pub maximum: Option<f64>,
    /// Whether the roster is a course system's, and yet gives no maximum.
    #[serde(skip)]
    pub lacks_maximum: bool,
    /// These have no total yet.
    pub unmarked: Vec<String>,
    /// These have handed in nothing, and keep the grade that they have.
    pub kept: Vec<String>,
    /// The course system would not take these totals, or has excused the students.
    pub barred: Vec<String>,
    /// These had another grade in the column.
    pub replaced: Vec<String>,
    /// These have a hand-in or a mark, and no row in the roster.
    pub without_row: Vec<String>,
}

/// Gives the class the roster and the column of the `earlier` one, unless it has newer ones or `column` is named.
pub fn settle(class: &mut Class, earlier: Option<&Class>, column: Option<&str>) -> Result<()> {
    let stored = earlier.and_then(|earlier| earlier.roster.as_ref());
    let is_outdated = earlier.is_some_and(|earlier| earlier.graded_at > class.graded_at);
    if stored.is_some() && (class.roster.is_none() || is_outdated) {
        log::debug!("The upload is made from the roster that the folder has stored.");
        class.roster = stored.cloned();
    }
    let Some(file) = &mut class.roster else {
        if column.is_some() {
            bail!("--column names a column of the roster, and this class has none; grade it with --roster");
        }
        return Ok(());
    };

    let roster = Roster::parse(&file.text)?;
    let remembered = file.column.as_ref().or(stored.and_then(|stored| stored.column.as_ref()));
    let place = match column {
        Some(name) => Some(target::named(&roster, name)?),
        None => remembered.and_then(|name| target::named(&roster, name).ok()),
    };
    file.column = place.map(|place| roster.sheet.titles.cell(place).into());
    Ok(())
}

/// Returns the title of the roster's column that takes the class's totals, if it has one and that is decided.
pub fn title(class: &Class) -> Option<String> {
    let file = class.roster.as_ref()?;
    file.column.clone().or_else(|| {
        let roster = Roster::parse(&file.text).ok()?;
        Some(roster.sheet.titles.cell(target::usual(&roster).ok()?).into())
    })
}

/// Makes the upload of a class that has a roster.
pub fn of(class: &Class) -> Option<Upload> {
    let upload = fill(class, class.roster.as_ref()?);
    Some(upload.unwrap_or_else(|error| Upload::Refused { reason: format!("{error:#}") }))
}

fn fill(class: &Class, file: &RosterFile) -> Result<Upload> {
    if file.column.is_none() && owners::has_other_worksheet(class) {
        bail!(
            "the worksheet is another assignment's, since it has none of the download's numbers; grade again with \
             this assignment's, or name the column with --column if the marks are meant for that one"
        );
    }
    let mut roster = Roster::parse(&file.text)?;
    let width = roster.sheet.rows.iter().map(Line::width).fold(roster.sheet.titles.width(), usize::max);
    let named = file.column.as_ref().map(|name| target::named(&roster, name)).transpose()?;
    let column = match named.map_or_else(|| target::usual(&roster), Ok) {
        Ok(column) => column,
        Err(Open::New) => width,
        Err(Open::Choice(choices)) => return Ok(Upload::NeedsColumn { choices }),
        Err(Open::Lacking) => {
            bail!("the roster has no column for an assignment; export it with the assignment")
        }
    };
    let Sheet { titles, rows, .. } = &mut roster.sheet;
    // Moodle refuses a file whose rows differ in length.
    for row in rows.iter_mut().chain([&mut *titles]) {
        row.cells.resize(width.max(column + 1), String::new());
    }
    if column == width {
        titles.cells[column] = "total".into();
    }

    let mut filled = Filled {
        column: titles.cell(column).into(),
        worth: whole_worth(&class.problems),
        maximum: target::maximum(&roster, column)?,
        ..Filled::default()
    };
    filled.lacks_maximum = filled.maximum.is_none() && !matches!(roster.columns.system, System::Other);
    let factor = match (filled.maximum, filled.worth) {
        (None, _) => 1.0,
        (Some(maximum), Some(worth)) if worth > 0.0 => maximum / worth,
        (Some(maximum), _) => bail!(
            "`{}` is out of {}, and the problems have no full mark to scale to that",
            filled.column,
            show_score(maximum)
        ),
    };
    enter_totals(class, &mut roster, column, factor, &mut filled);
    filled.content = render(roster, file.has_bom)?;
    Ok(Upload::Filled(filled))
}

fn enter_totals(class: &Class, roster: &mut Roster, column: usize, factor: f64, filled: &mut Filled) {
    let Roster { sheet, columns, lines } = roster;
    let listed: HashSet<_> = lines.iter().flatten().collect();
    let mut by_line = HashMap::<_, Vec<_>>::new();
    for student in &class.students {
        match student.enrolled.as_ref().filter(|line| listed.contains(line)) {
            Some(line) => by_line.entry(line).or_default().push(student),
            None if has_own_total(student) => filled.without_row.push(student.name.clone()),
            None => {}
        }
    }
    // Both course systems read a point in every language. A spreadsheet that writes semicolons wants a comma.
    let point = if matches!(columns.system, System::Other) && sheet.delimiter == ';' { "," } else { "." };

    for (row, line) in sheet.rows.iter_mut().zip(lines.iter()) {
        let Some(line) = line else { continue };
        // Namesakes with no id have equal lines, so a row's total is known only if theirs are equal too.
        let students = by_line.get(line).map_or(&[][..], Vec::as_slice);
        let student = students.first().filter(|first| students.iter().all(|it| it.total == first.total));
        let Some((student, total)) = student.and_then(|student| Some((student, student.total?))) else {
            filled.unmarked.push(if let [only] = students { &only.name } else { &line.name }.clone());
            continue;
        };

        let (total, earlier) = (rounded(total * factor), row.cell(column));
        let replaces = earlier.contains(char::is_alphanumeric) && number_in(earlier) != Some(total);
        let is_barred = match &columns.system {
            System::Moodle(worksheet) => worksheet.is_locked(row) || total < 0.0,
            _ => EXEMPT.contains(&earlier.to_uppercase().as_str()),
        };
        if is_barred {
            filled.barred.push(student.name.clone());
        } else if replaces && !has_own_total(student) {
            filled.kept.push(student.name.clone());
        } else {
            filled.replaced.extend((replaces && number_in(earlier).is_some()).then(|| student.name.clone()));
            filled.totals += 1;
            row.cells[column] = show_score(total).replace('.', point);
            if let System::Moodle(worksheet) = &columns.system
                && let Some(feedback) = worksheet.feedback
            {
                add_comments(&mut row.cells[feedback], student, class);
            }
        }
    }
}

/// Whether the total comes from a hand-in or from the teacher, and is not just the 0 of a student with neither.
fn has_own_total(student: &Student) -> bool {
    student.has_handed_in()
        || student.edits.total.is_some()
        || student.work.iter().any(|it| it.entered.is_some())
}

/// Adds the teacher's comments to Moodle's feedback, which is HTML. What the cell says already stays.
fn add_comments(feedback: &mut String, student: &Student, class: &Class) {
    let on_work = student.work.iter().zip(&class.problems);
    let on_work =
        on_work.filter_map(|(work, problem)| Some(format!("{}: {}", problem.id, work.comment.as_ref()?)));
    for comment in student.comment.clone().into_iter().chain(on_work) {
        let html =
            comment.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\n', "<br>");
        // A worksheet may give earlier feedback back without its markup.
        if !feedback.contains(&html) && !feedback.contains(&comment) {
            *feedback += &format!("<p>{html}</p>");
        }
    }
}

fn render(Roster { sheet, columns, .. }: Roster, has_bom: bool) -> Result<Vec<u8>> {
    let Sheet { delimiter, mut above, mut titles, mut rows } = sheet;
    let delimiter = match columns.system {
        System::Canvas { .. } if delimiter == ';' => ';',
        System::Other => delimiter,
        _ => ',',
    };
    // An importer takes the first line for the titles, and compares them letter by letter.
    if !matches!(columns.system, System::Other) {
        above.clear();
        titles.cells = titles.cells.iter().map(|title| title.trim().into()).collect();
    }
    // Canvas would take a column of groups or logins that the teacher has added for a new assignment.
    if matches!(columns.system, System::Canvas { .. }) {
        let mut added = [columns.groups, columns.ids].concat();
        added.retain(|&column| !CANVAS_IDS.contains(&title_key(titles.cell(column)).as_str()));
        for line in rows.iter_mut().chain([&mut titles]) {
            let cells = line.cells.drain(..).enumerate().filter(|(column, _)| !added.contains(column));
            line.cells = cells.map(|(_, cell)| cell).collect();
        }
    }
    let start = Vec::from(if has_bom { "\u{feff}" } else { "" });
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter as u8).flexible(true).from_writer(start);
    for line in above.iter().chain([&titles]).chain(&rows) {
        writer.write_record(&line.cells)?;
    }
    Ok(writer.into_inner()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::results::Report;

    /// Makes the upload of a class whose problems are worth 11. The roster's first student has 11, and its second 5.
    fn upload(text: &str, column: Option<&str>) -> Result<Upload> {
        let stored = include_str!("../../../tests/fixtures/release-2f82587/marks/report.json");
        let mut class = serde_json::from_str::<Report>(stored)?.class.unwrap();
        for (student, line) in class.students.iter_mut().zip(Roster::parse(text)?.students()) {
            student.enrolled = Some(line);
        }
        class.roster = Some(RosterFile { text: text.into(), has_bom: false, column: None });
        settle(&mut class, None, column)?;
        Ok(of(&class).unwrap())
    }

    #[test]
    fn totals_go_into_the_right_column_on_its_scale() {
        for (text, column, wanted) in [
            ("name\nLee, Ann\nBo\n", None, "name,total\n\"Lee, Ann\",11\nBo,5\n"),
            (
                "Class 3\nname;Total;x\nAnn;1\nBo;;y\nMean;1\n",
                None,
                "Class 3\nname;Total;x\nAnn;11;\nBo;5;y\nMean;1;\n",
            ),
            (
                "Student,login,ID,Section,HW (5),group\nPoints Possible,,,,11\nA,a,1,,,Red\n",
                None,
                "Student,ID,Section,HW (5)\nPoints Possible,,,11\nA,1,,11\n",
            ),
            ("name\nAnn\nAnn\n", None, "name,total\nAnn,\nAnn,\n"),
            (
                "Username;HW Points Grade <Numeric MaxPoints:2>\n#a;\n#b;\n",
                Some("hw"),
                "Username;HW Points Grade <Numeric MaxPoints:2>\n#a;2\n#b;0,91\n",
            ),
            (
                "Username,HW [Total Pts: 22 Score] |9\na,Needs Grading\nb,\n",
                Some("HW"),
                "Username,HW [Total Pts: 22 Score] |9\na,22\nb,10\n",
            ),
            (
                "Student;ID;Section;HW (5);Score (2024)\nPoints Possible;;;1.100,00;(read only)\nA;1;;;\nB;2;;ex;\n",
                None,
                "Student;ID;Section;HW (5);Score (2024)\nPoints Possible;;;1.100,00;(read only)\nA;1;;1100;\nB;2;;ex;\n",
            ),
            (
                "sep=;\nKod;Imię;Stan;Ocena;Maks;Zmiana;Data (ocena)\nUczestnik1;A;x;;10,00;Nie;-\nUczestnik2;B;x;;10,00;Tak\n",
                None,
                "Kod,Imię,Stan,Ocena,Maks,Zmiana,Data (ocena)\nUczestnik1,A,x,,\"10,00\",Nie,-\nUczestnik2,B,x,4.55,\"10,00\",Tak,\n",
            ),
        ] {
            let Upload::Filled(filled) = upload(text, column).unwrap() else {
                panic!("{text} has no upload")
            };
            assert_eq!(String::from_utf8(filled.content).unwrap(), wanted);
        }
    }

    #[test]
    fn a_missing_maximum_is_pointed_out() {
        for (points, is_missing) in [("", true), ("0.00", true), ("11.00", false)] {
            let canvas = format!("Student,ID,Section,HW (5)\nPoints\u{a0}Possible,,,{points}\nAnn,1,,\n");
            assert!(
                matches!(upload(&canvas, None), Ok(Upload::Filled(it)) if it.lacks_maximum == is_missing)
            );
        }
    }

    #[test]
    fn a_scale_or_an_open_choice_gives_no_upload() {
        let scale = "Identifier,Full name,Status,Grade,Scale\nParticipant 1,Ann,x,,\"Fail\nPass\"\n";
        assert!(
            matches!(upload(scale, None), Ok(Upload::Refused { reason }) if reason.contains("`Fail, Pass`"))
        );

        let canvas = "Student,ID,Section,HW (5),HW (6)\nPoints Possible,,,1,1\nAnn,1,,,\n";
        assert!(
            matches!(upload(canvas, None), Ok(Upload::NeedsColumn { choices }) if choices == "`HW (5)`, `HW (6)`")
        );
        assert!(
            matches!(upload(canvas, Some("HW (6)")), Ok(Upload::Filled(filled)) if filled.without_row == ["bo"])
        );
        for (name, fault) in [("HW", "may be any of"), ("Section", "is none of")] {
            assert!(upload(canvas, Some(name)).err().unwrap().to_string().contains(fault));
        }
    }
}
