//! `judge stress`: searching for an input on which a solution fails, and making it small.

mod minimise;
mod request;
mod save;
mod search;
mod tester;

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use serde::Serialize;

use crate::cases;
use crate::engine::prepare;
use crate::engine::session::Session;
use crate::exec::pool::Worker;
use crate::files::{self, shown};
use crate::formats::native;
use crate::model::cause::Remark;
use crate::model::events::Events;
use crate::model::results::{SCHEMA, TestResult};
use crate::model::verdict::Verdict;
use crate::text::first_lines;
use crate::trials::points::Placement;
use crate::trials::save::in_cache;
pub use request::StressRequest;
use tester::{Counterexample, Tester};

/// An input up to these sizes is printed, since it is what the user came for.
const SHORT_BYTES: usize = 2000;
const SHORT_LINES: usize = 40;

#[derive(Serialize)]
pub struct StressResult {
    schema: u32,
    /// No solution failed.
    pub ok: bool,
    problem: String,
    pub seed: u64,
    pub cases: u64,
    #[serde(skip)]
    pub elapsed: Duration,
    pub found: Option<SavedCase>,
}

/// A failing input, or the slowest, as it was saved.
#[derive(Serialize)]
pub struct SavedCase {
    pub solution: String,
    /// The generator's arguments, or the test, that it was first found with.
    pub origin: String,
    pub test: TestResult,
    pub files: Vec<String>,
    /// Judges it again.
    pub command: String,
    #[serde(skip)]
    pub original_bytes: usize,
    #[serde(skip)]
    pub bytes: usize,
    #[serde(skip)]
    pub placement: Placement,
}

pub fn run(request: &StressRequest, events: &Events) -> Result<StressResult> {
    let session = Session::open(&request.words(), &request.scope.session, events)?;
    let prepared = prepare::one(&session, request.choose(&session)?, events)?;
    let tester = Tester::new(&prepared, request, events)?;

    let started = Instant::now();
    let (cases, found) = match tester.from {
        Some(test) => (1, Some(session.pool.with_worker(|worker| tester.failure_on(worker, test))?)),
        None => search::search(&tester)?,
    };
    let elapsed = started.elapsed();

    let outside = tester.outside_group.load(Relaxed);
    if let Some(group) = request.group.as_ref().filter(|_| found.is_none() && outside > 0) {
        if outside >= cases {
            bail!(
                "none of {cases} generated inputs meets the constraints of {group}; use another --generator"
            );
        }
        events.warn(format!(
            "{outside} of {cases} inputs do not meet the constraints of {group}, and were not tried"
        ));
    }

    if found.is_none()
        && let Some(size) = search::size_short_of_largest(request, cases)
    {
        events.warn(format!("SIZE got only as far as {size} of 100; --iterations 40 tries the whole range"));
    }

    let found = match found {
        Some(found) => {
            let place = place_for_answer(&tester, events)?;
            Some(session.pool.with_worker(|worker| minimise_and_save(&tester, worker, found, place))?)
        }
        None => None,
    };
    let ok = found.as_ref().is_none_or(|found| !found.test.verdict.is_failure());
    Ok(StressResult {
        schema: SCHEMA,
        ok,
        problem: prepared.problem().id.clone(),
        seed: request.seed,
        cases,
        elapsed,
        found,
    })
}

#[derive(Clone, Copy)]
enum Place {
    Tests,
    Cache,
}

/// A brute force that is wrong on a large sample may be right on small inputs. So its finding is shown, but is not
/// made a test.
fn place_for_answer(tester: &Tester, events: &Events) -> Result<Place> {
    let Some(reference) = &tester.reference else { return Ok(Place::Tests) };
    let Some(objection) = reference.objection_from_samples()? else { return Ok(Place::Tests) };
    events.warn(objection);
    Ok(Place::Cache)
}

fn minimise_and_save(
    tester: &Tester,
    worker: &mut Worker,
    mut found: Counterexample,
    place: Place,
) -> Result<SavedCase> {
    let (prepared, request) = (tester.prepared, tester.request);
    if let Some(objection) = tester.objection(worker, &found.input)? {
        if let Some(test) = tester.from {
            bail!("the test {} is invalid: {objection}", test.name);
        }
        return Err(tester.error_with_input(worker, anyhow!(objection), &found.input, &found.origin));
    }

    let original_bytes = found.input.len();
    // An input that only just misses the time limit would make a flaky test.
    if !request.slowest && found.result.verdict != Verdict::Tle {
        found = minimise::minimise(tester, worker, found);
    }
    prepared.session().cancel().check()?;
    let problem = prepared.problem();
    if tester.from.is_some() && problem.authoring.validators.is_empty() && found.input.len() == original_bytes
    {
        bail!(
            "shrinking a test needs a validator, to tell which smaller inputs are legal; {}",
            native::advice_to_start("validator", problem, prepared.session().settings())
        );
    }

    let answer = tester.answer(worker, &found.input);
    let answer =
        answer.map_err(|error| tester.error_with_input(worker, error, &found.input, &found.origin))?;
    let case = tester.case_with(&found.input, answer.as_ref());
    let mut test = tester.judge(worker, found.solution, &case, true)?;
    if found.result.verdict.is_failure() && !test.verdict.is_failure() {
        test = found.result.clone();
        test.explanation.remarks.push(Remark::PassedOnRerun);
    }

    // Cases are left only if the failure needs them, which is worth saying.
    test.case =
        tester.failing_case(worker, &found).map(|case| cases::describe(prepared.session(), &case).into());
    if let Some(evidence) = &mut test.evidence
        && found.input.len() <= SHORT_BYTES
        && found.input.trim_ascii_end().split(|&byte| byte == b'\n').count() <= SHORT_LINES
    {
        evidence.input = first_lines(&found.input, SHORT_LINES);
        evidence.input_is_whole = true;
    }

    let solution = &prepared.submissions()[found.solution].solution;
    let stem = if request.slowest { "slowest" } else { files::stem(&solution.source.path) };
    let saved = match place {
        Place::Tests => {
            save::save(prepared, &solution.source, request.group.as_deref(), stem, &found.input, answer)?
        }
        Place::Cache => in_cache(prepared, stem, &case.input, answer.as_ref())?,
    };
    test.name = saved.test_name.clone().unwrap_or_else(|| "the input".into());
    Ok(SavedCase {
        solution: solution.label.clone(),
        origin: found.origin,
        test,
        files: [&saved.input].into_iter().chain(&saved.answer).map(|path| shown(path)).collect(),
        command: save::reproduction(request, prepared, solution, &saved),
        original_bytes,
        bytes: found.input.len(),
        placement: Placement::of(prepared, &mut worker.tools, saved.test_name.as_deref(), &case.input)?,
    })
}
