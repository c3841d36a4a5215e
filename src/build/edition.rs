//! Which edition of Rust a source is built with.

use std::path::Path;

use anyhow::Result;

use super::flags::values_of;
use super::{BuildError, Builder};
use crate::config::language::Language;
use crate::config::toml_file::TomlFile;
use crate::model::{Form, Source};

/// What rustc and cargo take when they are told none.
const UNSTATED: &str = "2015";

/// The edition that the settings or the site ask for. One in the user's flags still beats it.
pub fn chosen<'a>(source: &Source, language: &'a Language) -> Option<&'a str> {
    let of_site = source.rules.site.filter(|_| language.stock_compile).map(|site| &site.facts().rust.edition);
    language.edition.as_ref().or(of_site).map(|edition| edition.0.as_str())
}

pub fn named_in_flags<'a>(source: &'a Source, language: &'a Language) -> Option<&'a str> {
    last_named(&Vec::from_iter(language.flags.iter().chain(&source.flags)))
}

impl Builder {
    /// Such as `2021`. A Cargo package's manifest decides for its binaries.
    pub fn rust_edition(&self, source: &Source) -> Result<String, BuildError> {
        if let Form::Cargo { package } = &source.form {
            return Ok(of_package(package, &source.path)?);
        }
        let language = self.language_of(source)?;
        let command: Vec<_> = language.compile.iter().collect();
        let edition =
            named_in_flags(source, &language).or(chosen(source, &language)).or(last_named(&command));
        Ok(edition.unwrap_or(UNSTATED).into())
    }
}

fn last_named<'a>(words: &[&'a String]) -> Option<&'a str> {
    values_of(words, "--edition").pop().map(|value| value.trim_start_matches('='))
}

fn of_package(package: &Path, binary: &Path) -> Result<String> {
    let read = |folder: &Path| TomlFile::read(&folder.join("Cargo.toml"))?.parse::<toml::Table>();
    let manifest = read(package)?;
    let is_the_binary = |bin: &&toml::Value| {
        bin.get("path").and_then(toml::Value::as_str).is_some_and(|path| package.join(path) == binary)
    };
    let declared = manifest.get("bin").and_then(|bins| bins.as_array()?.iter().find(is_the_binary));
    match declared.into_iter().chain(manifest.get("package")).find_map(|table| table.get("edition")) {
        None => return Ok(UNSTATED.into()),
        Some(toml::Value::String(edition)) => return Ok(edition.clone()),
        Some(_inherited) => {}
    }

    for folder in package.ancestors().filter(|folder| folder.join("Cargo.toml").is_file()) {
        if let Some(workspace) = read(folder)?.get("workspace") {
            let edition = workspace.get("package").and_then(|shared| shared.get("edition")?.as_str());
            return Ok(edition.unwrap_or(UNSTATED).into());
        }
    }
    Ok(UNSTATED.into())
}
