//! Judges a bundle, and the solution that it was made of.

use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};

use super::subject::WITHOUT_TESTS;
use crate::build::{BuildError, Built, Profile};
use crate::engine::prepare::select::Choice;
use crate::engine::schedule::{self, Job, ScheduleOptions};
use crate::engine::session::Session;
use crate::engine::{Prepared, Submission, prepare};
use crate::model::Solution;
use crate::model::events::Events;
use crate::model::results::Run;
use crate::model::verdict::Verdict;

#[derive(Clone)]
pub enum Outcome {
    /// There is no run if the program was only built.
    Passed(Option<Run>),
    /// It does not compile, and this is the compiler's message.
    Rejected(String),
    Failed(Run),
}

/// How far a program is taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Build,
    Tests,
}

pub struct Judging<'a> {
    pub problem_id: String,
    pub problem_folder: PathBuf,
    session: &'a Session,
    events: &'a Events,
    pub solution: Solution,
    problem_has_tests: bool,
    runs_tests: bool,
    /// Tests may have to be generated, so that waits until there is a program to judge.
    unprepared: RefCell<Option<Choice>>,
    prepared: OnceCell<Prepared<'a>>,
    judged_original: OnceCell<Outcome>,
}

impl<'a> Judging<'a> {
    pub fn new(session: &'a Session, mut choice: Choice, events: &'a Events) -> Self {
        // The solution is built only if its bundle fails, so it is not prepared with the problem.
        let solution = choice.problem.solutions[choice.solutions.remove(0)].clone();
        Self {
            problem_id: choice.problem.id.clone(),
            problem_folder: choice.problem.folder.clone(),
            session,
            events,
            solution,
            problem_has_tests: !choice.problem.tests.is_empty(),
            runs_tests: !choice.tests.is_empty(),
            unprepared: RefCell::new(Some(choice)),
            prepared: OnceCell::new(),
            judged_original: OnceCell::new(),
        }
    }

    /// The solution as `judge run` builds it.
    pub fn original(&self, extent: Extent) -> Result<Outcome> {
        let judge = || self.judge(self.session.build(&self.solution.source, Profile::Fast), extent);
        match (extent, self.judged_original.get()) {
            (Extent::Build, _) => judge(),
            (Extent::Tests, Some(outcome)) => Ok(outcome.clone()),
            (Extent::Tests, None) => judge().inspect(|outcome| _ = self.judged_original.set(outcome.clone())),
        }
    }

    pub fn judge(&self, built: Built, extent: Extent) -> Result<Outcome> {
        self.session.cancel().check()?;
        let program = match built {
            Ok(program) => program,
            Err(BuildError::Rejected(message)) => return Ok(Outcome::Rejected(message)),
            Err(error) => bail!("{}: {}", self.solution.label, error.message()),
        };
        for caveat in &program.caveats {
            self.events.warn(caveat);
        }
        if extent == Extent::Build || !self.runs_tests {
            return Ok(Outcome::Passed(None));
        }

        let prepared = self.prepared()?;
        let submission = Submission {
            solution: self.solution.clone(),
            short_name: self.solution.label.clone(),
            language: program.language.name.clone(),
            build: Ok(prepared.runnable(program)),
            measured: Vec::new(),
        };
        let options = ScheduleOptions { unchecked_is_fine: true, ..ScheduleOptions::default() };
        let mut runs = schedule::run(self.session, &[Job::new(prepared, &submission)], options, self.events)?;
        let run = runs.pop().context("the bundle was left unjudged")?;
        if run.has_judge_error() || run.verdict == Verdict::Skip {
            bail!("{}: {}\n{WITHOUT_TESTS}", run.solution, run.cause);
        }
        Ok(if run.ok { Outcome::Passed(Some(run)) } else { Outcome::Failed(run) })
    }

    pub fn prepared(&self) -> Result<&Prepared<'a>> {
        if let Some(choice) = self.unprepared.take() {
            let prepared = prepare::one(self.session, choice, self.events);
            self.session.cancel().check()?;
            let prepared = prepared.map_err(|error| anyhow!("{error:#}\n{WITHOUT_TESTS}"))?;
            if !prepared.can_check() {
                bail!(
                    "the language of the problem's checker or interactor is not installed; {WITHOUT_TESTS}"
                );
            }
            return Ok(self.prepared.get_or_init(|| prepared));
        }
        self.prepared.get().context("the problem could not be prepared")
    }

    pub fn warn_if_unjudged(&self, is_judged: bool) {
        let label = &self.solution.label;
        if !self.problem_has_tests {
            self.events.warn(format!(
                "{label} has no tests, so its bundle was built but not judged; to judge it, name its problem: `judge bundle PROBLEM FILE`"
            ));
        } else if self.runs_tests && !is_judged {
            self.events.warn("no test has an expected output, so the bundle was run but nothing was checked");
        }
    }
}
