//! Finding the solutions of a native problem, and what they expect.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::expect_line;
use super::programs::{self, MANIFEST};
use super::reader::Surroundings;
use crate::files::{self, shown};
use crate::model::expectation::Expectation;
use crate::model::{Problem, Solution, Source};
use crate::{encoding, walk};

pub const TOOL_NAMES: [&str; 4] = ["checker", "interactor", "validator", "generator"];
/// Enough for twenty lines of any sane source.
const HEAD_BYTES: u64 = 16 * 1024;
/// Sources in languages that are not built in. Passing over one in silence could lose a submission.
const OTHER_LANGUAGES: [&str; 20] = [
    "adb", "cr", "cs", "d", "dart", "f90", "fs", "hs", "jl", "lisp", "lua", "ml", "nim", "pas", "php", "rb",
    "scala", "swift", "ts", "zig",
];

fn binaries(package: &Path) -> Result<Vec<PathBuf>> {
    let main_file = |path: PathBuf| if path.is_dir() { path.join("main.rs") } else { path };
    let entries = walk::children(&package.join("src/bin"))?
        .into_iter()
        .filter(|path| !files::name(path).starts_with('_'));
    let mut paths: Vec<_> = entries.map(main_file).chain([package.join("src/main.rs")]).collect();
    paths.retain(|path| path.is_file() && files::extension(path) == "rs");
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
    let mut paths = walk::children(folder)?;
    paths.retain(|path| match path.is_dir() {
        _ if files::name(path).starts_with('_') => false,
        true => path.join(MANIFEST).is_file(),
        false if surroundings.settings.languages.of_file(path).is_some() => true,
        false => {
            if OTHER_LANGUAGES.contains(&files::extension(path)) {
                warnings.push(format!(
                    "{} is not judged: add its language under [languages] in judge.toml",
                    shown(path)
                ));
            }
            false
        }
    });
    Ok(paths)
}

pub fn of_problem(surroundings: &Surroundings, problem: &mut Problem) -> Result<Vec<Source>> {
    let workspace = surroundings
        .settings
        .workspace
        .as_ref()
        .filter(|workspace| problem.folder.starts_with(&workspace.problems));
    let mut paths = Vec::new();
    if let Some(workspace) = workspace {
        let folder = workspace.solutions.join(&problem.id);
        let (contest, name) = (files::parent(&folder), files::name(&folder));
        // Asking for each possible name does not grow with the workspace, as listing would.
        let short_forms = surroundings
            .settings
            .languages
            .extensions()
            .map(|extension| contest.join(format!("{name}.{extension}")));
        let in_contest =
            [format!("src/bin/{name}.rs"), format!("src/bin/{name}/main.rs")].map(|path| contest.join(path));
        paths.extend(short_forms.chain(in_contest).filter(|path| path.is_file()));
        // Where case does not matter, a.c answers to a.C as well.
        paths.dedup_by(|later, first| dunce::canonicalize(later).ok() == dunce::canonicalize(first).ok());
        paths.extend(in_folder(surroundings, &folder, &mut problem.warnings)?);
    } else {
        paths.extend(in_folder(surroundings, &problem.folder, &mut problem.warnings)?);
        paths.retain(|path| !TOOL_NAMES.iter().any(|name| files::stem(path).eq_ignore_ascii_case(name)));
        paths.extend(in_folder(surroundings, &problem.folder.join("solutions"), &mut problem.warnings)?);
    }
    Ok(paths.iter().map(|path| programs::solution(path, &problem.folder)).collect())
}

fn stated_expectation(problem: &Problem, source: &Source) -> Result<Expectation> {
    let file = if source.path.is_dir() { source.path.join("src/main.rs") } else { source.path.clone() };
    if source.path.is_dir() && !file.exists() {
        return Ok(Expectation::default());
    }
    let head = encoding::clean(files::read_head(&file, HEAD_BYTES)?);
    expect_line::read(&String::from_utf8_lossy(&head), problem)
        .map_err(|(line, cause)| anyhow::anyhow!("{}:{line}: {cause}", shown(&file)))
}

/// A solution with the expectation that its comment states.
pub fn describe(surroundings: &Surroundings, problem: &Problem, source: Source) -> Solution {
    let stated = stated_expectation(problem, &source);
    let fault = stated.as_ref().err().map(ToString::to_string);
    Solution { fault, ..Solution::new(surroundings.label(&source.path), source, stated.unwrap_or_default()) }
}
