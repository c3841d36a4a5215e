//! `--write`: storing a proposed limit, if it is known to fit all that it will apply to, and the run that it rests on.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use toml_edit::{Item, Table};

use super::STRETCH;
use super::assess::Contender;
use super::measure::{Caveat, SolutionTimes};
use crate::config::problem_file::TIMED_FORMAT;
use crate::config::toml_file;
use crate::config::values::Time;
use crate::engine::Prepared;
use crate::engine::speed::Yardstick;
use crate::files::{self, shown};
use crate::formats::native;
use crate::formats::solutions::is_helper;
use crate::model::verdict::Verdict;
use crate::model::{Solution, Source};
use crate::text::test_name;

const FAILURES: [Verdict; 4] = [Verdict::Tle, Verdict::Wa, Verdict::Re, Verdict::Mle];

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
            let test = test_name(test);
            bail!(
                "its limit is not written, since {} gets {verdict} on {test}, and so was not timed on every test; mend that first",
                times.solution
            );
        }
    }
    let limit = Time(Duration::from_millis(milliseconds));
    let timed = timed_table(prepared, measured, replaced)?.map_or(Item::None, Item::Table);
    toml_file::set_items(&path, &[("time_limit", toml_edit::value(limit.to_string())), ("timed", timed)])?;
    Ok(path)
}

/// Describes the slowest run that must pass. It is timed anew, in the very way in which another machine will time it.
fn timed_table(
    prepared: &Prepared,
    measured: &[SolutionTimes],
    replaced: &[Solution],
) -> Result<Option<Table>> {
    let problem = prepared.problem();
    let runs = prepared.submissions().iter().zip(measured).filter_map(|(submission, times)| {
        let pass = Contender::all_of(times).find(|it| it.should_pass)?;
        let test = problem.tests.iter().position(|test| test.name == pass.timing.test)?;
        let may_fail = FAILURES.iter().any(|&verdict| submission.solution.expectation.permits(test, verdict));
        (!may_fail).then_some((&submission.solution.source, &problem.tests[test], pass))
    });
    let Some((source, test, pass)) = runs.max_by(|a, b| a.2.multiple().total_cmp(&b.2.multiple())) else {
        return Ok(None);
    };

    // What the command line has changed about the solution will not be known then.
    let source = Source { defines: Default::default(), language: None, ..source.clone() };
    let (fingerprint, time_ms) = prepared.session().pool.with_worker(|worker| {
        let yardstick = Yardstick::new(prepared, &mut worker.tools, &source, test)?;
        let time_ms = yardstick.time_ms(worker, pass.limit_ms * f64::from(STRETCH + 1), 0.0)?;
        anyhow::Ok((yardstick.fingerprint, time_ms))
    })?;
    let time_ms = time_ms
        .with_context(|| format!("its limit is not written, since the time of {} is unsteady", pass.name))?;
    // The limit is proposed without this machine's factor, so the time that goes with it must be too.
    let cpu_ms = time_ms / prepared.time_factor();

    let others = problem.solutions.iter().chain(replaced).map(|solution| solution.source.path.as_path());
    let mut table = Table::new();
    table["format"] = toml_edit::value(TIMED_FORMAT);
    table["solution"] = toml_edit::value(telling_end(&source.path, &others.collect::<Vec<_>>()));
    table["test"] = toml_edit::value(&test.name);
    table["cpu_ms"] = if cpu_ms < 10.0 {
        toml_edit::value((cpu_ms * 10.0).round() / 10.0)
    } else {
        toml_edit::value(cpu_ms.round() as i64)
    };
    table["fingerprint"] = toml_edit::value(fingerprint);
    Ok(Some(table))
}

/// The shortest end of a path with which none of the others ends.
fn telling_end(path: &Path, others: &[&Path]) -> String {
    let mut ends = path.ancestors().skip(1).filter_map(|folder| files::relative(path, folder));
    let is_telling = |end: &String| others.iter().all(|other| *other == path || !other.ends_with(end));
    ends.find(is_telling).unwrap_or_else(|| shown(path))
}

/// A solution that must be in time on some test, but was left out or could not be built.
fn unmeasured<'a>(prepared: &'a Prepared, replaced: &'a [Solution]) -> Option<&'a Solution> {
    let problem = prepared.problem();
    let was_timed = |solution: &Solution| {
        let mut timed = prepared.submissions().iter().filter(|submission| submission.build.is_ok());
        timed.any(|submission| submission.solution.label == solution.label)
    };
    let must_pass_some = |solution: &Solution| {
        let may_fail = |test| FAILURES.iter().any(|&verdict| solution.expectation.permits(test, verdict));
        !solution.expectation.permits_compile_error() && !(0..problem.tests.len()).all(may_fail)
    };
    // Beside a lone source lie its generator and its brute force, which nobody holds to the limit.
    let own = replaced
        .iter()
        .filter(|solution| !(problem.holds(&solution.source) && is_helper(&solution.source.path)));
    problem.solutions.iter().chain(own).find(|solution| must_pass_some(solution) && !was_timed(solution))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solution_is_named_by_as_much_of_its_path_as_tells_it_from_the_others() {
        let paths = ["/w/p/a.rs", "/w/p/fast/src/main.rs", "/w/p/slow/src/main.rs"].map(Path::new);
        assert_eq!(
            paths.map(|path| telling_end(path, &paths)),
            ["a.rs", "fast/src/main.rs", "slow/src/main.rs"]
        );
    }
}
