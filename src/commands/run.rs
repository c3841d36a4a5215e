//! `judge run`: every chosen solution on every chosen test, and then a closer look at surprises.

use std::fs::File;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use crate::cases;
use crate::commands::given_file::GivenFile;
use crate::diagnose;
use crate::discover::{Targets, Tests};
use crate::engine::judging;
use crate::engine::prepare::select::find_test;
use crate::engine::schedule::{self, Job, ScheduleOptions, Skipping};
use crate::engine::scope::Scope;
use crate::engine::session::Session;
use crate::engine::{Prepared, prepare};
use crate::formats::native::drafted;
use crate::history::values::{self, Storing, Values};
use crate::model::Problem;
use crate::model::events::Events;
use crate::model::results::{FileKind, ProblemError, Report, Run, Shard};
use crate::shards::{self, Share};
use crate::watching::{self, Rounds};
use crate::{files, full_size};

pub struct RunRequest {
    pub scope: Scope,
    /// An input to judge on, in place of the problems' tests.
    pub input: Option<GivenFile>,
    /// The expected output for `input`.
    pub answer: Option<GivenFile>,
    /// The test by whose rules `input` is judged.
    pub like: Option<String>,
    /// Seeds to generate inputs from, in place of the problems' tests.
    pub seeds: Option<RangeInclusive<u64>>,
    pub stores_history: bool,
    pub note: Option<String>,
    pub skipping: Skipping,
    pub diagnose: bool,
    /// Solutions that pass are also run on the largest inputs.
    pub full_size: bool,
    pub profile: bool,
    pub verbose: bool,
    pub with_statements: bool,
    pub share: Option<Share>,
}

pub struct RunResult {
    pub report: Report,
    /// What each run printed, if the user asked to see that.
    pub outputs: Option<Vec<Printed>>,
    /// In watch mode, the earlier results that this round's save does not affect.
    pub unaffected: Vec<Run>,
}

/// All that a solution printed.
pub struct Printed {
    pub stdout: Option<File>,
    pub stderr: String,
}

pub struct ReadyProblems<'a> {
    pub problems: Vec<Prepared<'a>>,
    errors: Vec<ProblemError>,
    shard: Option<Shard>,
    started: SystemTime,
}

pub fn run(request: &RunRequest, events: &Events) -> Result<RunResult> {
    let session = request.scope.open(events)?;
    session.pool.warm_up();
    let targets = request.targets(&session)?;
    let ready = request.prepare(&session, targets, events)?;
    request.judge(&session, ready, &Rounds::default(), events)
}

impl RunRequest {
    /// Whether the solutions' output is wanted, and not a verdict on it.
    pub fn shows_output(&self) -> bool {
        self.input.is_some() && self.answer.is_none()
    }

    pub fn targets(&self, session: &Session) -> Result<Targets> {
        let tests =
            if self.input.is_some() || self.seeds.is_some() { Tests::Optional } else { Tests::Required };
        session.targets(&self.scope.targets, tests)
    }

    pub fn prepare<'a>(
        &self,
        session: &'a Session,
        mut targets: Targets,
        events: &Events,
    ) -> Result<ReadyProblems<'a>> {
        let selection = &self.scope.selection;
        let started = SystemTime::now();
        for problem in &mut targets.problems {
            if let Some(objective) = selection.objective {
                problem.set_objective(objective);
            }
            if self.full_size {
                drafted::adopt_if_complete(session.cache(), session.settings(), problem)?;
            }
            if let Some(input) = &self.input {
                self.replace_tests(session, problem, input, events)?;
            } else if let Some(seeds) = &self.seeds {
                values::use_seeds(problem, seeds.clone())?;
            }
        }

        let mut errors = Vec::new();
        let mut choices = selection.choose(session, targets, &mut errors, events)?;
        let shard = self
            .share
            .map(|share| shards::keep_share(session, &mut choices, share, selection))
            .transpose()?;
        let problems = prepare::all(session, choices, &mut errors, events)?;
        Ok(ReadyProblems { problems, errors, shard, started })
    }

    /// Makes `input` the only test, and warns of what has to be assumed for a verdict on it.
    fn replace_tests(
        &self,
        session: &Session,
        problem: &mut Problem,
        input: &GivenFile,
        events: &Events,
    ) -> Result<()> {
        let id = problem.id.clone();
        let answer =
            self.answer.as_ref().map(|answer| answer.lasting_path(session.cache(), "out")).transpose()?;
        let like = self.like.as_ref().map(|name| find_test(name, problem)).transpose()?;
        if answer.is_some()
            && like.is_none()
            && !problem.judges_tests_alike()
            && let Some(last) = problem.tests.last()
        {
            let last = &last.name;
            events.warn(format!(
                "{id}: its tests have different rules, and this uses those of {last}; --like names another"
            ));
        }

        problem.try_on(input.lasting_path(session.cache(), "in")?, answer, like);
        Ok(())
    }

    pub fn judge(
        &self,
        session: &Session,
        ready: ReadyProblems,
        rounds: &Rounds,
        events: &Events,
    ) -> Result<RunResult> {
        let ReadyProblems { problems, mut errors, shard, started } = ready;
        let storing = self.stores_history.then_some(Storing { note: self.note.as_deref(), started });
        let values = Values::open(&problems, storing, events)?;
        let mut infos = judging::announce(&problems, self.with_statements, events);
        events.dependencies(|| watching::dependencies(session, problems.iter().map(Prepared::problem)));
        let mut jobs: Vec<_> =
            problems.iter().flat_map(Job::all_of).filter_map(|job| rounds.plan(job)).collect();

        let options = ScheduleOptions {
            skipping: self.skipping,
            timing_only: false,
            verbose: self.verbose && !self.shows_output(),
            unchecked_is_fine: self.shows_output(),
        };
        let snapshots = values.attach(&mut jobs);
        // A solution gets no tick that the check at full size would take back.
        let early_events = &if self.full_size { events.without_results() } else { events.clone() };
        let mut runs = schedule::run(session, &jobs, options, early_events)?;
        values.conclude(&jobs, &mut runs, snapshots, early_events);
        if self.full_size {
            let failures = full_size::add_to_runs(&jobs, &mut runs, events)?;
            for (place, run) in runs.iter().enumerate() {
                events.replay(run, place);
            }
            for failure in failures {
                events.error(&mut errors, failure);
            }
        }
        if self.with_statements {
            values.add_histories(&mut infos, events)?;
        }
        if self.diagnose {
            cases::of_surprises(session, &jobs, &mut runs, events)?;
        }
        let wanted = diagnose::Wanted { surprises: self.diagnose, profiles: self.profile };
        diagnose::add(session, &jobs, &mut runs, wanted, events)?;

        errors.extend(runs.iter().filter_map(judging::unjudged));
        if shard.is_none() {
            judging::refuse_all_skipped(&runs, &mut errors, events);
        }
        // The outputs are opened while the session still keeps the cache from being trimmed.
        let outputs = self.shows_output().then(|| runs.iter().map(printed_by).collect()).transpose()?;
        let report = Report { shard, ..Report::new(runs, errors, infos) };
        Ok(RunResult { report, outputs, unaffected: Vec::new() })
    }
}

fn printed_by(run: &Run) -> Result<Printed> {
    let evidence = run.tests.first().and_then(|test| test.evidence.as_ref());
    let file = |kind| evidence?.file(kind).map(Path::new);
    Ok(Printed {
        stdout: file(FileKind::Output).map(files::open).transpose()?,
        stderr: file(FileKind::Stderr).map(files::read_text).transpose()?.unwrap_or_default(),
    })
}
