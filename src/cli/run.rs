//! The arguments of `judge run`, which also choose watch mode and a dialogue by hand.

use std::path::PathBuf;

use anyhow::Result;

use super::completions::targets_completer;
use super::flags::{Filters, Judging, Output, Running, refuse_stdin_twice};
use crate::cancel::Cancel;
use crate::commands::by_hand;
use crate::commands::given_file::GivenFile;
use crate::commands::run::{self, RunRequest};
use crate::commands::watch::Watch;
use crate::config::values::Seeds;
use crate::engine::prepare::select::Selection;
use crate::engine::schedule::Skipping;
use crate::engine::scope::Scope;
use crate::report::present::Destination;
use crate::report::watch::{Next, WatchScreen};
use crate::report::{ExitStatus, present};
use crate::shards::Share;

#[derive(clap::Args)]
pub struct Args {
    /// Problem ids, folders, packages or source files [default: the problem you are in, else all]
    #[arg(value_name = "TARGET", add = targets_completer())]
    targets: Vec<String>,
    /// Show the output for this input; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["test", "shard"])]
    input: Option<PathBuf>,
    /// Judge --input against this expected output
    #[arg(long, value_name = "FILE", requires = "input")]
    answer: Option<PathBuf>,
    /// Run and check --input by this test's rules [default: the last test's]
    #[arg(long, value_name = "TEST", requires = "input", hide_short_help = true)]
    like: Option<String>,
    /// Judge on inputs made from seeds such as 0-999
    #[arg(long, value_name = "FIRST-LAST", conflicts_with_all = ["input", "by_hand"])]
    seeds: Option<Seeds>,
    /// Name this run in an optimisation problem's history
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["no_history", "input", "debug"], hide_short_help = true)]
    note: Option<String>,
    /// Keep this run out of the history
    #[arg(long, hide_short_help = true)]
    no_history: bool,
    /// Play the other side of the dialogue yourself
    #[arg(long, conflicts_with_all = ["input", "test", "shard", "watch", "format", "html", "profile"])]
    by_hand: bool,
    /// Show every test, its output, and all warnings
    #[arg(short, long)]
    verbose: bool,
    /// Also run on the largest inputs of the spec
    #[arg(long, conflicts_with_all = ["input", "seeds", "by_hand", "shard", "debug"])]
    full_size: bool,
    /// Judge again whenever a file is saved
    #[arg(long, conflicts_with = "shard")]
    watch: bool,
    /// Run every test, even after a TLE in its group
    #[arg(long, conflicts_with = "fail_fast")]
    all: bool,
    /// Stop at the first failure
    #[arg(long, conflicts_with = "shard")]
    fail_fast: bool,
    /// Judge with overflow checks and sanitizers
    #[arg(long)]
    debug: bool,
    /// Show the hot lines of the slowest test
    #[arg(long)]
    profile: bool,
    /// Do not rerun a failed test to find the cause
    #[arg(long)]
    no_diagnose: bool,
    /// Judge only the Kth of N shares, for `judge merge`
    #[arg(long, value_name = "K/N", hide_short_help = true)]
    shard: Option<Share>,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: Output,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    refuse_stdin_twice(args.input.as_deref(), args.answer.as_deref())?;
    // Stdin is read before Ctrl-C is taken over, and only once for all the rounds of --watch.
    let given = |path: Option<PathBuf>| {
        path.map(|path| present::events_of(|events| GivenFile::new(&path, events))).transpose()
    };
    let skipping = if args.all {
        Skipping::Nothing
    } else if args.fail_fast {
        Skipping::FailFast
    } else {
        Skipping::Usual
    };
    let selection = Selection { checked: args.debug, ..args.judging.selection(args.filters) };
    let scope = Scope { targets: args.targets, selection, session: args.running.options() };
    if args.by_hand {
        return present::plain(|events| by_hand::run(&scope, events));
    }
    let request = RunRequest {
        scope,
        seeds: args.seeds.map(|seeds| seeds.0),
        note: args.note,
        stores_history: !args.no_history && !args.debug && args.input.is_none(),
        input: given(args.input)?,
        answer: given(args.answer)?,
        like: args.like,
        skipping,
        diagnose: !args.no_diagnose,
        full_size: args.full_size,
        profile: args.profile,
        verbose: args.verbose,
        with_statements: args.output.html.is_some() || args.shard.is_some(),
        share: args.shard,
    };

    let destination = args.output.destination(!request.shows_output());
    if !args.watch {
        return present::runs(&destination, |events| run::run(&request, events));
    }
    watch(&request, &destination)
}

fn watch(request: &RunRequest, destination: &Destination) -> Result<ExitStatus> {
    let quit = Cancel::default();
    let mut watch = Watch::start(request, destination.page.as_deref(), quit.clone())?;
    let mut screen = WatchScreen::open(destination, quit);
    let mut next = Next::Judge;
    loop {
        match next {
            Next::Judge if screen.round(|events| watch.round(events)).is_continue() => {}
            Next::Bundle => screen.aside(|events| watch.bundle(events)),
            Next::Judge | Next::Quit => return Ok(ExitStatus::AsExpected),
        }
        next = screen.wait(|| watch.follower.is_saved())?;
    }
}
