//! Choosing tests and solutions, and laying the command line's settings over a problem's.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use fast_glob::glob_match;
use log::debug;

use super::soundness::Purpose;
use crate::build::Profile;
use crate::config::problem_file::Rules;
use crate::discover::Targets;
use crate::engine::session::Session;
use crate::files::{self, shown};
use crate::formats::native;
use crate::model::events::Events;
use crate::model::expectation::Expectation;
use crate::model::objective::Objective;
use crate::model::policies::StatedBy;
use crate::model::results::ProblemError;
use crate::model::task::Task;
use crate::model::{Define, Problem, Solution, Source};
use crate::text::{counted, did_you_mean, shell_word};

#[derive(Clone, Default)]
pub struct Selection {
    /// These two hold patterns, and choose everything if they are empty.
    pub solutions: Vec<String>,
    pub tests: Vec<String>,
    pub rules: Rules,
    pub language: Option<String>,
    pub defines: Vec<Define>,
    pub variables: BTreeMap<String, String>,
    pub objective: Option<Objective>,
    /// The solutions are judged in the checked build.
    pub checked: bool,
    /// A problem is chosen even if it has no solutions.
    pub keep_unsolved: bool,
}

/// A problem, and what a command wants of it.
pub struct Choice {
    pub problem: Problem,
    /// Indices into the problem's tests and solutions.
    pub tests: Vec<usize>,
    pub solutions: Vec<usize>,
    pub profile: Profile,
    pub purpose: Purpose,
    /// More programs that the command will need, to be built along with the others.
    pub also_build: Vec<Source>,
    /// The factor that `time_factor = "auto"` has measured for the problem of which this one is a copy.
    pub measured_factor: Option<f64>,
}

impl Choice {
    /// Has the validators built along with the other programs, for a command that checks the inputs.
    pub fn with_validators(mut self, purpose: Purpose) -> Self {
        self.also_build.extend(self.problem.authoring.validators.iter().map(|it| it.source.clone()));
        Self { purpose, ..self }
    }

    /// Chooses no test and no solution, for a command that only needs the problem's own programs.
    pub fn nothing_of(problem: Problem) -> Self {
        Self {
            problem,
            tests: Vec::new(),
            solutions: Vec::new(),
            profile: Profile::Fast,
            purpose: Purpose::Verdicts,
            also_build: Vec::new(),
            measured_factor: None,
        }
    }
}

/// A glob matches a whole name, its last part or a folder above it; so does a bare word, or a stem.
pub fn matches(patterns: &[String], name: &str) -> bool {
    if patterns.is_empty() {
        return true;
    }
    let mut parts = vec![name, files::stem(Path::new(name))];
    parts.extend(name.split('/'));
    for (slash, _) in name.match_indices('/') {
        parts.extend([&name[..slash], &name[slash + 1..]]);
    }
    patterns.iter().any(|pattern| {
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        parts.iter().any(|part| pattern == *part || glob_match(pattern, part))
    })
}

/// The problem's own folder names are no part of what a solution is called, unless a pattern is a path.
pub fn solution_matches(patterns: &[String], problem: &Problem, solution: &Solution) -> bool {
    let label = solution.label.as_str();
    let own_name = label.rsplit_once(&format!("{}/", problem.id)).map_or(label, |(_, name)| name);
    let matches_as_path =
        |pattern: &String| pattern.contains('/') && matches(std::slice::from_ref(pattern), label);
    matches(patterns, own_name) || patterns.iter().any(matches_as_path)
}

/// The index of the test with this name, or with this file as its input.
pub fn find_test(name: &str, problem: &Problem) -> Result<usize> {
    let path = files::absolute(Path::new(name))?;
    let found = problem.tests.iter().position(|test| test.name == name || test.input.as_ref() == Some(&path));
    found.with_context(|| {
        let advice = did_you_mean(name, problem.tests.iter().map(|test| test.name.as_str()));
        format!("there is no test `{name}`{advice}")
    })
}

/// Tells the user what the problem's reader could not honour.
pub fn warn_of(problem: &Problem, events: &Events) {
    for warning in &problem.warnings {
        events.warn(format!("{}: {warning}", problem.id));
    }
}

pub fn indices_where<T>(items: &[T], keep: impl Fn(&T) -> bool) -> Vec<usize> {
    (0..items.len()).filter(|&index| keep(&items[index])).collect()
}

impl Selection {
    /// Refuses settings that fit no problem.
    pub fn check(&self, session: &Session) -> Result<()> {
        if let Some(name) = &self.language
            && let Err(cause) = session.settings().languages.named(name)
        {
            bail!(cause);
        }
        Ok(())
    }

    pub fn apply_to(&self, session: &Session, mut problem: Problem) -> Choice {
        self.rules.impose_on(&mut problem);
        problem.provided.variables = self.variables.clone().into();
        if let Some(objective) = self.objective {
            problem.set_objective(objective);
        }
        let mut solutions = std::mem::take(&mut problem.solutions);
        for solution in solutions.iter_mut().filter(|solution| !solution.only_for_timing) {
            solution.source.defines = self.defines.clone().into();
            // A package does not take judge.toml's defaults, but the user's own solutions of it do.
            if solution.source.rules.site.is_none() && !problem.holds(&solution.source) {
                solution.source.rules.site = session.settings().defaults.site;
                if let Some(site) = solution.source.rules.site {
                    debug!("{} has site = {}, from judge.toml.", solution.label, site.name());
                }
            }
            if self.language.is_some() {
                solution.source.language.clone_from(&self.language);
                solution.source.rules.pypy = false;
            }
            let is_vouched_for =
                problem.policies.expectations == StatedBy::Problem && problem.holds(&solution.source);
            if session.builder.untrusted && !is_vouched_for {
                debug!(
                    "{} should get AC, since the `expect` lines of other people's code are not believed.",
                    solution.label
                );
                solution.expectation = Expectation::default();
                solution.fault = None;
            }
        }
        problem.solutions = solutions;

        let tests = indices_where(&problem.tests, |test| matches(&self.tests, &test.name));
        let solutions = indices_where(&problem.solutions, |solution| {
            !solution.only_for_timing && solution_matches(&self.solutions, &problem, solution)
        });
        let (id, chosen, all) = (&problem.id, tests.len(), problem.tests.len());
        debug!("{id} has {chosen} of its {all} tests and {} chosen.", counted(solutions.len(), "solution"));
        let profile = if self.checked { Profile::Checked } else { Profile::Fast };
        Choice { tests, solutions, profile, ..Choice::nothing_of(problem) }
    }

    /// Returns the problems that have something to judge. Among several, those that the filters empty are left out.
    pub fn choose(
        &self,
        session: &Session,
        targets: Targets,
        errors: &mut Vec<ProblemError>,
        events: &Events,
    ) -> Result<Vec<Choice>> {
        self.check(session)?;
        let targets = targets.warned(events);
        for error in targets.errors {
            events.error(errors, error);
        }

        let mut choices = Vec::new();
        let mut left_out = Vec::new();
        let idle_pattern = self.idle_pattern(&targets.problems).filter(|_| errors.is_empty());
        for problem in targets.problems {
            let choice = self.apply_to(session, problem);
            let problem = &choice.problem;
            warn_of(problem, events);

            if problem.tests.is_empty() {
                events.error(errors, ProblemError::new(&problem.id, no_tests(session, problem)));
            } else if choice.tests.is_empty() {
                let names = problem.tests.iter().map(|test| test.name.as_str());
                left_out.push(unmatched(&problem.id, "test", &self.tests, names));
            } else if choice.solutions.is_empty() && !self.solutions.is_empty() {
                let names = problem.solutions.iter().map(|solution| files::stem(&solution.source.path));
                left_out.push(unmatched(&problem.id, "solution", &self.solutions, names));
            } else if !choice.solutions.is_empty() || self.keep_unsolved {
                choices.push(choice);
            } else if targets.named.contains(&problem.id) {
                events.error(errors, no_solution(session, problem));
            } else {
                events.warn(format!("{} has no solution", problem.id));
                left_out.push(no_solution(session, problem));
            }
        }

        match &left_out[..] {
            _ if !choices.is_empty() => {
                if let Some(error) = idle_pattern {
                    events.error(errors, error);
                }
            }
            [] => {}
            [only] => events.error(errors, only.clone()),
            [first, ..] => {
                let message =
                    format!("no problem has anything to judge; {}: {}", first.problem, first.message);
                events.error(errors, ProblemError::new("", message));
            }
        }
        Ok(choices)
    }

    /// Returns the error for a pattern that matches nothing in any problem, though another pattern does.
    fn idle_pattern(&self, problems: &[Problem]) -> Option<ProblemError> {
        let tests = || problems.iter().flat_map(|problem| &problem.tests).map(|test| test.name.as_str());
        let solutions =
            || problems.iter().flat_map(|problem| problem.solutions.iter().map(move |own| (problem, own)));
        if let Some(one) = self.tests.chunks(1).find(|one| !tests().any(|name| matches(one, name))) {
            return Some(unmatched("", "test", one, tests()));
        }
        let is_idle = |one: &&[String]| {
            !solutions().any(|(problem, own)| !own.only_for_timing && solution_matches(one, problem, own))
        };

        let names = solutions().map(|(_, own)| files::stem(&own.source.path));
        Some(unmatched("", "solution", self.solutions.chunks(1).find(is_idle)?, names))
    }
}

fn no_tests(session: &Session, problem: &Problem) -> String {
    let folder = shown(problem.tests_folder().unwrap_or(&problem.folder));
    if let Some(cause) = &problem.missing_tests {
        cause.clone()
    } else if problem.authoring.seed_generator.is_some() {
        "tools/in/ has no inputs; `judge run --seeds 0-99` makes them as they are needed".into()
    } else if matches!(problem.task, Task::Replayed) {
        let advice = native::advice_to_start("interactor", problem, session.settings());
        format!(
            "it is interactive, but has no interactor; {advice}. Or play its part with --by-hand, or write a dialogue into {folder}/1.interaction"
        )
    } else if let Some(fault) = &problem.description.why_no_samples {
        fault.clone()
    } else if let Some(statement) = &problem.description.read_statement {
        format!(
            "there are no tests in {folder}, and no samples in {}; a test is a pair such as 1.in and 1.out, and a sample stands under `Sample Input` and `Sample Output`",
            shown(statement)
        )
    } else {
        format!("there are no tests in {folder}; a test is a pair such as 1.in and 1.out")
    }
}

fn unmatched<'a>(
    id: &str,
    what: &str,
    patterns: &[String],
    names: impl Iterator<Item = &'a str>,
) -> ProblemError {
    let mut advice = did_you_mean(&patterns[0], names);
    if advice.is_empty() && what == "solution" && Path::new(&patterns[0]).is_file() {
        advice = "; -s chooses among the problem's own solutions, so name that file without it".into();
    }
    ProblemError::new(id, format!("no {what} matches `{}`{advice}", patterns.join("`, `")))
}

fn no_solution(session: &Session, problem: &Problem) -> ProblemError {
    let advice = match &session.settings().workspace {
        Some(workspace) if problem.own_folder() == Some(&problem.folder) => {
            format!("put one in {}/, or name a source file", shown(&workspace.solutions.join(&problem.id)))
        }
        _ if problem.own_folder().is_some_and(|own| own != problem.folder) => {
            let id = shell_word(&problem.id);
            format!("write one that is named for it, or name a source file: `judge run {id} FILE`")
        }
        _ => "name a source file".into(),
    };
    ProblemError::new(&problem.id, format!("it has no solution; {advice}"))
}
