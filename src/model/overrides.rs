//! The teacher's decisions from `overrides.csv`, as a grading stores them.

use serde::{Deserialize, Serialize};

/// A line of `overrides.csv` that has been applied. It is stored so that its effect can be taken away again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Override {
    /// The student's name in the gradebook.
    pub student: String,
    /// With no problem, the line is about the whole hand-in.
    pub problem: Option<String>,
    pub mark: Option<f64>,
    pub comment: Option<String>,
    /// What the teacher had entered in that cell of the gradebook before.
    pub replaces: Option<String>,
}
