//! The trials that `judge doctor` makes of a machine: whether each language works, and how steadily it times.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Deserialize;

use crate::build::{BuildError, Profile};
use crate::config::language::Language;
use crate::engine::session::Session;
use crate::exec::pool::Worker;
use crate::exec::{Attachments, Spool};
use crate::files;
use crate::model::{Limits, Source};
use crate::text::last_lines;

/// An entry of `trials.toml`.
#[derive(Deserialize)]
struct TrialProgram {
    file: String,
    text: String,
}

pub struct Installed {
    pub version: String,
    pub program: PathBuf,
    pub trial: Trial,
}

/// What came of building and running a small program, as a solution would be.
pub enum Trial {
    Passed,
    NotBuilt(String),
    NotRun(String),
    /// The language is not built in, so no program is at hand.
    Skipped,
}

/// Tries the language's compiler, or else its interpreter. If it has both, both must be installed.
pub fn toolchain(
    session: &Session,
    worker: &mut Worker,
    language: &Language,
) -> Result<Option<Installed>, BuildError> {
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

    Ok(Some(Installed {
        version: toolchain.stated_version(),
        program: toolchain.program.clone(),
        trial: trial(session, worker, language)?,
    }))
}

fn trial(session: &Session, worker: &mut Worker, language: &Language) -> Result<Trial> {
    let programs: BTreeMap<String, TrialProgram> =
        toml::from_str(include_str!("scaffold/templates/trials.toml"))?;
    let Some(TrialProgram { file, text }) = programs.get(&language.name) else {
        return Ok(Trial::Skipped);
    };
    // The source goes into a new folder, so that no earlier build stands in for the compiler.
    let folder = session.cache().temp_folder()?;
    let path = folder.path().join(file);
    files::replace(&path, text.as_bytes())?;
    let source = Source {
        path,
        language: Some(language.name.clone()),
        home: folder.path().into(),
        ..Source::default()
    };
    let program = match session.builder.build(&mut worker.tools, &source, Profile::Fast) {
        Ok(program) => program,
        Err(error) => return Ok(Trial::NotBuilt(error.message())),
    };

    let limits = Limits { time: Duration::from_secs(20), ..Limits::default() };
    let (stdin, stdout) = (Spool::empty()?, Spool::empty()?);
    let attached = Attachments { stdin: &stdin, stdout: &stdout, cancel: session.cancel(), pid: None };
    let outcome = match worker.solution.run_to_end(program.spec(&[], limits.enforced(true)), &attached) {
        Ok(outcome) => outcome,
        Err(error) => return Ok(Trial::NotRun(format!("{error:#}"))),
    };

    let printed = stdout.head(4096)?;
    if outcome.succeeded() && printed.trim_ascii() == b"ready" {
        return Ok(Trial::Passed);
    }
    Ok(Trial::NotRun(last_lines(&[printed, outcome.stderr].concat(), 4)))
}

/// Measures how much slower the slow repeats of one computation are than the quick ones.
pub fn timing_spread() -> f64 {
    let mut times = Vec::new();
    // A slow machine gets fewer repeats.
    while times.len() < 10 || (times.len() < 40 && times.iter().sum::<f64>() < 0.5) {
        let started = Instant::now();
        let mut mixed = 1u64;
        for step in 0..3_000_000 {
            mixed = black_box(mixed.wrapping_mul(31).wrapping_add(step));
        }
        times.push(started.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    let outliers = times.len() / 10;
    times[times.len() - 1 - outliers] / times[outliers] - 1.0
}
