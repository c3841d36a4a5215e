//! A class list, as far as a grading stores it.

use serde::{Deserialize, Serialize};

/// One student of a roster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Enrolled {
    pub name: String,
    /// The student's numbers, logins and addresses.
    pub ids: Vec<String>,
    /// The number that the course system also puts into the names in its downloads.
    pub number: Option<CourseNumber>,
    /// The groups in which the student hands in.
    pub groups: Vec<String>,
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
