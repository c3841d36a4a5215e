//! Saving a problem that was sent, in the workspace or else in a flat round, with a solution to start from.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::sent_problem::SentProblem;
use crate::config::problem_file::PROBLEM_FILE;
use crate::config::{Settings, Workspace};
use crate::files::{self, OnPath, shown};
use crate::formats::format_of;
use crate::model::events::Status;
use crate::model::site::Site;
use crate::scaffold;
use crate::scaffold::flat_round::RoundPlace;
use crate::text::{Lookalike, numbered};

const SAMPLE_LIMIT: usize = 1000;

/// Where a problem goes.
struct Place {
    id: String,
    /// This folder gets the problem's settings.
    folder: PathBuf,
    /// The samples go into this subfolder of `folder`.
    samples: &'static str,
    solution: PathBuf,
}

pub fn save(problem: &SentProblem, settings: &Settings, language: Option<&str>) -> Result<Status> {
    if problem.tests.len() > SAMPLE_LIMIT {
        bail!("it has more than {SAMPLE_LIMIT} samples");
    }
    let mut remarks = Vec::new();
    let is_build_chosen =
        settings.says_how_to_build(language.unwrap_or_else(|| scaffold::usual_language::name(settings)));
    let site = Site::of_url(&problem.url).filter(|_| !is_build_chosen);
    let settings_text = problem.settings_text(site, &mut remarks)?;
    let (extension, starter_text) = scaffold::starter(settings, language, false)?;

    let Place { id, folder, samples, solution } = match &settings.workspace {
        Some(workspace) => place_in_workspace(problem, workspace, &extension),
        None => place_in_round(problem, settings, &extension)?,
    };
    let is_new = !folder.exists();
    if is_new {
        write_problem(problem, &settings_text, &folder, samples)?;
        if !files::create(&solution, starter_text.as_slice())? {
            remarks.push(format!("{} was there, and is kept as it is", shown(&solution)));
        }
    }
    let (samples, solution) = is_new.then(|| (problem.tests.len(), shown(&solution))).unzip();
    Ok(Status::Received { id, title: problem.name.clone(), samples, solution, remarks })
}

fn place_in_workspace(problem: &SentProblem, workspace: &Workspace, extension: &str) -> Place {
    let mut wanted = problem.id();
    // A problem cannot hold another, so one that has the contest's name is no folder for this one.
    if let Some((contest, _)) = wanted.split_once('/')
        && format_of(&workspace.problems.join(contest)).is_some()
    {
        wanted = wanted.replace('/', "-");
    }
    let id =
        numbered(wanted).find(|id| is_free_for(problem, &workspace.problems.join(id))).unwrap_or_default();
    let solution = workspace.solutions.join(&id).join(format!("main.{extension}"));
    Place { folder: workspace.problems.join(&id), samples: "tests/sample", solution, id }
}

/// In a flat round the problem is called `a`, or `abc300-a` if another contest's problem has that name.
fn place_in_round(problem: &SentProblem, settings: &Settings, extension: &str) -> Result<Place> {
    let id = problem.id();
    let short = id.rsplit('/').next().unwrap_or_default().to_owned();
    let mut place = RoundPlace { folder: files::absolute(Path::new("."))?, name: String::new() };
    for name in [short].into_iter().chain(numbered(id.replace('/', "-"))) {
        place.name = name;
        if !place.is_reserved() && is_free_for(problem, &place.tests()) {
            break;
        }
    }
    let solution = place.existing_source(settings).unwrap_or_else(|| place.source(extension));
    Ok(Place { folder: place.tests(), samples: "sample", solution, id: place.name })
}

/// Whether a folder does not exist, or holds this very problem.
fn is_free_for(problem: &SentProblem, folder: &Path) -> bool {
    let Ok(text) = files::read_text(&folder.join(PROBLEM_FILE)) else { return !folder.exists() };
    let Ok(table) = text.parse::<toml::Table>() else { return false };

    let value = |key| table.get(key).and_then(toml::Value::as_str);
    value("source").is_some_and(|url| problem.is_same_as(value("title").unwrap_or_default(), url))
}

/// Pages lay samples out with spaces that no real test has.
fn with_plain_spaces(sample: &str) -> String {
    // Joiners are part of the spelling in some scripts.
    let is_spacing =
        |c: char, it: &Lookalike| it.plain.trim().is_empty() && !matches!(c, '\u{200c}' | '\u{200d}');
    let plain =
        |c: char| Lookalike::of(c).filter(|it| is_spacing(c, it)).map_or(c.into(), |it| it.plain.to_owned());
    sample.chars().map(plain).collect()
}

/// The folder is made aside and then moved, so that a problem is never half there.
fn write_problem(problem: &SentProblem, settings_text: &str, folder: &Path, samples: &str) -> Result<()> {
    let aside = files::StagingFolder::beside(folder)?;

    let draft = aside.path().join("problem");
    files::create(&draft.join(PROBLEM_FILE), settings_text.as_bytes())?;
    for (number, sample) in (1..).zip(&problem.tests) {
        for (ending, text) in [("in", &sample.input), ("out", &sample.output)] {
            let path = draft.join(format!("{samples}/{number}.{ending}"));
            files::create(&path, with_plain_spaces(text).as_bytes())?;
        }
    }

    std::fs::rename(&draft, folder).on("create", folder)
}
