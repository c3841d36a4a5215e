//! `judge merge`.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::Output;
use crate::report::{ExitStatus, present};
use crate::workflow::merge;

#[derive(clap::Args)]
pub struct Args {
    /// The JSON of every shard, or one plain result to show in another format
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    present::runs(&args.output.destination(true), |events| merge::run(&args.files, events))
}
