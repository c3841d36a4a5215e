//! What one command shares between its parts: settings, cache, builds and workers.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, bail};
use log::debug;

use super::data::Cleaner;
use super::test_lists;
use crate::build::{Builder, Built, Profile};
use crate::cache::Cache;
use crate::cancel::{self, Cancel};
use crate::config::Settings;
use crate::config::values::Size;
use crate::discover::{self, Targets, Tests};
use crate::exec::isolation::Missing;
use crate::exec::pool::{Pool, Worker};
use crate::exec::{Gate, RunnerKind, possible_jobs};
use crate::files;
use crate::formats::Surroundings;
use crate::model::Source;
use crate::model::events::{Activity, Events};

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
    // The pool comes before the builder, so that its folder is deleted before the cache is unlocked.
    pub pool: Pool,
    pub builder: Builder,
    pub(super) gate: Gate,
    /// There are more jobs than cores, so that they wait for each other.
    pub(super) is_crowded: bool,
    pub(super) cleaner: Cleaner,
}

/// Returns the number of physical cores. Two threads of one core slow each other down, which would falsify times.
pub fn default_jobs() -> usize {
    match std::thread::available_parallelism().map_or(1, usize::from) {
        1 => 1,
        usable => num_cpus::get_physical().clamp(1, usable),
    }
}

impl SessionOptions {
    /// Whether programs are to be isolated.
    fn confines(&self, events: &Events) -> Result<bool> {
        if self.sandbox == SandboxMode::Off {
            if self.untrusted {
                bail!("--untrusted needs the sandbox, so it cannot go with --sandbox off");
            }
            debug!("Programs run without the sandbox, because of --sandbox off.");
            return Ok(false);
        }
        if cfg!(target_os = "linux") && self.runner == RunnerKind::Portable {
            let other_way = if self.untrusted { "" } else { ", or add --sandbox off" };
            bail!("the portable runner has no sandbox; leave out --runner and unset JUDGE_RUNNER{other_way}");
        }
        let isolation = self.runner.isolation();
        let is_required = self.untrusted || self.sandbox == SandboxMode::Require;
        if is_required && let Some(hole) = isolation.missing.iter().find(|missing| missing.is_hole) {
            bail!("the sandbox is required, but {}; {}", hole.cause, hole.remedy);
        }

        if isolation.means.is_empty() {
            let causes: Vec<_> = isolation.missing.iter().map(|missing| missing.cause.as_str()).collect();
            let reason = causes.join(", and ");
            events
                .warn(format!("programs run with all of your rights: {reason}; --sandbox off silences this"));
            return Ok(false);
        }
        for Missing { cause, effect, remedy, .. } in &isolation.missing {
            events.warn(format!("the sandbox is incomplete: {cause}, so {effect}; {remedy}"));
        }
        debug!("Programs run in the sandbox, which this system makes of {}.", isolation.means.join(" and "));
        Ok(true)
    }

    /// Reads the settings for these targets. Only a workspace that the user works in may widen the sandbox.
    pub fn settings(&self, targets: &[String]) -> Result<Settings> {
        // Whoever sent the code may have sent a judge.toml with it.
        let mut settings = discover::settings(if self.untrusted { &[] } else { targets })?;
        let here = files::absolute(Path::new("."))?;
        let is_own = !self.untrusted
            && settings.workspace.as_ref().is_some_and(|workspace| here.starts_with(&workspace.root));
        if !is_own && self.sandbox != SandboxMode::Off {
            settings.distrust_workspace()?;
        } else if settings.workspace.is_some() {
            debug!(
                "The workspace is trusted, since {}.",
                if is_own { "you are in it" } else { "the sandbox is off" }
            );
        }
        Ok(settings)
    }
}

/// Logs the settings that hold for the whole command, each with where it comes from.
fn log_settings(settings: &Settings, options: &SessionOptions, jobs: usize) {
    match (options.jobs, settings.jobs) {
        (Some(_), _) => debug!("jobs = {jobs}, from --jobs."),
        (None, Some(_)) => debug!("jobs = {jobs}, {}.", settings.origin_of("jobs")),
        (None, None) => debug!("jobs = {jobs}, by default: one for each physical core."),
    }
    debug!("time_factor = {}, {}.", settings.time_factor, settings.origin_of("time_factor"));
    debug!("compile_timeout = {:?}, {}.", settings.compile_timeout, settings.origin_of("compile_timeout"));
    debug!("cache_limit = {}, {}.", Size(settings.cache_limit), settings.origin_of("cache_limit"));
}

impl Session {
    pub fn open(targets: &[String], options: &SessionOptions, events: &Events) -> Result<Self> {
        let settings = options.settings(targets)?;
        let stated = options.jobs.or(settings.jobs);
        let wanted = stated.unwrap_or_else(default_jobs);
        let is_crowded = stated.is_some_and(|jobs| jobs > 1 && jobs > default_jobs());
        log_settings(&settings, options, wanted);
        let jobs = possible_jobs(wanted)?;
        if jobs < wanted {
            debug!("jobs = {jobs} after all, since `ulimit -n` has room for no more.");
        }
        let confined = options.confines(events)?;
        cancel::catch_interrupts();
        let cache = Cache::open(settings.cache_limit)?;
        let pool = Pool::new(options.runner, confined, jobs, cache.temp_folder()?);
        let cleaner = Cleaner::new(pool.folder());
        let builder = Builder::new(settings, cache, options.cancel.clone(), options.untrusted);
        Ok(Self { pool, builder, gate: Gate::default(), is_crowded, cleaner })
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

    /// Builds on any free worker. A session builds each source only once.
    pub fn build(&self, source: &Source, profile: Profile) -> Built {
        self.pool.with_worker(|worker| self.builder.build(&mut worker.tools, source, profile))
    }

    /// Does `work` for each item in parallel, and shows it as `activity`.
    pub fn work_through<T: Sync, R: Send>(
        &self,
        items: &[T],
        events: &Events,
        activity: impl Fn(&T) -> Activity + Sync,
        work: impl Fn(&mut Worker, &T) -> Result<R> + Sync,
    ) -> Vec<Result<R>> {
        let started = AtomicUsize::new(0);
        self.pool.map(items, |worker, item| {
            self.cancel().check()?;
            events.progress(started.fetch_add(1, Relaxed), items.len(), || activity(item));
            work(worker, item)
        })
    }

    pub fn targets(&self, words: &[String], tests: Tests) -> Result<Targets> {
        let untrusted = self.builder.untrusted;
        let surroundings = Surroundings { settings: self.settings(), cache: self.cache(), untrusted };
        test_lists::read_with(&self.builder, &self.pool, || discover::targets(surroundings, words, tests))
    }
}
