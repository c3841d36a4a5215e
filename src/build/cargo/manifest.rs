//! What a package's Cargo.toml says, as far as cargo cannot be asked.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::config::toml_file::TomlFile;
use crate::files::{self, shown};
use crate::walk;

fn read(package: &Path) -> Result<toml::Table> {
    TomlFile::read(&package.join("Cargo.toml"))?.parse()
}

/// The paths of the crates that it depends on, as they are written.
pub fn path_dependencies(package: &Path) -> Result<Vec<PathBuf>> {
    let mut manifest = read(package)?;
    // These have paths of their own sources.
    manifest.retain(|key, _| !["package", "lib", "bin", "example", "test", "bench"].contains(&key));

    let mut paths = Vec::new();
    let mut tables = vec![&manifest];
    while let Some(table) = tables.pop() {
        paths.extend(table.get("path").and_then(toml::Value::as_str).map(PathBuf::from));
        tables.extend(table.values().filter_map(toml::Value::as_table));
    }
    Ok(paths)
}

/// The folder whose packages share one target folder. cargo-compete makes a package for each contest, all
/// with the same dozens of crates. Cargo would confuse two crates that have one name and one path within
/// their packages, so only those share of which that is ruled out.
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

/// The flag that selects the source's binary.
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

/// The name in the `[[bin]]` whose path is `file`.
fn declared_name<'a>(manifest: &'a toml::Table, package: &Path, file: &Path) -> Option<&'a str> {
    let has_file = |bin: &&toml::Value| {
        bin.get("path").and_then(toml::Value::as_str).is_some_and(|path| package.join(path) == file)
    };
    let bin = manifest.get("bin")?.as_array()?.iter().find(has_file)?;
    bin.get("name")?.as_str()
}
