//! `judge history`, which reads the stored runs of an optimisation problem and runs nothing.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use crate::discover::{self, Tests};
use crate::engine::catalogue::Catalogue;
use crate::files::{self, OnPath, shown};
use crate::history::bests::Bests;
use crate::history::listing::{Comparison, compare, past_runs};
use crate::history::store::{Store, StoredRun};
use crate::model::Problem;
use crate::model::events::Events;
use crate::model::objective::Objective;
use crate::model::results::{PastRun, SCHEMA};
use crate::text::shell_word;

pub struct HistoryRequest {
    pub targets: Vec<String>,
    /// The ids of two runs to compare, the older first.
    pub compare: Option<(u64, u64)>,
    pub verbose: bool,
}

#[derive(Default, Serialize)]
pub struct History {
    schema: u32,
    pub problem: String,
    pub objective: Option<Objective>,
    pub runs: Vec<PastRun>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
    /// The last run against the same solution's run before it. The page shows this if no comparison was asked for.
    #[serde(skip)]
    pub latest: Option<Comparison>,
    #[serde(skip)]
    pub verbose: bool,
}

fn open(targets: &[String]) -> Result<(Catalogue, Problem, Store)> {
    let catalogue = Catalogue::open(discover::settings(targets)?)?;
    let problem = catalogue.targets(targets, Tests::Required)?.only_problem()?;
    let store =
        Store::of(&problem).with_context(|| format!("{} is a package, and has no history", problem.id))?;
    Ok((catalogue, problem, store))
}

fn named_run(store: &Store, problem: &Problem, id: u64) -> Result<StoredRun> {
    if !store.path(id).exists() {
        bail!("{} has no run {id}; `judge history {}` lists them", problem.id, shell_word(&problem.id));
    }
    store.read(id)
}

/// Lists or compares runs. Today's scorer is taken to be the last run's, so that nothing has to be built.
pub fn run(request: &HistoryRequest, events: &Events) -> Result<History> {
    let (catalogue, problem, store) = open(&request.targets)?;
    let last = store.ids()?.into_iter().rev().find_map(|id| store.read_or_warn(id, events));
    let mut history = History {
        schema: SCHEMA,
        problem: problem.id.clone(),
        objective: last.as_ref().map(|last| last.objective).or(problem.objective),
        verbose: request.verbose,
        ..History::default()
    };

    if let Some((old, new)) = request.compare {
        let (old, new) = (named_run(&store, &problem, old)?, named_run(&store, &problem, new)?);
        let bests = Bests::of(&store, new.basis(), &catalogue.cache, events)?;
        history.comparison = Some(compare(&old, &new, &bests)?);
    }
    if let Some(last) = last {
        let bests = Bests::of(&store, last.basis(), &catalogue.cache, events)?;
        history.runs = past_runs(&store, last.basis(), &bests, events)?;
        if let Some([.., before, _]) = bests.runs_by_solution.get(&last.solution).map(Vec::as_slice) {
            history.latest = store.read(*before).and_then(|before| compare(&before, &last, &bests)).ok();
        }
    }
    Ok(history)
}

#[derive(Serialize)]
pub struct Sources {
    schema: u32,
    id: u64,
    /// The main file is first.
    pub files: Vec<SourceFile>,
    pub written_to: Option<String>,
}

#[derive(Serialize)]
pub struct SourceFile {
    pub path: String,
    text: String,
    #[serde(skip)]
    pub content: Vec<u8>,
}

pub fn source(targets: &[String], id: u64, folder: Option<&Path>) -> Result<Sources> {
    let (_catalogue, problem, store) = open(targets)?;
    let run = named_run(&store, &problem, id)?;
    let mut files = Vec::new();
    for source in &run.sources {
        if !files::stays_below(&source.path) {
            bail!("{} is damaged: the path {} leaves its folder", shown(&store.path(id)), source.path);
        }
        let content = store.source(source)?;
        let text = String::from_utf8_lossy(&content).into_owned();
        files.push(SourceFile { path: source.path.clone(), text, content });
    }
    if files.is_empty() {
        bail!("run {id} has no source: {} is no program", run.solution);
    }

    if let Some(folder) = folder {
        if folder.exists() && std::fs::read_dir(folder).on("write in", folder)?.next().is_some() {
            bail!("{} is not empty; name a new folder", shown(folder));
        }
        for file in &files {
            files::create(&folder.join(&file.path), &file.content[..])?;
        }
    }
    Ok(Sources { schema: SCHEMA, id, files, written_to: folder.map(shown) })
}
