//! A problem as the extension sends it, and the id and settings that follow from that.

use anyhow::{Result, anyhow};
use serde::Deserialize;

use crate::config::values::FileName;
use crate::model::test_names::TEST_FOLDERS;

const SLUG_LENGTH_LIMIT: usize = 50;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SentProblem {
    pub name: String,
    /// The site and the contest.
    #[serde(default)]
    group: String,
    #[serde(default)]
    pub url: String,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In mebibytes.
    memory_limit: Option<f64>,
    pub tests: Vec<SentSample>,
    input: Option<SentStream>,
    output: Option<SentStream>,
}

#[derive(Deserialize)]
pub struct SentSample {
    pub input: String,
    pub output: String,
}

/// Where a solution reads or writes.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SentStream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

impl SentProblem {
    pub fn id(&self) -> String {
        let (contest, problem) = self.contest_and_problem();
        let problem = slug(problem).unwrap_or_else(|| "problem".into());
        match slug(&contest) {
            Some(contest) => format!("{contest}/{problem}"),
            None => problem,
        }
    }

    /// Short names where the address gives them, as `abc300` and `A`, or `cf1850` and `B`.
    fn contest_and_problem(&self) -> (String, &str) {
        let without_query = self.url.split(['?', '#']).next().unwrap_or_default();
        let parts: Vec<_> = without_query.trim_end_matches('/').split('/').collect();
        match parts[..] {
            [_, _, "atcoder.jp", "contests", contest, "tasks", name] => {
                let letter = self.name.split_once(" - ").map_or(name, |(letter, _)| letter);
                (contest.to_owned(), letter)
            }
            [_, _, "codeforces.com", "contest" | "gym", round, "problem", letter]
            | [_, _, "codeforces.com", "problemset", "problem", round, letter] => {
                (format!("cf{round}"), letter)
            }
            _ => (self.group.clone(), &self.name),
        }
    }

    /// The text of its `problem.toml`. What the user should know of it is added to `remarks`.
    pub fn settings_text(&self, remarks: &mut Vec<String>) -> Result<String> {
        let mut table = toml_edit::DocumentMut::new();
        table["title"] = self.name.as_str().into();
        table["source"] = self.url.as_str().into();

        if let Some(limit) = self.time_limit
            && (1.0..=86e6).contains(&limit)
        {
            table["time_limit"] = format!("{limit:.0}ms").into();
        }
        if let Some(limit) = self.memory_limit
            && (1.0..=1e6).contains(&limit)
        {
            table["memory_limit"] = format!("{limit:.0}MiB").into();
        }

        for (key, stream) in [("input_file", &self.input), ("output_file", &self.output)] {
            let Some(stream) = stream else { continue };
            match (stream.kind.as_str(), &stream.file_name) {
                ("file", Some(name)) => {
                    let name = name.parse::<FileName>().map_err(|cause| anyhow!(cause))?;
                    table[key] = name.0.into();
                }
                ("regex", _) => remarks.push(
                    "input files chosen by a pattern are not supported, so the solution reads stdin".into(),
                ),
                _ => {}
            }
        }

        if self.interactive == Some(true) {
            table["interactive"] = true.into();
            remarks.push("it is interactive, and can be judged once it has an interactor".into());
        }
        Ok(table.to_string())
    }
}

/// Letters and digits in lower case, joined by dashes: safe as a folder's name.
fn slug(name: &str) -> Option<String> {
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").to_lowercase().chars().take(SLUG_LENGTH_LIMIT).collect();

    if slug.is_empty() {
        None
    } else if TEST_FOLDERS.contains(&slug.as_str()) {
        // A folder of this name would be taken for tests.
        Some(slug + "-1")
    } else {
        Some(slug.trim_end_matches('-').into())
    }
}
