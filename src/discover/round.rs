//! A flat round: `a.cpp` and `b.cpp` in one folder, with their tests in `tests/a/` and `tests/b/`, or
//! wherever another tool keeps them.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::LISTED;
use crate::config::problem_file::PROBLEM_FILE;
use crate::files;
use crate::formats::programs::own_name;
use crate::formats::suites::{SuiteFiles, SuiteIndex};
use crate::formats::{Surroundings, native, solutions};
use crate::model::test_names::STRESS_GROUPS;
use crate::text::shell_word;
use crate::walk;

/// The folders that have been looked at. Each is listed once, however many sources it has.
#[derive(Default)]
pub struct Rounds(RefCell<HashMap<PathBuf, Rc<Round>>>);

impl Rounds {
    pub fn at(&self, surroundings: &Surroundings, folder: &Path) -> Rc<Round> {
        let mut known = self.0.borrow_mut();
        known.entry(folder.into()).or_insert_with(|| Rc::new(Round::at(surroundings, folder))).clone()
    }
}

/// The sources of a folder, and the tests that lie around them.
#[derive(Default)]
pub struct Round {
    pub sources: Vec<PathBuf>,
    /// The subfolders of `tests/` that are named for a source file, or for one that is yet to be written.
    pub claimed: Vec<PathBuf>,
    /// The subfolders that are not.
    pub groups: Vec<PathBuf>,
    has_loose_tests: bool,
    /// The folder's own problem.toml says that it is one problem.
    is_declared: bool,
    pub suites: SuiteIndex,
}

impl Round {
    fn at(surroundings: &Surroundings, folder: &Path) -> Self {
        let sources = solutions::in_folder(surroundings, folder, &mut Vec::new()).unwrap_or_default();
        let stems: HashSet<_> = sources.iter().map(|path| own_name(path)).collect();
        let declared = native::declared_groups(folder);

        let mut round = Self { is_declared: folder.join(PROBLEM_FILE).exists(), ..Self::default() };
        for path in walk::children(&native::tests_folder(folder)).unwrap_or_default() {
            let name = files::name(&path);
            if STRESS_GROUPS.contains(&name) || !path.is_dir() {
                round.has_loose_tests = true;
            } else if (stems.contains(name) || path.join(PROBLEM_FILE).exists())
                && !declared.iter().any(|group| group == name)
            {
                round.claimed.push(path);
            } else {
                round.groups.push(path);
            }
        }

        // Beside tests/a/, tests/c/ is a problem that has not been solved yet.
        if round.claimed.iter().any(|path| is_problem_letter(path)) {
            round.claimed.extend(round.groups.extract_if(.., |path| {
                is_problem_letter(path) && !declared.iter().any(|group| group == files::name(path))
            }));
        }
        round.suites = SuiteIndex::of(folder, &sources);
        round.sources = sources;
        round
    }

    /// Whether the folder holds a problem for each source, and is not one problem with groups.
    pub fn is_flat(&self) -> bool {
        let has_suites = !self.suites.named.is_empty() || self.takes_unnamed_suite();
        self.groups.is_empty() && (!self.claimed.is_empty() || (has_suites && !self.is_declared))
    }

    /// Whether a source with no tests of its own has none at all.
    pub fn shares_no_tests(&self) -> bool {
        self.is_flat() && !self.has_loose_tests
    }

    /// Whether the folder's own programs could be meant for another problem than the one with this name.
    pub fn has_problem_besides(&self, name: &str) -> bool {
        self.claimed.iter().any(|claimed| files::name(claimed) != name)
            || self.suites.named.keys().any(|other| other != name)
    }

    pub fn is_claimed(&self, name: &str) -> bool {
        self.claimed.iter().any(|tests| files::name(tests) == name)
    }

    /// Beside a problem's own tests, `in1.txt` is for trying things by hand.
    fn takes_unnamed_suite(&self) -> bool {
        self.suites.unnamed.is_some() && !self.has_loose_tests && self.groups.is_empty()
    }

    /// What other tools keep for the source with this name. `file` tells a.cpp from a.py, if both have some.
    pub fn suites_for(&self, name: &str, file: Option<&Path>) -> Vec<SuiteFiles> {
        let mut suites = self.suites.named.get(name).cloned().unwrap_or_default();
        if let Some(file) = file
            && suites.iter().any(|suite| suite.is_for_other_file(file) == Some(false))
        {
            suites.retain(|suite| suite.is_for_other_file(file) != Some(true));
        }
        if self.takes_unnamed_suite() && !self.has_problem_besides(name) {
            suites.extend(self.suites.unnamed.clone());
        }
        suites
    }

    /// Whether there are tests that name no source, in a folder with several problems.
    pub fn has_ownerless_suite(&self, name: &str) -> bool {
        self.takes_unnamed_suite() && self.has_problem_besides(name)
    }

    /// What to say of tests whose sources are gone, if there are any. `word` stands for the renamed source.
    pub fn advice_on_orphans(&self, word: &str) -> Option<String> {
        let names: Vec<_> = self.suites.orphans.keys().take(LISTED).map(|name| shell_word(name)).collect();
        let more = if self.suites.orphans.len() > LISTED { " and more" } else { "" };
        Some(format!(
            ".cph/ has tests of sources that are gone: {}{more}. If one was renamed, use its old name: `judge run {} {word}`",
            names.join(", "),
            names.first()?
        ))
    }

    pub fn has_own_tests(&self, source: &Path) -> bool {
        let name = own_name(source);
        self.is_claimed(name)
            || self.suites.named.contains_key(name)
            || (!solutions::is_helper(source) && !self.suites_for(name, None).is_empty())
    }
}

/// Such as `a`, `B` or `f2`.
fn is_problem_letter(path: &Path) -> bool {
    match files::name(path).as_bytes() {
        [letter] | [letter, b'1'..=b'9'] => letter.is_ascii_alphabetic(),
        _ => false,
    }
}
