//! `judge debug`: a debugger on one solution, with one test on the program's stdin.

mod debugger;
mod subject;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};
use serde::Serialize;
use tempfile::TempDir;

use crate::build::Program;
use crate::cache::{Key, Shelf};
use crate::engine::data::Case;
use crate::engine::prepare;
use crate::engine::scope::Scope;
use crate::engine::session::Session;
use crate::exec::foreground;
use crate::model::events::{Activity, Events};
use crate::model::task::{Streams, Task};
use crate::model::verdict::Verdict;
use crate::{files, walk};
pub use debugger::NativeDebugger;
use debugger::{Debugger, STDIN_FILE};

/// The program's working folder. The files beside it are the debugger's.
const WORKING_FOLDER: &str = "work";

pub struct DebugRequest {
    pub scope: Scope,
    pub test: Option<String>,
    /// In place of the problem's tests.
    pub input: Option<PathBuf>,
    pub debugger: Option<NativeDebugger>,
}

/// How the debugger is started.
#[derive(Clone, Serialize)]
pub struct Launch {
    schema: u32,
    pub solution: String,
    pub test: String,
    /// None if the test was named, and so not judged.
    pub verdict: Option<Verdict>,
    pub debugger: String,
    /// The compiler's.
    warnings: String,
    command: Vec<String>,
    /// For one who starts a debugger of their own: the program's command, and the file for its stdin.
    program: Vec<String>,
    stdin: PathBuf,
    folder: PathBuf,
    env: BTreeMap<String, String>,
    stack_bytes: u64,
}

pub struct Ready {
    pub launch: Launch,
    // Before the session, so that it goes before the cache is let go.
    folder: TempDir,
    session: Session,
}

pub fn prepare(request: &DebugRequest, events: &Events) -> Result<Ready> {
    let session = request.scope.open(events)?;
    let mut choice = subject::choose(&session, request, events)?;
    let solution = choice.problem.solutions[choice.solutions[0]].clone();
    let streams = match choice.problem.task.clone() {
        Task::Batch(streams) => streams,
        Task::OutputOnly => Streams::default(),
        Task::Interactive(_) | Task::Replayed => bail!(
            "{} is interactive, and a debugger cannot share stdin with the interactor; `judge run --debug` \
             shows the dialogue and the line of a crash",
            choice.problem.id
        ),
        Task::Communication(_) | Task::TwoSteps => bail!(
            "a solution of {} does not run by itself; `judge run --debug` shows the line of a crash",
            choice.problem.id
        ),
    };
    let debugger = Debugger::find(&session.builder, &solution.source, request.debugger)?;

    let is_named = choice.tests.len() == 1 && (request.test.is_some() || request.input.is_some());
    if is_named {
        // Nothing is judged, so only the debugger's build is needed.
        choice.solutions.clear();
    }
    let prepared = prepare::one(&session, choice, events)?;
    let (index, verdict) =
        if is_named { (prepared.tests()[0], None) } else { subject::first_failure(&prepared, events)? };

    events.progress(0, 0, || Activity::Building { file: files::name(&solution.source.path).into() });
    let built = session
        .pool
        .with_worker(|worker| session.builder.build(&mut worker.tools, &solution.source, debugger.profile()));
    session.cancel().check()?;
    let runnable = prepared.runnable(built.map_err(|error| error.of_tool("solution", &solution.source))?);
    let (program, memory) = (&runnable.program, runnable.limits.memory);

    let test = &prepared.problem().tests[index];
    let folder = session.cache().temp_folder()?;
    lay_out(folder.path(), program, &prepared.case(test)?, &streams)?;
    let program_command = program.command(&test.options.solution_args, memory);

    let mut env = debugger.env(program, memory);
    env.extend((*runnable.variables).clone());

    let launch = Launch {
        schema: 1,
        solution: solution.label,
        test: test.name.clone(),
        verdict,
        debugger: debugger.name().into(),
        warnings: program.warnings(),
        command: debugger.set_up(folder.path(), program, &program_command)?,
        program: program_command,
        stdin: folder.path().join(STDIN_FILE),
        folder: folder.path().join(WORKING_FOLDER),
        env,
        stack_bytes: memory,
    };
    drop(prepared);
    Ok(Ready { launch, folder, session })
}

/// Gives the program its input and the files that a run of the test would find.
fn lay_out(folder: &Path, program: &Program, case: &Case, streams: &Streams) -> Result<()> {
    let working_folder = folder.join(WORKING_FOLDER);
    files::make_folder(&working_folder)?;

    let mut provided = program.working_files.clone();
    if let Some(top) = &case.test.options.files {
        for path in walk::files_below(top)? {
            provided.push((files::relative(&path, top).unwrap_or_default(), path));
        }
    }
    for (name, path) in provided {
        files::replace(&working_folder.join(name), files::open(&path)?)?;
    }

    match &streams.input_file {
        None => files::replace(&folder.join(STDIN_FILE), case.input.reader()?),
        Some(name) => {
            files::replace(&working_folder.join(name), case.input.reader()?)?;
            files::replace(&folder.join(STDIN_FILE), std::io::empty())
        }
    }
}

impl Ready {
    /// Returns when the user leaves the debugger.
    pub fn open(self) -> Result<()> {
        let Launch { command: words, folder, env, stack_bytes, debugger, .. } = &self.launch;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(folder).envs(env);
        let status = foreground::run(command, *stack_bytes, self.session.cancel())?;
        self.session.cancel().check()?;
        if !status.success() {
            bail!("{debugger} failed ({status})");
        }
        Ok(())
    }

    /// Moves the files into the cache, for someone else to start the debugger.
    pub fn keep(&self) -> Result<Launch> {
        let name = Key::default().add_path(self.folder.path()).name();
        let kept = self.session.cache().publish(self.folder.path(), Shelf::Builds, &name)?;
        Ok(Launch { stdin: kept.join(STDIN_FILE), folder: kept.join(WORKING_FOLDER), ..self.launch.clone() })
    }
}
