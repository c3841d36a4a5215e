//! What TPS exports for CMS: the tests as files, and each solution in a folder that is named for its label.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde_json::Value;

use super::{PROBLEM_FILE, TaskType, find_program, labels, read_json};
use crate::files::{self, shown};
use crate::formats::graders;
use crate::formats::reader::{Location, Surroundings};
use crate::model::task::{Pipes, Task};
use crate::model::{Problem, Test};
use crate::walk;

#[derive(Deserialize)]
struct ProblemJson {
    code: String,
    name: Option<String>,
    task_type: TaskType,
    time_limit: f64,
    memory_limit: u64,
    /// JSON, in a string.
    task_type_params: Option<String>,
}

#[derive(Deserialize)]
struct SubtaskJson {
    score: f64,
    testcases: Vec<String>,
}

pub fn read(_: &Surroundings, location: &Location) -> Result<Problem> {
    let stated: ProblemJson = read_json(&location.folder.join(PROBLEM_FILE))?;
    let mut problem =
        super::new_problem(location, "cms", stated.time_limit, &format!("{}B", stated.memory_limit))?;
    problem.description.title = stated.name.clone();
    let statements = walk::children(&location.folder.join("statements"))?;
    problem.description.statement.extend(statements.into_iter().find(|path| files::extension(path) == "pdf"));

    super::set_flags(&mut problem, None);
    read_task(&stated, &mut problem)?;
    read_tests(&mut problem)?;
    for folder in walk::children(&location.folder.join("solutions"))?.iter().filter(|path| path.is_dir()) {
        for path in walk::children(folder)? {
            labels::add_solution(&mut problem, location, &path, files::name(folder), &BTreeMap::new());
        }
    }
    Ok(problem)
}

fn read_task(stated: &ProblemJson, problem: &mut Problem) -> Result<()> {
    let folder = problem.folder.join("graders");
    let mut paths = walk::files_below(&folder)?;
    // These two are the manager's.
    paths.retain(|path| files::stem(path) != "manager" && files::name(path) != "testlib.h");
    let has = |name: &&str| paths.iter().any(|path| files::stem(path) == *name);
    if let Some(name) = ["stub", "grader"].into_iter().find(has) {
        problem.provided.graders = Some(graders::among(paths, name, &stated.code, &folder));
    }

    let file = shown(&problem.folder.join(PROBLEM_FILE));
    let parameters: HashMap<String, Value> =
        serde_json::from_str(stated.task_type_params.as_deref().unwrap_or("{}"))
            .map_err(|error| anyhow!("{file}: task_type_params: {error}"))?;
    let parameter = |name: &str| parameters.get(&format!("task_type_parameters_Communication_{name}"));
    problem.task = match stated.task_type {
        TaskType::Batch => Task::default(),
        TaskType::OutputOnly => Task::OutputOnly,
        TaskType::TwoSteps => Task::TwoSteps,
        TaskType::Communication => {
            let processes = parameter("num_processes").map_or(Some(1), Value::as_u64);
            let processes = processes.with_context(|| format!("{file}: num_processes is no whole number"))?;
            let pipes =
                parameter("user_io").map(|io| if io == "std_io" { Pipes::Stdio } else { Pipes::Named });
            super::communication(problem, "graders", processes as usize, pipes)?
        }
    };
    if find_program(problem, &problem.folder.join("checker"), "checker")?.is_some() {
        super::add_checker(problem)?;
    }
    Ok(())
}

/// In the order in which the subtasks first name them.
fn read_tests(problem: &mut Problem) -> Result<()> {
    let mut names = Vec::new();
    let mut holders = HashMap::<_, Vec<_>>::new();
    for path in walk::children(&problem.folder.join("subtasks"))? {
        let subtask: SubtaskJson = read_json(&path)?;
        // Such as `01-small`.
        let name = files::stem(&path).split_once('-').map_or(files::stem(&path), |(_, name)| name);
        let group = super::add_subtask(problem, name, subtask.score).with_context(|| shown(&path))?;
        for test in subtask.testcases {
            if !files::stays_below(&test) || !problem.folder.join(format!("tests/{test}.in")).is_file() {
                bail!("{} names the test \"{test}\", which is not in tests/", shown(&path));
            }
            if !holders.contains_key(&test) {
                names.push(test.clone());
            }
            holders.entry(test).or_default().push(group);
        }
    }
    for name in names {
        super::add_test(problem, Test { name: name.clone(), ..Test::default() }, &holders[&name]);
    }
    Ok(())
}
