//! Checks of a problem's test files against each other and against their recipes.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;

use super::findings::Defect;
use crate::engine::{Prepared, generate};
use crate::formats::pairing::text_hash;
use crate::model::Test;
use crate::model::events::Events;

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
    let problem = prepared.problem();
    let stored: HashMap<_, _> =
        tests.iter().filter(|test| problem.stores(test)).map(|test| (&test.name, &test.input)).collect();
    let hash = |input: &Option<PathBuf>| input.as_deref().map(text_hash).transpose();
    for fresh in generate::inputs_afresh(prepared, |test| stored.contains_key(&test.name), events)? {
        if hash(&fresh.input)? != hash(stored[&fresh.name])? {
            defects.push(Defect::UnrepeatableTest { test: fresh.name });
        }
    }
    Ok(())
}
