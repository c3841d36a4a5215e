//! Whose limits and comparison hold: the problem's own settings, then what another tool has stored for
//! it, then the round's settings and the user's defaults.

use std::sync::Arc;

use super::layers::Layers;
use crate::compare::Comparison;
use crate::config::Settings;
use crate::config::problem_file::Rules;
use crate::formats::suites::Suite;
use crate::model::site::Site;
use crate::model::task::Protocol;
use crate::model::{Limits, Test, TestOptions};

pub struct Precedence<'a> {
    own: Rules,
    suite: &'a Suite,
    general: Rules,
}

impl<'a> Precedence<'a> {
    pub fn of(layers: &Layers, suite: &'a Suite, settings: &Settings) -> Self {
        let mut general = settings.defaults;
        for shared in layers.all().skip(1) {
            general = shared.keys.rules().over(&general);
        }
        Self { own: layers.own().keys.rules(), suite, general }
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.memory = self.suite.usual_memory_limit.unwrap_or(limits.memory);
        limits = self.general.limits_over(limits);
        limits.time = self.suite.time_limit.unwrap_or(limits.time);
        limits.memory = self.suite.memory_limit.unwrap_or(limits.memory);
        self.own.limits_over(limits)
    }

    /// `of_test` is what the suite says of one test alone.
    pub fn comparison(&self, of_test: Option<Comparison>) -> Comparison {
        let mut comparison = self.general.comparison_over(Comparison::default());
        if let Some(stored) = of_test.or(self.suite.comparison) {
            comparison.spacing = stored.spacing;
            comparison.tolerance = stored.tolerance.or(comparison.tolerance);
        }
        self.own.comparison_over(comparison)
    }

    pub fn protocol(&self) -> Option<Protocol> {
        self.own.protocol.or(self.general.protocol)
    }

    pub fn site(&self) -> Option<Site> {
        self.own.site.or(self.general.site).or_else(|| Site::of_url(self.suite.url.as_deref()?))
    }

    /// Each with the name of the tool that keeps it.
    pub fn tests_of_suite(&self) -> Vec<(&'static str, Test)> {
        let mut tests = Vec::new();
        for stored in &self.suite.tests {
            let options =
                TestOptions { comparison: self.comparison(stored.comparison), ..TestOptions::default() };
            let test = Test {
                name: stored.name.clone(),
                input: Some(stored.input.clone()),
                answer: stored.answer.clone(),
                written_in: stored.written_in.clone(),
                is_sample: true,
                time_limit: stored.time_limit.filter(|_| self.own.time_limit.is_none()),
                worth: Some(0.0),
                options: Arc::new(options),
                ..Test::default()
            };
            tests.push((stored.tool, test));
        }
        tests
    }
}
