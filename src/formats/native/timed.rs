//! The `[timed]` table of `problem.toml`.

use anyhow::Result;

use super::layers::Layers;
use crate::config::problem_file::TIMED_FORMAT;
use crate::model::Problem;
use crate::model::timed::{Timed, Unfit};

/// Looks the table's solution and test up in a problem that has been read otherwise. One that is gone is no error, since
/// the limit holds without them.
pub fn read(layers: &Layers, problem: &Problem) -> Result<Option<Result<Timed, Unfit>>> {
    let layer = layers.own();
    let Some(table) = &layer.keys.timed else { return Ok(None) };
    let stored = table.get_ref();
    if stored.format > Some(TIMED_FORMAT) {
        return Err(layer
            .file
            .error(table.span(), "this table was written by a newer judge; upgrade, or delete it"));
    }

    let solution = problem.solutions.iter().find(|solution| solution.source.path.ends_with(&stored.solution));
    Ok(Some(match (solution, problem.tests.iter().find(|test| test.name == stored.test)) {
        (None, _) => Err(Unfit::NoSolution(stored.solution.clone())),
        (_, None) => Err(Unfit::NoTest(stored.test.clone())),
        (Some(solution), Some(test)) => Ok(Timed {
            solution: solution.source.clone(),
            test: test.clone(),
            cpu_ms: stored.cpu_ms.0,
            fingerprint: stored.fingerprint.clone(),
        }),
    }))
}
