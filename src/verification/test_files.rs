//! Checks of a problem's test files against each other and against their recipes.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::Inspection;
use super::findings::Defect;

use crate::engine::tools::generator;
use crate::exec::Spool;
use crate::formats::pairing::{text_hash, text_hash_of};

use crate::model::Test;
use crate::model::events::{Activity, Events};

impl Inspection<'_> {
    pub fn are_tests_distinct(&mut self) -> Result<()> {
        let problem = self.prepared.problem();
        let compares_within_groups = problem.policies.groups_repeat_tests && problem.scoring.has_points();
        let mut first_with = HashMap::new();
        for test in self.tests {
            let digest = self.prepared.case(test)?.input.hash()?;
            // Arguments and files are input too.
            let options = &test.options;
            let key = (
                digest,
                &options.solution_args,
                &options.files,
                compares_within_groups.then_some(test.group),
            );
            let first = *first_with.entry(key).or_insert(&test.name);
            if *first != test.name {
                self.report([Defect::DuplicateTest { test: test.name.clone(), first: first.clone() }]);
            }
        }
        Ok(())
    }

    /// Tests that are fresh by their sources may still come from a generator that depends on the clock or platform.
    pub fn are_tests_repeatable(&mut self, flawed: &HashSet<String>, events: &Events) -> Result<()> {
        let prepared = self.prepared;
        let stored =
            self.tests.iter().filter(|test| prepared.problem().stores(test) && !flawed.contains(&test.name));
        let made: Vec<_> =
            stored.filter_map(|test| Some((*test, test.recipe.as_ref()?, test.input.as_ref()?))).collect();
        let activity = |&(test, ..): &(&Test, _, _)| Activity::Generating { test: test.name.clone() };
        let found =
            prepared.session().work_through(&made, events, activity, |worker, &(test, recipe, input)| {
                // The cache would only give back what was made the first time.
                let into = Spool::create(worker.tools.new_path("in"))?;
                let again = generator::run(prepared, &mut worker.tools, recipe, test, into)?;
                let differs = text_hash_of(again.rewound()?)? != text_hash(input)?;
                Ok(differs.then(|| Defect::UnrepeatableTest { test: test.name.clone() }))
            });
        found.into_iter().try_for_each(|defect| defect.map(|defect| self.report(defect)))
    }
}
