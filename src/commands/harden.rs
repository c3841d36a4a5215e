//! `judge harden`: wrong programs that pass every test, each with a valid input that exposes it.

use anyhow::Result;
use serde::Serialize;

use crate::discover::Tests;
use crate::hardening::{HardenRequest, Hardened};
use crate::model::events::Events;
use crate::model::results::{ProblemError, SCHEMA};

#[derive(Serialize)]
pub struct HardenResult {
    schema: u32,
    pub ok: bool,
    pub seed: u64,
    pub errors: Vec<ProblemError>,
    pub problems: Vec<Hardened>,
}

pub fn run(request: &HardenRequest, events: &Events) -> Result<HardenResult> {
    let session = request.scope.open(events)?;
    request.scope.selection.check(&session)?;
    let targets = session.targets(&request.scope.targets, Tests::Required)?;
    for warning in targets.warnings {
        events.warn(warning);
    }
    let (mut errors, mut problems) = (targets.errors, Vec::new());
    for problem in targets.problems {
        let id = problem.id.clone();
        let hardened = request.harden(&session, problem, events);
        session.cancel().check()?;
        match hardened {
            Ok(hardened) => {
                if request.write && !hardened.written && !hardened.tests.is_empty() {
                    events.warn(format!(
                        "--write changes no package, so the new tests of {id} are in the cache"
                    ));
                }
                problems.push(hardened);
            }
            Err(error) => errors.push(ProblemError::new(&id, error)),
        }
    }

    let is_sound =
        |problem: &Hardened| problem.disagreements.is_empty() && (problem.gaps.is_empty() || problem.written);
    let ok = errors.is_empty() && problems.iter().all(is_sound);
    Ok(HardenResult { schema: SCHEMA, ok, seed: request.seed, errors, problems })
}
