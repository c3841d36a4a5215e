//! `judge init` and `judge new`.

use std::path::PathBuf;

use anyhow::Result;

use crate::commands::start;
use crate::config::values::{ErrorBound, Size, Time};
use crate::model::task::Role;
use crate::report::{ExitStatus, present};
use crate::scaffold::NewRequest;

#[derive(clap::Args)]
pub struct InitArgs {
    /// The folder
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Also write the bundled problems and solutions
    #[arg(long)]
    examples: bool,
}

#[derive(clap::Args)]
pub struct Args {
    /// The problem's id, such as sum or abc300/a; or the folder of one that is to gain a program. Outside a workspace, a name such as a or a.cpp
    id: String,
    /// Store this as the statement, whose samples and limits are then used: a saved page, Markdown or text; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with = "output_only")]
    from: Option<PathBuf>,
    /// The language of what is written [default: `language` in judge.toml, else the first installed of rust, cpp and python]
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Store this time limit, which beats the statement's
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Time>,
    /// Store this memory limit, which beats the statement's
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// Store this absolute or relative error, which beats the statement's
    #[arg(long, value_name = "ERROR", allow_hyphen_values = true)]
    tolerance: Option<ErrorBound>,
    /// Add an input.spec, which serves as generator and validator, and for --full-size
    #[arg(long)]
    spec: bool,
    /// Add a generator, for inputs that a spec cannot make
    #[arg(long)]
    generator: bool,
    /// Add a validator, for conditions that a spec cannot say
    #[arg(long)]
    validator: bool,
    /// Add a checker, for problems with many right answers
    #[arg(long)]
    checker: bool,
    /// Add an interactor
    #[arg(long)]
    interactor: bool,
    /// Add a grader in one language, which makes solutions functions
    #[arg(long)]
    grader: bool,
    /// Add a manager, which talks to one or more processes of a solution
    #[arg(long, conflicts_with = "interactor")]
    manager: bool,
    /// Start a task whose solutions are folders of outputs
    #[arg(long, conflicts_with_all = ["interactor", "manager", "grader"])]
    output_only: bool,
}

pub fn init(args: InitArgs) -> Result<ExitStatus> {
    present::plain(|_| start::workspace(&args.folder, args.examples))
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let tools = [
        (Role::Generator, args.generator),
        (Role::Validator, args.validator),
        (Role::Checker, args.checker),
        (Role::Interactor, args.interactor),
        (Role::Manager, args.manager),
    ];
    let tools = tools.into_iter().filter_map(|(role, wanted)| wanted.then_some(role)).collect();
    let settings = [
        ("time_limit", args.time_limit.map(|time| time.to_string().into())),
        ("memory_limit", args.memory_limit.map(|size| size.to_string().into())),
        ("tolerance", args.tolerance.map(|bound| bound.0.into())),
    ];
    let settings = settings.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
    let Args { id, lang: language, from, spec, grader, output_only, .. } = args;
    let request = NewRequest { id, language, from, settings, spec, tools, grader, output_only };
    present::plain(|events| start::problem(&request, events))
}
