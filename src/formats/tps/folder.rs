//! A task's own folder, whose tests are yet to be generated.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use super::gen_data::{self, TestLine};
use super::{PROBLEM_FILE, TaskType, find_program, labels, read_json};
use crate::cache::{Cache, Key, Shelf};
use crate::files::{self, shown};
use crate::formats::graders;
use crate::formats::reader::{Location, Surroundings, inside_package};
use crate::model::task::Task;
use crate::model::{Problem, Recipe, Test, Validator, ValidatorRuns};
use crate::walk;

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

#[derive(Deserialize)]
struct Labelled {
    verdict: String,
    #[serde(default)]
    except: BTreeMap<String, String>,
}

pub fn read(surroundings: &Surroundings, location: &Location) -> Result<Problem> {
    let folder = &location.folder;
    let stated: ProblemJson = read_json(&folder.join(PROBLEM_FILE))?;
    let mut problem =
        super::new_problem(location, "tps", stated.time_limit, &format!("{}MiB", stated.memory_limit))?;
    problem.description.title = stated.title.clone();
    problem
        .description
        .statement
        .extend(Some(folder.join("statement/index.md")).filter(|path| path.is_file()));

    super::set_flags(&mut problem, cpp_standard(folder).as_deref());
    read_task(&stated, &mut problem)?;
    read_subtasks(&mut problem)?;
    read_tests(surroundings.cache, stated.task_type, &mut problem)?;
    read_examples(&mut problem)?;
    read_solutions(location, &mut problem)?;
    Ok(problem)
}

/// Each task has its own copy of the script that compiles, and the standard has changed over the years.
fn cpp_standard(folder: &Path) -> Option<String> {
    let script = files::read_text(&folder.join("scripts/internal/compile_solution.sh")).ok()?;
    let (_, rest) = script.split_once("-std=")?;
    Some(format!("-std={}", rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '+').next()?))
}

fn read_task(stated: &ProblemJson, problem: &mut Problem) -> Result<()> {
    if stated.has_grader.unwrap_or(stated.task_type != TaskType::OutputOnly) {
        let folder = problem.folder.join("grader");
        // The manager lies beside the folders of the languages.
        let mut paths = walk::files_below(&folder)?;
        paths.retain(|path| files::parent(path) != folder);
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
        _ if has_manager => super::communication(problem, "grader", stated.num_processes.unwrap_or(1), None)?,
        TaskType::Batch | TaskType::Communication => Task::default(),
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
        match find_program(problem, &folder, files::stem(Path::new(name)))? {
            Some(source) => {
                let validator = Validator { runs, args: args.into(), ..Validator::new(source, &[0]) };
                problem.authoring.validators.push(validator);
            }
            None => problem
                .warnings
                .push(format!("the validator `{line}` is not run, since it is no file in validator/")),
        }
    }
    Ok(())
}

fn read_tests(cache: &Cache, task_type: TaskType, problem: &mut Problem) -> Result<()> {
    let path = problem.folder.join("gen/data");
    let error = |number: usize, cause: String| anyhow!("{}:{number}: {cause}", shown(&path));
    let lines = gen_data::parse(&files::read_text(&path)?, task_type == TaskType::OutputOnly)
        .map_err(|(number, cause)| error(number, cause))?;
    let frame = frame(files::parent(&path))?;

    let mut unused = Vec::new();
    for line in lines {
        let groups = line.subtasks.iter().map(|name| problem.group_called(name));
        let groups: Vec<_> = groups
            .collect::<Result<_, _>>()
            .map_err(|cause| error(line.number, format!("in subtasks.json, {cause}")))?;
        if groups.is_empty() {
            unused.push(line.name);
            continue;
        }
        let test = test_of(&line, &frame, cache, problem)
            .map_err(|cause| error(line.number, format!("{cause:#}")))?;
        super::add_test(problem, test, &groups);
    }
    if let Some(first) = unused.first() {
        problem
            .warnings
            .push(format!("{} tests, such as {first}, are in no subtask, and are not run", unused.len()));
    }
    Ok(())
}

type Frame = Option<Arc<[Vec<u8>; 2]>>;

/// What goes before and after every input.
fn frame(folder: &Path) -> Result<Frame> {
    let paths = ["input.header", "input.footer"].map(|name| folder.join(name));
    if !paths.iter().any(|path| path.exists()) {
        return Ok(None);
    }
    let [header, footer] =
        paths.map(
            |path| if path.exists() { files::read_bounded(&path, files::TEXT_LIMIT) } else { Ok(Vec::new()) },
        );
    Ok(Some(Arc::new([header?, footer?])))
}

fn test_of(line: &TestLine, frame: &Frame, cache: &Cache, problem: &Problem) -> Result<Test> {
    if !files::stays_below(&line.name) {
        bail!("`{}` cannot name a test", line.name);
    }
    let folder = problem.folder.join("gen");
    let mut test = Test { name: line.name.clone(), ..Test::default() };
    match &line.words[..] {
        [command, file] if command == "manual" || command == "copy" => {
            let from = if command == "manual" { folder.join("manual") } else { folder };
            let path = files::absolute(&from.join(file))?;
            if !path.starts_with(&problem.folder) {
                bail!("the path \"{file}\" leaves the package");
            }
            test.input = Some(framed(&files::existing(&path)?, frame, cache)?);
        }
        [name, args @ ..] => {
            let generator = find_program(problem, &folder, name)?
                .or(find_program(problem, &folder, files::stem(Path::new(name)))?)
                .with_context(|| format!("there is no generator `{name}` in gen/"))?;
            test.recipe = Some(Recipe { frame: frame.clone(), ..Recipe::new(generator, args.into()) });
        }
        [] => bail!("the line names no generator"),
    }
    Ok(test)
}

fn framed(path: &Path, frame: &Frame, cache: &Cache) -> Result<PathBuf> {
    const NAME: &str = "framed.in";
    let Some([header, footer]) = frame.as_deref() else { return Ok(path.into()) };
    let mut key = Key::default();
    key.add(header).add(footer).add_content(path)?;
    if let Some(folder) = cache.find(Shelf::Data, &key.name()) {
        return Ok(folder.join(NAME));
    }
    let folder = cache.temp_folder()?;
    files::create(&folder.path().join(NAME), header.chain(files::open(path)?).chain(&footer[..]))?;
    Ok(cache.publish(folder.path(), Shelf::Data, &key.name())?.join(NAME))
}

/// The samples as contestants get them.
fn read_examples(problem: &mut Problem) -> Result<()> {
    for input in walk::children(&problem.folder.join("public/examples"))? {
        if files::extension(&input) == "in" {
            let answer = Some(input.with_extension("out")).filter(|path| path.is_file());
            let name = files::stem(&input).into();
            problem.description.samples.push(Test {
                name,
                input: Some(input),
                answer,
                is_sample: true,
                ..Test::default()
            });
        }
    }
    Ok(())
}

fn read_solutions(location: &Location, problem: &mut Problem) -> Result<()> {
    let path = problem.folder.join("solutions.json");
    let labelled: BTreeMap<String, Labelled> =
        if path.exists() { read_json(&path)? } else { BTreeMap::new() };
    let folder = problem.folder.join("solution");
    for (name, Labelled { verdict, except }) in &labelled {
        labels::add_solution(problem, location, &inside_package(&folder, name, &path)?, verdict, except);
    }
    for file in walk::children(&folder)? {
        if file.is_file() && !labelled.contains_key(files::name(&file)) {
            problem
                .warnings
                .push(format!("{} is not judged, since solutions.json does not list it", shown(&file)));
        }
    }
    Ok(())
}
