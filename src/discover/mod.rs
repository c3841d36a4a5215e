//! From the words of a command line to problems and their solutions. docs/solving.md states the rules.

mod beside;
mod hand_ins;
mod ids;
mod problems;
mod round;
mod search;
mod sources;
mod words;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::config::{Settings, find_workspace};
use crate::files::{self, shown};
use crate::formats::{self, Surroundings};
use crate::model::policies::Storage;
use crate::model::results::ProblemError;
use crate::model::{Problem, Solution};
use crate::text::shell_word;
use beside::TestsBeside;
use ids::Claim;
use problems::Lookup;
pub use problems::NothingHere;
use round::Rounds;
use search::{Found, Matches};
use sources::Home;
use words::{Meaning, WordReader};

/// How many things a message names before it only counts them.
const LISTED: usize = 3;

#[derive(Default)]
pub struct Targets {
    pub problems: Vec<Problem>,
    pub errors: Vec<ProblemError>,
    /// The ids of the problems that were asked for one by one, rather than found in a folder.
    pub named: HashSet<String>,
    /// By problem, its own solutions that others were named in place of.
    pub replaced: HashMap<String, Vec<Solution>>,
    pub warnings: Vec<String>,
}

impl Targets {
    /// For commands that work on one problem.
    pub fn only_problem(mut self) -> Result<Problem> {
        if let Some(error) = self.errors.pop() {
            bail!(error.message);
        }
        if self.problems.len() != 1 {
            let ids: Vec<_> =
                self.problems.iter().take(LISTED).map(|problem| format!("`{}`", problem.id)).collect();
            let examples =
                if ids.is_empty() { String::new() } else { format!(", such as {}", ids.join(" or ")) };
            bail!("this works on one problem, but there are {}; name one{examples}", self.problems.len());
        }
        Ok(self.problems.remove(0))
    }
}

/// Whether a source file needs tests to be of use to a command.
#[derive(Clone, Copy, PartialEq)]
pub enum Tests {
    Required,
    Optional,
}

/// The settings of the current folder's workspace, or else of the first target's.
pub fn settings(words: &[String]) -> Result<Settings> {
    let here = files::absolute(Path::new("."))?;
    if find_workspace(&here).is_none() {
        for word in words {
            // A package that someone else made does not get to choose the compiler.
            if let Ok(path) = files::absolute(Path::new(word))
                && path.exists()
                && find_workspace(&path).is_some_and(|root| formats::format_of(root).is_none())
            {
                return Settings::load(&path);
            }
        }
    }
    Settings::load(&here)
}

/// The ids of the workspace's problems, none of which is read.
pub fn workspace_ids(surroundings: Surroundings) -> Vec<String> {
    Lookup(surroundings, &Rounds::default())
        .all()
        .into_iter()
        .flatten()
        .map(|found| found.location.id)
        .collect()
}

pub fn targets(surroundings: Surroundings, words: &[String], tests: Tests) -> Result<Targets> {
    let rounds = Rounds::default();
    let lookup = Lookup(surroundings, &rounds);
    let mut resolver = Resolver { lookup, wanted: Vec::new(), errors: Vec::new() };
    let mut reader = WordReader { lookup, warnings: Vec::new() };
    let is_hand_in =
        if surroundings.untrusted { hand_ins::among(&lookup, words)? } else { vec![false; words.len()] };

    let mut meanings = Vec::new();
    for (word, &is_hand_in) in words.iter().zip(&is_hand_in) {
        let meaning = if is_hand_in { reader.hand_in(word)? } else { reader.meaning(word)? };
        meanings.push((word.as_str(), is_hand_in, meaning));
    }
    if words.is_empty() {
        let here = files::absolute(Path::new("."))?;
        match reader.around(&here)? {
            Some(meaning) => meanings.push((".", false, meaning)),
            None => meanings.push((".", false, Meaning::Problems(lookup.around(&here)?))),
        }
    }

    let mut sources = Vec::new();
    let mut untested = Vec::new();
    let (mut unsolved, mut between_rounds) = (Vec::new(), Matches::new());
    let mut names_problems = false;
    for (word, is_hand_in, meaning) in meanings {
        match meaning {
            Meaning::Problems(matches) => {
                names_problems = true;
                resolver.want(matches);
            }
            Meaning::OfRound(tests) => {
                names_problems = true;
                resolver.wanted.push(Wanted {
                    origin: Origin::Beside(tests),
                    is_named: true,
                    sources: Vec::new(),
                });
            }
            Meaning::Rounds(contents) => {
                sources.extend(contents.tested);
                untested.extend(contents.untested);
                unsolved.extend(contents.unsolved);
                between_rounds.extend(contents.others);
            }
            Meaning::Sources(paths) => sources.extend(paths),
            Meaning::Nothing(cause) => {
                // Before the sources, it was meant as their problem, and no other will do.
                let is_source =
                    is_hand_in || surroundings.settings.languages.of_file(Path::new(word)).is_some();
                names_problems |= sources.is_empty() && !is_source;
                resolver.errors.push(ProblemError::new(word, cause));
            }
        }
    }
    if names_problems {
        sources.extend(untested);
    } else {
        reader.warnings.extend(warnings_for_untested(&untested));
    }
    let has_hand_ins = is_hand_in.contains(&true) || (surroundings.untrusted && !sources.is_empty());
    if surroundings.untrusted {
        resolver.errors.extend(hand_ins::drop_links_out(&mut sources));
    }

    if names_problems {
        resolver.give_to_all(&sources);
        // A problem's own solutions must not pass for hand-ins that had no source.
        if sources.is_empty() && has_hand_ins {
            resolver.wanted.clear();
        }
    } else {
        resolver.want_homes_of(sources, tests);
        let unsolved = unsolved.into_iter().map(Origin::Beside);
        resolver.wanted.extend(unsolved.map(|origin| Wanted {
            origin,
            is_named: false,
            sources: Vec::new(),
        }));
    }
    resolver.want_as(false, between_rounds);
    resolver.drop_repeats();

    let mut targets = Targets { warnings: reader.warnings, ..resolver.read() };
    if targets.problems.is_empty() && targets.errors.is_empty() {
        let place = if words.is_empty() { "this folder".into() } else { words.join(" or ") };
        let cause = format!("there is nothing to judge in {place}: no source there has tests");
        targets.errors.push(ProblemError::new("", cause));
    }
    Ok(targets)
}

/// What was written to the unpacked copy of an archive would be lost with the cache.
fn as_unpacked(problem: &mut Problem) {
    let Some(tests) = problem.tests_folder() else { return };
    problem.policies.storage = Storage::Unpacked { tests: tests.into() };
    for solution in &mut problem.solutions {
        if let Some(inside) = files::relative(&solution.source.path, &problem.folder) {
            solution.label = format!("{}/{inside}", problem.id);
        }
    }
}

/// A few are named one by one, and many in one line.
fn warnings_for_untested(sources: &[PathBuf]) -> Vec<String> {
    let words: Vec<_> = sources.iter().take(LISTED).map(|path| shell_word(&shown(path))).collect();
    if sources.len() <= LISTED {
        return words
            .iter()
            .map(|word| format!("{word} has no tests; `judge add {word}` adds one"))
            .collect();
    }
    let more = sources.len() - LISTED;
    vec![format!("{} and {more} more have no tests; `judge add FILE` adds one", words[..LISTED].join(", "))]
}

/// A problem to read.
struct Wanted {
    origin: Origin,
    is_named: bool,
    /// Unless empty, these are judged in place of its own solutions.
    sources: Vec<PathBuf>,
}

impl Wanted {
    fn first_source(&self) -> Option<&Path> {
        self.sources.first().map(PathBuf::as_path)
    }
}

enum Origin {
    Found(Found),
    /// The tests beside its first source.
    Beside(TestsBeside),
}

struct Resolver<'a> {
    lookup: Lookup<'a>,
    wanted: Vec<Wanted>,
    errors: Vec<ProblemError>,
}

impl Resolver<'_> {
    fn want(&mut self, matches: Matches) {
        self.want_as(matches.len() == 1, matches);
    }

    fn want_as(&mut self, is_named: bool, matches: Matches) {
        for found in matches {
            match found {
                Ok(found) => {
                    self.wanted.push(Wanted { origin: Origin::Found(found), is_named, sources: Vec::new() })
                }
                Err(error) => self.errors.push(error),
            }
        }
    }

    /// Sources that were named along with problems are judged on each of them.
    fn give_to_all(&mut self, sources: &[PathBuf]) {
        for wanted in &mut self.wanted {
            wanted.sources = sources.into();
        }
    }

    /// Sources that were named without a problem each go to the tests that belong to them.
    fn want_homes_of(&mut self, sources: Vec<PathBuf>, tests: Tests) {
        let mut places = HashMap::<Home, usize>::new();
        for file in sources {
            let home = match sources::home_of(&self.lookup, &file) {
                Some(home) => home,
                None if tests == Tests::Optional => Home::Beside(TestsBeside::of_source(&self.lookup, &file)),
                None => {
                    let advice = sources::advice_for_homeless(&self.lookup, &file);
                    self.errors.push(ProblemError::new(files::stem(&file), advice));
                    continue;
                }
            };
            if let Some(&place) = places.get(&home) {
                self.wanted[place].sources.push(file);
                continue;
            }
            match self.origin_at(&home) {
                Ok(origin) => {
                    places.insert(home, self.wanted.len());
                    self.wanted.push(Wanted { origin, is_named: true, sources: vec![file] });
                }
                Err(error) => self.errors.push(ProblemError::new(files::stem(&file), error)),
            }
        }
    }

    fn origin_at(&self, home: &Home) -> Result<Origin> {
        let folder = match home {
            Home::Beside(tests) => return Ok(Origin::Beside(tests.clone())),
            Home::Problem(folder) => folder,
        };
        match self.lookup.by_path(folder).into_iter().next() {
            Some(Ok(found)) => Ok(Origin::Found(found)),
            Some(Err(error)) => bail!(error.message),
            None => bail!("there is no problem in {}", shown(folder)),
        }
    }

    /// A problem that several words lead to is judged once, with the sources of all of them.
    fn drop_repeats(&mut self) {
        let mut places = HashMap::new();
        for wanted in std::mem::take(&mut self.wanted) {
            let key = match &wanted.origin {
                Origin::Found(found) => Home::Problem(found.location.label.clone().into()),
                Origin::Beside(tests) => Home::Beside(tests.clone()),
            };
            let place = *places.entry(key).or_insert(self.wanted.len());
            if let Some(first) = self.wanted.get_mut(place) {
                first.is_named |= wanted.is_named;
                first.sources.extend(wanted.sources);
            } else {
                self.wanted.push(wanted);
            }
        }
    }

    fn claim(&self, wanted: &Wanted) -> Claim {
        let location = match &wanted.origin {
            Origin::Found(found) => &found.location,
            Origin::Beside(tests) => {
                let place = tests.place(wanted.first_source());
                return Claim { id: files::name(&place).into(), place: Some(place) };
            }
        };
        // An archive's folder is in the cache, but its label says where it came from.
        let place = match self.lookup.workspace() {
            Some(workspace) if workspace.root.join(&location.label).starts_with(&workspace.problems) => None,
            Some(workspace) => Some(workspace.root.join(&location.label)),
            None => files::absolute(Path::new(&location.label)).ok(),
        };
        Claim { id: location.id.clone(), place }
    }

    fn read(self) -> Targets {
        let surroundings = &self.lookup.0;
        let claims: Vec<_> = self.wanted.iter().map(|wanted| self.claim(wanted)).collect();
        let mut targets = Targets { errors: self.errors, ..Targets::default() };
        for (wanted, id) in self.wanted.into_iter().zip(ids::unique(&claims)) {
            let read = match &wanted.origin {
                Origin::Found(found) => self.lookup.read(found, &id),
                Origin::Beside(tests) => tests.read(&self.lookup, &id, wanted.first_source()),
            };
            match read {
                Ok(mut problem) => {
                    if !wanted.sources.is_empty() {
                        let replaced =
                            sources::replace_solutions(surroundings, &mut problem, &wanted.sources);
                        targets.replaced.insert(id.clone(), replaced);
                    }
                    if problem.folder.starts_with(surroundings.cache.root()) {
                        as_unpacked(&mut problem);
                    }
                    if wanted.is_named {
                        targets.named.insert(id);
                    }
                    targets.problems.push(problem);
                }
                Err(error) => targets.errors.push(ProblemError::new(&id, error)),
            }
        }
        targets
    }
}
