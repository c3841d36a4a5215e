//! Whose limits and comparison hold: the problem's own settings, then what another tool has stored for
//! it, then the round's settings, the user's defaults, and what is usual on the problem's site.

use std::path::Path;
use std::sync::Arc;

use super::layers::Layers;
use crate::compare::Comparison;
use crate::config::problem_file::Rules;
use crate::config::values::Size;
use crate::files::shown;
use crate::formats::suites::{Suite, SuiteTest};
use crate::model::site::Site;
use crate::model::{Limits, TestOptions};

pub struct Precedence<'a> {
    /// What each file says, the strongest first. The first two are the problem's own and the other tool's.
    stated: Vec<(&'a Path, Rules)>,
    usual: Rules,
    suite: &'a Suite,
}

impl<'a> Precedence<'a> {
    pub fn of(layers: &'a Layers, suite: &'a Suite) -> Self {
        let mut stated: Vec<_> = layers.all().map(|layer| (&*layer.file.path, layer.keys.rules())).collect();
        stated.insert(1, (suite.read_from.first().unwrap_or(&layers.own().folder), suite.limits));
        stated.extend(layers.settings.stated_defaults());
        let site = suite.url.as_deref().and_then(Site::of_url);
        let usual = Rules { memory_limit: suite.usual_memory_limit.map(Size), site, ..Rules::default() };
        Self { stated, usual, suite }
    }

    /// Returns the rules that hold once the strongest few layers are left out.
    fn without(&self, strongest: usize) -> Rules {
        self.stated[strongest..].iter().rfold(self.usual, |weaker, (_, rules)| rules.over(&weaker))
    }

    pub fn rules(&self) -> Rules {
        self.without(0)
    }

    /// `of_test` is what the suite says of one test alone.
    pub fn comparison(&self, of_test: Option<Comparison>) -> Comparison {
        let mut comparison = self.without(1).comparison_over(Comparison::default());
        if let Some(stored) = of_test.or(self.suite.comparison) {
            comparison.spacing = stored.spacing;
            comparison.tolerance = stored.tolerance.or(comparison.tolerance);
        }
        self.stated[0].1.comparison_over(comparison)
    }

    /// Returns the tests that other tools keep, with the limit and the comparison that hold for each.
    pub fn tests_of_suite(&self) -> Vec<SuiteTest> {
        let mut tests = self.suite.tests.clone();
        for SuiteTest { test, comparison, .. } in &mut tests {
            test.options =
                Arc::new(TestOptions { comparison: self.comparison(*comparison), ..TestOptions::default() });
            test.time_limit.take_if(|_| self.stated[0].1.time_limit.is_some());
        }
        tests
    }

    /// Logs each rule that holds for the problem, with the file that it comes from.
    pub fn log(&self, problem: &str) {
        let mut stated = self.stated.clone();
        if let Some(stored) =
            self.suite.tests.first().and_then(|test| test.comparison).or(self.suite.comparison)
        {
            let Rules { compare, tolerance, .. } = Rules::of(Limits::default(), stored);
            stated[1].1 = Rules { compare, tolerance, ..self.suite.limits };
        }
        let mut stronger = Rules::default();
        for (file, rules) in stated {
            rules.log(problem, &stronger, || format!("from {}", shown(file)));
            stronger = stronger.over(&rules);
        }
        self.usual.log(problem, &stronger, || "as is usual for the site that it is from".into());
        let built_in = Rules::of(Limits::default(), Comparison::default());
        built_in.log(problem, &stronger.over(&self.usual), || "by default".into());
    }
}
