//! What a new run needs of a history: the best value of each input, and whose runs there are.
//!
//! Reading a thousand runs would take longer than judging one. So this is kept in the cache, and only the
//! runs that it lacks are read. If a run that it covers has changed or gone, it is derived anew.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::store::{Store, StoredRun};
use crate::cache::{Cache, Key, stamp};
use crate::model::events::Events;
use crate::model::objective::Objective;

/// Of the runs with one scorer and one objective.
#[derive(Default, Serialize, Deserialize)]
pub struct Bests {
    /// Each run that has been read, with its file's stamp.
    covered: BTreeMap<u64, String>,
    pub by_input: HashMap<String, f64>,
    pub runs_by_solution: HashMap<String, Vec<u64>>,
}

impl Bests {
    pub fn of(store: &Store, basis: (Objective, &str), cache: &Cache, events: &Events) -> Result<Self> {
        let name = Key::default().add("bests").add_path(&store.folder).add(format!("{basis:?}")).name();
        let stamps: BTreeMap<_, _> =
            store.ids()?.into_iter().map(|id| (id, stamp(&store.path(id)))).collect();
        let still_holds =
            |known: &Self| known.covered.iter().all(|(id, stamp)| stamps.get(id) == Some(stamp));
        let mut bests = cache.note(&name).filter(still_holds).unwrap_or_default();

        let covered_before = bests.covered.len();
        for (id, stamp) in stamps {
            if !bests.covered.contains_key(&id)
                && let Some(run) = read_or_warn(store, id, events)
            {
                bests.covered.insert(id, stamp);
                if run.basis() == basis {
                    bests.add(&run);
                }
            }
        }
        if bests.covered.len() > covered_before {
            // Without the note, the next run only takes longer.
            _ = cache.write_note(&name, &bests);
        }
        Ok(bests)
    }

    pub fn add(&mut self, run: &StoredRun) {
        for test in &run.tests {
            match (self.by_input.get_mut(&test.input), test.value) {
                (Some(best), value) => *best = run.objective.best(Some(*best), value).unwrap_or(*best),
                (None, Some(value)) => _ = self.by_input.insert(test.input.clone(), value),
                (None, None) => {}
            }
        }
        let ids = self.runs_by_solution.entry(run.solution.clone()).or_default();
        ids.insert(ids.partition_point(|&id| id < run.id), run.id);
    }
}

pub fn read_or_warn(store: &Store, id: u64, events: &Events) -> Option<StoredRun> {
    match store.read(id) {
        Ok(run) => Some(run),
        Err(error) => {
            events.warn(format!("{error:#}; it is passed over"));
            None
        }
    }
}
