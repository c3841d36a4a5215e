//! The arguments of `judge accept`.

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::{Filters, Judging, PlainFormat, Running};
use crate::commands::accept;
use crate::engine::scope::Scope;
use crate::report::{ExitStatus, present};

#[derive(clap::Args)]
pub struct Args {
    /// A source file, after its problem if need be [default: the problem you are in]
    #[arg(value_name = "TARGET", add = targets_completer())]
    targets: Vec<String>,
    /// The test on which its output is right
    #[arg(short, long, value_name = "TEST")]
    test: String,
    /// The solution, if the problem has several
    #[arg(short, long, value_name = "GLOB")]
    solution: Vec<String>,
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    format: PlainFormat,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    running: Running,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let selection = args.judging.selection(Filters { solution: args.solution, test: vec![args.test] });
    let scope = Scope { targets: args.targets, selection, session: args.running.options() };
    present::plain_or_json(args.format == PlainFormat::Json, |events| accept::run(&scope, events))
}
