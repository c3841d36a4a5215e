//! Reads Cargo's `config.toml` files. They can hold tokens and name programs to start, so the judge hands each run of
//! cargo only the keys that are safe for it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use toml::{Table, Value};

use crate::config::toml_file::TomlFile;
use crate::files::{self, shown};

/// These are the keys that say where crates come from. None of them starts a program. `*` stands for any name.
const OF_SOURCES: [&str; 7] =
    ["source", "patch", "paths", "resolver", "registries.*.index", "registries.*.protocol", "net.offline"];
/// These are the keys that say how crates are built.
const OF_BUILDS: [&str; 8] = [
    "build.rustflags",
    "build.target",
    "build.jobs",
    "build.incremental",
    "target",
    "profile",
    "env",
    "unstable",
];
/// These keys name the folders that stand in for a registry.
pub const VENDOR_PATHS: [&str; 2] = ["source.*.directory", "source.*.local-registry"];
/// These keys name the crates on this machine that take the place of published ones.
pub const CRATE_PATHS: [&str; 2] = ["patch.*.*.path", "paths"];
const INCLUDE_DEPTH: usize = 8;

pub struct CargoConfig {
    /// These keys come from the user's Cargo home.
    users: Table,
    /// These keys come from the package's folder, and from those above it.
    packages: Table,
}

pub fn cargo_home() -> PathBuf {
    let chosen = std::env::var_os("CARGO_HOME").and_then(|path| files::absolute(Path::new(&path)).ok());
    chosen.unwrap_or_else(|| dirs::home_dir().unwrap_or_default().join(".cargo"))
}

impl CargoConfig {
    /// With no package, only the user's own file counts.
    pub fn read(package: Option<&Path>) -> Result<Self> {
        let home = cargo_home();
        let mut packages = Table::new();
        for folder in package.into_iter().flat_map(Path::ancestors).map(|above| above.join(".cargo")) {
            if folder != home {
                packages = merged(read_folder(&folder)?, packages);
            }
        }
        Ok(Self { users: read_folder(&home)?, packages })
    }

    /// Returns what to add to the user's own file for fetching.
    pub fn for_fetching(&self) -> Table {
        let mut added = selected(&self.packages, &OF_SOURCES);
        // Cargo sends the user's token for a registry to wherever that registry's name leads.
        if let (Some(Value::Table(added)), Some(Value::Table(own))) =
            (added.get_mut("registries"), self.users.get("registries"))
        {
            added.retain(|name, _| !own.contains_key(name));
        }
        added
    }

    /// Returns all that a confined cargo is told.
    pub fn for_building(&self) -> Table {
        let sources = merged(selected(&self.users, &OF_SOURCES), self.for_fetching());
        merged(sources, merged(selected(&self.users, &OF_BUILDS), selected(&self.packages, &OF_BUILDS)))
    }

    /// Returns the platform to build for, if it is not the machine's own.
    pub fn platform(&self) -> Option<String> {
        let configured = || Some(self.for_building().get("build")?.get("target")?.as_str()?.to_owned());
        std::env::var("CARGO_BUILD_TARGET").ok().or_else(configured)
    }

    /// Whether any of the files sets this key, be it one that the judge hands on or not.
    pub fn has(&self, key: &str) -> bool {
        let mut is_set = false;
        for table in [&self.users, &self.packages] {
            visit_texts(&mut Value::Table(table.clone()), key, &mut |_| is_set = true);
        }
        is_set
    }

    /// Returns the paths at these keys, which are absolute by now.
    pub fn paths_at(&self, keys: &[&str]) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        let mut config = Value::Table(self.for_building());
        for key in keys {
            visit_texts(&mut config, key, &mut |path| paths.push(path.clone().into()));
        }
        paths
    }
}

fn read_folder(folder: &Path) -> Result<Table> {
    // Cargo prefers the older name.
    let file = ["config", "config.toml"].iter().map(|name| folder.join(name)).find(|path| path.is_file());
    file.map_or(Ok(Table::new()), |file| read_file(&file, 0))
}

/// Reads a file together with the files that it includes, and makes its paths absolute.
fn read_file(file: &Path, depth: usize) -> Result<Table> {
    ensure!(depth <= INCLUDE_DEPTH, "{} is included more than {INCLUDE_DEPTH} files deep", shown(file));
    let mut config = Value::Table(TomlFile::read(file)?.parse()?);
    let base = files::parent(files::parent(file));
    let mut make_absolute = |path: &mut String| *path = base.join(&path).display().to_string();
    for key in VENDOR_PATHS.iter().chain(&CRATE_PATHS) {
        visit_texts(&mut config, key, &mut make_absolute);
    }
    visit_texts(&mut config, "target.*.linker", &mut |program| {
        if program.contains('/') {
            make_absolute(program);
        }
    });
    let variables = config.get_mut("env").and_then(Value::as_table_mut);
    for (_, variable) in variables.into_iter().flatten() {
        if variable.as_table_mut().and_then(|table| table.remove("relative")) == Some(true.into()) {
            visit_texts(variable, "value", &mut make_absolute);
        }
    }

    let mut included = Table::new();
    for entry in config.get("include").and_then(Value::as_array).into_iter().flatten() {
        let path = files::parent(file).join(entry.get("path").unwrap_or(entry).as_str().unwrap_or_default());
        if path.exists() || entry.get("optional") != Some(&true.into()) {
            included = merged(included, read_file(&path, depth + 1)?);
        }
    }
    Ok(merged(included, config.try_into()?))
}

/// Calls `visit` with each text at a dotted key, also in a list.
fn visit_texts(value: &mut Value, key: &str, visit: &mut dyn FnMut(&mut String)) {
    let (first, rest) = key.split_once('.').unwrap_or((key, ""));
    match value {
        Value::String(text) if key.is_empty() => visit(text),
        Value::Array(items) => {
            for item in items {
                visit_texts(item, key, visit);
            }
        }
        Value::Table(table) => {
            for (_, inner) in table.iter_mut().filter(|(name, _)| first == "*" || first == *name) {
                visit_texts(inner, rest, visit);
            }
        }
        _ => {}
    }
}

/// Returns only what lies at or below these dotted keys.
fn selected(table: &Table, keys: &[&str]) -> Table {
    let mut kept = Table::new();
    for (name, value) in table {
        let split = keys.iter().map(|key| key.split_once('.').unwrap_or((key, "")));
        let rests: Vec<_> =
            split.filter(|(first, _)| ["*", name].contains(first)).map(|(_, rest)| rest).collect();
        if rests.contains(&"") {
            kept.insert(name.clone(), value.clone());
        } else if let Some(inner) =
            value.as_table().map(|inner| selected(inner, &rests)).filter(|inner| !inner.is_empty())
        {
            kept.insert(name.clone(), inner.into());
        }
    }
    kept
}

/// Merges as cargo does: tables key by key, and lists end to end. Of other values, the `higher` one wins.
fn merged(mut lower: Table, higher: Table) -> Table {
    for (name, value) in higher {
        let value = match (lower.remove(&name), value) {
            (Some(Value::Table(low)), Value::Table(high)) => merged(low, high).into(),
            (Some(Value::Array(low)), Value::Array(high)) => [low, high].concat().into(),
            (_, value) => value,
        };
        lower.insert(name, value);
    }
    lower
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_adds_no_program_to_fetching_and_a_build_sees_no_token() {
        let users = toml::toml! {
            registry = { token = "secret" }
            registries = { mine = { index = "mine", token = "secret" } }
            build = { rustflags = ["-Da"] }
        };
        let packages = toml::toml! {
            build = { rustc-wrapper = "./own", rustflags = ["-Db"] }
            net = { git-fetch-with-cli = true }
            registries = { mine = { index = "theirs" }, other = { index = "other", credential-provider = "./own" } }
        };
        let config = CargoConfig { users, packages };
        assert_eq!(config.for_fetching(), toml::toml! { registries = { other = { index = "other" } } });
        let for_building = toml::toml! {
            registries = { mine = { index = "mine" }, other = { index = "other" } }
            build = { rustflags = ["-Da", "-Db"] }
        };
        assert_eq!(config.for_building(), for_building);
    }
}
