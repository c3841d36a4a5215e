//! Finding the solutions of a native problem, and what they expect.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::programs::{self, MANIFEST};
use super::reader::Surroundings;
use super::{archive, expect_line, outputs};
use crate::config::Workspace;
use crate::files::{self, shown};
use crate::model::expectation::Expectation;
use crate::model::task::Task;
use crate::model::test_names::without_txt;
use crate::model::{Form, Problem, Solution, Source};
use crate::{encoding, walk};

pub const TOOL_NAMES: [&str; 4] = ["checker", "interactor", "validator", "generator"];
pub const REFERENCE_NAMES: [&str; 2] = ["reference", "brute"];
/// What contestants call the other programs that they test with.
const SCRIPT_NAMES: [&str; 2] = ["gen", "stress"];
/// How much of a source is searched for its `expect` line. Sites take far less.
const HEAD_BYTES: u64 = 1024 * 1024;
/// Sources in languages that are not built in. Passing over one in silence could lose a submission.
pub const OTHER_LANGUAGES: [&str; 20] = [
    "adb", "cr", "cs", "d", "dart", "f90", "fs", "hs", "jl", "lisp", "lua", "ml", "nim", "pas", "php", "rb",
    "scala", "swift", "ts", "zig",
];

/// Whether a source is named as one that serves to test others.
pub fn is_helper(path: &Path) -> bool {
    let mut names = TOOL_NAMES.iter().chain(&REFERENCE_NAMES).chain(&SCRIPT_NAMES);
    names.any(|name| files::stem(path).eq_ignore_ascii_case(name))
}

/// The solutions in the workspace's solutions folder, or else those in the problem's own.
pub fn of_problem(surroundings: &Surroundings, problem: &mut Problem) -> Result<Vec<Source>> {
    let paths = match &surroundings.settings.workspace {
        Some(workspace) if problem.folder.starts_with(&workspace.problems) => {
            in_workspace(surroundings, workspace, problem)?
        }
        _ => in_problem_folder(surroundings, problem)?,
    };
    Ok(paths.iter().map(|path| source_at(surroundings, problem, path)).collect())
}

/// A program, or in an output-only task perhaps a set of outputs.
pub fn source_at(surroundings: &Surroundings, problem: &Problem, path: &Path) -> Source {
    if matches!(problem.task, Task::OutputOnly) && is_folder_or_zip(path) {
        return outputs::source(path, &problem.folder, surroundings.cache);
    }
    programs::solution(path, &problem.folder)
}

fn is_folder_or_zip(path: &Path) -> bool {
    archive::is_archive(path) || (path.is_dir() && !path.join(MANIFEST).is_file())
}

/// The solutions in a folder that holds nothing else.
fn in_solutions_folder(
    surroundings: &Surroundings,
    folder: &Path,
    problem: &mut Problem,
) -> Result<Vec<PathBuf>> {
    let mut paths = in_folder(surroundings, folder, &mut problem.warnings)?;
    if matches!(problem.task, Task::OutputOnly) && !folder.join(MANIFEST).is_file() {
        paths.extend(visible_children(folder)?.into_iter().filter(|path| is_folder_or_zip(path)));
        let is_misplaced = |path: &&PathBuf| {
            ["out", "ans", "gz", "tar", "tgz", "7z", "rar"].contains(&files::extension(path))
        };
        if let Some(path) = visible_children(folder)?.iter().find(is_misplaced) {
            problem
                .warnings
                .push(format!("{} is not judged: a set of outputs is a folder or a zip", shown(path)));
        }
    }
    Ok(paths)
}

fn in_workspace(
    surroundings: &Surroundings,
    workspace: &Workspace,
    problem: &mut Problem,
) -> Result<Vec<PathBuf>> {
    let folder = workspace.solutions.join(&problem.id);
    let contest = files::parent(&folder);
    let name = files::name(&folder);

    // A lone solution may be named after its problem. Asking for each possible name does not grow
    // with the workspace, as listing would.
    let extensions = surroundings.settings.languages.extensions();
    let mut paths: Vec<_> = extensions.map(|extension| contest.join(format!("{name}.{extension}"))).collect();
    paths.push(contest.join(format!("src/bin/{name}.rs")));
    paths.push(contest.join(format!("src/bin/{name}/main.rs")));
    paths.retain(|path| path.is_file());
    // Where the file system ignores case, a.c and a.C are one file.
    paths.dedup_by(|later, first| dunce::canonicalize(later).ok() == dunce::canonicalize(first).ok());

    paths.extend(in_solutions_folder(surroundings, &folder, problem)?);

    let misplaced = problem.folder.join("solutions");
    if misplaced.is_dir() {
        let (misplaced, folder) = (shown(&misplaced), shown(&folder));
        problem
            .warnings
            .push(format!("{misplaced} is not judged: in a workspace, solutions go in {folder}/"));
    }
    Ok(paths)
}

fn in_problem_folder(surroundings: &Surroundings, problem: &mut Problem) -> Result<Vec<PathBuf>> {
    let is_tool = |path: &Path| TOOL_NAMES.iter().any(|name| files::stem(path).eq_ignore_ascii_case(name));
    let mut paths = in_folder(surroundings, &problem.folder, &mut problem.warnings)?;
    let validators = problem.authoring.validators.iter().map(|validator| &validator.source);
    let tools: Vec<_> = problem.judging_tools().into_iter().map(|(_, tool)| tool).chain(validators).collect();
    paths.retain(|path| !is_tool(path) && tools.iter().all(|tool| tool.path != *path));

    paths.extend(in_solutions_folder(surroundings, &problem.folder.join("solutions"), problem)?);
    Ok(paths)
}

/// The paths of the solutions in a folder.
pub fn in_folder(
    surroundings: &Surroundings,
    folder: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<PathBuf>> {
    if folder.join(MANIFEST).is_file() {
        let binaries = binaries(folder)?;
        return Ok(if binaries.is_empty() { vec![folder.into()] } else { binaries });
    }

    let mut paths = Vec::new();
    for path in visible_children(folder)? {
        if path.is_dir() {
            if path.join(MANIFEST).is_file() && !programs::is_atcoder_tools(&path) {
                paths.push(path);
            }
        } else if surroundings.settings.languages.of_file(&path).is_some() {
            paths.push(path);
        } else if let Some(name) = meant_name(&path, surroundings) {
            warnings.push(format!("{} is not judged: rename it to {name}", shown(&path)));
        } else if OTHER_LANGUAGES.contains(&files::extension(&path)) {
            let path = shown(&path);
            warnings.push(format!("{path} is not judged: add its language under [languages] in judge.toml"));
        }
    }
    Ok(paths)
}

/// For `a.PY`, or for `a.py.txt` as Notepad saves it.
fn meant_name(path: &Path, surroundings: &Surroundings) -> Option<String> {
    let (stem, extension) = without_txt(files::name(path)).rsplit_once('.')?;
    let name = format!("{stem}.{}", extension.to_lowercase());
    let is_source = surroundings.settings.languages.of_file(Path::new(&name)).is_some();
    // A misnamed tool is an error.
    (is_source && !TOOL_NAMES.contains(&stem)).then_some(name)
}

/// The main file of each binary of a Cargo package, but for those that only serve to test.
fn binaries(package: &Path) -> Result<Vec<PathBuf>> {
    let main_file = |path: PathBuf| if path.is_dir() { path.join("main.rs") } else { path };
    let mut paths: Vec<_> = visible_children(&package.join("src/bin"))?.into_iter().map(main_file).collect();
    paths.push(package.join("src/main.rs"));
    let is_tool = |path: &Path| TOOL_NAMES.iter().chain(&SCRIPT_NAMES).any(|name| files::stem(path) == *name);
    paths.retain(|path| path.is_file() && files::extension(path) == "rs" && !is_tool(path));
    Ok(paths)
}

/// A name that starts with `_` hides a solution.
fn visible_children(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = walk::children(folder)?;
    paths.retain(|path| !files::name(path).starts_with('_'));
    Ok(paths)
}

/// A solution with the expectation that its comment states.
pub fn describe(surroundings: &Surroundings, problem: &Problem, source: Source) -> Solution {
    let stated = stated_expectation(surroundings, problem, &source);
    let mut solution = Solution::new(surroundings.label(&source.path), source, Expectation::default());
    match stated {
        Ok(expectation) => solution.expectation = expectation,
        Err(error) => solution.fault = Some(format!("{error:#}")),
    }
    solution
}

fn stated_expectation(
    surroundings: &Surroundings,
    problem: &Problem,
    source: &Source,
) -> Result<Expectation> {
    let stated = match &source.form {
        Form::Outputs { .. } => outputs::expect_text(&source.path, surroundings.cache)?,
        _ if source.path.is_dir() && !source.path.join("src/main.rs").exists() => None,
        _ => {
            let file =
                if source.path.is_dir() { source.path.join("src/main.rs") } else { source.path.clone() };
            let head = encoding::clean(files::read_head(&file, HEAD_BYTES)?);
            Some((file, String::from_utf8_lossy(&head).into_owned()))
        }
    };
    let Some((file, text)) = stated else { return Ok(Expectation::default()) };
    expect_line::read(&text, problem).map_err(|(line, cause)| anyhow!("{}:{line}: {cause}", shown(&file)))
}
