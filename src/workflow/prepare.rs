//! Getting problems ready to judge: filters, builds, generated tests and derived time limits.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, bail};
use fast_glob::glob_match;

use super::generate;
use super::shard::{self, Share};
use crate::build::{BuildError, Built, Profile};
use crate::config::problem_file::Rules;
use crate::discover::Targets;
use crate::exec::pool::Slot;
use crate::exec::{reservation_ceiling, stack_ceiling};
use crate::files::{self, shown};
use crate::grade::Referee;
use crate::model::expectation::Expectation;
use crate::model::results::{Event, ProblemError, ProblemInfo, Shard, Sink, TestResult};
use crate::model::verdict::Verdict;
use crate::model::{Problem, Solution, Source};
use crate::schedule::{self, Job, Policy};
use crate::session::Session;
use crate::text::did_you_mean;
use crate::units::{KIB, show_duration, show_size};

/// What an accepted solution may take while the time limit is being found.
const CALIBRATION_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Default)]
pub struct Selection {
    pub solutions: Vec<String>,
    pub tests: Vec<String>,
    pub rules: Rules,
    pub language: Option<String>,
    pub checked: bool,
    pub share: Option<Share>,
    /// A problem with no solutions is still of interest.
    pub keep_unsolved: bool,
}

pub struct Ready {
    pub problem: Problem,
    pub info: ProblemInfo,
    /// The chosen tests and solutions, as indices into the problem's.
    pub tests: Vec<usize>,
    pub solutions: Vec<usize>,
    /// What finding the time limit has measured already, by solution and by test.
    measured: HashMap<usize, Vec<Option<TestResult>>>,
    profile: Profile,
}

#[derive(Default)]
pub struct Prepared {
    pub problems: Vec<Ready>,
    pub errors: Vec<ProblemError>,
    pub shard: Option<Shard>,
}

/// A glob matches a whole name, its last part or a folder above it; so does a bare word, or a stem.
pub fn matches(patterns: &[String], name: &str) -> bool {
    let path = Path::new(name);
    let tails = name.match_indices('/').map(|(at, _)| &name[at + 1..]);
    let folders = name.match_indices('/').map(|(at, _)| &name[..at]);
    let parts: Vec<_> =
        [name, files::stem(path)].into_iter().chain(tails).chain(folders).chain(name.split('/')).collect();
    let is_match = |pattern: &str| parts.iter().any(|part| pattern == *part || glob_match(pattern, part));
    patterns.is_empty()
        || patterns.iter().any(|pattern| is_match(pattern.trim_start_matches("./").trim_end_matches('/')))
}

/// The problem's own folder names are no part of what a solution is called.
pub fn solution_matches(patterns: &[String], problem: &Problem, solution: &Solution) -> bool {
    let own_name =
        solution.label.rsplit_once(&format!("{}/", problem.id)).map_or(&*solution.label, |(_, name)| name);
    matches(patterns, own_name)
        || patterns
            .iter()
            .any(|pattern| pattern.contains('/') && matches(std::slice::from_ref(pattern), &solution.label))
}

fn indices<T>(items: &[T], keep: impl Fn(&T) -> bool) -> Vec<usize> {
    (0..items.len()).filter(|&index| keep(&items[index])).collect()
}

impl Ready {
    pub fn build(&self, session: &Session, slot: &mut Slot, solution: &Solution) -> Built {
        match (&solution.skip, &solution.fault) {
            (Some(reason), _) => Err(BuildError::unavailable(reason.clone())),
            (_, Some(fault)) => Err(BuildError::Failed(fault.clone())),
            _ => session.builder.build(slot, &solution.source, self.profile),
        }
    }

    pub fn jobs<'a>(&'a self, referee: &'a Referee, slot: &mut Slot) -> Vec<Job<'a>> {
        let job = |index: &usize| {
            let solution = &self.problem.solutions[*index];
            let measured = self.measured.get(index).map_or(&[][..], Vec::as_slice);
            Job {
                measured,
                ..Job::new(
                    referee,
                    &self.info,
                    solution,
                    &self.tests,
                    self.build(referee.session, slot, solution),
                )
            }
        };
        self.solutions.iter().map(job).collect()
    }

    fn calibrators(&self) -> Vec<usize> {
        let sets_limit =
            |solution: &Solution| solution.expectation.sets_time_limit && solution.skip.is_none();
        indices(&self.problem.solutions, |solution| {
            self.problem.derived_limit.is_some()
                && sets_limit(solution)
                && solution.source.path.starts_with(&self.problem.folder)
        })
    }

    /// Every source that judging is going to build.
    fn sources(&self) -> Vec<(&Source, Profile)> {
        let problem = &self.problem;
        let mut sources: Vec<_> = problem.judging_tools().into_iter().map(|(_, source)| source).collect();
        for test in self.tests.iter().map(|&test| &problem.tests[test]) {
            let generator =
                test.recipe.as_ref().filter(|_| test.input.is_none()).map(|recipe| &recipe.generator);
            let reference = problem
                .authoring
                .reference
                .as_ref()
                .filter(|_| test.answer.is_none() && test.answer_by_reference);
            for needed in generator.into_iter().chain(reference) {
                sources.extend((!sources.contains(&needed)).then_some(needed));
            }
        }
        let solutions = |chosen: Vec<usize>, profile| {
            let solutions = chosen.into_iter().map(|index| &problem.solutions[index]);
            solutions
                .filter(|solution| solution.skip.is_none() && solution.fault.is_none())
                .map(move |solution| (&solution.source, profile))
        };
        let tools = sources.into_iter().map(|source| (source, Profile::Fast));
        tools
            .chain(solutions(self.solutions.clone(), self.profile))
            .chain(solutions(self.calibrators(), Profile::Fast))
            .collect()
    }

    /// Runs the accepted solutions, and sets the time limit from the slowest.
    fn calibrate(&mut self, session: &Session, sink: Sink) -> Result<()> {
        let Some(rule) = self.problem.derived_limit else { return Ok(()) };
        let (calibrators, every_test) = (self.calibrators(), indices(&self.problem.tests, |_| true));
        let fallback = std::mem::replace(&mut self.problem.limits.time, CALIBRATION_LIMIT);
        let referee = session.pool.with_worker(|worker| Referee::new(session, &self.problem, worker))?;
        let job = |&index: &usize| {
            let solution = &self.problem.solutions[index];
            let built = session.pool.with_worker(|worker| {
                session.builder.build(&mut worker.tools, &solution.source, Profile::Fast)
            });
            Job::new(&referee, &self.info, solution, &every_test, built)
        };
        let jobs: Vec<_> = calibrators.iter().map(job).collect();
        let runs = schedule::run(
            session,
            &jobs,
            Policy { timing_only: true, ..Policy::default() },
            &progress_only(sink),
        )?;
        let mut slowest = None::<f64>;
        for (index, run) in calibrators.into_iter().zip(runs) {
            // Factors stretch the limit again later, so they are taken out here.
            let factor = run.time_limit_ms as f64 / CALIBRATION_LIMIT.as_millis() as f64;
            let passed: Vec<_> =
                run.tests.into_iter().map(|test| (test.verdict == Verdict::Ac).then_some(test)).collect();
            slowest = passed
                .iter()
                .flatten()
                .filter_map(|test| Some(test.time_ms()? / factor))
                .chain(slowest)
                .reduce(f64::max);
            if self.profile == Profile::Fast && rule.multiplier >= 1.0 {
                self.measured.insert(index, passed);
            }
        }
        self.problem.limits.time = match slowest {
            Some(slowest) => rule.given_slowest(slowest),
            None => {
                let (id, limit) = (&self.problem.id, show_duration(fallback));
                sink(Event::Warning(&format!(
                    "{id}: no accepted submission could be timed, so the time limit is {limit}; --time-limit sets it"
                )));
                fallback
            }
        };
        Ok(())
    }
}

/// For judging that only serves another end.
pub fn progress_only(sink: Sink<'_>) -> impl Fn(Event) + Sync {
    move |event| {
        if matches!(event, Event::Progress { .. }) {
            sink(event);
        }
    }
}

impl Prepared {
    pub fn complain(&mut self, error: ProblemError, sink: Sink) {
        sink(Event::Error(&error));
        self.errors.push(error);
    }

    /// Applies the filters. Among several problems, one that they leave empty is just left out.
    fn select(&mut self, session: &Session, targets: Targets, selection: &Selection, sink: Sink) {
        let mut reasons = Vec::new();
        for mut problem in targets.problems {
            selection.rules.impose_on(&mut problem);
            let is_package = problem.tests_folder().is_none();
            for solution in &mut problem.solutions {
                solution.source.language = selection.language.clone().or(solution.source.language.take());
                if session.builder.untrusted
                    && !(is_package && solution.source.path.starts_with(&problem.folder))
                {
                    (solution.expectation, solution.fault) = (Expectation::default(), None);
                }
            }
            let tests = indices(&problem.tests, |test| matches(&selection.tests, &test.name));
            let solutions = indices(&problem.solutions, |solution| {
                !solution.only_for_timing && solution_matches(&selection.solutions, &problem, solution)
            });
            problem
                .warnings
                .iter()
                .for_each(|warning| sink(Event::Warning(&format!("{}: {warning}", problem.id))));
            let unmatched = |what: &str, patterns: &[String], names: Vec<&str>| {
                ProblemError::new(
                    &problem.id,
                    format!(
                        "no {what} matches `{}`{}",
                        patterns.join("`, `"),
                        did_you_mean(&patterns[0], names)
                    ),
                )
            };
            if problem.tests.is_empty() {
                let folder = if problem.tests_folder().is_none() {
                    problem.folder.clone()
                } else {
                    problem.tests_folder().unwrap_or(&problem.folder).to_owned()
                };
                self.complain(
                    ProblemError::new(
                        &problem.id,
                        format!(
                            "there are no tests in {}; a test is a pair such as 1.in and 1.out",
                            shown(&folder)
                        ),
                    ),
                    sink,
                );
            } else if tests.is_empty() {
                reasons.push(unmatched(
                    "test",
                    &selection.tests,
                    problem.tests.iter().map(|test| test.name.as_str()).collect(),
                ));
            } else if solutions.is_empty() && !selection.solutions.is_empty() {
                reasons.push(unmatched(
                    "solution",
                    &selection.solutions,
                    problem.solutions.iter().map(|s| files::stem(&s.source.path)).collect(),
                ));
            } else if solutions.is_empty() && !selection.keep_unsolved {
                let place = session
                    .settings()
                    .workspace
                    .as_ref()
                    .filter(|_| !problem.tests_folder().is_none())
                    .map(|w| format!("put one in {}/, or ", shown(&w.solutions.join(&problem.id))));
                let error = ProblemError::new(
                    &problem.id,
                    format!("it has no solution; {}name a source file", place.unwrap_or_default()),
                );
                match targets.named.contains(&problem.id) {
                    true => self.complain(error, sink),
                    false => {
                        sink(Event::Warning(&format!("{} has no solution", problem.id)));
                        reasons.push(error);
                    }
                }
            } else {
                let profile = if selection.checked { Profile::Checked } else { Profile::Fast };
                self.problems.push(Ready {
                    problem,
                    info: ProblemInfo::default(),
                    tests,
                    solutions,
                    measured: HashMap::new(),
                    profile,
                });
            }
        }
        if self.problems.is_empty() && !reasons.is_empty() {
            let first = reasons.swap_remove(0);
            let is_only = reasons.is_empty();
            self.complain(
                if is_only {
                    first
                } else {
                    ProblemError::new(
                        "",
                        format!("no problem has anything to judge; {}: {}", first.problem, first.message),
                    )
                },
                sink,
            );
        }
    }

    pub fn new(session: &Session, mut targets: Targets, selection: &Selection, sink: Sink) -> Result<Self> {
        if let Some(Err(cause)) =
            selection.language.as_ref().map(|name| session.settings().languages.named(name))
        {
            bail!(cause);
        }
        let mut prepared = Self::default();
        std::mem::take(&mut targets.errors).into_iter().for_each(|error| prepared.complain(error, sink));
        prepared.select(session, targets, selection, sink);
        if let Some(share) = selection.share {
            prepared.shard = Some(shard::keep_share(session, &mut prepared.problems, share, selection)?);
        }
        if let Some(ceiling) = stack_ceiling()
            .filter(|&ceiling| prepared.problems.iter().any(|ready| ready.problem.limits.memory > ceiling))
        {
            let ceiling = show_size(ceiling);
            sink(Event::Warning(&format!(
                "the hard stack limit is {ceiling}, below the memory limit, so deep recursion may crash; raise it with `ulimit -Hs`"
            )));
        }
        if let Some(ceiling) = reservation_ceiling().map(show_size) {
            sink(Event::Warning(&format!(
                "programs may reserve only {ceiling} (`ulimit -v` or `-d`); Java, Go, JavaScript and checked builds reserve far more than they use, and may crash or hang"
            )));
        }

        let sources: Vec<_> = prepared.problems.iter().flat_map(Ready::sources).collect();
        let built = AtomicUsize::new(0);
        session.pool.map(&sources, |worker, (source, profile)| {
            sink(Event::Progress {
                doing: &format!("building {}", files::name(&source.path)),
                done: built.load(Relaxed),
                total: sources.len(),
            });
            _ = session.builder.build(&mut worker.tools, source, *profile);
            built.fetch_add(1, Relaxed);
        });
        for mut ready in std::mem::take(&mut prepared.problems) {
            let result =
                session.cancel().check().map_err(Into::into).and_then(|()| ready.finish(session, sink));
            session.cancel().check()?;
            match result {
                Ok(()) => prepared.problems.push(ready),
                Err(error) => prepared.complain(ProblemError::new(&ready.problem.id, error), sink),
            }
        }
        Ok(prepared)
    }
}

impl Ready {
    fn finish(&mut self, session: &Session, sink: Sink) -> Result<()> {
        // Without its checker's language a package cannot be judged, but that is no fault of it.
        let tools =
            self.problem.judging_tools().into_iter().filter(|_| self.problem.tests_folder().is_none());
        for (role, source) in tools.map(|(role, source)| (role, source.clone())).collect::<Vec<_>>() {
            if let Err(error @ BuildError::Unavailable { .. }) = session
                .pool
                .with_worker(|worker| session.builder.build(&mut worker.tools, &source, Profile::Fast))
            {
                let reason =
                    format!("the {role} {} cannot run: {}", files::name(&source.path), error.message());
                self.problem.solutions.iter_mut().for_each(|solution| solution.skip = Some(reason.clone()));
                (self.problem.checkers, self.problem.task, self.problem.derived_limit) = Default::default();
                self.problem.tests.iter_mut().for_each(|test| test.answer_by_reference = false);
            }
        }
        generate::fill_in(session, &mut self.problem, &self.tests, sink)?;
        self.calibrate(session, sink)?;
        let problem = &self.problem;
        self.info = ProblemInfo {
            id: problem.id.clone(),
            title: problem.description.title.clone(),
            tests: problem.tests.len(),
            time_limit_ms: problem.limits.time.as_millis() as u64,
            time_limit_derived: problem.derived_limit.is_some(),
            memory_limit_kib: problem.limits.memory / KIB,
            ..ProblemInfo::default()
        };
        Ok(())
    }
}
