//! `judge run`: every chosen solution on every chosen test, and then a closer look at surprises.

use std::collections::{HashMap, HashSet};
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
use crate::files;
use crate::history::values::{self, Storing, Values};
use crate::model::Problem;
use crate::model::events::Events;
use crate::model::results::{FileKind, ProblemError, Report, Run, Shard};
use crate::shards::{self, Share};

pub struct RunRequest {
    pub scope: Scope,
    /// In place of the problems' tests.
    pub input: Option<GivenFile>,
    /// The expected output for `input`.
    pub answer: Option<GivenFile>,
    /// The test by whose rules `input` is judged.
    pub like: Option<String>,
    /// Likewise in place of the tests.
    pub seeds: Option<RangeInclusive<u64>>,
    pub stores_history: bool,
    pub note: Option<String>,
    pub skipping: Skipping,
    pub diagnose: bool,
    pub profile: bool,
    pub verbose: bool,
    pub with_statements: bool,
    pub share: Option<Share>,
}

pub struct RunResult {
    pub report: Report,
    /// Where the user asked to see them, one for each run.
    pub outputs: Option<Vec<Printed>>,
    /// In watch mode, the earlier results that this round's save does not affect.
    pub unaffected: Vec<Run>,
}

/// All that a solution printed.
#[derive(Default)]
pub struct Printed {
    pub stdout: Option<File>,
    pub stderr: String,
}

/// A problem's id and a solution's label.
pub type Entrant = (String, String);

pub fn entrant(run: &Run) -> Entrant {
    (run.problem.clone(), run.solution.clone())
}

/// What watch mode knows from its earlier rounds.
#[derive(Default)]
pub struct Foreknowledge {
    /// The name of the test to run first.
    pub first_tests: HashMap<Entrant, String>,
    /// Those that need not be judged again.
    pub settled: HashSet<Entrant>,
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
    request.judge(&session, ready, &Foreknowledge::default(), events)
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
            if let Some(input) = &self.input {
                self.replace_tests(session, problem, input, events)?;
            } else if let Some(seeds) = &self.seeds {
                values::use_seeds(problem, seeds.clone())?;
            }
        }

        let mut errors = Vec::new();
        let mut choices = selection.choose(session, targets, &mut errors, events)?;
        let shard = match self.share {
            Some(share) => Some(shards::keep_share(session, &mut choices, share, selection)?),
            None => None,
        };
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
        known: &Foreknowledge,
        events: &Events,
    ) -> Result<RunResult> {
        let ReadyProblems { problems, mut errors, shard, started } = ready;
        let storing = self.stores_history.then_some(Storing { note: self.note.as_deref(), started });
        let values = Values::open(&problems, storing, events)?;
        let mut infos = judging::announce(&problems, self.with_statements, events);
        let mut jobs = Vec::new();
        for job in problems.iter().flat_map(Job::all_of) {
            let entrant = (job.prepared.problem().id.clone(), job.submission.solution.label.clone());
            if !known.settled.contains(&entrant) {
                jobs.push(Job { try_first: known.first_tests.get(&entrant).map(String::as_str), ..job });
            }
        }

        let options = ScheduleOptions {
            skipping: self.skipping,
            timing_only: false,
            verbose: self.verbose && !self.shows_output(),
            unchecked_is_fine: self.shows_output(),
        };
        let snapshots = values.attach(&mut jobs);
        let mut runs = schedule::run(session, &jobs, options, events)?;
        values.conclude(&jobs, &mut runs, snapshots, events);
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
        // Opened while the session still keeps the cache from being trimmed.
        let outputs = if self.shows_output() {
            Some(runs.iter().map(printed_by).collect::<Result<_>>()?)
        } else {
            None
        };
        Ok(RunResult {
            report: Report { shard, ..Report::new(runs, errors, infos) },
            outputs,
            unaffected: Vec::new(),
        })
    }
}

fn printed_by(run: &Run) -> Result<Printed> {
    let mut printed = Printed::default();
    let Some(evidence) = run.tests.first().and_then(|test| test.evidence.as_ref()) else {
        return Ok(printed);
    };
    if let Some(path) = evidence.file(FileKind::Output) {
        printed.stdout = Some(files::open(Path::new(path))?);
    }
    if let Some(path) = evidence.file(FileKind::Stderr) {
        printed.stderr = files::read_text(Path::new(path))?;
    }
    Ok(printed)
}
