//! Chooses the edition of Rust that a source is built with.

use std::path::Path;

use anyhow::Result;

use super::cargo::manifest::{MANIFEST, declared_binary, read};
use crate::build::flags::values_of;
use crate::build::{BuildError, Builder};
use crate::config::language::Language;
use crate::model::{Form, Source};

/// rustc and cargo take this edition when they are told none.
const UNSTATED: &str = "2015";

/// Returns the edition that the settings or the site ask for. One in the user's flags still beats it.
pub fn chosen<'a>(source: &Source, language: &'a Language) -> Option<&'a str> {
    let of_site = source.rules.site.filter(|_| language.stock_compile).map(|site| &site.facts().rust.edition);
    language.edition.as_ref().or(of_site).map(|edition| edition.0.as_str())
}

pub fn named_in_flags<'a>(source: &'a Source, language: &'a Language) -> Option<&'a str> {
    last_named(&Vec::from_iter(language.flags.iter().chain(&source.flags)))
}

impl Builder {
    /// Returns the edition, such as `2021`. A Cargo package's manifest decides for its binaries.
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
    let manifest = read(package)?;
    let declared = declared_binary(&manifest, package, binary);
    match declared.into_iter().chain(manifest.get("package")).find_map(|table| table.get("edition")) {
        None => return Ok(UNSTATED.into()),
        Some(toml::Value::String(edition)) => return Ok(edition.clone()),
        Some(_inherited) => {}
    }

    for folder in package.ancestors().filter(|folder| folder.join(MANIFEST).is_file()) {
        if let Some(workspace) = read(folder)?.get("workspace") {
            let edition = workspace.get("package").and_then(|shared| shared.get("edition")?.as_str());
            return Ok(edition.unwrap_or(UNSTATED).into());
        }
    }
    Ok(UNSTATED.into())
}
