//! Keeping the full files of a solution's first surprise, and bounding what is kept of the rest.

use std::collections::HashMap;
use std::io::Read;
use std::sync::Mutex;

use anyhow::Result;

use crate::cache::Cache;
use crate::engine::attempt::Judged;
use crate::engine::kept;
use crate::exec::Spool;
use crate::files::shown;
use crate::model::cause::Cause;
use crate::model::expectation::Expectation;
use crate::model::results::{FileKind, TestResult};
use crate::model::summary::Entry;
use crate::model::verdict::Verdict;
use crate::sync::lock;
use crate::units::MIB;

/// A runaway output is of no more use whole than in part.
const RUNAWAY_BYTES: u64 = MIB;
/// The excerpts of one solution's failures may take this much. Beyond it, a failure has only its message.
const EXCERPT_BYTES: usize = 48 * 1024;

/// A solution's first test of each of these kinds has its files kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Notable {
    Surprise,
    Unchecked,
}

impl Notable {
    fn of(expectation: &Expectation, test: usize, verdict: Verdict) -> Option<Self> {
        if verdict == Verdict::Ran {
            Some(Self::Unchecked)
        } else if expectation.is_surprised_by(test, verdict) {
            Some(Self::Surprise)
        } else {
            None
        }
    }
}

/// Copies one solution's outputs into the cache while its tests finish, in any order.
#[derive(Default)]
pub struct OutputKeeper {
    /// For each kind and group, this has the earliest test whose files are kept. One test for all groups would not do,
    /// since it may yet be skipped along with the rest of its group.
    earliest: Mutex<HashMap<(Notable, usize), usize>>,
}

impl OutputKeeper {
    fn is_earliest(&self, notable: Notable, group: usize, index: usize) -> bool {
        let mut all = lock(&self.earliest);
        let earliest = all.entry((notable, group)).or_insert(index);
        *earliest = index.min(*earliest);
        *earliest == index
    }

    pub fn keep(&self, cache: &Cache, entry: &Entry, index: usize, judged: &mut Judged) {
        let verdict = judged.result.verdict;
        let Some(evidence) = &mut judged.result.evidence else { return };
        let test = &entry.problem.tests[index];
        evidence.files.extend(test.input.iter().map(|path| (FileKind::Input, shown(path))));
        evidence.files.extend(test.answer.iter().map(|path| (FileKind::Expected, shown(path))));

        let Some(notable) = Notable::of(&entry.solution.expectation, index, verdict) else { return };
        if !self.is_earliest(notable, test.group, index) {
            return;
        }
        // A file that cannot be kept is left out of the report; the verdict stands.
        if entry.problem.task.yields_answer()
            && !matches!(
                judged.result.explanation.cause,
                Some(Cause::MissingOutput { .. } | Cause::SeveralOutputs(_))
            )
            && let Ok(path) = keep_output(cache, &judged.output, verdict)
        {
            evidence.files.push((FileKind::Output, path));
        }
        let stderr = &judged.outcome.stderr;
        if !stderr.is_empty()
            && let Ok(path) = kept::bytes(cache, "err", stderr)
        {
            evidence.files.push((FileKind::Stderr, shown(&path)));
        }
    }
}

fn keep_output(cache: &Cache, output: &Spool, verdict: Verdict) -> Result<String> {
    let most = if matches!(verdict, Verdict::Ole | Verdict::Tle) { RUNAWAY_BYTES } else { u64::MAX };
    let path = kept::stream(cache, "out", || Ok(output.rewound()?.take(most)))?;
    Ok(shown(&path))
}

/// Trims the evidence of one solution's results as they are counted, in their order.
#[derive(Default)]
pub struct EvidenceBudget {
    /// Hidden and public tests have a budget each, so that what a student is shown does not depend on hidden ones.
    spent: [usize; 2],
    /// This says for each notable kind whether a test of that kind has been counted.
    seen: [bool; 2],
    has_judge_error: bool,
}

impl EvidenceBudget {
    pub fn admit(&mut self, entry: &Entry, test: usize, result: &mut TestResult) {
        let Some(evidence) = &mut result.evidence else { return };
        let notable = Notable::of(&entry.solution.expectation, test, result.verdict);
        let is_first_notable =
            notable.is_some_and(|notable| !std::mem::replace(&mut self.seen[notable as usize], true));
        let is_first_judge_error =
            result.verdict == Verdict::Je && !std::mem::replace(&mut self.has_judge_error, true);
        // Whether a later test's files were kept depends on which finished first.
        if !is_first_notable {
            evidence.files.retain(|(kind, _)| matches!(kind, FileKind::Input | FileKind::Expected));
        }

        let is_shown = is_first_notable || is_first_judge_error || result.verdict == Verdict::Ran;
        let spent = &mut self.spent[usize::from(entry.problem.is_public(test))];
        if *spent <= EXCERPT_BYTES {
            *spent += serde_json::to_vec(evidence).map_or(0, |bytes| bytes.len());
        } else if !is_shown {
            result.evidence = None;
        }
    }
}
