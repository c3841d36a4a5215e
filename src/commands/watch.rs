//! `judge run --watch`: judging again what a save affects, and bundling the solution on request.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

use super::bundle::{self, BundleResult};
use super::run::{RunRequest, RunResult};
use crate::cancel::Cancel;
use crate::engine::Prepared;
use crate::engine::prepare::select::Selection;
use crate::engine::scope::Scope;
use crate::engine::session::{Session, SessionOptions};
use crate::files::{self, shown};
use crate::formats::solutions;
use crate::model::events::Events;
use crate::model::results::Run;
use crate::submitting::BundleRequest;
use crate::watching::{Follower, Rounds};

pub struct Watch<'a> {
    request: &'a RunRequest,
    pub follower: Follower,
    rounds: Rounds,
    /// This ends whatever work is under way.
    quit: Cancel,
    /// The solutions that the last round watched.
    watched: Vec<Watched>,
}

struct Watched {
    problem: String,
    label: String,
    source: PathBuf,
    /// Whether the last round showed it.
    was_shown: bool,
}

impl Watched {
    fn all_of(problems: &[Prepared]) -> Vec<Self> {
        let mut all = Vec::new();
        for prepared in problems {
            all.extend(prepared.submissions().iter().map(|submission| Self {
                problem: prepared.problem().id.clone(),
                label: submission.solution.label.clone(),
                source: submission.solution.source.path.clone(),
                was_shown: false,
            }));
        }
        all
    }

    fn is_among(&self, runs: &[Run]) -> bool {
        runs.iter().any(|run| run.problem == self.problem && run.solution == self.label)
    }
}

impl<'a> Watch<'a> {
    /// Starts to watch. Each round writes the file `page`, so that is not taken for a save.
    pub fn start(request: &'a RunRequest, page: Option<&Path>, quit: Cancel) -> Result<Self> {
        let mut follower = Follower::start(page)?;
        for given in request.input.iter().chain(&request.answer) {
            follower.follow(&given.path);
        }
        Ok(Self { request, follower, rounds: Rounds::default(), quit, watched: Vec::new() })
    }

    /// Judges once. A save meanwhile cancels the round.
    pub fn round(&mut self, events: &Events) -> Result<RunResult> {
        let Self { request, follower, rounds, quit, watched } = self;
        let started = SystemTime::now();
        watched.clear();
        let options = SessionOptions { cancel: follower.begin_round(quit), ..request.scope.session.clone() };
        let session = Session::open(&request.scope.targets, &options, events)?;

        // Files are followed before an error is returned, since a save may mend it.
        follower.follow_settings(&session);
        let targets = request.targets(&session);
        if !targets.as_ref().is_ok_and(|targets| targets.errors.is_empty()) {
            follower.follow_likely_tests(&request.scope.targets)?;
        }
        let targets = targets?;
        follower.follow_targets(&session, &targets);
        let ready = request.prepare(&session, targets, events);
        follower.follow_consulted_files(&session, started);
        let ready = ready?;

        // A remembered result has no output to show.
        if request.shows_output() {
            rounds.forget_results();
        }
        rounds.begin(&ready.problems);
        *watched = Watched::all_of(&ready.problems);
        let mut result = request.judge(&session, ready, rounds, events)?;
        let report = &mut result.report;
        result.unaffected = rounds.end(&mut report.runs, events);
        for solution in watched {
            solution.was_shown = solution.is_among(&report.runs);
        }

        // A page is written anew each time, and must show all the solutions.
        if request.with_statements {
            report.runs.append(&mut result.unaffected);
            rounds.sort(&mut report.runs);
        }
        report.ok &= report.runs.iter().all(|run| run.ok);
        Ok(result)
    }

    /// Does what `judge bundle --copy` does. A save meanwhile cancels it, so that no stale text is copied.
    pub fn bundle(&mut self, events: &Events) -> Result<BundleResult> {
        let Scope { selection, session, .. } = &self.request.scope;
        let narrowed = self.targets_of_shown_solution();
        // What only serves the work at hand is dropped: a bundle must pass every test, and be built as a site builds it.
        let selection = Selection {
            solutions: if narrowed.is_some() { Vec::new() } else { selection.solutions.clone() },
            rules: selection.rules,
            language: selection.language.clone(),
            objective: selection.objective,
            ..Selection::default()
        };
        let scope = Scope {
            targets: narrowed.unwrap_or_else(|| self.request.scope.targets.clone()),
            selection,
            session: SessionOptions { cancel: self.follower.begin_round(&self.quit), ..session.clone() },
        };
        bundle::run(&BundleRequest { scope, output: None, stdout: None, no_tests: false, copy: true }, events)
    }

    /// Of several watched solutions, the one that is alone on the screen is meant, unless it only tests others.
    fn targets_of_shown_solution(&self) -> Option<Vec<String>> {
        let candidates: Vec<_> = self.watched.iter().filter(|it| it.was_shown).collect();
        let [meant] = candidates[..] else { return None };
        if self.watched.len() == 1 || solutions::is_helper(&meant.source) {
            return None;
        }
        // Where all are of one problem, the words that name that problem stay.
        let has_one_problem = self.watched.iter().all(|it| it.problem == meant.problem);
        let is_source = |word: &str| {
            files::absolute(Path::new(word)).is_ok_and(|path| self.watched.iter().any(|it| it.source == path))
        };
        let problem = self.request.scope.targets.iter().filter(|word| has_one_problem && !is_source(word));
        Some(problem.cloned().chain([shown(&meant.source)]).collect())
    }
}
