//! The one way from a problem as it was read to one that can be judged: build its programs, make its
//! tests, check that it is sound, settle its time limit, and build its solutions.

pub mod select;
pub mod soundness;
mod submissions;
mod time_limit;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};

use super::generate;
use super::prepared::Prepared;
use super::session::Session;
use crate::build::{BuildError, Profile, Program};
use crate::config::problem_file::PROBLEM_FILE;
use crate::config::values::TimeFactor;
use crate::exec::{require_measurable_memory, reservation_ceiling, stack_ceiling};
use crate::files;
use crate::model::events::{Activity, Events};
use crate::model::results::ProblemError;
use crate::model::scoring::Scoring;
use crate::model::{Problem, Source};
use crate::starters;
use crate::units::show_size;
use select::Choice;

/// A problem that cannot be prepared is an error of its own, and does not stop the others.
pub fn all<'a>(
    session: &'a Session,
    choices: Vec<Choice>,
    errors: &mut Vec<ProblemError>,
    events: &Events,
) -> Result<Vec<Prepared<'a>>> {
    build_ahead(session, &choices, events);
    let mut problems = Vec::new();
    for choice in choices {
        let id = choice.problem.id.clone();
        let prepared = prepare(session, choice, events);
        session.cancel().check()?;
        match prepared {
            Ok(prepared) => problems.push(prepared),
            Err(error) => events.error(errors, ProblemError::new(&id, error)),
        }
    }
    Ok(problems)
}

pub fn one<'a>(session: &'a Session, choice: Choice, events: &Events) -> Result<Prepared<'a>> {
    build_ahead(session, std::slice::from_ref(&choice), events);
    prepare(session, choice, events)
}

fn prepare<'a>(session: &'a Session, mut choice: Choice, events: &Events) -> Result<Prepared<'a>> {
    session.cancel().check()?;
    if let Some(cause) = &choice.problem.missing_tests {
        bail!("{cause}");
    }
    starters::refuse_misfits(&choice.problem, session.settings(), events)?;
    check_objective(&choice.problem)?;
    require_measurable_memory(choice.problem.limits.memory)?;
    warn_of_inherited_limits(&choice.problem, events);
    if let Some(whole) = choice.problem.timed_as.take() {
        let whole = Choice::nothing_of(*whole);
        if choice.problem.derived_limit.is_some() {
            choice.problem.limits.time = one(session, whole, events)?.problem.limits.time;
            choice.problem.derived_limit = None;
        } else if choice.problem.timed.is_some() && session.settings().time_factor == TimeFactor::Auto {
            choice.measured_factor = one(session, whole, events)?.measured_factor();
        }
    }
    let needed_tests = needed_tests(&choice);
    let Choice { problem, tests, solutions, profile, purpose, measured_factor, .. } = choice;
    let tools = build_tools(session, &problem)?;
    let rules = problem.solutions.iter().flat_map(|solution| &solution.expectation.rules);
    let awaited_messages = rules.filter_map(|rule| rule.message.clone()).collect();
    let slowdown = measured_factor.map_or_else(OnceLock::new, |factor| Ok(factor).into());
    let (submissions, specs, filtered_inputs) = Default::default();
    let mut prepared = Prepared {
        session,
        problem,
        tests: needed_tests,
        tools,
        submissions,
        awaited_messages,
        specs,
        filtered_inputs,
        slowdown,
    };

    generate::complete_all(&mut prepared, events)?;
    let mut measured = time_limit::derive(&mut prepared, events)?;
    prepared.tests = tests;
    soundness::check(&prepared, purpose, events)?;
    time_limit::scale(&prepared, events);

    for index in solutions {
        let mut submission = submissions::build(&prepared, index, profile);
        submissions::warn_of_site(&submission, events);
        if profile == Profile::Fast {
            submission.measured = measured.remove(&index).unwrap_or_default();
        }
        prepared.submissions.push(submission);
    }
    Ok(prepared)
}

fn check_objective(problem: &Problem) -> Result<()> {
    let has_values = problem.scoring == Scoring::Values;
    match problem.objective {
        None if has_values => bail!(
            "its tools do not say whether a higher score is better; put `objective = \"maximize\"` or `\"minimize\"` in {}, or use --objective",
            files::shown(&problem.own_folder().unwrap_or(&problem.folder).join(PROBLEM_FILE))
        ),
        Some(_) if !has_values => bail!("it has both points and an `objective`; keep one"),
        Some(_) if problem.judging_tools().is_empty() => {
            bail!(
                "`objective` needs a checker or an interactor that gives each output's value, or AtCoder's tools/"
            )
        }
        _ => Ok(()),
    }
}

/// A time limit is derived from all tests, whichever are chosen.
fn needed_tests(choice: &Choice) -> Vec<usize> {
    match choice.problem.derived_limit {
        Some(_) => (0..choice.problem.tests.len()).collect(),
        None => choice.tests.clone(),
    }
}

/// Builds all that preparing will ask for, on every worker. The session remembers each result.
fn build_ahead(session: &Session, choices: &[Choice], events: &Events) {
    let sound = choices.iter().filter(|choice| check_objective(&choice.problem).is_ok());
    let sources: Vec<_> = sound.flat_map(sources_of).collect();
    for (source, profile) in &sources {
        session.builder.batches.announce(source, *profile);
    }
    let built = AtomicUsize::new(0);
    session.pool.map(&sources, |worker, (source, profile)| {
        events.progress(built.load(Relaxed), sources.len(), || Activity::Building {
            file: files::name(&source.path).into(),
        });
        _ = session.builder.build(&mut worker.tools, source, *profile);
        built.fetch_add(1, Relaxed);
    });
}

fn sources_of(choice: &Choice) -> Vec<(&Source, Profile)> {
    let problem = &choice.problem;
    let mut tools: Vec<_> = problem.judging_tools().into_iter().map(|(_, source)| source).collect();
    tools.extend(&choice.also_build);
    for test in needed_tests(choice).into_iter().map(|index| &problem.tests[index]) {
        let generator = test.recipe.as_ref().filter(|_| test.input.is_none()).map(|recipe| &recipe.generator);
        let reference = problem.authoring.reference.as_ref().filter(|_| test.lacks_answer());
        for source in generator.into_iter().chain(reference) {
            if !tools.contains(&source) {
                tools.push(source);
            }
        }
    }

    tools.retain(|source| !source.is_spec());
    let mut sources: Vec<_> = tools.into_iter().map(|source| (source, Profile::Fast)).collect();
    for (solutions, profile) in
        [(&choice.solutions, choice.profile), (&time_limit::timed_solutions(problem), Profile::Fast)]
    {
        let solutions = solutions.iter().map(|&index| &problem.solutions[index]);
        let runnable = solutions.filter(|solution| solution.skip.is_none() && solution.fault.is_none());
        sources.extend(runnable.map(|solution| (&solution.source, profile)));
    }
    sources
}

type BuiltTools = Vec<(Source, Arc<Program>)>;

/// Builds the tools. The inner error says which tool's language is missing, where that is no fault of the problem.
fn build_tools(session: &Session, problem: &Problem) -> Result<Result<BuiltTools, String>> {
    let mut tools = Vec::new();
    for (role, source) in problem.judging_tools() {
        match session.build(source, Profile::Fast) {
            Ok(program) => tools.push((source.clone(), program)),
            Err(error @ BuildError::Unavailable { .. }) if problem.may_skip(source) => {
                let name = files::name(&source.path);
                return Ok(Err(format!("the {role} {name} cannot run: {}", error.message())));
            }
            Err(error) => {
                session.cancel().check()?;
                return Err(error.of_tool(&role.to_string(), source));
            }
        }
    }
    Ok(Ok(tools))
}

fn warn_of_inherited_limits(problem: &Problem, events: &Events) {
    if let Some(ceiling) = stack_ceiling()
        && problem.limits.memory > ceiling
    {
        events.warn(format!(
            "the hard stack limit is {}, below the memory limit, so deep recursion may be JE; raise it with `ulimit -Hs`",
            show_size(ceiling)
        ));
    }
    if let Some(ceiling) = reservation_ceiling() {
        events.warn(format!(
            "programs may reserve only {} (`ulimit -v` or `-d`); Java, Go, JavaScript and checked builds reserve far more than they use, and may be JE",
            show_size(ceiling)
        ));
    }
}
