//! Checks of a problem's test files against each other and against their recipes.

use std::collections::HashMap;

use anyhow::Result;

use super::findings::Defect;
use crate::cache::content_hash;
use crate::engine::{Prepared, generate};
use crate::model::Test;
use crate::model::events::Events;
use crate::workflow::generate::record::GeneratedFiles;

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

pub fn are_fresh(
    prepared: &Prepared,
    tests: &[&Test],
    defects: &mut Vec<Defect>,
    events: &Events,
) -> Result<()> {
    let problem = prepared.problem();
    let Some(folder) = problem.tests_folder() else { return Ok(()) };
    let mut on_disk = HashMap::new();
    for &test in tests {
        if test.input.as_ref().is_some_and(|input| input.starts_with(folder)) {
            on_disk.insert(&test.name, test);
        }
    }

    for fresh in generate::afresh(prepared, |test| on_disk.contains_key(&test.name), events)? {
        if hashes(&fresh)? != hashes(on_disk[&fresh.name])? {
            defects.push(Defect::StaleTest { test: fresh.name });
        }
    }
    for orphan in GeneratedFiles::read(folder)?.orphans(folder, &problem.tests) {
        defects.push(Defect::Orphan(orphan));
    }
    Ok(())
}

fn hashes(test: &Test) -> Result<Vec<String>> {
    test.input.iter().chain(&test.answer).map(|path| content_hash(path)).collect()
}
