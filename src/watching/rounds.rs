//! What the earlier rounds of watch mode have judged, and whether it still holds.
//!
//! A result holds while all that it rests on is the same, so no save has to be traced to what uses its file.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::cache::{Key, stamp};
use crate::engine::schedule::Job;
use crate::engine::{Prepared, Submission};
use crate::model::Problem;
use crate::model::events::Events;
use crate::model::results::{Run, RunId};
use crate::model::verdict::Verdict;
use crate::walk;

/// The default remembers nothing, and so has every solution judged.
#[derive(Default)]
pub struct Rounds {
    /// The solutions of this round.
    current: HashMap<RunId, Current>,
    /// Each solution's last result, with the fingerprint that it had then.
    results: HashMap<RunId, (String, Run)>,
    /// The solutions that the last round showed.
    shown: HashSet<RunId>,
    /// The test that each solution failed last, which is tried first.
    failed_tests: HashMap<RunId, String>,
}

struct Current {
    /// The solution's place in a report of all.
    place: usize,
    /// A hash of all that its result rests on.
    fingerprint: String,
}

impl Rounds {
    pub fn forget_results(&mut self) {
        self.results.clear();
    }

    pub fn begin(&mut self, problems: &[Prepared]) {
        self.current.clear();
        for prepared in problems {
            let of_problem = problem_key(prepared);
            for submission in prepared.submissions() {
                let id = RunId::new(&prepared.problem().id, &submission.solution.label);
                let fingerprint = with_submission(of_problem.clone(), submission).name();
                let decision = match self.results.get(&id) {
                    None => "is judged, since it has no result that could be kept",
                    Some((earlier, _)) if *earlier == fingerprint => {
                        "keeps its result, since nothing changed"
                    }
                    Some(_) => "is judged again, since its source, its build or the problem changed",
                };
                log::debug!("{} on {} {decision}.", id.solution, id.problem);
                self.current.insert(id, Current { place: self.current.len(), fingerprint });
            }
        }
    }

    /// Returns the solution's earlier result, if that still holds.
    fn kept(&self, id: &RunId) -> Option<&Run> {
        let (fingerprint, run) = self.results.get(id)?;
        (*fingerprint == self.current.get(id)?.fingerprint).then_some(run)
    }

    /// Returns the job as this round is to run it, or none if its earlier result is kept.
    pub fn plan<'a>(&'a self, job: Job<'a>) -> Option<Job<'a>> {
        let id = RunId::new(&job.prepared.problem().id, &job.submission.solution.label);
        let try_first = self.failed_tests.get(&id).map(String::as_str);
        self.kept(&id).is_none().then_some(Job { try_first, ..job })
    }

    /// Remembers the round's `runs`, and returns the kept results that it does not show.
    pub fn end(&mut self, runs: &mut Vec<Run>, events: &Events) -> Vec<Run> {
        let mut kept: Vec<_> = self.current.keys().filter_map(|id| self.kept(id)).cloned().collect();
        self.sort(&mut kept);
        if runs.is_empty() {
            // The screen has been cleared for nothing, so what it held comes back.
            runs.extend(kept.extract_if(.., |run| self.shown.contains(&run.id())));
            for (place, run) in runs.iter().enumerate() {
                events.replay(run, place);
            }
        }
        // After a round that showed only an error, what was shown before it comes back.
        if !runs.is_empty() {
            self.shown = runs.iter().map(Run::id).collect();
        }
        for run in runs {
            self.remember(run);
        }
        kept
    }

    fn remember(&mut self, run: &Run) {
        let id = run.id();
        if let Some(test) = &run.surprise {
            self.failed_tests.insert(id.clone(), test.clone());
        } else if run.verdict != Verdict::Ce {
            // An edit that does not compile leaves the failing test as it was.
            self.failed_tests.remove(&id);
        }
        // SKIP and JE say nothing of the solution, and may go otherwise next time.
        match self.current.get(&id).filter(|_| run.verdict != Verdict::Skip && !run.has_judge_error()) {
            Some(entry) => self.results.insert(id, (entry.fingerprint.clone(), run.clone())),
            None => self.results.remove(&id),
        };
    }

    /// Puts runs in the order of this round's solutions.
    pub fn sort(&self, runs: &mut [Run]) {
        runs.sort_by_cached_key(|run| self.current.get(&run.id()).map(|entry| entry.place));
    }
}

fn problem_key(prepared: &Prepared) -> Key {
    let problem = prepared.problem();
    let without_solutions = Problem { solutions: Vec::new(), warnings: Vec::new(), ..problem.clone() };
    let mut key = Key::default();
    key.add(format!("{without_solutions:?}"));
    for (_, source) in problem.judging_tools() {
        key.add(prepared.tool(source).map_or("", |program| &program.key));
    }

    // A file in the cache is named by its content, so only the user's files need a stamp.
    let is_users = |path: &&Path| !path.starts_with(prepared.session().cache().root());
    for test in &problem.tests {
        let provided =
            test.options.files.iter().flat_map(|folder| walk::files_below(folder).unwrap_or_default());
        for path in test.input.iter().chain(&test.answer).cloned().chain(provided) {
            key.add(Some(path.as_path()).filter(is_users).map(stamp).unwrap_or_default());
        }
    }
    key.add_all(problem.authoring.spec.iter().map(|spec| stamp(&spec.path)));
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
