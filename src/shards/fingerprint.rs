//! Hashes of all that decides a verdict or a mark, which are equal on every machine that has the same files.
//!
//! Everything counts unless it is taken out here by name, so a new setting cannot be forgotten. A problem is hashed
//! by its `Debug` text, which has every field, and the settings by every key of their files.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cache::{Key, content_hash};
use crate::config::language::Languages;
use crate::config::toml_file::TomlFile;
use crate::engine::Prepared;
use crate::engine::prepare::select::{Choice, Selection};
use crate::engine::session::Session;
use crate::model::policies::Storage;
use crate::model::{Form, Problem, Source};
use crate::{files, walk};

/// Hashes, each by the name that a user knows its subject by.
pub type Parts = BTreeMap<String, String>;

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

fn hash(value: impl Debug) -> String {
    Key::default().add(format!("{value:?}")).name()
}

/// The settings files, and the flags that are not laid over a problem.
pub fn of_settings(session: &Session, selection: &Selection) -> Result<Parts> {
    let settings = session.settings();
    let mut parts = Parts::new();
    for path in &settings.files {
        add_keys(&mut parts, "", &TomlFile::read(path)?.parse()?);
    }
    let mut library = Key::default();
    for path in library_files(session)? {
        _ = library.add(files::name(&path)).add_content(&path);
    }
    let others = [
        ("the files in `include_paths`", library.name()),
        ("the built-in languages", hash(Vec::from_iter(Languages::built_in()?.all()))),
        ("--debug", hash(selection.checked)),
        ("--untrusted", hash(session.builder.untrusted)),
        ("--lang", hash(&selection.language)),
        ("-D", hash(&selection.defines)),
        ("--env", hash(&selection.variables)),
    ];
    parts.extend(others.map(|(name, hash)| (name.to_owned(), hash)));
    Ok(parts)
}

fn add_keys(parts: &mut Parts, prefix: &str, table: &toml::Table) {
    for (key, value) in table {
        let name = format!("{prefix}{key}");
        match value {
            toml::Value::Table(inner) => add_keys(parts, &format!("{name}."), inner),
            _ if LOCAL_KEYS.contains(&key.as_str()) && !prefix.ends_with(".env.") => {}
            // A factor of 2 is one of 2.0.
            toml::Value::Integer(whole) => _ = parts.insert(format!("`{name}`"), hash(*whole as f64)),
            toml::Value::Float(number) => _ = parts.insert(format!("`{name}`"), hash(number)),
            _ => _ = parts.insert(format!("`{name}`"), hash(value.to_string())),
        }
    }
}

/// The files in those `include_paths` that hold a library, and not the workspace itself.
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

/// `tests` are the indices of the chosen ones.
pub fn of_problem(problem: &Problem, tests: &[usize]) -> Result<String> {
    let mut judged = problem.clone();
    judged.tests = tests.iter().map(|&index| problem.tests[index].clone()).collect();
    // None of these has a part in judging a solution.
    judged.description = Default::default();
    judged.policies.storage = Storage::ReadOnly;
    judged.solutions.clear();
    judged.read_from.clear();
    judged.warnings.clear();
    judged.unread_inputs.clear();
    judged.authoring.validators.clear();
    judged.authoring.probes.clear();
    judged.checker_reads.retain(|path| path.is_file());
    for test in &mut judged.tests {
        test.written_in = None;
    }
    let mut key = Key::default();
    for (_, tool) in problem.judging_tools() {
        key.add(contents(&tool.path)?);
    }
    Ok(key.add(with_contents(&judged, &problem.folder)?).name())
}

/// With the tests that were made and the files that its tools were built from, but not its time limit.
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

/// The chosen ones, and those that set the time limit.
pub fn of_solutions(choice: &Choice) -> Result<String> {
    let all = &choice.problem.solutions;
    let chosen = choice.solutions.iter().map(|&index| &all[index]);
    let timed = all.iter().filter(|it| it.only_for_timing && choice.problem.derived_limit.is_some());
    let mut key = Key::default();
    for solution in chosen.chain(timed) {
        let Source { path, language, entry, companions, flags, rules, .. } = &solution.source;
        let is_package = matches!(solution.source.form, Form::Cargo { .. });
        key.add(&solution.label).add(contents(path)?).add(hash(&solution.expectation));
        key.add(with_contents(
            &(is_package, language, entry, companions, flags, rules),
            &choice.problem.folder,
        )?);
    }
    Ok(key.name())
}

/// Hashes the `Debug` text of `value`, with what each path holds in place of the path.
fn with_contents(value: &impl Debug, problem_folder: &Path) -> Result<String> {
    let text = format!("{value:?}");
    let mut known = HashMap::new();
    let mut key = Key::default();
    let mut rest = text.as_str();
    while let Some((before, quoted)) = rest.split_once('"') {
        let (string, after) = unquote(quoted);
        if !known.contains_key(&string) {
            known.insert(string.clone(), stand_in(&string, problem_folder)?);
        }
        key.add(before).add(&known[&string]);
        rest = after;
    }
    Ok(key.add(rest).name())
}

fn stand_in(string: &str, problem_folder: &Path) -> Result<String> {
    let path = Path::new(string);
    if !path.is_absolute() {
        return Ok(string.into());
    }
    // The problem's own folder holds much else, such as the shards themselves.
    if let Some(way_down) = files::relative(problem_folder, path) {
        return Ok(way_down.split_terminator('/').count().to_string());
    }
    // An argument such as `/usr` is only text.
    let is_near = path.starts_with(files::parent(files::parent(problem_folder)));
    if path.is_file() || (path.is_dir() && is_near) {
        return contents(path);
    }
    Ok(files::relative(path, problem_folder).unwrap_or(string.into()))
}

/// The string at the start of `text`, as `Debug` has escaped it, and what follows its closing quotation mark.
fn unquote(text: &str) -> (String, &str) {
    let mut string = String::new();
    let mut chars = text.chars();
    while let Some(next) = chars.next().filter(|&next| next != '"') {
        string.extend(if next == '\\' { unescape(&mut chars) } else { Some(next) });
    }
    (string, chars.as_str())
}

fn unescape(chars: &mut std::str::Chars) -> Option<char> {
    Some(match chars.next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        '0' => '\0',
        'u' => {
            let digits: String = chars.skip(1).take_while(|&digit| digit != '}').collect();
            char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
        }
        itself => itself,
    })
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

    #[test]
    fn a_value_is_hashed_by_what_its_paths_hold_wherever_they_lie() {
        let root = tempfile::tempdir().unwrap();
        let hash_in = |folder: &str, content: &str, argument: &str| {
            let folder = root.path().join(folder);
            files::replace(&folder.join("1.in"), content.as_bytes()).unwrap();
            with_contents(&(&folder, argument, folder.join("1.in"), folder.join("absent")), &folder).unwrap()
        };
        let plain = hash_in("a", "1", "say \"x\"");
        assert_eq!(hash_in("Jose\u{301}'s/b", "1", "say \"x\""), plain);
        assert_ne!(hash_in("Jose\u{301}'s/b", "2", "say \"x\""), plain);
        assert_ne!(hash_in("a", "1", "say \"y\""), plain);
    }
}
