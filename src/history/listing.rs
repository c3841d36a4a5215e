//! The runs of a history as they are shown: all against today's bests, or one against another.

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::bests::Bests;
use super::store::{Basis, Store, StoredRun};
use crate::model::events::Events;
use crate::model::objective::{Contrast, mean, relative, total};
use crate::model::results::PastRun;

#[derive(Serialize)]
pub struct Comparison {
    pub old: PastRun,
    pub new: PastRun,
    #[serde(flatten)]
    pub contrast: Contrast,
    /// The tests that both runs have.
    pub tests: Vec<ComparedTest>,
}

#[derive(Serialize)]
pub struct ComparedTest {
    pub name: String,
    pub old: Option<f64>,
    pub new: Option<f64>,
    pub change: f64,
}

/// Lists the runs from the oldest on, with only one in memory at a time. `bests` are those of `basis`.
pub fn past_runs(store: &Store, basis: Basis, bests: &Bests, events: &Events) -> Result<Vec<PastRun>> {
    let runs = store.ids()?.into_iter().filter_map(|id| store.read_or_warn(id, events));
    Ok(runs.map(|run| past_run(&run, (run.basis() == basis).then_some(bests))).collect())
}

/// Sums up a run. It gets a relative score only if there are `bests` that its values compare with.
fn past_run(run: &StoredRun, bests: Option<&Bests>) -> PastRun {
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

pub fn compare(old: &StoredRun, new: &StoredRun, bests: &Bests) -> Result<Comparison> {
    if old.basis() != new.basis() {
        bail!(
            "the scorer or the objective changed between runs {} and {}, so their values do not compare",
            old.id,
            new.id
        );
    }
    let old_values = old.values_by_input();
    let mut tests = Vec::new();
    for test in &new.tests {
        if let Some(&old) = old_values.get(test.input.as_str()) {
            let change = new.objective.change(old, test.value);
            tests.push(ComparedTest { name: test.name.clone(), old, new: test.value, change });
        }
    }
    let changes: Vec<_> = tests.iter().map(|test| test.change).collect();
    let contrast = Contrast::of(&changes)
        .with_context(|| format!("runs {} and {} have no input in common", old.id, new.id))?;
    let [old, new] = [old, new].map(|run| past_run(run, Some(bests)));
    Ok(Comparison { old, new, contrast, tests })
}
