//! Reading stored results, and joining a full set of shards into one report.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{SHARD_LIMIT, fingerprint};
use crate::files::{self, shown};
use crate::formats;
use crate::model::class::Class;
use crate::model::results::{ProblemInfo, Report, SCHEMA, Shard};
use crate::model::{ranking, stored};

/// An error names at most this many missing shards.
const NAMED_SHARDS: usize = 20;

struct ShardFile<'a> {
    path: &'a Path,
    shard: Shard,
    report: Report,
}

/// Joins a full set of shards. One plain result passes through, so that it can change format.
pub fn files(paths: &[PathBuf]) -> Result<Report> {
    let mut shards = BTreeMap::new();
    for path in paths {
        let mut report = read(path)?;
        match report.shard.take() {
            Some(shard) => add(&mut shards, ShardFile { path, shard, report })?,
            None if paths.len() == 1 => return Ok(report),
            None if report.runs.is_empty() && !report.errors.is_empty() => {
                bail!("{} holds only an error; run it again: {}", shown(path), report.errors[0].message)
            }
            None => bail!("{} is not a shard: it was run without --shard", shown(path)),
        }
    }
    refuse_gaps(&shards)?;
    refuse_unequal_machines(&shards)?;
    Ok(join(shards))
}

fn read(path: &Path) -> Result<Report> {
    let name = shown(path);
    // PowerShell's `>` writes UTF-16.
    let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(files::open_stream(path)?);
    let mut report: Report = match serde_json::from_reader(BufReader::new(text)) {
        Ok(report) => report,
        Err(error) if error.is_eof() => bail!("{name} is cut short; run that shard again"),
        Err(error) => bail!("{name} is not a result of `judge run --format json`: {error}"),
    };
    if report.schema > SCHEMA {
        bail!("{name} has schema {}, which is newer than this judge reads", report.schema);
    }
    if report.class.as_ref().is_some_and(|class| !class.is_whole()) {
        bail!("{name} is damaged: a student lacks a problem; grade the class again");
    }
    stored::fill_in_runs(&mut report, formats::short_name);
    Ok(report)
}

impl ShardFile<'_> {
    fn name(&self) -> String {
        format!("{} (shard {}/{})", shown(self.path), self.shard.index, self.shard.count)
    }
}

fn add<'a>(shards: &mut BTreeMap<usize, ShardFile<'a>>, file: ShardFile<'a>) -> Result<()> {
    let (name, shard) = (file.name(), &file.shard);
    let lacks_runs = file.report.errors.is_empty() && shard.positions.len() != file.report.runs.len();
    if !(1..=shard.count).contains(&shard.index) || shard.count > SHARD_LIMIT || lacks_runs {
        bail!("{name} is damaged or cut short; run that shard again");
    }
    if let Some(other) = shards.values().next() {
        if other.shard.count != shard.count {
            bail!("{name} does not match {}: it was run with another number of shards", other.name());
        }
        if other.shard.fingerprint != shard.fingerprint {
            bail!("{name} does not match {}: {}", other.name(), difference(shard, &other.shard));
        }
    }
    if let Some(other) = shards.insert(shard.index, file) {
        bail!("{name} is repeated: {} is the same shard", shown(other.path));
    }
    Ok(())
}

fn difference(one: &Shard, other: &Shard) -> String {
    if one.parts.get(fingerprint::VERSION) != other.parts.get(fingerprint::VERSION) {
        return "it was run with another version of judge; run all the shards with one version".into();
    }
    if one.parts.is_empty() {
        return "it was run with other problems, tests, solutions or settings".into();
    }
    let names = one.parts.keys().chain(other.parts.keys());
    let differing: BTreeSet<_> =
        names.filter(|name| one.parts.get(*name) != other.parts.get(*name)).collect();
    let differing: Vec<_> = differing.into_iter().map(String::as_str).collect();
    format!("they differ in {}; run both with the same files, settings and arguments", differing.join(", "))
}

/// Equal programs must earn equal marks, whichever shard of a class they fall to.
fn refuse_unequal_machines(shards: &BTreeMap<usize, ShardFile>) -> Result<()> {
    let mut first_seen = HashMap::new();
    for file in shards.values().filter(|file| file.report.class.is_some()) {
        let versions = file.shard.versions.iter().map(|(language, version)| {
            (format!("the version of {language}"), version.clone(), "use the same on every machine")
        });
        // Limits that are scaled to each machine are meant to differ. The fingerprint holds what they are scaled from.
        let is_scaled =
            |id: &str| file.report.problems.iter().any(|it| it.id == id && it.time_factor.is_some());
        let have_run =
            file.report.runs.iter().filter(|run| run.slowest().is_some() && !is_scaled(&run.problem));
        let limits = have_run.map(|run| {
            let subject = format!("the time limit of {} for {}", run.problem, run.language);
            (subject, format!("{} ms", run.time_limit_ms), "use one `time_factor`, and give --time-limit")
        });
        for (subject, value, remedy) in versions.chain(limits) {
            let (other, its_value) = first_seen.entry(subject.clone()).or_insert((file, value.clone()));
            if *its_value != value {
                bail!(
                    "{} does not match {}: {subject} is {value} in one, and {its_value} in the other; {remedy}",
                    file.name(),
                    other.name()
                );
            }
        }
    }
    Ok(())
}

fn refuse_gaps(shards: &BTreeMap<usize, ShardFile>) -> Result<()> {
    let count = shards.values().next().map_or(0, |file| file.shard.count);
    let missing: Vec<_> = (1..=count)
        .filter(|index| !shards.contains_key(index))
        .map(|index| format!("{index}/{count}"))
        .collect();
    let Some(first) = missing.first() else { return Ok(()) };
    let named = missing[..missing.len().min(NAMED_SHARDS)].join(", ");
    let more = if missing.len() > NAMED_SHARDS { ", and more" } else { "" };
    let command = if shards.values().any(|file| file.report.class.is_some()) { "grade" } else { "run" };
    bail!("missing shard {named}{more}; run `judge {command} --shard {first}` with the same arguments")
}

fn join(shards: BTreeMap<usize, ShardFile>) -> Report {
    let (mut runs, mut errors, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    let mut class = None;
    for ShardFile { shard, report, .. } in shards.into_values() {
        // Shards that match judged the same files, so the class is as fresh as the last of them.
        class = class.into_iter().chain(report.class).max_by_key(|class: &Class| class.graded_at);
        // A problem that could not be judged leaves gaps; the order of its neighbours then matters little.
        runs.extend(shard.positions.into_iter().zip(report.runs));
        errors.extend(report.errors);
        problems.extend(report.problems);
    }

    runs.sort_by_key(|(position, _)| *position);
    let mut first_run = HashMap::new();
    for (position, run) in &runs {
        first_run.entry(run.problem.clone()).or_insert(*position);
    }
    runs.sort_by_key(|(_, run)| first_run[&run.problem]);

    let mut seen = HashSet::new();
    errors.retain(|error| seen.insert(error.clone()));
    // Where the machines have had different factors, only each run's own limit can show them.
    let factors: HashMap<_, _> =
        problems.iter().map(|it: &ProblemInfo| (it.id.clone(), it.time_factor)).collect();
    let unequal: HashSet<_> =
        problems.iter().filter(|it| it.time_factor != factors[&it.id]).map(|it| it.id.clone()).collect();
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert(problem.id.clone()));
    for problem in problems.iter_mut().filter(|problem| unequal.contains(&problem.id)) {
        problem.time_factor = None;
    }
    problems.sort_by_key(|problem| first_run.get(&problem.id).copied());

    // One shard may have beaten the bests of another.
    let mut runs: Vec<_> = runs.into_iter().map(|(_, run)| run).collect();
    for problem in &problems {
        if let Some(objective) = problem.objective {
            ranking::rate(objective, &problem.id, &mut runs);
        }
    }
    Report { class, ..Report::new(runs, errors, problems) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_of_two_versions_are_refused_as_such() {
        let shard = |part: &str, hash: &str| {
            crate::shards::Share { index: 1, count: 2 }.shard([(part.into(), hash.into())].into(), Vec::new())
        };
        for other in [shard(fingerprint::VERSION, "2"), shard("--lang", "1")] {
            assert!(difference(&shard(fingerprint::VERSION, "1"), &other).contains("another version"));
        }
    }
}
