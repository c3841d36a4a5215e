//! Showing results: on a terminal, as JSON, JUnit or CSV, and as a page.

pub mod console;
mod csv;
pub mod doc;
mod failure;
pub mod html;
mod junit;
pub mod markdown;
pub mod runs;
pub mod setting;
pub mod words;

use anyhow::Result;

use crate::model::results::Report;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Human,
    /// Everything, for programs
    Json,
    /// For CI systems
    Junit,
    /// A row for each solution, for spreadsheets
    Csv,
}

/// The whole report in a format for programs; nothing for `Human`, which is printed as work goes on.
/// `extra` holds more fields for JSON.
pub fn export(format: Format, report: &Report, extra: serde_json::Value) -> Result<Vec<u8>> {
    #[derive(serde::Serialize)]
    struct Extended<'a> {
        #[serde(flatten)]
        report: &'a Report,
        #[serde(flatten)]
        extra: serde_json::Value,
    }
    Ok(match format {
        Format::Human => Vec::new(),
        Format::Json => json(&Extended { report, extra })?,
        Format::Junit => junit::render(report).into(),
        Format::Csv => csv::render(report)?,
    })
}

pub fn json(value: &impl serde::Serialize) -> Result<Vec<u8>> {
    let text = serde_json::to_string(value)? + "\n";
    // JSON allows these raw, but a terminal would obey them.
    let is_command = |c: char| ('\u{7f}'..='\u{9f}').contains(&c);
    if !text.contains(is_command) {
        return Ok(text.into());
    }
    Ok(text
        .chars()
        .map(|c| if is_command(c) { format!("\\u{:04x}", c as u32) } else { c.into() })
        .collect::<String>()
        .into())
}

/// Text for XML or HTML, in content or in a quoted attribute.
fn markup(text: &str) -> String {
    let text = crate::text::printable(text);
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}
