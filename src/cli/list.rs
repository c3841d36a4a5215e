//! `judge list`.

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::PlainFormat;
use crate::commands::browse;
use crate::report::{ExitStatus, present};

#[derive(clap::Args)]
pub struct Args {
    /// Problem ids, folders or packages [default: all]
    #[arg(value_name = "TARGET", add = targets_completer())]
    targets: Vec<String>,
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    format: PlainFormat,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    present::plain_or_json(args.format == PlainFormat::Json, |events| browse::list(&args.targets, events))
}
