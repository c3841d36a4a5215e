//! The table that ends a run of many problems, with a row for each solution.

use super::runs;
use super::summary::Standing;
use crate::model::results::Run;
use crate::report::doc::{DIM, Doc, PLAIN, verdict_style};
use crate::report::table::Table;
use crate::report::words::full_size::{finding, place};
use crate::report::words::run::NOT_WRITTEN;
use crate::text::test_name;
use crate::units::show_millis;

/// A report of fewer problems is its own overview.
pub const LEAST_PROBLEMS: usize = 3;

pub struct Overview(Table);

impl Default for Overview {
    fn default() -> Self {
        Self(Table::new(["", "problem", "solution", "verdict", ">score", ">time", "where it failed"]))
    }
}

impl Overview {
    pub fn add(&mut self, run: &Run) {
        let (style, mark) = runs::mark(run);
        let time = run.slowest().filter(|_| !run.untouched).map(|(_, time)| show_millis(time));
        self.0.row([
            (style, mark.into()),
            (PLAIN, run.problem.clone()),
            (PLAIN, run.short_name.clone()),
            (verdict_style(run.verdict, run.ok || run.untouched), run.verdict.to_string()),
            (PLAIN, runs::score(run).unwrap_or_default()),
            (PLAIN, time.unwrap_or_default()),
            (if run.ok || run.untouched { DIM } else { PLAIN }, where_it_failed(run)),
        ]);
    }

    pub fn write(&self, doc: &mut Doc) {
        self.0.write(doc, 0);
    }
}

fn where_it_failed(run: &Run) -> String {
    if let Some(failure) = run.full_size.iter().find(|it| it.is_finding()) {
        return format!("{} {}", finding(failure), place(failure));
    }
    let test = run.surprising_test().or(run.first_failure()).map(|test| test_name(&test.name));
    let remark = match Standing::of(run) {
        Standing::Untouched => return NOT_WRITTEN.into(),
        Standing::FailedAsExpected => Some("as expected".into()),
        Standing::MissedExpectation => Some(format!("expected {}", run.expected)),
        _ => None,
    };
    Vec::from_iter(test.into_iter().chain(remark)).join(", ")
}
