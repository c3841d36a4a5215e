//! `judge doctor`.

use anyhow::Result;

use super::flags::Running;
use crate::commands::doctor;
use crate::report::{ExitStatus, present};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    running: Running,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    present::plain(|events| doctor::run(&args.running.options(), events))
}
