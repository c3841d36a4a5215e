//! The submissions of an ICPC package, and what each should get.

mod domjudge;
mod folders;
mod rules;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::package::{Package, entries};
use super::yaml::Yaml;
use crate::config::language::LanguageKind;
use crate::files;
use crate::formats::programs;
use crate::formats::reader::Location;
use crate::model::expectation::Expectation;
use crate::model::groups::ROOT;
use crate::model::verdict::Verdicts;
use crate::model::{BuildRules, Problem, Provided, Solution, Source};
use rules::{ExpectationBuilder, covers};

pub fn read(location: &Location, package: &Package, problem: &mut Problem) -> Result<()> {
    let root = package.folder.join("submissions");
    let by_pattern = Yaml::read(&root.join("submissions.yaml"), &[])?.entries();

    let overlays = Some(package.folder.join("include")).filter(|folder| folder.is_dir());
    let rules =
        BuildRules { pypy: true, newest_cpp: true, files_in_working_folder: true, ..BuildRules::default() };
    // Constants are for the package's own files. In a user's C++, `{{n}}` is a list in a list.
    let constants = if overlays.is_some() { package.constants.clone() } else { Arc::default() };
    problem.provided = Provided { overlays, constants, rules, ..Provided::default() };

    for folder in entries(&root)? {
        if !folder.is_dir() || package.ignores(&folder, &mut problem.warnings) {
            continue;
        }
        for path in entries(&folder)? {
            if !package.ignores(&path, &mut problem.warnings) {
                let (source, expectation) = read_submission(&path, &by_pattern, package, problem)?;
                problem.solutions.push(Solution::new(location.label_of(&path), source, expectation));
            }
        }
    }
    Ok(())
}

/// `by_pattern` holds the entries of `submissions.yaml`.
fn read_submission(
    path: &Path,
    by_pattern: &[(String, Yaml)],
    package: &Package,
    problem: &mut Problem,
) -> Result<(Source, Expectation)> {
    let mut source = problem.provided.added_to(programs::plain(path, &package.folder));
    source.constants = package.constants.clone();
    let folder = files::name(files::parent(path));
    let name = format!("{folder}/{}", files::name(path));
    let mut matching: Vec<_> = by_pattern.iter().filter(|(pattern, _)| covers(pattern, &name)).collect();
    // The folder's own entry replaces its default, and all others add to that.
    matching.sort_by_key(|(pattern, _)| pattern != folder);

    let by_folder = folders::expectation(folder, package, problem);
    let tags = domjudge::tags(path)?;
    let initial = tag_or_folder(tags.expectation, by_folder);
    if initial.is_none() && tags.score.is_none() && matching.is_empty() {
        let warning =
            format!("submissions/{folder} is not a folder of the format; any verdict is accepted there");
        warn_once(warning, &mut problem.warnings);
    }

    let mut expectation = ExpectationBuilder::new(initial, problem);
    for (pattern, entry) in matching {
        apply_build_settings(entry, &mut source);
        expectation.apply(entry, pattern == folder)?;
    }
    if let Some(points) = tags.score
        && problem.scoring.has_points()
    {
        expectation.expect_score(&[ROOT], points, points);
    }

    let (expectation, warnings) = expectation.finish();
    for warning in warnings {
        warn_once(warning, &mut problem.warnings);
    }
    Ok((source, expectation))
}

/// The tag wins, unless it only repeats that an accepted submission is accepted: the folder also
/// says that it sets the time limit.
fn tag_or_folder(by_tag: Option<Expectation>, by_folder: Option<Expectation>) -> Option<Expectation> {
    match (by_tag, by_folder) {
        (Some(by_tag), Some(by_folder)) if by_tag.overall == Verdicts::AC && by_folder.is_accepted() => {
            Some(by_folder)
        }
        (by_tag, by_folder) => by_tag.or(by_folder),
    }
}

fn warn_once(warning: String, warnings: &mut Vec<String>) {
    if !warnings.contains(&warning) {
        warnings.push(warning);
    }
}

fn apply_build_settings(entry: &Yaml, source: &mut Source) {
    source.entry = entry.get("entrypoint").text().or(source.entry.take());
    if let Some(language) = entry.get("language").text() {
        // NumPy is for CPython.
        source.rules.pypy = language != "python3numpy";
        let is_python = language.starts_with("python3");
        source.language = Some(if is_python { LanguageKind::Python.name().into() } else { language });
    }
}
