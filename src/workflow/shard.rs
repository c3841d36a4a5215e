//! Splitting a run over machines, and joining the results again.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};

use super::prepare::{Ready, Selection};
use crate::cache::Key;
use crate::files::{self, shown};
use crate::model::results::{Report, SCHEMA, Shard};
use crate::session::Session;
use crate::walk;

const SHARD_LIMIT: usize = 100_000;

#[derive(Clone, Copy, Debug)]
pub struct Share {
    /// From 1.
    pub index: usize,
    pub count: usize,
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= SHARD_LIMIT => {
                Ok(Self { index, count })
            }
            _ => Err(format!("write K/N, with K from 1 to N and N at most {SHARD_LIMIT}")),
        }
    }
}

fn add_source(key: &mut Key, path: &Path) -> Result<()> {
    let is_written_by_cargo =
        |file: &PathBuf| files::name(file) == "Cargo.lock" || file.starts_with(path.join("target"));
    let paths = if path.is_dir() { walk::files_below(path)? } else { vec![path.into()] };
    // An unreadable source is reported by the shard that has to judge it.
    paths.iter().filter(|file| !is_written_by_cargo(file)).for_each(|file| _ = key.add_content(file));
    Ok(())
}

/// Covers what decides verdicts and is the same on every machine: no path, date or time factor.
fn fingerprint(session: &Session, problems: &[Ready], selection: &Selection) -> Result<String> {
    let mut key = Key::default();
    key.add([u8::from(selection.checked), u8::from(session.builder.untrusted)]).add_all(&selection.language);
    session
        .settings()
        .languages
        .all()
        .for_each(|language| _ = key.add_all(language.compile.iter().skip(1).chain(&language.flags)));
    for Ready { problem, tests, solutions, .. } in problems {
        key.add(&problem.id)
            .add(format!("{:?} {:?} {:?}", problem.limits, problem.derived_limit, problem.groups));
        for test in tests.iter().map(|&test| &problem.tests[test]) {
            key.add(&test.name)
                .add(format!("{:?}", test.options.comparison))
                .add_all(test.recipe.iter().flat_map(|recipe| &recipe.args));
            test.input.iter().chain(&test.answer).try_for_each(|path| add_source(&mut key, path))?;
        }
        problem
            .judging_tools()
            .into_iter()
            .map(|(_, source)| source)
            .chain(&problem.authoring.generator)
            .try_for_each(|source| add_source(&mut key, &source.path))?;
        for solution in solutions.iter().map(|&solution| &problem.solutions[solution]) {
            add_source(key.add(&solution.label), &solution.source.path)?;
        }
    }
    Ok(key.name())
}

/// Deals the (problem, solution) pairs out in turn, and keeps this shard's.
pub fn keep_share(
    session: &Session,
    problems: &mut Vec<Ready>,
    share: Share,
    selection: &Selection,
) -> Result<Shard> {
    let fingerprint = fingerprint(session, problems, selection)?;
    let (mut places, mut positions) = (0.., Vec::new());
    for ready in problems.iter_mut() {
        ready.solutions.retain(|_| {
            let place = places.next().filter(|place| place % share.count + 1 == share.index);
            positions.extend(place);
            place.is_some()
        });
    }
    problems.retain(|ready| !ready.solutions.is_empty());
    Ok(Shard { index: share.index, count: share.count, fingerprint, positions })
}

fn read(path: &Path) -> Result<Report> {
    let name = shown(path);
    let report: Report =
        serde_json::from_reader(std::io::BufReader::new(files::open(path)?)).map_err(|error| match error
            .is_eof()
        {
            true => anyhow!("{name} is cut short; run that shard again"),
            false => anyhow!("{name} is not a result of `judge run --format json`: {error}"),
        })?;
    if report.schema > SCHEMA {
        bail!("{name} has schema {}, which is newer than this judge reads", report.schema);
    }
    Ok(report)
}

/// Joins a full set of shards. One plain result passes through, so that it can change format.
pub fn merge(paths: &[PathBuf]) -> Result<Report> {
    let mut shards = BTreeMap::<usize, (&Path, Shard, Report)>::new();
    for path in paths {
        let mut report = read(path)?;
        let Some(shard) = report.shard.take() else {
            return (paths.len() == 1)
                .then_some(report)
                .with_context(|| format!("{} is not a shard: it was run without --shard", shown(path)));
        };
        let name = format!("{} (shard {}/{})", shown(path), shard.index, shard.count);
        if !(1..=shard.count).contains(&shard.index)
            || shard.count > SHARD_LIMIT
            || report.errors.is_empty() && shard.positions.len() != report.runs.len()
        {
            bail!("{name} is damaged or cut short; run that shard again");
        }
        if let Some((other_path, other, _)) = shards
            .values()
            .next()
            .filter(|(_, other, _)| (other.count, &other.fingerprint) != (shard.count, &shard.fingerprint))
        {
            let what = if other.count == shard.count {
                "other problems, tests, solutions or settings"
            } else {
                "another number of shards"
            };
            bail!(
                "{name} does not match {} (shard {}/{}): it was run with {what}",
                shown(other_path),
                other.index,
                other.count
            );
        }
        if let Some((other_path, ..)) = shards.insert(shard.index, (path, shard, report)) {
            bail!("{name} is repeated: {} is the same shard", shown(other_path));
        }
    }
    let count = shards.values().next().map_or(0, |(_, shard, _)| shard.count);
    let missing: Vec<_> = (1..=count)
        .filter(|index| !shards.contains_key(index))
        .map(|index| format!("{index}/{count}"))
        .collect();
    if !missing.is_empty() {
        let more = if missing.len() > 20 { ", and more" } else { "" };
        bail!(
            "missing shard {}{more}; run `judge run --shard {}` with the same arguments",
            missing[..missing.len().min(20)].join(", "),
            missing[0]
        );
    }
    let (mut runs, mut errors, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    for (_, shard, report) in shards.into_values() {
        // A problem that could not be judged leaves gaps; the order of its neighbours then matters little.
        runs.extend(shard.positions.into_iter().zip(report.runs));
        errors.extend(report.errors);
        problems.extend(report.problems);
    }
    runs.sort_by_key(|(position, _)| *position);
    let mut first_run = BTreeMap::new();
    runs.iter().for_each(|(position, run)| _ = first_run.entry(run.problem.clone()).or_insert(*position));
    runs.sort_by_key(|(_, run)| first_run[&run.problem]);
    let (mut seen_errors, mut seen_problems) = (HashSet::new(), HashSet::new());
    errors.retain(|error| seen_errors.insert(error.clone()));
    problems.retain(|problem| seen_problems.insert(problem.id.clone()));
    problems.sort_by_key(|problem| first_run.get(&problem.id).copied());
    Ok(Report::new(runs.into_iter().map(|(_, run)| run).collect(), errors, problems))
}
