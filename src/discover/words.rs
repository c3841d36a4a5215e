//! What one word of a command line stands for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use log::debug;

use super::beside::TestsBeside;
use super::hand_ins;
use super::problems::Lookup;
use super::search::{self, Contents, Depth, FoundProblem, Matches, is_loose};
use super::sources;
use crate::config::language::LanguageKind;
use crate::files::{self, shown};
use crate::formats::programs::MANIFEST;
use crate::formats::{Kind, archive, native, outputs, puzzle, solutions, unsupported};

/// A file with one of these endings is no source, whatever `--lang` says.
const DATA_EXTENSIONS: [&str; 16] = [
    "7z", "ans", "csv", "gz", "html", "in", "json", "jsonl", "out", "pdf", "rar", "tar", "tgz", "toml",
    "xml", "yaml",
];

/// A command with no word looks this far down for problems to mention: a site, a contest, a problem.
const MENTIONED_DEPTH: usize = 3;

pub enum Meaning {
    Problems(Matches),
    Sources(Vec<PathBuf>),
    /// One problem of a flat round.
    OfRound(TestsBeside),
    /// The word names nothing, for this reason.
    Nothing(String),
}

impl Meaning {
    fn of_matches(word: &str, matches: Matches) -> Self {
        if matches.is_empty() {
            return Self::Nothing(format!("there is no problem or source file in {word}"));
        }
        Self::Problems(matches)
    }
}

/// Reads words one by one, and gathers what their flat rounds hold beside sources with tests.
pub struct WordReader<'a> {
    pub lookup: &'a Lookup<'a>,
    pub warnings: Vec<String>,
    /// The sources that have no tests of their own.
    pub untested: Vec<PathBuf>,
    /// The problems that no source is named for.
    pub unsolved: Vec<TestsBeside>,
    /// The problems in folders of their own, between the rounds.
    pub between_rounds: Matches,
    has_read_a_problem: bool,
}

impl<'a> WordReader<'a> {
    pub fn new(lookup: &'a Lookup<'a>) -> Self {
        let (warnings, untested, unsolved, between_rounds) = Default::default();
        Self { lookup, warnings, untested, unsolved, between_rounds, has_read_a_problem: false }
    }

    /// Says what a word stands for, by the first rule that fits.
    pub fn meaning(&mut self, word: &str) -> Result<Meaning> {
        let path = files::absolute(Path::new(word))?;
        let meaning = self.plain_meaning(word, &path)?;
        let means_nothing = match &meaning {
            // Outputs may come with their inputs, and then only the problem before them tells them from tests.
            Meaning::Problems(matches) => {
                matches.iter().all(|found| found.is_err() || (self.has_read_a_problem && is_loose(found)))
            }
            other => matches!(other, Meaning::Nothing(_)),
        };
        let lies_among_solutions = self.lookup.id_of_solution(&path).is_some_and(|id| !path.ends_with(id));
        if (means_nothing || lies_among_solutions) && outputs::is_set(&path, self.lookup.surroundings) {
            debug!("`{word}` is a set of outputs, since most of its files are outputs and none is an input.");
            return Ok(Meaning::Sources(vec![path]));
        }
        self.has_read_a_problem |=
            matches!(&meaning, Meaning::Problems(matches) if !matches.iter().any(is_loose));
        Ok(meaning)
    }

    fn plain_meaning(&mut self, word: &str, path: &Path) -> Result<Meaning> {
        let lookup = self.lookup;
        if path.is_file() && lookup.surroundings.is_source(path) {
            debug!("`{word}` is a source, since it is a file in a known language.");
            return Ok(Meaning::Sources(vec![path.into()]));
        }
        if let Some(matches) = lookup.by_id(word) {
            debug!("`{word}` is an id, since the workspace's folder of problems has that name in it.");
            let folder = lookup.surroundings.settings.workspace.as_ref().map(|it| it.problems.join(word));
            if let Some(lack) =
                folder.filter(|_| matches.is_empty()).and_then(|it| search::lack_of_samples(&it))
            {
                return Ok(Meaning::Nothing(lack));
            }
            return Ok(Meaning::of_matches(word, matches));
        }
        if path.is_file() && DATA_EXTENSIONS.contains(&files::extension(path)) {
            return Ok(Meaning::Nothing(format!(
                "{word} is not a format that judge reads; name a source file, a problem's folder, or a .zip of one"
            )));
        }
        if path.is_file() && !archive::is_archive(path) {
            debug!("`{word}` is a source, since it is a file that is neither data nor an archive.");
            return Ok(Meaning::Sources(vec![path.into()]));
        }
        if path.exists() {
            return self.of_folder_or_archive(word, path);
        }
        debug!("`{word}` is no id and no file, so it is taken for the name of a source or its tests.");
        Ok(self.by_name(path).unwrap_or_else(|| Meaning::Nothing(lookup.unknown(word))))
    }

    fn of_folder_or_archive(&mut self, word: &str, path: &Path) -> Result<Meaning> {
        let (lookup, is_folder) = (self.lookup, path.is_dir());
        if is_folder && let Some(tests) = TestsBeside::around(lookup, path) {
            debug!("`{word}` is one problem of a round, since that problem's tests are there.");
            return Ok(Meaning::OfRound(tests));
        }
        let below = lookup.below(path, Depth::Whole);
        if !below.rounds.is_empty() {
            return Ok(self.of_rounds(path, below));
        }
        if is_folder && sources::is_folder_of_sources(lookup, path) {
            debug!("`{word}` stands for the sources in it, since it is no problem or round and holds none.");
            return Ok(Meaning::Sources(solutions::in_folder(
                lookup.surroundings,
                path,
                &mut self.warnings,
            )?));
        }
        if is_folder && below.problems.is_empty() && lookup.round(path).is_flat() {
            return Ok(Meaning::Nothing(format!(
                "{word} has tests but no source; put a source into it, or call it tests/ beside one"
            )));
        }
        if is_folder
            && below.problems.iter().any(is_loose)
            && let Some(problem) = lookup.enclosing_problem(path)
        {
            return Ok(self.of_tests_in(problem, word, path));
        }
        debug!("`{word}` stands for the problem that it is or lies in, or else for all below it.");
        Ok(Meaning::of_matches(word, below.problems))
    }

    /// Tests that lie in a problem are no problem of their own, since they need its limits and its checker.
    fn of_tests_in(&self, problem: &Path, word: &str, tests: &Path) -> Meaning {
        if tests == native::tests_folder(problem) {
            debug!("`{word}` stands for the problem whose tests it holds.");
            return Meaning::of_matches(word, self.lookup.by_path(problem));
        }
        Meaning::Nothing(format!(
            "{word} lies in the problem {}, and would be judged without its limits and its checker; \
             name that problem, and choose among its tests with -t",
            shown(problem)
        ))
    }

    /// Says what a command with no word stands for.
    pub fn of_no_word(&mut self) -> Result<Meaning> {
        let (lookup, current) = (self.lookup, files::absolute(Path::new("."))?);
        if let Some(tests) = TestsBeside::around(lookup, &current) {
            debug!("No target is named, so it is the problem of a round whose tests you are in.");
            return Ok(Meaning::OfRound(tests));
        }
        let enclosing = || {
            debug!("No target is named, so it is the problem that you are in, or else the whole workspace.");
            lookup.around(&current).map(Meaning::Problems)
        };
        let here = round_folder(&current);
        if lookup.belongs_to_workspace(here)
            || (lookup.flat_round(here).is_none() && lookup.around(here).is_ok())
        {
            return enclosing();
        }

        // Only one level is searched, since judging all of a home folder would take long and surprise the user.
        let mut near = lookup.below(here, Depth::Levels(1));
        // Any project might have a `tests/`, and a hand-in might have anything.
        let is_surely_problem = |found: &FoundProblem| match found.format.kind {
            Kind::Package => true,
            Kind::Declared => !lookup.surroundings.untrusted,
            Kind::Bare => false,
            Kind::Loose => found.location.folder == here,
        };
        near.problems.retain(|found| found.as_ref().is_ok_and(is_surely_problem));
        // The problems get the ids that they would have if each had been named.
        near.problems =
            near.problems.iter().flatten().flat_map(|found| lookup.by_path(&found.location.folder)).collect();
        if !near.rounds.is_empty() || !near.problems.is_empty() {
            debug!("No target is named, so it is the rounds and problems here and directly below.");
            self.mention_the_rest(here, &near);
            if near.rounds.is_empty() {
                return Ok(Meaning::Problems(near.problems));
            }
            return Ok(self.of_rounds(here, near));
        }
        if let Some(orphans) = self.lookup.round(here).advice_on_orphans("FILE") {
            bail!("no source here has tests\n{orphans}");
        }
        if let Some(refusal) = unsupported::refusal_around(here) {
            bail!(refusal);
        }
        let mut puzzles = lookup.round(here).sources.clone();
        puzzles.retain(|path| is_solution(path) && puzzle::answer_beside(path, here).is_some());
        if !puzzles.is_empty() {
            debug!("No target is named, so it is the sources here that have a puzzle's answer beside them.");
            return Ok(Meaning::Sources(puzzles));
        }
        enclosing()
    }

    /// Reads `a` as a.cpp or as tests/a/ in the current folder, and `abc300/a` likewise in that folder.
    fn by_name(&self, path: &Path) -> Option<Meaning> {
        let folder = round_folder(files::parent(path));
        // A hand-in brings no tests.
        if self.lookup.surroundings.untrusted && shown(files::parent(path)) != "." {
            return None;
        }
        let round = self.lookup.round(folder);
        let word = files::name(path);
        let name = round.suites.aliases.get(word).map_or(word, String::as_str);

        let tests = TestsBeside::of_round(self.lookup, folder, name, None);
        if round.is_claimed(name) || (round.shares_no_tests() && round.suites.named.contains_key(name)) {
            return Some(Meaning::OfRound(tests));
        }
        let own = tests.own_sources(self.lookup);
        if !own.is_empty() {
            return Some(Meaning::Sources(own));
        }
        let orphan = round.suites.orphans.get(name)?.clone();
        Some(Meaning::OfRound(TestsBeside { suites: vec![orphan], ..tests }))
    }

    pub fn hand_in(&mut self, word: &str) -> Result<Meaning> {
        let path = files::absolute(Path::new(word))?;
        debug!("`{word}` is a hand-in, from which --untrusted takes only sources.");
        let sources = hand_ins::sources(self.lookup, &path, &mut self.warnings);
        if sources.is_err() && outputs::is_set(&path, self.lookup.surroundings) {
            return Ok(Meaning::Sources(vec![path]));
        }
        Ok(sources.map_or_else(Meaning::Nothing, Meaning::Sources))
    }

    fn mention_the_rest(&mut self, here: &Path, near: &Contents) {
        let judged: HashSet<_> = near.folders().collect();
        let mut all = self.lookup.below(here, Depth::Levels(MENTIONED_DEPTH));
        all.problems.retain(|found| found.as_ref().is_ok_and(|found| !found.is_without_tests()));
        let mut rest = all.folders().filter(|folder| !judged.contains(folder));
        if let Some(first) = rest.next() {
            let more = match rest.count() {
                0 => "is".into(),
                count => format!("and {count} more are"),
            };
            self.warnings.push(format!(
                "{} {more} left out; the target `.` takes all below this folder",
                shown(first)
            ));
        }
    }

    /// Returns the sources that have tests, among those of the rounds that were found in and below `top`.
    fn of_rounds(&mut self, top: &Path, below: Contents) -> Meaning {
        let lookup = self.lookup;
        let mut tested = Vec::new();
        self.between_rounds.extend(below.problems);
        if lookup.flat_round(top).is_none() {
            // The root of a Cargo workspace is no program.
            for path in lookup.round(top).sources.iter().filter(|path| path.is_file() && is_solution(path)) {
                let has_tests = sources::home_of(lookup, path).is_some();
                if has_tests { &mut tested } else { &mut self.untested }.push(path.clone());
            }
        }
        for folder in &below.rounds {
            debug!("{} is a round, since its sources have tests of their own.", shown(folder));
            let round = lookup.round(folder);
            self.warnings.extend_from_slice(&round.warnings);
            for path in &round.sources {
                if round.has_own_tests(path) {
                    tested.push(path.clone());
                } else if is_solution(path) && !round.is_named_tool(lookup.surroundings, path) {
                    if round.shares_no_tests() { &mut self.untested } else { &mut tested }.push(path.clone());
                } else {
                    debug!("{} is passed over, since it is a tool or a module.", shown(path));
                }
            }
            let names = round.claimed.iter().map(|tests| files::name(tests));
            let unsolved = names.filter(|name| round.sources_called(name).is_empty());
            self.unsolved.extend(unsolved.map(|name| TestsBeside::of_round(lookup, folder, name, None)));
        }
        Meaning::Sources(tested)
    }
}

fn is_solution(path: &Path) -> bool {
    !solutions::is_helper(path) && !is_module(path)
}

/// Whether it is a Rust file without `main`. Solutions pull such a file in, and it needs no tests.
fn is_module(path: &Path) -> bool {
    LanguageKind::of_file(path) == LanguageKind::Rust
        && files::read_text(path).is_ok_and(|text| !text.contains("main"))
}

/// Returns the folder itself, or the Cargo package if the folder is its `src/` or `src/bin/`.
fn round_folder(folder: &Path) -> &Path {
    let is_package = |package: &&Path| {
        let way_in = files::relative(folder, package).unwrap_or_default();
        ["src", "src/bin"].contains(&way_in.as_str()) && package.join(MANIFEST).is_file()
    };
    folder.ancestors().take(3).find(is_package).unwrap_or(folder)
}
