//! Hashes of all that decides a verdict or a mark, which are equal on every machine that has the same files.
//!
//! Everything counts unless it is taken out here by name, so a new setting cannot be forgotten. A problem is hashed
//! by all the fields that serde gives, and the settings by every key of their files.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::cache::{Key, content_hash};
use crate::config::toml_file::TomlFile;
use crate::engine::Prepared;
use crate::engine::prepare::select::{Choice, Selection};
use crate::engine::session::Session;
use crate::model::policies::Storage;
use crate::model::{Form, Problem, Source, Test};
use crate::{files, walk};

/// Hashes, each by the name that a user knows its subject by.
pub type Parts = BTreeMap<String, String>;

/// The name of the part in which versions of judge differ if they hash or build programs differently.
pub const VERSION: &str = "the version of judge";
/// Raise this when a change to the model's types gives an unchanged problem another hash.
const FORMAT: u32 = 1;
/// An assignment's fingerprint starts with this many digits of the version's hash.
const VERSION_DIGITS: usize = 8;

/// These keys of judge.toml say where things are on one machine, or what `judge new` writes.
const LOCAL_KEYS: [&str; 9] = [
    "problems",
    "solutions",
    "include_paths",
    "readable",
    "jobs",
    "cache_limit",
    "language",
    "template",
    "trusted",
];

pub(super) fn hash(value: impl Serialize) -> String {
    Key::default().add(json!(value).to_string()).name()
}

/// Hashes the settings files, less the keys in `ignored`, and the flags that are not laid over a problem.
pub fn of_settings(session: &Session, selection: &Selection, ignored: &[&str]) -> Result<Parts> {
    let settings = session.settings();
    let mut parts = Parts::new();
    for path in &settings.files {
        add_keys(&mut parts, "", &TomlFile::read(path)?.parse()?, ignored);
    }
    let mut library = Key::default();
    for path in library_files(session)? {
        _ = library.add(files::name(&path)).add_content(&path);
    }
    let languages: toml::Table = toml::from_str(include_str!("../config/languages.toml"))?;
    let others = [
        ("the files in `include_paths`", library.name()),
        (VERSION, hash((FORMAT, languages))),
        ("--debug", hash(selection.checked)),
        ("--untrusted", hash(session.builder.untrusted)),
        ("--lang", hash(&selection.language)),
        ("-D", hash(&selection.defines)),
        ("--env", hash(&selection.variables)),
    ];
    parts.extend(others.map(|(name, hash)| (name.to_owned(), hash)));
    Ok(parts)
}

fn add_keys(parts: &mut Parts, prefix: &str, table: &toml::Table, ignored: &[&str]) {
    for (key, value) in table {
        let name = format!("{prefix}{key}");
        let is_left_out = LOCAL_KEYS.iter().chain(ignored).any(|known| known == key);
        match value {
            toml::Value::Table(inner) => add_keys(parts, &format!("{name}."), inner, ignored),
            _ if is_left_out && !prefix.ends_with(".env.") => {}
            // A factor of 2 is the same as one of 2.0.
            toml::Value::Integer(whole) => _ = parts.insert(format!("`{name}`"), hash(*whole as f64)),
            _ => _ = parts.insert(format!("`{name}`"), hash(value)),
        }
    }
}

/// Makes the fingerprint that a class's report stores for the problem with this hash.
pub fn of_assignment(settings: &Parts, problem: &str) -> String {
    format!("{}{}", &settings[VERSION][..VERSION_DIGITS], &hash((settings, problem))[VERSION_DIGITS..])
}

/// Whether one version made both of these assignments' fingerprints. If not, a difference says nothing.
pub fn is_of_one_version(one: &str, other: &str) -> bool {
    one.get(..VERSION_DIGITS) == other.get(..VERSION_DIGITS)
}

/// Lists the files in those `include_paths` that hold a library, and not the workspace itself.
pub fn library_files(session: &Session) -> Result<Vec<PathBuf>> {
    let settings = session.settings();
    let mut paths = Vec::new();
    for folder in &settings.include_paths {
        let holds_workspace = settings.workspace.as_ref().is_some_and(|it| it.root.starts_with(folder));
        if !holds_workspace && !files::absolute(Path::new("."))?.starts_with(folder) {
            paths.extend(source_files(folder)?);
        }
    }
    Ok(paths)
}

/// Hashes a problem with those of its tests whose indices are in `tests`.
pub fn of_problem(problem: &Problem, tests: &[usize]) -> Result<String> {
    let mut judged = problem.clone();
    // None of these has a part in judging a solution.
    judged.description = Default::default();
    judged.policies.storage = Storage::ReadOnly;
    judged.solutions.clear();
    // This counts only where it scales the limit, and `of_timing` hashes it there.
    judged.timed = None;
    judged.read_from.clear();
    judged.warnings.clear();
    judged.unread_inputs.clear();
    judged.authoring.validators.clear();
    judged.authoring.probes.clear();
    judged.checker_reads.retain(|path| path.is_file());
    // The tests follow one by one, so that only one is in memory as JSON.
    judged.tests.clear();

    let mut hasher = ContentHasher::new(&problem.folder);
    hasher.add(&judged)?;
    for &index in tests {
        hasher.add(&Test { written_in: None, ..problem.tests[index].clone() })?;
    }
    for (_, tool) in problem.judging_tools() {
        hasher.key.add(contents(&tool.path)?);
    }
    Ok(hasher.key.name())
}

/// Hashes a problem with its generated tests and all the sources of its tools, but without its time limit.
pub fn of_prepared(prepared: &Prepared) -> Result<String> {
    let mut problem = prepared.problem().clone();
    (problem.limits.time, problem.derived_limit) = Default::default();
    let mut key = Key::default();
    key.add(of_problem(&problem, prepared.tests())?);
    for (_, source) in problem.judging_tools() {
        let sources = prepared.tool(source)?.sources.iter();
        let mut hashes: Vec<_> = sources.filter_map(|(_, path)| content_hash(path).ok()).collect();
        hashes.sort();
        key.add_all(hashes);
    }
    Ok(key.name())
}

/// Hashes the stored timing, if this machine's limits are scaled by it.
pub fn of_timing(prepared: &Prepared) -> Option<String> {
    prepared.measured_factor()?;
    let timed = prepared.problem().timed.as_ref()?.as_ref().ok()?;
    Some(hash((timed.cpu_ms, &timed.test.name, &timed.fingerprint)))
}

/// Hashes the chosen solutions, and those that set the time limit.
pub fn of_solutions(choice: &Choice) -> Result<String> {
    let all = &choice.problem.solutions;
    let chosen = choice.solutions.iter().map(|&index| &all[index]);
    let timed = all.iter().filter(|it| it.only_for_timing && choice.problem.derived_limit.is_some());
    let mut hasher = ContentHasher::new(&choice.problem.folder);
    for solution in chosen.chain(timed) {
        let Source { path, language, entry, companions, flags, rules, .. } = &solution.source;
        let is_package = matches!(solution.source.form, Form::Cargo { .. });
        hasher.key.add(&solution.label).add(contents(path)?).add(hash(&solution.expectation));
        hasher.add(&(is_package, language, entry, companions, flags, rules))?;
    }
    Ok(hasher.key.name())
}

/// Hashes values with what each absolute path holds in place of the path, which differs between machines.
struct ContentHasher<'a> {
    key: Key,
    problem_folder: &'a Path,
    /// What stands for each path so far. Many tests name the same generator, which is read only once.
    stand_ins: HashMap<String, String>,
}

impl<'a> ContentHasher<'a> {
    fn new(problem_folder: &'a Path) -> Self {
        Self { key: Key::default(), problem_folder, stand_ins: HashMap::new() }
    }

    fn add(&mut self, value: &impl Serialize) -> Result<()> {
        let mut value = serde_json::to_value(value)?;
        self.replace_paths(&mut value)?;
        self.key.add(serde_json::to_vec(&value)?);
        Ok(())
    }

    fn replace_paths(&mut self, value: &mut Value) -> Result<()> {
        match value {
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.replace_paths(item))?,
            Value::Object(fields) => fields.values_mut().try_for_each(|field| self.replace_paths(field))?,
            Value::String(text) if Path::new(text).is_absolute() => {
                if !self.stand_ins.contains_key(text) {
                    self.stand_ins.insert(text.clone(), stand_in(Path::new(text), self.problem_folder)?);
                }
                *text = self.stand_ins[text].clone();
            }
            _ => {}
        }
        Ok(())
    }
}

fn stand_in(path: &Path, problem_folder: &Path) -> Result<String> {
    // The problem's own folder holds much else, such as the shards themselves.
    if let Some(way_down) = files::relative(problem_folder, path) {
        return Ok(way_down.split_terminator('/').count().to_string());
    }
    // An argument such as `/usr` is only text.
    let is_near = path.starts_with(files::parent(files::parent(problem_folder)));
    if path.is_file() || (path.is_dir() && is_near) {
        return contents(path);
    }
    Ok(files::relative(path, problem_folder).unwrap_or_else(|| path.display().to_string()))
}

fn source_files(path: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = if path.is_dir() { walk::files_below(path)? } else { vec![path.into()] };
    paths.retain(|file| files::name(file) != "Cargo.lock" && !file.starts_with(path.join("target")));
    Ok(paths)
}

fn contents(path: &Path) -> Result<String> {
    let mut key = Key::default();
    key.add(files::extension(path));
    for file in source_files(path)? {
        // An unreadable file is reported by the shard that needs it.
        _ = key.add(files::relative(&file, path).unwrap_or_default()).add_content(&file);
    }
    Ok(key.name())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::Spacing;
    use crate::model::task::{Checker, Protocol};

    #[test]
    fn rules_that_no_settings_file_can_name_count_too() {
        let hash_with = |spacing, protocol| {
            let mut problem = Problem::default();
            std::sync::Arc::make_mut(&mut problem.test_options).comparison.spacing = spacing;
            problem.checkers.push(Checker { source: Source::default(), protocol });
            of_problem(&problem, &[]).unwrap()
        };
        assert_ne!(hash_with(Spacing::Bytes, Protocol::Shell), hash_with(Spacing::Exact, Protocol::Shell));
        assert_ne!(hash_with(Spacing::Bytes, Protocol::Shell), hash_with(Spacing::Bytes, Protocol::ExitCode));
    }

    #[test]
    fn a_value_is_hashed_by_what_its_paths_hold_wherever_they_lie() {
        let root = tempfile::tempdir().unwrap();
        let hash_in = |folder: &str, content: &str, argument: &str| {
            let folder = root.path().join(folder);
            files::replace(&folder.join("1.in"), content.as_bytes()).unwrap();
            let mut hasher = ContentHasher::new(&folder);
            hasher.add(&(&folder, argument, folder.join("1.in"), folder.join("absent"))).unwrap();
            hasher.key.name()
        };
        let plain = hash_in("a", "1", "say \"x\"");
        assert_eq!(hash_in("Jose\u{301}'s/b", "1", "say \"x\""), plain);
        assert_ne!(hash_in("Jose\u{301}'s/b", "2", "say \"x\""), plain);
        assert_ne!(hash_in("a", "1", "say \"y\""), plain);
    }
}
