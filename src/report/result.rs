//! What the reports ask of a command's typed result.

use anyhow::Result;
use serde::Serialize;

use super::console::Console;
use super::html::Note;
use crate::model::results::{ProblemError, Report};

/// The exit status of `judge`.
#[derive(Clone, Copy)]
pub enum ExitStatus {
    AsExpected = 0,
    Surprise = 1,
    CouldNotJudge = 2,
    Interrupted = 130,
}

impl ExitStatus {
    pub(super) fn of(ok: bool, errors: &[ProblemError]) -> Self {
        if !errors.is_empty() {
            Self::CouldNotJudge
        } else if ok {
            Self::AsExpected
        } else {
            Self::Surprise
        }
    }
}

/// The result of any command.
pub trait Show {
    /// Writes what is for people. Under another format, the console drops the part meant for stdout.
    fn show(&self, console: &mut Console) -> Result<()>;

    fn exit(&self) -> ExitStatus {
        ExitStatus::AsExpected
    }
}

/// The result of a command that judges solutions on tests, which every format can take.
pub trait HasRuns: Show {
    fn report(&self) -> &Report;

    fn json(&self) -> impl Serialize {
        self.report()
    }

    /// Returns what its JSON has beside a report's fields, for the last event.
    fn conclusion(&self) -> impl Serialize {}

    /// Returns the notes that the page shows under their problems.
    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }

    /// Returns what must fail a CI job, beside the report's runs and errors.
    fn faults(&self) -> Vec<ProblemError> {
        Vec::new()
    }
}

/// The result of a command whose page is no table of this command's runs.
pub trait HasPage {
    fn page(&self) -> Result<String>;
}
