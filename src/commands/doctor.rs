//! `judge doctor`: what this machine has, and how steadily it times.

use anyhow::Result;

use crate::build::BuildError;
use crate::checkup::{Installed, timing_spread, toolchain};
use crate::engine::session::{Session, SessionOptions, default_jobs};
use crate::exec::isolation::Isolation;
use crate::exec::{stack_ceiling, tight_limits};
use crate::model::events::{Activity, Events};
use crate::walk;

pub struct Checkup {
    /// The session in which the trials ran.
    pub session: Session,
    /// What was found for each language. `Ok(None)` means that the language needs no toolchain.
    pub toolchains: Vec<(String, Result<Option<Installed>, BuildError>)>,
    pub isolation: Isolation,
    pub stack_ceiling: Option<u64>,
    /// The other inherited limits that a program could meet, in words.
    pub tight_limits: Vec<String>,
    pub cores: usize,
    /// The share by which the times of repeats of the same work differ.
    pub timing_spread: f64,
    pub cache_size: u64,
}

pub fn run(options: &SessionOptions, events: &Events) -> Result<Checkup> {
    let session = Session::open(&[], options, events)?;
    let languages: Vec<_> = session.settings().languages.all().collect();
    let toolchains = session.pool.map(&languages, |worker, language| {
        events.progress(0, 0, || Activity::Building { file: language.name.clone() });
        (language.name.clone(), toolchain(&session, worker, language))
    });
    session.cancel().check()?;

    Ok(Checkup {
        toolchains,
        isolation: options.runner.isolation(),
        stack_ceiling: stack_ceiling(),
        tight_limits: tight_limits(),
        cores: default_jobs(),
        timing_spread: timing_spread(),
        cache_size: walk::size(session.cache().root()),
        session,
    })
}
