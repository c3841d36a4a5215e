//! What one word of a command line stands for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::beside::TestsBeside;
use super::hand_ins;
use super::problems::Lookup;
use super::search::{Below, Found, Matches, Reach};
use super::sources;
use crate::files::{self, shown};
use crate::formats::programs::MANIFEST;
use crate::formats::{Kind, archive, outputs, solutions};

/// A file with one of these is no source, whatever `--lang` says.
const DATA_EXTENSIONS: [&str; 16] = [
    "7z", "ans", "csv", "gz", "html", "in", "json", "jsonl", "out", "pdf", "rar", "tar", "tgz", "toml",
    "xml", "yaml",
];

/// How far down a command with no word looks for what it leaves out: a site, a contest, a problem.
const MENTIONED_DEPTH: usize = 3;

pub enum Meaning {
    Problems(Matches),
    Sources(Vec<PathBuf>),
    /// All of a flat round, or all in a folder with some.
    Rounds(RoundContents),
    /// One problem of a flat round.
    OfRound(TestsBeside),
    /// With the reason.
    Nothing(String),
}

#[derive(Default)]
pub struct RoundContents {
    pub tested: Vec<PathBuf>,
    /// Those that have no tests of their own.
    pub untested: Vec<PathBuf>,
    /// The problems that no source is named for.
    pub unsolved: Vec<TestsBeside>,
    /// Problems in folders of their own, between the rounds.
    pub others: Matches,
}

impl Meaning {
    fn of_matches(word: &str, matches: Matches) -> Self {
        if matches.is_empty() {
            return Self::Nothing(format!("there is no problem or source file in {word}"));
        }
        Self::Problems(matches)
    }
}

pub struct WordReader<'a> {
    pub lookup: Lookup<'a>,
    pub warnings: Vec<String>,
}

impl WordReader<'_> {
    /// The first rule that fits decides.
    pub fn meaning(&mut self, word: &str) -> Result<Meaning> {
        let meaning = self.plain_meaning(word)?;
        let means_nothing = match &meaning {
            Meaning::Problems(matches) => matches.iter().all(Result::is_err),
            other => matches!(other, Meaning::Nothing(_)),
        };
        let path = files::absolute(Path::new(word))?;
        let lies_among_solutions = self.lookup.id_of_solution(&path).is_some_and(|id| !path.ends_with(id));
        if (means_nothing || lies_among_solutions) && outputs::is_set(&path, &self.lookup.0) {
            return Ok(Meaning::Sources(vec![path]));
        }
        Ok(meaning)
    }

    fn plain_meaning(&mut self, word: &str) -> Result<Meaning> {
        let lookup = self.lookup;
        let path = files::absolute(Path::new(word))?;
        if path.is_file() && lookup.0.settings.languages.of_file(&path).is_some() {
            return Ok(Meaning::Sources(vec![path]));
        }
        if let Some(matches) = lookup.by_id(word) {
            return Ok(Meaning::of_matches(word, matches));
        }
        if path.is_file() && DATA_EXTENSIONS.contains(&files::extension(&path)) {
            return Ok(Meaning::Nothing(format!(
                "{word} is not a format that judge reads; name a source file, a problem's folder, or a .zip of one"
            )));
        }
        if path.is_file() && !archive::is_archive(&path) {
            return Ok(Meaning::Sources(vec![path]));
        }
        if path.is_dir() {
            return self.of_folder(word, &path);
        }
        if path.exists() {
            return Ok(self.of_archive(word, &path));
        }
        Ok(self.by_name(&path).unwrap_or_else(|| Meaning::Nothing(lookup.unknown(word))))
    }

    fn of_folder(&mut self, word: &str, folder: &Path) -> Result<Meaning> {
        let lookup = self.lookup;
        if let Some(tests) = TestsBeside::around(&lookup, folder) {
            return Ok(Meaning::OfRound(tests));
        }
        let below = lookup.below(folder, Reach::Whole);
        if !below.rounds.is_empty() {
            return Ok(Meaning::Rounds(self.contents_of(folder, below)));
        }
        if sources::is_folder_of_sources(&lookup, folder) {
            return Ok(Meaning::Sources(solutions::in_folder(&lookup.0, folder, &mut self.warnings)?));
        }
        if below.problems.is_empty() && lookup.round(folder).is_flat() {
            return Ok(Meaning::Nothing(format!(
                "{word} has tests but no source; put a source into it, or call it tests/ beside one"
            )));
        }
        Ok(Meaning::of_matches(word, below.problems))
    }

    fn of_archive(&mut self, word: &str, archive: &Path) -> Meaning {
        let below = self.lookup.below(archive, Reach::Whole);
        if below.rounds.is_empty() {
            return Meaning::of_matches(word, below.problems);
        }
        Meaning::Rounds(self.contents_of(archive, below))
    }

    /// What a command with no word stands for, unless that is the problem or the workspace that one is in.
    pub fn around(&mut self, here: &Path) -> Result<Option<Meaning>> {
        let lookup = self.lookup;
        if let Some(tests) = TestsBeside::around(&lookup, here) {
            return Ok(Some(Meaning::OfRound(tests)));
        }
        let here = round_folder(here);
        if (lookup.flat_round(here).is_none() && lookup.around(here).is_ok()) || lookup.is_workspaces(here) {
            return Ok(None);
        }

        // Only one level, since judging all of a home folder would take long and surprise.
        let mut near = lookup.below(here, Reach::Levels(1));
        // Any project might have a `tests/`, and a hand-in might have anything.
        let is_surely_problem = |found: &Found| match found.format.kind {
            Kind::Package => true,
            Kind::Declared => !lookup.0.untrusted,
            Kind::Bare => false,
        };
        near.problems.retain(|found| found.as_ref().is_ok_and(is_surely_problem));
        // They are called as if each had been named.
        near.problems =
            near.problems.iter().flatten().flat_map(|found| lookup.by_path(&found.location.folder)).collect();
        if !near.rounds.is_empty() || !near.problems.is_empty() {
            self.mention_the_rest(here, &near);
            if near.rounds.is_empty() {
                return Ok(Some(Meaning::Problems(near.problems)));
            }
            return Ok(Some(Meaning::Rounds(self.contents_of(here, near))));
        }
        if let Some(orphans) = self.lookup.round(here).advice_on_orphans("FILE") {
            bail!("no source here has tests\n{orphans}");
        }
        Ok(None)
    }

    /// `a` for a.cpp, or for tests/a/, in the current folder; `abc300/a` in that folder.
    fn by_name(&self, path: &Path) -> Option<Meaning> {
        let folder = round_folder(files::parent(path));
        // A hand-in brings no tests.
        if self.lookup.0.untrusted && shown(files::parent(path)) != "." {
            return None;
        }
        let round = self.lookup.round(folder);
        let word = files::name(path);
        let name = round.suites.aliases.get(word).map_or(word, String::as_str);

        let tests = TestsBeside::of_round(&self.lookup, folder, name, None);
        if round.is_claimed(name) || (round.shares_no_tests() && round.suites.named.contains_key(name)) {
            return Some(Meaning::OfRound(tests));
        }
        let own = tests.own_sources(&self.lookup);
        if !own.is_empty() {
            return Some(Meaning::Sources(own));
        }
        let orphan = round.suites.orphans.get(name)?.clone();
        Some(Meaning::OfRound(TestsBeside { suites: vec![orphan], ..tests }))
    }

    pub fn hand_in(&mut self, word: &str) -> Result<Meaning> {
        let path = files::absolute(Path::new(word))?;
        let sources = hand_ins::sources(&self.lookup, &path, &mut self.warnings);
        if sources.is_err() && outputs::is_set(&path, &self.lookup.0) {
            return Ok(Meaning::Sources(vec![path]));
        }
        Ok(sources.map_or_else(Meaning::Nothing, Meaning::Sources))
    }

    fn mention_the_rest(&mut self, here: &Path, near: &Below) {
        let judged: HashSet<_> = near.folders().collect();
        let mut all = self.lookup.below(here, Reach::Levels(MENTIONED_DEPTH));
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

    /// `top` is the folder that was searched.
    fn contents_of(&mut self, top: &Path, below: Below) -> RoundContents {
        let lookup = self.lookup;
        let mut contents = RoundContents { others: below.problems, ..RoundContents::default() };
        if lookup.flat_round(top).is_none() {
            // The root of a Cargo workspace is no program.
            let loose = lookup
                .round(top)
                .sources
                .clone()
                .into_iter()
                .filter(|path| path.is_file() && is_solution(path));
            (contents.tested, contents.untested) =
                loose.partition(|path| sources::home_of(&lookup, path).is_some());
        }
        for folder in &below.rounds {
            let round = lookup.round(folder);
            self.warnings.extend_from_slice(&round.warnings);
            for path in &round.sources {
                if round.has_own_tests(path) {
                    contents.tested.push(path.clone());
                } else if is_solution(path) && !round.is_named_tool(&lookup.0, path) {
                    let list =
                        if round.shares_no_tests() { &mut contents.untested } else { &mut contents.tested };
                    list.push(path.clone());
                }
            }
            let names = round.claimed.iter().map(|tests| files::name(tests));
            let unsolved = names.filter(|name| round.sources_called(name).is_empty());
            contents.unsolved.extend(unsolved.map(|name| TestsBeside::of_round(&lookup, folder, name, None)));
        }
        contents
    }
}

fn is_solution(path: &Path) -> bool {
    !solutions::is_helper(path) && !is_module(path)
}

/// Such a file is for solutions to pull in, and needs no tests.
fn is_module(path: &Path) -> bool {
    files::extension(path) == "rs" && files::read_text(path).is_ok_and(|text| !text.contains("main"))
}

/// In a Cargo package's `src/` or `src/bin/`, one is in the package.
fn round_folder(folder: &Path) -> &Path {
    let is_package = |package: &&Path| {
        let way_in = files::relative(folder, package).unwrap_or_default();
        ["src", "src/bin"].contains(&way_in.as_str()) && package.join(MANIFEST).is_file()
    };
    folder.ancestors().take(3).find(is_package).unwrap_or(folder)
}
