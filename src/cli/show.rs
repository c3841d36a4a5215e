//! `judge show`.

use anyhow::Result;

use super::completions::targets_completer;
use crate::report::{ExitStatus, present};
use crate::workflow::browse;

#[derive(clap::Args)]
pub struct Args {
    /// A problem's id, folder or package [default: the problem you are in]
    #[arg(add = targets_completer())]
    id: Option<String>,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    present::plain(|_| browse::show(args.id.as_slice()))
}
