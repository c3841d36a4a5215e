//! Noticing that a package has recipes in place of its tests. BAPCtools follows those; we do not.

use anyhow::{Result, bail};

use super::package::Package;
use super::yaml::Yaml;
use crate::files::shown;
use crate::model::Problem;

pub const RECIPES: &str = "generators/generators.yaml";
/// A table with one of these gives a test its input.
const INPUT_KEYS: [&str; 4] = ["generate", "copy", "in", "input"];

/// Says how to make the tests. BAPCtools reads only the newest version of the format.
pub fn remedy(package: &Package) -> &'static str {
    if package.is_newest {
        "run `bt generate`, of BAPCtools, in the package's folder"
    } else {
        "run `bt upgrade` and then `bt generate`, of BAPCtools, in a copy of the package"
    }
}

/// Samples are not counted, as a recipe for one may give only what the statement shows.
pub fn look_for_unmade_tests(package: &Package, problem: &mut Problem) -> Result<()> {
    let path = problem.folder.join(RECIPES);
    let listed = match Yaml::read(&path, &[]) {
        Ok(recipes) => count_secret_tests(&recipes),
        Err(error) => {
            problem.missing_tests = Some(format!(
                "cannot tell whether all tests have been generated; mend {RECIPES}, or rename it to judge the tests that are there\n{error}"
            ));
            0
        }
    };

    let present = problem.tests.iter().filter(|test| !test.is_sample).count() as u64;
    if listed > present {
        let missing = format!(
            "tests are missing: data/secret has {present} of the {listed} in {}; {}",
            shown(&path),
            remedy(package)
        );
        if present == 0 {
            bail!("{missing}, or rename that file to judge the samples alone");
        }
        problem.missing_tests = Some(format!("{missing}, or rename that file to judge those alone"));
    } else if present == 0 && !problem.tests.is_empty() {
        problem.warn("data/secret has no tests, so only the samples are judged".into());
    }
    Ok(())
}

fn count_secret_tests(recipes: &Yaml) -> u64 {
    let secret = members(recipes).into_iter().find(|(name, _)| name == "secret");
    secret.map_or(0, |(_, folder)| count_in_folder(&folder))
}

/// `data` is a table of tests and folders, or a list of such tables.
fn members(folder: &Yaml) -> Vec<(String, Yaml)> {
    let data = folder.get("data");
    let mut members = data.entries();
    members.extend(data.items().iter().flat_map(Yaml::entries));
    members
}

fn count_in_folder(folder: &Yaml) -> u64 {
    let mut total = 0u64;
    for (_, member) in members(folder) {
        let count = if member.text().is_some() {
            1
        } else if INPUT_KEYS.iter().any(|key| member.get(key).is_set()) {
            repeats(&member.get("count")).unwrap_or(1)
        } else {
            count_in_folder(&member)
        };
        total = total.saturating_add(count);
    }
    total
}

/// `count` is a number, a list of indices, or a range of them such as `1..=5`.
fn repeats(count: &Yaml) -> Option<u64> {
    let Some(text) = count.text() else {
        return count.is_set().then(|| count.items().len() as u64);
    };
    let Some((first, last)) = text.split_once("..=") else { return text.parse().ok() };
    let (first, last) = (first.trim().parse::<i64>().ok()?, last.trim().parse::<i64>().ok()?);
    Some(last.abs_diff(first).saturating_add(1))
}
