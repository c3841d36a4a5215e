//! Reads the arguments of `judge debug`.

use std::path::PathBuf;

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::{Filters, Judging, PlainFormat, Running};
use crate::commands::debug;
use crate::debugging::DebugRequest;
use crate::debugging::debugger::NativeDebugger;
use crate::engine::scope::Scope;
use crate::report::{ExitStatus, present};

#[derive(clap::Args)]
pub struct Args {
    /// The solution, or a problem that has only one
    #[arg(add = targets_completer())]
    file: String,
    /// The test, or a group or glob to find the first failure in [default: the first that fails]
    #[arg(short, long)]
    test: Option<String>,
    /// Use this input in place of a test
    #[arg(long, value_name = "FILE", conflicts_with = "test")]
    input: Option<PathBuf>,
    /// For Rust, C and C++ [default: whichever is installed]
    #[arg(long, value_name = "NAME")]
    debugger: Option<NativeDebugger>,
    /// With json, print how to start the debugger, and do not start it
    #[arg(long, default_value = "human")]
    format: PlainFormat,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    running: Running,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let selection = args.judging.selection(Filters { solution: Vec::new(), test: Vec::new() });
    let request = DebugRequest {
        scope: Scope { targets: vec![args.file], selection, session: args.running.options() },
        test: args.test,
        input: args.input,
        debugger: args.debugger,
    };

    // The console has to be gone before the debugger gets the terminal.
    let ready = present::events_of(|events| debug::prepare(&request, events))?;
    if args.format == PlainFormat::Json {
        return present::plain_or_json(true, |_| ready.keep());
    }
    present::plain(|_| Ok(ready.launch.clone()))?;
    ready.open()?;
    Ok(ExitStatus::AsExpected)
}
