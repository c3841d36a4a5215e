//! The editor extension cph, which keeps `.cph/.a.cpp_HASH.prob` for `a.cpp`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Deserialize;

use super::cases::Cases;
use super::{Suite, SuiteTest, TextFile, read_json, time_limit};
use crate::cache::Cache;
use crate::compare::{Comparison, Spacing};
use crate::config::language::LanguageKind;
use crate::config::values::Size;
use crate::files::{self, shown};
use crate::formats::programs;
use crate::model::Source;
use crate::model::task::{Checker, Protocol};
use crate::units::MIB;

const FOLDER: &str = ".cph";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProblemFile {
    name: Option<String>,
    url: Option<String>,
    /// The limit is in milliseconds.
    time_limit: Option<f64>,
    /// The limit is in mebibytes.
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    /// The problem was not fetched, so its name and its address only repeat the source's.
    local: Option<bool>,
    src_path: Option<String>,
    custom_checker_path: Option<String>,
    tests: Cases<Case>,
}

#[derive(Deserialize, PartialEq)]
struct Case {
    input: String,
    output: String,
}

/// The hash in a file's name is not compared, since it is of a path that changes when the folder moves.
pub fn files_by_source(folder: &Path) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for entry in std::fs::read_dir(folder.join(FOLDER)).into_iter().flatten().flatten() {
        let path = entry.path();
        let middle = files::name(&path).strip_prefix('.').and_then(|name| name.strip_suffix(".prob"));
        if let Some((source, _hash)) = middle.and_then(|middle| middle.rsplit_once('_')) {
            found.entry(folder.join(source)).or_default().push(path.clone());
        }
    }
    for paths in found.values_mut() {
        paths.sort();
    }
    found
}

pub fn read(cache: &Cache, source: &Path, paths: &[PathBuf], home: &Path) -> Result<Suite> {
    let (path, problem) = current(source, paths)?;
    let mut suite = Suite::of_file(files::parent(path));
    if problem.local != Some(true) {
        suite.title.clone_from(&problem.name);
        suite.url.clone_from(&problem.url);
    }
    suite.limits.time_limit = time_limit(problem.time_limit, path)?;
    suite.limits.memory_limit = match problem.memory_limit {
        None | Some(0.0) => None,
        Some(limit) if (1.0..=1e6).contains(&limit) => Some(Size(limit.round() as u64 * MIB)),
        Some(limit) => bail!("{}: the memory limit {limit} is not between 1 and a million MiB", shown(path)),
    };
    suite.is_interactive = problem.interactive == Some(true);
    suite.checker = checker(&problem, path, source, home)?;

    for (number, Case { input, output }) in &problem.tests.0 {
        // The editor adds a test as two empty boxes.
        let answer = Some(output.as_str()).filter(|output| !output.trim().is_empty());
        if answer.is_some() || !input.trim().is_empty() {
            let test = TextFile { tool: "cph", path, cache }.test(number.to_string(), input, answer)?;
            let comparison = Some(Comparison { spacing: Spacing::TrimmedLines, ..Comparison::default() });
            suite.tests.push(SuiteTest { comparison, ..test });
        }
    }
    Ok(suite)
}

/// Reads the file that cph would open for the source where it now lies. If there is none, all files must agree.
fn current<'a>(source: &Path, paths: &'a [PathBuf]) -> Result<(&'a Path, ProblemFile)> {
    let mut stale = Vec::new();
    for path in paths {
        let problem: ProblemFile = read_json(path)?;
        if problem.src_path.as_ref().is_some_and(|written| is_same_file(Path::new(written), source)) {
            return Ok((path, problem));
        }
        stale.push((path.as_path(), problem));
    }

    let (first_path, first) = stale.remove(0);
    if let Some((other, _)) = stale.iter().find(|(_, other)| other.tests != first.tests) {
        bail!(
            "{} and {} both hold tests of {}, from places where its folder has been; delete the one that is out of date",
            shown(first_path),
            shown(other),
            shown(source)
        );
    }
    Ok((first_path, first))
}

fn is_same_file(written: &Path, source: &Path) -> bool {
    written.is_absolute()
        && files::real(written).is_ok_and(|real| files::real(source).is_ok_and(|own| own == real))
}

/// The checker's path may be from another machine. If it lay in the source's folder, it has moved along with that.
fn checker(problem: &ProblemFile, file: &Path, source: &Path, home: &Path) -> Result<Option<Checker>> {
    let Some(written) = problem.custom_checker_path.as_deref().map(str::trim).filter(|path| !path.is_empty())
    else {
        return Ok(None);
    };
    let with_slashes = |path: &str| PathBuf::from(path.replace('\\', "/"));
    let old_source = with_slashes(problem.src_path.as_deref().unwrap_or_default());
    let old_path = with_slashes(written);
    let folder = files::parent(source);

    let moved = old_path.strip_prefix(files::parent(&old_source)).ok().map(|inside| folder.join(inside));
    let mut places = moved.into_iter().chain([folder.join(written)]);
    let Some(path) = places.find(|path| path.is_file()) else {
        bail!("{}: its checker {written} is missing; correct `customCheckerPath` there", shown(file));
    };
    let source = Source { language: Some(LanguageKind::Python.name().into()), ..programs::tool(&path, home) };
    Ok(Some(Checker { source, protocol: Protocol::InputOutput }))
}
