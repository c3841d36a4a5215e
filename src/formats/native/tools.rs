//! A native problem's own programs, which are known by their names.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::Place;
use super::layers::{Layer, Layers};
use crate::files::{self, shown};
use crate::formats::programs;
use crate::formats::solutions::REFERENCE_NAMES;
use crate::model::task::{Checker, Protocol};
use crate::model::{Problem, Source, Validator, ValidatorRuns};
use crate::text::did_you_mean;
use crate::walk;

const GENERATORS: &str = "generators";
/// A file with one of these extensions is no tool, whatever its name.
const NOT_TOOLS: [&str; 13] =
    ["", "h", "hpp", "md", "txt", "toml", "exe", "o", "d", "class", "pdb", "out", "dSYM"];
const NOT_REFERENCES: [&str; 6] = ["", "h", "hpp", "exe", "md", "txt"];

/// Finds the tools. Returns the interactor, which bears on the kind of task.
pub fn read(layers: &Layers, protocol: Protocol, problem: &mut Problem) -> Result<Option<Source>> {
    let find = |name| {
        let mut found = layers.all().map(|layer| find_tool(name, &layer.entries, &problem.folder));
        found.find_map(Result::transpose).transpose()
    };
    let (checker, interactor, validator) = (find("checker")?, find("interactor")?, find("validator")?);
    problem.authoring.generator = find("generator")?;
    if let Some(folder) = layers.folder_called(GENERATORS) {
        let paths = walk::children(folder)?;
        let found = paths.iter().filter(|path| is_program(path) && !files::name(path).starts_with('_'));
        problem.authoring.generators = found.map(|path| tool_at(path, &problem.folder)).collect();
    }

    if let Some(source) = checker {
        problem.checkers.push(Checker { source, protocol });
    }
    if let Some(source) = validator {
        let valid: &[i32] = if protocol == Protocol::Kattis { &[0, 42] } else { &[0] };
        let validator = Validator { runs: ValidatorRuns::ForEachGroup, ..Validator::new(source, valid) };
        problem.authoring.validators.push(validator);
    }
    Ok(interactor)
}

/// A checker that was written for one problem of a folder would misjudge the others.
pub fn warn_of_sharing(problem: &mut Problem) {
    let Some(own_folder) = problem.own_folder().map(Path::to_owned) else { return };
    let mut warnings = Vec::new();
    for (role, source) in problem.judging_tools() {
        if files::parent(&source.path) == problem.folder {
            let remedy = if own_folder == problem.folder { "tests/NAME".into() } else { shown(&own_folder) };
            warnings.push(format!(
                "{} is the {role} of every problem in its folder; if it is meant for one, move it to that one's tests, such as {remedy}/",
                shown(&source.path)
            ));
        }
    }
    problem.warnings.extend(warnings);
}

/// The program called `name`. One in an unknown language is found too, and fails by name when it is
/// built: going on without a checker would give wrong verdicts.
pub fn find_tool(name: &str, entries: &[PathBuf], home: &Path) -> Result<Option<Source>> {
    let mut found =
        entries.iter().filter(|path| files::stem(path).eq_ignore_ascii_case(name) && is_program(path));

    let Some(path) = found.next() else { return Ok(None) };
    if let Some(other) = found.next() {
        bail!("both {} and {} could be the {name}; keep one", shown(path), shown(other));
    }

    Ok(Some(tool_at(path, home)))
}

fn is_program(path: &Path) -> bool {
    !(NOT_TOOLS.contains(&files::extension(path)) || is_data(path))
        || (path.is_dir() && path.extension().is_none())
}

fn tool_at(path: &Path, home: &Path) -> Source {
    let source = programs::cargo_package(path, home).unwrap_or_else(|| programs::tool(path, home));
    Source { is_tool: true, ..source }
}

/// A test may be called `checker` or `brute` too.
fn is_data(path: &Path) -> bool {
    ["in", "out", "ans"].contains(&files::extension(path))
}

/// The reference solution, which is one of `solutions` or a file in one of the problem's folders.
pub fn reference(layers: &Layers, solutions: &[Source], place: &Place) -> Result<Option<Source>> {
    let Layer { file, keys, .. } = layers.with(|keys| keys.reference.is_some());
    let mut candidates = Vec::new();
    for layer in layers.all() {
        if layer.folder == place.folder {
            // Among several problems, nothing says which of them a brute.py solves.
            if place.among_others && keys.reference.is_none() {
                continue;
            }
            candidates.extend_from_slice(solutions);
        }
        for path in &layer.entries {
            if !NOT_REFERENCES.contains(&files::extension(path)) && !is_data(path) && path.is_file() {
                candidates.push(programs::plain(path, place.folder));
            }
        }
    }

    let Some(stated) = &keys.reference else {
        let called = |name: &str| {
            candidates.iter().find(|source| files::stem(&source.path).eq_ignore_ascii_case(name))
        };
        return Ok(REFERENCE_NAMES.into_iter().find_map(called).cloned());
    };

    let name = stated.get_ref();
    let by_path = candidates.iter().find(|source| source.path.ends_with(name));
    let found = by_path.or_else(|| candidates.iter().find(|source| files::stem(&source.path) == name));
    // A problem that is handed out without its solutions can still be judged.
    if found.is_none() && !solutions.is_empty() {
        let advice = did_you_mean(name, solutions.iter().map(|source| files::name(&source.path)));
        return Err(file.error(stated.span(), format!("the problem has no solution `{name}`{advice}")));
    }
    Ok(found.cloned())
}
