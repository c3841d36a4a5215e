//! Olympiad tasks as TPS, the task preparation system of the IOI, keeps them and exports them for CMS.

mod export;
mod folder;
mod gen_data;
mod labels;
mod parameters;
mod scripts;
mod test_data;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::reader::{Format, Kind, Location};
use super::{graders, programs};
use crate::compare::{Comparison, Spacing};
use crate::config::language::is_header;
use crate::files::{self, OnPath, shown};
use crate::model::groups::{Aggregate, Group, ROOT};
use crate::model::policies::Policies;
use crate::model::scoring::{CheckerScore, Scoring};
use crate::model::task::{Checker, Communication, Pipes, Protocol, Task};
use crate::model::{Problem, Source, Test, TestOptions};
use crate::units::{duration_from_seconds, parse_size};

pub const FOLDER: Format = Format {
    kind: Kind::Package,
    is_at: |folder| folder.join(PROBLEM_FILE).is_file() && folder.join("subtasks.json").is_file(),
    sign: "the problem.json and subtasks.json of a TPS task",
    read: folder::read,
    solutions_folder: "solution",
};
pub const EXPORT: Format = Format {
    kind: Kind::Package,
    is_at: export::is_at,
    sign: "the problem.json of an export for CMS",
    read: export::read,
    solutions_folder: "solutions",
};

const PROBLEM_FILE: &str = "problem.json";
const SAMPLES: &str = "samples";

/// CMS takes the first letter in either case.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
enum TaskType {
    #[serde(alias = "batch")]
    Batch,
    #[serde(alias = "batchAndOutput")]
    BatchAndOutput,
    #[serde(alias = "communication")]
    Communication,
    #[serde(alias = "outputOnly")]
    OutputOnly,
    #[serde(alias = "twoSteps")]
    TwoSteps,
}

/// CMS's words for [`Pipes`].
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum UserIo {
    StdIo,
    FifoIo,
}

impl From<UserIo> for Pipes {
    fn from(io: UserIo) -> Self {
        match io {
            UserIo::StdIo => Self::Stdio,
            UserIo::FifoIo => Self::Named,
        }
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&files::read_text(path)?).map_err(|error| anyhow!("{}: {error}", shown(path)))
}

/// Starts a problem with the limits and the comparison of CMS. `memory` includes its unit.
fn new_problem(location: &Location, format: &'static str, seconds: f64, memory: &str) -> Result<Problem> {
    let mut problem = Problem::new(&location.id, &location.folder, format, Policies::package());
    let error = |cause: String| anyhow!("{}: {cause}", shown(&location.folder.join(PROBLEM_FILE)));
    problem.limits.time = duration_from_seconds(seconds).map_err(error)?;
    problem.limits.memory = parse_size(memory).map_err(error)?;
    let comparison = Comparison { spacing: Spacing::TokensByLine, ..Comparison::default() };
    problem.test_options = Arc::new(TestOptions { comparison, ..TestOptions::default() });
    problem.add_group(None, Group::default());
    Ok(problem)
}

/// Both systems define `EVAL`, by which solutions tell that they are being judged.
fn set_flags(problem: &mut Problem, standard: Option<&str>) {
    let eval = vec!["-DEVAL".to_owned()];
    let of_cpp: Vec<_> = eval.iter().cloned().chain(standard.map(String::from)).collect();
    problem.provided.flags = vec![("c", eval), ("cc", of_cpp.clone()), ("cpp", of_cpp)];
}

/// Unlike a walk, this takes dead links too: tasks link their Makefiles to a submodule that few clones have.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = std::fs::read_dir(folder).on("read", folder)?;
    let mut paths = entries.map(|entry| Ok(entry.on("read", folder)?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| !files::is_litter(files::name(path)));
    paths.sort();
    Ok(paths)
}

/// The source called `stem` in a folder, which may hold what was built from it too.
fn find_program(problem: &Problem, folder: &Path, stem: &str) -> Result<Option<Source>> {
    const BUILT: [&str; 5] = ["", "exe", "o", "class", "out"];
    let is_source = |path: &PathBuf| {
        files::stem(path) == stem && !BUILT.contains(&files::extension(path)) && !is_header(path)
    };
    let Some(path) = entries(folder)?.into_iter().find(is_source) else { return Ok(None) };
    let mut source = programs::tool(&path, &problem.folder);
    let flags = problem.provided.added_to(source.clone()).flags;
    source.flags = flags.into_iter().filter(|flag| flag.starts_with("-std=")).collect();
    Ok(Some(source))
}

fn required_program(problem: &Problem, folder: &str, stem: &str) -> Result<Source> {
    let folder = problem.folder.join(folder);
    find_program(problem, &folder, stem)?.ok_or_else(|| anyhow!("{} has no {stem}.cpp", shown(&folder)))
}

fn add_checker(problem: &mut Problem) -> Result<()> {
    let source = required_program(problem, "checker", "checker")?;
    problem.checkers.push(Checker { source, protocol: Protocol::Cms });
    Ok(())
}

/// Returns a task with the manager in `folder`. The problem's graders must be set by now.
fn communication(problem: &Problem, folder: &str, processes: usize, pipes: Option<Pipes>) -> Result<Task> {
    if !(1..=Communication::MOST_PROCESSES).contains(&processes) {
        let file = shown(&problem.folder.join(PROBLEM_FILE));
        bail!("{file}: there can be 1 to {} processes, not {processes}", Communication::MOST_PROCESSES);
    }
    Ok(Task::Communication(Communication {
        manager: required_program(problem, folder, "manager")?,
        processes,
        pipes: pipes.unwrap_or_else(|| graders::pipes_of(problem.provided.graders.as_deref())),
    }))
}

/// A subtask earns its points times the least score of its tests.
fn add_subtask(problem: &mut Problem, name: &str, points: f64) -> Result<usize> {
    if !(0.0..=1e12).contains(&points) {
        bail!("the subtask {name} has {points} points");
    }
    let max = Some(problem.scoring.max().unwrap_or(0.0) + points);
    problem.scoring = Scoring::Points { max, checker_gives: CheckerScore::Share };
    let group = Group {
        name: name.into(),
        aggregate: Aggregate::Min,
        max_points: Some(points),
        included_worth: points,
        ..Group::default()
    };
    Ok(problem.add_group(Some(ROOT), group))
}

/// A subtask with no test could neither be earned nor lost.
fn refuse_empty_subtasks(problem: &Problem, listed_in: &Path) -> Result<()> {
    let is_empty = |group: &&Group| group.included_worth > 0.0 && group.members.is_empty();
    let Some(Group { name, .. }) = problem.groups.iter().find(is_empty) else { return Ok(()) };
    bail!("{}: the subtask {name} has points but no test; give it one, or remove it", shown(listed_in))
}

/// The file that `tests/` has for a test, if any.
fn on_disk(problem: &Problem, test: &str, ending: &str) -> Option<PathBuf> {
    Some(problem.folder.join(format!("tests/{test}.{ending}"))).filter(|path| path.is_file())
}

/// Adds a test that counts for all of `subtasks`, of which there is at least one.
fn add_test(problem: &mut Problem, mut test: Test, subtasks: &[usize]) {
    // The inputs of a grader hold secrets by which it tells that no solution has tampered with them.
    let is_public = problem.provided.graders.is_none() && problem.task.yields_answer();
    test.is_sample = is_public && subtasks.iter().any(|&group| problem.groups[group].name == SAMPLES);
    test.answer_by_reference = problem.task.yields_answer() || !problem.checkers.is_empty();
    test.worth = Some(problem.groups[subtasks[0]].included_worth);
    test.options = problem.test_options.clone();

    let index = problem.tests.len();
    problem.add_test(subtasks[0], test);
    for &group in subtasks {
        problem.include_test(group, index);
    }
}
