//! `judge run --watch`: judging again what a save affects.

use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use super::run::{RunRequest, RunResult};
use crate::engine::session::{Session, SessionOptions};
use crate::model::events::Events;
use crate::watching::{Follower, Rounds};

pub struct Watch<'a> {
    request: &'a RunRequest,
    pub follower: Follower,
    rounds: Rounds,
}

impl<'a> Watch<'a> {
    /// Starts to watch. Each round writes the file `page`, so that is not taken for a save.
    pub fn start(request: &'a RunRequest, page: Option<&Path>) -> Result<Self> {
        let mut follower = Follower::start(page)?;
        for given in request.input.iter().chain(&request.answer) {
            follower.follow(&given.path);
        }
        Ok(Self { request, follower, rounds: Rounds::default() })
    }

    /// Judges once. A save meanwhile cancels the round.
    pub fn round(&mut self, events: &Events) -> Result<RunResult> {
        let Self { request, follower, rounds } = self;
        let started = SystemTime::now();
        let options = SessionOptions { cancel: follower.begin_round(), ..request.scope.session.clone() };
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
        let mut result = request.judge(&session, ready, rounds, events)?;
        let report = &mut result.report;
        result.unaffected = rounds.end(&mut report.runs, events);

        // A page is written anew each time, and must show all the solutions.
        if request.with_statements {
            report.runs.append(&mut result.unaffected);
            rounds.sort(&mut report.runs);
        }
        report.ok &= report.runs.iter().all(|run| run.ok);
        Ok(result)
    }
}
