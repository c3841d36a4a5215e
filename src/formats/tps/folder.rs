//! A task's own folder, whose tests are yet to be generated.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::labels::{self, Labels};
use super::{PROBLEM_FILE, TaskType, UserIo, find_program, read_json, scripts, test_data};
use crate::config::language::is_header;
use crate::files::{self, shown};
use crate::formats::reader::{Location, Surroundings, inside_package};
use crate::formats::{graders, programs};
use crate::model::task::{Pipes, Task};
use crate::model::{Problem, Test, Validator, ValidatorRuns};
use crate::walk;

const SOLUTIONS_FILE: &str = "solutions.json";

#[derive(Deserialize)]
struct ProblemJson {
    name: String,
    title: Option<String>,
    #[serde(rename = "type")]
    task_type: TaskType,
    time_limit: f64,
    memory_limit: f64,
    has_grader: Option<bool>,
    grader_name: Option<String>,
    has_checker: Option<bool>,
    has_manager: Option<bool>,
    num_processes: Option<usize>,
    user_io: Option<UserIo>,
}

#[derive(Deserialize)]
struct SubtasksJson {
    subtasks: BTreeMap<String, Subtask>,
    #[serde(default)]
    global_validators: Vec<String>,
    #[serde(default)]
    subtask_sensitive_validators: Vec<String>,
}

#[derive(Deserialize)]
struct Subtask {
    index: i64,
    score: f64,
    #[serde(default)]
    validators: Vec<String>,
}

/// The labels of each solution, by its file's name.
type Labelled = BTreeMap<String, Labels>;

pub fn read(surroundings: &Surroundings, location: &Location) -> Result<Problem> {
    let folder = &location.folder;
    let stated: ProblemJson = read_json(&folder.join(PROBLEM_FILE))?;
    let mut problem =
        super::new_problem(location, "tps", stated.time_limit, &format!("{}MiB", stated.memory_limit))?;
    problem.description.title = stated.title.clone();
    let statement = folder.join("statement/index.md");
    problem.description.statement.extend(statement.is_file().then_some(statement));

    super::set_flags(&mut problem, scripts::cpp_standard(folder).as_deref());
    read_task(&stated, &mut problem)?;
    read_subtasks(&mut problem)?;
    warn_of_missing_headers(&mut problem)?;

    let path = folder.join(SOLUTIONS_FILE);
    let labelled: Labelled = if path.exists() { read_json(&path)? } else { BTreeMap::new() };
    let model = labelled.iter().find(|(_, solution)| solution.verdict == labels::MODEL);
    let model = model.map(|(name, _)| folder.join("solution").join(name));
    test_data::read(surroundings.cache, stated.task_type, model.as_deref(), &mut problem)?;
    read_examples(&mut problem)?;
    read_solutions(location, &labelled, &mut problem)?;
    Ok(problem)
}

/// Programs that include such a header cannot be built, but the task can be read and shown.
fn warn_of_missing_headers(problem: &mut Problem) -> Result<()> {
    let mut paths = Vec::new();
    for folder in ["gen", "checker", "grader", "validator"] {
        paths.extend(super::entries(&problem.folder.join(folder))?);
    }
    if let Some(link) = paths.iter().find(|path| is_header(path) && !path.exists()) {
        problem.warn(format!(
            "the link {} points nowhere; if it leads into a submodule, run `git submodule update --init`",
            shown(link)
        ));
    }
    Ok(())
}

fn read_task(stated: &ProblemJson, problem: &mut Problem) -> Result<()> {
    if stated.has_grader.unwrap_or(stated.task_type != TaskType::OutputOnly) {
        let folder = problem.folder.join("grader");
        // The manager lies beside the folders of the languages.
        let mut paths = Vec::new();
        for language in super::entries(&folder)? {
            paths.extend(walk::files_below(&language)?);
        }
        let name = stated.grader_name.as_deref().unwrap_or("grader");
        let found = graders::among(paths, name, &stated.name, &folder.join("LANGUAGE"));
        if found.mains.is_empty() {
            bail!(
                "{} has no cpp/{name}.cpp or the like; if that is meant, set has_grader to false",
                shown(&folder)
            );
        }
        problem.provided.graders = Some(found);
    }

    let has_manager = stated.has_manager.unwrap_or(stated.task_type == TaskType::Communication);
    problem.task = match stated.task_type {
        _ if has_manager => communication(stated, problem)?,
        TaskType::Batch | TaskType::Communication => Task::default(),
        TaskType::BatchAndOutput => bail!(
            "{}: the type BatchAndOutput is supported only in an export for CMS",
            shown(&problem.folder.join(PROBLEM_FILE))
        ),
        TaskType::OutputOnly => Task::OutputOnly,
        TaskType::TwoSteps => Task::TwoSteps,
    };
    // Early communication tasks have a checker, and do not say so.
    let is_there = find_program(problem, &problem.folder.join("checker"), "checker")?.is_some();
    if stated.has_checker.unwrap_or(is_there || !has_manager) {
        super::add_checker(problem)?;
    }
    Ok(())
}

fn communication(stated: &ProblemJson, problem: &mut Problem) -> Result<Task> {
    let start = scripts::start_of_process(&problem.folder);
    problem.policies.indexes_lone_process = start.as_ref().is_none_or(|start| start.with_index);
    let pipes = stated.user_io.map(Pipes::from).or(start.map(|start| start.pipes));
    super::communication(problem, "grader", stated.num_processes.unwrap_or(1), pipes)
}

fn read_subtasks(problem: &mut Problem) -> Result<()> {
    let path = problem.folder.join("subtasks.json");
    let stated: SubtasksJson = read_json(&path)?;
    let mut validators: Vec<_> =
        stated.global_validators.iter().map(|line| (line, ValidatorRuns::Once)).collect();
    validators
        .extend(stated.subtask_sensitive_validators.iter().map(|line| (line, ValidatorRuns::ForEachGroup)));

    let mut subtasks: Vec<_> = stated.subtasks.iter().collect();
    subtasks.sort_by_key(|(_, subtask)| subtask.index);
    for (name, subtask) in subtasks {
        let group = super::add_subtask(problem, name, subtask.score).with_context(|| shown(&path))?;
        validators.extend(subtask.validators.iter().map(|line| (line, ValidatorRuns::ForGroup(group))));
    }

    let folder = problem.folder.join("validator");
    for (line, runs) in validators {
        let words = shlex::split(line).unwrap_or_default();
        let Some((name, args)) = words.split_first() else { continue };
        // A missing validator fails by its name where inputs are validated, and hinders nothing else.
        let source = match find_program(problem, &folder, files::stem(Path::new(name)))? {
            Some(source) => source,
            None => programs::tool(&inside_package(&folder, name, &path)?, &problem.folder),
        };
        let validator = Validator { runs, args: args.into(), ..Validator::new(source, &[0]) };
        problem.authoring.validators.push(validator);
    }
    Ok(())
}

/// The samples as contestants get them.
fn read_examples(problem: &mut Problem) -> Result<()> {
    for input in walk::children(&problem.folder.join("public/examples"))? {
        if files::extension(&input) == "in" {
            let answer = Some(input.with_extension("out")).filter(|path| path.is_file());
            let name = files::stem(&input).into();
            let sample = Test { name, input: Some(input), answer, is_sample: true, ..Test::default() };
            problem.description.samples.push(sample);
        }
    }
    Ok(())
}

fn read_solutions(location: &Location, labelled: &Labelled, problem: &mut Problem) -> Result<()> {
    let path = problem.folder.join(SOLUTIONS_FILE);
    let folder = problem.folder.join("solution");
    for (name, labels) in labelled {
        labels::add_solution(problem, location, &inside_package(&folder, name, &path)?, labels);
    }
    for file in walk::children(&folder)? {
        if file.is_file() && !labelled.contains_key(files::name(&file)) {
            problem.warn(format!("{} is not judged, since solutions.json does not list it", shown(&file)));
        }
    }
    Ok(())
}
