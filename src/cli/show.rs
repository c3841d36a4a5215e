//! `judge show`.

use std::path::PathBuf;

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::Running;
use crate::commands::browse;
use crate::commands::statements;
use crate::report::{ExitStatus, present};

#[derive(clap::Args)]
pub struct Args {
    /// A problem's id, folder or package; with --html, several, or a contest's folder [default: the problem you are in]
    #[arg(value_name = "ID", add = targets_completer())]
    targets: Vec<String>,
    /// Write the statements as one page to print
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    match &args.html {
        Some(page) => present::statements(page, |events| {
            statements::gather(&args.targets, &args.running.options(), events)
        }),
        None => present::plain(|_| browse::show(&args.targets)),
    }
}
