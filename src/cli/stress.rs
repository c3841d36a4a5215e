//! `judge stress`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::json;

use super::completions::targets_completer;
use super::flags::{Judging, PlainFormat, Running, one_problem};
use crate::cancel::Cancel;
use crate::config::values::Time;
use crate::files::{self, shown};
use crate::formats::programs;
use crate::grade::Referee;
use crate::model::results::SCHEMA;
use crate::model::{Problem, Solution};
use crate::report::console::{self, Console};
use crate::report::doc::Doc;
use crate::report::{json, setting};
use crate::text::{did_you_mean, shell_word};
use crate::workflow::prepare::solution_matches;
use crate::workflow::stress::{self, Finding, Plan};

const DEFAULT_DURATION: Duration = Duration::from_secs(10);

#[derive(Clone, clap::Args)]
pub struct Args {
    /// A problem, a source file, or both [default: the problem you are in]
    #[arg(value_name = "TARGET", add = targets_completer())]
    targets: Vec<String>,
    /// The solutions to try [default: those that should pass, but not the reference]
    #[arg(short, long, value_name = "GLOB")]
    solution: Vec<String>,
    /// The trusted solution [default: the problem's reference]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Called as `generator SEED SIZE` [default: the problem's generator]
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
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

fn chosen<'a>(args: &Args, problem: &'a Problem) -> Result<Vec<&'a Solution>> {
    let mut solutions: Vec<_> = problem
        .solutions
        .iter()
        .filter(|s| !s.only_for_timing && s.skip.is_none() && solution_matches(&args.solution, problem, s))
        .collect();
    if solutions.is_empty() {
        let advice = args.solution.first().map(|pattern| {
            did_you_mean(pattern, problem.solutions.iter().map(|s| files::stem(&s.source.path)))
        });
        bail!("no solution of {} matches{}", problem.id, advice.unwrap_or_default());
    }
    // Agreeing with itself proves nothing; a checker, an interactor or a clock can still fault it.
    let has_other_judge = args.slowest || !problem.task.yields_answer() || !problem.checkers.is_empty();
    if !has_other_judge
        || args.solution.is_empty() && solutions.len() > 1 && !args.slowest && problem.task.yields_answer()
    {
        solutions.retain(|solution| !problem.is_reference(solution));
    }
    if args.solution.is_empty() && solutions.iter().any(|solution| solution.expectation.is_accepted()) {
        solutions.retain(|solution| solution.expectation.is_accepted());
    }
    if solutions.is_empty() {
        bail!(
            "the only solution is the reference, which is never stressed against itself; use -s or --against"
        );
    }
    Ok(solutions)
}

pub fn main(args: &Args) -> Result<u8> {
    let console = Console::new(false);
    // -s may name a file that is not among the problem's solutions.
    let (paths, patterns): (Vec<_>, Vec<_>) =
        args.solution.iter().cloned().partition(|word| std::path::Path::new(word).is_file());
    let (words, args) = ([&args.targets[..], &paths].concat(), &Args { solution: patterns, ..args.clone() });
    let session = args.running.session(&words, Cancel::default(), &console)?;
    let mut problem = one_problem(session.targets(&words, false)?)?;
    args.judging.rules().impose_on(&mut problem);
    problem.solutions.iter_mut().for_each(|solution| {
        solution.source.language = args.judging.lang.clone().or(solution.source.language.take())
    });
    if let Some(file) = &args.against {
        let own = problem.solutions.iter().find(|solution| {
            !file.exists() && solution_matches(&[file.display().to_string()], &problem, solution)
        });
        problem.authoring.reference = Some(own.map_or_else(
            || existing(file).map(|path| programs::solution(&path, &problem.folder)),
            |own| Ok(own.source.clone()),
        )?);
    }
    let generator = args
        .generator
        .as_ref()
        .map(|file| existing(file).map(|path| programs::tool(&path, &problem.folder)))
        .transpose()?;
    let find_test = |name: &String| {
        let is_it = |test: &&crate::model::Test| {
            test.name == *name || files::absolute(name.as_ref()).ok() == test.input
        };
        problem.tests.iter().find(is_it).with_context(|| {
            format!(
                "there is no test `{name}`{}",
                did_you_mean(name, problem.tests.iter().map(|test| test.name.as_str()))
            )
        })
    };
    let from = args.from.as_ref().map(find_test).transpose()?;
    let plan = Plan {
        solutions: chosen(args, &problem)?,
        reference: problem.authoring.reference.clone(),
        generator: generator.or(problem.authoring.generator.clone()),
        iterations: args.iterations,
        duration: args.duration.map(|time| time.0).or(args.iterations.is_none().then_some(DEFAULT_DURATION)),
        seed: args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000)),
        from,
        slowest: args.slowest,
        model: from.cloned().unwrap_or_else(|| problem.blank_test()),
    };
    let referee = session.pool.with_worker(|worker| Referee::new(&session, &problem, worker))?;
    let outcome = stress::run(&referee, &plan, &|event| console.handle(event))?;
    console.hide_status();

    let command =
        outcome.finding.as_ref().map(|finding| reproduction(args, &problem, finding)).unwrap_or_default();
    let failed = outcome.finding.as_ref().is_some_and(|finding| finding.result.verdict.is_failure());
    if args.format == PlainFormat::Json {
        let found = outcome.finding.as_ref().map(|found| {
            let files: Vec<_> = found.saved.iter().map(|path| shown(path)).collect();
            json!({"solution": found.solution, "origin": found.origin, "test": found.result, "files": files, "command": command})
        });
        console.print_bytes(&json(&json!({"schema": SCHEMA, "ok": !failed, "problem": problem.id, "seed": plan.seed, "cases": outcome.cases, "found": found}))?);
    } else {
        let mut doc = Doc::default();
        setting::stress(&mut doc, &outcome, plan.seed, &command, console::screen());
        console.print(&doc);
    }
    console.finish().map(|()| u8::from(failed))
}

fn existing(file: &std::path::Path) -> Result<PathBuf> {
    files::real(file).and_then(|_| files::absolute(file))
}

fn reproduction(args: &Args, problem: &Problem, finding: &Finding) -> String {
    let mut words: Vec<_> =
        ["judge", "run"].map(String::from).into_iter().chain(args.targets.iter().cloned()).collect();
    let path = problem
        .solutions
        .iter()
        .find(|solution| solution.label == finding.solution)
        .map(|solution| shown(&solution.source.path));
    let is_named = |word: &String| {
        std::path::Path::new(word).is_file()
            && Some(shown(&files::absolute(word.as_ref()).unwrap_or_default())) == path
    };
    if args.targets.is_empty() {
        words.push(problem.id.clone());
    }
    words.extend(path.clone().filter(|_| !args.targets.iter().any(is_named)));
    match &finding.test_name {
        Some(name) => words.extend(["-t".into(), name.clone()]),
        None => words.extend(["--input".into(), shown(&finding.saved[0])]),
    }
    words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}
