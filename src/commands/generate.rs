//! `judge gen`: writing the tests that have recipes, and the answers that the reference gives to all others.

use anyhow::{Result, bail};

use crate::discover::{Targets, Tests};
use crate::engine::prepare::{self, select::Choice};
use crate::engine::scope::Scope;
use crate::model::events::Events;
use crate::model::results::ProblemError;
use crate::trials::recipes::Work;
pub use crate::trials::recipes::{Generated, NotWritten};

pub struct GenRequest {
    pub scope: Scope,
    /// Delete the generated tests whose recipes are gone.
    pub prune: bool,
}

pub struct GenResult {
    pub problems: Vec<Generated>,
    pub errors: Vec<ProblemError>,
}

pub fn run(request: &GenRequest, events: &Events) -> Result<GenResult> {
    let scope = &request.scope;
    let session = scope.open(events)?;
    let Targets { problems, mut errors, .. } = session.targets(&scope.targets, Tests::Required)?;
    let mut generated = Vec::new();
    for problem in problems {
        let id = problem.id.clone();
        let done = Work::in_problem(&problem, &scope.selection.tests).and_then(|work| {
            if work.is_empty() {
                return Ok(None);
            }
            let prepared = prepare::one(&session, Choice::nothing_of(problem), events)?;
            work.carry_out(&prepared, request.prune, events).map(Some)
        });
        session.cancel().check()?;
        match done {
            Ok(done) => generated.extend(done),
            Err(error) => errors.push(ProblemError::new(&id, error)),
        }
    }
    if generated.is_empty() && errors.is_empty() {
        bail!(
            "there is nothing to generate; list tests under [generate] in problem.toml, or name a `reference` there \
             to answer the inputs that have no expected output"
        );
    }
    Ok(GenResult { problems: generated, errors })
}
