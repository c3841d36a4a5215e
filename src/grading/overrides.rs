//! The teacher's decisions and comments in `overrides.csv`.
//!
//! They lie on top of all other marks. A grading lifts those of the last one off, and applies the file's at its end.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};

use super::edits::{GRADEBOOK, mark_in, name_key, whole_worth};
use super::marks;
use super::names::listed;
use super::sheet::{self, Line, Sheet};
use crate::files::shown;
use crate::model::class::{Assignment, Class, Entered, Student, number_in};
use crate::model::overrides::Override;
use crate::model::results::Run;
use crate::model::roster::CourseNumber;
use crate::text::did_you_mean;
use crate::units::show_score;

pub const OVERRIDES: &str = "overrides.csv";
const TITLES: [&str; 4] = ["student", "problem", "mark", "comment"];

pub struct Overrides {
    path: PathBuf,
    lines: Vec<Written>,
}

/// A line of the file, as the teacher has written it.
struct Written {
    number: usize,
    student: String,
    problem: String,
    mark: String,
    comment: String,
}

/// A cell of the gradebook, by its places in the class. With no problem, it is the total.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cell {
    student: usize,
    problem: Option<usize>,
}

/// What a line says of its cell.
struct Decision<'a> {
    line: &'a Written,
    cell: Cell,
    mark: Option<f64>,
}

impl Overrides {
    pub fn read(path: PathBuf) -> Result<Self> {
        let (text, _) = sheet::read_text(&path)?;
        Self::parse(path, &text)
    }

    pub fn parse(path: PathBuf, text: &str) -> Result<Self> {
        let lines = lines_of(text).with_context(|| shown(&path))?;
        Ok(Self { path, lines })
    }

    /// Refuses now what `apply` would refuse after the class has been judged and joined with the `kept` one.
    pub fn check(&self, class: &Class, kept: Option<&Class>) -> Result<()> {
        let classes = || [Some(class), kept].into_iter().flatten();
        let mut problems: Vec<Assignment> = Vec::new();
        for problem in classes().flat_map(|class| &class.problems) {
            if problems.iter().all(|known| known.id != problem.id) {
                problems.push(problem.clone());
            }
        }
        self.decisions(&Directory::of(classes()), &problems).map(drop)
    }

    /// Refuses a cell that was changed in the gradebook since it was `written`, and that a line would change back.
    pub fn refuse_conflicts(&self, written: &Class, edited: &Class) -> Result<()> {
        let directory = Directory::of([edited]);
        // A line that does not fit this class may be for a student or a problem that is graded only now.
        for Decision { line, cell, mark } in
            self.lines.iter().filter_map(|line| line.decision(&directory, &edited.problems).ok())
        {
            let (before, now) = (cell.mark_in(written), cell.mark_in(edited));
            if mark.is_some() && now != before && now != mark {
                bail!(
                    "{}: line {} gives {} {} under `{}`, but you have changed that cell of {GRADEBOOK} to {}; \
                     make the two agree, or remove the line",
                    shown(&self.path),
                    line.number,
                    edited.students[cell.student].name,
                    line.mark,
                    cell.problem.map_or("total", |place| &edited.problems[place].id),
                    now.map_or("have no mark of yours".into(), show_score)
                );
            }
        }
        Ok(())
    }

    /// Enters the marks and comments into a class that has no overrides on it.
    pub fn apply(&self, class: &mut Class, runs: &[Run]) -> Result<()> {
        let decisions = self.decisions(&Directory::of([&*class]), &class.problems)?;
        let runs = marks::index(runs);
        for Decision { line, cell, mark } in decisions {
            let student = &mut class.students[cell.student];
            log::debug!("Line {} of {OVERRIDES} is for {}.", line.number, student.name);
            let comment = Some(line.comment.clone()).filter(|comment| !comment.is_empty());
            *cell.problem.map_or(&mut student.comment, |place| &mut student.work[place].comment) =
                comment.clone();

            marks::reopen(student, &class.problems, &runs);
            let replaces = mark.and_then(|mark| match cell.problem.map(|place| &mut student.work[place]) {
                Some(work) => {
                    // A mark that equals the judged one is a decision too, and stays if the judged one changes.
                    let entered = Entered { text: mark.to_string(), judged: work.judged() };
                    work.mark = Some(mark);
                    work.entered.replace(entered).map(|earlier| earlier.text)
                }
                None => student.edits.total.replace(mark.to_string()),
            });
            marks::sum_up(student, &class.problems, &runs);

            let problem = cell.problem.map(|place| class.problems[place].id.clone());
            class.overrides.push(Override {
                student: student.name.clone(),
                problem,
                mark,
                comment,
                replaces,
            });
        }
        Ok(())
    }

    fn decisions(&self, directory: &Directory, problems: &[Assignment]) -> Result<Vec<Decision<'_>>> {
        let (mut decisions, mut first_lines) = (Vec::new(), HashMap::new());
        for line in &self.lines {
            let place = || format!("{}: line {}", shown(&self.path), line.number);
            let decision = line.decision(directory, problems).with_context(place)?;
            if let Some(first) = first_lines.insert(decision.cell, line.number) {
                bail!("{}: line {first} is for the same student and problem; keep one of the two", place());
            }
            decisions.push(decision);
        }
        Ok(decisions)
    }
}

fn lines_of(text: &str) -> Result<Vec<Written>> {
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let untitled = || anyhow!("its first line must have the titles {}", TITLES.join(","));
    let known = |titles: &Line, _: &Line| TITLES.iter().filter_map(|title| titles.find(&[title])).count();
    let Sheet { titles, rows, delimiter, .. } = Sheet::parse(text, known)?.ok_or_else(untitled)?;
    let [Some(student), Some(problem), Some(mark), comment] = TITLES.map(|title| titles.find(&[title]))
    else {
        return Err(untitled());
    };
    // A fourth column with another title may be meant for comments, which would then be lost.
    if comment.is_none() && titles.filled() > 3 {
        return Err(untitled());
    }

    let mut lines = Vec::new();
    for row in &rows {
        let [student, problem, mark] = [student, problem, mark].map(|column| row.cell(column).to_owned());
        let comment = comment.map_or("", |column| row.cell(column));
        // A page would show a no-break space or a tab as an escape.
        let comment = comment.replace(|c: char| c.is_whitespace() && c != '\n', " ");
        let is_digits = |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
        if delimiter == ',' && is_digits(&mark) && is_digits(&comment) {
            bail!(
                "line {}: `{mark},{comment}` reads as a mark and a comment; write a mark with a point and no comma",
                row.number
            );
        }
        lines.push(Written { number: row.number, student, problem, mark, comment });
    }
    Ok(lines)
}

impl Written {
    fn decision(&self, directory: &Directory, problems: &[Assignment]) -> Result<Decision<'_>> {
        let student = directory.find(&self.student)?;
        let ids = || problems.iter().map(|problem| problem.id.as_str());
        let key = name_key(&self.problem);
        let problem = ids().position(|id| id == self.problem).or(ids().position(|id| name_key(id) == key));
        if problem.is_none() && !["", "total"].contains(&key.as_str()) {
            let advice = did_you_mean(&self.problem, ids().chain(["total"]));
            let ids = listed(&Vec::from_iter(ids()));
            bail!("`{}` is none of the problems that are graded ({ids}){advice}", self.problem);
        }

        let worth = problem.map_or_else(|| whole_worth(problems), |place| problems[place].worth);
        let mark = match (!self.mark.is_empty()).then(|| mark_in(&self.mark, worth)).transpose() {
            Ok(Some(mark)) if mark < 0.0 => bail!("the mark `{}` is negative", self.mark),
            Ok(mark) => mark,
            Err(fault) => bail!("the mark `{}` {fault}", self.mark),
        };
        Ok(Decision { line: self, cell: Cell { student, problem }, mark })
    }
}

impl Cell {
    /// Returns the cell's mark. A total has one only if it is the teacher's.
    fn mark_in(self, class: &Class) -> Option<f64> {
        let student = &class.students[self.student];
        match self.problem {
            Some(place) => student.work[place].mark,
            None => student.edits.total.as_deref().and_then(number_in),
        }
    }
}

/// Finds students by their names and ids.
#[derive(Default)]
struct Directory<'a> {
    students: Vec<&'a Student>,
    /// For each class, the students' places by name, and then by id. The first that has a key decides.
    indexes: Vec<HashMap<String, Vec<usize>>>,
}

impl<'a> Directory<'a> {
    fn of(classes: impl IntoIterator<Item = &'a Class>) -> Self {
        let mut directory = Self::default();
        for class in classes {
            let (mut by_name, mut by_id) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
            for student in &class.students {
                let place = directory.students.len();
                directory.students.push(student);
                by_name.entry(name_key(&student.name)).or_default().push(place);
                let Some(enrolled) = &student.enrolled else { continue };
                let number =
                    enrolled.number.iter().map(|(CourseNumber::Moodle(it) | CourseNumber::Canvas(it))| it);
                for id in enrolled.ids.iter().chain(number).chain([&enrolled.name]) {
                    let places = by_id.entry(name_key(id)).or_default();
                    places.extend((places.last() != Some(&place)).then_some(place));
                }
            }
            directory.indexes.extend([by_name, by_id]);
        }
        directory
    }

    fn find(&self, name: &str) -> Result<usize> {
        if name.is_empty() {
            bail!("no student is named");
        }
        let key = name_key(name.trim_start_matches('#'));
        match self.indexes.iter().find_map(|index| index.get(&key)).map(Vec::as_slice) {
            Some(&[place]) => Ok(place),
            Some(places) => {
                let names: Vec<_> = places.iter().map(|&place| &self.students[place].name).collect();
                bail!("`{name}` may be any of {}; name the student as the gradebook does", listed(&names))
            }
            None => {
                let ids =
                    self.students.iter().flat_map(|student| &student.enrolled).flat_map(|line| &line.ids);
                let known = self.students.iter().map(|student| &student.name).chain(ids);
                bail!("no student is called `{name}`{}", did_you_mean(name, known.map(String::as_str)))
            }
        }
    }
}

/// Takes the class's overrides off it. A cell that the teacher has changed in the gradebook since stays changed.
pub fn lift(class: &mut Class, runs: &[Run]) {
    let runs = marks::index(runs);
    let places: HashMap<_, _> =
        class.students.iter().enumerate().map(|(place, student)| (student.name.clone(), place)).collect();
    for Override { student, problem, mark, replaces, .. } in std::mem::take(&mut class.overrides) {
        let Some(&student) = places.get(&student) else { continue };
        let problem = class.problems.iter().position(|known| Some(&known.id) == problem.as_ref());
        let is_in_force = mark.is_some() && Cell { student, problem }.mark_in(class) == mark;

        let student = &mut class.students[student];
        *problem.map_or(&mut student.comment, |place| &mut student.work[place].comment) = None;
        if is_in_force {
            marks::reopen(student, &class.problems, &runs);
            match (problem.map(|place| &mut student.work[place]), replaces) {
                (Some(work), Some(earlier)) => work.enter(&earlier),
                (Some(work), None) => (work.mark, work.entered) = (work.judged(), None),
                (None, earlier) => student.edits.total = earlier,
            }
            marks::sum_up(student, &class.problems, &runs);
        }
    }
}

/// Writes a file with these overrides, for a folder that has none.
pub fn render(overrides: &[Override]) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(TITLES)?;
    for Override { student, problem, mark, comment, .. } in overrides {
        // A spreadsheet takes a cell with an apostrophe for text, and never for a formula.
        let guard = if student.starts_with(char::is_alphanumeric) { "" } else { "'" };
        let cells =
            [Some(format!("{guard}{student}")), problem.clone(), mark.map(show_score), comment.clone()];
        writer.write_record(cells.map(Option::unwrap_or_default))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::results::Report;
    use crate::model::roster::Enrolled;

    /// In the stored class, `sum` is worth 10 and `echo` 1. Ann has both right, and Bo has 5 and 0.
    fn stored() -> (Class, Vec<Run>) {
        let text = include_str!("../../tests/fixtures/release-2f82587/marks/report.json");
        let Report { class, runs, .. } = serde_json::from_str(text).unwrap();
        let mut class = class.unwrap();
        for (student, id) in class.students.iter_mut().zip(["007", "bo@x.example"]) {
            student.enrolled =
                Some(Enrolled { ids: vec![id.into(), "shared".into()], ..Enrolled::default() });
        }
        (class, runs)
    }

    fn applied(text: &str, class: &mut Class, runs: &[Run]) -> Result<()> {
        Overrides::parse(OVERRIDES.into(), text)?.apply(class, runs)
    }

    #[test]
    fn the_stored_format_is_applied_and_can_be_lifted_again() {
        let (mut class, runs) = stored();
        class.students[1].work[0].enter("6");
        class.students[1].total = Some(6.0);
        let before = serde_json::to_value(&class).unwrap();

        applied(include_str!("../../tests/fixtures/overrides-1.csv"), &mut class, &runs).unwrap();
        let [ann, bo] = &class.students[..] else { panic!("the class has two students") };
        assert_eq!([ann.total, bo.work[0].mark, bo.total], [Some(9.0), Some(7.5), Some(7.5)]);
        assert_eq!(ann.comment.as_deref(), Some("Two days late."));
        assert_eq!(bo.work[1].comment.as_deref(), Some("Read the line, then print it."));
        assert!(bo.work[1].entered.is_none());

        let mut again = stored().0;
        applied(&render(&class.overrides).unwrap(), &mut again, &runs).unwrap();
        assert_eq!([again.students[0].total, again.students[1].total], [Some(9.0), Some(7.5)]);

        lift(&mut class, &runs);
        let marks = |class: &serde_json::Value| {
            Vec::from_iter((0..2).map(|place| {
                ["work", "total", "comment"].map(|field| class["students"][place][field].clone())
            }))
        };
        assert_eq!(marks(&serde_json::to_value(&class).unwrap()), marks(&before));
    }

    #[test]
    fn a_wrong_line_is_refused_with_its_number() {
        for (lines, fault) in [
            ("anne,sum,1,", "line 2: no student is called `anne`; did you mean `ann`?"),
            (",sum,1,", "line 2: no student is named"),
            ("shared,sum,1,", "line 2: `shared` may be any of ann, bo"),
            (
                "\nann,smu,1,",
                "line 3: `smu` is none of the problems that are graded (sum, echo); did you mean `sum`?",
            ),
            ("ann,,1,\n7,Total,,Good", "line 3: line 2 is for the same student and problem"),
            ("ann,sum,full,", "line 2: the mark `full` is not a number"),
            ("ann,sum,NaN,", "line 2: the mark `NaN` is not a number"),
            ("ann,sum,-1,", "line 2: the mark `-1` is negative"),
            ("ann,echo,2,", "line 2: the mark `2` is more than the 1 that can be earned"),
            ("ann,,11.5,", "line 2: the mark `11.5` is more than the 11 that can be earned"),
            ("ann,sum,7,5", "line 2: `7,5` reads as a mark and a comment"),
            ("ann,sum,7,good, but slow", "line 2 has more cells"),
        ] {
            let (mut class, runs) = stored();
            let error = applied(&format!("{}\n{lines}\n", TITLES.join(",")), &mut class, &runs).unwrap_err();
            assert!(format!("{error:#}").contains(&format!("{OVERRIDES}: {fault}")), "{error:#}");
        }
        for titles in ["ann,sum,1,", "student,task,mark,comment", "student,problem,mark,comments"] {
            assert!(Overrides::parse(OVERRIDES.into(), titles).is_err(), "{titles}");
        }
    }
}
