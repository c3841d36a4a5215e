//! Random classes, in which no right program may lose a mark.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::programs::{LAYOUTS, Layout};
use crate::grade::zipped;
use crate::space::{Space, has, has_sandbox};

/// Each problem has the operator that solves it. One is called as a student is.
const PROBLEMS: [(&str, &str); 2] = [("mark", "-"), ("sum", "+")];
const FIRST_NAMES: [&str; 8] = ["Ann", "Mark", "José", "Bo", "Ming Li", "Zoë", "Omar", "Di"];
const LAST_NAMES: [&str; 10] =
    ["Lee", "Kim", "van Dam", "O'Neil", "Müller", "Ng", "Fox", "Roe", "Ruiz", "Sato"];
const STUDENTS: usize = FIRST_NAMES.len() * LAST_NAMES.len();

type Files = Vec<(String, Vec<u8>)>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Quality {
    Right,
    Wrong,
    Broken,
    Missing,
}

/// How the files of an answer name their problem.
#[derive(Clone, Copy, Debug)]
enum Naming {
    Exact,
    Decorated,
    WithStudent,
    Forgotten,
}

/// What lies beside an answer.
#[derive(Clone, Copy, Debug)]
enum Extra {
    Nothing,
    Readme,
    Report,
    Scratch,
    BrokenScratch,
    OldVersion,
    UnitTest,
}

#[derive(Clone, Debug)]
struct Answer {
    quality: Quality,
    layout: usize,
    naming: Naming,
    extra: Extra,
}

#[derive(Clone, Debug)]
struct HandIn {
    answers: [Answer; 2],
    is_zipped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Folders,
    Moodle,
    FlatMoodle,
    Canvas,
    Blackboard,
    Gradescope,
    Classroom,
}

const SHAPES: [Shape; 7] = {
    use Shape::*;
    [Folders, Moodle, FlatMoodle, Canvas, Blackboard, Gradescope, Classroom]
};

fn weighted<T: Copy + std::fmt::Debug + 'static>(
    choices: &[(usize, T)],
) -> impl Strategy<Value = T> + use<T> {
    select(Vec::from_iter(choices.iter().flat_map(|&(weight, choice)| std::iter::repeat_n(choice, weight))))
}

fn hand_in() -> impl Strategy<Value = HandIn> {
    use {Extra::*, Naming::*, Quality::*};
    // The languages that start slowly are rare, so that the test stays quick.
    let weight = |layout: &Layout| match layout.tool {
        tool if !has(tool) => 0,
        "gcc" => 16,
        "python3" => 4,
        _ => 1,
    };
    let layouts = Vec::from_iter(LAYOUTS.iter().map(weight).zip(0..));
    let answer = || {
        let quality = weighted(&[(13, Right), (5, Wrong), (1, Broken), (1, Missing)]);
        let naming = weighted(&[(80, Exact), (12, Decorated), (7, WithStudent), (1, Forgotten)]);
        let extras = [
            (28, Nothing),
            (8, Readme),
            (6, Report),
            (2, Scratch),
            (1, BrokenScratch),
            (3, OldVersion),
            (2, UnitTest),
        ];
        (quality, weighted(&layouts), naming, weighted(&extras))
            .prop_map(|(quality, layout, naming, extra)| Answer { quality, layout, naming, extra })
    };
    ([answer(), answer()], proptest::bool::weighted(0.3))
        .prop_map(|(answers, is_zipped)| HandIn { answers, is_zipped })
}

struct Student {
    first: &'static str,
    last: &'static str,
    number: usize,
}

impl Student {
    fn name(&self) -> String {
        format!("{} {}", self.first, self.last)
    }

    fn login(&self) -> String {
        format!("user{}", self.number)
    }
}

impl Answer {
    fn files(&self, student: &Student, place: usize) -> Vec<(String, String)> {
        let (problem, right) = PROBLEMS[place];
        let name = match self.naming {
            Naming::Exact => problem.into(),
            Naming::Decorated => format!("HW3_{}_final", problem.to_uppercase()),
            Naming::WithStudent => format!("{}_{problem}", student.name().replace(' ', "_")),
            Naming::Forgotten => ["work", "answer"][place].into(),
        };
        let layout = &LAYOUTS[self.layout];
        let mut files = match self.quality {
            Quality::Right => layout.files(&name, right).collect(),
            Quality::Wrong => layout.files(&name, "*").collect(),
            Quality::Broken => layout.files(&name, "@ @").collect(),
            Quality::Missing => return Vec::new(),
        };
        let in_folder =
            if layout.files[0].0.starts_with("NAME/") { format!("{name}/") } else { String::new() };
        let mut add = |path: String, text: &str| Vec::push(&mut files, (path, text.to_owned()));
        match self.extra {
            Extra::Nothing => {}
            Extra::Readme => add(format!("{in_folder}README.md"), "Run make."),
            Extra::Report => add(format!("report{place}.pdf"), "%PDF"),
            Extra::Scratch => add(format!("{in_folder}hello{place}.c"), "int main() { return 0; }"),
            Extra::BrokenScratch => add(format!("{in_folder}c{place}.c"), "int calc(int a, int b) { return"),
            Extra::OldVersion => files.extend(layout.files(&format!("{name}_old"), "*")),
            Extra::UnitTest => {
                add(format!("{in_folder}test_{problem}.py"), "import unittest\nunittest.main()")
            }
        }
        files
    }
}

fn zip_of(files: &Files) -> Vec<u8> {
    zipped(&Vec::from_iter(files.iter().map(|(path, content)| (path.as_str(), &content[..]))))
}

impl Shape {
    /// Returns a student's entries in the download.
    fn entries(self, student: &Student, hand_in: &HandIn) -> Files {
        let answers =
            hand_in.answers.iter().enumerate().flat_map(|(place, answer)| answer.files(student, place));
        let mut files: Files = answers.map(|(path, text)| (path, text.into())).collect();
        files.sort();
        files.dedup();
        let takes_folders = !matches!(self, Self::FlatMoodle | Self::Canvas | Self::Blackboard);
        if files.is_empty() {
            files.push(("README.md".into(), "Sorry.".into()));
        } else if hand_in.is_zipped || (!takes_folders && files.iter().any(|(path, _)| path.contains('/'))) {
            files = vec![("homework.zip".into(), zip_of(&files))];
        }

        let (name, login, number) = (student.name(), student.login(), student.number);
        let attempt = format!("HW 3_{login}_attempt_2026-03-02-10-15-00");
        let entry = |(index, (path, content)): (usize, (String, Vec<u8>))| {
            let path = match self {
                Self::Folders => format!("{name}/{path}"),
                Self::Moodle => format!("{name}_{number}_assignsubmission_file/{path}"),
                Self::FlatMoodle => format!("{name}_{number}_assignsubmission_file_{path}"),
                Self::Canvas => {
                    let sortable = format!("{}{}", student.last, student.first).to_lowercase();
                    let sortable: String = sortable.chars().filter(|c| c.is_alphanumeric()).collect();
                    let (late, again) = [("", "."), ("", "-1."), ("LATE_", "."), ("", "-7.")][number % 4];
                    format!("{sortable}_{late}{number}_{}_{}", 9000 + index, path.replacen('.', again, 1))
                }
                Self::Blackboard => format!("{attempt}_{path}"),
                Self::Gradescope => format!("assignment_7_export/submission_{number}/{path}"),
                Self::Classroom => format!("hw3-submissions/hw3-{login}/{path}"),
            };
            (path, content)
        };
        let mut entries: Files = files.into_iter().enumerate().map(entry).collect();
        if self == Self::Blackboard {
            entries.push((
                format!("{attempt}.txt"),
                format!("Name: {name} ({login})\nAssignment: HW 3\n").into(),
            ));
        }
        entries
    }

    fn index(self, students: &[Student]) -> Option<(String, Vec<u8>)> {
        let submission = |it: &Student| {
            format!(
                "submission_{}:\n  :submitters:\n  - :name: {}\n    :sid: {}\n",
                it.number,
                it.name(),
                it.login()
            )
        };
        let text: String = students.iter().map(submission).collect();
        (self == Self::Gradescope)
            .then(|| ("assignment_7_export/submission_metadata.yml".into(), text.into()))
    }

    fn roster(self, students: &[Student]) -> String {
        let (titles, line): (_, fn(&Student) -> String) = match self {
            Self::Moodle | Self::FlatMoodle => (
                "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade)",
                |it| format!("Participant {},{},Submitted,,2.00,Yes,-", it.number, it.name()),
            ),
            Self::Canvas => ("Student,ID,SIS Login ID,Section,HW 3 (77)\n    Points Possible,,,,2", |it| {
                format!("\"{}, {}\",{},{},A,", it.last, it.first, it.number, it.login())
            }),
            _ => ("First name,Last name,Username", |it| format!("{},{},{}", it.first, it.last, it.login())),
        };
        students.iter().fold(format!("{titles}\n"), |text, student| text + &line(student) + "\n")
    }
}

#[test]
fn no_right_program_gets_less_than_full_marks_and_few_cells_stay_empty() {
    if !has_sandbox() || !has("gcc") {
        return;
    }
    let space = Space::new();
    for (problem, answer) in [("mark", "67"), ("sum", "73")] {
        space.file(&format!("problems/{problem}/tests/1.in"), "70 3\n");
        space.file(&format!("problems/{problem}/tests/1.out"), answer);
    }
    let names = FIRST_NAMES.into_iter().flat_map(|first| LAST_NAMES.map(|last| (first, last)));
    let students =
        Vec::from_iter(names.zip(100..).map(|((first, last), number)| Student { first, last, number }));

    let [classes, graded, undecided, empty_cells] = [(); 4].map(|()| Cell::new(0));
    let config = Config {
        cases: 2 * SHAPES.len() as u32,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(std::env::var("JUDGE_TEST_SEED").map_or(27, |seed| seed.parse().unwrap())),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&proptest::collection::vec(hand_in(), STUDENTS), |hand_ins| {
        let number = classes.replace(classes.get() + 1);
        let shape = SHAPES[number % SHAPES.len()];
        let entries =
            students.iter().zip(&hand_ins).flat_map(|(student, hand_in)| shape.entries(student, hand_in));
        space.file("download.zip", zip_of(&entries.chain(shape.index(&students)).collect()));
        space.file("roster.csv", shape.roster(&students));
        let done = space.json(&format!("grade download.zip --roster roster.csv --out out{number}")).exits(0);

        let rows = done.report()["class"]["students"].as_array().unwrap().clone();
        assert_eq!(rows.len(), STUDENTS, "{shape:?}");
        for ((row, student), hand_in) in rows.iter().zip(&students).zip(&hand_ins) {
            let context = format!("{shape:?} {hand_in:#?} {row:#}");
            let name = row["name"].as_str().unwrap();
            assert!(name.contains(student.first) && name.contains(student.last), "{context}");
            let marks = [0, 1].map(|place| row["work"][place]["mark"].as_f64());
            for (mark, answer) in marks.iter().zip(&hand_in.answers) {
                let earned = if answer.quality == Quality::Right { 1.0 } else { 0.0 };
                assert!(mark.is_none_or(|mark| mark == earned), "{context}");
            }
            let left_empty = marks.iter().filter(|mark| mark.is_none()).count();
            let is_listed = row["notes"].as_array().unwrap().iter().any(|note| note["needs_look"] == true);
            assert_eq!((is_listed, row["total"].is_null()), (left_empty > 0, left_empty > 0), "{context}");
            graded.update(|count| count + 1);
            undecided.update(|count| count + usize::from(left_empty > 0));
            empty_cells.update(|count| count + left_empty);
        }
        Ok(())
    });
    assert!(outcome.is_ok(), "a class was graded wrongly, as the panic above shows");
    let [graded, undecided, empty_cells] = [graded, undecided, empty_cells].map(Cell::into_inner);
    println!("{undecided} of {graded} hand-ins have an empty cell, and {empty_cells} cells are empty");
    assert!(graded > 1000 && undecided * 20 < graded, "5% or more of the hand-ins are left to the teacher");
}
