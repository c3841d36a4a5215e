//! Chooses the solution to bundle, and the problem on which it is judged.

use std::path::Path;

use anyhow::{Result, bail};

use super::BundleRequest;
use crate::bundle::mark;
use crate::discover::Tests;
use crate::engine::prepare::select::Choice;
use crate::engine::session::Session;
use crate::files::{self, shown};
use crate::formats::native::drafted;
use crate::formats::{programs, solutions};
use crate::model::events::Events;
use crate::model::expectation::Expectation;
use crate::model::policies::Policies;
use crate::model::{Problem, Solution};
use crate::starters::{self, unedited};
use crate::text::shell_word;

pub const WITHOUT_TESTS: &str = "--no-tests bundles it unjudged";

/// The choice has one solution, and no tests if none are to run.
pub fn choose(request: &BundleRequest, session: &Session, events: &Events) -> Result<Choice> {
    let selection = &request.scope.selection;
    selection.check(session)?;
    let mut choice = selection.apply_to(session, read_problem(request, session, events)?);
    let problem = &choice.problem;
    for warning in &problem.warnings {
        events.warn(format!("{}: {warning}", problem.id));
    }

    let path_of = |index: usize| &problem.solutions[index].source.path;
    let is_starter =
        |index: &mut usize| unedited::solution_kind(path_of(*index), session.settings()).is_some();
    let unwritten: Vec<_> = choice.solutions.extract_if(.., is_starter).collect();
    if choice.solutions.len() + unwritten.len() > 1 {
        choice.solutions.retain(|&index| is_meant(&problem.solutions[index].source.path, request));
    }
    let candidates: Vec<_> = choice.solutions.iter().map(|&index| &problem.solutions[index]).collect();
    let solution = match candidates[..] {
        [only] => only,
        [] => {
            if let Some(&index) = unwritten.first() {
                bail!("there is nothing to submit yet; {}", starters::edit_first(path_of(index)));
            }
            bail!("{0} has no solution to bundle; name one: `judge bundle {0} FILE`", shell_word(&problem.id))
        }
        [first, ..] => {
            let names: Vec<_> = candidates.iter().take(10).map(|solution| solution.label.as_str()).collect();
            bail!(
                "a bundle is one solution, but there are {} ({}); name one, as in `judge bundle {}`",
                candidates.len(),
                names.join(", "),
                shell_word(&shown(&first.source.path))
            );
        }
    };
    if let Some(fault) = &solution.fault {
        bail!("{fault}");
    }

    if choice.tests.is_empty() && !selection.tests.is_empty() {
        bail!("no test of {} matches `{}`", problem.id, selection.tests.join("`, `"));
    }
    if request.no_tests {
        choice.tests.clear();
    }
    Ok(choice)
}

fn read_problem(request: &BundleRequest, session: &Session, events: &Events) -> Result<Problem> {
    let words = &request.scope.targets;
    let targets = session.targets(words, Tests::Optional)?.warned(events);
    if let (None, [first, _, ..]) = (targets.errors.first(), &targets.problems[..]) {
        bail!(
            "a bundle is one solution of one problem, but there are {} problems; name one, as in `judge bundle {}`",
            targets.problems.len(),
            shell_word(&first.id)
        );
    }

    let is_source = |path: &&Path| path.is_file() && session.settings().languages.of_file(path).is_some();
    match (targets.only_problem(), words.last().map(Path::new).filter(is_source)) {
        (Err(error), Some(file)) if request.no_tests => {
            events.warn(format!("its problem is passed over, and so is any `site` that it names: {error:#}"));
            stand_in(session, &files::absolute(file)?)
        }
        (Err(error), Some(_)) if words.len() == 1 => bail!("{error:#}\n{WITHOUT_TESTS}"),
        (problem, _) => {
            let mut problem = problem?;
            if !request.no_tests {
                drafted::adopt_if_complete(session.cache(), session.settings(), &mut problem)?;
            }
            if problem.description.why_no_draft.is_some() {
                let target = shell_word(&problem.id);
                events.warn(format!(
                    "there is no check at full size, since the statement gives no complete spec; `judge spec {target}` shows why"
                ));
            }
            Ok(problem)
        }
    }
}

/// Makes an empty problem for one that cannot be read, such as an interactive one with no interactor.
fn stand_in(session: &Session, file: &Path) -> Result<Problem> {
    let folder = files::parent(file);
    let mut problem =
        Problem::new(files::stem(file), folder, "", Policies::editable(folder.into(), folder.into()));
    problem.solutions.push(Solution::new(
        shown(file),
        programs::solution(file, folder),
        Expectation::default(),
    ));
    session.settings().defaults.impose_on(&mut problem);
    Ok(problem)
}

/// Among several solutions, a brute force is not the one to submit, nor is a bundle or its file to be.
fn is_meant(path: &Path, request: &BundleRequest) -> bool {
    let real = files::real(path).ok();
    let mut destinations = request.output.iter().chain(&request.stdout);
    !solutions::is_helper(path)
        && !destinations.any(|destination| files::real(destination).ok() == real)
        && !files::read_head(path, 128).is_ok_and(|head| mark::is_marked(&head))
}
