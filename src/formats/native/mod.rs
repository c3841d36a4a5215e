//! This judge's own format: a folder with `tests/`, and perhaps `problem.toml` and some programs.

pub mod accepted;
mod atcoder;
mod dialogues;
pub mod drafted;
pub mod generated;
mod layers;
mod likeness;
mod misnamed;
mod misplaced;
mod precedence;
mod statement;
mod subtasks;
mod task;
mod test_cases;
mod timed;
mod tools;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::reader::{Format, Kind, Location, Surroundings};
use super::suites::{self, SuiteFiles};
use super::{programs, solutions};
use crate::config::problem_file::PROBLEM_FILE;
use crate::config::toml_file::TomlFile;
use crate::config::{Settings, WORKSPACE_FILE};
use crate::model::policies::{Policies, TestBytes};
use crate::model::test_names::TEST_FOLDERS;
use crate::model::{Limits, Problem, TestOptions, dialogue};
use crate::text::shell_word;
use crate::{files, starters, walk};
use layers::Layers;
pub use layers::RoundFolder;
pub(super) use misplaced::may_hold_tests;
use precedence::Precedence;
use statement::Statement;
pub use statement::{README, is_in as has_statement};

pub const DECLARED: Format = Format {
    kind: Kind::Declared,
    is_at: is_declared_at,
    sign: "a problem.toml",
    read,
    solutions_folder: "solutions",
};
pub const BARE: Format = Format {
    kind: Kind::Bare,
    is_at: is_bare_at,
    sign: "tests, a statement or AtCoder's tools/",
    ..DECLARED
};

fn is_declared_at(folder: &Path) -> bool {
    folder.join(PROBLEM_FILE).exists()
}

fn is_bare_at(folder: &Path) -> bool {
    let has_tests = TEST_FOLDERS.iter().any(|name| folder.join(name).is_dir());
    // This comes first, so that no run reads the README of its workspace.
    !folder.join(WORKSPACE_FILE).exists()
        && (has_tests || has_statement(folder) || programs::has_atcoder_tools(folder))
}

/// Returns the folder where a problem's tests are, or are to go.
pub fn tests_folder(problem: &Path) -> PathBuf {
    let existing = TEST_FOLDERS.iter().map(|name| problem.join(name)).find(|path| path.is_dir());
    existing.unwrap_or_else(|| problem.join(TEST_FOLDERS[0]))
}

/// The groups that a folder's problem.toml names. Its faults are told when the problem is read.
pub fn declared_groups(folder: &Path) -> Vec<String> {
    let table = TomlFile::read(&folder.join(PROBLEM_FILE)).and_then(|file| file.parse::<toml::Table>());
    let groups = table.as_ref().ok().and_then(|table| table.get("groups")?.as_table());
    groups.map(|groups| groups.keys().cloned().collect()).unwrap_or_default()
}

/// Returns the file where a problem's settings are, or are to go. A package has none.
pub fn settings_file(problem: &Problem) -> Option<PathBuf> {
    problem.own_folder().map(|folder| folder.join(PROBLEM_FILE))
}

/// The word that names a problem on a command line.
pub fn target_word(problem: &Problem, settings: &Settings) -> String {
    let own_folder = problem.own_folder().unwrap_or(&problem.folder);
    let has_id = match &settings.workspace {
        Some(workspace) => problem.folder.starts_with(&workspace.problems),
        None => own_folder != problem.folder && files::shown(&problem.folder) == ".",
    };
    // With `./`, a folder is never taken for the id of a new problem.
    match files::shown(own_folder) {
        _ if has_id => problem.id.clone(),
        folder if folder == "." || Path::new(&folder).is_absolute() => folder,
        folder => format!("./{folder}"),
    }
}

/// Says how to give a problem one of its own programs, such as a `validator`.
pub fn advice_to_start(tool: &str, problem: &Problem, settings: &Settings) -> String {
    if problem.own_folder().is_none() {
        return "this package has none".into();
    }
    if let Some(path) = starters::waiting_tool(problem, tool) {
        return starters::edit_first(&path);
    }
    format!("`judge new {} --{tool}` starts one", shell_word(&target_word(problem, settings)))
}

/// Where a problem's files are.
pub struct Place<'a> {
    /// This folder has the problem's settings and programs, or in a flat round those that its problems share.
    pub folder: &'a Path,
    pub tests: &'a Path,
    /// If the folder holds other problems too, this is what they share.
    pub round: Option<&'a RoundFolder>,
    pub suites: &'a [SuiteFiles],
    /// In a flat round, the files that lie in `tests/` itself.
    pub beside_tests: &'a [PathBuf],
    /// In a flat round, the sources that are named for it; the others solve other problems.
    pub own_sources: Option<&'a [PathBuf]>,
}

fn read(surroundings: &Surroundings, location: &Location) -> Result<Problem> {
    let (folder, tests) = (&location.folder, &tests_folder(&location.folder));
    let place = Place { folder, tests, round: None, suites: &[], beside_tests: &[], own_sources: None };
    read_at(surroundings, &location.id, &place, |_| true)
}

/// Reads a problem. `is_wanted` sees the path of each file below the tests folder, and may leave it out.
pub fn read_at(
    surroundings: &Surroundings,
    id: &str,
    place: &Place,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Problem> {
    let layers = Layers::read(place, surroundings.settings)?;
    let mut suite = suites::read(surroundings, place.suites, place.folder)?;

    let mut policies = Policies::editable(place.tests.into(), layers.own().folder.clone());
    if layers.value(|keys| &keys.raw_tests) == Some(true) {
        policies.test_bytes = TestBytes::Raw;
    }
    let mut problem = Problem::new(id, place.folder, "native", policies);
    problem.warnings.append(&mut suite.warnings);
    problem.read_from = suite.read_from.clone();
    problem.description.title = layers.value(|keys| &keys.title).or(suite.title.take());
    problem.description.origin = layers.value(|keys| &keys.source).or(suite.url.clone());
    let statement = Statement::read(surroundings.cache, &layers, &mut problem);

    let objective = layers.value(|keys| &keys.objective);
    let protocol = Precedence::of(&layers, &suite, statement.as_ref()).rules().protocol;
    let atcoder_tools = atcoder::tools_for(place, protocol, objective.is_some())?;
    if atcoder_tools.is_some() {
        suite.usual_memory_limit = Some(atcoder::MEMORY_LIMIT);
    }

    let precedence = Precedence::of(&layers, &suite, statement.as_ref());
    precedence.log(id);
    problem.limits = precedence.rules().limits_over(Limits::default());
    problem.description.limits_from = precedence.limits_from();
    problem.test_options =
        Arc::new(TestOptions { comparison: precedence.comparison(None), ..TestOptions::default() });
    problem.provided.rules.site = precedence.rules().site;

    let interactor = tools::read(&layers, protocol.unwrap_or_default(), &mut problem)?;
    task::read(&layers, interactor, &mut problem)?;
    if let Some(checker) = &suite.checker
        && problem.checkers.is_empty()
    {
        log::debug!("{id} has the checker that another tool keeps for it.");
        problem.checkers.push(checker.clone());
        problem.checker_reads.clone_from(&suite.checker_reads);
    }
    misnamed::refuse(&layers, &problem)?;

    let mut paths = walk::files_below(place.tests)?;
    paths.retain(|path| files::relative(path, place.tests).is_some_and(|relative| is_wanted(&relative)));
    misnamed::refuse_among_tests(&paths, &layers, &problem)?;
    let written_dialogues =
        paths.extract_if(.., |path| files::extension(path) == dialogue::EXTENSION).collect();
    let mut samples = Vec::new();
    if let Some(statement) = &statement {
        samples = statement.samples(
            surroundings.cache,
            (place.tests, &paths),
            !suite.tests.is_empty(),
            &mut problem,
        )?;
    }
    test_cases::read(surroundings.cache, &layers, paths, precedence.tests_of_suite(samples), &mut problem)?;
    let says_so = problem.tests.is_empty() && statement.as_ref().is_some_and(|it| it.stated.is_interactive);
    let is_interactive = layers
        .value(|keys| &keys.interactive)
        .map_or(suite.is_interactive || says_so, |key| key.into_inner());
    dialogues::read(written_dialogues, place.tests, is_interactive, &mut problem)?;
    problem.other_answers = accepted::read(place.tests)?;
    if let Some(tools) = &atcoder_tools {
        atcoder::read(tools, &mut problem)?;
    }
    if let Some(statement) = &statement {
        statement.note_lacks(place.tests, &mut problem);
    }
    if let Some(objective) = objective {
        problem.set_objective(objective);
    }
    // Any project may have a bare `tests/`, and then the rest of its folder is not the problem's.
    let is_surely_problem =
        || surroundings.settings.is_among_problems(place.folder) || is_declared_at(place.folder);
    if layers.own().folder == place.folder && is_surely_problem() {
        problem.unread_inputs = misplaced::unread_inputs(place, &layers.own().entries, &problem);
    }

    let sources = match place.own_sources {
        Some(paths) => paths.iter().map(|path| programs::solution(path, place.folder)).collect(),
        None => solutions::of_problem(surroundings, &mut problem)?,
    };
    let reference = tools::reference(&layers, &sources)?;
    problem.authoring.reference = reference.map(|source| problem.provided.added_to(source));
    for source in sources {
        let solution = solutions::describe(surroundings, &problem, problem.provided.added_to(source));
        problem.solutions.push(solution);
    }
    problem.timed = timed::read(&layers, &problem)?;
    starters::set_aside(&mut problem);
    Ok(problem)
}
