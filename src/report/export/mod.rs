//! Reports for programs, with one file for each format.

mod csv;
pub mod gradebook;
pub mod json;
mod jsonl;
mod junit;

use anyhow::Result;

use super::console::Console;
use super::result::HasRuns;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum OutputFormat {
    /// For people
    #[default]
    Human,
    /// Everything, for programs
    Json,
    /// A line of JSON for each event, as it happens
    Jsonl,
    /// For CI systems
    Junit,
    /// A row for each solution, for spreadsheets
    Csv,
}

/// Writes what a format still lacks when the work is done.
pub(super) fn write(format: OutputFormat, result: &impl HasRuns, console: &mut Console) -> Result<()> {
    let bytes = match format {
        OutputFormat::Human => return Ok(()),
        OutputFormat::Json => json::line(&result.json())?,
        OutputFormat::Jsonl => jsonl::ending(result, console)?,
        OutputFormat::Junit => junit::render(result.report(), &result.faults())?,
        OutputFormat::Csv => csv::render(result.report())?,
    };
    console.print_bytes(&bytes);
    Ok(())
}
