//! `judge verify`.

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::{Filters, Judging, Output, Running};
use crate::commands::verify::{self, VerifyRequest};
use crate::engine::prepare::select::Selection;
use crate::engine::schedule::Skipping;
use crate::engine::scope::Scope;
use crate::report::{ExitStatus, present};

#[derive(clap::Args)]
pub struct Args {
    /// Problem ids, folders or packages [default: the problem you are in, else all]
    #[arg(value_name = "TARGET", add = targets_completer())]
    targets: Vec<String>,
    /// Run every test, even after a TLE in its group, for a full table
    #[arg(long)]
    all: bool,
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
    let selection = Selection { keep_unsolved: true, ..args.judging.selection(args.filters) };
    let request = VerifyRequest {
        scope: Scope { targets: args.targets, selection, session: args.running.options() },
        skipping: if args.all { Skipping::Nothing } else { Skipping::Usual },
        with_statements: args.output.html.is_some(),
    };
    present::runs(&args.output.destination(false), |events| verify::run(&request, events))
}
