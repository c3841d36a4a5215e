//! A class list, as far as a grading stores it.

use serde::{Deserialize, Serialize};

/// One student of a roster.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Enrolled {
    pub name: String,
    /// The student's numbers, logins and addresses.
    pub ids: Vec<String>,
    /// The number that the course system also puts into the names in its downloads.
    pub number: Option<CourseNumber>,
    /// The groups in which the student hands in.
    pub groups: Vec<String>,
    /// Whether the course system has a hand-in of the student's. Only Moodle's worksheet tells.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_submitted: bool,
}

/// A course system's own number for a student. It means nothing in another system, or as a school's number.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CourseNumber {
    /// This is the participant's number in one assignment.
    Moodle(String),
    /// This is the user's id.
    Canvas(String),
}

/// The roster's file. It is stored with the class, so that every later grading can fill in the totals anew.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RosterFile {
    pub text: String,
    /// Whether the file began with a byte order mark, which `text` lacks.
    pub has_bom: bool,
    /// The title of the column that the teacher has chosen for the totals.
    pub column: Option<String>,
}
