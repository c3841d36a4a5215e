//! New workspaces, problems and solutions. Nothing here ever replaces a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use crate::config::language::Language;
use crate::config::{Settings, WORKSPACE_FILE, Workspace};
use crate::files::{self, shown};
use crate::formats::format_of;
use crate::model::test_names::TEST_FOLDERS;
use crate::walk;

const EXAMPLES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));
const TOOLS: [(&str, &str); 4] = [
    ("checker", include_str!("templates/checker.rs")),
    ("interactor", include_str!("templates/interactor.rs")),
    ("validator", include_str!("templates/validator.rs")),
    ("generator", include_str!("templates/generator.rs")),
];
const STATEMENT: &str = "Add two integers.\n\n## Input\n\nOne line with $a$ and $b$, where $|a|, |b| \\le 10^9$.\n\n## Output\n\nTheir sum.\n";

#[derive(Default)]
pub struct Written {
    pub created: Vec<PathBuf>,
    /// Files that existed, and are as they were.
    pub kept: Vec<PathBuf>,
}

impl Written {
    pub fn create(&mut self, path: PathBuf, content: impl AsRef<[u8]>) -> Result<()> {
        let list = if files::create(&path, content.as_ref())? { &mut self.created } else { &mut self.kept };
        list.push(path);
        Ok(())
    }
}

pub fn workspace(settings: &Settings) -> Result<&Workspace> {
    settings
        .workspace
        .as_ref()
        .context("there is no judge.toml here or above; start a workspace with `judge init`")
}

pub fn init(folder: &Path, examples: bool) -> Result<Written> {
    let mut written = Written::default();
    written.create(folder.join(WORKSPACE_FILE), include_str!("templates/judge.toml"))?;
    let settings = Settings::load(folder)?;
    let Workspace { problems, solutions, .. } = workspace(&settings)?;
    files::make_folder(problems)?;
    files::make_folder(solutions)?;
    for (name, content) in EXAMPLES.iter().filter(|_| examples) {
        let (top, rest) = name.split_once('/').unwrap_or_default();
        written.create(if top == "problems" { problems } else { solutions }.join(rest), content)?;
    }
    Ok(written)
}

#[derive(Deserialize)]
struct Starter {
    empty: String,
    sum: String,
}

/// The file name and the text of a new solution: the user's template, or else ours.
pub fn starter(
    settings: &Settings,
    language: Option<&str>,
    adds_two_numbers: bool,
) -> Result<(String, Vec<u8>)> {
    let language: &Language =
        settings.languages.named(language.unwrap_or(&settings.language)).map_err(|cause| anyhow!(cause))?;
    let (name, shebang) = if language.name == "pypy" {
        ("python", "#!/usr/bin/env pypy3\n")
    } else {
        (language.name.as_str(), "")
    };
    let file = format!("main.{}", language.extensions.first().map_or("py", String::as_str));
    if let Some(template) = &language.template {
        return Ok((file, files::read_bounded(template, files::TEXT_LIMIT)?));
    }
    let starters: BTreeMap<String, Starter> = toml::from_str(include_str!("templates/starters.toml"))?;
    let starter = starters.get(name).with_context(|| {
        format!("there is no template for {name}; set `template` under [languages.{name}]")
    })?;
    Ok((
        file,
        (shebang.to_owned()
            + &starter.empty.replace("{solve}", if adds_two_numbers { &starter.sum } else { "" }))
            .into(),
    ))
}

/// A problem that adds two numbers, to be edited into another. To an existing problem, only the
/// `tools` and a solution in `language` are added.
pub fn new_problem(settings: &Settings, id: &str, language: Option<&str>, tools: &[&str]) -> Result<Written> {
    let (workspace, id) = (workspace(settings)?, id.trim_end_matches('/'));
    let is_reserved =
        |part: &str| files::is_litter(part) || part.starts_with(['_', '-']) || TEST_FOLDERS.contains(&part);
    if !files::stays_below(id) || id.split('/').any(is_reserved) || id.contains(char::is_control) {
        bail!(
            "`{id}` cannot be an id: use names such as `sum` or `abc300/a`, not starting with `.`, `_` or `-`"
        );
    }
    let folder = workspace.problems.join(id);
    if let Some(outer) = folder
        .ancestors()
        .skip(1)
        .take_while(|outer| *outer != workspace.problems)
        .find(|outer| format_of(outer).is_some())
    {
        bail!("{} is a problem, so it cannot hold another", shown(outer));
    }
    let (entries, mut written) = (walk::children(&folder)?, Written::default());
    let is_new = entries.is_empty();
    if !is_new && (format_of(&folder).is_none() || tools.is_empty() && language.is_none()) {
        bail!("{} exists already; nothing was changed", shown(&folder));
    }
    let solution = (is_new || language.is_some()).then(|| starter(settings, language, is_new)).transpose()?;
    if is_new {
        let title = toml::Value::from(files::name(&folder));
        let rules = "# time_limit = \"2s\"\n# memory_limit = \"256MiB\"\n# tolerance = 1e-6\n# reference = \"brute.rs\"\n";
        written.create(folder.join("problem.toml"), format!("title = {title}\n{rules}"))?;
        written.create(folder.join("statement.md"), STATEMENT)?;
        written.create(folder.join("tests/sample/1.in"), "2 3\n")?;
        written.create(folder.join("tests/sample/1.out"), "5\n")?;
    }
    for (name, template) in TOOLS.iter().filter(|(name, _)| tools.contains(name)) {
        match entries.iter().find(|entry| files::stem(entry) == *name) {
            Some(existing) => written.kept.push(existing.clone()),
            None => written.create(folder.join(format!("{name}.rs")), template)?,
        }
    }
    solution
        .into_iter()
        .try_for_each(|(name, text)| written.create(workspace.solutions.join(id).join(name), text))?;
    Ok(written)
}
