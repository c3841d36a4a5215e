//! What one word of a command line stands for.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::beside::TestsBeside;
use super::hand_ins;
use super::problems::Lookup;
use super::search::{Matches, kind_of};
use super::sources;
use crate::files::{self, shown};
use crate::formats::programs::MANIFEST;
use crate::formats::{Kind, archive, outputs, solutions};
use crate::walk;

/// A file with one of these is no source, whatever `--lang` says.
const DATA_EXTENSIONS: [&str; 16] = [
    "7z", "ans", "csv", "gz", "html", "in", "json", "jsonl", "out", "pdf", "rar", "tar", "tgz", "toml",
    "xml", "yaml",
];

/// How far below a named folder rounds are looked for: a site, a contest, a problem.
const ROUND_DEPTH: usize = 3;
const NEVER_ROUNDS: [&str; 4] = ["target", "node_modules", "tests", "test"];

pub enum Meaning {
    Problems(Matches),
    Sources(Vec<PathBuf>),
    /// All of a flat round, or of several.
    Round(RoundSources),
    /// One problem of a flat round.
    OfRound(TestsBeside),
    /// With the reason.
    Nothing(String),
}

#[derive(Default)]
pub struct RoundSources {
    pub tested: Vec<PathBuf>,
    /// Those that have no tests of their own.
    pub untested: Vec<PathBuf>,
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
            return Ok(Meaning::of_matches(word, lookup.by_path(&path)));
        }
        Ok(self.by_name(&path).unwrap_or_else(|| Meaning::Nothing(lookup.unknown(word))))
    }

    fn of_folder(&mut self, word: &str, folder: &Path) -> Result<Meaning> {
        let lookup = self.lookup;
        if let Some(tests) = TestsBeside::around(&lookup, folder) {
            return Ok(Meaning::OfRound(tests));
        }
        if let Some(round) = self.flat_round(folder)? {
            return Ok(Meaning::Round(round));
        }
        // The root of a Cargo workspace is no program.
        let is_only_manifest = folder.join(MANIFEST).is_file() && !folder.join("src").exists();
        if is_only_manifest && let Some(rounds) = self.rounds_below(folder, ROUND_DEPTH)? {
            return Ok(Meaning::Round(rounds));
        }
        if sources::is_folder_of_sources(&lookup, folder) {
            return Ok(Meaning::Sources(solutions::in_folder(&lookup.0, folder, &mut self.warnings)?));
        }

        let matches = lookup.by_path(folder);
        if matches.is_empty()
            && let Some(rounds) = self.rounds_below(folder, ROUND_DEPTH)?
        {
            return Ok(Meaning::Round(rounds));
        }
        Ok(Meaning::of_matches(word, matches))
    }

    /// What a command with no word stands for, if that is a round or one of its problems.
    pub fn around(&mut self, here: &Path) -> Result<Option<Meaning>> {
        if let Some(tests) = TestsBeside::around(&self.lookup, here) {
            return Ok(Some(Meaning::OfRound(tests)));
        }
        if let Some(round) = self.flat_round(round_folder(here))? {
            return Ok(Some(Meaning::Round(round)));
        }
        if self.lookup.around(here).is_ok() {
            return Ok(None);
        }
        // Only one level, as for packages.
        if let Some(rounds) = self.rounds_below(here, 1)? {
            return Ok(Some(Meaning::Round(rounds)));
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

    fn flat_round(&mut self, folder: &Path) -> Result<Option<RoundSources>> {
        let surroundings = &self.lookup.0;
        let stands_for_problems = self.lookup.workspace().is_some_and(|workspace| {
            let has_problems = || walk::children(&workspace.problems).is_ok_and(|found| !found.is_empty());
            folder.starts_with(&workspace.problems)
                || folder.starts_with(&workspace.solutions)
                || (folder == workspace.root && has_problems())
        });
        if stands_for_problems || kind_of(folder) == Some(Kind::Package) {
            return Ok(None);
        }
        let round = self.lookup.round(folder);
        if !round.is_flat() {
            if let (Some(claimed), Some(group)) = (round.claimed.first(), round.groups.first()) {
                self.warnings.push(format!(
                    "{} is a group of every solution here, as {} is; name one source file to judge it on its own tests",
                    shown(claimed),
                    shown(group)
                ));
            }
            return Ok(None);
        }

        let mut sources = RoundSources::default();
        for path in solutions::in_folder(surroundings, folder, &mut self.warnings)? {
            if round.has_own_tests(&path) || !(round.shares_no_tests() || solutions::is_helper(&path)) {
                sources.tested.push(path);
            } else if !solutions::is_helper(&path) && !is_module(&path) {
                sources.untested.push(path);
            }
        }
        Ok(Some(sources))
    }

    /// The rounds at most `depth` levels down, as in a repository with a folder for each contest.
    fn rounds_below(&mut self, folder: &Path, depth: usize) -> Result<Option<RoundSources>> {
        let mut all = RoundSources::default();
        for child in walk::children(folder)? {
            let name = files::name(&child);
            if !child.is_dir() || name.starts_with('_') || NEVER_ROUNDS.contains(&name) {
                continue;
            }
            let mut found = self.flat_round(&child)?;
            if found.is_none() && depth > 1 {
                found = self.rounds_below(&child, depth - 1)?;
            }
            if let Some(found) = found {
                all.tested.extend(found.tested);
                all.untested.extend(found.untested);
            }
        }
        Ok((!all.tested.is_empty()).then_some(all))
    }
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
