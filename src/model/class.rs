//! A class's hand-ins and marks. These types are the `class` of a JSON report.

use serde::{Deserialize, Serialize};

use super::verdict::Verdict;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Class {
    pub problems: Vec<Assignment>,
    pub students: Vec<Student>,
    /// Of several programs for one problem, the best counts.
    pub takes_best: bool,
    /// A shard has no marks yet.
    pub is_marked: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assignment {
    pub id: String,
    pub title: Option<String>,
    /// None if there is no maximum.
    pub worth: Option<f64>,
    /// The names of the tests that students may see.
    pub public_tests: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Student {
    /// No other student has it.
    pub name: String,
    /// The name of their page in `feedback/`.
    pub feedback: String,
    /// One for each of the class's problems.
    pub work: Vec<Work>,
    pub total: f64,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Work {
    /// The `solution` of each run that could be the one to count.
    pub candidates: Vec<String>,
    /// The one that counts.
    pub solution: Option<String>,
    pub verdict: Option<Verdict>,
    /// Rounded. None if it could not be judged, or the teacher has to choose.
    pub mark: Option<f64>,
}

/// The student sees it too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    pub text: String,
    /// A mark may be other than the student deserves.
    pub needs_look: bool,
}

impl Note {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), needs_look: false }
    }

    pub fn urgent(text: impl Into<String>) -> Self {
        Self { text: text.into(), needs_look: true }
    }
}

impl Student {
    /// A run's `solution`, for a file of this student's.
    pub fn label(&self, path: &str) -> String {
        format!("{}/{path}", self.name)
    }

    pub fn path_in<'a>(&self, label: &'a str) -> &'a str {
        label.strip_prefix(&self.label("")).unwrap_or(label)
    }
}
