//! `judge completions` and `judge man`.

use std::ffi::OsStr;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::engine::{ArgValueCompleter, CompletionCandidate, PathCompleter, ValueCompleter};
use clap_complete::env::{CompleteEnv, Shells};

use super::Cli;
use crate::cache::Cache;
use crate::formats::Surroundings;
use crate::report::console::Console;

/// Set by a shell that asks for completions.
const VARIABLE: &str = "JUDGE_COMPLETE";

#[derive(clap::Args)]
pub struct Args {
    /// The shell
    #[arg(value_parser = ["bash", "zsh", "fish", "elvish", "powershell"])]
    shell: String,
}

/// Does not return if a shell is asking.
pub fn answer_shell() {
    CompleteEnv::with_factory(Cli::command).var(VARIABLE).complete();
}

fn problem_ids() -> Result<Vec<String>> {
    let settings = super::flags::settings(&[])?;
    let finder = Surroundings { cache: &Cache::open(settings.cache_limit)?, settings: &settings };
    Ok(crate::discover::workspace_ids(finder))
}

/// Offers the workspace's problem ids; files too, once something is typed or if there are no ids.
pub fn targets_completer() -> ArgValueCompleter {
    ArgValueCompleter::new(|typed: &OsStr| {
        let ids = problem_ids()
            .unwrap_or_default()
            .into_iter()
            .filter(|id| id.as_bytes().starts_with(typed.as_encoded_bytes()));
        let mut candidates: Vec<_> = ids.map(CompletionCandidate::new).collect();
        if candidates.is_empty() || !typed.is_empty() {
            candidates.extend(PathCompleter::any().complete(typed));
        }
        candidates
    })
}

fn print(bytes: &[u8]) -> Result<u8> {
    let console = Console::new(false);
    console.print_bytes(bytes);
    console.finish().map(|()| 0)
}

pub fn main(args: &Args) -> Result<u8> {
    let (shells, mut script) = (Shells::builtins(), Vec::new());
    shells.completer(&args.shell).context("the shell is not known")?.write_registration(
        VARIABLE,
        "judge",
        "judge",
        "judge",
        &mut script,
    )?;
    print(&script)
}

/// One page, with a section for each command.
pub fn man_page() -> Result<u8> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let (top, mut page) = (clap_mangen::Man::new(cli.clone()), Vec::new());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_options_section(&mut page)?;
    top.render_extra_section(&mut page)?;
    let mut page = String::from_utf8(page)?.replace(".SH EXTRA", ".SH USAGE\n.nf") + ".fi\n";
    for command in cli.get_subcommands() {
        let (man, mut section) = (clap_mangen::Man::new(command.clone()), Vec::new());
        man.render_description_section(&mut section)?;
        man.render_synopsis_section(&mut section)?;
        man.render_options_section(&mut section)?;
        man.render_extra_section(&mut section)?;
        let section = String::from_utf8(section)?
            .replace(".SH DESCRIPTION\n", "")
            .replace(".SH EXTRA", ".PP\n.nf")
            .replace(".SH ", ".SS ");
        page += &format!(".SH \"JUDGE {}\"\n{section}.fi\n", command.get_name().to_uppercase());
    }
    print(page.as_bytes())
}
