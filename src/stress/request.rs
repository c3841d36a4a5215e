//! What to stress, and against what.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::build::Profile;
use crate::discover::Tests;
use crate::engine::prepare::select::{Choice, find_test};
use crate::engine::reference;
use crate::engine::scope::Scope;
use crate::engine::session::Session;
use crate::formats::native::drafted;
use crate::formats::programs;
use crate::model::{Problem, Solution, Source};
use crate::text::did_you_mean;
use crate::{files, starters, trials};

pub struct StressRequest {
    pub scope: Scope,
    /// Solutions to try that need not be among the problem's.
    pub files: Vec<String>,
    pub against: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub group: Option<String>,
    pub iterations: Option<u64>,
    pub duration: Option<Duration>,
    pub seed: u64,
    /// The name or the input of a failing test to shrink.
    pub from: Option<String>,
    pub slowest: bool,
    /// The flags that make `judge run` judge as this does.
    pub run_flags: Vec<String>,
}

impl StressRequest {
    pub fn words(&self) -> Vec<String> {
        [&self.scope.targets[..], &self.files].concat()
    }

    /// The only test of the choice, if it has one, is the test to shrink.
    pub fn choose(&self, session: &Session) -> Result<Choice> {
        let selection = &self.scope.selection;
        selection.check(session)?;
        let mut choice =
            selection.apply_to(session, session.targets(&self.words(), Tests::Optional)?.only_problem()?);

        let problem = &mut choice.problem;
        if let Some(file) = &self.against {
            reference::stand_in(file, problem)?;
        }
        if problem.authoring.reference.is_none() && problem.tests_folder().is_none() {
            problem.authoring.reference = Self::accepted_submission(session, problem, &choice.solutions);
        }
        if let Some(file) = &self.generator {
            problem.authoring.generator = Some(programs::chosen_generator(file, problem)?);
        }
        if problem.authoring.generator.is_none() && self.from.is_none() {
            drafted::adopt_if_complete(session.cache(), session.settings(), problem)?;
        }
        // A mistake in an `expect` line does not matter here.
        for solution in &mut problem.solutions {
            solution.fault = None;
        }

        choice.tests = match &self.from {
            Some(name) => vec![find_test(name, problem)?],
            None => Vec::new(),
        };
        starters::keep_attempts(&mut choice.solutions, problem, session.settings())?;
        choice.solutions = self.solutions_to_try(problem, choice.solutions)?;
        choice.also_build.extend(trials::tools_of(problem));
        Ok(choice)
    }

    /// A package names no reference, but vouches for its accepted submissions. The best is one that is
    /// not itself to be stressed.
    fn accepted_submission(session: &Session, problem: &Problem, chosen: &[usize]) -> Option<Source> {
        let is_usable = |solution: &Solution| {
            let source = &solution.source;
            solution.expectation.is_accepted()
                && solution.skip.is_none()
                && problem.holds(source)
                && session
                    .pool
                    .with_worker(|worker| session.builder.build(&mut worker.tools, source, Profile::Fast))
                    .is_ok()
        };
        let (others, stressed): (Vec<_>, Vec<_>) =
            (0..problem.solutions.len()).partition(|index| !chosen.contains(index));
        let mut candidates = others.into_iter().chain(stressed).map(|index| &problem.solutions[index]);
        candidates.find(|solution| is_usable(solution)).map(|solution| solution.source.clone())
    }

    fn solutions_to_try(&self, problem: &Problem, mut chosen: Vec<usize>) -> Result<Vec<usize>> {
        let patterns = &self.scope.selection.solutions;
        chosen.retain(|&index| problem.solutions[index].takes_any_input());
        if chosen.is_empty() {
            let names = problem.solutions.iter().map(|solution| files::stem(&solution.source.path));
            let advice = patterns.first().map(|pattern| did_you_mean(pattern, names));
            bail!("no solution of {} matches{}", problem.id, advice.unwrap_or_default());
        }

        // Agreeing with itself proves nothing; a checker, an interactor or a clock can still fault it.
        let reference_writes_answers = !self.slowest && problem.task.yields_answer();
        let has_better_subjects = patterns.is_empty() && chosen.len() > 1;
        let is_other = |index: &usize| !problem.is_reference(&problem.solutions[*index]);
        if reference_writes_answers
            && (problem.checkers.is_empty() || has_better_subjects)
            && chosen.iter().any(is_other)
        {
            chosen.retain(is_other);
        }
        let should_pass = |index: &usize| problem.solutions[*index].expectation.is_accepted();
        if patterns.is_empty() && chosen.iter().any(should_pass) {
            chosen.retain(should_pass);
        }
        Ok(chosen)
    }
}
