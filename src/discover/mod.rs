//! Turns the words of a command line into problems and their solutions, by the rules that the manual states.
//!
//! `words` says what each word stands for, and `sources` finds the tests of a source that was named alone. `problems`
//! and `search` find problems by id or path, and `round` and `beside` find those of a flat round. `hand_ins` keeps
//! other people's folders from passing for problems, and `ids` gives each problem an id of its own.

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
use log::debug;

use crate::config::{Settings, find_workspace};
use crate::files::{self, shown};
use crate::formats::{self, Surroundings};
use crate::model::events::Events;
use crate::model::policies::Storage;
use crate::model::results::ProblemError;
use crate::model::{Problem, Solution};
use crate::text::shell_word;
use beside::TestsBeside;
use ids::Claim;
use problems::Lookup;
pub use problems::NothingHere;

use search::{FoundProblem, Matches};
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
    /// For each problem's id, this has its own solutions that gave way to sources on the command line.
    pub replaced: HashMap<String, Vec<Solution>>,
    pub warnings: Vec<String>,
}

impl Targets {
    /// Sends its warnings to the user.
    pub fn warned(mut self, events: &Events) -> Self {
        for warning in self.warnings.drain(..) {
            events.warn(warning);
        }
        self
    }

    /// Returns the one problem, for a command that cannot work on several.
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

/// Reads the settings of the current folder's workspace, or else those of the first target's.
pub fn settings(words: &[String]) -> Result<Settings> {
    let here = files::absolute(Path::new("."))?;
    if find_workspace(&here).is_none() {
        for word in words {
            // A package that someone else made does not get to choose the compiler.
            if let Ok(path) = files::absolute(Path::new(word))
                && path.exists()
                && find_workspace(&path).is_some_and(|root| formats::format_of(root).is_none())
            {
                debug!("This folder is in no workspace, so the settings are those around `{word}`.");
                return Settings::load(&path);
            }
        }
    }
    Settings::load(&here)
}

/// Lists the ids of the workspace's problems, without reading any of them.
pub fn workspace_ids(surroundings: Surroundings) -> Vec<String> {
    Lookup::new(&surroundings).ids()
}

pub fn targets(surroundings: Surroundings, words: &[String], tests: Tests) -> Result<Targets> {
    let lookup = &Lookup::new(&surroundings);
    let mut resolver = Resolver { lookup, wanted: Vec::new(), errors: Vec::new(), names_problems: false };
    let mut reader = WordReader::new(lookup);
    let is_hand_in =
        if surroundings.untrusted { hand_ins::among(lookup, words)? } else { vec![false; words.len()] };

    let mut sources = Vec::new();
    for (word, &is_hand_in) in words.iter().zip(&is_hand_in) {
        let meaning = if is_hand_in { reader.hand_in(word)? } else { reader.meaning(word)? };
        // A word that names nothing and comes before the sources was meant as their problem. No other will do.
        let is_source = is_hand_in || surroundings.is_source(Path::new(word));
        resolver.names_problems |= matches!(meaning, Meaning::Nothing(_)) && sources.is_empty() && !is_source;
        sources.extend(resolver.take(word, meaning));
    }
    if words.is_empty() {
        sources = resolver.take(".", reader.of_no_word()?);
    }

    if resolver.names_problems {
        sources.extend(reader.untested);
    } else {
        reader.warnings.extend(warnings_for_untested(&reader.untested));
    }
    let has_hand_ins = is_hand_in.contains(&true) || (surroundings.untrusted && !sources.is_empty());
    if surroundings.untrusted {
        resolver.errors.extend(hand_ins::drop_links_out(&mut sources));
    }

    if !resolver.names_problems {
        resolver.want_homes_of(sources, tests);
        resolver
            .wanted
            .extend(reader.unsolved.into_iter().map(|tests| Wanted::new(Origin::Beside(tests), false)));
    } else if sources.is_empty() && has_hand_ins {
        // A problem's own solutions must not pass for hand-ins that had no source.
        resolver.wanted.clear();
    } else {
        // Sources that were named along with problems are judged on each of them.
        for wanted in &mut resolver.wanted {
            wanted.sources.clone_from(&sources);
        }
    }
    resolver.want(reader.between_rounds, false);
    resolver.drop_repeats();

    let mut targets = Targets { warnings: reader.warnings, ..resolver.read() };
    if targets.problems.is_empty() && targets.errors.is_empty() {
        let place = if words.is_empty() { "this folder".into() } else { words.join(" or ") };
        let cause = format!("there is nothing to judge in {place}: no source there has tests");
        targets.errors.push(ProblemError::new("", cause));
    }
    Ok(targets)
}

/// Marks a problem as read-only, since what is written to the unpacked copy of an archive is lost with the cache.
fn as_unpacked(problem: &mut Problem) {
    let Some(tests) = problem.tests_folder() else { return };
    problem.policies.storage = Storage::Unpacked { tests: tests.into() };
    for solution in &mut problem.solutions {
        if let Some(inside) = files::relative(&solution.source.path, &problem.folder) {
            solution.label = format!("{}/{inside}", problem.id);
        }
    }
}

/// Logs which programs judge a problem, and which solutions it has.
fn log_contents(problem: &Problem) {
    let id = &problem.id;
    if problem.compares_outputs() {
        debug!("{id} has its outputs compared with the answers, since it has no checker or interactor.");
    }
    for solution in problem.solutions.iter().filter(|solution| !solution.only_for_timing) {
        debug!("{id} has the solution {}, which should get {}.", solution.label, solution.expectation.label);
    }
}

/// Warns of sources without tests: of a few one by one, and of many in one line.
fn warnings_for_untested(sources: &[PathBuf]) -> Vec<String> {
    let words: Vec<_> = sources.iter().take(LISTED).map(|path| shell_word(&shown(path))).collect();
    if sources.len() <= LISTED {
        let warning = |word| format!("{word} has no tests; `judge add {word}` adds one");
        return words.iter().map(warning).collect();
    }
    let more = sources.len() - LISTED;
    vec![format!("{} and {more} more have no tests; `judge add FILE` adds one", words[..LISTED].join(", "))]
}

/// A problem to read.
struct Wanted {
    origin: Origin,
    is_named: bool,
    /// If there are any, these sources are judged in place of the problem's own solutions.
    sources: Vec<PathBuf>,
}

impl Wanted {
    fn new(origin: Origin, is_named: bool) -> Self {
        Self { origin, is_named, sources: Vec::new() }
    }

    fn first_source(&self) -> Option<&Path> {
        self.sources.first().map(PathBuf::as_path)
    }
}

enum Origin {
    Found(FoundProblem),
    /// The problem is made of the tests beside its first source.
    Beside(TestsBeside),
}

struct Resolver<'a> {
    lookup: &'a Lookup<'a>,
    wanted: Vec<Wanted>,
    errors: Vec<ProblemError>,
    /// Some word names a problem, so no source looks for tests of its own.
    names_problems: bool,
}

impl Resolver<'_> {
    /// Notes the problems or the error that a word stands for, and returns the sources that it stands for.
    fn take(&mut self, word: &str, meaning: Meaning) -> Vec<PathBuf> {
        self.names_problems |= matches!(meaning, Meaning::Problems(_) | Meaning::OfRound(_));
        match meaning {
            Meaning::Sources(paths) => return paths,
            Meaning::OfRound(tests) => self.wanted.push(Wanted::new(Origin::Beside(tests), true)),
            Meaning::Nothing(cause) => self.errors.push(ProblemError::new(word, cause)),
            Meaning::Problems(matches) => {
                let is_named = matches.len() == 1;
                self.want(matches, is_named);
            }
        }
        Vec::new()
    }

    fn want(&mut self, matches: Matches, is_named: bool) {
        for found in matches {
            match found {
                Ok(found) => self.wanted.push(Wanted::new(Origin::Found(found), is_named)),
                Err(error) => self.errors.push(error),
            }
        }
    }

    /// Sources that were named without a problem each go to the tests that belong to them.
    fn want_homes_of(&mut self, sources: Vec<PathBuf>, tests: Tests) {
        let mut places = HashMap::<Home, usize>::new();
        for file in sources {
            let home = match sources::home_of(self.lookup, &file) {
                Some((home, reason)) => {
                    debug!("{} is judged on {}, since {reason}.", shown(&file), shown(home.folder()));
                    home
                }
                None if tests == Tests::Optional => Home::Beside(TestsBeside::of_source(self.lookup, &file)),
                None => {
                    let advice = sources::advice_for_homeless(self.lookup, &file);
                    self.errors.push(ProblemError::new(files::stem(&file), advice));
                    continue;
                }
            };
            if let Some(&place) = places.get(&home) {
                self.wanted[place].sources.push(file);
                continue;
            }
            let origin = match &home {
                Home::Beside(tests) => Ok(Origin::Beside(tests.clone())),
                Home::Problem(folder) => match self.lookup.by_path(folder).into_iter().next() {
                    Some(found) => found.map(Origin::Found).map_err(|error| error.message),
                    None => Err(format!("there is no problem in {}", shown(folder))),
                },
            };
            match origin {
                Ok(origin) => {
                    places.insert(home, self.wanted.len());
                    self.wanted.push(Wanted { origin, is_named: true, sources: vec![file] });
                }
                Err(cause) => self.errors.push(ProblemError::new(files::stem(&file), cause)),
            }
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
        let surroundings = self.lookup.surroundings;
        let claims: Vec<_> = self.wanted.iter().map(|wanted| self.claim(wanted)).collect();
        let mut targets = Targets { errors: self.errors, ..Targets::default() };
        for (wanted, id) in self.wanted.into_iter().zip(ids::unique(&claims)) {
            let read = match &wanted.origin {
                Origin::Found(found) => self.lookup.read(found, &id),
                Origin::Beside(tests) => tests.read(self.lookup, &id, wanted.first_source()),
            };
            let mut problem = match read {
                Ok(problem) => problem,
                Err(error) => {
                    targets.errors.push(ProblemError::new(&id, error));
                    continue;
                }
            };
            if !wanted.sources.is_empty() {
                debug!("{id} is judged with the sources that you named, in place of its own solutions.");
                let replaced = sources::replace_solutions(surroundings, &mut problem, &wanted.sources);
                targets.replaced.insert(id.clone(), replaced);
            }
            if problem.folder.starts_with(surroundings.cache.root()) {
                as_unpacked(&mut problem);
            }
            log_contents(&problem);
            targets.named.extend(wanted.is_named.then_some(id));
            targets.problems.push(problem);
        }
        targets
    }
}
