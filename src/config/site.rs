//! Reads from `sites.toml` what each site builds a solution with.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::language::{Language, LanguageKind};
use super::values::{Edition, Size, Standard};
use crate::model::site::Site;

/// This is the name by which a solution tells that it is being judged.
pub const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiteFacts {
    /// This is the site's name in a sentence.
    pub title: String,
    /// This is the largest source that it takes.
    pub source_limit: Size,
    pub rust: RustFacts,
    pub c: CFacts,
    pub cpp: CFacts,
    /// It has no other Python than PyPy.
    #[serde(default)]
    pub pypy: bool,
    /// It does not define [`ONLINE_JUDGE`], in any language.
    #[serde(default)]
    pub lacks_online_judge: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RustFacts {
    pub edition: Edition,
    /// The site sets these beside `ONLINE_JUDGE`.
    #[serde(default)]
    pub cfgs: Vec<String>,
    /// The keys are the names of the packages.
    #[serde(default)]
    pub crates: BTreeMap<String, SiteCrate>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiteCrate {
    /// This is an exact version, such as `0.5.0`.
    pub version: String,
    #[serde(default)]
    pub features: Vec<String>,
    /// This is what a source calls it, if that does not follow from the package's name.
    library: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CFacts {
    pub standard: Standard,
    /// This is the major version of its GCC, if that is known.
    pub gcc: Option<u32>,
    /// The site defines these beside `ONLINE_JUDGE`.
    #[serde(default)]
    pub macros: Vec<String>,
    /// This gives the name of each library that the site has, by the folder of its headers.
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
    /// Returns the language with only the names that the site defines. A `compile` of the user's stays as it is.
    pub fn adapt(&self, mut language: Arc<Language>) -> Arc<Language> {
        if self.lacks_online_judge && language.stock_compile {
            let language = Arc::make_mut(&mut language);
            let words_before = language.compile.len();
            for words in [&mut language.compile, &mut language.run] {
                words.retain(|word| !word.contains(ONLINE_JUDGE));
            }
            // In the built-in commands the name comes before the flags.
            language.flags_at = language.flags_at.map(|at| at - (words_before - language.compile.len()));
            language.hides_online_judge = true;
        }
        language
    }

    pub fn of_c_language(&self, kind: LanguageKind) -> Option<&CFacts> {
        match kind {
            LanguageKind::C => Some(&self.c),
            LanguageKind::Cpp => Some(&self.cpp),
            _ => None,
        }
    }
}

impl RustFacts {
    /// Returns the package that a source means by `name`, as in `use name::…`.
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
