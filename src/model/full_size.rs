//! What a solution did on one of the largest inputs. This is a part of the JSON format.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::cause::Explanation;
use super::verdict::Verdict;
use crate::compare::diff::Row;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FullSizeRun {
    /// The input's shape, or else the test that it is.
    pub name: String,
    #[serde(skip)]
    pub is_test: bool,
    /// The input's sizes, such as `t = 1, n = 200000`.
    pub sizes: String,
    /// This is RAN if nothing failed, even where the output was compared.
    pub verdict: Verdict,
    pub cpu_ms: Option<f64>,
    pub memory_kib: Option<u64>,
    /// The path of the input.
    pub input: String,
    /// The path of the answer that the output was compared with, and the reference that wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answered_by: Option<String>,
    /// A WA rests on the reference's answer alone, so the reference may be the one that is wrong.
    #[serde(skip_serializing_if = "Not::not")]
    pub disputed: bool,
    /// The input follows a spec that was drafted from the statement.
    #[serde(skip_serializing_if = "Not::not")]
    pub drafted: bool,
    /// Whether the checked build got through it too, or to a crash.
    pub checked_build: bool,
    /// What was found fails nothing: it may be meant, or the spec is incomplete and the input may be illegal.
    #[serde(skip_serializing_if = "Not::not")]
    pub advice: bool,
    #[serde(flatten)]
    pub explanation: Explanation,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<Row>,
}

impl FullSizeRun {
    pub fn is_finding(&self) -> bool {
        self.verdict != Verdict::Ran && !self.advice
    }
}
