//! What a new run needs of a history: the best value of each input, and whose runs there are.
//!
//! Reading a thousand runs would take longer than judging one. So this is kept in the cache, and only the
//! runs that it lacks are read. If a run that it covers has changed or gone, it is derived anew.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::store::{Basis, Store, StoredRun};
use crate::cache::{Cache, Key, stamp};
use crate::files::shown;
use crate::model::events::Events;

/// What is known of the runs that have one basis.
#[derive(Default, Serialize, Deserialize)]
pub struct Bests {
    /// Each run that has been read, with its file's stamp.
    covered: BTreeMap<u64, String>,
    pub by_input: HashMap<String, f64>,
    pub runs_by_solution: HashMap<String, Vec<u64>>,
}

impl Bests {
    pub fn of(store: &Store, basis: Basis, cache: &Cache, events: &Events) -> Result<Self> {
        let name = Key::default().add("bests").add_path(&store.folder).add(format!("{basis:?}")).name();
        let stamps: BTreeMap<_, _> =
            store.ids()?.into_iter().map(|id| (id, stamp(&store.path(id)))).collect();
        let mut bests: Self = cache.note(&name).unwrap_or_else(|| {
            log::debug!("The bests of {} are derived anew, since the cache has none.", shown(&store.folder));
            Self::default()
        });
        if let Some((&id, _)) = bests.covered.iter().find(|(id, stamp)| stamps.get(id) != Some(stamp)) {
            log::debug!("The bests are derived anew, since {} has changed or gone.", shown(&store.path(id)));
            bests = Self::default();
        }

        let covered_before = bests.covered.len();
        for (id, stamp) in stamps {
            if !bests.covered.contains_key(&id)
                && let Some(run) = store.read_or_warn(id, events)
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

    fn add(&mut self, run: &StoredRun) {
        for test in &run.tests {
            if let Some(best) = run.objective.best(self.by_input.get(&test.input).copied(), test.value) {
                self.by_input.insert(test.input.clone(), best);
            }
        }
        let ids = self.runs_by_solution.entry(run.solution.clone()).or_default();
        ids.insert(ids.partition_point(|&id| id < run.id), run.id);
    }
}
