//! Writes new workspaces, problems and solutions, and never replaces a file.
//!
//! `tool_templates` and `task_templates` choose among the files in `templates/`, and `flat_round` says where a problem
//! goes outside a workspace.

pub mod flat_round;
mod task_templates;
mod tool_templates;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use crate::config::language::{Language, LanguageKind};
use crate::config::problem_file::PROBLEM_FILE;
use crate::config::{Settings, WORKSPACE_FILE, Workspace};
use crate::files::{self, shown};
use crate::formats::{Kind, format_of, programs};
use crate::input::spec;
use crate::model::events::Events;
use crate::model::task::Role;
use crate::model::test_names::TEST_FOLDERS;
use crate::scaffold::flat_round::RoundPlace;
use crate::walk;
use task_templates::FunctionTask;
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

    /// Writes a grader and tools into a problem's folder. A tool that it has in any language is kept.
    fn add_programs(
        &mut self,
        folder: &Path,
        grader: Option<&FunctionTask>,
        tools: &[Template],
    ) -> Result<()> {
        for (name, text) in grader.iter().flat_map(|function| &function.files) {
            self.create(folder.join(name), text)?;
        }
        let entries = walk::children(folder)?;
        for Template { name, text, .. } in tools {
            match entries
                .iter()
                .find(|entry| *name != spec::FILE && files::stem(entry) == files::stem(Path::new(name)))
            {
                Some(existing) => self.kept.push(existing.clone()),
                None => self.create(folder.join(name), text)?,
            }
        }
        Ok(())
    }
}

pub fn init(folder: &Path, examples: bool) -> Result<Written> {
    let mut written = Written::default();
    written.create(folder.join(WORKSPACE_FILE), include_str!("templates/judge.toml"))?;

    let settings = Settings::load(folder)?;
    let missing = "there is no judge.toml here or above; start a workspace with `judge init`";
    let Workspace { problems, solutions, .. } = settings.workspace.as_ref().context(missing)?;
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

/// Returns the language with this name, or else the user's usual one.
fn language_called<'a>(settings: &'a Settings, name: Option<&str>) -> Result<&'a Language> {
    Ok(settings.languages.named(name.unwrap_or(&settings.language)).map_err(|cause| anyhow!(cause))?)
}

/// PyPy has no ending and no templates of its own, and takes those of Python.
fn template_name(language: &Language) -> &str {
    if language.kind.is_python() { LanguageKind::Python.name() } else { &language.name }
}

fn extension_of(language: &Language) -> &str {
    language.extensions.first().map_or("py", String::as_str)
}

/// Returns the extension and the text of a new solution: the user's template, or else ours.
pub fn starter(settings: &Settings, language: Option<&str>, adds_numbers: bool) -> Result<(String, Vec<u8>)> {
    let language = language_called(settings, language)?;
    let (name, extension) = (template_name(language), extension_of(language).into());
    if let Some(template) = &language.template {
        return Ok((extension, files::read_bounded(template, files::TEXT_LIMIT)?));
    }

    let templates: BTreeMap<String, StarterTemplate> =
        toml::from_str(include_str!("templates/starters.toml"))?;
    let Some(template) = templates.get(name) else {
        bail!("there is no template for {name}; set `template` under [languages.{name}]");
    };
    let first_line = if language.kind == LanguageKind::PyPy { "#!/usr/bin/env pypy3\n" } else { "" };
    let program = template.empty.replace("{solve}", if adds_numbers { &template.sum } else { "" });
    Ok((extension, format!("{first_line}{program}").into()))
}

/// What `judge new` is asked to write.
pub struct NewRequest {
    pub id: String,
    pub language: Option<String>,
    pub spec: bool,
    /// The problem's own programs to start.
    pub tools: Vec<Role>,
    pub grader: bool,
    pub output_only: bool,
}

impl NewRequest {
    /// Whether it asks for more than a plain problem or a solution.
    pub fn has_extras(&self) -> bool {
        self.spec || !self.tools.is_empty() || self.grader || self.output_only
    }

    fn function_task(&self, settings: &Settings, language: Option<&str>) -> Result<Option<FunctionTask>> {
        self.grader.then(|| task_templates::function_task(language_called(settings, language)?)).transpose()
    }
}

/// Writes a problem that adds two numbers, to be edited into another. An existing problem only gains the programs
/// that are asked for, or else a solution in the language that is asked for.
pub fn new_problem(settings: &Settings, request: &NewRequest, events: &Events) -> Result<Written> {
    let (language, has_extras) = (request.language.as_deref(), request.has_extras());
    let mut written = Written::default();
    // An unknown language must fail before anything is written.
    let function = request.function_task(settings, language)?;
    let templates = || tool_templates::chosen(settings, language, request, events);
    let refuse_output_only = || {
        ensure!(
            !request.output_only,
            "--output-only starts a new problem in a workspace; to change one, put `task = \"output-only\"` in its {PROBLEM_FILE}"
        );
        Ok(())
    };
    if has_extras && let Some(folder) = problem_by_path(settings, &request.id)? {
        refuse_output_only()?;
        written.add_programs(&folder, function.as_ref(), &templates()?)?;
        return Ok(written);
    }
    let Some(workspace) = &settings.workspace else {
        return refuse_output_only().and_then(|()| new_in_round(settings, request, events));
    };
    let id = request.id.trim_end_matches('/');
    check_id(id)?;
    let folder = workspace.problems.join(id);
    let mut outer = folder.ancestors().skip(1).take_while(|outer| *outer != workspace.problems);
    if let Some(outer) = outer.find(|outer| format_of(outer).is_some()) {
        bail!("{} is a problem, so it cannot hold another", shown(outer));
    }

    let is_new = walk::children(&folder)?.is_empty();
    if !is_new {
        let can_be_added_to = format_of(&folder).is_some() && (has_extras || language.is_some());
        ensure!(can_be_added_to, "{} exists already; nothing was changed", shown(&folder));
        refuse_output_only()?;
    }
    let wants_solution = (is_new && !request.output_only) || !has_extras || request.grader;
    let solution = wants_solution.then(|| starter(settings, language, is_new)).transpose()?;
    let templates = templates()?;

    let solutions = workspace.solutions.join(id);
    if request.output_only {
        write_output_only_problem(&folder, &solutions, &mut written)?;
    } else if is_new {
        write_description(&folder, COMMENTED_SETTINGS, &mut written)?;
        write_sum_sample(&folder.join("tests"), &mut written)?;
    }
    written.add_programs(&folder, function.as_ref(), &templates)?;
    if let Some((extension, text)) = solution {
        let text = function.map_or(text, |function| function.solution.into());
        written.create(solutions.join(format!("main.{extension}")), text)?;
    }
    Ok(written)
}

/// Here the id is a name such as `a`, perhaps with a folder before it and an extension after it.
fn new_in_round(settings: &Settings, request: &NewRequest, events: &Events) -> Result<Written> {
    let (word, language) = (&request.id, request.language.as_deref());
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
    let templates = tool_templates::chosen(settings, tool_language, request, events)?;
    let function = request.function_task(settings, tool_language)?;
    let text = function.as_ref().map_or(text, |function| function.solution.clone().into());

    let mut written = Written::default();
    let extension = if of_extension.is_some() { files::extension(&path) } else { &extension };
    match existing {
        Some(path) if language.is_none() || request.has_extras() => written.kept.push(path),
        _ => written.create(place.source(extension), text)?,
    }
    if !tests.exists() {
        written.create(tests.join(PROBLEM_FILE), COMMENTED_SETTINGS)?;
    }
    if is_new {
        write_sum_sample(&tests, &mut written)?;
    }
    written.add_programs(&tests, function.as_ref(), &templates)?;
    Ok(written)
}

/// Returns the folder that a word names where it cannot be an id: outside a workspace, or written as a path.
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
