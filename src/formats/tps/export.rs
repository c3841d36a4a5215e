//! What TPS exports for CMS: the tests as files, and each solution in a folder that is named for its label.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde_json::Value;

use super::parameters::Parameters;
use super::{PROBLEM_FILE, TaskType, find_program, labels, on_disk, read_json};
use crate::files::{self, shown};
use crate::formats::graders;
use crate::formats::reader::{Location, Surroundings};
use crate::model::scoring::{CheckerScore, Scoring};
use crate::model::task::Task;
use crate::model::{Limits, Problem, Test};
use crate::walk;

/// What the tests are worth together where there are no subtasks.
const FULL_SCORE: f64 = 100.0;

#[derive(Deserialize)]
struct ProblemJson {
    code: String,
    name: Option<String>,
    task_type: TaskType,
    time_limit: Option<f64>,
    memory_limit: Option<u64>,
    #[serde(default)]
    task_type_params: Value,
}

#[derive(Deserialize)]
struct SubtaskJson {
    score: f64,
    testcases: Vec<String>,
    #[serde(default)]
    output_only: bool,
}

/// An export need not have subtasks, but other programs have a `problem.json` too.
pub fn is_at(folder: &Path) -> bool {
    let path = folder.join(PROBLEM_FILE);
    path.is_file()
        && (folder.join("subtasks").is_dir()
            || files::read_text(&path).is_ok_and(|text| text.contains("\"task_type\"")))
}

pub fn read(_: &Surroundings, location: &Location) -> Result<Problem> {
    let stated: ProblemJson = read_json(&location.folder.join(PROBLEM_FILE))?;
    let usual = Limits::default();
    let (seconds, bytes) = match (stated.time_limit, stated.memory_limit) {
        (Some(seconds), Some(bytes)) => (seconds, bytes),
        _ if stated.task_type == TaskType::OutputOnly => (usual.time.as_secs_f64(), usual.memory),
        _ => bail!("{} needs `time_limit` and `memory_limit`", shown(&location.folder.join(PROBLEM_FILE))),
    };
    let mut problem = super::new_problem(location, "cms", seconds, &format!("{bytes}B"))?;
    problem.description.title = stated.name.clone();
    let statements = walk::children(&location.folder.join("statements"))?;
    problem.description.statement.extend(statements.into_iter().find(|path| files::extension(path) == "pdf"));

    super::set_flags(&mut problem, None);
    read_task(&stated, &mut problem)?;
    read_tests(&mut problem)?;
    for folder in walk::subfolders(&location.folder.join("solutions"))? {
        let labels = labels::Labels { verdict: files::name(&folder).into(), except: BTreeMap::new() };
        for path in walk::children(&folder)? {
            labels::add_solution(&mut problem, location, &path, &labels);
        }
    }
    Ok(problem)
}

fn read_task(stated: &ProblemJson, problem: &mut Problem) -> Result<()> {
    let parameters = Parameters::read(stated.task_type, &stated.task_type_params).map_err(|cause| {
        anyhow!("{}: task_type_params: {cause}", shown(&problem.folder.join(PROBLEM_FILE)))
    })?;

    let folder = problem.folder.join("graders");
    let mut paths = walk::files_below(&folder)?;
    // The manager and testlib.h are not built with solutions.
    paths.retain(|path| files::stem(path) != "manager" && files::name(path) != "testlib.h");
    let has = |name: &&str| paths.iter().any(|path| files::stem(path) == *name);
    if let Some(name) = ["stub", "grader"].into_iter().find(has).filter(|_| !parameters.is_built_alone) {
        problem.provided.graders = Some(graders::among(paths, name, &stated.code, &folder));
    }

    if stated.task_type == TaskType::BatchAndOutput {
        // This argument tells the checker that the test is none of those that take only an output.
        Arc::make_mut(&mut problem.test_options).checker_args.push("batch".into());
    }
    problem.task = match stated.task_type {
        TaskType::Batch | TaskType::BatchAndOutput => Task::Batch(parameters.streams),
        TaskType::OutputOnly => Task::OutputOnly,
        TaskType::TwoSteps => Task::TwoSteps,
        TaskType::Communication => {
            super::communication(problem, "graders", parameters.processes, parameters.pipes)?
        }
    };
    if find_program(problem, &problem.folder.join("checker"), "checker")?.is_some() {
        super::add_checker(problem)?;
    }
    Ok(())
}

/// Adds the tests in the order in which the subtasks first name them.
fn read_tests(problem: &mut Problem) -> Result<()> {
    let folder = problem.folder.join("subtasks");
    let paths = walk::children(&folder)?;
    if paths.is_empty() {
        return read_tests_of_equal_worth(problem);
    }

    let mut names = Vec::new();
    let mut holders = HashMap::<_, Vec<_>>::new();
    for path in paths {
        let subtask: SubtaskJson = read_json(&path)?;
        if subtask.output_only {
            bail!(
                "{} takes only outputs, and a solution of both a program and outputs is not supported; remove that file to judge the other subtasks",
                shown(&path)
            );
        }
        // The file is named as in `01-small`.
        let name = files::stem(&path).split_once('-').map_or(files::stem(&path), |(_, name)| name);
        let group = super::add_subtask(problem, name, subtask.score).with_context(|| shown(&path))?;
        for test in subtask.testcases {
            if !files::stays_below(&test) || on_disk(problem, &test, "in").is_none() {
                bail!("{} names the test \"{test}\", which is not in tests/", shown(&path));
            }
            if !holders.contains_key(&test) {
                names.push(test.clone());
            }
            holders.entry(test).or_default().push(group);
        }
    }
    for name in names {
        add_test(problem, &name, &holders[&name]);
    }
    super::refuse_empty_subtasks(problem, &folder)
}

/// Adds the tests of an export without subtasks, each as a subtask of its own.
fn read_tests_of_equal_worth(problem: &mut Problem) -> Result<()> {
    let mut inputs = walk::children(&problem.folder.join("tests"))?;
    inputs.retain(|path| files::extension(path) == "in");
    for input in &inputs {
        let group = super::add_subtask(problem, files::stem(input), FULL_SCORE / inputs.len() as f64)?;
        add_test(problem, files::stem(input), &[group]);
    }
    problem.scoring = Scoring::Points { max: Some(FULL_SCORE), checker_gives: CheckerScore::Share };
    Ok(())
}

fn add_test(problem: &mut Problem, name: &str, subtasks: &[usize]) {
    let (input, answer) = (on_disk(problem, name, "in"), on_disk(problem, name, "out"));
    super::add_test(problem, Test { name: name.into(), input, answer, ..Test::default() }, subtasks);
}
