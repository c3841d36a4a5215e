//! Source files on a command line: which tests they meet, and how they join a problem.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::beside::{TestsBeside, folder_of};
use super::problems::Lookup;
use super::search::{kind_of, search};
use crate::config::language::is_header;
use crate::files::{self, shown};
use crate::formats::programs::own_name;
use crate::formats::{Kind, Surroundings, loose, native, outputs, programs, puzzle, solutions, unsupported};
use crate::model::expectation::Expectation;
use crate::model::task::Task;
use crate::model::{Problem, Solution};
use crate::text::shell_word;

/// Where a source file that was named without a problem has its tests.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Home {
    Problem(PathBuf),
    Beside(TestsBeside),
}

impl Home {
    pub fn folder(&self) -> &Path {
        match self {
            Self::Problem(folder) => folder,
            Self::Beside(beside) if beside.tests.is_dir() => &beside.tests,
            Self::Beside(beside) => &beside.folder,
        }
    }
}

/// Whether a folder on the command line stands for the source files in it.
pub fn is_folder_of_sources(lookup: &Lookup, folder: &Path) -> bool {
    if lookup.names_own_problems(folder) || kind_of(folder).is_some() {
        return false;
    }
    !lookup.round(folder).sources.is_empty() && search(lookup.surroundings, folder, "any").is_empty()
}

/// Finds a source's tests by the first rule that fits, and says for the log which rule that was. The manual lists
/// the rules in this order.
pub fn home_of(lookup: &Lookup, file: &Path) -> Option<(Home, &'static str)> {
    let folder = folder_of(file);
    let problems = lookup.workspace().map(|workspace| &workspace.problems);

    if let Some(problems) = problems {
        if let Some(id) = lookup.id_of_solution(file) {
            let unpacked = Some(problems.join(&id)).filter(|folder| lookup.is_problem(folder));
            let zip = Some(problems.join(format!("{id}.zip"))).filter(|zip| zip.is_file());
            if let Some(problem) = unpacked.or(zip) {
                return Some((Home::Problem(problem), "its path under solutions/ names that problem"));
            }
        }
        if folder.starts_with(problems) {
            return Some((Home::Problem(folder.into()), "it lies in that problem of the workspace"));
        }
    }

    let namesake = problems.map(|problems| problems.join(files::stem(file)));
    let namesake = namesake.filter(|folder| lookup.is_problem(folder));
    let namesake = namesake.map(|folder| (Home::Problem(folder), "it is named for that problem"));

    // What lies around a hand-in is its author's, unless the user runs the judge from there.
    if lookup.surroundings.untrusted {
        let here = files::absolute(Path::new(".")).ok()?;
        if namesake.is_some() {
            return namesake;
        }
        if folder != here {
            let problem = Home::Problem(lookup.enclosing_problem(&here)?.into());
            return Some((
                problem,
                "you are in that problem, and --untrusted takes no tests from around a hand-in",
            ));
        }
    }

    let own = TestsBeside::of_source(lookup, file);
    let round = lookup.round(folder);
    let is_group = !round.sources_called(own_name(file)).is_empty() && round.is_group(own_name(file));
    if own.tests.is_dir()
        && !is_group
        && !native::declared_groups(folder).iter().any(|group| group == own_name(file))
    {
        return Some((Home::Beside(own), "that folder of tests has its name"));
    }

    if let Some(tests) = TestsBeside::around(lookup, folder) {
        return Some((Home::Beside(tests), "it lies among those tests, as a brute force does"));
    }

    let kind = kind_of(folder);
    if let Some(enclosing) = lookup.enclosing_problem(folder)
        && (enclosing != folder || kind == Some(Kind::Package))
        && lookup.flat_round(enclosing).is_none_or(|round| round.claimed.is_empty())
    {
        return Some((Home::Problem(enclosing.into()), "it lies in that problem's folder"));
    }

    if namesake.is_some() && kind.is_none() {
        return namesake;
    }

    if kind == Some(Kind::Declared) && loose::is_at(lookup.surroundings, folder) {
        return Some((Home::Problem(folder.into()), "it lies among that problem's tests"));
    }

    let tests = native::tests_folder(folder);
    let is_problem = kind.is_some() || programs::has_atcoder_tools(folder);
    if (tests.is_dir() || is_problem) && !round.shares_no_tests() {
        return Some((Home::Beside(TestsBeside { tests, ..own }), "it shares the tests of its folder"));
    }
    if !own.suites.is_empty() {
        return Some((Home::Beside(own), "another tool keeps tests for it there"));
    }
    puzzle::answer_beside(file, folder).map(|_| (Home::Beside(own), "the answer of a puzzle lies beside it"))
}

/// Returns the error for a file for which `home_of` finds no tests.
pub fn advice_for_homeless(lookup: &Lookup, file: &Path) -> String {
    let word = shell_word(&shown(file));
    if lookup.surroundings.untrusted {
        return format!(
            "{word} has no problem, since --untrusted takes no tests from around a hand-in; name it first: `judge run PROBLEM {word} --untrusted`"
        );
    }
    if let Some(refusal) = unsupported::refusal_around(folder_of(file)) {
        return refusal;
    }
    if is_header(file) {
        return format!("{word} is a header; judge the solution that includes it");
    }
    let tests = shown(&TestsBeside::of_source(lookup, file).tests);
    let mut advice = format!(
        "{word} has no tests: put 1.in and 1.out in {tests}/, name its problem (`judge run ID {word}`), or use --input"
    );

    let round = lookup.round(folder_of(file));
    let near_misses = &round.suites.near_misses;
    let name = own_name(file);
    let is_alone = !round.has_problem_besides(name);
    if let Some(cause) = near_misses.get(name).or(near_misses.get("").filter(|_| is_alone)) {
        advice += &format!("\n{cause}");
    } else if round.has_ownerless_suite(name) || near_misses.contains_key("") {
        advice += &format!(
            "\nthe tests beside it could be another problem's; name its own like {name}1.in and {name}1.out"
        );
    } else if let Some(orphans) = round.advice_on_orphans(&word) {
        advice += &format!("\n{orphans}");
    }
    advice
}

fn newcomer(surroundings: &Surroundings, problem: &Problem, path: &Path) -> Solution {
    if !matches!(problem.task, Task::OutputOnly) && outputs::is_set(path, surroundings) {
        let source = programs::plain(path, &problem.folder);
        let fault = Some("it holds outputs, which only a problem with `task = \"output-only\"` takes".into());
        return Solution { fault, ..Solution::new(surroundings.label(path), source, Expectation::default()) };
    }
    let source = solutions::source_at(surroundings, problem, path);
    solutions::describe(surroundings, problem, problem.provided.added_to(source))
}

/// Puts these files in place of a problem's own solutions, and returns those that are left out. A file that the problem
/// knows keeps what the problem says of it.
pub fn replace_solutions(
    surroundings: &Surroundings,
    problem: &mut Problem,
    paths: &[PathBuf],
) -> Vec<Solution> {
    let known: HashMap<_, _> = problem.solutions.iter().map(|own| (&own.source.path, own)).collect();
    let mut seen = HashSet::new();
    let mut named = Vec::new();
    for path in paths.iter().filter(|path| seen.insert(*path)) {
        named.push(match known.get(path) {
            Some(&own) => own.clone(),
            None => newcomer(surroundings, problem, path),
        });
    }

    let mut left_out = problem.solutions.clone();
    left_out.retain(|own| !seen.contains(&own.source.path));

    // A package's own solutions may yet be needed, to derive its time limit or to write answers.
    if problem.tests_folder().is_some() {
        problem.solutions.clear();
    }
    for own in &mut problem.solutions {
        own.only_for_timing = true;
    }
    problem.solutions.extend(named);
    left_out
}
