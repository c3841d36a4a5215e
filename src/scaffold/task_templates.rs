//! What `judge new` writes for a function task and for an output-only one.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Deserialize;

use crate::config::language::Language;

pub const OUTPUT_ONLY_SETTINGS: &str =
    "task = \"output-only\"\n\n[groups.main]\npoints = 100\nscoring = \"sum\"\n";
/// Each test has its name, its input and its answer.
pub const OUTPUT_ONLY_TESTS: [(&str, &str, &str); 2] = [("1", "2 3\n", "5\n"), ("2", "-7 4\n", "-3\n")];

/// One language's entry in `graders.toml`.
#[derive(Deserialize)]
struct Entry {
    header: Option<String>,
    grader: String,
    solution: String,
}

pub struct FunctionTask {
    /// Each file comes with its path in the problem's folder.
    pub files: Vec<(String, String)>,
    pub solution: String,
}

pub fn function_task(language: &Language) -> Result<FunctionTask> {
    let name = super::template_name(language);
    let mut entries: BTreeMap<String, Entry> = toml::from_str(include_str!("templates/graders.toml"))?;
    let Some(Entry { header, grader, solution }) = entries.remove(name) else {
        let known: Vec<_> = entries.into_keys().collect();
        bail!("there is no grader to start from in {name}; --lang has one for {}", known.join(", "));
    };

    let mut files = vec![(format!("graders/grader.{}", super::extension_of(language)), grader)];
    files.extend(header.map(|text| ("graders/task.h".into(), text)));
    Ok(FunctionTask { files, solution })
}
