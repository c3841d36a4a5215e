//! The kind of a native problem, which follows from its files, and its graders.

use anyhow::{Result, bail};

use super::layers::Layers;
use super::tools::find_tool;
use crate::files::{self, shown};
use crate::formats::graders;
use crate::model::Problem;
use crate::model::task::{Checker, Communication, Protocol, Streams, Task};
use crate::walk;

const GRADERS: &str = "graders";
/// The second is what CMS calls the grader of a communication task.
const GRADER_NAMES: [&str; 2] = ["grader", "stub"];

pub fn read(layers: &Layers, interactor: Option<Checker>, problem: &mut Problem) -> Result<()> {
    read_graders(layers, problem)?;
    let mut kinds = Vec::new();
    if let Some(interactor) = interactor {
        let path = shown(&interactor.source.path);
        if interactor.protocol == Protocol::Cms {
            bail!("{path}: the cms protocol has no interactors, but managers; call it manager.EXT");
        }
        kinds.push((path, Task::Interactive(interactor)));
    }
    if let Some(task) = communication(layers, problem)? {
        kinds.push((shown(&task.manager.path), Task::Communication(task)));
    }
    if layers.value(|keys| &keys.task).is_some() {
        kinds.push(("`task = \"output-only\"`".into(), Task::OutputOnly));
    }

    if let [(first, _), (second, _), ..] = &kinds[..] {
        bail!("{first} and {second} make it two kinds of task; keep one");
    }
    problem.task = match kinds.pop() {
        Some((_, task)) => task,
        None => Task::Batch(Streams {
            input_file: layers.value(|keys| &keys.input_file).map(|name| name.0),
            output_file: layers.value(|keys| &keys.output_file).map(|name| name.0),
        }),
    };
    Ok(())
}

fn read_graders(layers: &Layers, problem: &mut Problem) -> Result<()> {
    let Some(folder) = layers.folder_called(GRADERS) else { return Ok(()) };
    let mut paths = walk::children(folder)?;
    paths.retain(|path| path.is_file());
    let has = |name: &&str| paths.iter().any(|path| files::stem(path).eq_ignore_ascii_case(name));
    let Some(name) = GRADER_NAMES.into_iter().find(has) else {
        problem.warn(format!("{} is not used, since it has no grader.EXT", shown(folder)));
        return Ok(());
    };
    if let Some(manager) = paths.iter().find(|path| files::stem(path) == "manager") {
        let place = shown(files::parent(folder));
        bail!("{} would be built into every solution; a manager belongs in {place}/", shown(manager));
    }
    let task_name = problem.id.rsplit('/').next().unwrap_or_default();
    problem.provided.graders = Some(graders::among(paths, name, task_name, folder));
    Ok(())
}

fn communication(layers: &Layers, problem: &Problem) -> Result<Option<Communication>> {
    let (own, place) = (layers.own(), layers.place);
    // Among solutions, a file called `manager` is one of them.
    let is_among_solutions = files::name(&problem.folder) == "manager"
        || (own.folder == place.folder && (place.round.is_some() || place.own_sources.is_some()));
    let manager =
        if is_among_solutions { None } else { find_tool("manager", &own.entries, &problem.folder)? };

    let (processes, pipes) = (&own.keys.processes, &own.keys.pipes);
    let Some(manager) = manager else {
        let stated = processes.as_ref().map(|key| key.span()).or(pipes.as_ref().map(|key| key.span()));
        return match stated {
            Some(span) => Err(own.file.error(span, "this needs a manager.EXT beside this file")),
            None => Ok(None),
        };
    };
    if let Some(count) = processes
        && !(1..=Communication::MOST_PROCESSES).contains(count.get_ref())
    {
        let cause = format!("there can be 1 to {} processes", Communication::MOST_PROCESSES);
        return Err(own.file.error(count.span(), cause));
    }
    Ok(Some(Communication {
        manager,
        processes: processes.as_ref().map_or(1, |count| *count.get_ref()),
        pipes: match pipes {
            Some(stated) => *stated.get_ref(),
            None => graders::pipes_of(problem.provided.graders.as_deref()),
        },
    }))
}
