//! `judge init` and `judge new`.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::config::Settings;
use crate::config::language::LanguageKind;
use crate::discover::{self, Tests};
use crate::engine::catalogue::Catalogue;
use crate::files::{self, OnPath, shown};
use crate::model::Problem;
use crate::model::events::{Events, Status};
use crate::model::results::ProblemError;
use crate::scaffold::given_statement::GivenStatement;
use crate::scaffold::plan::Plan;
use crate::scaffold::{self, NewRequest, Written, usual_language};

/// Linux's terminals drop the rest of a line that is as long as this, and tell nobody.
const TERMINAL_LINE_BYTES: usize = 4095;

pub struct NewWorkspace {
    pub folder: PathBuf,
    pub has_examples: bool,
    /// If Rust is not installed, this is the language in which the user could solve an example.
    pub instead_of_rust: Option<String>,
    pub written: Written,
}

pub struct NewProblem {
    pub id: String,
    pub written: Written,
    /// What was written is a whole problem that adds two numbers.
    pub is_example: bool,
    pub was_given_statement: bool,
    /// The problem as every other command will now read it. It is not read if it has only gained programs.
    pub read_back: Option<Result<Problem, ProblemError>>,
}

pub fn workspace(folder: &Path, with_examples: bool) -> Result<NewWorkspace> {
    let folder = files::absolute(folder)?;
    let written = scaffold::init(&folder, with_examples)?;
    let settings = Settings::load(&folder)?;
    let lacks_rust = !usual_language::is_usable(&settings, LanguageKind::Rust);
    let instead_of_rust = lacks_rust.then(|| usual_language::name(&settings).into());
    Ok(NewWorkspace { written, folder, has_examples: with_examples, instead_of_rust })
}

pub fn problem(request: &NewRequest, events: &Events) -> Result<NewProblem> {
    let settings = discover::settings(&[])?;
    let plan = Plan::new(&settings, request, events)?;
    let statement = request.from.as_deref().map(|path| read_statement(path, &plan, events)).transpose()?;
    let written = plan.write(statement.as_ref())?;

    let (id, was_given_statement) = (request.id.clone(), statement.is_some());
    let read_back = (was_given_statement || !request.has_extras())
        .then(|| read_back(settings, &id).map_err(|error| ProblemError::new(&id, error)));
    Ok(NewProblem { id, written, is_example: plan.is_example, was_given_statement, read_back })
}

fn read_back(settings: Settings, word: &str) -> Result<Problem> {
    let problem = Catalogue::open(settings)?.targets(&[word.into()], Tests::Optional)?.only_problem()?;
    if let Some(cause) = problem.missing_tests.as_ref().or(problem.description.why_no_samples.as_ref()) {
        bail!("{cause}");
    }
    Ok(problem)
}

fn read_statement(path: &Path, plan: &Plan, events: &Events) -> Result<GivenStatement> {
    let is_stdin = path.as_os_str() == "-";
    let is_pasted = is_stdin && io::stdin().is_terminal();
    if is_pasted {
        plan.require_no_statement(None)?;
        events.status(Status::AwaitingStatement);
    }
    let origin = if is_stdin { "stdin".into() } else { shown(path) };
    ensure!(
        path.exists() || !origin.contains("://"),
        "{origin} is an address, and nothing is fetched; save the page from your browser, and name that file"
    );

    let source: Box<dyn Read> =
        if is_stdin { Box::new(io::stdin()) } else { Box::new(files::open_stream(path)?) };
    let mut bytes = Vec::new();
    source.take(files::TEXT_LIMIT + 1).read_to_end(&mut bytes).on("read", Path::new(&origin))?;
    if is_pasted && cfg!(target_os = "linux") {
        ensure!(
            bytes.split(|&byte| byte == b'\n').all(|line| line.len() != TERMINAL_LINE_BYTES),
            "the terminal has cut a line after {TERMINAL_LINE_BYTES} bytes, so nothing was written; paste the statement into a file, and name that"
        );
    }
    GivenStatement::new(bytes, path, &origin)
}
