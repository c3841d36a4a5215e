//! Building a chosen solution.

use crate::build::{BuildError, Profile};
use crate::engine::prepared::{Prepared, Submission};
use crate::formats;

/// `index` is that of one of the problem's solutions.
pub fn build(prepared: &Prepared, index: usize, profile: Profile) -> Submission {
    let session = prepared.session();
    let solution = prepared.problem().solutions[index].clone();
    let built = if let Some(reason) = prepared.tools.as_ref().err().or(solution.skip.as_ref()) {
        Err(BuildError::unavailable(reason.clone()))
    } else if let Some(fault) = &solution.fault {
        Err(BuildError::Failed(fault.clone()))
    } else {
        session.pool.with_worker(|worker| session.builder.build(&mut worker.tools, &solution.source, profile))
    };

    let language = match &built {
        Ok(program) => Some(program.language.clone()),
        Err(_) => session.builder.language_of(&solution.source).ok(),
    };
    Submission {
        short_name: formats::short_name(&prepared.problem().id, &solution.label).into(),
        language: language.map_or("unknown".into(), |language| language.name.clone()),
        build: built.map(|program| prepared.runnable(program)),
        measured: Vec::new(),
        solution,
    }
}
