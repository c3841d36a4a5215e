//! Starts a debugger on one solution, with one test on the program's stdin.
//!
//! `subject` chooses the solution and the test, `debugger` knows gdb, lldb and pdb, and [`Launch`] joins the two.

pub mod debugger;
pub mod subject;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};
use serde::Serialize;

use crate::build::Program;
use crate::cancel::Cancel;
use crate::engine::Prepared;
use crate::engine::data::Case;
use crate::engine::scope::Scope;
use crate::exec::foreground;
use crate::model::events::{Activity, Events};
use crate::model::task::Streams;
use crate::model::verdict::Verdict;
use crate::model::{Solution, Test};
use crate::{files, walk};
use debugger::{Debugger, NativeDebugger, STDIN_FILE};

/// This is the program's working folder. The files beside it are the debugger's.
const WORKING_FOLDER: &str = "work";

pub struct DebugRequest {
    pub scope: Scope,
    pub test: Option<String>,
    /// This input takes the place of the problem's tests.
    pub input: Option<PathBuf>,
    pub debugger: Option<NativeDebugger>,
}

/// What is debugged, on which test, and with what.
pub struct Subject<'a> {
    pub solution: Solution,
    pub test: &'a Test,
    pub streams: Streams,
    pub verdict: Option<Verdict>,
    pub debugger: Debugger,
}

/// How the debugger is started.
#[derive(Clone, Serialize)]
pub struct Launch {
    schema: u32,
    pub solution: String,
    pub test: String,
    /// This is None if the test was named, and so not judged.
    pub verdict: Option<Verdict>,
    pub debugger: String,
    /// These are the compiler's warnings.
    warnings: String,
    command: Vec<String>,
    /// With this command and the file for its stdin, the user can start a debugger of their own.
    program: Vec<String>,
    stdin: PathBuf,
    folder: PathBuf,
    env: BTreeMap<String, String>,
    stack_bytes: u64,
}

impl Launch {
    /// Builds the solution for the debugger, and lays out all that the two need in `folder`.
    pub fn set_up(prepared: &Prepared, subject: Subject, folder: &Path, events: &Events) -> Result<Self> {
        let Subject { solution, test, streams, verdict, debugger } = subject;
        let session = prepared.session();
        events.progress(0, 0, || Activity::Building { file: files::name(&solution.source.path).into() });
        let built = session.build(&solution.source, debugger.profile());
        session.cancel().check()?;
        let runnable = prepared.runnable(built.map_err(|error| error.of_tool("solution", &solution.source))?);
        let (program, memory) = (&runnable.program, runnable.limits.memory);

        lay_out(folder, program, &prepared.case(test)?, &streams)?;
        let program_command = program.command(&test.options.solution_args, memory);

        let mut env = debugger.env(program, memory);
        env.extend((*runnable.variables).clone());

        Ok(Self {
            schema: 1,
            solution: solution.label,
            test: test.name.clone(),
            verdict,
            debugger: debugger.name().into(),
            warnings: program.warnings(),
            command: debugger.set_up(folder, program, &program_command)?,
            program: program_command,
            stdin: folder.join(STDIN_FILE),
            folder: folder.join(WORKING_FOLDER),
            env,
            stack_bytes: memory,
        })
    }

    /// Returns when the user leaves the debugger.
    pub fn open(&self, cancel: &Cancel) -> Result<()> {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).current_dir(&self.folder).envs(&self.env);
        let status = foreground::run(command, self.stack_bytes, cancel)?;
        cancel.check()?;
        if !status.success() {
            bail!("{} failed ({status})", self.debugger);
        }
        Ok(())
    }

    /// Returns the same launch, for files that have moved to `folder`.
    pub fn moved_to(&self, folder: &Path) -> Self {
        Self { stdin: folder.join(STDIN_FILE), folder: folder.join(WORKING_FOLDER), ..self.clone() }
    }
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
