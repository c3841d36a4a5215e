//! Reads from a package's Cargo.toml what cargo cannot be asked.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

pub use crate::config::MANIFEST;
use crate::config::toml_file::TomlFile;
use crate::files::{self, shown};
use crate::walk;

pub fn read(package: &Path) -> Result<toml::Table> {
    TomlFile::read(&package.join(MANIFEST))?.parse()
}

/// Writes the manifest of a package that stands alone, and has nothing but these dependencies.
pub fn empty_package(name: &str, dependencies: toml::Table) -> String {
    let manifest = toml::toml! {
        package = { name = name, version = "0.0.0", edition = "2021" }
        workspace = {}
        dependencies = dependencies
    };
    manifest.to_string()
}

/// Returns every table that may describe a dependency or a patch.
pub fn dependency_tables(manifest: &toml::Table) -> Vec<&toml::Table> {
    // These have paths of their own sources, or are for other tools.
    let is_other = |key: &str| ["package", "lib", "bin", "example", "test", "bench"].contains(&key);
    let sections = manifest.iter().filter(|(key, _)| !is_other(key));
    let mut tables: Vec<_> = sections.filter_map(|(_, section)| section.as_table()).collect();
    let mut next = 0;
    while let Some(&table) = tables.get(next) {
        tables.extend(table.values().filter_map(toml::Value::as_table));
        next += 1;
    }
    tables
}

/// Returns the paths of the crates that a manifest depends on, as they are written.
pub fn dependency_paths(manifest: &toml::Table) -> impl Iterator<Item = &str> {
    dependency_tables(manifest).into_iter().filter_map(|table| table.get("path")?.as_str())
}

pub fn path_dependencies(package: &Path) -> Result<Vec<PathBuf>> {
    Ok(dependency_paths(&read(package)?).map(PathBuf::from).collect())
}

/// Returns the patterns for the members of the manifest's workspace.
pub fn member_patterns(manifest: &toml::Table) -> impl Iterator<Item = &str> {
    let lists = ["members", "default-members"].map(|key| manifest.get("workspace")?.get(key)?.as_array());
    lists.into_iter().flatten().flatten().filter_map(toml::Value::as_str)
}

/// Returns the root of the package's workspace, if the manifest names it.
pub fn named_workspace(manifest: &toml::Table) -> Option<&str> {
    // Cargo takes the older name of the section too.
    manifest.get("package").or(manifest.get("project"))?.get("workspace")?.as_str()
}

/// Returns the real folders of these packages, and of all others on this machine that cargo reads for them: their path
/// dependencies, their workspaces, and the members of those.
pub fn crate_folders(mut waiting: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut seen = BTreeSet::new();
    let mut searched_above = BTreeSet::new();
    let mut folders = Vec::new();
    while let Some(folder) = waiting.pop() {
        let Ok(real) = files::real(&folder) else { continue };
        if !seen.insert(real.clone()) || !real.join(MANIFEST).is_file() {
            continue;
        }
        folders.push(real);
        // Cargo says best what is wrong with a manifest.
        let Ok(manifest) = read(&folder) else { continue };
        let named = dependency_paths(&manifest).chain(named_workspace(&manifest));
        waiting.extend(named.filter_map(|path| files::absolute(&folder.join(path)).ok()));
        waiting.extend(member_patterns(&manifest).flat_map(|pattern| matching_folders(&folder, pattern)));

        if !manifest.contains_key("workspace") {
            let mut above =
                folder.ancestors().skip(1).take_while(|above| searched_above.insert(above.to_path_buf()));
            let root =
                above.find(|above| read(above).is_ok_and(|manifest| manifest.contains_key("workspace")));
            waiting.extend(root.map(PathBuf::from));
        }
    }
    folders
}

fn matching_folders(root: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut found = vec![root.to_owned()];
    for part in Path::new(pattern) {
        let glob = part.to_string_lossy();
        if glob.contains(['*', '?', '[']) {
            found = found.iter().flat_map(|folder| walk::children(folder).unwrap_or_default()).collect();
            found.retain(|path| fast_glob::glob_match(&*glob, files::name(path)));
        } else {
            found = found.iter().map(|folder| folder.join(part)).collect();
        }
    }
    found
}

/// Returns the folder whose packages share one target folder. cargo-compete makes a package for each contest, all with
/// the same dozens of crates. Cargo would confuse two crates that have the same name and the same path within their
/// packages, so packages share only where that cannot happen.
pub fn sharing_folder(package: &Path) -> &Path {
    let parent = files::parent(package);
    let is_named_for_folder = || {
        let manifest = read(package).ok()?;
        Some(manifest.get("package")?.get("name")?.as_str()? == files::name(package))
    };
    let shares = parent.join("compete.toml").is_file()
        && is_named_for_folder() == Some(true)
        && path_dependencies(package).is_ok_and(|paths| paths.iter().all(|path| path.starts_with("..")));
    if shares { parent } else { package }
}

/// Returns the flag that selects the source's binary.
pub fn binary_flag(source: &Path, package: &Path) -> Result<String> {
    let manifest = read(package)?;
    if source == package {
        return whole_package_flag(&manifest, package);
    }

    let default_name = if files::name(source) == "main.rs" {
        files::name(files::parent(source))
    } else {
        files::stem(source)
    };
    let name = declared_name(&manifest, package, source).unwrap_or(default_name);
    Ok(format!("--bin={name}"))
}

/// A package that is given whole means its `src/main.rs`, or else its `default-run` or its only binary.
fn whole_package_flag(manifest: &toml::Table, package: &Path) -> Result<String> {
    let setting = |key: &str| manifest.get("package")?.get(key)?.as_str();
    let declared: Vec<_> =
        manifest.get("bin").and_then(toml::Value::as_array).into_iter().flatten().collect();
    let has_path = |bin: &&toml::Value| bin.get("path").is_some();
    let binaries = walk::children(&package.join("src/bin"))?;

    let main = package.join("src/main.rs");
    // Cargo finds the only binary by itself, whatever it is called.
    let is_alone = binaries.is_empty() && declared.len() <= 1 && !declared.iter().any(has_path);
    let name = if main.is_file() && !is_alone {
        declared_name(manifest, package, &main).or(setting("name"))
    } else {
        setting("default-run")
    };
    match name {
        Some(name) => Ok(format!("--bin={name}")),
        None if binaries.len() > 1 || declared.len() > 1 => bail!(
            "{} has several binaries; choose one with `default-run` under [package] in its Cargo.toml",
            shown(package)
        ),
        None => Ok("--bins".into()),
    }
}

/// Finds the `[[bin]]` whose path is `file`.
pub fn declared_binary<'a>(
    manifest: &'a toml::Table,
    package: &Path,
    file: &Path,
) -> Option<&'a toml::Value> {
    let has_file = |bin: &&toml::Value| {
        bin.get("path").and_then(toml::Value::as_str).is_some_and(|path| package.join(path) == file)
    };
    manifest.get("bin")?.as_array()?.iter().find(has_file)
}

fn declared_name<'a>(manifest: &'a toml::Table, package: &Path, file: &Path) -> Option<&'a str> {
    declared_binary(manifest, package, file)?.get("name")?.as_str()
}
