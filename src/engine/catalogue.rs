//! Finding problems for a command that runs no solution, and so needs no session.

use anyhow::{Context, Result};

use super::session::{SandboxMode, Session, SessionOptions};
use crate::cache::Cache;
use crate::config::Settings;
use crate::discover::{self, Targets, Tests};
use crate::formats::Surroundings;
use crate::model::events::{Events, Subscription};

/// What a catalogue has unpacked stays in the cache for as long as the catalogue lives.
pub struct Catalogue {
    pub settings: Settings,
    pub cache: Cache,
}

impl Catalogue {
    pub fn open(settings: Settings) -> Result<Self> {
        Ok(Self { cache: Cache::open(settings.cache_limit)?, settings })
    }

    pub fn surroundings(&self) -> Surroundings<'_> {
        Surroundings { settings: &self.settings, cache: &self.cache, untrusted: false }
    }

    pub fn targets(&self, words: &[String], tests: Tests) -> Result<Targets> {
        let targets = discover::targets(self.surroundings(), words, tests)?;
        if targets.problems.iter().all(|problem| problem.test_lister.is_none()) {
            return Ok(targets);
        }
        // Whoever only looks at a package does not expect its scripts to run with their own rights.
        let options = SessionOptions { sandbox: SandboxMode::Require, ..SessionOptions::default() };
        let (events, _) = Events::channel(Subscription::default());
        let session = Session::open(words, &options, &events)
            .context("a script must list the tests first; `judge run` starts it without a sandbox too")?;
        session.targets(words, tests)
    }
}
