//! What `judge new` writes for a function task and for an output-only one.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;

use crate::config::Settings;

/// The words for these two among the tools to start.
pub const GRADER: &str = "grader";
pub const OUTPUT_ONLY: &str = "output-only";

pub const OUTPUT_ONLY_SETTINGS: &str =
    "task = \"output-only\"\n\n[groups.main]\npoints = 100\nscoring = \"sum\"\n";
/// Each has its name, its input and its answer.
pub const OUTPUT_ONLY_TESTS: [(&str, &str, &str); 2] = [("1", "2 3\n", "5\n"), ("2", "-7 4\n", "-3\n")];

/// One language's entry in `graders.toml`.
#[derive(Deserialize)]
struct Entry {
    header: Option<String>,
    grader: String,
    solution: String,
}

pub struct FunctionTask {
    /// By their paths in the problem's folder.
    pub files: Vec<(String, String)>,
    pub solution: String,
}

pub fn function_task(settings: &Settings, language: Option<&str>) -> Result<FunctionTask> {
    let language =
        settings.languages.named(language.unwrap_or(&settings.language)).map_err(|cause| anyhow!(cause))?;
    let name = if language.name == "pypy" { "python" } else { &language.name };
    let mut entries: BTreeMap<String, Entry> = toml::from_str(include_str!("templates/graders.toml"))?;
    let Some(Entry { header, grader, solution }) = entries.remove(name) else {
        let known: Vec<_> = entries.into_keys().collect();
        bail!("there is no grader to start from in {name}; --lang has one for {}", known.join(", "));
    };
    let extension = language.extensions.first().map_or("py", String::as_str);
    let mut files = vec![(format!("graders/grader.{extension}"), grader)];
    files.extend(header.map(|text| ("graders/task.h".into(), text)));
    Ok(FunctionTask { files, solution })
}
