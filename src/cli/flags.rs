//! The flags that commands share.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ValueEnum;
use clap::builder::{PossibleValue, RangedU64ValueParser};

use crate::cancel::Cancel;
use crate::compare::Spacing;
use crate::config::problem_file::Rules;
use crate::config::values::{ErrorBound, Size, Time, Variable};
use crate::engine::prepare::select::Selection;
use crate::engine::session::{SandboxMode, SessionOptions};
use crate::exec::RunnerKind;
use crate::model::Define;
use crate::model::objective::Objective;
use crate::model::site::Site;
use crate::report::export::OutputFormat;
use crate::report::present::Destination;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Selection")]
pub struct Filters {
    /// Only these solutions, by name or file stem
    #[arg(short, long, value_name = "GLOB")]
    pub solution: Vec<String>,
    /// Only these tests, or this group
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
    /// Accept this absolute or relative error
    #[arg(long, value_name = "ERROR", allow_hyphen_values = true)]
    tolerance: Option<ErrorBound>,
    /// Compare letters without regard to case
    #[arg(long)]
    ignore_case: bool,
    /// The solutions' language, if their extension does not tell
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Build solutions as this site does
    #[arg(long, value_name = "NAME", ignore_case = true)]
    site: Option<Site>,
    /// Define a macro, cfg or variable, as NAME[=VALUE]
    #[arg(short = 'D', long = "define", value_name = "NAME")]
    defines: Vec<Define>,
    /// Give the solutions this environment variable when they run; nothing is built anew
    #[arg(long = "env", value_name = "NAME=VALUE")]
    variables: Vec<Variable>,
    /// Take the checker's number as a raw value, and say which way is better
    #[arg(long, value_name = "WAY", ignore_case = true)]
    objective: Option<Objective>,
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
    /// Treat the solutions as other people's code
    ///
    /// This requires the sandbox, lets no workspace widen it, and ignores `expect` lines.
    #[arg(long)]
    untrusted: bool,
    /// How programs are started and measured
    #[arg(long, value_name = "KIND", env = "JUDGE_RUNNER", default_value = "native")]
    runner: RunnerKind,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Report")]
pub struct Output {
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    format: OutputFormat,
    /// Also write a self-contained page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

/// The formats of a command whose result fits no table of tests.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum PlainFormat {
    /// For people
    Human,
    /// For programs
    Json,
}

impl ValueEnum for Site {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

impl ValueEnum for Objective {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Maximize, Self::Minimize]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, aliases, help) = match self {
            Self::Maximize => ("maximize", ["maximise", "max"], "A higher value is better"),
            Self::Minimize => ("minimize", ["minimise", "min"], "A lower value is better"),
        };
        Some(PossibleValue::new(name).aliases(aliases).help(help))
    }
}

/// Refuses `-` for both files, since the input would take all of stdin and leave the answer empty.
pub fn refuse_stdin_twice(input: Option<&Path>, answer: Option<&Path>) -> Result<()> {
    if input == Some(Path::new("-")) && answer == input {
        bail!("the input and the answer cannot both be stdin; put one of them in a file");
    }
    Ok(())
}

fn spelling(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// Returns the words for the flags that have a value, and then for a switch.
fn typed<'a>(
    flags: impl IntoIterator<Item = (&'a str, Option<String>)>,
    switch: Option<&str>,
) -> Vec<String> {
    let given = flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?]));
    given.flatten().chain(switch.map(String::from)).collect()
}

impl Judging {
    pub fn selection(&self, filters: Filters) -> Selection {
        let rules = Rules {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            compare: self.compare,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case.then_some(true),
            protocol: None,
            site: self.site,
        };
        let Filters { solution: solutions, test: tests } = filters;
        let mut defines: Vec<Define> = Vec::new();
        for define in &self.defines {
            defines.retain(|earlier| earlier.name != define.name);
            defines.push(define.clone());
        }
        Selection {
            solutions,
            tests,
            rules,
            language: self.lang.clone(),
            defines,
            variables: self.variables.iter().map(|variable| variable.0.clone()).collect(),
            objective: self.objective,
            ..Selection::default()
        }
    }

    /// Returns these flags as they are typed, for a command that repeats this one.
    pub fn words(&self) -> Vec<String> {
        let Self {
            time_limit,
            memory_limit,
            output_limit,
            compare,
            tolerance,
            ignore_case,
            lang,
            site,
            defines,
            variables,
            objective,
        } = self;
        let values = [
            ("--time-limit", time_limit.map(|time| time.to_string())),
            ("--memory-limit", memory_limit.map(|size| size.to_string())),
            ("--output-limit", output_limit.map(|size| size.to_string())),
            ("--compare", compare.map(spelling)),
            ("--tolerance", tolerance.map(|bound| format!("{:e}", bound.0))),
            ("--lang", lang.clone()),
            ("--site", site.map(spelling)),
            ("--objective", objective.map(spelling)),
        ];
        let defines = defines.iter().map(|define| ("-D", Some(define.to_string())));
        let variables =
            variables.iter().map(|Variable((name, value))| ("--env", Some(format!("{name}={value}"))));
        typed(values.into_iter().chain(defines).chain(variables), ignore_case.then_some("--ignore-case"))
    }
}

impl Running {
    pub fn options(&self) -> SessionOptions {
        let Self { jobs, sandbox, untrusted, runner } = *self;
        SessionOptions { jobs, sandbox, runner, untrusted, cancel: Cancel::default() }
    }

    /// Returns those of these flags that can change a verdict, as they are typed.
    pub fn words(&self) -> Vec<String> {
        let Self { jobs: _, sandbox, untrusted, runner } = *self;
        let values = [
            ("--sandbox", (sandbox != SandboxMode::default()).then(|| spelling(sandbox))),
            ("--runner", (runner != RunnerKind::default()).then(|| spelling(runner))),
        ];
        typed(values, untrusted.then_some("--untrusted"))
    }
}

impl Output {
    pub fn destination(self, prints_runs: bool) -> Destination {
        Destination { format: self.format, page: self.html, prints_runs }
    }
}
