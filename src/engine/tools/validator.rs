//! Asking whether an input is valid.

use std::time::Duration;

use anyhow::{Result, bail};

use super::bounds::{self, Reach};
use crate::build::{BuildError, Profile, Program};
use crate::engine::data::Data;
use crate::engine::prepared::Prepared;
use crate::exec::pool::Slot;
use crate::exec::{Exit, Spool};
use crate::model::cause::{Objection, ToolError};
use crate::model::task::Role;
use crate::model::{Problem, Test, Validator, ValidatorRuns};
use crate::{files, walk};

/// How much of its stdout is read for its reason.
const STDOUT_BYTES: u64 = 4096;
pub const GROUP_VARIABLE: &str = "JUDGE_GROUP";

/// The first validator's objection to an input, if any has one.
pub fn objection(
    prepared: &Prepared,
    slot: &mut Slot,
    test: &Test,
    input: &Data,
) -> Result<Option<Objection>> {
    inspect(prepared, slot, test, input, None, prepared.problem().tool_time())
}

/// For a made-up input, on which a validator that was written for near-valid ones may hang or use up its memory.
pub fn accepts_within(
    prepared: &Prepared,
    slot: &mut Slot,
    test: &Test,
    input: &Data,
    time: Duration,
) -> Result<bool> {
    match inspect(prepared, slot, test, input, None, time) {
        Err(error) if matches!(error.downcast_ref(), Some(ToolError::Validator { .. })) => Ok(false),
        objection => Ok(objection?.is_none()),
    }
}

/// A variable of one input, and the subtask for whose bounds it counts.
pub struct Sighting {
    pub group: Option<String>,
    pub reach: Reach,
}

/// As `objection`. Validators that can are also asked which bounds the input reaches.
pub fn inspect(
    prepared: &Prepared,
    slot: &mut Slot,
    test: &Test,
    input: &Data,
    mut sightings: Option<&mut Vec<Sighting>>,
    time: Duration,
) -> Result<Option<Objection>> {
    let problem = prepared.problem();
    let mut input = input.clone();
    if problem.policies.validates_cleaned_input {
        input = prepared.for_programs(input)?;
    }

    for validator in &problem.authoring.validators {
        for group in occasions(problem, validator, test) {
            let mut reaches = sightings.is_some().then(Vec::new);
            if reason_to_skip(prepared, slot, validator).is_none()
                && let Some(mut objection) =
                    ask(prepared, slot, validator, (test, group), &input, reaches.as_mut(), time)?
            {
                // A mere folder of tests has no constraints of its own to speak of.
                if validator.runs == ValidatorRuns::ForEachGroup && !has_subtasks(problem) {
                    objection.group = None;
                }
                return Ok(Some(objection));
            }
            if let (Some(sightings), Some(group)) = (&mut sightings, subtask_told(problem, test, group)) {
                sightings.extend(
                    reaches.into_iter().flatten().map(|reach| Sighting { group: group.clone(), reach }),
                );
            }
        }
    }
    Ok(None)
}

/// The inner option is none for the whole problem. A group with no points need not reach its bounds.
fn subtask_told(problem: &Problem, test: &Test, group: Option<&str>) -> Option<Option<String>> {
    let has_arguments = test.options.validator_args.iter().any(|(_, args)| !args.is_empty());
    let name = group.or(has_arguments.then(|| problem.groups[test.group].name.as_str()));
    let Some(name) = name.filter(|name| problem.scoring.has_points() && !name.is_empty()) else {
        return Some(None);
    };
    let points = problem.groups[problem.group_called(name).ok()?].max_points?;
    (points > 0.0).then(|| Some(name.into()))
}

fn has_subtasks(problem: &Problem) -> bool {
    problem.groups.iter().any(|group| group.max_points.is_some() || !group.included_in.is_empty())
}

/// For each time that a validator is to see this test, the group that it is told of.
pub fn occasions<'a>(problem: &'a Problem, validator: &Validator, test: &Test) -> Vec<Option<&'a str>> {
    let name = |group: usize| problem.groups.get(group).map(|group| group.name.as_str());
    match validator.runs {
        ValidatorRuns::Once => vec![None],
        ValidatorRuns::ForGroup(own) => test.holders().filter(|&group| group == own).map(name).collect(),
        ValidatorRuns::ForEachGroup => {
            let mut names: Vec<_> = test.holders().map(name).collect();
            names.retain(|name| name.is_some_and(|name| !name.is_empty()));
            let needs_group = validator.args.iter().any(|word| word.contains(Validator::GROUP));
            if names.is_empty() && !needs_group { vec![None] } else { names }
        }
    }
}

/// What a validator is called with. One that is not built on testlib may count its arguments.
pub fn arguments(
    validator: &Validator,
    is_built_on_testlib: bool,
    test: &Test,
    group: Option<&str>,
) -> Vec<String> {
    let name = group.unwrap_or_default();
    let mut args: Vec<_> = validator.args.iter().map(|word| word.replace(Validator::GROUP, name)).collect();
    let is_told = validator.runs == ValidatorRuns::ForEachGroup && group.is_some();
    if is_told && args.is_empty() && is_built_on_testlib {
        args = vec!["--group".into(), name.into()];
    }

    let path = &validator.source.path;
    let names = ["", files::name(path), files::stem(path)];
    if let Some((_, own)) =
        test.options.validator_args.iter().find(|(name, _)| names.contains(&name.as_str()))
    {
        args.extend_from_slice(own);
    }
    args
}

/// The groups with points to which this input could be added. None if no validator would tell them apart.
pub fn groups_met(prepared: &Prepared, slot: &mut Slot, input: &Data) -> Result<Option<Vec<String>>> {
    let problem = prepared.problem();
    let knows_groups = problem.authoring.validators.iter().any(|it| it.runs != ValidatorRuns::Once);
    if !knows_groups || !problem.scoring.has_points() {
        return Ok(None);
    }
    let mut names = Vec::new();
    for (index, group) in problem.groups.iter().enumerate() {
        if group.max_points.is_some_and(|points| points > 0.0)
            && objection(prepared, slot, &problem.blank_test_in(index), input)?.is_none()
        {
            names.push(group.name.clone());
        }
    }
    Ok(Some(names))
}

/// Why a validator is passed over, if its language is missing and the problem allows that.
pub fn reason_to_skip(prepared: &Prepared, slot: &mut Slot, validator: &Validator) -> Option<String> {
    match prepared.session().builder.build(slot, &validator.source, Profile::Fast) {
        Err(error @ BuildError::Unavailable { .. }) if prepared.problem().may_skip(&validator.source) => {
            Some(error.message())
        }
        _ => None,
    }
}

fn ask(
    prepared: &Prepared,
    slot: &mut Slot,
    validator: &Validator,
    (test, group): (&Test, Option<&str>),
    input: &Data,
    reaches: Option<&mut Vec<Reach>>,
    time: Duration,
) -> Result<Option<Objection>> {
    let program = super::build(prepared, slot, Role::Validator, &validator.source)?;
    let path = &validator.source.path;
    let stdout = Spool::empty()?;
    let mut spec = super::spec(
        &program,
        &arguments(validator, program.is_built_on_testlib(), test, group),
        time,
        Vec::new(),
    );
    spec.env.extend(group.map(|name| (GROUP_VARIABLE.into(), name.into())));
    if reaches.is_some()
        && let Some(flag) = bounds::flag(&program)
    {
        spec.command.extend([flag.into(), bounds::FILE.into()]);
    }
    let outcome = provide_files(slot, &program, test)
        .and_then(|()| super::run(prepared, slot, spec, &input.as_stdin()?, &stdout));
    if let (Some(reaches), Some(report)) = (reaches, slot.written_file(bounds::FILE)) {
        reaches.extend(bounds::parse(&files::read_text(&report).unwrap_or_default()));
    }
    slot.tidy();
    let mut outcome = outcome?;

    if outcome.stopped.is_some() {
        bail!(ToolError::Validator { path: path.clone(), failure: super::failure(&program, &outcome, time) });
    }
    if matches!(outcome.exit, Exit::Code(code) if validator.valid.contains(&code)) {
        return Ok(None);
    }
    outcome.stderr.extend(stdout.head(STDOUT_BYTES)?);
    Ok(Some(Objection {
        validator: files::name(path).into(),
        group: group.map(String::from),
        failure: super::failure(&program, &outcome, time),
    }))
}

/// Puts the validator's own files and the test's into its working folder.
fn provide_files(slot: &mut Slot, program: &Program, test: &Test) -> Result<()> {
    for (name, path) in &program.working_files {
        slot.provide(name, files::open(path)?)?;
    }
    if let Some(folder) = &test.options.files {
        for path in walk::files_below(folder)? {
            slot.provide(&files::relative(&path, folder).unwrap_or_default(), files::open(&path)?)?;
        }
    }
    Ok(())
}
