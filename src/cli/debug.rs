//! `judge debug`.

use anyhow::{Result, bail};

use crate::report::ExitStatus;

#[derive(clap::Args)]
pub struct Args {
    /// The solution
    file: String,
    /// The test
    #[arg(short, long)]
    test: Option<String>,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    bail!("cannot debug {} yet", args.file)
}
