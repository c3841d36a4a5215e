//! `judge gen`.

use anyhow::{Result, bail};

use super::completions::targets_completer;
use super::flags::Running;
use crate::cancel::Cancel;
use crate::files::shown;
use crate::grade::Referee;
use crate::model::Problem;
use crate::model::results::ProblemError;
use crate::report::console::Console;
use crate::report::doc::{BAD, BOLD, DIM, Doc, GOOD};
use crate::session::Session;
use crate::text::counted;
use crate::workflow::generate;
use crate::workflow::prepare::matches;

#[derive(clap::Args)]
pub struct Args {
    /// Problem ids or folders [default: the problem you are in, else all]
    #[arg(value_name = "ID", add = targets_completer())]
    targets: Vec<String>,
    /// Only these tests; a bare word also matches a group
    #[arg(short, long, value_name = "GLOB")]
    test: Vec<String>,
    #[command(flatten)]
    running: Running,
}

pub fn main(args: &Args) -> Result<u8> {
    let console = Console::new(false);
    let session = args.running.session(&args.targets, Cancel::default(), &console)?;
    let mut targets = session.targets(&args.targets, true)?;
    targets.problems.retain(|problem| {
        !problem.tests_folder().is_none()
            && problem.tests.iter().any(|test| test.recipe.is_some() && matches(&args.test, &test.name))
    });
    if targets.problems.is_empty() && targets.errors.is_empty() {
        bail!("there is nothing to generate; list tests under [generate] in problem.toml");
    }
    let mut status = 0;
    for problem in &targets.problems {
        match generate_for(args, &session, problem, &console) {
            Ok(refused) => status = status.max(u8::from(refused)),
            Err(error) => targets.errors.push(ProblemError::new(&problem.id, error)),
        }
        session.cancel().check()?;
    }
    console.hide_status();
    targets.errors.iter().for_each(|error| console.error(error));
    console.finish().map(|()| if targets.errors.is_empty() { status } else { super::TROUBLE })
}

/// Says whether any test was refused.
fn generate_for(args: &Args, session: &Session, problem: &Problem, console: &Console) -> Result<bool> {
    let referee = session.pool.with_worker(|worker| Referee::new(session, problem, worker))?;
    let generated = generate::write_out(&referee, |test| matches(&args.test, &test.name), &|event| {
        console.handle(event)
    })?;
    let mut doc = Doc::default();
    doc.add(BOLD, &problem.id)
        .spaces(2)
        .add(GOOD, format!("{} written", counted(generated.written.len(), "test")));
    doc.add(DIM, format!(", {} unchanged", generated.unchanged)).end();
    for (test, reason) in &generated.refused {
        doc.labelled(2, BAD.bold(), &format!("{test} is not written:"), reason);
    }
    console.print(&doc);
    generated.orphans.iter().for_each(|path| {
        console.warn(&format!(
            "{} is no longer under [generate]; delete it, or keep it as your own",
            shown(path)
        ))
    });
    Ok(!generated.refused.is_empty())
}
