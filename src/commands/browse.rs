//! `judge list` and `judge show`, which read problems and run no solution.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::cache::Cache;
use crate::config::Settings;
use crate::discover::{self, Targets, Tests};
use crate::engine::session::{SandboxMode, Session, SessionOptions};
use crate::formats::{Surroundings, statement};
use crate::model::Problem;
use crate::model::events::{Events, Subscription};
use crate::model::results::{ProblemError, SCHEMA};
use crate::units::KIB;
use crate::{encoding, files, walk};

const SHOWN_SAMPLES: usize = 10;
const SAMPLE_BYTES: u64 = 16 * 1024;

/// Finds problems without a session. What it unpacked stays in the cache for as long as it lives.
pub struct Catalogue {
    settings: Settings,
    pub cache: Cache,
}

impl Catalogue {
    pub fn open(settings: Settings) -> Result<Self> {
        Ok(Self { cache: Cache::open(settings.cache_limit)?, settings })
    }

    fn surroundings(&self) -> Surroundings<'_> {
        Surroundings { settings: &self.settings, cache: &self.cache, untrusted: false }
    }

    pub fn targets(&self, words: &[String], tests: Tests) -> Result<Targets> {
        let targets = discover::targets(self.surroundings(), words, tests)?;
        if targets.problems.iter().all(|problem| problem.test_lister.is_none()) {
            return Ok(targets);
        }
        // Whoever only looks at a package does not expect its scripts to run with their own rights.
        let options = SessionOptions { sandbox: SandboxMode::Require, ..SessionOptions::default() };
        let (events, _) = Events::channel(Subscription::default());
        let session = Session::open(words, &options, &events)
            .context("a script must list the tests first; `judge run` starts it without a sandbox too")?;
        session.targets(words, tests)
    }
}

/// For completion in a shell.
pub fn problem_ids() -> Result<Vec<String>> {
    let catalogue = Catalogue::open(discover::settings(&[])?)?;
    Ok(discover::workspace_ids(catalogue.surroundings()))
}

#[derive(Serialize)]
pub struct Listing {
    schema: u32,
    pub errors: Vec<ProblemError>,
    pub problems: Vec<ListedProblem>,
}

#[derive(Serialize)]
pub struct ListedProblem {
    pub id: String,
    pub title: Option<String>,
    format: &'static str,
    pub tests: usize,
    /// None if it is derived.
    pub time_limit_ms: Option<u64>,
    pub memory_limit_kib: u64,
    max_score: Option<f64>,
    pub solutions: Vec<String>,
}

/// With no target it lists the whole workspace, wherever in it one is.
pub fn list(words: &[String], events: &Events) -> Result<Listing> {
    let catalogue = Catalogue::open(discover::settings(words)?)?;
    let targets = match &catalogue.settings.workspace {
        Some(workspace) if words.is_empty() && walk::children(&workspace.problems)?.is_empty() => {
            Targets::default()
        }
        Some(workspace) if words.is_empty() => {
            catalogue.targets(&[workspace.root.display().to_string()], Tests::Required)?
        }
        _ => catalogue.targets(words, Tests::Required)?,
    };
    for warning in targets.warnings {
        events.warn(warning);
    }
    Ok(Listing {
        schema: SCHEMA,
        errors: targets.errors,
        problems: targets.problems.into_iter().map(listed).collect(),
    })
}

fn listed(problem: Problem) -> ListedProblem {
    ListedProblem {
        id: problem.id,
        title: problem.description.title,
        format: problem.description.format,
        tests: problem.tests.len(),
        time_limit_ms: problem.derived_limit.is_none().then_some(problem.limits.time.as_millis() as u64),
        memory_limit_kib: problem.limits.memory / KIB,
        max_score: problem.scoring.max(),
        solutions: problem.solutions.into_iter().map(|solution| solution.label).collect(),
    }
}

pub struct ShownProblem {
    pub problem: Problem,
    /// Markdown.
    pub statement: Option<String>,
    /// Its pictures as data URLs, if it is for a page.
    pub images: BTreeMap<String, String>,
    pub samples: Vec<ShownSample>,
}

/// The start of each file that the test has.
pub struct ShownSample {
    pub name: String,
    pub input: Option<Vec<u8>>,
    pub answer: Option<Vec<u8>>,
    pub dialogue: Option<Vec<u8>>,
}

pub fn show(words: &[String]) -> Result<ShownProblem> {
    let catalogue = Catalogue::open(discover::settings(words)?)?;
    shown(catalogue.targets(words, Tests::Required)?.only_problem()?)
}

fn shown(problem: Problem) -> Result<ShownProblem> {
    let statement = statement::markdown(&problem)?;
    let mut public = statement::samples(&problem);
    // This is the user's own screen. What is handed out never has a test that is no sample.
    if public.is_empty() && problem.policies.first_test_is_public && problem.task.yields_answer() {
        public.extend(problem.tests.first().map(statement::Sample::of));
    }
    let mut samples = Vec::new();
    for sample in public.into_iter().take(SHOWN_SAMPLES) {
        samples.push(ShownSample {
            name: sample.name,
            input: sample.input.as_deref().map(start_of).transpose()?,
            answer: sample.answer.as_deref().map(start_of).transpose()?,
            dialogue: sample.dialogue.as_deref().map(start_of).transpose()?,
        });
    }
    Ok(ShownProblem { problem, statement, images: BTreeMap::new(), samples })
}

fn start_of(path: &Path) -> Result<Vec<u8>> {
    Ok(encoding::clean(files::read_head(path, SAMPLE_BYTES)?))
}
