//! `judge stress`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use super::completions::targets_completer;
use super::flags::{Filters, Judging, PlainFormat, Running};
use super::suggestions;
use crate::commands::stress;
use crate::config::values::Time;
use crate::engine::scope::Scope;
use crate::report::{ExitStatus, present};
use crate::stress::request::StressRequest;

const DEFAULT_DURATION: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    /// A problem, a source file, or both [default: the problem you are in]
    #[arg(value_name = "TARGET", add = targets_completer())]
    targets: Vec<String>,
    /// The solutions to try [default: those that should pass, but not the reference]
    #[arg(short, long, value_name = "GLOB")]
    solution: Vec<String>,
    /// The trusted solution [default: the problem's reference; with none, only crashes are looked for]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// A file, or a name in generators/, to call as `generator SEED SIZE` [default: the problem's spec and generator]
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// Try only inputs that meet this group's constraints, and save what is found into it
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Stop after this many cases
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    iterations: Option<u64>,
    /// Stop after this long [default: 10s, unless --iterations is given]
    #[arg(long, value_name = "D")]
    duration: Option<Time>,
    /// The first seed [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Shrink this failing test, and search for none
    #[arg(long, value_name = "TEST", conflicts_with_all = ["slowest", "iterations"])]
    from: Option<String>,
    /// Search for the input that takes longest
    #[arg(long)]
    slowest: bool,
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    format: PlainFormat,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    running: Running,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    if args.against.is_none()
        && let Some(meant) = suggestions::meant_stress(&args.targets)
    {
        bail!("every file that is named would be stressed; did you mean `{meant}`?");
    }
    // -s may name a file that is not among the problem's solutions.
    let (files, patterns) = args.solution.into_iter().partition(|word| Path::new(word).is_file());
    let selection = args.judging.selection(Filters { solution: patterns, test: Vec::new() });
    let duration = match (args.duration, args.iterations) {
        (Some(time), _) => Some(time.0),
        (None, Some(_)) => None,
        (None, None) => Some(DEFAULT_DURATION),
    };
    let request = StressRequest {
        scope: Scope { targets: args.targets, selection, session: args.running.options() },
        files,
        against: args.against,
        generator: args.generator,
        group: args.group,
        iterations: args.iterations,
        duration,
        seed: args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000)),
        from: args.from,
        slowest: args.slowest,
        run_flags: [args.judging.words(), args.running.words()].concat(),
    };
    present::plain_or_json(args.format == PlainFormat::Json, |events| stress::run(&request, events))
}
