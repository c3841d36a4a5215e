//! This judge's own format: a folder with `tests/`, and perhaps `problem.toml` and some programs.

mod test_cases;
mod tools;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::reader::{Format, Kind, Location, Surroundings};
use super::solutions;
use crate::compare::Comparison;
use crate::config::WORKSPACE_FILE;
use crate::config::problem_file::{PROBLEM_FILE, ProblemFile};
use crate::config::toml_file::TomlFile;
use crate::model::policies::Policies;
use crate::model::test_names::TEST_FOLDERS;
use crate::model::{Limits, Problem, TestOptions};
use crate::{files, walk};

pub const DECLARED: Format =
    Format { kind: Kind::Declared, is_at: is_declared_at, read, solutions_folder: "solutions" };
pub const BARE: Format = Format { kind: Kind::Bare, is_at: is_bare_at, ..DECLARED };

/// The best first.
const STATEMENTS: [&str; 4] = ["statement.md", "statement.txt", "statement.tex", "statement.pdf"];

fn is_declared_at(folder: &Path) -> bool {
    folder.join(PROBLEM_FILE).exists()
}

fn is_bare_at(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).exists();
    let has_tests = TEST_FOLDERS.iter().any(|name| folder.join(name).is_dir());
    (has_tests || STATEMENTS.into_iter().any(has)) && !has(WORKSPACE_FILE)
}

/// Where a problem's tests are, or are to go.
pub fn tests_folder(problem: &Path) -> PathBuf {
    let existing = TEST_FOLDERS.iter().map(|name| problem.join(name)).find(|path| path.is_dir());
    existing.unwrap_or_else(|| problem.join(TEST_FOLDERS[0]))
}

fn read(surroundings: &Surroundings, location: &Location) -> Result<Problem> {
    let tests = tests_folder(&location.folder);
    read_with_tests(surroundings, &location.id, &location.folder, &tests, |_| true)
}

/// `is_wanted` sees the path of each file below `tests`.
pub fn read_with_tests(
    surroundings: &Surroundings,
    id: &str,
    folder: &Path,
    tests: &Path,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Problem> {
    let path = folder.join(PROBLEM_FILE);
    let file = if path.exists() { TomlFile::read(&path)? } else { TomlFile { path, text: String::new() } };
    let settings: ProblemFile = file.parse()?;
    let entries = walk::children(folder)?;

    let mut problem = Problem::new(id, folder, "native", Policies::editable(tests.into()));
    problem.description.title = settings.title.clone();
    problem.description.origin = settings.source.clone();
    problem.description.statement.extend(best_statement(&entries));

    let rules = settings.rules().over(&surroundings.settings.defaults);
    let comparison = rules.comparison_over(Comparison::default());
    problem.limits = rules.limits_over(Limits::default());
    problem.test_options = Arc::new(TestOptions { comparison, ..TestOptions::default() });

    tools::read(&file, &settings, rules.protocol.unwrap_or_default(), &entries, &mut problem)?;
    test_cases::read(&file, &settings, tests, is_wanted, &mut problem)?;

    let sources = solutions::of_problem(surroundings, &mut problem)?;
    problem.authoring.reference = tools::reference(&file, &settings, &sources, &entries, folder)?;
    problem.solutions =
        sources.into_iter().map(|source| solutions::describe(surroundings, &problem, source)).collect();
    Ok(problem)
}

fn best_statement(entries: &[PathBuf]) -> Option<PathBuf> {
    let named = |name: &str| entries.iter().find(|entry| files::name(entry) == name);
    STATEMENTS.into_iter().find_map(named).cloned()
}
