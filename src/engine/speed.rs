//! How fast this machine is, against the one that a problem's time limit is meant for.
//!
//! The problem stores the time of one solution on one test, and that run is repeated here. The result is not cached,
//! because the same machine is slower on battery or under load, and the nodes of a cluster may share a cache.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result};

use super::attempt::{Attempt, Judged};
use super::fairness::run_fairly;
use super::generate;
use super::prepared::{Prepared, Runnable};
use super::run_test::run_test;
use crate::build::{Profile, Program};
use crate::cache::Key;
use crate::config::values::TimeFactor;
use crate::exec::Stop;
use crate::exec::pool::{Slot, Worker};
use crate::files;
use crate::formats::pairing::text_hash;
use crate::model::cause::Remark;
use crate::model::timed::{LEAST_TIMED_MS, MOST_FACTOR, Slowdown, Timed, Unfit};
use crate::model::verdict::Verdict;
use crate::model::{Source, Test};
use crate::text::test_name;
use crate::units::{millis, show_millis};

/// The least time of so many runs counts. Short runs vary more, so they go on until they have taken `ENOUGH_TIME`.
const LEAST_RUNS: usize = 3;
const MOST_RUNS: usize = 15;
const ENOUGH_TIME: Duration = Duration::from_millis(300);
/// Two timings on one machine differ by up to this factor, so a smaller one explains nothing.
const NOISE: f64 = 1.15;

/// A solution and a test that are ready to be timed.
pub struct Yardstick<'a> {
    prepared: &'a Prepared<'a>,
    runnable: Runnable,
    test: Test,
    /// A hash of all that decides the run's work, which is the same in every checkout. How it is built and started is no
    /// part of that, but of the machine, since other solutions there are built alike.
    pub fingerprint: String,
}

impl<'a> Yardstick<'a> {
    pub fn new(prepared: &'a Prepared, slot: &mut Slot, solution: &Source, test: &Test) -> Result<Self> {
        let program = prepared.session().builder.build(slot, solution, Profile::Fast)?;
        let runnable = Runnable { variables: Default::default(), ..prepared.runnable(program) };
        let input = match (&test.input, &test.recipe) {
            (None, Some(recipe)) => generate::make_input(prepared, slot, recipe, test)?,
            (input, _) => input.clone().context("the test has no input")?,
        };
        let mut key = Key::default();
        key.add(text_hash(&input)?).add_all(source_hashes(solution, &runnable.program)?);
        // An interactor decides what the solution has to do, as an input does.
        for (_, tool) in prepared.problem().task.tools() {
            key.add_all(source_hashes(tool, prepared.tool(tool)?)?);
        }
        let fingerprint = key.name();
        // The problem's groups are gone if the user has given an input in place of its tests.
        let test = Test { input: Some(input), group: 0, ..test.clone() };
        Ok(Self { prepared, runnable, test, fingerprint })
    }

    /// Returns the least time of some runs alone, or none if a run takes longer than `most_ms`. A run within
    /// `good_enough_ms` is the last.
    pub fn time_ms(&self, worker: &mut Worker, most_ms: f64, good_enough_ms: f64) -> Result<Option<f64>> {
        let runnable = self.runnable.with_time_limit(Duration::from_secs_f64(most_ms / 1e3));
        let case = self.prepared.case(&self.test)?;
        let attempt = Attempt::new(self.prepared, &runnable, &case).unchecked();
        self.prepared.session().gate.alone(|_| {
            let (mut least_ms, mut spent) = (f64::INFINITY, Duration::ZERO);
            for done in 1..=MOST_RUNS {
                let Judged { result, outcome, .. } = run_test(worker, attempt)?;
                attempt.cancel.check()?;
                match result.verdict {
                    Verdict::Tle => return Ok(least_ms.is_finite().then_some(least_ms)),
                    verdict if verdict.is_failure() => {
                        anyhow::bail!("it gets {verdict} on {}", test_name(&result.name))
                    }
                    _ => {}
                }
                least_ms = least_ms.min(millis(outcome.time()));
                spent += outcome.time();
                if least_ms <= good_enough_ms || (done >= LEAST_RUNS && spent >= ENOUGH_TIME) {
                    break;
                }
            }
            Ok(Some(least_ms))
        })
    }
}

/// Hashes each file that a program is made of. The order does not depend on where the files lie.
fn source_hashes(source: &Source, program: &Program) -> Result<BTreeSet<String>> {
    let used = program.sources.iter().map(|(_, real)| real);
    let paths = used.chain(&source.companions).chain([&source.path]).filter(|path| path.is_file());
    paths.map(|path| text_hash(path)).collect()
}

/// Measures this machine, once for each problem. It gives none if the problem has no stored timing. Only the factor
/// that is to be applied has to be exact when it is small.
pub(super) fn slowdown<'a>(prepared: &'a Prepared, worker: &mut Worker) -> Option<&'a Slowdown> {
    let timed = prepared.problem().timed.as_ref()?;
    Some(prepared.slowdown.get_or_init(|| {
        let slowdown =
            timed.as_ref().map_err(Unfit::clone).and_then(|timed| measure(prepared, worker, timed));
        if let Err(unfit) = &slowdown {
            log::debug!("The stored timing of {} is not used: {unfit}.", prepared.problem().id);
        }
        slowdown
    }))
}

/// Says why the stored timing is not that of the problem as it is now, if it is not. It runs no solution.
pub fn staleness(prepared: &Prepared, slot: &mut Slot) -> Option<Unfit> {
    match prepared.problem().timed.as_ref()? {
        Ok(timed) => {
            yardstick_of(prepared, slot, timed).err().filter(|it| matches!(it, Unfit::Changed { .. }))
        }
        Err(unfit) => Some(unfit.clone()),
    }
}

fn yardstick_of<'a>(prepared: &'a Prepared, slot: &mut Slot, timed: &Timed) -> Result<Yardstick<'a>, Unfit> {
    let Timed { solution, test, fingerprint, .. } = timed;
    let yardstick =
        Yardstick::new(prepared, slot, solution, test).map_err(|error| failed(prepared, timed, &error))?;
    if fingerprint.as_ref().is_some_and(|stored| *stored != yardstick.fingerprint) {
        return Err(Unfit::Changed { solution: files::name(&solution.path).into(), test: test.name.clone() });
    }
    Ok(yardstick)
}

fn failed(prepared: &Prepared, timed: &Timed, error: &anyhow::Error) -> Unfit {
    let (solution, cause) = (files::name(&timed.solution.path).into(), format!("{error:#}"));
    Unfit::Failed { solution, cause, is_untrusted: prepared.session().builder.untrusted }
}

fn measure(prepared: &Prepared, worker: &mut Worker, timed: &Timed) -> Slowdown {
    let (name, test, cpu_ms) = (files::name(&timed.solution.path), &timed.test, timed.cpu_ms);
    if cpu_ms < LEAST_TIMED_MS {
        return Err(Unfit::TooShort { cpu_ms });
    }
    let yardstick = yardstick_of(prepared, &mut worker.tools, timed)?;

    let good_enough_ms = match prepared.session().settings().time_factor {
        TimeFactor::Auto => 0.0,
        TimeFactor::Stated(factor) => cpu_ms * factor.max(1.0) * NOISE,
    };
    let here_ms = yardstick
        .time_ms(worker, cpu_ms * MOST_FACTOR, good_enough_ms)
        .map_err(|error| failed(prepared, timed, &error))?;
    let here_ms = here_ms.filter(|ms| ms * MOST_FACTOR >= cpu_ms).ok_or(Unfit::OutOfRange { cpu_ms })?;
    let (here, there) = (show_millis(here_ms), show_millis(cpu_ms));
    log::debug!("{name} takes {here} on {} here, and took {there} where the limit was set.", test.name);
    Ok(two_digits(here_ms / cpu_ms))
}

/// More digits would only be noise, and so is a factor within 5% of 1.
fn two_digits(factor: f64) -> f64 {
    if (factor - 1.0).abs() < 0.05 {
        return 1.0;
    }
    let scale = if factor < 1.0 { 100.0 } else { 10.0 };
    (factor * scale).round() / scale
}

/// Says so if a TLE would not have been one on the machine that the limit is meant for.
pub(super) fn explain_tle(worker: &mut Worker, attempt: Attempt, judged: &Judged) -> Result<Option<Remark>> {
    let Attempt { prepared, runnable, .. } = attempt;
    let outcome = &judged.outcome;
    if outcome.stopped == Some(Stop::Idle) || runnable.program.checked {
        return Ok(None);
    }
    let TimeFactor::Stated(stated) = prepared.session().settings().time_factor else {
        return Ok(prepared.slowdown.get().is_none().then_some(Remark::NoStoredTiming));
    };
    let Some(&Ok(factor)) = slowdown(prepared, worker) else { return Ok(None) };
    let limit = runnable.limits.time.mul_f64(factor / stated);
    if factor <= stated.max(1.0) * NOISE || outcome.time() > limit {
        return Ok(None);
    }

    let mut used = outcome.time();
    // A run that was stopped has not shown that the longer limit would be enough.
    if outcome.ran_out_of_time() {
        let runnable = &runnable.with_time_limit(limit);
        let again = run_fairly(worker, Attempt { runnable, ..attempt.unchecked() }, true)?;
        if again.result.verdict == Verdict::Tle || again.outcome.stopped == Some(Stop::Cancelled) {
            return Ok(None);
        }
        used = again.outcome.time();
    }
    Ok(Some(Remark::SlowerMachine { factor, used, limit }))
}
