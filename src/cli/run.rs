//! `judge run`.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::completions::targets_completer;
use super::flags::{Filters, Judging, Output, Running};
use crate::cancel::Cancel;
use crate::discover::Targets;
use crate::files::{self, OnPath};
use crate::model::results::Report;
use crate::report::console::{self, Console};
use crate::report::doc::{Doc, PLAIN};
use crate::report::runs::{self, RunPrinter};
use crate::schedule::Policy;
use crate::session::Session;
use crate::text::printable;
use crate::workflow::judging::{self, Options};
use crate::workflow::prepare::{Prepared, Selection};
use crate::workflow::shard::Share;

#[derive(clap::Args)]
pub struct Args {
    /// Problem ids, folders, packages or source files [default: the problem you are in, else all]
    #[arg(value_name = "TARGET", add = targets_completer())]
    pub targets: Vec<String>,
    /// Run on this one input (- for stdin) and show the output
    #[arg(long, value_name = "FILE", conflicts_with_all = ["test", "shard"])]
    pub input: Option<PathBuf>,
    /// Judge again whenever a file is saved
    #[arg(long, conflicts_with = "shard")]
    watch: bool,
    /// Run every test, even after a TLE in its group
    #[arg(long, conflicts_with = "fail_fast")]
    all: bool,
    /// Stop at the first surprise
    #[arg(long, conflicts_with = "shard")]
    fail_fast: bool,
    /// Judge in the checked build: overflow checks and sanitizers, with wider limits
    #[arg(long)]
    debug: bool,
    /// Do not rerun a surprising WA or RE in a checked build
    #[arg(long)]
    no_diagnose: bool,
    /// Judge only the Kth of N shares, for `judge merge`
    #[arg(long, value_name = "K/N")]
    shard: Option<Share>,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub output: Output,
}

pub fn main(args: &Args) -> Result<u8> {
    // Read before Ctrl-C is taken over, and once for all the rounds of --watch.
    let typed = args
        .input
        .as_ref()
        .filter(|path| !path.is_file() || path.as_os_str() == "-")
        .map(|path| spool_input(path))
        .transpose()?;
    let input = typed
        .as_ref()
        .map(tempfile::NamedTempFile::path)
        .or(args.input.as_deref())
        .map(files::real)
        .transpose()?;
    if args.watch {
        return super::watch::main(args, input.as_deref());
    }
    let console = args.console();
    args.output.guard(&console, || {
        let session = args.running.session(&args.targets, Cancel::default(), &console)?;
        let prepared = args.prepare(
            &session,
            session.targets(&args.targets, input.is_none())?,
            input.as_deref(),
            &console,
        )?;
        Ok(args.judge(&session, &prepared, Options::default(), &console)?.exit_status())
    })
}

fn spool_input(path: &Path) -> Result<tempfile::NamedTempFile> {
    let mut source: Box<dyn Read> =
        if path.as_os_str() == "-" { Box::new(io::stdin()) } else { Box::new(files::open(path)?) };
    if path.as_os_str() == "-" && io::stdin().is_terminal() {
        Console::new(false).note("Type the input, then Ctrl-D.");
    }
    let mut copy = tempfile::NamedTempFile::new()?;
    io::copy(&mut source, &mut copy).on("read", path)?;
    Ok(copy)
}

impl Args {
    pub fn console(&self) -> Console {
        Console::new(self.output.is_human() && self.input.is_none())
    }

    pub fn prepare(
        &self,
        session: &Session,
        mut targets: Targets,
        input: Option<&Path>,
        console: &Console,
    ) -> Result<Prepared> {
        input.inspect(|&input| {
            targets.problems.iter_mut().for_each(|problem| problem.try_on(input.into(), None))
        });
        let selection =
            Selection { checked: self.debug, share: self.shard, ..self.judging.selection(&self.filters) };
        Prepared::new(session, targets, &selection, &|event| console.handle(event))
    }

    /// Judges and reports.
    pub fn judge(
        &self,
        session: &Session,
        prepared: &Prepared,
        options: Options,
        console: &Console,
    ) -> Result<Report> {
        console.expect_runs(prepared.problems.iter().flat_map(|ready| {
            ready.solutions.iter().map(|&index| (&*ready.problem.id, &*ready.problem.solutions[index].label))
        }));
        let options = Options {
            policy: Policy { all: self.all, fail_fast: self.fail_fast, ..Policy::default() },
            diagnose: !self.no_diagnose,
            unchecked_is_fine: self.input.is_some(),
            statements: self.output.html.is_some() || self.shard.is_some(),
            ..options
        };
        let report = judging::judge(session, prepared, &options, &|event| console.handle(event))?;
        console.hide_status();
        if !self.output.is_human() {
            report.errors.iter().for_each(|error| console.error(error));
        } else if self.input.is_some() {
            show_outputs(&report, console)?;
        } else if !report.runs.is_empty() || report.errors.is_empty() {
            let mut doc = Doc::default();
            runs::summary(&mut doc, &report, Some(console.started.elapsed()));
            console.print(&doc);
        }
        self.output.deliver(console, &report, json!({}), &[])?;
        Ok(report)
    }
}

/// The programs' own output goes to stdout, so that it can be piped; all else goes to stderr.
fn show_outputs(report: &Report, console: &Console) -> Result<()> {
    let printer =
        RunPrinter::new(console::screen(), report.runs.iter().map(|run| (&*run.problem, &*run.solution)));
    for run in &report.runs {
        let (mut run, mut doc) = (run.clone(), Doc::default());
        if let Some(evidence) = run.tests.first_mut().and_then(|test| test.evidence.as_mut()) {
            let file = |wanted: &str| {
                evidence.files.iter().find(|(what, _)| what == wanted).map(|(_, path)| Path::new(path))
            };
            file("output").map(|path| copy_to_stdout(path, console)).transpose()?;
            file("stderr")
                .map(files::read_text)
                .transpose()?
                .inspect(|stderr| _ = doc.lines("", PLAIN, stderr));
            **evidence = crate::model::results::Evidence {
                dialogue: std::mem::take(&mut evidence.dialogue),
                ..Default::default()
            };
        }
        printer.lone_run(&mut doc, &run);
        console.remark(&doc);
    }
    Ok(())
}

fn copy_to_stdout(path: &Path, console: &Console) -> Result<()> {
    let (mut reader, escape) = (io::BufReader::new(files::open(path)?), io::stdout().is_terminal());
    let (mut chunk, mut ends_line) = (Vec::new(), true);
    // Whole lines where possible, so that no character is cut in two.
    while reader.by_ref().take(1 << 16).read_to_end(&mut chunk)?
        + reader.by_ref().take(1 << 20).read_until(b'\n', &mut chunk)?
        > 0
    {
        ends_line = chunk.ends_with(b"\n");
        if escape {
            chunk = printable(&chunk).into();
        }
        console.print_bytes(&std::mem::take(&mut chunk));
    }
    if escape && !ends_line {
        console.print_bytes(b"\n");
    }
    Ok(())
}
