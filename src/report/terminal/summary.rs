//! The line that ends a report, and counts its solutions by how they did.

use std::time::Duration;

use anstyle::Style;

use crate::model::results::{Report, Run};
use crate::model::verdict::Verdict;
use crate::report::doc::{BAD, DIM, Doc, GOOD, Part, WARY};
use crate::report::words::run::NOT_WRITTEN;
use crate::text::counted;
use crate::units::show_duration;

/// How a solution did. Only one that is meant to fail is spoken of in terms of an expectation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Passed,
    FailedAsExpected,
    Failed,
    MissedExpectation,
    Untouched,
    NotJudged,
    NotChecked,
    Skipped,
}

impl Standing {
    pub fn of(run: &Run) -> Self {
        match run.verdict {
            Verdict::Skip => Self::Skipped,
            Verdict::Ran => Self::NotChecked,
            Verdict::Je => Self::NotJudged,
            _ if run.untouched => Self::Untouched,
            Verdict::Ac if run.ok => Self::Passed,
            _ if run.ok => Self::FailedAsExpected,
            _ if run.must_pass => Self::Failed,
            _ => Self::MissedExpectation,
        }
    }

    /// Returns the words that follow a count of such solutions.
    fn words(self, count: usize) -> (Style, &'static str) {
        match self {
            Self::Passed => (GOOD, "passed"),
            Self::FailedAsExpected => (GOOD, "failed as expected"),
            Self::Failed => (BAD.bold(), "failed"),
            Self::MissedExpectation if count == 1 => (BAD.bold(), "missed its expectation"),
            Self::MissedExpectation => (BAD.bold(), "missed their expectations"),
            Self::Untouched => (WARY, NOT_WRITTEN),
            Self::NotJudged => (BAD.bold(), "could not be judged"),
            Self::NotChecked => (WARY, "not checked (no expected output)"),
            Self::Skipped => (WARY, "skipped"),
        }
    }
}

/// Adds such words as "2 solutions passed, 1 failed".
pub fn tally<'a>(doc: &'a mut Doc, runs: &[Run]) -> &'a mut Doc {
    let mut standings: Vec<_> = runs.iter().map(Standing::of).collect();
    standings.sort();
    for (index, alike) in standings.chunk_by(PartialEq::eq).enumerate() {
        let (style, words) = alike[0].words(alike.len());
        if index == 0 {
            doc.add(style, format!("{} {words}", counted(alike.len(), "solution")));
        } else {
            doc.text(", ").add(style, format!("{} {words}", alike.len()));
        }
    }
    doc
}

pub fn line(report: &Report, elapsed: Option<Duration>) -> Doc {
    let mut doc = Doc::default();
    tally(doc.part(Part::Outcome).end(), &report.runs);
    if !report.errors.is_empty() {
        doc.text(if report.runs.is_empty() { "" } else { ", " });
        doc.add(BAD.bold(), counted(report.errors.len(), "error"));
    }
    if let Some(shard) = &report.shard {
        doc.add(DIM, format!(" in shard {}/{}", shard.index, shard.count));
    }
    if let Some(elapsed) = elapsed {
        doc.add(DIM, format!(" ({})", show_duration(elapsed)));
    }
    doc.end();
    doc
}
