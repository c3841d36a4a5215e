//! `--write`: storing a proposed limit, if it is known to fit all that it will apply to.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::measure::{Caveat, SolutionTimes};
use crate::config::values::Time;
use crate::encoding;
use crate::engine::Prepared;
use crate::files::{self, shown};
use crate::formats::native;
use crate::formats::solutions::is_helper;
use crate::model::Solution;
use crate::model::verdict::Verdict;

/// `replaced` are the problem's own solutions that others were named in place of.
pub fn limit(
    prepared: &Prepared,
    milliseconds: u64,
    measured: &[SolutionTimes],
    replaced: &[Solution],
    all: &[Prepared],
) -> Result<PathBuf> {
    let problem = prepared.problem();
    let Some(path) = native::settings_file(problem) else {
        bail!("--write never changes a package in another format");
    };
    let mut others = all.iter().map(Prepared::problem).filter(|other| other.id != problem.id);
    if let Some(other) = others.find(|other| other.own_folder() == problem.own_folder()) {
        bail!(
            "its limit is not written: {} would set that of {} too; give each a folder of its own",
            shown(&path),
            other.id
        );
    }

    if let Some(solution) = unmeasured(prepared, replaced) {
        bail!(
            "its limit is not written, since it would apply to {}, which was not timed; time that too, or set `time_limit` in {} yourself",
            solution.label,
            shown(&path)
        );
    }
    // After an unexpected failure, a solution's later tests and the groups that need that one are not run.
    for times in measured {
        if let Caveat::Unexpected { verdict, test } = &times.caveat {
            bail!(
                "its limit is not written, since {} gets {verdict} on {test}, and so was not timed on every test; mend that first",
                times.solution
            );
        }
    }
    write(path, milliseconds)
}

/// A solution that must be in time on some test, but was left out or could not be built.
fn unmeasured<'a>(prepared: &'a Prepared, replaced: &'a [Solution]) -> Option<&'a Solution> {
    let problem = prepared.problem();
    let was_timed = |solution: &Solution| {
        let mut timed = prepared.submissions().iter().filter(|submission| submission.build.is_ok());
        timed.any(|submission| submission.solution.label == solution.label)
    };
    let must_pass_some = |solution: &Solution| {
        let may_fail = |test| {
            [Verdict::Tle, Verdict::Wa, Verdict::Re, Verdict::Mle]
                .iter()
                .any(|&verdict| solution.expectation.permits(test, verdict))
        };
        !solution.expectation.permits_compile_error() && !(0..problem.tests.len()).all(may_fail)
    };
    // Beside a lone source lie its generator and its brute force, which nobody holds to the limit.
    let own = replaced
        .iter()
        .filter(|solution| !(problem.holds(&solution.source) && is_helper(&solution.source.path)));
    problem.solutions.iter().chain(own).find(|solution| must_pass_some(solution) && !was_timed(solution))
}

/// Sets `time_limit`, and keeps all else in the file as it is.
fn write(path: PathBuf, milliseconds: u64) -> Result<PathBuf> {
    let _turn = files::take_turn(files::parent(&path))?;
    let saved = if path.exists() { files::read_bounded(&path, files::TEXT_LIMIT)? } else { Vec::new() };
    let newline = if saved.contains(&b'\r') { "\r\n" } else { "\n" };
    let text = String::from_utf8(encoding::clean(saved))
        .with_context(|| format!("{} is not UTF-8", shown(&path)))?;
    let mut document: toml_edit::DocumentMut = text.parse().with_context(|| shown(&path))?;

    let mut value = toml_edit::Value::from(Time(Duration::from_millis(milliseconds)).to_string());
    if let Some(old) = document.get("time_limit").and_then(toml_edit::Item::as_value) {
        *value.decor_mut() = old.decor().clone();
    }
    document["time_limit"] = value.into();
    files::replace(&path, document.to_string().replace('\n', newline).as_bytes())?;
    Ok(path)
}
