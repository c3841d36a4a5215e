//! The list of a class, as a spreadsheet or a course system saves it.
//!
//! `columns` tells from the titles what each column holds, and `moodle` does so for a worksheet in any language.

mod columns;
pub(super) mod moodle;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::names::words;
use super::sheet::{self, Line, Sheet, tidy, title_key};
use crate::files::shown;
use crate::model::roster::{CourseNumber, Enrolled, RosterFile};
pub(super) use columns::{Columns, System};

/// A row with such a name sums up the others.
const SUMMARIES: [&str; 12] = [
    "total",
    "totals",
    "grandtotal",
    "totalstudents",
    "sum",
    "count",
    "average",
    "classaverage",
    "mean",
    "median",
    "maximum",
    "pointspossible",
];
/// Canvas lists the account with which a teacher sees the course as a student does.
const TEST_STUDENT: [&str; 2] = ["studenttest", "teststudent"];

pub struct Roster {
    pub(super) sheet: Sheet,
    pub(super) columns: Columns,
    /// The student of each of the sheet's rows, if it has one.
    pub(super) lines: Vec<Option<Enrolled>>,
}

/// Reads a roster, and returns it with the file that the class stores.
pub fn read(path: &Path) -> Result<(Roster, RosterFile)> {
    let (text, has_bom) = sheet::read_text(path)?;
    let roster = Roster::parse(&text).with_context(|| shown(path))?;
    if roster.lines.iter().all(Option::is_none) {
        bail!("{} lists no student", shown(path));
    }
    Ok((roster, RosterFile { text, has_bom, column: None }))
}

impl Roster {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let sheet = Sheet::parse(text, columns::count_known)?;
        let Some((columns, sheet)) = sheet.and_then(|sheet| Some((Columns::of(&sheet)?, sheet))) else {
            bail!(
                "no column is known; its first line needs a title such as `name`, or `first name` and `last name`, or `id`"
            );
        };
        let has_participant =
            |row: &Line| row.cells.iter().skip(1).any(|cell| moodle::participant(cell.trim()).is_some());
        if columns.name.is_empty()
            && columns.groups.is_empty()
            && matches!(columns.system, System::Other)
            && sheet.rows.iter().all(has_participant)
        {
            bail!(
                "no column of names is known; if this is Moodle's worksheet, leave its columns in their order"
            );
        }
        let lines =
            sheet.rows.iter().map(|row| enrolled(row, &sheet.titles, &columns)).collect::<Result<_>>()?;
        Ok(Self { sheet, columns, lines })
    }

    /// Returns the students in order. One who is listed twice with the same ids counts once.
    pub fn students(&self) -> Vec<Enrolled> {
        let mut seen = HashSet::new();
        self.lines
            .iter()
            .flatten()
            .filter(|&line| line.ids.is_empty() || seen.insert(line))
            .cloned()
            .collect()
    }
}

/// Turns `1001.0`, as a program saves an id that it takes for a number, back into `1001`.
fn without_point(id: String) -> String {
    let whole =
        id.split_once('.').filter(|(whole, rest)| whole.parse::<u64>().is_ok() && ["0", "00"].contains(rest));
    whole.map(|(whole, _)| whole.to_owned()).unwrap_or(id)
}

/// Reads a row, unless it is no student's.
fn enrolled(row: &Line, titles: &Line, columns: &Columns) -> Result<Option<Enrolled>> {
    let cells = |columns: &[usize]| -> Vec<_> {
        // Brightspace puts `#` before each id.
        let cells = columns.iter().map(|&column| tidy(row.cell(column).trim_start_matches('#')));
        cells.filter(|cell| cell.contains(char::is_alphanumeric)).collect()
    };
    if columns.name.iter().chain(&columns.ids).any(|&column| row.cell(column).contains('\n')) {
        bail!("line {} has a name or an id with a line break in it; is a quote not closed?", row.number);
    }
    let ids: Vec<_> = cells(&columns.ids).into_iter().map(without_point).collect();
    let name = Some(cells(&columns.name).join(" ")).filter(|name| !name.is_empty()).or(ids.first().cloned());
    let number = match &columns.system {
        System::Moodle(worksheet) => moodle::participant(row.cell(worksheet.identifier))
            .map(|(_, number)| CourseNumber::Moodle(number.into())),
        _ => cells(columns.canvas_id.as_slice()).pop().map(without_point).map(CourseNumber::Canvas),
    };

    let is_student = |name: &String| {
        // A student may be called Sum or Mean, but then has a login or a number of the course system's.
        let has_login = ids.iter().any(|id| id != name && id.contains(char::is_alphabetic));
        let label: String =
            words(name).into_iter().filter(|word| !word.starts_with(char::is_numeric)).collect();
        let is_summary = SUMMARIES.contains(&label.as_str()) && !has_login && number.is_none();
        let is_test = columns.canvas_id.is_some() && TEST_STUDENT.contains(&title_key(name).as_str());
        !is_summary && !is_test
    };
    let Some(name) = name.filter(is_student) else {
        log::debug!("Line {} of the roster is passed over, since it names no student.", row.number);
        return Ok(None);
    };

    let mut groups = cells(&columns.groups);
    // Moodle's list of participants has all of a student's groups in one cell.
    if titles.find(&["groups"]).is_some() {
        groups = groups.iter().flat_map(|cell| cell.split(", ")).map(String::from).collect();
    }
    let has_submitted = matches!(&columns.system, System::Moodle(worksheet) if worksheet.has_submitted(row));
    Ok(Some(Enrolled { name, ids, number, groups, has_submitted }))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Shows each student as `name|ids|number|groups`.
    fn read(text: &str) -> Vec<String> {
        let show = |it: Enrolled| {
            let number = it.number.map(|number| format!("{number:?}").replace('"', "")).unwrap_or_default();
            format!("{}|{}|{number}|{}", it.name, it.ids.join(" "), it.groups.join("+"))
        };
        Roster::parse(text).unwrap().students().into_iter().map(show).collect()
    }

    #[test]
    fn rosters_are_read_as_people_save_them() {
        for text in [
            "name,id\nAnn Lee,7.0\n",
            "sep=;\nCourse 101;;\n\nSurname;First name;ID number\nLee; Ann ;7\n;;\n",
            "ID\tFull Name\n7\t\"Ann\u{a0}Lee\"\n",
            "Student ID\nname, id\n \"Ann Lee\", \"7\"\nTotal,7\nname, id\nAnn Lee,7\n",
            "Course ID,CS101\n\nid,name,phone number\n7,Ann Lee\u{200f},555\nTotal: 1,,\n```\n",
        ] {
            assert_eq!(read(text), ["Ann Lee|7||"], "{text}");
        }
        assert_eq!(read("name\nLee, Ann\nLee, Ann\nMax\n"), ["Lee, Ann|||", "Lee, Ann|||", "Max|||"]);
        assert_eq!(read("name,login,Team\nSum,s1,Red\n"), ["Sum|s1||Red"]);
    }

    #[test]
    fn a_students_row_is_never_taken_for_the_titles() {
        assert_eq!(read("Name,Account,Role\nAnn,user17,Student\n"), ["Ann|user17||"]);
        assert_eq!(read("Name,Kind,Role\nAnn,User,Student\nBo,Guest,Tutor\n"), ["Ann|||", "Bo|||"]);
        for text in ["Ann Lee,7\n", "Ann,user17,Student\nBo,user18,Student\n", "name,id\n\"Ann,1\nBo\",2\n"] {
            assert!(Roster::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_moodle_worksheet_is_read_in_any_language() {
        for (text, wanted) in [
            (
                "Identifier,Full name,ID number,Status,Group,Grade\nParticipant 12,Ann Lee,7,Submitted,Red,\n",
                "Ann Lee|Participant 12 7|Moodle(12)|Red",
            ),
            (
                "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung\nTeilnehmer/in12,Ann Lee,a@x,Abgegeben,\n",
                "Ann Lee|Teilnehmer/in12 a@x|Moodle(12)|",
            ),
            (
                "Идентификатор,Полное имя,Почта,Статус,Группа,Оценка,Максимум,Можно изменить,Изменение (оценка)\n\
                 Участник12,Анна Ли,a@x,Отправлено,Красные,,\"100,00\",Да,-\n",
                "Анна Ли|Участник12 a@x|Moodle(12)|Красные",
            ),
            (
                "識別子,ステータス,評定,最大評定,変更可,最終更新日時 (評定)\n参加者12,提出済み,,100.00,Yes,-\n",
                "参加者12|参加者12|Moodle(12)|",
            ),
            (
                "Identifier,Status,Group,Grade\nParticipant 12,Submitted,Red,\n",
                "Participant 12|Participant 12|Moodle(12)|Red",
            ),
            (
                "Status,Nom complet,Identifiant\nRemis,Ann Lee,Participant12\n",
                "Ann Lee|Participant12|Moodle(12)|",
            ),
            ("id,name\nStudent12,Ann Lee\n", "Ann Lee|Student12||"),
            ("Class,name\nTutorial 12,Ann Lee\n", "Ann Lee|||"),
        ] {
            assert_eq!(read(text), [wanted]);
        }
    }

    #[test]
    fn a_worksheet_that_neither_its_titles_nor_its_order_explain_is_refused() {
        let error = Roster::parse("E-mail,Imię,Identyfikator\na@x,Ann Lee,Uczestnik12\n").err().unwrap();
        assert!(error.to_string().contains("leave its columns in their order"));
    }

    #[test]
    fn the_lists_of_other_systems_are_read() {
        for (text, wanted) in [
            (
                "Student,ID,SIS Login ID,Section,HW (5)\n,,,,Manual Posting\n    Points Possible,,,,10.00\n\
                 \"Lee, Ann\",21,al,A,\n\"Student, Test\",99,3f9c,A,\n",
                "Lee, Ann|21 al|Canvas(21)|",
            ),
            (
                "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n\
                 \"Lee, Ann\",21,s1,al,A,Red,55,\n",
                "Lee, Ann|21 s1 al|Canvas(21)|Red",
            ),
            ("Student,ID,Section\nAnn Lee,21,A\n", "Ann Lee|21||"),
            ("identifier,github_username,github_id,name\nAnn Lee,alee,1,xX_ann\n", "Ann Lee|Ann Lee alee||"),
            (
                "Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\nLee\tAnn\tal\t7\t\n",
                "Ann Lee|al 7||",
            ),
            (
                "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#7,#al,Lee,Ann,#\n",
                "Ann Lee|7 al||",
            ),
            ("Name,SID,Email,Total Score,Submission ID\nAnn Lee,7,a@x,,555\n", "Ann Lee|7 a@x||"),
            (
                "First name,Last name,Email address,Groups\nAnn,Lee,a@x,\"Lab A, Red\"\n",
                "Ann Lee|a@x||Lab A+Red",
            ),
        ] {
            assert_eq!(read(text), [wanted]);
        }
    }
}
