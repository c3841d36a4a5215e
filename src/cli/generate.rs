//! The arguments of `judge gen`.

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::Running;
use crate::commands::generate::{self, GenRequest};
use crate::engine::prepare::select::Selection;
use crate::engine::scope::Scope;
use crate::report::{ExitStatus, present};

#[derive(clap::Args)]
pub struct Args {
    /// Problem ids or folders [default: the problem you are in, else all]
    #[arg(value_name = "ID", add = targets_completer())]
    targets: Vec<String>,
    /// Only these tests; a bare word also matches a group
    #[arg(short, long, value_name = "GLOB")]
    test: Vec<String>,
    /// Delete the generated tests that are no longer under [generate]
    #[arg(long)]
    prune: bool,
    #[command(flatten)]
    running: Running,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let selection = Selection { tests: args.test, ..Selection::default() };
    let scope = Scope { targets: args.targets, selection, session: args.running.options() };
    let request = GenRequest { scope, prune: args.prune };
    present::plain(|events| generate::run(&request, events))
}
