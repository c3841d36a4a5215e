//! The ICPC/Kattis problem package: legacy, 2023-07-draft and 2025-09, with DOMjudge's additions.

mod data;
mod submissions;
mod yaml;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::programs;
use super::reader::{Format, Kind, Location, Surroundings};
use crate::files::{self, shown};
use crate::model::limits::DerivedLimit;
use crate::model::policies::{Answers, Policies};
use crate::model::task::{Checker, Protocol, Task};
use crate::model::{Limits, Problem, Source, Validator};
use crate::units::{MIB, duration_from_seconds};
use crate::walk;
use yaml::Yaml;

pub const FORMAT: Format = Format { kind: Kind::Package, is_at, read, solutions_folder: "submissions" };

/// Keys that are honoured, or that say nothing about judging.
const KNOWN_KEYS: &str = "problem_format_version type name uuid version credits author source source_url license \
    rights_owner embargo_until embargo-until keywords limits validation validator_flags grading scoring constants \
    allow_file_writing";
const KNOWN_LIMITS: &str = "memory output time_limit time_multiplier time_safety_margin time_multipliers time_resolution validation_passes";

/// What `problem.yaml` says that the other parts of the reader need.
struct Package {
    folder: PathBuf,
    /// 2023-07-draft or later.
    modern: bool,
    has_points: bool,
    custom_score: bool,
    minimise: bool,
    validator_flags: Vec<String>,
    constants: Arc<Vec<(String, String)>>,
}

impl Package {
    fn program(&self, path: &Path) -> Source {
        Source { constants: self.constants.clone(), ..programs::tool(path, &self.folder) }
    }

    /// The programs in the first of these folders that has any.
    fn programs(&self, folders: &[&str]) -> Result<Vec<Source>> {
        for name in folders {
            let found = entries(&self.folder.join(name))?;
            let is_program = |path: &&PathBuf| !["h", "hpp", "md", "txt"].contains(&files::extension(path));
            if !found.is_empty() {
                return Ok(found.iter().filter(is_program).map(|path| self.program(path)).collect());
            }
        }
        Ok(Vec::new())
    }
}

/// A folder's entries in the format's own order, which is not the natural one.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = walk::children(folder)?;
    paths.retain(|path| !files::name(path).starts_with('-'));
    paths.sort();
    Ok(paths)
}

fn is_at(folder: &Path) -> bool {
    ["problem.yaml", "domjudge-problem.ini", "data/secret"].iter().any(|name| folder.join(name).exists())
}

fn read(_: &Surroundings, location: &Location) -> Result<Problem> {
    let policies = Policies { answers: Answers::CheckerHints, ..Policies::package() };
    let mut problem = Problem::new(&location.id, &location.folder, "icpc", policies);
    fill_in(location, &mut problem)?;
    Ok(problem)
}

fn fill_in(location: &Location, problem: &mut Problem) -> Result<()> {
    let yaml = Yaml::read(&location.folder.join("problem.yaml"), &[])?;
    let modern = match yaml.get("problem_format_version").text().as_deref() {
        None | Some("legacy" | "legacy-icpc") => false,
        Some("2023-07" | "2023-07-draft" | "2025-09" | "2025-09-draft") => true,
        Some(other) => bail!("{}: the format version {other} is not supported", yaml.place()),
    };
    let kinds = [yaml.get("type").words()?, yaml.get("validation").words()?].concat();
    let known_kinds = ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
    if let Some(kind) = kinds.iter().find(|kind| !known_kinds.contains(&kind.as_str())) {
        bail!("{}: problems of the kind `{kind}` are not supported", yaml.place());
    }
    let is = |kind: &str| kinds.iter().any(|given| given == kind);
    let objective = yaml.get("grading").or(yaml.get("scoring")).get("objective").text();
    let package = Package {
        folder: location.folder.clone(),
        modern,
        has_points: is("scoring"),
        custom_score: is("score"),
        minimise: objective.as_deref() == Some("min"),
        validator_flags: yaml.get("validator_flags").words()?,
        constants: Arc::new(constants(&yaml.get("constants"))),
    };
    let name = yaml.get("name");
    problem.description.title =
        name.get("en").text().or(name.text()).or_else(|| name.entries().first()?.1.text());
    problem.description.origin = yaml.get("source").text().or(yaml.get("source").get("name").text());
    problem.description.statement.extend(statement(&location.folder)?);
    problem
        .warnings
        .extend(yaml.unknown_keys(KNOWN_KEYS).chain(yaml.get("limits").unknown_keys(KNOWN_LIMITS)));
    if location.folder.join("static_validator").exists() {
        problem.warnings.push("static_validator/ is not supported, and is not run".into());
    }

    let validators = output_validators(&package, modern || is("custom"))?;
    if validators.is_empty() && ["custom", "interactive", "multi-pass"].into_iter().any(is) {
        bail!("{} asks for an output validator, but the package has none", yaml.place());
    }
    let mut tools = validators.into_iter().map(|source| Checker { source, protocol: Protocol::Kattis });
    if is("interactive")
        && let Some(interactor) = tools.next()
    {
        problem.task = Task::Interactive(interactor);
        if tools.next().is_some() {
            bail!("{}: an interactive problem must have just one output validator", yaml.place());
        }
    }
    problem.checkers.extend(tools);
    if is("multi-pass") {
        problem.most_passes =
            Some(yaml.get("limits").get("validation_passes").number()?.unwrap_or(2.0) as u32);
    }
    let validators = package.programs(&["input_validators", "input_format_validators"])?;
    problem.authoring.validators =
        validators.into_iter().map(|source| Validator { source, valid: &[42] }).collect();
    read_limits(&yaml.get("limits"), &package, problem)?;
    data::read(&package, problem)?;
    submissions::read(location, &package, problem)
}

fn constants(table: &Yaml) -> Vec<(String, String)> {
    let mut constants = Vec::new();
    for (name, value) in table.entries() {
        let plain = value.text().or(value.get("value").text());
        constants.extend(
            plain
                .into_iter()
                .flat_map(|text| [(name.clone(), text.clone()), (format!("{name}.value"), text)]),
        );
        constants.extend(
            value
                .entries()
                .into_iter()
                .filter_map(|(variant, text)| Some((format!("{name}.{variant}"), text.text()?))),
        );
    }
    constants
}

fn statement(folder: &Path) -> Result<Option<PathBuf>> {
    let mut paths =
        [entries(&folder.join("statement"))?, entries(&folder.join("problem_statement"))?, entries(folder)?]
            .concat();
    let kind =
        |path: &Path| ["md", "tex", "txt", "pdf"].iter().position(|ending| *ending == files::extension(path));
    paths.retain(|path| files::name(path).starts_with("problem.") && kind(path).is_some());
    Ok(paths.into_iter().min_by_key(|path| {
        (files::extension(path) == "pdf", !files::name(path).contains(".en."), kind(path))
    }))
}

fn output_validators(package: &Package, wanted: bool) -> Result<Vec<Source>> {
    let single = package.folder.join("output_validator");
    Ok(match &entries(&single)?[..] {
        _ if !wanted => Vec::new(),
        [] => package.programs(&["output_validators"])?,
        // Packages of the draft's era keep the program one folder deeper.
        [only] if only.is_dir() => vec![package.program(only)],
        _ => vec![package.program(&single)],
    })
}

fn read_limits(limits: &Yaml, package: &Package, problem: &mut Problem) -> Result<()> {
    let mebibytes = |key, default| {
        Ok::<_, anyhow::Error>((limits.get(key).positive()?.unwrap_or(default) * MIB as f64) as u64)
    };
    problem.limits = Limits {
        memory: mebibytes("memory", 2048.0)?,
        output: mebibytes("output", 8.0)?,
        ..Limits::default()
    };
    let seconds =
        |number: f64, place: &str| duration_from_seconds(number).map_err(|cause| anyhow!("{place}: {cause}"));
    let mut stated: Vec<(Duration, String)> = Vec::new();
    if let Some(number) = limits.get("time_limit").positive()? {
        stated.push((seconds(number, &limits.place())?, limits.place()));
    }
    for (text, place) in domjudge_time_limits(package, problem)? {
        let number = text.parse().map_err(|_| anyhow!("{place}: \"{text}\" is not a number of seconds"))?;
        stated.push((seconds(number, &place)?, place));
    }
    if let Some(pair) = stated.windows(2).find(|pair| pair[0].0 != pair[1].0) {
        bail!("{} and {} give different time limits", pair[0].1, pair[1].1);
    }
    match stated.first() {
        Some((limit, _)) => problem.limits.time = *limit,
        None => {
            let multiplier =
                limits.get("time_multipliers").get("ac_to_time_limit").or(limits.get("time_multiplier"));
            let multiplier = multiplier.positive()?.unwrap_or(if package.modern { 2.0 } else { 5.0 });
            let step = seconds(limits.get("time_resolution").positive()?.unwrap_or(1.0), &limits.place())?;
            problem.derived_limit = Some(DerivedLimit { multiplier, step });
        }
    }
    Ok(())
}

/// Each limit that DOMjudge's files give, with the file. Also takes the name from there.
fn domjudge_time_limits(package: &Package, problem: &mut Problem) -> Result<Vec<(String, String)>> {
    let mut limits = Vec::new();
    let [plain, ini] = [".timelimit", "domjudge-problem.ini"].map(|name| package.folder.join(name));
    if plain.exists() {
        limits.push((files::read_text(&plain)?.trim().into(), shown(&plain)));
    }
    let text = if ini.exists() { files::read_text(&ini)? } else { String::new() };
    for (key, value) in text.lines().filter_map(|line| line.split_once('=')) {
        let value = value.trim().trim_matches(['"', '\'']).to_owned();
        match key.trim() {
            _ if value.is_empty() => {}
            "timelimit" => limits.push((value, shown(&ini))),
            "name" => _ = problem.description.title.get_or_insert(value),
            key @ ("special_run" | "special_compare") if problem.compares_outputs() => {
                bail!("{}: `{key}` names a program on a DOMjudge server, which is not supported", shown(&ini))
            }
            _ => {}
        }
    }
    Ok(limits)
}
