//! New workspaces, problems and solutions. Nothing here ever replaces a file.

pub mod flat_round;
pub mod task_templates;
pub mod tool_templates;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use crate::config::problem_file::PROBLEM_FILE;
use crate::config::{Settings, WORKSPACE_FILE, Workspace};
use crate::files::{self, shown};
use crate::formats::{Kind, format_of, programs};
use crate::model::events::Events;
use crate::model::test_names::TEST_FOLDERS;
use crate::scaffold::flat_round::RoundPlace;
use crate::walk;
use task_templates::{FunctionTask, GRADER, OUTPUT_ONLY};
use tool_templates::Template;

const EXAMPLES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));
const STATEMENT: &str = "Add two integers.\n\n## Input\n\nOne line with $a$ and $b$, where $|a|, |b| \\le 10^9$.\n\n## Output\n\nTheir sum.\n";
const COMMENTED_SETTINGS: &str =
    "# time_limit = \"2s\"\n# memory_limit = \"256MiB\"\n# tolerance = 1e-6\n# reference = \"brute.rs\"\n";

#[derive(Default)]
pub struct Written {
    pub created: Vec<PathBuf>,
    /// Files that existed, and are as they were.
    pub kept: Vec<PathBuf>,
}

impl Written {
    pub fn create(&mut self, path: PathBuf, content: impl AsRef<[u8]>) -> Result<()> {
        if files::create(&path, content.as_ref())? {
            self.created.push(path);
        } else {
            self.kept.push(path);
        }
        Ok(())
    }
}

fn workspace(settings: &Settings) -> Result<&Workspace> {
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

    if examples {
        for (name, content) in EXAMPLES {
            let (top, rest) = name.split_once('/').unwrap_or_default();
            let parent = if top == "problems" { problems } else { solutions };
            written.create(parent.join(rest), content)?;
        }
    }
    Ok(written)
}

/// One language's entry in `starters.toml`.
#[derive(Deserialize)]
struct StarterTemplate {
    /// A whole program, with `{solve}` where the solving goes.
    empty: String,
    /// Code for that place, which adds two numbers.
    sum: String,
}

/// The extension and the text of a new solution: the user's template, or else ours.
pub fn starter(
    settings: &Settings,
    language: Option<&str>,
    adds_two_numbers: bool,
) -> Result<(String, Vec<u8>)> {
    let name = language.unwrap_or(&settings.language);
    let language = settings.languages.named(name).map_err(|cause| anyhow!(cause))?;

    let extension = language.extensions.first().map_or("py", String::as_str);
    let text = match &language.template {
        Some(template) => files::read_bounded(template, files::TEXT_LIMIT)?,
        None => built_in_starter(&language.name, adds_two_numbers)?.into_bytes(),
    };
    Ok((extension.into(), text))
}

fn built_in_starter(language: &str, adds_two_numbers: bool) -> Result<String> {
    if language == "pypy" {
        let python = built_in_starter("python", adds_two_numbers)?;
        return Ok(format!("#!/usr/bin/env pypy3\n{python}"));
    }

    let templates: BTreeMap<String, StarterTemplate> =
        toml::from_str(include_str!("templates/starters.toml"))?;
    let Some(template) = templates.get(language) else {
        bail!("there is no template for {language}; set `template` under [languages.{language}]");
    };
    let solve = if adds_two_numbers { &template.sum } else { "" };
    Ok(template.empty.replace("{solve}", solve))
}

/// A problem that adds two numbers, to be edited into another. An existing problem only gains `tools`,
/// or without any, a solution in `language`.
pub fn new_problem(
    settings: &Settings,
    id: &str,
    language: Option<&str>,
    tools: &[&str],
    events: &Events,
) -> Result<Written> {
    let mut written = Written::default();
    // An unknown language must fail before anything is written.
    let function =
        tools.contains(&GRADER).then(|| task_templates::function_task(settings, language)).transpose()?;
    let is_output_only = tools.contains(&OUTPUT_ONLY);
    let only_for_new = || {
        anyhow!(
            "--output-only starts a new problem in a workspace; to change one, put `task = \"output-only\"` in its {PROBLEM_FILE}"
        )
    };
    if !tools.is_empty()
        && let Some(folder) = problem_by_path(settings, id)?
    {
        if is_output_only {
            return Err(only_for_new());
        }
        add_grader(&folder, function.as_ref(), &mut written)?;
        add_tools(&folder, &tool_templates::chosen(settings, language, tools, events)?, &mut written)?;
        return Ok(written);
    }

    let Some(workspace) = &settings.workspace else {
        return if is_output_only {
            Err(only_for_new())
        } else {
            new_in_round(settings, id, language, tools, events)
        };
    };
    let id = id.trim_end_matches('/');
    check_id(id)?;
    let folder = workspace.problems.join(id);
    refuse_nested_problem(&folder, workspace)?;

    let is_new = walk::children(&folder)?.is_empty();
    let has_nothing_to_add = tools.is_empty() && language.is_none();
    if !is_new && (format_of(&folder).is_none() || has_nothing_to_add) {
        bail!("{} exists already; nothing was changed", shown(&folder));
    }
    if is_output_only && !is_new {
        return Err(only_for_new());
    }
    let wants_solution = (is_new && !is_output_only) || tools.is_empty() || function.is_some();
    let solution = wants_solution.then(|| starter(settings, language, is_new)).transpose()?;
    let templates = tool_templates::chosen(settings, language, tools, events)?;

    let solutions = workspace.solutions.join(id);
    if is_output_only {
        write_output_only_problem(&folder, &solutions, &mut written)?;
    } else if is_new {
        write_description(&folder, COMMENTED_SETTINGS, &mut written)?;
        write_sum_sample(&folder.join("tests"), &mut written)?;
    }
    add_grader(&folder, function.as_ref(), &mut written)?;
    add_tools(&folder, &templates, &mut written)?;
    if let Some((extension, text)) = solution {
        let text = function.map_or(text, |function| function.solution.into());
        written.create(solutions.join(format!("main.{extension}")), text)?;
    }
    Ok(written)
}

/// `word` is a name such as `a`, perhaps with a folder before it and an extension after it.
fn new_in_round(
    settings: &Settings,
    word: &str,
    language: Option<&str>,
    tools: &[&str],
    events: &Events,
) -> Result<Written> {
    let path = files::absolute(Path::new(word))?;
    let of_extension = settings.languages.of_file(&path).map(|language| language.name.as_str());
    let name = if of_extension.is_some() { files::stem(&path) } else { files::name(&path) };
    check_id(name)?;
    let folder = programs::package_of(&path).unwrap_or(files::parent(&path));
    let place = RoundPlace { folder: folder.into(), name: name.into() };
    if place.is_reserved() || path.is_dir() {
        bail!(
            "`{word}` cannot name a problem here, since a folder, a tool or a group of tests is called so; choose another name"
        );
    }

    // A problem that has been begun gets no sample that is not its own.
    let (tests, existing) = (place.tests(), place.existing_source(settings));
    let is_new = existing.is_none() && !tests.exists();
    if let (Some(language), Some(other)) = (language, of_extension)
        && starter(settings, Some(language), false)?.0 != starter(settings, Some(other), false)?.0
    {
        bail!("`{word}` is a name for {other}, but --lang says {language}; leave one of them out");
    }
    let language = language.or(of_extension);
    let (extension, text) = starter(settings, language, is_new)?;
    let language_of_existing = existing.as_ref().and_then(|path| settings.languages.of_file(path));
    let tool_language = language.or(language_of_existing.map(|language| language.name.as_str()));
    let templates = tool_templates::chosen(settings, tool_language, tools, events)?;
    let function = tools
        .contains(&GRADER)
        .then(|| task_templates::function_task(settings, tool_language))
        .transpose()?;
    let text = function.as_ref().map_or(text, |function| function.solution.clone().into());

    let mut written = Written::default();
    match existing {
        Some(path) if language.is_none() || !tools.is_empty() => written.kept.push(path),
        _ => written.create(
            place.source(if of_extension.is_some() { files::extension(&path) } else { &extension }),
            text,
        )?,
    }
    if !tests.exists() {
        written.create(tests.join(PROBLEM_FILE), COMMENTED_SETTINGS)?;
    }
    if is_new {
        write_sum_sample(&tests, &mut written)?;
    }
    add_grader(&tests, function.as_ref(), &mut written)?;
    add_tools(&tests, &templates, &mut written)?;
    Ok(written)
}

/// The folder that a word names, where it cannot be an id: outside a workspace, or written as a path.
fn problem_by_path(settings: &Settings, word: &str) -> Result<Option<PathBuf>> {
    let path = Path::new(word);
    let could_be_id = settings.workspace.is_some() && !word.starts_with('.') && path.is_relative();
    if could_be_id || !path.is_dir() {
        return Ok(None);
    }
    if format_of(path).is_some_and(|format| format.kind == Kind::Package) {
        bail!("{word} is a package in another format, and is never written to");
    }
    files::absolute(path).map(Some)
}

fn add_grader(folder: &Path, function: Option<&FunctionTask>, written: &mut Written) -> Result<()> {
    for (name, text) in function.iter().flat_map(|function| &function.files) {
        written.create(folder.join(name), text)?;
    }
    Ok(())
}

fn add_tools(folder: &Path, templates: &[Template], written: &mut Written) -> Result<()> {
    let entries = walk::children(folder)?;
    for Template { tool, extension, text } in templates {
        match entries.iter().find(|entry| files::stem(entry) == *tool) {
            Some(existing) => written.kept.push(existing.clone()),
            None => written.create(folder.join(format!("{tool}.{extension}")), text)?,
        }
    }
    Ok(())
}

fn check_id(id: &str) -> Result<()> {
    let is_reserved =
        |part: &str| files::is_litter(part) || part.starts_with(['_', '-']) || TEST_FOLDERS.contains(&part);
    if !files::stays_below(id) || id.split('/').any(is_reserved) || id.contains(char::is_control) {
        bail!(
            "`{id}` cannot be an id: use names such as `sum` or `abc300/a`, not starting with `.`, `_` or `-`"
        );
    }
    Ok(())
}

fn refuse_nested_problem(folder: &Path, workspace: &Workspace) -> Result<()> {
    for outer in folder.ancestors().skip(1).take_while(|outer| *outer != workspace.problems) {
        if format_of(outer).is_some() {
            bail!("{} is a problem, so it cannot hold another", shown(outer));
        }
    }
    Ok(())
}

fn write_description(folder: &Path, settings: &str, written: &mut Written) -> Result<()> {
    let title = toml::Value::from(files::name(folder));
    written.create(folder.join(PROBLEM_FILE), format!("title = {title}\n{settings}"))?;
    written.create(folder.join("statement.md"), STATEMENT)
}

fn write_output_only_problem(folder: &Path, solutions: &Path, written: &mut Written) -> Result<()> {
    write_description(folder, task_templates::OUTPUT_ONLY_SETTINGS, written)?;
    for (name, input, answer) in task_templates::OUTPUT_ONLY_TESTS {
        written.create(folder.join(format!("tests/main/{name}.in")), input)?;
        written.create(folder.join(format!("tests/main/{name}.out")), answer)?;
        written.create(solutions.join(format!("outputs/{name}.out")), answer)?;
    }
    Ok(())
}

fn write_sum_sample(tests: &Path, written: &mut Written) -> Result<()> {
    written.create(tests.join("sample/1.in"), "2 3\n")?;
    written.create(tests.join("sample/1.out"), "5\n")
}
