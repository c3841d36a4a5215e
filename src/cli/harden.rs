//! `judge harden`.

use std::path::PathBuf;

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::{Filters, Judging, PlainFormat, Running};
use crate::commands::harden;
use crate::config::values::Time;
use crate::engine::scope::Scope;
use crate::hardening::{Building, HardenRequest};
use crate::report::{ExitStatus, present};

#[derive(clap::Args)]
pub struct Args {
    /// Problem ids, folders or packages [default: the problem you are in, else all]
    #[arg(value_name = "TARGET", add = targets_completer())]
    targets: Vec<String>,
    /// Add the tests that close the gaps; those for a package go to the cache
    #[arg(long)]
    write: bool,
    /// Harden this group's tests, with inputs that meet its constraints
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// The accepted solutions to mutate [default: all]
    #[arg(short, long, value_name = "GLOB")]
    solution: Vec<String>,
    /// Stop after this long on each problem
    #[arg(long, value_name = "TIME", default_value = "60s")]
    duration: Time,
    /// Chooses the mutants' order and the inputs [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Build each mutant by itself, which is several times slower
    #[arg(long, hide_short_help = true)]
    one_by_one: bool,
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    format: PlainFormat,
    /// Also write a page with the gaps marked in the sources
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    running: Running,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let selection = args.judging.selection(Filters { solution: args.solution, test: Vec::new() });
    let request = HardenRequest {
        scope: Scope { targets: args.targets, selection, session: args.running.options() },
        write: args.write,
        group: args.group,
        duration: args.duration.0,
        seed: args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000)),
        building: if args.one_by_one { Building::OneByOne } else { Building::Combined },
    };
    present::with_page(args.format == PlainFormat::Json, args.html.as_deref(), |events| {
        harden::run(&request, events)
    })
}
