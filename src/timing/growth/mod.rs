//! How each solution's time grows with its input, and what the largest would take.

mod climb;
mod inputs;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::diagnose::Subject;
use crate::diagnose::checked_build::{self, Ending};
use crate::engine::data::Case;
use crate::engine::prepare::select::Choice;
use crate::engine::scope::Scope;
use crate::engine::session::Session;
use crate::engine::{Prepared, Runnable, Submission};
use crate::exec::pool::Worker;
use crate::formats::{native, programs};
use crate::input::size::Measure;
use crate::model::cause::Remark;
use crate::model::events::Events;
use crate::model::full_size::FullSizeRun;
use crate::model::growth::{Model, NoFit, Prediction, Timings};
use crate::model::results::ProblemError;
use crate::model::task::{Role, Task};
use crate::model::verdict::Verdict;
use crate::model::{Authoring, Problem};
use crate::starters;
use crate::trials::{Budget, Trials};
use crate::units::{MIB, millis};
use climb::Climb;
pub use climb::Failure;
use inputs::Inputs;

/// The inputs on disk take no more than this, or than `cache_limit`, unless one alone does.
const KEPT_BYTES: u64 = 256 * MIB;

pub struct GrowthRequest {
    pub scope: Scope,
    /// With none, a spec gives the true maximum.
    pub largest_size: Option<u64>,
    pub generator: Option<PathBuf>,
    /// The time for running each solution. Making its inputs may take as long again.
    pub duration: Duration,
    pub with_statements: bool,
}

pub struct ProblemGrowth {
    pub problem: String,
    pub measure: Measure,
    /// What the spec calls n, if the inputs are the spec's.
    pub variable: Option<String>,
    pub solutions: Vec<SolutionGrowth>,
}

pub struct SolutionGrowth {
    pub solution: String,
    pub short_name: String,
    pub expected: String,
    pub must_pass: bool,
    pub limit_ms: f64,
    /// The n of the input with the largest SIZE.
    pub n: u64,
    /// Whether a spec or the user has said that no input is larger.
    pub is_n_largest: bool,
    /// The inputs come from an incomplete spec, and may be illegal.
    pub is_advice: bool,
    pub timings: Timings,
    pub prediction: Result<Prediction, NoFit>,
    pub failure: Option<Failure>,
    /// How it fails on the largest input of another shape.
    pub at_full_size: Option<FullSizeRun>,
    /// The other shapes could not be tried, so its worst case is not known.
    pub lacks_other_shapes: bool,
}

impl SolutionGrowth {
    /// The least that the largest input takes, as far as that is known.
    pub fn least_ms(&self) -> f64 {
        match &self.prediction {
            Ok(prediction) => prediction.range_ms.map_or(prediction.ms, |(least, _)| least),
            Err(_) => {
                let seen = self.timings.points.iter().chain(&self.timings.stopped);
                seen.map(|point| point.cpu_ms).fold(0.0, f64::max)
            }
        }
    }

    pub fn is_surprise(&self) -> bool {
        self.must_pass
            && !self.is_advice
            && (self.failure.is_some() || self.at_full_size.is_some() || self.least_ms() > self.limit_ms)
    }
}

/// No answer is checked here, so an overflow on the largest input would otherwise pass unseen.
fn warn_of_checked_build(
    worker: &mut Worker,
    submission: &Submission,
    runnable: &Runnable,
    inputs: &mut Inputs,
    events: &Events,
) -> Result<()> {
    let (Trials { prepared, like }, size) = (inputs.trials, inputs.largest_size);
    let subject = Subject { prepared, source: &submission.solution.source, runnable };
    let Some(checked) = checked_build::of(worker, &subject) else { return Ok(()) };
    let case = Case { test: like, input: inputs.data(worker, size)?, answer: None };
    if let Ending::Crash(crash) =
        checked_build::run(worker, prepared, &checked.with_time_limit(runnable.limits.time), &case)
        && !crash.is_stack_overflow()
    {
        let caveat = if crash.may_be_meant() { "\nit may be meant, so it fails nothing" } else { "" };
        events.warn(format!(
            "on `{}`, {}{caveat}",
            inputs.origin(worker, size)?,
            Remark::CheckedBuild(crash)
        ));
    }
    Ok(())
}

impl GrowthRequest {
    pub fn choose(&self, session: &Session, mut problem: Problem) -> Result<Choice> {
        if let Some(file) = &self.generator {
            problem.authoring.generator = Some(programs::chosen_generator(file, &problem)?);
        }
        if self.generator.is_none() && problem.authoring.generator.is_none() {
            native::drafted::adopt_if_complete(session.cache(), session.settings(), &mut problem)?;
        }
        // MAX is a SIZE of the problem's own generator, if it has one.
        let Authoring { spec, generator, .. } = &mut problem.authoring;
        if self.generator.is_none() && spec.is_some() && (generator.is_none() || self.largest_size.is_none())
        {
            generator.clone_from(spec);
        }
        let Some(generator) = generator.clone() else {
            starters::refuse_waiting_generator(&problem)?;
            let advice = native::drafted::advice_on_spec(&problem, session.settings());
            bail!(
                "--growth needs an input.spec, or a --generator that is called as `generator SEED SIZE`; {advice}"
            );
        };
        if matches!(problem.task, Task::Replayed) {
            bail!("it is interactive, and cannot be timed without an interactor");
        }

        let mut choice = self.scope.selection.apply_to(session, problem);
        choice.solutions.retain(|&index| choice.problem.solutions[index].takes_any_input());
        if choice.solutions.is_empty() {
            bail!("no solution matches; name a source file");
        }
        starters::keep_attempts(&mut choice.solutions, &choice.problem, session.settings())?;
        choice.tests.clear();
        choice.also_build.push(generator);
        Ok(choice)
    }

    /// Solutions are timed one at a time, since two would slow each other more on large inputs than on small.
    pub fn measure<'p>(
        &self,
        worker: &mut Worker,
        prepared: &'p Prepared<'p>,
        errors: &mut Vec<ProblemError>,
        events: &Events,
    ) -> Result<ProblemGrowth> {
        let problem = prepared.problem();
        let Some(generator) = &problem.authoring.generator else { bail!("there is no generator") };
        let (session, trials) = (prepared.session(), Trials { prepared, like: problem.blank_test(None) });
        let budget = Budget::new(session, self.duration, KEPT_BYTES.min(session.settings().cache_limit));
        let mut inputs = Inputs::new(&trials, worker, generator, self.largest_size, &budget)?;
        let mut solutions = Vec::new();
        for submission in prepared.submissions() {
            if let Err(error) = &submission.build {
                let error = error.of_tool(&Role::Solution.to_string(), &submission.solution.source);
                events.error(errors, ProblemError::new(&problem.id, error));
            }
            solutions.extend(self.climb(worker, submission, &mut inputs, events)?);
        }
        Ok(ProblemGrowth {
            problem: problem.id.clone(),
            measure: inputs.measure,
            variable: inputs.variable,
            solutions,
        })
    }

    fn climb<'p>(
        &self,
        worker: &mut Worker,
        submission: &Submission,
        inputs: &mut Inputs<'p>,
        events: &Events,
    ) -> Result<Option<SolutionGrowth>> {
        let Ok(runnable) = &submission.build else { return Ok(None) };
        let solution = &submission.solution;
        let n = inputs.largest_n();
        inputs.making_time = Duration::ZERO;
        let mut climb = Climb {
            worker,
            runnable,
            label: &solution.label,
            inputs,
            events,
            time_for_inputs: self.duration,
            left_ms: millis(self.duration),
            timings: Timings::default(),
            sizes: Vec::new(),
            failure: None,
        };
        climb.run()?;

        let Climb { timings, failure, .. } = climb;
        // Without a MAX, a spec's largest inputs get the checked build in all their shapes.
        let is_checked_later = inputs.spec.is_some() && self.largest_size.is_none();
        if failure.is_none() && !is_checked_later && timings.points.last().is_some_and(|last| last.n == n) {
            warn_of_checked_build(worker, submission, runnable, inputs, events)?;
        }
        let mut prediction = timings.predict(n);
        if let Some(Failure { result, .. }) = &failure {
            if result.verdict == Verdict::Je {
                bail!("{}: {}", solution.label, result.explanation);
            }
            // Crashing at once on every input is no growth.
            if prediction.as_ref().is_ok_and(|prediction| prediction.curve.model == Model::Power(0.0)) {
                prediction = Err(NoFit::TooFewPoints);
            }
        }
        Ok(Some(SolutionGrowth {
            solution: solution.label.clone(),
            short_name: submission.short_name.clone(),
            expected: solution.expectation.label.clone(),
            must_pass: solution.expectation.is_accepted(),
            limit_ms: millis(runnable.limits.time),
            n,
            is_n_largest: self.largest_size.is_some() || inputs.spec.is_some(),
            is_advice: inputs.spec.as_ref().is_some_and(|spec| !spec.is_complete()),
            timings,
            prediction,
            failure,
            at_full_size: None,
            lacks_other_shapes: false,
        }))
    }
}
