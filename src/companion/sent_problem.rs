//! A problem as the extension sends it, and the id and settings that follow from that.

use anyhow::{Result, anyhow};
use serde::Deserialize;

use crate::config::values::FileName;
use crate::model::site::Site;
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
    /// The limit is in milliseconds.
    time_limit: Option<f64>,
    /// The limit is in mebibytes.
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

/// What tells one problem's page from another's, whichever way it was reached.
#[derive(PartialEq)]
enum Address<'a> {
    AtCoder { contest: &'a str, task: &'a str },
    Codeforces { round: &'a str, letter: &'a str },
    Other { path: Vec<&'a str>, query: Vec<&'a str> },
}

impl<'a> Address<'a> {
    fn of(url: &'a str) -> Self {
        let url = url.split('#').next().unwrap_or_default();
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        let path = path.split_once("//").map_or(path, |(_, rest)| rest).trim_start_matches("www.");
        let path: Vec<_> = path.trim_end_matches('/').split('/').collect();
        match path[..] {
            ["atcoder.jp", "contests", contest, "tasks", task] => Self::AtCoder { contest, task },
            [_, "contest" | "gym", round, "problem", letter]
            | [_, "problemset", "problem", round, letter]
                if Site::of_url(url) == Some(Site::Codeforces) =>
            {
                Self::Codeforces { round, letter }
            }
            _ => {
                let is_choice_of_language =
                    |part: &&str| ["lang=", "locale=", "language="].iter().any(|key| part.starts_with(key));
                let query = query.split('&').filter(|part| !part.is_empty() && !is_choice_of_language(part));
                Self::Other { path, query: query.collect() }
            }
        }
    }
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

    fn contest_and_problem(&self) -> (String, &str) {
        match Address::of(&self.url) {
            Address::AtCoder { contest, task } => {
                (contest.into(), self.name.split_once(" - ").map_or(task, |(letter, _)| letter))
            }
            Address::Codeforces { round, letter } => (format!("cf{round}"), letter),
            Address::Other { .. } => (self.group.clone(), &self.name),
        }
    }

    /// Whether it is the problem that was saved with this title and address.
    pub fn is_same_as(&self, title: &str, url: &str) -> bool {
        let address = Address::of(&self.url);
        // Some sites have all the problems of a contest on one page.
        let needs_title = matches!(address, Address::Other { .. });
        address == Address::of(url) && (!needs_title || title == self.name)
    }

    /// Returns the text of its `problem.toml`, and adds what the user should know of it to `remarks`.
    pub fn settings_text(&self, site: Option<Site>, remarks: &mut Vec<String>) -> Result<String> {
        let mut table = toml_edit::DocumentMut::new();
        table["title"] = self.name.as_str().into();
        table["source"] = self.url.as_str().into();
        if let Some(site) = site {
            table["site"] = site.name().into();
        }

        if let Some(limit @ 1.0..=86e6) = self.time_limit {
            table["time_limit"] = format!("{limit:.0}ms").into();
        }
        if let Some(limit @ 1.0..=1e6) = self.memory_limit {
            table["memory_limit"] = format!("{limit:.0}MiB").into();
        }

        if self.input.as_ref().is_some_and(|stream| stream.kind == "regex") {
            remarks.push(
                "input files chosen by a pattern are not supported, so the solution uses stdin and stdout"
                    .into(),
            );
        } else {
            for (key, stream) in [("input_file", &self.input), ("output_file", &self.output)] {
                if let Some(SentStream { kind, file_name: Some(name) }) = stream
                    && kind == "file"
                {
                    table[key] = name.parse::<FileName>().map_err(|cause| anyhow!(cause))?.0.into();
                }
            }
        }

        if self.interactive == Some(true) {
            table["interactive"] = true.into();
            remarks.push(
                "it is interactive: try it with `judge run --by-hand`, or give it an interactor".into(),
            );
        }
        Ok(table.to_string())
    }
}

/// Returns a name's letters and digits in lower case, joined by dashes, which is safe as a folder's name.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirror_of_codeforces_has_the_same_problems() {
        for host in ["codeforces.net", "codeforces.ml", "codeforc.es", "m1.codeforces.com"] {
            let url = format!("https://{host}/problemset/problem/7/A");
            assert_eq!(Site::of_url(&url), Some(Site::Codeforces));
            assert!(Address::of(&url) == Address::of("https://codeforces.com/contest/7/problem/A"), "{host}");
        }
    }
}
