//! The arguments of `judge grade`.

use std::path::PathBuf;

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::{Filters, Judging, PlainFormat, Running};
use crate::commands::grade::{self, GradeRequest};
use crate::engine::prepare::select::Selection;
use crate::engine::scope::Scope;
use crate::engine::session::SessionOptions;
use crate::grading::carry::Others;
use crate::report::{ExitStatus, present};
use crate::shards::Share;

#[derive(clap::Args)]
pub struct Args {
    /// A course system's download, a folder with something for each student, or several students' folders
    #[arg(value_name = "HANDINS", required = true)]
    hand_ins: Vec<PathBuf>,
    /// The folder for the gradebook, the feedback, the upload and your overrides.csv
    #[arg(short, long, value_name = "DIR", required_unless_present = "shard")]
    out: Option<PathBuf>,
    /// Grade this problem, by id or folder; may be repeated [default: the problem you are in, else all]
    #[arg(short, long, value_name = "ID", add = targets_completer())]
    problem: Vec<String>,
    /// The class as a CSV, such as Moodle's worksheet or Canvas's gradebook; upload.csv is this file with the totals
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's column for the totals [default: Moodle's grade, Canvas's only assignment, else `total`]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Of a student's several programs for one problem, count the best [default: leave the mark to you]
    #[arg(long)]
    take_best: bool,
    /// Drop the marks that the folder has for other students and problems [default: keep them]
    #[arg(long, conflicts_with = "shard")]
    drop_others: bool,
    /// Judge only the Kth of N shares, for `judge merge --out`
    #[arg(long, value_name = "K/N")]
    shard: Option<Share>,
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    format: PlainFormat,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    running: Running,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let everything = Filters { solution: Vec::new(), test: Vec::new() };
    let scope = Scope {
        targets: args.problem,
        selection: Selection { keep_unsolved: true, ..args.judging.selection(everything) },
        session: SessionOptions { untrusted: true, ..args.running.options() },
    };
    // Without a folder, a shard's result can only go to stdout.
    let as_json = args.format == PlainFormat::Json || args.out.is_none();
    let request = GradeRequest {
        scope,
        hand_ins: args.hand_ins,
        roster: args.roster,
        column: args.column,
        out: args.out,
        takes_best: args.take_best,
        others: if args.drop_others { Others::Drop } else { Others::Keep },
        share: args.shard,
    };
    present::plain_or_json(as_json, |events| grade::run(&request, events))
}
