//! The arguments of `judge history`.

use std::path::PathBuf;

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::PlainFormat;
use crate::commands::history::{self, HistoryRequest};
use crate::report::{ExitStatus, present};

#[derive(clap::Args)]
pub struct Args {
    /// A problem's id or folder, or a solution of it [default: the problem you are in]
    #[arg(value_name = "TARGET", add = targets_completer())]
    target: Option<String>,
    /// Set the second of these runs against the first
    #[arg(long, value_name = "ID", num_args = 2, action = clap::ArgAction::Set)]
    compare: Option<Vec<u64>>,
    /// Print the source of this run
    #[arg(long, value_name = "ID", conflicts_with_all = ["compare", "html"])]
    source: Option<u64>,
    /// With --source, write its files into this new folder
    #[arg(short, long, value_name = "FOLDER", requires = "source")]
    output: Option<PathBuf>,
    /// With --compare, show every test
    #[arg(short, long, requires = "compare")]
    verbose: bool,
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    format: PlainFormat,
    /// Also write a page with the plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let targets = Vec::from_iter(args.target);
    let as_json = args.format == PlainFormat::Json;
    if let Some(id) = args.source {
        return present::plain_or_json(as_json, |_| history::source(&targets, id, args.output.as_deref()));
    }
    let compare = args.compare.map(|ids| (ids[0], ids[1]));
    let request = HistoryRequest { targets, compare, verbose: args.verbose };
    present::with_page(as_json, args.html.as_deref(), |events| history::run(&request, events))
}
