//! `judge time`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::completions::targets_completer;
use super::flags::{Filters, Judging, Output, Running};
use crate::commands::time::{self, TimeRequest};
use crate::config::values::Time;
use crate::engine::scope::Scope;
use crate::report::export::OutputFormat;
use crate::report::{ExitStatus, present};
use crate::timing::growth::GrowthRequest;

#[derive(clap::Args)]
pub struct Args {
    /// Problem ids, folders, packages or source files [default: the problem you are in, else all]
    #[arg(value_name = "TARGET", add = targets_completer())]
    targets: Vec<String>,
    /// Store the proposed limit in problem.toml
    #[arg(long)]
    write: bool,
    /// How often each of the slowest tests is run
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeat: u16,
    /// Time ever larger inputs, and predict the time at the size MAX [default: the largest that input.spec allows]
    #[arg(long, value_name = "MAX", conflicts_with_all = ["write", "repeat", "test"])]
    #[arg(num_args = 0..=1, value_parser = largest_size)]
    growth: Option<Option<u64>>,
    /// The program that --growth calls as `generator SEED SIZE` [default: the problem's spec or generator]
    #[arg(long, value_name = "FILE", requires = "growth")]
    generator: Option<PathBuf>,
    /// How long --growth runs each solution
    #[arg(long, value_name = "TIME", requires = "growth", default_value = "10s")]
    duration: Time,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: Output,
}

/// People write 200000, 200_000 or 2e5.
fn largest_size(text: &str) -> Result<u64, String> {
    let digits = text.replace(['_', ','], "");
    match digits.parse::<f64>() {
        Ok(size) if (2.0..=1e18).contains(&size) && size.fract() == 0.0 => {
            Ok(digits.parse().unwrap_or(size as u64))
        }
        Ok(_) => Err("MAX is a whole number from 2 to 1e18".into()),
        Err(_) => Err("MAX is a number; put a problem or a file before --growth".into()),
    }
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let selection = args.judging.selection(args.filters);
    let scope = Scope { targets: args.targets, selection, session: args.running.options() };
    let with_statements = args.output.html.is_some();
    let destination = args.output.destination(false);
    if destination.format == OutputFormat::Short {
        bail!(
            "--format short lists failures, and `judge time` reports times; use `judge run --format short`"
        );
    }
    let Some(largest_size) = args.growth else {
        let request = TimeRequest { scope, repeats: args.repeat.into(), write: args.write, with_statements };
        return present::runs(&destination, |events| time::run(&request, events));
    };

    if matches!(destination.format, OutputFormat::Csv | OutputFormat::Junit) {
        bail!("--growth judges no tests, so it has no such table; use --format json");
    }
    let (generator, duration) = (args.generator, args.duration.0);
    let request = GrowthRequest { scope, largest_size, generator, duration, with_statements };
    present::runs(&destination, |events| time::growth(&request, events))
}
