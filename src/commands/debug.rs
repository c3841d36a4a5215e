//! `judge debug` opens a debugger on a solution, at the first test that it fails or at one that is named.

use anyhow::{Result, bail};
use tempfile::TempDir;

use crate::cache::{Key, Shelf};
use crate::debugging::debugger::Debugger;
use crate::debugging::{DebugRequest, Launch, Subject, subject};
use crate::engine::prepare;
use crate::engine::session::{SandboxMode, Session};
use crate::model::events::Events;

pub struct Ready {
    pub launch: Launch,
    // This is declared before the session, so that it is dropped while the cache is still held.
    folder: TempDir,
    session: Session,
}

pub fn prepare(request: &DebugRequest, events: &Events) -> Result<Ready> {
    if request.scope.session.untrusted || request.scope.session.sandbox == SandboxMode::Require {
        bail!("a debugger runs the program outside the sandbox; leave out --untrusted and --sandbox require");
    }
    let session = request.scope.open(events)?;
    let mut choice = subject::choose(&session, request, events)?;
    let solution = choice.problem.solutions[choice.solutions[0]].clone();
    let streams = subject::streams(&choice.problem)?;
    let debugger = Debugger::find(&session.builder, &solution.source, request.debugger)?;

    let is_named = choice.tests.len() == 1 && (request.test.is_some() || request.input.is_some());
    if is_named {
        // Nothing is judged, so only the debugger's build is needed.
        choice.solutions.clear();
    }
    let prepared = prepare::one(&session, choice, events)?;
    let (index, verdict) =
        if is_named { (prepared.tests()[0], None) } else { subject::first_failure(&prepared, events)? };

    let subject = Subject { solution, test: &prepared.problem().tests[index], streams, verdict, debugger };
    let folder = session.cache().temp_folder()?;
    let launch = Launch::set_up(&prepared, subject, folder.path(), events)?;
    drop(prepared);
    Ok(Ready { launch, folder, session })
}

impl Ready {
    pub fn open(self) -> Result<()> {
        self.launch.open(self.session.cancel())
    }

    /// Moves the files into the cache, for someone else to start the debugger.
    pub fn keep(&self) -> Result<Launch> {
        let name = Key::default().add_path(self.folder.path()).name();
        Ok(self.launch.moved_to(&self.session.cache().publish(self.folder.path(), Shelf::Builds, &name)?))
    }
}
