//! What earlier rounds have judged, and whether it still holds.
//!
//! A result holds while all that it rests on is the same, so no save has to be traced to what uses its file.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::cache::{Key, stamp};
use crate::commands::run::{Entrant, entrant};
use crate::engine::{Prepared, Submission};
use crate::model::Problem;
use crate::model::results::Run;
use crate::model::verdict::Verdict;
use crate::walk;

/// For each solution of a round, a name for all that its result rests on.
pub type Fingerprints = Vec<(Entrant, String)>;

#[derive(Default)]
pub struct History {
    results: HashMap<Entrant, (String, Run)>,
    /// Those that the last round showed.
    pub latest: HashSet<Entrant>,
}

impl History {
    pub fn still_holding(&self, fingerprints: &Fingerprints) -> Vec<Run> {
        let mut runs = Vec::new();
        for (entrant, fingerprint) in fingerprints {
            if let Some((earlier, run)) = self.results.get(entrant)
                && earlier == fingerprint
            {
                runs.push(run.clone());
            }
        }
        runs
    }

    pub fn record(&mut self, fingerprints: &Fingerprints, runs: &[Run]) {
        let fingerprints: HashMap<_, _> = fingerprints.iter().cloned().collect();
        // After a round that showed only an error, what was shown before it comes back.
        if !runs.is_empty() {
            self.latest = runs.iter().map(entrant).collect();
        }
        for run in runs {
            let entrant = entrant(run);
            // These say nothing of the solution, and may go otherwise next time.
            let is_passing_state = run.verdict == Verdict::Skip || run.has_judge_error();
            match fingerprints.get(&entrant) {
                Some(fingerprint) if !is_passing_state => {
                    self.results.insert(entrant, (fingerprint.clone(), run.clone()))
                }
                _ => self.results.remove(&entrant),
            };
        }
    }
}

pub fn fingerprints(problems: &[Prepared]) -> Fingerprints {
    let mut all = Vec::new();
    for prepared in problems {
        let of_problem = problem_key(prepared);
        for submission in prepared.submissions() {
            let entrant = (prepared.problem().id.clone(), submission.solution.label.clone());
            all.push((entrant, with_submission(of_problem.clone(), submission).name()));
        }
    }
    all
}

fn problem_key(prepared: &Prepared) -> Key {
    let problem = prepared.problem();
    let without_solutions = Problem { solutions: Vec::new(), warnings: Vec::new(), ..problem.clone() };
    let mut key = Key::default();
    key.add(format!("{without_solutions:?}"));
    for (_, source) in problem.judging_tools() {
        key.add(prepared.tool(source).map_or("", |program| &program.key));
    }

    // What lies in the cache is named by its content.
    let is_users = |path: &&Path| !path.starts_with(prepared.session().cache().root());
    for test in &problem.tests {
        let provided =
            test.options.files.iter().flat_map(|folder| walk::files_below(folder).unwrap_or_default());
        for path in test.input.iter().chain(&test.answer).cloned().chain(provided) {
            key.add(Some(path.as_path()).filter(is_users).map(stamp).unwrap_or_default());
        }
    }
    key.add_all(problem.checker_reads.iter().filter(|path| path.is_file()).map(|path| stamp(path)));
    key
}

fn with_submission(mut key: Key, submission: &Submission) -> Key {
    // Saving a solution unchanged asks for another run.
    key.add(format!("{:?}", submission.solution)).add(stamp(&submission.solution.source.path));
    match &submission.build {
        Ok(runnable) => key.add(&runnable.program.key).add(format!("{:?}", runnable.limits)),
        Err(error) => key.add(error.message()),
    };
    key
}
