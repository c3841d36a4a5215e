//! All the runs of a history, against today's bests.

use anyhow::Result;

use super::bests::{Bests, read_or_warn};
use super::store::{Store, StoredRun};
use crate::cache::Cache;
use crate::model::events::Events;
use crate::model::objective::{Objective, mean, relative, total};
use crate::model::results::PastRun;

/// Oldest first. Only one run is in memory at a time.
pub fn past_runs(
    store: &Store,
    basis: (Objective, &str),
    cache: &Cache,
    events: &Events,
) -> Result<Vec<PastRun>> {
    let bests = Bests::of(store, basis, cache, events)?;
    let mut runs = Vec::new();
    for id in store.ids()? {
        if let Some(run) = read_or_warn(store, id, events) {
            runs.push(past_run(&run, (run.basis() == basis).then_some(&bests)));
        }
    }
    Ok(runs)
}

/// `bests` are those that its values compare with.
pub fn past_run(run: &StoredRun, bests: Option<&Bests>) -> PastRun {
    let share_of = |bests: &Bests| {
        mean(run.tests.iter().map(|test| relative(test.value, bests.by_input.get(&test.input).copied())))
    };
    PastRun {
        id: run.id,
        time: run.time.clone(),
        solution: run.solution.clone(),
        note: run.note.clone(),
        env: run.env.clone(),
        tests: run.tests.len(),
        failures: run.tests.iter().filter(|test| test.value.is_none()).count(),
        total: total(run.tests.iter().map(|test| test.value)),
        relative: bests.and_then(share_of),
    }
}
