//! Finding the solutions of a native problem, and what they expect.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Finder;
use super::native::TOOL_NAMES;
use crate::files::{self, shown};
use crate::model::expect::Expectation;
use crate::model::{Form, Problem, Solution, Source};
use crate::{encoding, walk};

const MANIFEST: &str = "Cargo.toml";
/// Enough for twenty lines of any sane source.
const HEAD_BYTES: u64 = 16 * 1024;
/// Sources in languages that are not built in. Passing over one in silence could lose a submission.
const OTHER_LANGUAGES: [&str; 20] = [
    "adb", "cr", "cs", "d", "dart", "f90", "fs", "hs", "jl", "lisp", "lua", "ml", "nim", "pas", "php", "rb",
    "scala", "swift", "ts", "zig",
];

pub fn cargo_package(folder: &Path, home: &Path) -> Option<Source> {
    folder
        .join(MANIFEST)
        .is_file()
        .then(|| Source { form: Form::Cargo { package: folder.into() }, ..Source::solution(folder, home) })
}

/// The package of which `file` is a binary: `src/main.rs`, `src/bin/NAME.rs` or `src/bin/NAME/main.rs`.
pub fn package_of(file: &Path) -> Option<&Path> {
    let package = file.ancestors().skip(2).take(3).find(|folder| folder.join(MANIFEST).is_file())?;
    let is_binary = matches!(
        files::relative(file, package)?.split('/').collect::<Vec<_>>()[..],
        ["src", "main.rs"] | ["src", "bin", _] | ["src", "bin", _, "main.rs"]
    );
    (is_binary && files::extension(file) == "rs").then_some(package)
}

/// The solution that a file or folder is.
pub fn source_at(path: &Path, home: &Path) -> Source {
    match package_of(path) {
        Some(package) if path == package.join("src/main.rs") => source_at(package, home),
        Some(package) => {
            Source { form: Form::Cargo { package: package.into() }, ..Source::solution(path, home) }
        }
        None => cargo_package(path, home).unwrap_or(Source::solution(path, home)),
    }
}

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
pub fn in_folder(finder: &Finder, folder: &Path, warnings: &mut Vec<String>) -> Result<Vec<PathBuf>> {
    if folder.join(MANIFEST).is_file() {
        let binaries = binaries(folder)?;
        return Ok(if binaries.is_empty() { vec![folder.into()] } else { binaries });
    }
    let mut paths = walk::children(folder)?;
    paths.retain(|path| match path.is_dir() {
        _ if files::name(path).starts_with('_') => false,
        true => path.join(MANIFEST).is_file(),
        false if finder.settings.languages.of_file(path).is_some() => true,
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

pub fn of_problem(finder: &Finder, problem: &mut Problem) -> Result<Vec<Source>> {
    let workspace = finder
        .settings
        .workspace
        .as_ref()
        .filter(|workspace| problem.folder.starts_with(&workspace.problems));
    let mut paths = Vec::new();
    if let Some(workspace) = workspace {
        let folder = workspace.solutions.join(&problem.id);
        let (contest, name) = (files::parent(&folder), files::name(&folder));
        // Asking for each possible name does not grow with the workspace, as listing would.
        let short_forms = finder
            .settings
            .languages
            .extensions()
            .map(|extension| contest.join(format!("{name}.{extension}")));
        let in_contest =
            [format!("src/bin/{name}.rs"), format!("src/bin/{name}/main.rs")].map(|path| contest.join(path));
        paths.extend(short_forms.chain(in_contest).filter(|path| path.is_file()));
        // Where case does not matter, a.c answers to a.C as well.
        paths.dedup_by(|later, first| dunce::canonicalize(later).ok() == dunce::canonicalize(first).ok());
        paths.extend(in_folder(finder, &folder, &mut problem.warnings)?);
    } else {
        paths.extend(in_folder(finder, &problem.folder, &mut problem.warnings)?);
        paths.retain(|path| !TOOL_NAMES.iter().any(|name| files::stem(path).eq_ignore_ascii_case(name)));
        paths.extend(in_folder(finder, &problem.folder.join("solutions"), &mut problem.warnings)?);
    }
    Ok(paths.iter().map(|path| source_at(path, &problem.folder)).collect())
}

fn stated_expectation(problem: &Problem, source: &Source) -> Result<Expectation> {
    let file = if source.path.is_dir() { source.path.join("src/main.rs") } else { source.path.clone() };
    if source.path.is_dir() && !file.exists() {
        return Ok(Expectation::default());
    }
    let head = encoding::clean(files::read_head(&file, HEAD_BYTES)?);
    Expectation::from_comment(&String::from_utf8_lossy(&head), problem)
        .map_err(|(line, cause)| anyhow::anyhow!("{}:{line}: {cause}", shown(&file)))
}

/// A solution with the expectation that its comment states.
pub fn describe(finder: &Finder, problem: &Problem, source: Source) -> Solution {
    let stated = stated_expectation(problem, &source);
    let fault = stated.as_ref().err().map(ToString::to_string);
    Solution { fault, ..Solution::new(finder.label(&source.path), source, stated.unwrap_or_default()) }
}
