//! The arguments of `judge merge`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::flags::Output;
use crate::commands::merge;
use crate::grading;
use crate::grading::carry::Others;
use crate::report::export::OutputFormat;
use crate::report::{ExitStatus, present};

#[derive(clap::Args)]
pub struct Args {
    /// The JSON of every shard, or one plain result to show in another format
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// For the shards or the report.json of `judge grade`: the folder to bring up to date
    #[arg(short, long, value_name = "DIR", conflicts_with = "html")]
    out: Option<PathBuf>,
    /// Drop the marks that the folder has for other students and problems [default: keep them]
    #[arg(long, requires = "out")]
    drop_others: bool,
    /// The roster's column for the totals [default: Moodle's grade, Canvas's only assignment, else `total`]
    #[arg(long, value_name = "NAME", requires = "out")]
    column: Option<String>,
    #[command(flatten)]
    output: Output,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let destination = args.output.destination(true);
    let Some(out) = &args.out else {
        return present::runs(&destination, |events| merge::run(&args.files, events));
    };
    if !matches!(destination.format, OutputFormat::Human | OutputFormat::Json) {
        bail!("with --out, the format is human or json");
    }
    let others = if args.drop_others { Others::Drop } else { Others::Keep };
    let to = grading::Destination { out: Some(out), others, column: args.column.as_deref() };
    present::plain_or_json(destination.format == OutputFormat::Json, |events| {
        grading::conclude(merge::run(&args.files, events)?, to, events)
    })
}
