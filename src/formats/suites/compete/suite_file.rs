//! The keys of a suite.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde::Deserialize;

use crate::compare::{Comparison, Spacing, Tolerance};
use crate::files::{self, shown};
use crate::formats::suites::cases::Cases;

#[derive(Deserialize)]
pub struct SuiteFile {
    #[serde(rename = "type")]
    pub kind: SuiteKind,
    pub timelimit: Option<TimeLimit>,
    #[serde(rename = "match")]
    pub matching: Option<Match>,
    #[serde(default)]
    pub cases: Cases<Case>,
    #[serde(default)]
    pub extend: Vec<Extension>,
}

#[derive(Deserialize)]
pub enum SuiteKind {
    Batch,
    Interactive,
    Unsubmittable,
}

/// A mistyped `out` must not leave a case unchecked.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: Option<String>,
    #[serde(rename = "in")]
    pub input: String,
    pub out: Option<String>,
    pub timelimit: Option<TimeLimit>,
    #[serde(rename = "match")]
    pub matching: Option<Match>,
}

/// The keys of both kinds in one struct, since a tagged enum would lose the line of an error.
#[derive(Deserialize)]
pub struct Extension {
    #[serde(rename = "type")]
    pub kind: ExtensionKind,
    pub path: Option<String>,
    #[serde(rename = "in")]
    pub input: Option<String>,
    pub out: Option<String>,
    pub timelimit: Option<TimeLimit>,
    #[serde(rename = "match")]
    pub matching: Option<Match>,
    pub problem: Option<String>,
}

#[derive(Deserialize)]
pub enum ExtensionKind {
    Text,
    SystemTestCases,
}

#[derive(Deserialize, PartialEq)]
pub enum Match {
    Exact,
    SplitWhitespace,
    Lines,
    Float { relative_error: Option<ErrorBound>, absolute_error: Option<ErrorBound> },
    Checker { cmd: String, shell: Shell },
}

#[derive(Deserialize, PartialEq)]
pub enum Shell {
    Bash,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct TimeLimit(pub Duration);

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(try_from = "f64")]
pub struct ErrorBound(f64);

impl TryFrom<String> for TimeLimit {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match humantime::parse_duration(&text) {
            Ok(limit) if (1..=86_400_000).contains(&limit.as_millis()) => Ok(Self(limit)),
            _ => Err(format!("`{text}` is no time limit from 1 ms to a day, such as `2s` or `1s 500ms`")),
        }
    }
}

impl TryFrom<f64> for ErrorBound {
    type Error = String;

    fn try_from(error: f64) -> Result<Self, String> {
        if error.is_finite() && error >= 0.0 {
            Ok(Self(error))
        } else {
            Err(format!("an error of {error} is below 0 or no number"))
        }
    }
}

impl SuiteFile {
    pub fn read(path: &Path) -> Result<Self> {
        let options = serde_saphyr::options! { with_snippet: false };
        serde_saphyr::from_str_with_options(&files::read_text(path)?, options).map_err(|error| {
            let line = error.location().map_or(1, |place| place.line());
            let message = error.to_string();
            anyhow!("{}:{line}: {}", shown(path), message.split(" at line ").next().unwrap_or_default())
        })
    }
}

impl Match {
    /// Returns the comparison that it stands for, unless it is a checker.
    pub fn comparison(&self) -> Option<Comparison> {
        let spaced = |spacing| Comparison { spacing, ..Comparison::default() };
        match self {
            Self::Exact => Some(spaced(Spacing::Bytes)),
            Self::SplitWhitespace => Some(spaced(Spacing::Tokens)),
            Self::Lines => Some(spaced(Spacing::WholeLines)),
            Self::Float { relative_error, absolute_error } => {
                let bound = |error: &Option<ErrorBound>| error.map_or(0.0, |error| error.0);
                let tolerance = Tolerance::plain_floats(bound(absolute_error), bound(relative_error));
                let tolerance = Some(tolerance.relative_to_output());
                Some(Comparison { tolerance, ..spaced(Spacing::TokensOfEveryLine) })
            }
            Self::Checker { .. } => None,
        }
    }
}
