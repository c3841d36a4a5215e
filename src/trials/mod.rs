//! Trying an input that is none of a problem's tests: making, validating, answering, judging, shrinking and saving it.
//!
//! `stress`, `harden`, `time --growth`, `add` and the search for a failing case each come by such inputs in their own
//! way, and all try them through [`Trials`], within a [`Budget`]. [`answer`] says who writes the expected output,
//! [`points`] which group the input belongs to, and [`save`] makes it a test. [`new_test`] does that for an input of
//! the user's, and [`recipes`] for those that the problem's settings list. [`stored`] holds a spec against the tests.

pub mod answer;
mod budget;
pub mod new_test;
pub mod points;
pub mod recipes;
pub mod save;
pub mod stored;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::engine::attempt::{Attempt, Detail, Judged, WallClock};
use crate::engine::data::{Case, Data};
use crate::engine::fairness::run_fairly;
use crate::engine::run_test::run_test;
use crate::engine::tools::spec::Unmade;
use crate::engine::tools::{generator, validator};
use crate::engine::{Prepared, Runnable, kept};
use crate::exec::Spool;
use crate::exec::pool::Worker;
use crate::files::shown;
use crate::input::shrink::{Candidate, shrink};
use crate::input::spec::generate::Failure;
use crate::model::cause::{Objection, ToolError};
use crate::model::events::{Activity, Events};
use crate::model::{Problem, Recipe, Source, Test, Validator};
pub use budget::{Budget, Outcome, search};

/// A validator that was written for nearly valid inputs may hang on a made-up one. So an input counts as invalid
/// once it has taken this multiple of the usual time, plus the margin, plus the time for its bytes.
const VALIDATION_FACTOR: u32 = 4;
const VALIDATION_MARGIN: Duration = Duration::from_millis(300);
const VALIDATION_PER_BYTE: Duration = Duration::from_micros(2);

/// Tries inputs as if they were tests of one group.
pub struct Trials<'a> {
    pub prepared: &'a Prepared<'a>,
    /// A test with no data, which gives the inputs their groups and their options.
    pub like: Test,
}

/// Why a program is run, which decides its time limit and what is looked at.
#[derive(Clone, Copy)]
pub enum RunPurpose {
    /// The verdict may be reported, so the true limits hold, and a run that its neighbours may have slowed is repeated.
    Judge(Detail),
    /// This is as `Judge`, but the output is not checked.
    Measure,
    /// The verdict only steers a search, and is needed within this time.
    Screen(Duration),
    /// Only the output or the time is wanted, within this time.
    Observe(Duration),
    /// This is as `Observe`, but the run is given up if the machine is too busy for it.
    Probe(Duration),
}

/// The programs that trials may need, beside the solutions.
pub fn tools_of(problem: &Problem) -> Vec<Source> {
    let authoring = &problem.authoring;
    let validators = authoring.validators.iter().map(|validator| &validator.source);
    authoring.reference.iter().chain(&authoring.generator).chain(validators).cloned().collect()
}

/// The spec, if a search is to draw on it. A problem's own generator serves alone where the spec is only a part of the
/// truth, since it is then the one that knows how to meet the rest.
pub fn spec_as_generator<'a>(prepared: &'a Prepared) -> Result<Option<&'a Source>> {
    let authoring = &prepared.problem().authoring;
    stored::require_sound_spec(prepared)?;
    let says_all = prepared.complete_spec()?.is_some() && authoring.validators.is_empty();
    Ok(authoring.spec.as_ref().filter(|_| says_all || authoring.generator.is_none()))
}

/// The call `generator SEED SIZE`.
pub fn seeded(generator: &Source, seed: u64, size: u64) -> Recipe {
    Recipe::new(generator.clone(), vec![seed.to_string(), size.to_string()])
}

impl<'a> Trials<'a> {
    /// There is no input if it is larger than the budget allows, or if the validators reject all that a spec tries.
    pub fn generate(&self, worker: &mut Worker, recipe: &Recipe, budget: &Budget) -> Result<Option<Vec<u8>>> {
        match generator::run(self.prepared, &mut worker.tools, recipe, &self.like, Spool::empty()?) {
            Ok(input) => Ok((input.size() <= budget.bytes).then(|| input.head(budget.bytes)).transpose()?),
            Err(error)
                if error.is::<Unmade>() || matches!(error.downcast_ref(), Some(Failure::TooLarge(_))) =>
            {
                log::debug!("An input is passed over, since {error}");
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// This suits an input that may be too large for memory. Its file is deleted when it is dropped.
    pub fn generate_file(&self, worker: &mut Worker, recipe: &Recipe) -> Result<Spool> {
        let file = Spool::create(worker.tools.new_path("in"))?;
        generator::run(self.prepared, &mut worker.tools, recipe, &self.like, file)
    }

    /// The input with no answer yet.
    pub fn case(&self, input: &[u8]) -> Case<'_> {
        Case { test: &self.like, input: input.to_vec().into(), answer: None }
    }

    /// The first validator that cannot run on this machine, and the reason.
    pub fn missing_validator(&self, worker: &mut Worker) -> Option<(&'a Validator, String)> {
        let mut validators = self.prepared.problem().authoring.validators.iter();
        validators.find_map(|it| Some((it, validator::reason_to_skip(self.prepared, &mut worker.tools, it)?)))
    }

    /// Whether legal inputs can be told from others. That takes all of the validators, since each checks something.
    pub fn can_validate(&self, worker: &mut Worker) -> bool {
        let has_spec = self.prepared.complete_spec().is_ok_and(|spec| spec.is_some());
        (has_spec || !self.prepared.problem().authoring.validators.is_empty())
            && self.missing_validator(worker).is_none()
    }

    pub fn objection(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<Objection>> {
        validator::objection(self.prepared, &mut worker.tools, &self.like, &input.to_vec().into())
    }

    /// Whether an edited input is valid. The validators take `usual` on a valid one.
    pub fn accepts(&self, worker: &mut Worker, input: &[u8], usual: Duration) -> Result<bool> {
        let time = usual * VALIDATION_FACTOR + VALIDATION_MARGIN + VALIDATION_PER_BYTE * input.len() as u32;
        validator::accepts_within(
            self.prepared,
            &mut worker.tools,
            &self.like,
            &Data::from(input.to_vec()),
            time,
        )
    }

    /// An error is a failure of the judge, and never of the program.
    pub fn run(
        &self,
        worker: &mut Worker,
        program: &Runnable,
        case: &Case,
        purpose: RunPurpose,
    ) -> Result<Judged> {
        let program = match purpose {
            RunPurpose::Judge(_) | RunPurpose::Measure => program.clone(),
            RunPurpose::Screen(time) | RunPurpose::Observe(time) | RunPurpose::Probe(time) => {
                program.with_time_limit(time)
            }
        };
        let attempt = Attempt::new(self.prepared, &program, case);
        match purpose {
            RunPurpose::Judge(detail) => run_fairly(worker, attempt.with_detail(detail), false),
            RunPurpose::Measure => run_fairly(worker, attempt.without_checking(), false),
            RunPurpose::Screen(_) => run_test(worker, attempt.with_detail(Detail::Verdict)),
            RunPurpose::Observe(_) => run_test(worker, attempt.without_checking()),
            RunPurpose::Probe(_) => run_test(worker, attempt.unchecked().with_wall_clock(WallClock::Strict)),
        }
    }

    /// The smallest valid input that was found, within the budget, on which `test` still sees the failure.
    pub fn shrink(
        &self,
        worker: &mut Worker,
        input: &[u8],
        budget: &Budget,
        events: &Events,
        mut test: impl FnMut(&mut Worker, &[u8]) -> Result<Candidate>,
    ) -> Result<Vec<u8>> {
        // Only the validators can tell which cuts leave a legal input.
        let spec = self.prepared.spec()?;
        // What an incomplete spec has made is no more than advice, and cannot become less by being shrunk.
        let is_from_spec = spec.is_some() && self.prepared.problem().authoring.generator.is_none();
        if !(is_from_spec || self.can_validate(worker)) || std::str::from_utf8(input).is_err() {
            log::debug!(
                "The input is not shrunk, since it is not text or no validator can check the result."
            );
            return Ok(input.into());
        }
        let started = Instant::now();
        self.objection(worker, input)?;
        let usual = started.elapsed();

        let (mut tried, mut bytes, mut failure) = (HashSet::new(), input.len(), None);
        let mut try_candidate = |candidate: &[u8]| {
            if budget.is_spent() {
                log::debug!("The time for shrinking ran out at {bytes} bytes.");
                return Candidate::Untried;
            }
            events.progress(0, 0, || Activity::Shrinking { bytes });
            if !tried.insert(blake3::hash(candidate)) {
                return Candidate::Passes;
            }
            let is_valid = self.accepts(worker, candidate, usual);
            match is_valid
                .and_then(|is_valid| if is_valid { test(worker, candidate) } else { Ok(Candidate::Invalid) })
            {
                Ok(Candidate::StillFails) => {
                    bytes = candidate.len();
                    Candidate::StillFails
                }
                Ok(other) => other,
                // The problem's own programs may rely on more than the validators check.
                Err(error) if error.is::<ToolError>() => Candidate::Invalid,
                Err(error) => {
                    failure = Some(error);
                    Candidate::Untried
                }
            }
        };
        // The spec knows how to drop items, and the guesses then lower the values. Each may give the other more to do.
        let (groups, mut smallest) = (self.prepared.problem().group_names(&self.like), input.to_vec());
        loop {
            let fewer = spec.as_ref().map(|spec| spec.shrink(&smallest, &groups, &mut try_candidate));
            let fewer = String::from_utf8_lossy(fewer.as_ref().unwrap_or(&smallest)).into_owned();
            let lower = shrink(&fewer, &mut |candidate| try_candidate(candidate.as_bytes()));
            let is_final = spec.is_none() || lower == fewer;
            smallest = lower.into();
            if is_final {
                break;
            }
        }
        log::debug!(
            "Shrinking tried {} inputs, and went from {} to {bytes} bytes.",
            tried.len(),
            input.len()
        );
        failure.map_or(Ok(smallest), Err)
    }

    /// Keeps an input in the cache for the user to look at, and gives its path as messages show it.
    pub fn keep(&self, input: &[u8]) -> Result<String> {
        Ok(shown(&kept::bytes(self.prepared.session().cache(), "in", input)?))
    }
}
