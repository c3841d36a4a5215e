//! Running a command's work while its events are shown, and then showing its result.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Serialize;

use super::console::{Console, Live};
use super::export::{self, OutputFormat};
use super::html;
use super::result::{ExitStatus, HasRuns, Show};
use crate::cancel::{self, Cancelled};
use crate::files;
use crate::model::events::Events;
use crate::model::results::{ProblemError, Report};

const CLEAR_SCREEN: &[u8] = b"\x1b[2J\x1b[H";

/// Where the results of a command that judges solutions go.
pub struct Destination {
    pub format: OutputFormat,
    pub page: Option<PathBuf>,
    /// For people, print each run as it is judged.
    pub prints_runs: bool,
}

/// For a command whose result is for people alone.
pub fn plain<R: Show>(work: impl FnOnce(&Events) -> Result<R>) -> Result<ExitStatus> {
    let mut console = Console::for_people(Live::Nothing);
    let result = console.follow(work)?;
    result.show(&mut console)?;
    console.finish()?;
    Ok(result.exit())
}

/// For a command whose result fits no table of tests.
pub fn plain_or_json<R: Show + Serialize>(
    as_json: bool,
    work: impl FnOnce(&Events) -> Result<R>,
) -> Result<ExitStatus> {
    if !as_json {
        return plain(work);
    }
    let mut console = Console::for_programs(Live::Nothing);
    let result = console.follow(work)?;
    console.print_bytes(&export::json::line(&result)?);
    result.show(&mut console)?;
    console.finish()?;
    Ok(result.exit())
}

/// For a command that judges solutions. Should it fail, a program still gets a report that says why.
pub fn runs<R: HasRuns>(
    destination: &Destination,
    work: impl FnOnce(&Events) -> Result<R>,
) -> Result<ExitStatus> {
    if let Some(page) = &destination.page {
        refuse_to_replace_other_files(page)?;
    }
    let mut console = match destination.format {
        OutputFormat::Human if destination.prints_runs => Console::for_people(Live::Runs),
        OutputFormat::Human => Console::for_people(Live::Nothing),
        OutputFormat::Jsonl => Console::for_programs(Live::Events),
        _ => Console::for_programs(Live::Nothing),
    };

    let delivered = console.follow(work).and_then(|result| deliver(&result, destination, &mut console));
    if let Err(error) = &delivered
        && !error.is::<Cancelled>()
        && !cancel::interrupted()
    {
        let report = Report::new(Vec::new(), vec![ProblemError::new("", error)], Vec::new());
        export::write(destination.format, &report, &mut console)?;
    }
    delivered
}

fn deliver(result: &impl HasRuns, destination: &Destination, console: &mut Console) -> Result<ExitStatus> {
    result.show(console)?;
    if let Some(page) = &destination.page {
        files::replace(page, html::render(result.report(), &result.notes())?.as_bytes())?;
        console.note(&format!("wrote {}", page.display()));
    }
    export::write(destination.format, result, console)?;
    console.finish()?;
    Ok(result.exit())
}

/// One round of watch mode, which goes on whatever comes of it.
pub fn round<R: HasRuns>(destination: &Destination, work: impl FnOnce(&Events) -> Result<R>) {
    let mut console = Console::for_people(Live::Nothing);
    if std::io::stdout().is_terminal() {
        console.print_bytes(CLEAR_SCREEN);
    }
    match runs(destination, work) {
        Err(error) if error.is::<Cancelled>() => return,
        Err(error) => console.error(&ProblemError::new("", error)),
        Ok(_) => {}
    }
    console.note("watching for changes; Ctrl-C ends");
}

/// For work that only comes before a command's own.
pub fn events_of<R>(work: impl FnOnce(&Events) -> Result<R>) -> Result<R> {
    Console::for_people(Live::Nothing).follow(work)
}

pub fn bytes(bytes: &[u8]) -> Result<ExitStatus> {
    let mut console = Console::for_programs(Live::Nothing);
    console.print_bytes(bytes);
    console.finish()?;
    Ok(ExitStatus::AsExpected)
}

/// The error that ended a command.
pub fn error(error: &anyhow::Error) -> ExitStatus {
    Console::for_people(Live::Nothing).error(&ProblemError::new("", error));
    ExitStatus::CouldNotJudge
}

/// `--html a.cpp` with the file name forgotten must not cost a solution.
fn refuse_to_replace_other_files(page: &Path) -> Result<()> {
    let is_page = ["html", "htm"].contains(&files::extension(page))
        || files::read_head(page, 15).is_ok_and(|head| head.is_empty() || head == b"<!doctype html>");
    if page.exists() && !is_page {
        bail!("--html would replace {}, which is not a page", page.display());
    }
    Ok(())
}
