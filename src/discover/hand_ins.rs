//! Under `--untrusted`: telling the user's problems from the folders that other people handed in.
//!
//! A hand-in may hold tests, a checker or settings, and so look like a problem. What tells them apart
//! is therefore only what the user controls: the workspace, the current folder, and the order of words.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::problems::Lookup;
use super::search::FoundProblem;
use crate::files;
use crate::formats::{Kind, archive, solutions};
use crate::model::results::ProblemError;
use crate::walk;

/// Says for each word whether it is a hand-in: a folder or an archive from which only sources are taken.
pub fn among(lookup: &Lookup, words: &[String]) -> Result<Vec<bool>> {
    let here = files::absolute(Path::new("."))?;
    let mut outside = Vec::new();
    let mut names_own_problem = false;
    for (index, word) in words.iter().enumerate() {
        let path = files::absolute(Path::new(word))?;
        if is_own_problem(lookup, word, &path) {
            names_own_problem = true;
        } else if path.exists() {
            outside.push((index, path));
        }
    }

    let paths: Vec<_> = outside.iter().map(|(_, path)| path.as_path()).collect();
    let leading = if names_own_problem { 0 } else { leading_problems(lookup, &paths, &here) };
    let mut is_hand_in = vec![false; words.len()];
    for (index, path) in &outside[leading..] {
        is_hand_in[*index] = archive::is_folder_or_archive(path);
    }
    Ok(is_hand_in)
}

fn is_own_problem(lookup: &Lookup, word: &str, path: &Path) -> bool {
    let is_source = path.is_file() && lookup.surroundings.is_source(path);
    !is_source && (lookup.by_id(word).is_some() || lookup.names_own_problems(path))
}

/// Counts the paths at the start of the list that are problems.
fn leading_problems(lookup: &Lookup, paths: &[&Path], here: &Path) -> usize {
    let is_package = |found: &FoundProblem| found.format.kind == Kind::Package;
    let mut count = paths.iter().take_while(|path| holds_only(lookup, path, is_package)).count();
    if count == 0 && paths.first().is_some_and(|first| may_lead(lookup, first, paths.len() > 1, here)) {
        count = 1;
    }

    // `in/*` puts some hand-in first, whatever that holds.
    let lies_among_hand_ins = |path: &&Path| {
        files::parent(path) != here && paths[count..].iter().any(|other| other.parent() == path.parent())
    };
    paths[..count].iter().position(lies_among_hand_ins).unwrap_or(count)
}

/// Whether a first folder in our own format is a problem. A hand-in with a `tests/` looks just the same.
fn may_lead(lookup: &Lookup, path: &Path, is_followed: bool, here: &Path) -> bool {
    let has_no_solutions = |found: &FoundProblem| own_solutions(lookup, &found.location.folder).is_empty();
    let is_unlike_hand_in = holds_only(lookup, path, has_no_solutions);
    let has_own_problems = lookup.workspace().is_some() || lookup.enclosing_problem(here).is_some();
    if path == here || (is_followed && !has_own_problems) {
        holds_only(lookup, path, |_| true)
    } else {
        is_unlike_hand_in && (is_followed || !has_own_problems)
    }
}

/// Whether there are problems at or below `path`, and all of them `fit`.
fn holds_only(lookup: &Lookup, path: &Path, fits: impl Fn(&FoundProblem) -> bool) -> bool {
    if !archive::is_folder_or_archive(path) {
        return false;
    }
    let matches = lookup.by_path(path);
    // A problem that cannot be read is an error either way, and its own error is the clearer one.
    !matches.is_empty() && matches.iter().flatten().all(fits)
}

fn own_solutions(lookup: &Lookup, folder: &Path) -> Vec<PathBuf> {
    let mut paths = solutions::in_folder(lookup.surroundings, folder, &mut Vec::new()).unwrap_or_default();
    paths.retain(|path| !solutions::is_helper(path));
    paths
}

/// The source files of a hand-in, or why it has none.
pub fn sources(lookup: &Lookup, path: &Path, warnings: &mut Vec<String>) -> Result<Vec<PathBuf>, String> {
    if !path.is_dir() {
        return Err("an archive is not judged; unpack it, and name its folder".into());
    }
    let mut passed_over = Vec::new();
    let paths = solutions::in_folder(lookup.surroundings, path, &mut passed_over)
        .map_err(|error| format!("{error:#}"))?;
    passed_over.extend(nested_sources(lookup, path, &paths));
    if !paths.is_empty() {
        warnings.extend(passed_over);
        return Ok(paths);
    }
    if passed_over.is_empty() {
        return Err("it has no source file, so it is not judged".into());
    }
    Err(passed_over.join("\n"))
}

/// Returns a warning if sources lie further down than those that were `found`.
fn nested_sources(lookup: &Lookup, folder: &Path, found: &[PathBuf]) -> Option<String> {
    let is_library = |path: &Path| {
        files::relative(path, folder).is_some_and(|way| way.split('/').any(|part| part.starts_with('_')))
    };
    let mut nested = walk::files_below(folder).ok()?;
    nested.retain(|path| {
        files::parent(path) != folder
            && lookup.surroundings.is_source(path)
            && !is_library(path)
            && !found.iter().any(|own| path.starts_with(own))
    });

    let first = files::shown(nested.first()?);
    let more = if nested.len() > 1 { format!(" and {} more", nested.len() - 1) } else { String::new() };
    Some(format!("sources in subfolders are not judged until you name them or their folder: {first}{more}"))
}

/// Drops each link that leaves its folder and returns an error for it. It could point at the teacher's solution.
pub fn drop_links_out(sources: &mut Vec<PathBuf>) -> Vec<ProblemError> {
    let mut errors = Vec::new();
    sources.retain(|path| {
        let (Ok(target), Ok(folder)) = (files::real(path), files::real(files::parent(path))) else {
            return true;
        };
        let stays = target.starts_with(folder);
        if !stays {
            let cause = format!(
                "it is not judged, since it is a link out of its folder; if you made that, name {} itself",
                files::shown(&target)
            );
            errors.push(ProblemError::new(&files::shown(path), cause));
        }
        stays
    });
    errors
}
