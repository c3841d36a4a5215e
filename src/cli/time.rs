//! `judge time`.

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::{Filters, Judging, Output, Running};
use crate::report::{ExitStatus, present};
use crate::workflow::scope::Scope;
use crate::workflow::time::{self, TimeRequest};

#[derive(clap::Args)]
pub struct Args {
    /// Problem ids, folders, packages or source files [default: the problem you are in, else all]
    #[arg(value_name = "TARGET", add = targets_completer())]
    targets: Vec<String>,
    /// Store the proposed limit in problem.toml
    #[arg(long)]
    write: bool,
    /// How often each of the slowest tests is run
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeat: u16,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: Output,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let selection = args.judging.selection(args.filters);
    let request = TimeRequest {
        scope: Scope { targets: args.targets, selection, session: args.running.options() },
        repeats: args.repeat.into(),
        write: args.write,
        with_statements: args.output.html.is_some(),
    };
    present::runs(&args.output.destination(false), |events| time::run(&request, events))
}
