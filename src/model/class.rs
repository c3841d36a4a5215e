//! A class's hand-ins and marks. These types are the `class` of a JSON report.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::overrides::Override;
use super::roster::{Enrolled, RosterFile};
use super::verdict::Verdict;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Class {
    pub problems: Vec<Assignment>,
    pub students: Vec<Student>,
    /// Whether the best of a student's several programs for one problem counts.
    pub takes_best: bool,
    /// Whether marks have been given. A shard has none yet.
    pub is_marked: bool,
    /// When its grading began, in milliseconds since 1970.
    pub graded_at: Option<u64>,
    /// Whether a roster has given the students their names.
    #[serde(default)]
    pub has_roster: bool,
    /// The titles of the columns that the teacher has added to the gradebook.
    #[serde(default)]
    pub own_columns: Vec<String>,
    /// The teacher's rows in the gradebook, which are no student's.
    #[serde(default)]
    pub own_rows: Vec<Row>,
    /// The roster's file, which `upload.csv` is made from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roster: Option<RosterFile>,
    /// The lines of `overrides.csv` that the marks and comments include.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Override>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assignment {
    pub id: String,
    pub title: Option<String>,
    /// The full mark. It is none if there is no maximum.
    pub worth: Option<f64>,
    /// The names of the tests that students may see.
    pub public_tests: Vec<String>,
    /// Whether even the inputs of public tests are secret, because only an interactor or a manager reads them.
    #[serde(default)]
    pub hides_inputs: bool,
    #[serde(default = "usual_private_files")]
    pub private_files: Vec<PrivateFile>,
    /// A hash of all that decides a mark, apart from the time limit and the student's program.
    pub fingerprint: Option<String>,
}

/// A file of the teacher's that students' programs are built with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PrivateFile {
    /// The name of its folder, a slash, and its own name.
    pub path: String,
    /// The file's text. It is left empty for a library, which holds no tests.
    pub text: String,
}

/// Stands in for the teacher's files in a class that lists none, so that their code is still kept from students.
fn usual_private_files() -> Vec<PrivateFile> {
    let folder = |path: &str| PrivateFile { path: path.into(), text: String::new() };
    ["graders/", "grader/", "include/"].map(folder).into()
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Student {
    /// The name is unique in the class.
    pub name: String,
    /// The name of their page in `feedback/`.
    pub feedback: String,
    /// The student's work on each of the class's problems.
    pub work: Vec<Work>,
    /// It is none while any mark is.
    pub total: Option<f64>,
    pub notes: Vec<Note>,
    pub hand_in: Option<Receipt>,
    /// The student's line of the roster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub enrolled: Option<Enrolled>,
    /// Why it is not known whose work this row holds, or should hold. It may name others, so only the teacher sees it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner_doubt: Option<String>,
    /// What the teacher says to the student of the whole hand-in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    #[serde(default)]
    pub edits: Edits,
}

/// What a hand-in is known by in a later grading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    /// The student's name in the download, whatever a roster calls them.
    pub name: String,
    /// The course system's number for the student.
    pub id: Option<String>,
    /// A hash of the hand-in's files.
    pub hash: String,
    #[serde(default)]
    pub origin: Origin,
}

/// What a download says of a hand-in's owner, beside a name and a number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub system: System,
    /// The owner's username, address or school's number.
    pub logins: Vec<String>,
    /// The name of the hand-in's first file or folder at the top of the download.
    pub entry: String,
}

/// What has named the files of a download.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    /// A person has named them, or it is not known.
    #[default]
    Plain,
    Moodle,
    Canvas,
    Blackboard,
    Brightspace,
    Gradescope,
    Classroom,
}

/// What the teacher has written into a student's row of the gradebook, beside marks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Edits {
    pub total: Option<String>,
    /// What was added to the notes. The student does not see it.
    pub remark: String,
    /// A cell for each of the class's `own_columns`.
    pub own_cells: Vec<String>,
}

/// A row of the gradebook, as the teacher has saved it. A column that is gone has no cell.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    /// The cells with marks, by the problems' ids.
    pub marks: BTreeMap<String, String>,
    pub total: Option<String>,
    pub notes: Option<String>,
    pub own_cells: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Work {
    /// The `solution` of each run that could be the one to count, with the likeliest first.
    pub candidates: Vec<String>,
    /// The candidates that may be scratch files or another problem's. They give way to one that earns more.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guesses: Vec<String>,
    /// The candidate that counts.
    pub solution: Option<String>,
    pub verdict: Option<Verdict>,
    /// The rounded mark. It is none if the work could not be judged, or the teacher has to decide.
    pub mark: Option<f64>,
    /// The reasons to think that the student's answer is not among the candidates. Only a full mark dispels them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
    /// What the work earns, while a doubt keeps that from being its mark.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub withheld: Option<f64>,
    /// The hashes of the hand-ins that have been judged for it, in the order in which they first came. It is empty
    /// if the student's `hand_in` is the only one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<String>,
    /// Whether it is from another than the last of the `attempts`. Then not even a full mark is entered.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_superseded: bool,
    /// What the teacher says to the student of this work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// If set, `mark` is the teacher's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entered: Option<Entered>,
}

/// A mark that the teacher has entered in the gradebook or in `overrides.csv`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entered {
    /// The cell's text, which is a number, or empty for no mark.
    pub text: String,
    /// The mark that judging gave.
    pub judged: Option<f64>,
}

/// Reads the number in a spreadsheet's cell, which may have a decimal comma. `1,000` could be either of two
/// numbers, and so is none.
pub fn number_in(cell: &str) -> Option<f64> {
    let cell = cell.trim();
    if cell.split_once(',').is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3) {
        return None;
    }
    cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

impl Work {
    /// The mark that judging gave.
    pub fn judged(&self) -> Option<f64> {
        self.entered.as_ref().map_or(self.mark, |entered| entered.judged)
    }

    /// What the program earns, whether or not that is entered.
    pub fn earned(&self) -> Option<f64> {
        self.judged().or(self.withheld)
    }

    /// Keeps what the program earns out of the gradebook, or lets it in. A mark of the teacher's stays.
    pub fn withhold(&mut self, is_withheld: bool) {
        let earned = self.earned();
        self.withheld = earned.filter(|_| is_withheld);
        *self.entered.as_mut().map_or(&mut self.mark, |entered| &mut entered.judged) =
            earned.filter(|_| !is_withheld);
    }

    /// Makes the mark agree with what its cell of the gradebook holds.
    pub fn enter(&mut self, cell: &str) {
        let (judged, text) = (self.judged(), cell.trim());
        self.mark = number_in(text);
        let is_as_judged = if judged.is_some() { self.mark == judged } else { text.is_empty() };
        self.entered = (!is_as_judged).then(|| Entered { text: text.into(), judged });
    }

    /// Whether a program was handed in for it, or may have been.
    pub fn is_attempted(&self) -> bool {
        !self.candidates.is_empty() || self.verdict.is_some()
    }
}

/// A note on a hand-in, which the teacher sees, and the student too unless it is private.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub text: String,
    /// Whether the teacher should look, because a mark may not be what the student deserves.
    pub needs_look: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_private: bool,
}

impl Note {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), needs_look: false, is_private: false }
    }

    pub fn urgent(text: impl Into<String>) -> Self {
        Self { needs_look: true, ..Self::plain(text) }
    }

    pub fn private(self) -> Self {
        Self { is_private: true, ..self }
    }
}

impl Class {
    /// Whether each student has a cell for each problem, as one that is read from a file may not.
    pub fn is_whole(&self) -> bool {
        self.students.iter().all(|student| student.work.len() == self.problems.len())
    }
}

impl Student {
    pub fn has_handed_in(&self) -> bool {
        self.hand_in.is_some() || self.work.iter().any(Work::is_attempted)
    }

    /// Returns what a run calls this file of the student's.
    pub fn label(&self, path: &str) -> String {
        format!("{}/{path}", self.name)
    }

    pub fn path_in<'a>(&self, label: &'a str) -> &'a str {
        label.strip_prefix(&self.label("")).unwrap_or(label)
    }
}
