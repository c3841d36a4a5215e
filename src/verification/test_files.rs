//! Checks of a problem's test files against each other and against their recipes.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;

use super::findings::Defect;
use crate::engine::Prepared;
use crate::engine::tools::generator;
use crate::exec::Spool;
use crate::formats::pairing::{text_hash, text_hash_of};
use crate::model::Test;
use crate::model::events::{Activity, Events};

pub fn are_distinct(prepared: &Prepared, tests: &[&Test], defects: &mut Vec<Defect>) -> Result<()> {
    let problem = prepared.problem();
    let compares_within_groups = problem.policies.groups_repeat_tests && problem.scoring.has_points();
    let mut first_with = HashMap::new();
    for test in tests {
        let digest = prepared.case(test)?.input.hash()?;
        // Arguments and files are input too.
        let options = &test.options;
        let key =
            (digest, &options.solution_args, &options.files, compares_within_groups.then_some(test.group));
        let first = *first_with.entry(key).or_insert(&test.name);
        if *first != test.name {
            defects.push(Defect::DuplicateTest { test: test.name.clone(), first: first.clone() });
        }
    }
    Ok(())
}

/// `tests` are fresh by their sources, which says nothing of a generator that depends on the clock or the platform.
pub fn are_repeatable(
    prepared: &Prepared,
    tests: &[&Test],
    defects: &mut Vec<Defect>,
    events: &Events,
) -> Result<()> {
    let (problem, session) = (prepared.problem(), prepared.session());
    let stored = tests.iter().filter(|test| problem.stores(test));
    let made: Vec<_> =
        stored.filter_map(|test| Some((&test.name, test.recipe.as_ref()?, test.input.as_ref()?))).collect();
    let started = AtomicUsize::new(0);
    let found = session.pool.map(&made, |worker, &(name, recipe, input)| {
        session.cancel().check()?;
        events.progress(started.fetch_add(1, Relaxed), made.len(), || Activity::Generating {
            test: name.clone(),
        });
        // The cache would only give back what was made the first time.
        let into = Spool::create(worker.tools.new_path("in"))?;
        let again = generator::run(prepared, &mut worker.tools, recipe, into)?;
        let differs = text_hash_of(again.rewound()?)? != text_hash(input)?;
        anyhow::Ok(differs.then(|| Defect::UnrepeatableTest { test: name.clone() }))
    });
    for defect in found {
        defects.extend(defect?);
    }
    Ok(())
}
