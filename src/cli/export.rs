//! `judge export`.

use std::path::PathBuf;

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::{PlainFormat, Running};
use crate::commands::export;
use crate::engine::prepare::select::Selection;
use crate::engine::scope::Scope;
use crate::export::{Audience, ExportOptions, Spec, System};
use crate::report::{ExitStatus, html, present};

#[derive(clap::Args)]
pub struct Args {
    /// A problem's id, folder or package [default: the problem you are in]
    #[arg(add = targets_completer())]
    target: Option<String>,
    /// A .zip, or a new folder
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// The system that will import it [default: all that read the version]
    #[arg(long = "for", value_name = "SYSTEM")]
    system: Option<System>,
    /// The version of the ICPC format [default: the one that the system reads, or else legacy]
    #[arg(long, value_name = "VERSION")]
    spec: Option<Spec>,
    /// Only these solutions
    #[arg(short, long, value_name = "GLOB")]
    solution: Vec<String>,
    /// Make it pass-fail, for systems that know no points
    #[arg(long)]
    no_points: bool,
    /// Replace the zip, if it exists
    #[arg(long)]
    force: bool,
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    format: PlainFormat,
    #[command(flatten)]
    running: Running,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let selection = Selection { solutions: args.solution, ..Selection::default() };
    let scope = Scope { targets: Vec::from_iter(args.target), selection, session: args.running.options() };
    let options = ExportOptions {
        output: args.output,
        audience: Audience::new(args.system, args.spec)?,
        no_points: args.no_points,
        force: args.force,
        write_page: html::statements::render,
    };
    present::plain_or_json(args.format == PlainFormat::Json, |events| export::run(&scope, &options, events))
}
