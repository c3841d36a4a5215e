//! Builds Java, and starts what Java or Kotlin has compiled. `main_class` chooses the class to start among those
//! that `class_file` reads, and `class_archive` makes javac start faster.

pub mod class_archive;
mod class_file;
pub mod main_class;

use std::path::{Path, PathBuf};

use super::conventions::{Conventions, is_utf8};
use super::imports::needs::{Needs, PATH_LIMIT};
use super::plan::BuildPlan;
use crate::config::language::LanguageKind;
use crate::files;
use crate::model::{Define, Source};
use crate::syntax::{Code, Import};

pub struct Java;

impl Conventions for Java {
    /// javac looks for a file named as each class that it lacks, and any dotted name may start with a class.
    fn needs(&self, text: &str) -> Option<Needs> {
        let code = Code::new(text, LanguageKind::Java);
        let mut needs = Needs::default();
        let mut path = String::new();
        for at in 0..code.tokens.len() {
            let Some(word) = code.word(at) else { continue };
            // A long chain of calls is no package.
            path = if code.before(at) == "." && path.len() < PATH_LIMIT {
                format!("{path}/{word}")
            } else {
                word.into()
            };
            needs.files.insert(format!("{path}.java"));
        }
        for import in code.imports() {
            if let Import::Package(name) = import {
                needs.folders.insert(name.replace('.', "/"));
            }
        }
        needs.folders.extend(code.package().map(|parts| parts.join("/")));
        Some(needs)
    }

    fn package_root(&self, folder: &Path, text: &str) -> Option<PathBuf> {
        let package = Code::new(text, LanguageKind::Java).package()?;
        let root = folder.ancestors().nth(package.len())?;
        folder.ends_with(package.join("/")).then(|| root.into())
    }

    /// Only a file that declares its own class and has no `main` is meant for others to use.
    fn may_hide_standard(&self, path: &Path, _: &BuildPlan) -> bool {
        let Ok(text) = files::read_text(path) else { return false };
        Code::new(&text, LanguageKind::Java).has_main() || !declares(&text, files::stem(path))
    }

    fn encoding_remedy(&self, _: &[u8], plan: &BuildPlan) -> Option<&'static str> {
        let encoding = plan.words().windows(2).rfind(|pair| pair[0] == "-encoding")?[1];
        is_utf8(encoding).then_some(
            "name its encoding in judge.toml, as in `flags = [\"-encoding\", \"Cp1252\"]` under [languages.java]",
        )
    }
}

/// Whether a source declares this class outside any other.
pub fn declares(text: &str, class: &str) -> bool {
    Code::new(text, LanguageKind::Java).top_classes().iter().any(|top| top.name == class)
}

/// Returns the words that follow `java` in the command that runs a program.
pub fn system_properties(source: &Source) -> Vec<String> {
    let property =
        |define: &Define| format!("-D{}={}", define.name, define.value.as_deref().unwrap_or("true"));
    source.defines.iter().map(property).collect()
}
