//! `judge doctor`: what this machine has, and how steadily it times.

use std::hint::black_box;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;

use crate::build::BuildError;
use crate::config::language::Language;
use crate::engine::session::{Session, SessionOptions, default_jobs};
use crate::exec::{capture, reservation_ceiling, stack_ceiling};
use crate::model::events::Events;
use crate::{files, walk};

pub struct Checkup {
    /// By language. A language with none needs no toolchain.
    pub toolchains: Vec<(String, Result<Option<Installed>, BuildError>)>,
    /// The isolation in use, or the reason why there is none.
    pub isolation: Result<String, String>,
    pub stack_ceiling: Option<u64>,
    pub reservation_ceiling: Option<u64>,
    pub jobs: usize,
    pub cores: usize,
    /// By what share repeats of the same work differ.
    pub timing_spread: f64,
    pub workspace: Option<PathBuf>,
    pub settings_files: Vec<PathBuf>,
    pub cache: PathBuf,
    pub cache_size: u64,
    pub cache_limit: u64,
}

pub struct Installed {
    pub version: String,
    pub program: PathBuf,
}

pub fn run(options: &SessionOptions, events: &Events) -> Result<Checkup> {
    let session = Session::open(&[], options, events)?;
    let settings = session.settings();
    let languages: Vec<_> = settings.languages.all().collect();
    Ok(Checkup {
        toolchains: session
            .pool
            .map(&languages, |_, language| (language.name.clone(), toolchain(&session, language))),
        isolation: options.runner.isolation(),
        stack_ceiling: stack_ceiling(),
        reservation_ceiling: reservation_ceiling(),
        jobs: session.pool.jobs,
        cores: default_jobs(),
        timing_spread: timing_spread(),
        workspace: settings.workspace.as_ref().map(|workspace| workspace.root.clone()),
        settings_files: settings.files.clone(),
        cache: session.cache().root().into(),
        cache_size: walk::size(session.cache().root()),
        cache_limit: settings.cache_limit,
    })
}

/// The compiler, or else the interpreter. Both must be there.
fn toolchain(session: &Session, language: &Language) -> Result<Option<Installed>, BuildError> {
    let here = files::absolute(".".as_ref())?;
    let mut found = Vec::new();
    for command in [&language.compile, &language.run] {
        if let Some(name) = command.first()
            && !name.starts_with('{')
        {
            found.push(session.builder.toolchain(name, &here)?);
        }
    }
    let Some(toolchain) = found.first() else { return Ok(None) };

    let flag = match toolchain.name() {
        "go" => "version",
        "kotlinc" => "-version",
        _ => "--version",
    };
    let said = capture(Command::new(&toolchain.program).arg(flag)).unwrap_or_default();
    let version = said.lines().find(|line| !line.contains("warning")).unwrap_or_default();
    Ok(Some(Installed {
        version: version.trim_start_matches("info: ").into(),
        program: toolchain.program.clone(),
    }))
}

/// How much slower the slow repeats of one computation are than the quick ones.
fn timing_spread() -> f64 {
    let mut times = Vec::new();
    for _ in 0..40 {
        let started = Instant::now();
        let mut mixed = 1u64;
        for step in 0..3_000_000 {
            mixed = black_box(mixed.wrapping_mul(31).wrapping_add(step));
        }
        times.push(started.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    times[35] / times[4] - 1.0
}
