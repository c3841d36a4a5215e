//! The limits of an ICPC package, from `problem.yaml` and from DOMjudge's files.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::package::Package;
use super::yaml::Yaml;
use crate::files::{self, shown};
use crate::model::Problem;
use crate::model::limits::DerivedLimit;
use crate::units::{MIB, duration_from_seconds};

/// The keys under `limits` that are honoured, or that say nothing about judging.
pub const KNOWN_KEYS: &str = "memory output time_limit time_multiplier time_safety_margin time_multipliers \
    time_resolution validation_passes validation_time";

pub fn read(limits: &Yaml, package: &Package, problem: &mut Problem) -> Result<()> {
    problem.limits.memory = mebibytes(&limits.get("memory"), 2048.0)?;
    problem.limits.output = mebibytes(&limits.get("output"), 8.0)?;

    // This time is a guarantee and not a limit, so a system may allow more.
    let validation_time = limits.get("validation_time");
    if let Some(number) = validation_time.positive()? {
        let time = &mut problem.policies.least_tool_time;
        *time = seconds(number, validation_time.file())?.max(*time);
    }

    match stated_time_limit(limits, package, problem)? {
        Some(limit) => problem.limits.time = limit,
        None => problem.derived_limit = Some(derived_limit(limits, package)?),
    }
    Ok(())
}

fn mebibytes(value: &Yaml, default: f64) -> Result<u64> {
    let count = value.positive()?.unwrap_or(default);
    Ok((count * MIB as f64) as u64)
}

fn seconds(number: f64, file: &str) -> Result<Duration> {
    duration_from_seconds(number).map_err(|cause| anyhow!("{file}: {cause}"))
}

/// Up to three files may give the limit, and must agree.
fn stated_time_limit(limits: &Yaml, package: &Package, problem: &mut Problem) -> Result<Option<Duration>> {
    let mut stated = Vec::new();
    if let Some(number) = limits.get("time_limit").positive()? {
        stated.push((seconds(number, limits.file())?, limits.file().to_owned()));
    }
    for (text, file) in read_domjudge_files(package, problem)? {
        let number = text.parse().map_err(|_| anyhow!("{file}: \"{text}\" is not a number of seconds"))?;
        stated.push((seconds(number, &file)?, file));
    }
    if let Some([(_, first), (_, second)]) = stated.windows(2).find(|pair| pair[0].0 != pair[1].0) {
        bail!("{first} and {second} give different time limits");
    }
    Ok(stated.first().map(|(limit, _)| *limit))
}

fn derived_limit(limits: &Yaml, package: &Package) -> Result<DerivedLimit> {
    let stated = limits.get("time_multipliers").get("ac_to_time_limit").or(limits.get("time_multiplier"));
    let default = if package.is_modern { 2.0 } else { 5.0 };
    let multiplier = stated.positive()?.unwrap_or(default);

    let step = limits.get("time_resolution").positive()?.unwrap_or(1.0);
    Ok(DerivedLimit { multiplier, step: seconds(step, limits.file())? })
}

/// Returns each time limit that DOMjudge's files give, as text and with its file. An untitled problem gets their title.
fn read_domjudge_files(package: &Package, problem: &mut Problem) -> Result<Vec<(String, String)>> {
    let mut limits = Vec::new();
    let plain = package.folder.join(".timelimit");
    problem.read_from.push(plain.clone());
    if plain.exists() {
        limits.push((files::read_text(&plain)?.trim().into(), shown(&plain)));
    }

    let ini = package.folder.join("domjudge-problem.ini");
    if !ini.exists() {
        return Ok(limits);
    }
    for (key, value) in files::read_text(&ini)?.lines().filter_map(|line| line.split_once('=')) {
        let value = value.trim().trim_matches(['"', '\'']);
        if value.is_empty() {
            continue;
        }
        match key.trim() {
            "timelimit" => limits.push((value.into(), shown(&ini))),
            "name" if problem.description.title.is_none() => problem.description.title = Some(value.into()),
            key @ ("special_run" | "special_compare") if problem.compares_outputs() => {
                bail!("{}: `{key}` names a program on a DOMjudge server, which is not supported", shown(&ini))
            }
            _ => {}
        }
    }
    Ok(limits)
}
