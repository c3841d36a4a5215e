//! Telling from its name what a file was meant to be.

use std::path::{Path, PathBuf};

use crate::config::language::Languages;
use crate::config::problem_file::PROBLEM_FILE;
use crate::formats::programs::{MANIFEST, own_name};
use crate::formats::solutions::OTHER_LANGUAGES;
use crate::model::test_names::without_txt;
use crate::text::is_within_one_typo;
use crate::{files, walk};

/// A checker has these names only among tools. Among solutions, they are rather a contestant's scripts.
const CHECKERS_AMONG_TOOLS: [&str; 4] = ["compare", "cmp", "judge", "verify"];

/// The programs without which a verdict or a test may be wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Checker,
    Interactor,
    Validator,
    Grader,
}

/// What else lies in a program's folder.
#[derive(Clone, Copy, PartialEq)]
pub enum Neighbours {
    /// Among solutions, `check_prime.cpp` is most likely one of them.
    Solutions,
    Tools,
}

impl Tool {
    /// An output validator is a checker, so the order matters.
    const ALL: [Self; 4] = [Self::Checker, Self::Interactor, Self::Validator, Self::Grader];

    pub fn word(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Validator => "validator",
            Self::Grader => "grader",
        }
    }

    /// People and other systems call the tool by these names too.
    fn other_names(self) -> &'static [&'static str] {
        match self {
            Self::Checker => {
                &["check", "chk", "spj", "scorer", "comparator", "outputvalidator", "outputvalidators"]
            }
            Self::Interactor => &["interact", "interaction", "interactive"],
            Self::Validator => &["validate", "val", "verifier"],
            Self::Grader => &[],
        }
    }

    fn is_called(self, name: &str) -> bool {
        let is_misspelt = is_within_one_typo(name, self.word());
        // `grader` gets no allowance for a mistyped letter, since `grades` and `trader` are one letter away.
        let is_near =
            if self == Self::Grader { name.trim_end_matches('s') == self.word() } else { is_misspelt };
        is_near || self.other_names().contains(&name)
    }
}

/// The entries of a folder, and the binaries that it has as a Cargo package.
pub fn programs_among(folder: &Path, entries: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = entries.to_vec();
    if entries.iter().any(|path| files::name(path) == MANIFEST) {
        paths.extend(walk::children(&folder.join("src/bin")).unwrap_or_default());
    }
    paths
}

/// The tool that a program is named like. A name that starts with `_` is like none.
pub fn tool_like(path: &Path, neighbours: Neighbours, languages: &Languages) -> Option<Tool> {
    let name = PathBuf::from(without_txt(files::name(path)).to_lowercase());
    let is_source =
        |path: &Path| languages.of_file(path).is_some() || OTHER_LANGUAGES.contains(&files::extension(path));
    if is_source(&name) {
        return tool_called(own_name(&name), neighbours);
    }
    let tool = Tool::ALL.into_iter().find(|tool| tool.is_called(&words_of(files::name(&name)).concat()))?;
    let holds_source = walk::files_below(path).is_ok_and(|paths| paths.iter().any(|path| is_source(path)));
    (holds_source && !files::name(path).starts_with('_')).then_some(tool)
}

fn tool_called(stem: &str, neighbours: Neighbours) -> Option<Tool> {
    if stem.starts_with('_') {
        return None;
    }
    let words = words_of(stem);
    let whole = words.concat();
    let is_tools_word = |tool: Tool, word: &str| {
        tool.is_called(word) || (tool == Tool::Checker && CHECKERS_AMONG_TOOLS.contains(&word))
    };
    let has_word = |tool: &Tool| {
        words.iter().any(|word| {
            word.ends_with(tool.word()) || (neighbours == Neighbours::Tools && is_tools_word(*tool, word))
        })
    };
    Tool::ALL.into_iter().find(|tool| tool.is_called(&whole)).or_else(|| Tool::ALL.into_iter().find(has_word))
}

/// A number or a single letter only says which problem or which version is meant.
fn words_of(name: &str) -> Vec<&str> {
    name.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 1).collect()
}

/// Whether a file is named almost like the settings, as `Problem.toml` and Notepad's `problem.toml.txt` are.
pub fn is_like_settings(path: &Path) -> bool {
    let name = without_txt(files::name(path)).to_lowercase();
    !name.starts_with('_') && is_within_one_typo(&name, PROBLEM_FILE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_is_known_by_its_name_and_a_solution_is_not_taken_for_one() {
        for (stems, tool) in [
            (
                "check chk2 check_a chekcer a_checker mychecker checker_old output_validator spj",
                Tool::Checker,
            ),
            ("interacter interact guess-interactor", Tool::Interactor),
            ("validate input_validator validater", Tool::Validator),
            ("grader sample_grader", Tool::Grader),
        ] {
            for stem in stems.split(' ') {
                assert_eq!(tool_called(stem, Neighbours::Solutions), Some(tool), "{stem}");
            }
        }
        for stem in ["check_prime", "compare", "interactive_sort"] {
            assert_eq!(tool_called(stem, Neighbours::Solutions), None, "{stem}");
            assert!(tool_called(stem, Neighbours::Tools).is_some(), "{stem}");
        }
        for stem in ["_check", "a", "gen", "brute", "common", "grades", "trader", "checkerboard", "interval"]
        {
            assert_eq!(tool_called(stem, Neighbours::Tools), None, "{stem}");
        }
    }
}
