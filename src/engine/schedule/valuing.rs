//! What judging under an objective needs beside the tests: the bests so far, and a place for the outputs.

use std::fs;
use std::path::PathBuf;

use crate::engine::attempt::Judged;
use crate::model::objective::{Objective, relative};
use crate::model::results::FileKind;

/// This serves one solution. Which of its tests are worth a look is known only when all are done.
pub struct Valuing<'a> {
    pub objective: Objective,
    /// This has the best value so far for each chosen test.
    pub bests: &'a [Option<f64>],
    /// The paths of the solution's files start with this. The files are deleted with the session.
    pub stem: PathBuf,
}

impl Valuing<'_> {
    pub fn path(&self, position: usize, kind: FileKind) -> PathBuf {
        self.stem.with_extension(format!("{position}.{}", kind.name()))
    }

    pub(super) fn take(&self, position: usize, judged: &mut Judged) {
        let result = &mut judged.result;
        result.best = self.objective.best(self.bests[position], result.value);
        result.relative = Some(relative(result.value, result.best));

        // A file that cannot be kept is left out of the report; the value stands.
        if result.value.is_some() {
            if let Some(path) = judged.output.path() {
                _ = fs::rename(path, self.path(position, FileKind::Output));
            }
            if !judged.outcome.stderr.is_empty() {
                _ = fs::write(self.path(position, FileKind::Stderr), &judged.outcome.stderr);
            }
        }
    }
}
