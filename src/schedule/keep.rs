//! Keeping the full files of a solution's first surprise, and bounding what is kept of the rest.

use std::io::Read;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;

use super::Job;
use crate::cache::{Key, Shelf};
use crate::files::{self, shown};
use crate::grade::Graded;
use crate::model::results::Run;
use crate::model::verdict::Verdict;
use crate::sync::lock;
use crate::units::MIB;

/// A runaway output is of no more use whole than in part.
const RUNAWAY_BYTES: u64 = MIB;
/// For the excerpts of one solution's failures; beyond it, a failure has only its message.
const EVIDENCE_BUDGET: usize = 48 * 1024;

/// A failure comes before an output that was merely not checked, and then the earlier test.
type Rank = (bool, usize);

/// The best test whose files are kept so far, and those files.
#[derive(Default)]
pub struct Keeper(Mutex<Option<(Rank, Vec<PathBuf>)>>);

impl Keeper {
    pub fn keep(&self, job: &Job, index: usize, graded: &mut Graded) {
        let (problem, verdict) = (job.referee.problem, graded.result.verdict);
        let Some(evidence) = &mut graded.result.evidence else { return };
        let test = &problem.tests[index];
        let given = [("input", &test.input), ("expected", &test.answer)];
        evidence
            .files
            .extend(given.iter().filter_map(|(what, path)| Some((what.to_string(), shown(path.as_ref()?)))));
        let expectation = &job.solution.expectation;
        let mut kept = lock(&self.0);
        let rank = (verdict == Verdict::Ran, index);
        let is_expected =
            verdict.is_failure() && expectation.permits(index, verdict) && !expectation.rules.is_empty();
        if is_expected || kept.as_ref().is_some_and(|(best, _)| *best < rank) {
            return;
        }
        let stem = Key::default()
            .add_path(&problem.folder)
            .add_path(&job.solution.source.path)
            .add(&test.name)
            .name();
        let write = |ending: &str, content: &mut dyn Read| {
            job.referee.session.cache().write(Shelf::Kept, &format!("{}.{ending}", &stem[..12]), content)
        };
        let output = || -> Result<_> {
            let most = if matches!(verdict, Verdict::Ole | Verdict::Tle) { RUNAWAY_BYTES } else { u64::MAX };
            write("out", &mut graded.output.rewound()?.take(most))
        };
        let stderr = &graded.outcome.stderr;
        // A file that cannot be kept is left out of the report; the verdict stands.
        let files = [
            ("output", problem.task.yields_answer().then(output)),
            ("stderr", (!stderr.is_empty()).then(|| write("err", &mut &stderr[..]))),
        ];
        let files: Vec<_> = files.into_iter().filter_map(|(what, path)| Some((what, path?.ok()?))).collect();
        evidence.files.extend(files.iter().map(|(what, path)| (what.to_string(), shown(path))));
        let superseded = kept.replace((rank, files.into_iter().map(|(_, path)| path).collect()));
        superseded.iter().flat_map(|(_, paths)| paths).for_each(|path| _ = files::remove(path));
    }

    /// Forgets superseded files, and drops the excerpts that are over the budget.
    pub fn settle(&self, run: &mut Run) {
        let kept: Vec<_> =
            lock(&self.0).iter().flat_map(|(_, paths)| paths).map(|path| shown(path)).collect();
        let mut spent = 0;
        for test in &mut run.tests {
            let is_needed = run.surprise.as_ref() == Some(&test.name) || test.verdict == Verdict::Ran;
            test.evidence.take_if(|_| spent > EVIDENCE_BUDGET && !is_needed);
            if let Some(evidence) = &mut test.evidence {
                evidence.files.retain(|(what, path)| {
                    !["output", "stderr"].contains(&what.as_str()) || kept.contains(path)
                });
                spent += serde_json::to_vec(evidence).map_or(0, |bytes| bytes.len());
            }
        }
    }
}
