//! The binaries that a `Cargo.toml` lists for cargo-compete, and where `compete.toml` puts their suites.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use crate::config::toml_file::TomlFile;
use crate::files;
use crate::formats::programs::MANIFEST;

const SETTINGS_FILE: &str = "compete.toml";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binary {
    pub name: String,
    pub alias: String,
    pub url: String,
    pub package: PathBuf,
    pub source: PathBuf,
    pub suite: PathBuf,
}

#[derive(Deserialize)]
struct Manifest {
    #[serde(default)]
    package: Package,
    #[serde(default)]
    bin: Vec<Target>,
}

#[derive(Default, Deserialize)]
struct Package {
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Default, Deserialize)]
struct Metadata {
    #[serde(default, rename = "cargo-compete")]
    compete: CompeteTable,
}

#[derive(Default, Deserialize)]
struct CompeteTable {
    config: Option<PathBuf>,
    #[serde(default)]
    bin: BTreeMap<String, Entry>,
}

/// An entry's key is the binary's name. Older versions of cargo-compete had the alias there.
#[derive(Deserialize)]
struct Entry {
    name: Option<String>,
    alias: Option<String>,
    problem: toml::Value,
}

#[derive(Deserialize)]
struct Target {
    name: Option<String>,
    path: Option<PathBuf>,
}

#[derive(Deserialize)]
struct SettingsFile {
    #[serde(rename = "test-suite")]
    test_suite: Option<Spanned<String>>,
}

/// Lists the binaries. A folder that is no package of cargo-compete's has none.
pub fn binaries(package: &Path) -> Result<Vec<Binary>> {
    let Ok(file) = TomlFile::read(&package.join(MANIFEST)) else { return Ok(Vec::new()) };
    if !file.text.contains("cargo-compete") {
        return Ok(Vec::new());
    }
    let manifest: Manifest = file.parse()?;
    let table = manifest.package.metadata.compete;
    let template = Template::find(package, table.config.as_deref())?;

    let mut binaries = Vec::new();
    for (key, entry) in table.bin {
        let name = entry.name.filter(|_| entry.alias.is_none()).unwrap_or_else(|| key.clone());
        let alias = entry.alias.unwrap_or(key);
        let url = entry.problem.get("url").unwrap_or(&entry.problem).as_str().unwrap_or_default().to_owned();
        let declared = manifest.bin.iter().find(|target| target.name.as_ref() == Some(&name));
        let source = match declared.and_then(|target| target.path.as_ref()) {
            Some(path) => package.join(path),
            None => package.join(format!("src/bin/{name}.rs")),
        };
        let suite = package.join(format!("testcases/{alias}.yml"));
        let mut binary = Binary { name, alias, url, package: package.into(), source, suite };
        if let Some(template) = &template {
            binary.suite = template.path_for(&binary)?;
        }
        binaries.push(binary);
    }
    Ok(binaries)
}

/// `test-suite`, which is in Liquid. Variables and filters are read; tags are not.
struct Template {
    file: TomlFile,
    text: Spanned<String>,
}

impl Template {
    fn find(package: &Path, stated: Option<&Path>) -> Result<Option<Self>> {
        let stated = stated.map(|path| package.join(path));
        let above = package.ancestors().map(|folder| folder.join(SETTINGS_FILE));
        let Some(path) = stated.into_iter().chain(above).find(|path| path.is_file()) else { return Ok(None) };
        let file = TomlFile::read(&path)?;
        Ok(file.parse::<SettingsFile>()?.test_suite.map(|text| Self { file, text }))
    }

    fn path_for(&self, binary: &Binary) -> Result<PathBuf> {
        let unknown = |what: &str| {
            let cause = format!(
                "`{what}` in `test-suite` is beyond what judge reads of Liquid; write the path with plain variables"
            );
            self.file.error(self.text.span(), cause)
        };
        let mut rest = self.text.get_ref().as_str();
        if rest.contains("{%") {
            return Err(unknown("{%"));
        }

        let mut path = String::new();
        while let Some((before, after)) = rest.split_once("{{") {
            let (expression, after) = after.split_once("}}").ok_or_else(|| unknown("{{"))?;
            path += before;
            path += &evaluate(expression, binary).ok_or_else(|| unknown(expression.trim()))?;
            rest = after;
        }
        path += rest;

        // A relative path starts at Cargo's workspace, which is either the package or the folder of the settings.
        let in_package = binary.package.join(&path);
        let beside_settings = files::parent(&self.file.path).join(&path);
        let is_beside_settings = beside_settings.exists() && !in_package.exists();
        files::absolute(if is_beside_settings { &beside_settings } else { &in_package })
    }
}

fn evaluate(expression: &str, binary: &Binary) -> Option<String> {
    let mut parts = expression.split('|').map(str::trim);
    let mut value = match parts.next()? {
        "manifest_dir" => binary.package.display().to_string(),
        "bin_name" => binary.name.clone(),
        "bin_alias" | "problem" => binary.alias.clone(),
        "contest" => {
            let mut from_contest = binary.url.split('/').skip_while(|part| !part.starts_with("contest"));
            from_contest.nth(1).unwrap_or_default().into()
        }
        _ => return None,
    };
    for filter in parts {
        value = match filter {
            "kebabcase" => value.to_lowercase().replace(['_', ' '], "-"),
            "downcase" => value.to_lowercase(),
            "upcase" => value.to_uppercase(),
            _ => return None,
        };
    }
    Some(value)
}
