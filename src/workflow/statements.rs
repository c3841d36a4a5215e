//! `judge show --html`: statements to hand out, for which no sample and no limit may be missing.

use anyhow::{Result, bail};

use super::browse::{self, SAMPLE_BYTES, ShownProblem};
use crate::discover::Tests;
use crate::engine::prepare;
use crate::engine::prepare::select::{Choice, indices_where};
use crate::engine::session::{Session, SessionOptions};
use crate::formats::statement;
use crate::model::Problem;
use crate::model::events::Events;
use crate::units::show_size;
use crate::{files, walk};

pub fn gather(words: &[String], options: &SessionOptions, events: &Events) -> Result<Vec<ShownProblem>> {
    let session = Session::open(words, options, events)?;
    let targets = session.targets(words, Tests::Required)?;
    if let Some(error) = targets.errors.first() {
        bail!("{}: {}", error.problem, error.message);
    }
    if targets.problems.is_empty() {
        bail!("there is no problem to show");
    }

    let mut all = Vec::new();
    for problem in targets.problems {
        let mut shown = browse::shown(completed(&session, problem, events)?)?;
        shown.images = statement::images(&shown.problem, shown.statement.as_deref().unwrap_or_default());
        for lack in lacks(&shown.problem) {
            events.warn(format!("{}: {lack}", shown.problem.id));
        }
        all.push(shown);
    }
    Ok(all)
}

/// With its generated samples made, and its time limit derived.
fn completed(session: &Session, problem: Problem, events: &Events) -> Result<Problem> {
    let samples = browse::samples_of(&problem);
    let has_reference = problem.authoring.reference.is_some();
    let tests = indices_where(&problem.tests, |test| {
        let is_unmade = test.input.is_none() || (test.lacks_answer() && has_reference);
        is_unmade && samples.iter().any(|sample| sample.name == test.name)
    });
    if tests.is_empty() && problem.derived_limit.is_none() {
        return Ok(problem);
    }
    let prepared = prepare::one(session, Choice { tests, ..Choice::nothing_of(problem) }, events)?;
    Ok(Problem { derived_limit: None, ..prepared.problem().clone() })
}

fn lacks(problem: &Problem) -> Vec<String> {
    let mut lacks = Vec::new();
    match problem.description.statement.first() {
        None => lacks.push("it has no statement".into()),
        Some(path) if files::extension(path) == "pdf" => {
            lacks.push("its statement is a PDF; print that".into())
        }
        Some(_) => {}
    }
    for test in browse::samples_of(problem) {
        if !test.is_sample {
            lacks.push(format!(
                "no test is a sample, so {} is printed as one; samples go in tests/sample/",
                test.name
            ));
        }
        if test.input.iter().chain(&test.answer).any(|path| walk::size(path) > SAMPLE_BYTES) {
            lacks.push(format!("the sample {} is cut after {}", test.name, show_size(SAMPLE_BYTES)));
        }
    }
    lacks
}
