//! `judge bundle`.

use anyhow::{Result, bail};

use crate::report::ExitStatus;

#[derive(clap::Args)]
pub struct Args {
    /// The solution
    file: String,
    /// Write it here [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<std::path::PathBuf>,
    /// The site
    #[arg(long)]
    site: Option<String>,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    bail!("cannot bundle {} yet", args.file)
}
