//! What each site builds a solution with, from `sites.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::values::{Edition, Size, Standard};
use crate::model::site::Site;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiteFacts {
    /// Its name in a sentence.
    pub title: String,
    /// The largest source that it takes.
    pub source_limit: Size,
    pub rust: RustFacts,
    pub c: CFacts,
    pub cpp: CFacts,
    /// It has no other Python than PyPy.
    #[serde(default)]
    pub pypy: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RustFacts {
    pub edition: Edition,
    /// Set beside `ONLINE_JUDGE`.
    #[serde(default)]
    pub cfgs: Vec<String>,
    /// By the name of the package.
    #[serde(default)]
    pub crates: BTreeMap<String, SiteCrate>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiteCrate {
    /// An exact version, such as `0.5.0`.
    pub version: String,
    #[serde(default)]
    pub features: Vec<String>,
    /// What a source calls it, if that does not follow from the package's name.
    library: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CFacts {
    pub standard: Standard,
    /// The major version of its GCC, if that is known.
    pub gcc: Option<u32>,
    /// Defined beside `ONLINE_JUDGE`.
    #[serde(default)]
    pub macros: Vec<String>,
    /// The name of each library that it has, by the folder of its headers.
    #[serde(default)]
    pub libraries: BTreeMap<String, String>,
}

static FACTS: LazyLock<BTreeMap<Site, SiteFacts>> =
    LazyLock::new(|| toml::from_str(include_str!("sites.toml")).expect("sites.toml is valid"));

impl Site {
    pub fn facts(self) -> &'static SiteFacts {
        &FACTS[&self]
    }
}

impl SiteFacts {
    pub fn of_c_language(&self, language_name: &str) -> Option<&CFacts> {
        match language_name {
            "c" => Some(&self.c),
            "cpp" => Some(&self.cpp),
            _ => None,
        }
    }
}

impl RustFacts {
    /// The package that a source means by `name`, as in `use name::…`.
    pub fn crate_called(&self, name: &str) -> Option<(&String, &SiteCrate)> {
        self.crates.iter().find(|(package, known)| known.name_in_source(package) == name)
    }
}

impl SiteCrate {
    pub fn name_in_source(&self, package: &str) -> String {
        self.library.clone().unwrap_or_else(|| package.replace('-', "_"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_site_has_its_facts() {
        for site in Site::ALL {
            assert_eq!(site.facts().title.to_lowercase(), site.name());
        }
        let (package, _) = Site::AtCoder.facts().rust.crate_called("ac_library").unwrap();
        assert_eq!(package, "ac-library-rs");
    }
}
