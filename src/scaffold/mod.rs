//! Writes new workspaces, problems and solutions, and never replaces a file of the user's.
//!
//! A `plan` says what one `judge new` writes, and its `place` where. `flat_round` is that place outside a workspace.
//! `tool_templates` and `task_templates` choose among the starters, and `given_statement` takes what `--from` names.
//! `usual_language` is the language in which they write, unless one is asked for.

pub mod flat_round;
pub mod given_statement;
mod place;
pub mod plan;
mod task_templates;
mod tool_templates;
pub mod usual_language;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use crate::config::language::{Language, LanguageKind};
use crate::config::{Settings, WORKSPACE_FILE, Workspace};
use crate::files;
use crate::model::task::Role;
use crate::starters::texts;

const EXAMPLES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

#[derive(Default)]
pub struct Written {
    pub created: Vec<PathBuf>,
    /// Files that existed, and are as they were.
    pub kept: Vec<PathBuf>,
    /// Settings files in which a flag has set a key.
    pub changed: Vec<PathBuf>,
    /// Unedited parts of the example, which have given way to a real statement.
    pub removed: Vec<PathBuf>,
    /// Those of the created files that are a spec or the problem's own programs.
    pub programs: Vec<PathBuf>,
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

/// Returns the language with this name, or else the user's usual one.
fn language_called<'a>(settings: &'a Settings, name: Option<&str>) -> Result<&'a Language> {
    let name = name.unwrap_or_else(|| usual_language::name(settings));
    Ok(settings.languages.named(name).map_err(|cause| anyhow!(cause))?)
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

    let templates = texts::solutions()?;
    let Some(template) = templates.get(name) else {
        bail!("there is no template for {name}; set `template` under [languages.{name}]");
    };
    let first_line = if language.kind == LanguageKind::PyPy { texts::PYPY_LINE } else { "" };
    let program = if adds_numbers { template.adding() } else { template.blank() };
    Ok((extension, format!("{first_line}{program}").into()))
}

/// What `judge new` is asked to write.
pub struct NewRequest {
    pub id: String,
    pub language: Option<String>,
    /// The file with the statement, or `-` for stdin.
    pub from: Option<PathBuf>,
    /// Keys for problem.toml, with their values.
    pub settings: Vec<(&'static str, toml_edit::Value)>,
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

    /// Whether it brings a statement or settings.
    fn describes_problem(&self) -> bool {
        self.from.is_some() || !self.settings.is_empty()
    }
}
