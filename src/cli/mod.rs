//! The command line: arguments, and the request that each command makes of them.
//!
//! Each command that takes arguments has a file with its `Args` and a `main`, which hands the request to
//! `commands` and the result to `report::present`. The flags that several share are in `flags`.

mod accept;
mod add;
mod bundle;
mod completions;
mod debug;
mod export;
mod flags;
mod generate;
mod grade;
mod harden;
mod help;
mod history;
mod list;
mod listen;
mod man;
mod merge;
mod new;
mod run;
mod show;
mod spec;
mod stress;
mod suggestions;
mod time;
mod verify;

use anyhow::{Result, bail};
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::cache::Cache;
use crate::commands::{clean, doctor};
use crate::engine::task::{replay, tester};
use crate::report::{ExitStatus, present};
use crate::{cancel, exec, files};

/// A local judge for competitive programming
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    max_term_width = 100,
    after_help = "\
Example:
  judge init --examples && judge run q58

Exit status: 0 passed, 1 failed, 2 could not judge, 130 interrupted"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Only the arguments of the chosen command are built.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Judge solutions
    #[command(
        after_help = "Examples:\n  judge run q58\n  judge run q58 -s profile -t book\n  judge run a.cpp --watch\n  judge run a.cpp --full-size"
    )]
    Run(run::Args),
    /// List the problems, with their limits and solutions
    #[command(after_help = "Example:\n  judge list")]
    List(list::Args),
    /// Show a problem's statement, limits and samples
    #[command(after_help = "Examples:\n  judge show q58\n  judge show q58 boj1248 --html round.html")]
    Show(show::Args),
    /// Make a folder a workspace
    #[command(after_help = "Example:\n  judge init --examples")]
    Init(new::InitArgs),
    /// Start a problem, or add a program to one
    #[command(
        after_help = "Examples:\n  judge new a --from page.html\n  judge new abc300/a --lang cpp\n  judge new sum --spec\n  judge new ioi/a --grader --lang cpp"
    )]
    New(new::Args),
    /// Add a test to a problem
    #[command(
        after_help = "Examples:\n  echo 3 4 | judge add q58\n  judge add sum big --input big.txt --answer big.ans"
    )]
    Add(add::Args),
    /// Keep a solution's output as one more right answer to a test
    #[command(after_help = "Example:\n  judge accept a.cpp -t 2")]
    Accept(accept::Args),
    /// Open a debugger on a solution, with a test on its stdin
    #[command(after_help = "Examples:\n  judge debug a.rs\n  judge debug a.cpp -t 2")]
    Debug(debug::Args),
    /// Make one file to submit, and judge it first
    #[command(
        after_help = "Examples:\n  judge bundle a.rs -o _submit.rs\n  judge bundle a.cpp --site codeforces --copy"
    )]
    Bundle(bundle::Args),
    /// Propose a time limit, or predict how time grows with the input
    #[command(
        after_help = "Examples:\n  judge time q58 --write\n  judge time a.rs --growth 200000 --generator gen.py"
    )]
    Time(time::Args),
    /// List and compare the stored runs of an optimisation problem
    #[command(
        after_help = "Examples:\n  judge history tour\n  judge history tour --compare 1 2\n  judge history tour --source 1 > old.rs"
    )]
    History(history::Args),
    /// Search for an input on which a solution fails, and shrink it
    #[command(after_help = "Example:\n  judge stress semi-magic -s skip_unsorted")]
    Stress(stress::Args),
    /// Check a problem's input.spec, draft one from its statement, or print an input that is made from it
    #[command(
        after_help = "Examples:\n  judge spec semi-magic\n  judge spec semi-magic --example 3\n  judge spec tour --example full --shape sorted"
    )]
    Spec(spec::Args),
    /// Write the tests listed under [generate]
    #[command(after_help = "Example:\n  judge gen boj1248")]
    Gen(generate::Args),
    /// Check that problems are sound
    #[command(after_help = "Example:\n  judge verify q58")]
    Verify(verify::Args),
    /// Find wrong programs that pass, and the tests that catch them
    #[command(
        after_help = "Examples:\n  judge harden semi-magic\n  judge harden contest/hello --write --duration 2m"
    )]
    Harden(harden::Args),
    /// Write a problem as an ICPC package, for a contest system
    #[command(
        after_help = "Examples:\n  judge export q58 -o q58.zip\n  judge export q58 -o q58 --spec 2025-09"
    )]
    Export(export::Args),
    /// Receive problems from the Competitive Companion browser extension
    #[command(after_help = "Example:\n  judge listen --lang cpp")]
    Listen(listen::Args),
    /// Grade a class into a gradebook and feedback for each student
    #[command(
        after_help = "Examples:\n  judge grade moodle.zip --out marks --roster class.csv\n  judge grade hand-ins --out marks --problem sum"
    )]
    Grade(grade::Args),
    /// Join the JSON results of shards into one report
    #[command(
        after_help = "Examples:\n  judge merge shard-*.json --format csv\n  judge merge marks/report.json --out marks"
    )]
    Merge(merge::Args),
    /// Check toolchains, isolation and timing noise
    #[command(after_help = "Example:\n  judge doctor")]
    Doctor(flags::Running),
    /// Empty the cache
    #[command(after_help = "Example:\n  judge clean")]
    Clean,
    /// Print a shell's completion script
    #[command(after_help = "Example, for ~/.bashrc:\n  source <(judge completions bash)")]
    Completions(completions::Args),
    /// Print the manual page
    #[command(after_help = "Example:\n  judge man > ~/.local/share/man/man1/judge.1")]
    Man,
}

fn dispatch(command: Command) -> Result<ExitStatus> {
    match command {
        Command::Run(args) => run::main(args),
        Command::List(args) => list::main(args),
        Command::Show(args) => show::main(args),
        Command::Init(args) => new::init(args),
        Command::New(args) => new::main(args),
        Command::Add(args) => add::main(args),
        Command::Accept(args) => accept::main(args),
        Command::Debug(args) => debug::main(args),
        Command::Bundle(args) => bundle::main(args),
        Command::Time(args) => time::main(args),
        Command::History(args) => history::main(args),
        Command::Stress(args) => stress::main(args),
        Command::Spec(args) => spec::main(args),
        Command::Gen(args) => generate::main(args),
        Command::Verify(args) => verify::main(args),
        Command::Harden(args) => harden::main(args),
        Command::Export(args) => export::main(args),
        Command::Listen(args) => listen::main(args),
        Command::Grade(args) => grade::main(args),
        Command::Merge(args) => merge::main(args),
        Command::Doctor(running) => present::plain(|events| doctor::run(&running.options(), events)),
        Command::Clean => present::plain(|_| clean::run()),
        Command::Completions(args) => completions::main(args),
        Command::Man => man::main(Cli::command()),
    }
}

fn parse() -> Result<Command> {
    let error =
        match help::grouped(Cli::command()).try_get_matches().and_then(|found| Cli::from_arg_matches(&found))
        {
            Ok(cli) => return Ok(cli.command),
            Err(error) => error,
        };
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    if let Some(word) = args.iter().find(|word| word.to_str().is_none()) {
        bail!("the name {} is not UTF-8; rename it", word.display());
    }
    if error.kind() == ErrorKind::InvalidSubcommand
        && let Some(meant) = suggestions::meant_command(&args)
    {
        bail!("there is no command `{}`; did you mean `{meant}`?", args[0].to_string_lossy());
    }
    exec::wind_down();
    if error.kind() == ErrorKind::DisplayHelp
        && let Some(mut command) = args.first().and_then(|name| help::compact(Cli::command(), name.to_str()?))
    {
        // A reader such as `head` may have left, which is no error.
        _ = command.print_help();
        std::process::exit(0);
    }
    error.exit()
}

/// Whether the command is `judge run`, which is known long before the arguments are parsed.
pub fn is_run() -> bool {
    std::env::args_os().nth(1).is_some_and(|word| word == "run")
}

pub fn main() -> ExitStatus {
    replay::serve_if_replaying();
    tester::serve_if_copy();
    completions::answer_shell(Cli::command);
    if let Ok(cache) = Cache::location() {
        files::tidy_up(&cache);
    }
    match crate::report::log::start().and_then(|()| parse()).and_then(dispatch) {
        _ if cancel::interrupted() => ExitStatus::Interrupted,
        Ok(status) => status,
        Err(error) => present::error(&error),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_is_in_one_group_and_has_an_example_that_parses() {
        let cli = super::Cli::command();
        cli.clone().debug_assert();
        let listing = super::help::grouped(cli.clone()).render_help().to_string();
        for command in cli.get_subcommands() {
            assert_eq!(listing.matches(&format!("\n  {} ", command.get_name())).count(), 1);
            let help = command.get_after_help().unwrap().to_string();
            let examples: Vec<_> =
                help.lines().filter_map(|line| line.find("judge ").map(|at| &line[at..])).collect();
            assert!(!examples.is_empty(), "{}", command.get_name());
            for example in examples {
                let words = example.split(['>', ')']).next().unwrap().split_whitespace();
                assert!(cli.clone().try_get_matches_from(words).is_ok(), "{example}");
            }
        }
    }
}
