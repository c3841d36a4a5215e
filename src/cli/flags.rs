//! The flags that commands share, and the steps that follow from them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::builder::RangedU64ValueParser;

use crate::cache::Cache;
use crate::cancel::{self, Cancel};
use crate::compare::Spacing;
use crate::config::problem_file::Rules;
use crate::config::values::{ErrorBound, Size, Time};
use crate::discover::Targets;
pub use crate::discover::settings;
use crate::exec::RunnerKind;
use crate::files;
use crate::formats::Surroundings;
use crate::model::Problem;
use crate::model::results::{ProblemError, Report};
use crate::report::console::Console;
use crate::report::html::{self, Note};
use crate::report::{self, Format};
use crate::session::{SandboxMode, Session, SessionOptions};
use crate::workflow::prepare::Selection;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Selection")]
pub struct Filters {
    /// Only these solutions; a bare word also matches a file's stem
    #[arg(short, long, value_name = "GLOB")]
    pub solution: Vec<String>,
    /// Only these tests; a bare word also matches a group
    #[arg(short, long, value_name = "GLOB")]
    pub test: Vec<String>,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Judging")]
pub struct Judging {
    /// CPU time for one test, such as 2s or 500ms
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Time>,
    /// Peak resident memory, such as 256MiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// Output of one test, such as 64MiB
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<Size>,
    /// How outputs are compared
    #[arg(long, value_name = "MODE")]
    compare: Option<Spacing>,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", allow_hyphen_values = true)]
    tolerance: Option<ErrorBound>,
    /// Compare letters without regard to case
    #[arg(long)]
    ignore_case: bool,
    /// The solutions' language, if their extension does not tell
    #[arg(long, value_name = "NAME")]
    pub lang: Option<String>,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Parallel runs [default: the physical cores]
    #[arg(short, long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    jobs: Option<usize>,
    /// Whether programs are isolated
    #[arg(long, value_name = "MODE", default_value = "auto")]
    sandbox: SandboxMode,
    /// Other people's code: require the sandbox, ignore `expect` lines, refuse Cargo packages
    #[arg(long)]
    untrusted: bool,
    /// How programs are started and measured
    #[arg(long, value_name = "KIND", env = "JUDGE_RUNNER", default_value = "native")]
    pub runner: RunnerKind,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Report")]
pub struct Output {
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    pub format: Format,
    /// Also write a self-contained page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

/// For commands whose results fit no table of tests.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum PlainFormat {
    /// For people
    Human,
    /// For programs
    Json,
}

impl Judging {
    pub fn rules(&self) -> Rules {
        let Self { time_limit, memory_limit, output_limit, compare, tolerance, ignore_case, .. } = *self;
        Rules {
            time_limit,
            memory_limit,
            output_limit,
            compare,
            tolerance,
            ignore_case: ignore_case.then_some(true),
            protocol: None,
        }
    }

    pub fn selection(&self, filters: &Filters) -> Selection {
        Selection {
            solutions: filters.solution.clone(),
            tests: filters.test.clone(),
            rules: self.rules(),
            language: self.lang.clone(),
            ..Selection::default()
        }
    }
}

impl Running {
    pub fn session(&self, targets: &[String], cancel: Cancel, console: &Console) -> Result<Session> {
        let Self { jobs, sandbox, untrusted, runner } = *self;
        // Whoever sent the code may have sent a judge.toml with it.
        let settings = settings(if untrusted { &[] } else { targets })?;
        Session::open(settings, &SessionOptions { jobs, sandbox, runner, untrusted, cancel }, &|event| {
            console.handle(event)
        })
    }
}

/// Reads problems for a command that runs nothing.
pub fn with_targets<R>(
    words: &[String],
    work: impl FnOnce(&Surroundings, Targets) -> Result<R>,
) -> Result<R> {
    let settings = settings(words)?;
    let finder = Surroundings { cache: &Cache::open(settings.cache_limit)?, settings: &settings };
    work(&finder, crate::discover::targets(finder, words, crate::discover::Tests::Required)?)
}

pub fn one_problem(targets: Targets) -> Result<Problem> {
    targets.only_problem()
}

impl Output {
    pub fn is_human(&self) -> bool {
        self.format == Format::Human
    }

    /// Runs a command's work. Should it fail, a program still gets a report that says why.
    pub fn guard(&self, console: &Console, work: impl FnOnce() -> Result<u8>) -> Result<u8> {
        if let Some(page) = &self.html {
            refuse_to_replace_other_files(page)?;
        }
        work().inspect_err(|error| {
            console.hide_status();
            if !cancel::interrupted() {
                let report = Report::new(Vec::new(), vec![ProblemError::new("", error)], Vec::new());
                console.print_bytes(
                    &report::export(self.format, &report, serde_json::json!({})).unwrap_or_default(),
                );
            }
        })
    }

    /// Writes what is not printed as work goes on. `extra` holds more fields for JSON.
    pub fn deliver(
        &self,
        console: &Console,
        report: &Report,
        extra: serde_json::Value,
        notes: &[Note],
    ) -> Result<()> {
        console.hide_status();
        if let Some(page) = &self.html {
            files::replace(page, html::render(report, notes)?.as_bytes())?;
            console.note(&format!("wrote {}", page.display()));
        }
        console.print_bytes(&report::export(self.format, report, extra)?);
        console.finish()
    }
}

/// `--html a.cpp` with the file name forgotten must not cost a solution.
fn refuse_to_replace_other_files(page: &Path) -> Result<()> {
    let is_page = ["html", "htm"].contains(&files::extension(page))
        || files::read_head(page, 15).is_ok_and(|head| head.is_empty() || head == b"<!doctype html>");
    if page.exists() && !is_page {
        bail!("--html would replace {}, which is not a page", page.display());
    }
    Ok(())
}
