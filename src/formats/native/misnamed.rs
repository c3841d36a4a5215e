//! Files that were surely meant to have an effect, but lack the name that gives them one.

use std::path::{Path, PathBuf};

use crate::config::language::Languages;
use crate::config::problem_file::PROBLEM_FILE;
use crate::files::{self, shown};
use crate::model::test_names::without_txt;

/// What other systems call the two programs without which verdicts are wrong.
const OTHER_NAMES: [(&str, &[&str]); 2] = [
    ("checker", &["check", "chk", "chcker", "cheker", "spj", "output_validator"]),
    ("interactor", &["interact", "interacter", "interaction", "interactive"]),
];

/// `entries` are those of a problem's folder.
pub fn warnings(entries: &[PathBuf], languages: &Languages) -> Vec<String> {
    let has_stem = |stem: &str| entries.iter().any(|path| files::stem(path).eq_ignore_ascii_case(stem));
    let has_settings = entries.iter().any(|path| files::name(path) == PROBLEM_FILE);

    let mut warnings = Vec::new();
    for path in entries {
        let name = files::name(path).to_lowercase();
        if !has_settings && strsim::levenshtein(without_txt(&name), PROBLEM_FILE) <= 1 {
            warnings.push(format!("{} is not read; rename it to {PROBLEM_FILE}", shown(path)));
        }

        let source = Path::new(without_txt(&name));
        let stem = files::stem(source);
        if stem == "grader" && (path.is_dir() || languages.of_file(source).is_some()) && !has_stem("graders")
        {
            let folder = shown(&files::parent(path).join("graders"));
            warnings.push(format!(
                "{} is not built with the solutions; a grader belongs in {folder}/",
                shown(path)
            ));
        }
        for (tool, others) in OTHER_NAMES {
            let is_near = others.contains(&stem) || stem.split(['_', '-']).any(|part| part == tool);
            if is_near && languages.of_file(source).is_some() && !name.starts_with('_') && !has_stem(tool) {
                let (path, extension) = (shown(path), files::extension(source));
                warnings.push(format!(
                    "{path} is not used as the {tool}; if it is one, call it {tool}.{extension}"
                ));
            }
        }
    }
    warnings
}
