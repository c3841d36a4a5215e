//! What all parts of the reader need to know of an ICPC package.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::yaml::Yaml;
use crate::config::language::{Languages, is_header};
use crate::formats::programs;
use crate::model::{BuildRules, Source};
use crate::{files, walk};

/// The words that `type` and `validation` may hold.
const KNOWN_KINDS: [&str; 7] =
    ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
/// The file endings in the format's table of languages, and those of its two languages for validators.
const PROGRAM_ENDINGS: &str = "adb ads a68 apl sh c cob cc cpp cxx c++ C cr cs d dart ex erl fth 4th forth frt \
    f90 fs ss go hs java js jl kt lisp cl lua mod def nim m ml odin pas pm php pl py py2 py3 rkt rb rs scala \
    sim st sno swift ts vb zig ctd viva";
/// Extensions and stems of files that nobody would take for a program.
const PLAINLY_NOT_PROGRAMS: [&str; 7] = ["md", "txt", "json", "yaml", "README", "LICENSE", "Makefile"];

pub struct Package<'a> {
    languages: &'a Languages,
    pub folder: PathBuf,
    /// The format's version is 2023-07-draft or later.
    pub is_modern: bool,
    /// The version is 2025-09, where a file whose name the format does not allow is no part of the package.
    pub is_newest: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    pub has_custom_validation: bool,
    pub has_points: bool,
    /// The output validator gives each test's score.
    pub has_custom_score: bool,
    pub lower_score_is_better: bool,
    /// `grading` in `problem.yaml`, where old packages set the scores of all groups.
    pub grading: Yaml,
    pub validator_flags: Vec<String>,
    /// The program in `graders/`.
    pub scorer: Option<Source>,
    pub constants: Arc<Vec<(String, String)>>,
}

impl<'a> Package<'a> {
    /// `yaml` is the package's `problem.yaml`.
    pub fn new(folder: &Path, yaml: &Yaml, languages: &'a Languages) -> Result<Self> {
        let version = yaml.get("problem_format_version").text();
        let is_modern = match version.as_deref() {
            None | Some("legacy" | "legacy-icpc") => false,
            Some("2023-07" | "2023-07-draft" | "2025-09" | "2025-09-draft") => true,
            Some(other) => bail!("{}: the format version {other} is not supported", yaml.file()),
        };

        let kinds = [yaml.get("type").words()?, yaml.get("validation").words()?].concat();
        if let Some(kind) = kinds.iter().find(|kind| !KNOWN_KINDS.contains(&kind.as_str())) {
            bail!("{}: problems of the kind `{kind}` are not supported", yaml.file());
        }
        let is = |kind: &str| kinds.iter().any(|given| given == kind);
        if is("pass-fail") && is("scoring") {
            return Err(yaml.get("type").error("has both pass-fail and scoring; keep one"));
        }

        let grading = yaml.get("grading").or(yaml.get("scoring"));
        let objective = grading.get("objective").choice(&["max", "min"])?;
        Ok(Self {
            languages,
            folder: folder.into(),
            is_modern,
            is_newest: version.as_deref() == Some("2025-09"),
            is_interactive: is("interactive"),
            is_multi_pass: is("multi-pass"),
            has_custom_validation: is("custom"),
            has_points: is("scoring"),
            has_custom_score: is("score"),
            lower_score_is_better: objective == Some("min"),
            grading,
            validator_flags: yaml.get("validator_flags").words()?,
            scorer: None,
            constants: Arc::new(constants(&yaml.get("constants"))),
        })
    }

    pub fn program(&self, path: &Path) -> Source {
        let rules = BuildRules { newest_cpp: true, ..BuildRules::default() };
        Source { constants: self.constants.clone(), rules, ..programs::tool(path, &self.folder) }
    }

    /// The programs in the first of these folders that is not empty. As in problemtools, a file in no
    /// known language is not one of them.
    pub fn programs(&self, folders: &[&str], warnings: &mut Vec<String>) -> Result<Vec<Source>> {
        let mut paths = Vec::new();
        for name in folders {
            if paths.is_empty() {
                paths = entries(&self.folder.join(name))?;
            }
        }

        let mut programs = Vec::new();
        for path in paths {
            let (stem, extension) = (files::stem(&path), files::extension(&path));
            let has_language = PROGRAM_ENDINGS.split(' ').any(|ending| ending == extension)
                || self.languages.of_file(&path).is_some();
            if has_language || path.is_dir() {
                programs.push(self.program(&path));
            } else if !is_header(&path)
                && !PLAINLY_NOT_PROGRAMS.iter().any(|word| [stem, extension].contains(word))
            {
                warnings.push(format!(
                    "{} is in no known language, and is not run; [languages] in judge.toml can add one",
                    files::shown(&path)
                ));
            }
        }
        Ok(programs)
    }

    /// Whether the format passes over this test, submission or folder of them, which gets a warning.
    pub fn ignores(&self, path: &Path, warnings: &mut Vec<String>) -> bool {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        // The format's own table of languages has `.c++`.
        let is_ignored = self.is_newest && !files::stem(path).chars().all(is_allowed);
        if is_ignored {
            warnings.push(format!(
                "{} is ignored, as the format demands; rename it with only a-z, A-Z, 0-9, `_`, `.` and `-`",
                files::shown(path)
            ));
        }
        is_ignored
    }
}

/// A folder's entries in the format's own order, which is not the natural one.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = walk::children(folder)?;
    paths.retain(|path| !files::name(path).starts_with('-'));
    paths.sort();
    Ok(paths)
}

/// Lists each constant as `name` and `name.value`, and each variant of it as `name.variant`.
fn constants(table: &Yaml) -> Vec<(String, String)> {
    let mut constants = Vec::new();
    for (name, value) in table.entries() {
        if let Some(text) = value.text().or(value.get("value").text()) {
            constants.push((name.clone(), text.clone()));
            constants.push((format!("{name}.value"), text));
        }
        for (variant, value) in value.entries() {
            if let Some(text) = value.text() {
                constants.push((format!("{name}.{variant}"), text));
            }
        }
    }
    constants
}
