//! `judge list` and `judge show`, which read problems and run no solution.

use anyhow::Result;
use serde::Serialize;

use crate::discover::{self, Targets, Tests};
use crate::engine::catalogue::Catalogue;
use crate::files::shown;
use crate::formats::statement::ShownProblem;
use crate::model::events::Events;
use crate::model::results::{ProblemError, SCHEMA};
use crate::model::{Problem, Test};
use crate::units::KIB;
use crate::walk;

/// Lists the workspace's problems, for completion in a shell.
pub fn problem_ids() -> Result<Vec<String>> {
    let catalogue = Catalogue::open(discover::settings(&[])?)?;
    Ok(discover::workspace_ids(catalogue.surroundings()))
}

#[derive(Serialize)]
pub struct Listing {
    schema: u32,
    pub errors: Vec<ProblemError>,
    pub problems: Vec<ListedProblem>,
}

#[derive(Serialize)]
pub struct ListedProblem {
    pub id: String,
    pub title: Option<String>,
    format: &'static str,
    pub tests: usize,
    /// The limit is none if it is derived.
    pub time_limit_ms: Option<u64>,
    pub memory_limit_kib: u64,
    max_score: Option<f64>,
    pub solutions: Vec<String>,
    /// The path of each of `solutions`.
    solution_files: Vec<String>,
    test_files: Vec<ListedTest>,
    /// The folder of its settings and programs. A problem that is never written to has none.
    folder: Option<String>,
}

#[derive(Serialize)]
struct ListedTest {
    name: String,
    /// The file in which the user can edit the input. A test that is yet to be generated has none.
    input: Option<String>,
}

/// Lists the problems. With no target it lists the whole workspace, wherever in it the user is.
pub fn list(words: &[String], events: &Events) -> Result<Listing> {
    let catalogue = Catalogue::open(discover::settings(words)?)?;
    let targets = match &catalogue.settings.workspace {
        Some(workspace) if words.is_empty() && walk::children(&workspace.problems)?.is_empty() => {
            Targets::default()
        }
        Some(workspace) if words.is_empty() => {
            catalogue.targets(&[workspace.root.display().to_string()], Tests::Required)?
        }
        _ => catalogue.targets(words, Tests::Required)?,
    };
    let Targets { errors, problems, .. } = targets.warned(events);
    Ok(Listing { schema: SCHEMA, errors, problems: problems.into_iter().map(listed).collect() })
}

fn listed(problem: Problem) -> ListedProblem {
    ListedProblem {
        folder: problem.own_folder().map(shown),
        id: problem.id,
        title: problem.description.title,
        format: problem.description.format,
        tests: problem.tests.len(),
        time_limit_ms: problem.derived_limit.is_none().then_some(problem.limits.time.as_millis() as u64),
        memory_limit_kib: problem.limits.memory / KIB,
        max_score: problem.scoring.max(),
        solution_files: problem.solutions.iter().map(|solution| shown(&solution.source.path)).collect(),
        test_files: problem.tests.into_iter().map(listed_test).collect(),
        solutions: problem.solutions.into_iter().map(|solution| solution.label).collect(),
    }
}

fn listed_test(test: Test) -> ListedTest {
    ListedTest { name: test.name, input: test.written_in.or(test.input).as_deref().map(shown) }
}

pub fn show(words: &[String]) -> Result<ShownProblem> {
    let catalogue = Catalogue::open(discover::settings(words)?)?;
    ShownProblem::preview(catalogue.targets(words, Tests::Required)?.only_problem()?)
}
