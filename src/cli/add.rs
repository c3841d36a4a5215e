//! `judge add`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::{Running, refuse_stdin_twice};
use crate::commands::add::{self, AddRequest};
use crate::report::{ExitStatus, present};

#[derive(clap::Args)]
pub struct Args {
    /// A problem's id or folder, or a source file [default: the problem you are in]
    #[arg(add = targets_completer())]
    id: Option<String>,
    /// The test's name, such as edge/empty [default: the next free number]
    name: Option<String>,
    /// The group that it joins, whose constraints it must meet
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// The input [default: stdin, or $EDITOR on a terminal]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The expected output [default: what the reference solution prints]
    #[arg(long, visible_alias = "output", value_name = "FILE")]
    answer: Option<PathBuf>,
    /// The trusted solution that writes the answer [default: the problem's reference]
    #[arg(long, value_name = "FILE", conflicts_with = "answer")]
    against: Option<PathBuf>,
    /// Write the input in $EDITOR, and the answer too if no reference can
    #[arg(long, conflicts_with = "input")]
    edit: bool,
    #[command(flatten)]
    running: Running,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let Args { id, name, group, input, answer, against, edit, running } = args;
    refuse_stdin_twice(input.as_deref().or((!edit).then_some(Path::new("-"))), answer.as_deref())?;
    let request =
        AddRequest { target: id, name, group, input, answer, against, edit, session: running.options() };
    present::plain(|events| add::run(&request, events))
}
