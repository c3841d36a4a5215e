//! `judge doctor`.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;

use super::flags::Running;
use crate::build::BuildError;
use crate::cancel::Cancel;
use crate::config::language::Language;
use crate::exec::{capture, reservation_ceiling, stack_ceiling};
use crate::files::{self, shown};
use crate::report::console::Console;
use crate::report::doc::{BOLD, DIM, Doc, GOOD, PLAIN, WARY};
use crate::session::{Session, default_jobs};
use crate::text::clip;
use crate::units::{GIB, show_size};

/// Above this spread between repeats of the same work, times near a limit cannot be trusted.
const NOISY: f64 = 0.1;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    running: Running,
}

/// A fact, or a shortcoming with what to do about it.
fn line(doc: &mut Doc, topic: &str, finding: Result<String, (String, &str)>) {
    let (style, mark) = if finding.is_ok() { (GOOD, "✓") } else { (WARY, "!") };
    doc.spaces(2).add(style, mark).spaces(1).padded(PLAIN, topic, 12);
    match finding {
        Ok(fact) => doc.text(fact).end(),
        Err((fact, advice)) => doc.text(fact).end().lines(&" ".repeat(16), DIM, advice),
    };
}

fn toolchain(session: &Session, language: &Language) -> Result<String, BuildError> {
    let here = files::absolute(".".as_ref())?;
    let names = [&language.compile, &language.run]
        .into_iter()
        .filter_map(|command| command.first())
        .filter(|word| !word.starts_with('{'));
    let tools = names.map(|name| session.builder.toolchain(name, &here)).collect::<Result<Vec<_>, _>>()?;
    let Some(tool) = tools.first() else { return Ok("needs no toolchain".into()) };
    let flag = match tool.name() {
        "go" => "version",
        "kotlinc" => "-version",
        _ => "--version",
    };
    let said = capture(Command::new(&tool.program).arg(flag)).unwrap_or_default();
    let version = said.lines().find(|line| !line.contains("warning")).unwrap_or_default();
    Ok(format!("{}  {}", clip(version.trim_start_matches("info: "), 36), tool.program.display()))
}

/// How much slower the slow repeats of one computation are than the quick ones.
fn timing_spread() -> f64 {
    let time = |_| {
        let started = Instant::now();
        black_box(
            (0..3_000_000u64).fold(1u64, |mixed, step| black_box(mixed.wrapping_mul(31).wrapping_add(step))),
        );
        started.elapsed().as_secs_f64()
    };
    let mut times: Vec<_> = (0..40).map(time).collect();
    times.sort_by(f64::total_cmp);
    times[35] / times[4] - 1.0
}

pub fn main(args: &Args) -> Result<u8> {
    let console = Console::new(false);
    let session = args.running.session(&[], Cancel::default(), &console)?;
    let (settings, mut doc) = (session.settings(), Doc::default());
    let languages: Vec<_> = settings.languages.all().collect();
    doc.add(BOLD, "Toolchains").end();
    for (language, found) in
        languages.iter().zip(session.pool.map(&languages, |_, language| toolchain(&session, language)))
    {
        let split = |error: &BuildError| match error {
            BuildError::Unavailable { reason, remedy } => (reason.clone(), remedy.unwrap_or_default()),
            _ => (error.message(), ""),
        };
        let (fact, advice) = found.as_ref().err().map(split).unwrap_or_default();
        line(&mut doc, &language.name, found.map_err(|_| (fact, advice)));
    }
    doc.add(BOLD, "Isolation").end();
    let advice = "Judge only code that you trust here. Isolation needs Linux 5.13 or later with landlock\namong its `lsm=` modules, and a container that allows seccomp filters.";
    line(&mut doc, "sandbox", args.running.runner.isolation().map_err(|reason| (reason, advice)));
    let ceiling = stack_ceiling()
        .filter(|&ceiling| ceiling < GIB)
        .map(|ceiling| format!("limited to {}", show_size(ceiling)));
    let advice = "Deep recursion may crash; raise the hard limit (`ulimit -Hs`).";
    line(
        &mut doc,
        "stack",
        ceiling.map_or(Ok("may grow to the memory limit".into()), |fact| Err((fact, advice))),
    );
    if let Some(ceiling) = reservation_ceiling().map(show_size) {
        let advice = "Java, Go, JavaScript and checked builds may fail; lift `ulimit -v` and `-d`.";
        line(&mut doc, "memory", Err((format!("programs may reserve only {ceiling}"), advice)));
    }
    doc.add(BOLD, "Timing").end();
    let (jobs, cores) = (session.pool.jobs, default_jobs());
    let fact = format!("{jobs} at a time, on {cores} physical cores");
    line(
        &mut doc,
        "jobs",
        if jobs <= cores { Ok(fact) } else { Err((fact, "Runs will slow each other down; lower `jobs`.")) },
    );
    let spread = timing_spread();
    let fact = format!("repeats of the same work differ by {:.0}%", spread * 100.0);
    let advice = "Close busy programs, plug in the power, and leave wide margins around limits.";
    line(&mut doc, "noise", if spread <= NOISY { Ok(fact) } else { Err((fact, advice)) });
    doc.add(BOLD, "Files").end();
    let workspace = settings.workspace.as_ref().map(|workspace| workspace.root.display().to_string());
    line(
        &mut doc,
        "workspace",
        workspace
            .ok_or(("none here".into(), "Source files and packages need none; `judge init` starts one.")),
    );
    settings.files.iter().for_each(|file| line(&mut doc, "settings", Ok(shown(file))));
    let cache = session.cache().root();
    line(
        &mut doc,
        "cache",
        Ok(format!(
            "{} of {} in {}",
            show_size(crate::walk::size(cache)),
            show_size(settings.cache_limit),
            shown(cache)
        )),
    );
    console.print(&doc);
    console.finish().map(|()| 0)
}
