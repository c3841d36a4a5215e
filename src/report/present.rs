//! Running a command's work while its events are shown, and then showing its result.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::console::{Console, Stdout};
use super::export::{self, OutputFormat};
use super::result::{ExitStatus, HasPage, HasRuns, Show};
use super::{html, page_file};
use crate::cancel::{self, Cancelled};
use crate::files;
use crate::formats::statement::ShownProblem;
use crate::model::events::Events;
use crate::model::results::{ProblemError, Report};
use crate::text::counted;

/// Where the results of a command that judges solutions go.
pub struct Destination {
    pub format: OutputFormat,
    pub page: Option<PathBuf>,
    /// Whether each run is printed for people as it is judged.
    pub prints_runs: bool,
}

/// Runs a command whose result is for people alone.
pub fn plain<R: Show>(work: impl FnOnce(&Events) -> Result<R>) -> Result<ExitStatus> {
    let mut console = Console::new(Stdout::Result);
    show(&console.follow(work)?, &mut console)
}

fn show(result: &impl Show, console: &mut Console) -> Result<ExitStatus> {
    result.show(console)?;
    console.finish(result.exit())
}

/// Runs a command whose result fits no table of tests, and shows it to people or as JSON.
pub fn plain_or_json<R: Show + Serialize>(
    as_json: bool,
    work: impl FnOnce(&Events) -> Result<R>,
) -> Result<ExitStatus> {
    if !as_json {
        return plain(work);
    }
    let mut console = Console::new(Stdout::Bytes);
    let result = console.follow(work)?;
    console.print_bytes(&export::json::line(&result)?);
    show(&result, &mut console)
}

impl Destination {
    pub(super) fn console(&self) -> Console {
        Console::new(match self.format {
            OutputFormat::Human if self.prints_runs => Stdout::Runs,
            OutputFormat::Human => Stdout::Result,
            OutputFormat::Short => Stdout::Places,
            OutputFormat::Jsonl => Stdout::Events,
            _ => Stdout::Bytes,
        })
    }
}

/// Runs a command that judges solutions. Should it fail, a program still gets a report that says why.
pub fn runs<R: HasRuns>(
    destination: &Destination,
    work: impl FnOnce(&Events) -> Result<R>,
) -> Result<ExitStatus> {
    runs_on(&mut destination.console(), destination, work)
}

pub(super) fn runs_on<R: HasRuns>(
    console: &mut Console,
    destination: &Destination,
    work: impl FnOnce(&Events) -> Result<R>,
) -> Result<ExitStatus> {
    destination.page.as_deref().map(page_file::check).transpose()?;
    let delivered = console.follow(work).and_then(|result| deliver(&result, destination, console));
    if let Err(error) = &delivered
        && !error.is::<Cancelled>()
        && !cancel::interrupted()
    {
        let report = Report::new(Vec::new(), vec![ProblemError::new("", error)], Vec::new());
        export::write(destination.format, &report, console)?;
    }
    delivered
}

fn deliver(result: &impl HasRuns, destination: &Destination, console: &mut Console) -> Result<ExitStatus> {
    result.show(console)?;
    if let Some(page) = &destination.page {
        page_file::write(page, &html::render(result.report(), &result.notes())?)?;
        console.note(&format!("wrote {}", page.display()));
    }
    export::write(destination.format, result, console)?;
    console.finish(result.exit())
}

/// Does as `plain_or_json`, for a result that has a page of its own.
pub fn with_page<R: Show + Serialize + HasPage>(
    as_json: bool,
    page: Option<&Path>,
    work: impl FnOnce(&Events) -> Result<R>,
) -> Result<ExitStatus> {
    page.map(page_file::check).transpose()?;
    plain_or_json(as_json, |events| {
        let result = work(events)?;
        if let Some(page) = page {
            page_file::write(page, &result.page()?)?;
        }
        Ok(result)
    })
}

pub fn statements(
    page: &Path,
    work: impl FnOnce(&Events) -> Result<Vec<ShownProblem>>,
) -> Result<ExitStatus> {
    page_file::check(page)?;
    let mut console = Console::new(Stdout::Result);
    let problems = console.follow(work)?;
    page_file::write(page, &html::statements::render(&problems)?)?;
    console.note(&format!("wrote {} with {}", page.display(), counted(problems.len(), "problem")));
    console.finish(ExitStatus::AsExpected)
}

/// Shows the events of work that only comes before a command's own.
pub fn events_of<R>(work: impl FnOnce(&Events) -> Result<R>) -> Result<R> {
    Console::new(Stdout::Result).follow(work)
}

/// Writes the events of work that has no result, as lines of JSON.
pub fn event_stream<R>(work: impl FnOnce(&Events) -> Result<R>) -> Result<R> {
    Console::new(Stdout::Events).follow(work)
}

pub fn bytes(bytes: &[u8]) -> Result<ExitStatus> {
    let mut console = Console::new(Stdout::Bytes);
    console.print_bytes(bytes);
    console.finish(ExitStatus::AsExpected)
}

/// Shows the error that ended a command.
pub fn error(error: &anyhow::Error) -> ExitStatus {
    Console::new(Stdout::Result).error(&ProblemError::new("", error));
    ExitStatus::CouldNotJudge
}

/// Returns the file that the shell has sent stdout to, where the system tells.
pub fn file_behind_stdout() -> Option<PathBuf> {
    files::real(Path::new("/dev/stdout")).ok().filter(|path| path.is_file())
}
