//! A native problem's own programs, which are known by their names or from its settings.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use log::debug;
use toml::Spanned;

use super::layers::{Layer, Layers};
use crate::config::language::is_header;
use crate::config::problem_file::ProblemFile;
use crate::files::{self, shown};
use crate::formats::programs;
use crate::formats::solutions::REFERENCE_NAMES;
use crate::input::spec;
use crate::model::task::{Checker, Protocol};
use crate::model::test_names::without_txt;
use crate::model::{Problem, Source, Validator, ValidatorRuns};
use crate::text::{did_you_mean, is_within_one_typo};
use crate::walk;

const GENERATORS: &str = "generators";
/// A file with one of these extensions is no tool, whatever its name.
const NOT_TOOLS: [&str; 12] =
    ["", "spec", "md", "txt", "toml", "exe", "o", "d", "class", "pdb", "out", "dSYM"];
const NOT_REFERENCES: [&str; 4] = ["", "exe", "md", "txt"];

/// Picks the key of `problem.toml` that names one kind of tool.
type ToolKey = fn(&ProblemFile) -> &Option<Spanned<String>>;

/// Finds the tools. Returns the interactor, which bears on the kind of task.
pub fn read(layers: &Layers, protocol: Protocol, problem: &mut Problem) -> Result<Option<Checker>> {
    let home = layers.place.folder;
    let checker = judging_tool(layers, "checker", |keys| &keys.checker)?;
    let interactor = judging_tool(layers, "interactor", |keys| &keys.interactor)?;
    let validator = judging_tool(layers, "validator", |keys| &keys.validator)?;
    let own = layers.all().filter(|layer| !layer.is_shared);
    let mut generators = own.map(|layer| find_tool("generator", &layer.entries, home));
    problem.authoring.generator = generators.find_map(Result::transpose).transpose()?;
    if let Some(folder) = layers.folder_called(GENERATORS) {
        let paths = walk::children(folder)?;
        let found = paths.iter().filter(|path| is_program(path) && !files::name(path).starts_with('_'));
        problem.authoring.generators = found.map(|path| tool_at(path, &problem.folder)).collect();
    }

    problem.authoring.spec = spec(layers, problem);
    problem.checkers.extend(checker.map(|source| Checker { source, protocol }));
    if let Some(source) = validator {
        let valid: &[i32] = if protocol == Protocol::Kattis { &[0, 42] } else { &[0] };
        let validator = Validator { runs: ValidatorRuns::ForEachGroup, ..Validator::new(source, valid) };
        problem.authoring.validators.push(validator);
    }
    Ok(interactor.map(|source| Checker { source, protocol }))
}

/// Finds `input.spec`. A file that was meant to be that one changes no verdict, and so is only warned of.
fn spec(layers: &Layers, problem: &mut Problem) -> Option<Source> {
    let entries = || layers.all().filter(|layer| !layer.is_shared).flat_map(|layer| &layer.entries);
    if let Some(path) = entries().find(|path| files::name(path) == spec::FILE) {
        debug!("The spec is {}, since it has that name.", shown(path));
        return Some(Source {
            path: path.clone(),
            home: layers.place.folder.into(),
            is_tool: true,
            ..Source::default()
        });
    }
    let is_like_spec = |path: &&PathBuf| {
        let name = without_txt(files::name(path)).to_lowercase();
        !name.starts_with('_') && (name.ends_with(".spec") || is_within_one_typo(&name, spec::FILE))
    };
    let (place, own) = (layers.place, &layers.own().folder);
    let mut astray = [place.folder, place.tests, files::parent(place.tests)]
        .into_iter()
        .map(|folder| folder.join(spec::FILE));
    if let Some(path) = astray.find(|path| path.is_file()) {
        problem.warn(format!(
            "{} is not read where it lies; if it is for {}, move it into {}/",
            shown(&path),
            problem.id,
            shown(own)
        ));
    } else if let Some(path) = entries().find(is_like_spec) {
        problem.warn(format!(
            "{} is not read; if it describes the input, rename it to {}",
            shown(path),
            shown(&own.join(spec::FILE))
        ));
    }
    None
}

/// Finds the tool that a setting names, or that lies in the problem's own folder. A tool that merely lies among several
/// problems may have been written for another, and would misjudge this one.
fn judging_tool(layers: &Layers, role: &str, key: ToolKey) -> Result<Option<Source>> {
    let home = layers.place.folder;
    for layer in layers.all() {
        if let Some(stated) = key(&layer.keys) {
            let name = stated.get_ref();
            let places = [layer.folder.as_path(), home].map(|folder| folder.join(name));
            let Some(path) = places.iter().find(|path| files::stays_below(name) && path.exists()) else {
                let known = layers.all().flat_map(|layer| &layer.entries).filter(|path| is_program(path));
                let advice = did_you_mean(name, known.map(|path| files::name(path)));
                let cause =
                    format!("there is no {role} `{name}` in the folder of the problem or its round{advice}");
                return Err(layer.file.error(stated.span(), cause));
            };
            debug!("The {role} is {}, since {} names it.", shown(path), shown(&layer.file.path));
            return Ok(Some(tool_at(path, home)));
        }
        if !layer.is_shared
            && let Some(found) = find_tool(role, &layer.entries, home)?
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// Finds the program called `name`. One in an unknown language is found too and fails when it is built, since going on
/// without a checker would give wrong verdicts.
pub fn find_tool(name: &str, entries: &[PathBuf], home: &Path) -> Result<Option<Source>> {
    let mut found =
        entries.iter().filter(|path| files::stem(path).eq_ignore_ascii_case(name) && is_program(path));

    let Some(path) = found.next() else { return Ok(None) };
    if let Some(other) = found.next() {
        bail!("both {} and {} could be the {name}; keep one", shown(path), shown(other));
    }
    debug!("The {name} is {}, since it has that name.", shown(path));
    Ok(Some(tool_at(path, home)))
}

fn is_program(path: &Path) -> bool {
    !(NOT_TOOLS.contains(&files::extension(path)) || is_data_or_header(path))
        || (path.is_dir() && path.extension().is_none())
}

fn tool_at(path: &Path, home: &Path) -> Source {
    let is_cargos = programs::package_of(path).is_some() || path.join(programs::MANIFEST).is_file();
    let source = if is_cargos { programs::solution(path, home) } else { programs::tool(path, home) };
    Source { is_tool: true, ..source }
}

/// A test may be called `checker` or `brute` too.
fn is_data_or_header(path: &Path) -> bool {
    ["in", "out", "ans"].contains(&files::extension(path)) || is_header(path)
}

/// Finds a source by the end of its path, or else by its stem.
fn find_source<'a>(name: &str, sources: &'a [Source]) -> Option<&'a Source> {
    let by_path = sources.iter().find(|source| source.path.ends_with(name));
    by_path.or_else(|| sources.iter().find(|source| files::stem(&source.path) == name))
}

/// The reference solution, which is one of `solutions` or a file in one of the problem's folders.
pub fn reference(layers: &Layers, solutions: &[Source]) -> Result<Option<Source>> {
    let place = layers.place;
    let Layer { file, keys, .. } = layers.with(|keys| keys.reference.is_some());
    let mut candidates = Vec::new();
    for layer in layers.all() {
        if layer.folder == place.folder {
            // Among several problems, nothing says which of them a brute.py solves.
            if place.round.is_some() && keys.reference.is_none() {
                continue;
            }
            candidates.extend_from_slice(solutions);
        }
        // A shared folder has kept only the entries that are known by their names.
        let is_sought_there = layer.is_shared
            && keys.reference.as_ref().is_some_and(|name| find_source(name.get_ref(), &candidates).is_none());
        let listed = is_sought_there.then(|| walk::children(&layer.folder)).transpose()?;
        for path in listed.as_ref().unwrap_or(&layer.entries) {
            if !NOT_REFERENCES.contains(&files::extension(path)) && !is_data_or_header(path) && path.is_file()
            {
                candidates.push(programs::plain(path, place.folder));
            }
        }
    }

    let Some(stated) = &keys.reference else {
        let called = |name: &str| {
            candidates.iter().find(|source| files::stem(&source.path).eq_ignore_ascii_case(name))
        };
        let found = REFERENCE_NAMES.into_iter().find_map(called).inspect(|source| {
            debug!(
                "The reference is {}, the first to have one of the names {REFERENCE_NAMES:?}.",
                shown(&source.path)
            );
        });
        return Ok(found.cloned());
    };

    let name = stated.get_ref();
    let found = find_source(name, &candidates);
    // A problem that is handed out without its solutions can still be judged.
    if found.is_none() && !solutions.is_empty() {
        let advice = did_you_mean(name, solutions.iter().map(|source| files::name(&source.path)));
        return Err(file.error(stated.span(), format!("the problem has no solution `{name}`{advice}")));
    }
    debug!("The reference is `{name}`, since {} names it.", shown(&file.path));
    Ok(found.cloned())
}
