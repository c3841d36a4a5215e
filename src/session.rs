//! What one command shares between its parts: settings, cache, builds and workers.

use std::sync::{Mutex, RwLock};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::build::Builder;
use crate::cache::Cache;
use crate::cancel::{self, Cancel};
use crate::config::Settings;
use crate::exec::RunnerKind;
use crate::exec::pool::Pool;
use crate::formats::Surroundings;
use crate::grade::data::Cleaner;
use crate::model::results::{Event, Sink};
use crate::sync::lock;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum SandboxMode {
    /// Isolate programs, or warn once where the kernel cannot
    #[default]
    Auto,
    /// Refuse to run programs without isolation
    Require,
    /// Run programs with all of your rights
    Off,
}

#[derive(Clone, Default)]
pub struct SessionOptions {
    pub jobs: Option<usize>,
    pub sandbox: SandboxMode,
    pub runner: RunnerKind,
    pub untrusted: bool,
    pub cancel: Cancel,
}

pub struct Session {
    // Before the builder, so that its folder goes before the cache is let go.
    pub pool: Pool,
    pub builder: Builder,
    pub gate: Gate,
    pub cleaner: Cleaner,
}

/// Two threads of one core slow each other down, which would falsify times.
pub fn default_jobs() -> usize {
    match std::thread::available_parallelism().map_or(1, usize::from) {
        1 => 1,
        usable => num_cpus::get_physical().clamp(1, usable),
    }
}

impl Session {
    pub fn open(settings: Settings, options: &SessionOptions, sink: Sink) -> Result<Self> {
        let required = options.untrusted || options.sandbox == SandboxMode::Require;
        let confined = match options.sandbox {
            SandboxMode::Off if options.untrusted => {
                bail!("--untrusted needs the sandbox, so it cannot go with --sandbox off")
            }
            SandboxMode::Off => false,
            _ => match options.runner.isolation() {
                Ok(_) => true,
                Err(reason) if required => bail!("the sandbox is required, but {reason}"),
                Err(reason) => {
                    sink(Event::Warning(&format!(
                        "programs run with all of your rights: {reason}; --sandbox off silences this"
                    )));
                    false
                }
            },
        };
        cancel::catch_interrupts();
        let cache = Cache::open(settings.cache_limit)?;
        let jobs = options.jobs.or(settings.jobs).unwrap_or_else(default_jobs);
        let pool = Pool::new(options.runner, confined, jobs, cache.temp_folder()?);
        let cleaner = Cleaner::new(pool.folder());
        let builder = Builder::new(settings, cache, options.cancel.clone(), options.untrusted);
        Ok(Self { pool, builder, gate: Gate::default(), cleaner })
    }

    pub fn settings(&self) -> &Settings {
        &self.builder.settings
    }

    pub fn cache(&self) -> &Cache {
        &self.builder.cache
    }

    pub fn cancel(&self) -> &Cancel {
        &self.builder.cancel
    }

    pub fn targets(&self, words: &[String], needs_tests: bool) -> Result<crate::discover::Targets> {
        use crate::discover::Tests;
        crate::discover::targets(
            self.finder(),
            words,
            if needs_tests { Tests::Required } else { Tests::Optional },
        )
    }

    pub fn finder(&self) -> Surroundings<'_> {
        Surroundings { settings: self.settings(), cache: self.cache() }
    }
}

/// Lets tests share the machine, and lets one have it alone.
#[derive(Default)]
pub struct Gate {
    turn: RwLock<()>,
    load: Mutex<Load>,
}

/// The time that all tests together have spent running.
#[derive(Default)]
struct Load {
    running: u32,
    total: Duration,
    updated: Option<Instant>,
}

impl Gate {
    fn count(&self, change: i32) -> (Instant, Duration) {
        let (mut load, now) = (lock(&self.load), Instant::now());
        let passed = load.updated.replace(now).map_or(Duration::ZERO, |before| now - before) * load.running;
        load.total += passed;
        load.running = load.running.saturating_add_signed(change);
        (now, load.total)
    }

    /// Also says whether other tests ran for a noticeable part of the time.
    pub fn shared<R>(&self, work: impl FnOnce() -> R) -> (R, bool) {
        let _turn = self.turn.read();
        let (started, before) = self.count(1);
        let result = work();
        let (ended, after) = self.count(-1);
        (result, after - before > (ended - started).mul_f64(1.1))
    }

    pub fn alone<R>(&self, work: impl FnOnce() -> R) -> R {
        let _turn = self.turn.write();
        work()
    }
}
