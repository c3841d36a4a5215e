//! Reports for programs. The console writes the events of `jsonl` as they come, all but the last.

mod csv;
pub mod gradebook;
pub mod json;
mod junit;
mod short;

use anyhow::Result;
use serde::Serialize;

use super::console::Console;
use super::result::{ExitStatus, HasRuns};
use super::terminal::summary;
use crate::model::events::Event;
use crate::model::results::SCHEMA;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum OutputFormat {
    /// For people
    Human,
    /// A line for each failure, for an editor to jump to
    Short,
    /// Everything, for programs
    Json,
    /// A line of JSON for each event, as it happens
    Jsonl,
    /// For CI systems
    Junit,
    /// A row for each solution, for spreadsheets
    Csv,
}

#[derive(Serialize)]
struct LastEvent<T> {
    #[serde(flatten)]
    event: Event,
    #[serde(flatten)]
    conclusion: T,
}

/// Writes what a format still lacks when the work is done.
pub(super) fn write(format: OutputFormat, result: &impl HasRuns, console: &mut Console) -> Result<()> {
    let bytes = match format {
        OutputFormat::Human => return Ok(()),
        OutputFormat::Short => {
            console.print_bytes(&short::render(result.report(), &result.faults()));
            // An editor shows this, so that a pass is not mere silence.
            console.note(summary::line(result.report(), None).without_styles().trim());
            return Ok(());
        }
        OutputFormat::Json => json::line(&result.json())?,
        OutputFormat::Jsonl => {
            for error in &result.report().errors {
                console.stream_error(error);
            }
            let event = Event::Done { schema: SCHEMA, ok: matches!(result.exit(), ExitStatus::AsExpected) };
            json::line(&LastEvent { event, conclusion: result.conclusion() })?
        }
        OutputFormat::Junit => junit::render(result.report(), &result.faults())?,
        OutputFormat::Csv => csv::render(result.report())?,
    };
    console.print_bytes(&bytes);
    Ok(())
}
