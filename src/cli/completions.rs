//! `judge completions`, and answering a shell that asks.

use std::ffi::OsStr;

use anyhow::{Context, Result};
use clap_complete::engine::{ArgValueCompleter, CompletionCandidate, PathCompleter, ValueCompleter};
use clap_complete::env::{CompleteEnv, Shells};

use crate::commands::browse;
use crate::report::{ExitStatus, present};

/// A shell sets this variable when it asks for completions.
const VARIABLE: &str = "JUDGE_COMPLETE";

#[derive(clap::Args)]
pub struct Args {
    /// The shell
    #[arg(value_parser = ["bash", "zsh", "fish", "elvish", "powershell"])]
    shell: String,
}

/// Prints the completions and exits, if a shell is asking for them.
pub fn answer_shell(command: fn() -> clap::Command) {
    CompleteEnv::with_factory(command).var(VARIABLE).complete();
}

/// Offers the workspace's problem ids. It offers files too once something is typed, or if there are no ids.
pub fn targets_completer() -> ArgValueCompleter {
    ArgValueCompleter::new(|typed: &OsStr| {
        let ids = browse::problem_ids().unwrap_or_default();
        let fitting = ids.into_iter().filter(|id| id.as_bytes().starts_with(typed.as_encoded_bytes()));
        let mut candidates: Vec<_> = fitting.map(CompletionCandidate::new).collect();
        if candidates.is_empty() || !typed.is_empty() {
            candidates.extend(PathCompleter::any().complete(typed));
        }
        candidates
    })
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let shells = Shells::builtins();
    let shell = shells.completer(&args.shell).context("the shell is not known")?;
    let mut script = Vec::new();
    shell.write_registration(VARIABLE, "judge", "judge", "judge", &mut script)?;
    present::bytes(&script)
}
