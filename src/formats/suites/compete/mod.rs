//! cargo-compete, which keeps a suite in YAML for each binary of a Cargo package.

mod manifest;
mod shell_checker;
mod suite_file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use fast_glob::glob_match;

use super::{ATCODER_MEMORY, Suite, SuiteTest, TextFile, paired};
use crate::cache::Cache;
use crate::config::values::Time;
use crate::files::{self, shown};
use crate::model::site::Site;
use crate::walk;
pub use manifest::{Binary, binaries};
use suite_file::{Extension, ExtensionKind, Match, SuiteFile, SuiteKind};

const TOOL: &str = "compete";

pub fn read(cache: &Cache, binary: &Binary) -> Result<Suite> {
    let path = &binary.suite;
    let file = SuiteFile::read(path)?;
    let mut suite = Suite::of_file(path);
    suite.url = Some(binary.url.clone());
    suite.limits.time_limit = file.timelimit.map(|limit| Time(limit.0));
    suite.usual_memory_limit = (Site::of_url(&binary.url) == Some(Site::AtCoder)).then_some(ATCODER_MEMORY);
    match file.kind {
        SuiteKind::Batch => {}
        SuiteKind::Interactive => suite.is_interactive = true,
        SuiteKind::Unsubmittable => {
            suite.warnings.push(format!("{} says that it takes no solutions", shown(path)))
        }
    }

    // Each test comes with its own time limit and its own `match`, where it has those.
    let mut stated = Vec::new();
    for (number, case) in &file.cases.0 {
        let name = case.name.clone().unwrap_or_else(|| number.to_string());
        let test = TextFile { tool: TOOL, path, cache }.test(name, &case.input, case.out.as_deref())?;
        stated.push((test, case.timelimit, case.matching.as_ref()));
    }
    for extension in &file.extend {
        let tests = extension_tests(extension, binary, &mut suite)?.into_iter();
        stated.extend(tests.map(|test| (test, extension.timelimit, extension.matching.as_ref())));
    }

    let in_effect: Vec<_> = stated.iter().map(|(.., own)| own.or(file.matching.as_ref())).collect();
    let first = in_effect.first().copied().unwrap_or(file.matching.as_ref());
    let has_checker = in_effect.iter().any(|matching| matches!(matching, Some(Match::Checker { .. })));
    if has_checker && in_effect.iter().any(|matching| *matching != first) {
        bail!("{}: a `Checker` must be the `match` of all its cases, or of none", shown(path));
    }
    if let Some(Match::Checker { cmd, .. }) = first {
        suite.checker = Some(shell_checker::of(cache, cmd, &binary.package)?);
        suite.checker_reads = shell_checker::reads(cmd, &binary.package);
    }
    suite.comparison = file.matching.as_ref().and_then(Match::comparison);
    for (mut stored, time_limit, matching) in stated {
        stored.test.time_limit = time_limit.map(|limit| limit.0);
        suite.tests.push(SuiteTest { comparison: matching.and_then(Match::comparison), ..stored });
    }
    Ok(suite)
}

fn extension_tests(extension: &Extension, binary: &Binary, suite: &mut Suite) -> Result<Vec<SuiteTest>> {
    let (folder, inputs, answers) = match extension {
        Extension { kind: ExtensionKind::SystemTestCases, problem, .. } => {
            let Some(folder) =
                system_tests(problem.as_ref().unwrap_or(&binary.url)).filter(|path| path.is_dir())
            else {
                bail!(
                    "the system tests that {} names are not downloaded; run `cargo compete test` once, or remove `SystemTestCases` there to do without them",
                    shown(&binary.suite)
                );
            };
            (folder, "/in/*.txt", "/out/*.txt")
        }
        Extension { path: Some(path), input: Some(inputs), out: Some(answers), .. } => {
            (files::absolute(&files::parent(&binary.suite).join(path))?, inputs.as_str(), answers.as_str())
        }
        _ => bail!("{}: under `extend`, a `Text` needs `path`, `in` and `out`", shown(&binary.suite)),
    };

    // Every new suite names a folder, which is only made once there are such tests.
    let paths = walk::files_below(&folder)?;
    let mut tests = paired(TOOL, by_stem(&paths, &folder, inputs)?, by_stem(&paths, &folder, answers)?)?;
    tests.sort_by(|a, b| alphanumeric_sort::compare_str(&a.test.name, &b.test.name));
    suite.read_from.push(folder);
    Ok(tests)
}

/// A glob is read as in `.gitignore`: one with a slash starts at the folder, any other fits at any depth.
fn by_stem<'a>(paths: &'a [PathBuf], folder: &Path, glob: &str) -> Result<BTreeMap<&'a str, &'a PathBuf>> {
    let glob = if glob.contains('/') { glob.trim_start_matches('/').into() } else { format!("**/{glob}") };
    let mut found = BTreeMap::new();
    for path in paths {
        if files::relative(path, folder).is_some_and(|relative| glob_match(&glob, relative))
            && let Some(first) = found.insert(files::stem(path), path)
        {
            bail!("{} and {} would be one test; rename one", shown(first), shown(path));
        }
    }
    Ok(found)
}

/// Where cargo-compete keeps what it has downloaded.
fn system_tests(url: &str) -> Option<PathBuf> {
    let address = url.split_once("://")?.1.split(['?', '#']).next()?.trim_end_matches('/');
    let downloads = dirs::cache_dir()?.join("cargo-compete/system-test-cases");
    files::stays_below(address).then(|| downloads.join(address))
}
