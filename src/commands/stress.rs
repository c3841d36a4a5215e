//! `judge stress`: searching for an input on which a solution fails, and making it small.

use std::ops::Not;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use crate::engine::prepare;
use crate::engine::session::Session;
use crate::model::events::Events;
use crate::model::results::SCHEMA;
use crate::stress::Stress;
use crate::stress::request::StressRequest;
use crate::stress::save::{SavedCase, minimise_and_save};
use crate::stress::search::{self, Searched};

#[derive(Serialize)]
pub struct StressResult {
    schema: u32,
    /// No solution failed on an input that is known to be legal.
    pub ok: bool,
    problem: String,
    pub seed: u64,
    pub cases: u64,
    /// So many more inputs came from the spec, but were rejected by a validator.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filtered: Option<u64>,
    #[serde(skip)]
    pub elapsed: Duration,
    pub found: Option<SavedCase>,
    /// There was no other solution to serve as the reference, so no answer was checked.
    #[serde(skip_serializing_if = "Not::not")]
    pub only_crashes: bool,
    /// The spec is incomplete, so what was found may be an illegal input, and leaves `ok` true.
    #[serde(skip_serializing_if = "Not::not")]
    pub advice: bool,
}

pub fn run(request: &StressRequest, events: &Events) -> Result<StressResult> {
    let session = Session::open(&request.words(), &request.scope.session, events)?;
    let choice = request.choose(&session)?;
    prepare::select::warn_of(&choice.problem, events);
    let prepared = prepare::one(&session, choice, events)?;
    let stress = Stress::new(&prepared, request, events)?;

    let started = Instant::now();
    let Searched { cases, filtered, found } = match stress.from {
        Some(test) => {
            let found = session.pool.with_worker(|worker| stress.failure_on(worker, test))?;
            Searched { cases: 1, filtered: 0, found: Some(found) }
        }
        None => search::search(&stress)?,
    };
    let elapsed = started.elapsed();

    let save = |found| session.pool.with_worker(|worker| minimise_and_save(&stress, worker, found));
    let found = found.map(save).transpose()?;
    let ok = stress.is_advice || found.as_ref().is_none_or(|found| !found.test.verdict.is_failure());
    Ok(StressResult {
        schema: SCHEMA,
        ok,
        problem: prepared.problem().id.clone(),
        seed: request.seed,
        cases,
        filtered: (filtered > 0).then_some(filtered),
        elapsed,
        only_crashes: stress.is_for_crashes,
        advice: stress.is_advice && found.is_some(),
        found,
    })
}
