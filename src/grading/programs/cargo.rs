//! What is taken from a student's Cargo.toml. The file itself is never given to cargo.

use std::collections::BTreeMap;

use toml::{Table, Value};

use super::{folder_of, followed, inside, name_of};
use crate::config::MANIFEST;
use crate::encoding;

const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];

pub struct Package {
    pub folder: String,
    /// It is none if the manifest takes it from a workspace, or names one that does not exist.
    pub edition: Option<&'static str>,
    /// The name by which the package's programs use its library.
    pub library_name: String,
    pub library_path: String,
    /// The names by which its code uses other crates.
    pub crates: Vec<String>,
}

impl Package {
    /// Reads the Cargo packages among a hand-in's manifests. One that cannot be read is no package.
    pub fn all(manifests: &BTreeMap<String, Vec<u8>>) -> Vec<Self> {
        let of_cargo = manifests.iter().filter(|(path, _)| name_of(path) == MANIFEST);
        of_cargo.filter_map(|(path, content)| Self::read(folder_of(path), content)).collect()
    }

    fn read(folder: &str, content: &[u8]) -> Option<Self> {
        let manifest: Table = String::from_utf8(encoding::clean(content.into())).ok()?.parse().ok()?;
        let setting = |table: &str, key: &str| manifest.get(table)?.get(key);
        let text = |table: &str, key: &str| setting(table, key)?.as_str();
        let edition = setting("package", "edition").map_or(Some(EDITIONS[0]), Value::as_str);
        let dependencies = manifest.get("dependencies").and_then(Value::as_table);
        Some(Self {
            folder: folder.into(),
            edition: EDITIONS.into_iter().find(|&known| Some(known) == edition),
            library_name: text("lib", "name").or(text("package", "name"))?.replace('-', "_"),
            library_path: followed(folder, text("lib", "path").unwrap_or("src/lib.rs"))?,
            crates: dependencies
                .into_iter()
                .flat_map(Table::keys)
                .map(|name| name.replace('-', "_"))
                .collect(),
        })
    }

    /// Finds the innermost package that holds a path.
    pub fn around<'a>(packages: &'a [Self], path: &str) -> Option<&'a Self> {
        let holding = packages.iter().filter(|package| inside(path, &package.folder).is_some());
        holding.max_by_key(|package| package.folder.len())
    }

    /// Writes a manifest that builds one program with the library, and has no build script and no other crate.
    pub fn manifest_for(&self, program: &str, library: &str) -> String {
        let (name, edition) = (self.library_name.as_str(), self.edition.unwrap_or("2021"));
        let manifest = toml::toml! {
            package = { name = "hand-in", version = "0.0.0", edition = edition, build = false, autobins = false }
            lib = { name = name, path = library }
            bin = [{ name = "program", path = program }]
        };
        manifest.to_string()
    }
}
