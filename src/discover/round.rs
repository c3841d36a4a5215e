//! A flat round: `a.cpp` and `b.cpp` in one folder, with their tests in `tests/a/` and `tests/b/`, or
//! wherever another tool keeps them.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::LISTED;
use crate::config::language::LanguageKind;
use crate::config::problem_file::PROBLEM_FILE;
use crate::files::{self, shown};
use crate::formats::native::RoundFolder;
use crate::formats::programs::{self, own_name};
use crate::formats::suites::{self, SuiteFiles, SuiteIndex};
use crate::formats::{Surroundings, native, pairing, solutions};
use crate::model::test_names::STRESS_GROUPS;
use crate::syntax::Code;
use crate::text::shell_word;
use crate::walk;

/// The sources of a folder, and the tests that lie around them.
#[derive(Default)]
pub struct Round {
    folder: PathBuf,
    pub sources: Vec<PathBuf>,
    sources_by_name: HashMap<String, Vec<PathBuf>>,
    /// These warn of files that look like sources, and are none.
    pub warnings: Vec<String>,
    /// The subfolders of `tests/` that are named for a source file, or for one that is yet to be written.
    pub claimed: Vec<PathBuf>,
    claimed_names: HashSet<String>,
    /// The other subfolders of `tests/` are groups of tests.
    groups: Vec<PathBuf>,
    has_loose_tests: bool,
    /// The files that lie in `tests/` itself.
    pub loose_files: Vec<PathBuf>,
    /// These are the inputs among the loose files, if every source has tests of its own and none is judged on them.
    pub unread_inputs: Vec<PathBuf>,
    /// The folder's own problem.toml says that it is one problem.
    is_declared: bool,
    pub suites: SuiteIndex,
    named_programs: OnceCell<HashSet<PathBuf>>,
    /// This is what the round's problems have in common, or the reason why it cannot be read.
    shared: OnceCell<Result<RoundFolder, String>>,
}

impl Round {
    pub fn at(surroundings: &Surroundings, folder: &Path) -> Self {
        let is_declared = folder.join(PROBLEM_FILE).exists();
        let mut round = Self { folder: folder.into(), is_declared, ..Self::default() };
        let in_tests = walk::children(&native::tests_folder(folder)).unwrap_or_default();
        round.sources = solutions::in_folder(surroundings, folder, &mut round.warnings).unwrap_or_default();
        if in_tests.iter().any(|path| is_solution_among_tests(path)) {
            // The package itself is then only their library.
            round.sources.retain(|source| source != folder);
            round.sources.extend(in_tests.iter().filter(|path| is_solution_among_tests(path)).cloned());
        }
        for source in &round.sources {
            round.sources_by_name.entry(own_name(source).into()).or_default().push(source.clone());
        }

        round.sort_out(in_tests);
        round.suites = SuiteIndex::of(folder, &round.sources);
        let is_served = |source: &PathBuf| solutions::is_helper(source) || round.is_claimed(own_name(source));
        if round.is_flat() && round.sources.iter().all(is_served) {
            round.unread_inputs = pairing::answered_inputs(&native::tests_folder(folder), &round.loose_files);
        }
        round
    }

    /// Sorts the entries of `tests/` into problems, groups and loose files.
    fn sort_out(&mut self, in_tests: Vec<PathBuf>) {
        let declared = native::declared_groups(&self.folder);
        let is_declared = |path: &Path| declared.iter().any(|group| group == files::name(path));
        for path in in_tests {
            let name = files::name(&path);
            if STRESS_GROUPS.contains(&name) || !path.is_dir() {
                self.has_loose_tests |= programs::package_of_test(&path).is_none();
                self.loose_files.extend(path.is_file().then_some(path));
            } else if (self.sources_by_name.contains_key(name) || path.join(PROBLEM_FILE).exists())
                && !is_declared(&path)
            {
                self.claimed.push(path);
            } else {
                self.groups.push(path);
            }
        }

        // Beside tests/a/, tests/c/ is a problem that has not been solved yet.
        if self.claimed.iter().any(|path| is_problem_letter(path)) {
            self.claimed
                .extend(self.groups.extract_if(.., |path| is_problem_letter(path) && !is_declared(path)));
        }
        // Beside other groups, tests/gen/ holds what gen.py has made.
        if !self.groups.is_empty() {
            self.groups.extend(self.claimed.extract_if(.., |path| solutions::is_helper(path)));
        }
        // A round has no samples of its own, so beside tests/sample/ a folder such as tests/small/ is a group.
        if self.groups.iter().any(|path| ["sample", "samples"].contains(&files::name(path))) {
            let is_group = |path: &mut PathBuf| {
                is_like_a_group_name(files::name(path)) && !path.join(PROBLEM_FILE).exists()
            };
            self.groups.extend(self.claimed.extract_if(.., is_group));
        }
        self.claimed_names = self.claimed.iter().map(|path| files::name(path).into()).collect();
    }

    pub fn sources_called(&self, name: &str) -> Vec<PathBuf> {
        self.sources_by_name.get(name).cloned().unwrap_or_default()
    }

    /// Returns the settings and programs that the round's problems have in common.
    pub fn shared(&self, surroundings: &Surroundings) -> Result<&RoundFolder> {
        let shared = self.shared.get_or_init(|| {
            let has_role =
                |path: &Path| self.has_named_tests(own_name(path)) || self.is_named_tool(surroundings, path);
            let read = RoundFolder::read(&self.folder, &surroundings.settings.languages, has_role);
            read.map_err(|error| format!("{error:#}"))
        });
        shared.as_ref().map_err(|cause| anyhow!(cause.clone()))
    }

    /// Whether some setting names this program as a tool. The first call reads every problem's settings.
    pub fn is_named_tool(&self, surroundings: &Surroundings, path: &Path) -> bool {
        self.named_programs.get_or_init(|| self.named_programs(surroundings)).contains(path)
    }

    /// Lists the programs in the round's folder that a problem's settings name, or that another tool's settings do.
    fn named_programs(&self, surroundings: &Surroundings) -> HashSet<PathBuf> {
        let mut named = HashSet::new();
        for folder in self.claimed.iter().chain([&self.folder]) {
            let mut names = RoundFolder::programs_named_in(folder);
            names.retain(|name| *folder == self.folder || !folder.join(name).exists());
            named.extend(names.iter().map(|name| self.folder.join(name)));
        }
        for files in self.suites.named.values() {
            if let Ok(suite) = suites::read(surroundings, files, &self.folder) {
                named.extend(suite.checker.map(|checker| checker.source.path));
                named.extend(suite.checker_reads);
            }
        }
        named
    }

    /// Refuses to take all of `tests/` for one problem's, where that might mix several.
    pub fn check_is_one_problem(&self) -> Result<()> {
        self.check_is_unambiguous()?;
        let Some(claimed) = self.claimed.first() else { return Ok(()) };
        bail!("{} is a round; name one of its problems, such as {}", shown(&self.folder), shown(claimed))
    }

    pub fn check_is_unambiguous(&self) -> Result<()> {
        let (Some(claimed), Some(group)) = (self.claimed.first(), self.groups.first()) else { return Ok(()) };
        bail!(
            "{} looks like a problem of its own, but {} like a group. If both are groups, put `[groups.{}]` into {}; if both are problems, put an empty {PROBLEM_FILE} into {1}/; if one is neither, move it out of tests/",
            shown(claimed),
            shown(group),
            toml_edit::Key::new(files::name(claimed)),
            shown(&self.folder.join(PROBLEM_FILE))
        )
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
        self.claimed_names.contains(name)
    }

    pub fn is_group(&self, name: &str) -> bool {
        !self.is_claimed(name) && self.groups.iter().any(|group| files::name(group) == name)
    }

    fn has_named_tests(&self, name: &str) -> bool {
        self.is_claimed(name) || self.suites.named.contains_key(name)
    }

    /// Whether files such as `in1.txt` are tests. Beside a problem's own tests, they are for trying things by hand.
    fn takes_unnamed_suite(&self) -> bool {
        self.suites.unnamed.is_some() && !self.has_loose_tests && self.groups.is_empty()
    }

    /// Lists what other tools keep for the source with this name. `file` tells a.cpp from a.py, if both have tests.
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

    /// Returns advice on tests whose sources are gone, if there are any. `word` stands for the renamed source.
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
        self.has_named_tests(name)
            || (!solutions::is_helper(source) && !self.suites_for(name, None).is_empty())
    }
}

/// A Cargo package may keep a solution as `tests/a.rs`, with its tests in `tests/a/`.
fn is_solution_among_tests(path: &Path) -> bool {
    programs::package_of_test(path).is_some()
        && path.with_extension("").is_dir()
        && files::read_text(path).is_ok_and(|text| Code::new(&text, LanguageKind::Rust).has_main())
}

/// `small.cpp` is more likely written for one group of a problem than for a problem called so.
pub fn is_like_a_group_name(name: &str) -> bool {
    let word = name.trim_end_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    let words =
        ["small", "medium", "large", "big", "easy", "hard", "full", "main", "subtask", "sub", "group"];
    words.contains(&word.as_str())
}

/// Whether a folder is named as the problems of a contest are, such as `a`, `B` or `f2`.
fn is_problem_letter(path: &Path) -> bool {
    match files::name(path).as_bytes() {
        [letter] | [letter, b'1'..=b'9'] => letter.is_ascii_alphabetic(),
        _ => false,
    }
}
