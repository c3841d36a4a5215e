//! Reads the arguments of `judge bundle`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::{Filters, Judging, PlainFormat, Running};
use crate::commands::bundle;
use crate::engine::scope::Scope;
use crate::report::{ExitStatus, present};
use crate::submitting::BundleRequest;

#[derive(clap::Args)]
pub struct Args {
    /// A source file, a problem, or a problem and then a file [default: the problem you are in]
    #[arg(value_name = "TARGET", add = targets_completer())]
    targets: Vec<String>,
    /// Write it here; only an earlier bundle is replaced [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put it on the clipboard, and not on stdout
    #[arg(long, conflicts_with = "format")]
    copy: bool,
    /// Build the bundle, but do not judge it
    #[arg(long, conflicts_with = "test")]
    no_tests: bool,
    /// What goes to stdout; with json, the bundle is its `text`
    #[arg(long, default_value = "human")]
    format: PlainFormat,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    running: Running,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let selection = args.judging.selection(args.filters);
    let request = BundleRequest {
        scope: Scope { targets: args.targets, selection, session: args.running.options() },
        output: args.output.filter(|path| path != Path::new("-") && path != Path::new("/dev/stdout")),
        stdout: present::file_behind_stdout().filter(|_| !args.copy),
        no_tests: args.no_tests,
        copy: args.copy,
    };
    present::plain_or_json(args.format == PlainFormat::Json, |events| bundle::run(&request, events))
}
