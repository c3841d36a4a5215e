//! Runs cargo, and caches what it made.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use serde::Deserialize;

use super::confinement::with_advice;
use super::fetch::{Fetcher, cargo_spec, deadline};
use super::seen::SeenInputs;
use super::stand_in::StandIn;
use super::stderr::{failure, has_begun_compiling};
use super::unlisted::{VariablesRead, config_files, read_by_build_scripts};
use super::{CargoInvocation, hand_in};
use crate::build::reuse::inputs::{CachedBuild, Inputs, date, prerequisites};
use crate::build::reuse::recipe::Recipe;
use crate::build::{BuildError, Profile, Toolchain};
use crate::cache::Key;
use crate::exec::RunOutcome;
use crate::exec::pool::Slot;
use crate::files::{self, OnPath};

/// Cargo runs many compilers at once.
const MEMORY_FACTOR: u64 = 16;
/// A variable whose name starts with one of these configures cargo.
const CONFIG_VARIABLES: [&str; 6] = [
    "RUSTFLAGS",
    "RUSTC_BOOTSTRAP",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_BUILD_",
    "CARGO_PROFILE_",
    "CARGO_TARGET_",
];

const CHECKED_ENV: [(&str, &str); 3] = [
    ("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", "true"),
    ("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "true"),
    ("CARGO_PROFILE_RELEASE_DEBUG", "true"),
];

const DEBUGGER_ENV: [(&str, &str); 3] = [
    ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"),
    ("CARGO_PROFILE_RELEASE_LTO", "off"),
    ("CARGO_PROFILE_RELEASE_STRIP", "none"),
];

/// This part of the work folder is all that a confined build can write. The judge follows no link in it.
pub const TARGET_FOLDER: &str = "target";
/// This file in the work folder holds cargo's stderr from its last success.
pub const LOG_FILE: &str = "log";
/// With this argument, cargo prints the compiler's diagnostics on stderr.
pub const DIAGNOSTICS_AS_TEXT: &str = "--message-format=json-render-diagnostics";

/// One of cargo's JSON messages.
#[derive(Deserialize)]
pub struct CargoMessage {
    /// This is the crate that the message is about.
    pub target: Option<CargoTarget>,
    pub message: Option<Diagnostic>,
    pub executable: Option<PathBuf>,
    /// These are the files that cargo made of one crate.
    #[serde(default)]
    pub filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
pub struct CargoTarget {
    pub name: String,
    pub src_path: PathBuf,
    kind: Vec<String>,
}

impl CargoTarget {
    pub fn is_binary(&self) -> bool {
        self.kind == ["bin"]
    }
}

#[derive(Deserialize)]
pub struct Diagnostic {
    pub rendered: Option<String>,
}

/// A run of cargo that has ended, in success or not.
pub struct CargoRun {
    pub outcome: RunOutcome,
    pub messages: Vec<CargoMessage>,
    stand_in: Option<StandIn>,
    seen: SeenInputs,
    /// A source was saved during the run, and the dates in the target folder hide that from cargo.
    is_misled: bool,
}

/// Returns the user's variables that change what cargo makes.
fn config_variables() -> BTreeMap<OsString, OsString> {
    // A compiler cache would need to write outside the sandbox.
    let is_config = |name: &str| {
        CONFIG_VARIABLES.iter().any(|start| name.starts_with(start))
            && !name.ends_with("_WRAPPER")
            && !name.ends_with("_DIR")
    };
    std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_config)).collect()
}

/// Names the compiler, the profile, and the variables that change what cargo makes.
pub fn environment_key(slot: &Slot, rustc: &Toolchain, profile: Profile) -> Key {
    let mut key = rustc.identity();
    // A build that could read more must not serve a run that allows less.
    key.add([profile as u8, u8::from(slot.is_confined())]);
    key.add_all(
        config_variables().iter().flat_map(|(name, value)| [name, value]).map(|text| text.as_encoded_bytes()),
    );
    key
}

/// Whether cargo failed by itself, with a log that `fits`.
fn failed_with(outcome: &RunOutcome, fits: impl Fn(&str) -> bool) -> bool {
    !outcome.succeeded() && outcome.stopped.is_none() && fits(&String::from_utf8_lossy(&outcome.stderr))
}

fn with_real_paths(error: BuildError, stand_in: &Option<StandIn>) -> BuildError {
    match (error, stand_in) {
        (BuildError::Rejected(message), Some(stand_in)) => {
            BuildError::Rejected(stand_in.with_real_paths(&message))
        }
        (error, _) => error,
    }
}

impl CargoInvocation<'_> {
    /// `collect` copies cargo's products into a folder, and returns the `.d` file that lists their sources.
    pub fn build(
        &self,
        slot: &mut Slot,
        recipe: &Recipe,
        collect: impl FnOnce(&[CargoMessage], &Path) -> Result<PathBuf>,
    ) -> Result<CachedBuild, BuildError> {
        Inputs::make(&self.builder.cache, recipe, |finished, started| {
            let mut run = self.run(slot)?;
            if !run.outcome.succeeded() {
                let error = failure(&run.outcome, self.package, deadline(self.builder));
                let error = with_real_paths(error, &run.stand_in);
                return Err(if slot.is_confined() { with_advice(error, self.is_hand_in) } else { error });
            }
            files::replace(&self.work.join(LOG_FILE), &run.outcome.stderr[..])?;

            let dependency_file = collect(&run.messages, finished)?;
            let inputs = self.inputs(
                slot,
                &mut run,
                &dependency_file,
                VariablesRead::in_target(&self.target()).all(),
                started,
            );
            self.conclude(run)?;
            Ok(inputs)
        })
    }

    /// Returns all that went into one product of a run that succeeded. Its `dependency_file` lists the sources.
    pub fn inputs(
        &self,
        slot: &Slot,
        run: &mut CargoRun,
        dependency_file: &Path,
        variables: Vec<String>,
        started: SystemTime,
    ) -> Inputs {
        let mut sources = prerequisites(&files::read_text(dependency_file).unwrap_or_default());
        if let Some(stand_in) = &run.stand_in {
            if self.is_hand_in {
                // Its build script can name any file, and a report quotes the lines of a program's sources.
                sources.retain(|path| files::real(path).is_ok_and(|real| real.starts_with(stand_in.path())));
            }
            sources = sources.iter().map(|path| stand_in.real_path(path)).collect();
        }
        let has_unknown = sources.is_empty() || !sources.iter().all(|path| path.is_file());
        // Cargo dates its products back to their start, and so notices a source that was saved meanwhile.
        run.is_misled |= slot.skips_dates() && sources.iter().any(|path| date(path) >= Some(started));
        let mut own = config_files(&sources);
        own.extend(sources);
        own.retain(|path| !path.starts_with(self.builder.cache.root()));
        own.extend(read_by_build_scripts(&own));
        run.seen.add(&own);
        Inputs { own, has_unknown, variables, ..Inputs::default() }
    }

    /// Leaves the work folder fit for the next run, once the products of this one have been collected.
    pub fn conclude(&self, mut run: CargoRun) -> Result<()> {
        run.seen.save()?;
        if run.is_misled {
            files::remove(&self.target()).on("remove", &self.target())?;
        }
        Ok(())
    }

    pub fn target(&self) -> PathBuf {
        self.work.join(TARGET_FOLDER)
    }

    pub fn run(&self, slot: &mut Slot) -> Result<CargoRun, BuildError> {
        let mut seen = SeenInputs::before_run(self.work, &self.target())?;
        let mut stand_in =
            self.is_hand_in.then(|| hand_in::copy(self.builder, self.source, self.package)).transpose()?;
        let ended = self.attempt_and_fetch(slot, &mut stand_in);
        seen.save()?;
        let (outcome, stdout) = ended?;
        Ok(CargoRun { outcome, messages: self.messages(&stdout), stand_in, seen, is_misled: false })
    }

    /// A confined cargo has no network and cannot write Cargo.lock. Most builds need neither, so the crates
    /// are fetched only once it has asked for them.
    fn attempt_and_fetch(
        &self,
        slot: &mut Slot,
        stand_in: &mut Option<StandIn>,
    ) -> Result<(RunOutcome, Vec<u8>), BuildError> {
        let (mut outcome, mut stdout) = self.attempt(slot, stand_in)?;
        if stand_in.is_none() && failed_with(&outcome, StandIn::is_stray_in) {
            *stand_in = Some(StandIn::link(&self.builder.cache, self.package)?);
            (outcome, stdout) = self.attempt(slot, stand_in)?;
        }
        if slot.is_confined() && failed_with(&outcome, |log| !has_begun_compiling(log)) {
            let fetcher = Fetcher::new(self.builder, self.rustc, (!self.is_hand_in).then_some(self.package))?;
            let package = stand_in.as_ref().map_or(self.package, StandIn::path);
            fetcher.fetch(slot, package, self.resolving).map_err(|error| with_real_paths(error, stand_in))?;
            (outcome, stdout) = self.attempt(slot, stand_in)?;
        }
        Ok((outcome, stdout))
    }

    /// A proc macro can print such messages too, and a build script can leave links. So only the files that
    /// really lie in the target folder count.
    fn messages(&self, stdout: &[u8]) -> Vec<CargoMessage> {
        let target = self.target();
        let is_product =
            |path: &PathBuf| files::real(path).is_ok_and(|real| real.starts_with(&target) && real.is_file());
        let lines = stdout.split(|&byte| byte == b'\n');
        let mut messages: Vec<CargoMessage> =
            lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();
        for message in &mut messages {
            message.executable.take_if(|path| !is_product(path));
            message.filenames.retain(is_product);
        }
        messages
    }

    /// Runs cargo once, and returns how it ended and its stdout. Each run is confined anew, since a fetch adds files.
    fn attempt(
        &self,
        slot: &mut Slot,
        stand_in: &Option<StandIn>,
    ) -> Result<(RunOutcome, Vec<u8>), BuildError> {
        let package = stand_in.as_ref().map_or(self.package, StandIn::path);
        let target = self.target();
        let always = [self.subcommand, "--release"];
        let mut spec = cargo_spec(self.builder, self.rustc, package, &always, &target)?;
        spec.command.extend(self.resolving.iter().chain(self.args).map(|arg| arg.to_string()));
        spec.starts_in = Some(self.package.into());
        spec.limits.memory *= MEMORY_FACTOR;

        let as_text = |text: OsString| text.to_string_lossy().into_owned();
        let of_user = config_variables().into_iter().map(|(name, value)| (as_text(name), as_text(value)));
        // These come first, so that none of them can name another compiler or target folder.
        spec.env.splice(0..0, of_user.chain(self.variables.iter().cloned()));
        spec.env.push(("CARGO_BUILD_BUILD_DIR".into(), target.display().to_string()));
        if self.profile == Profile::Debug {
            spec.env.extend(DEBUGGER_ENV.map(|(name, value)| (name.into(), value.into())));
        }
        if self.profile.has_checks() {
            spec.env.extend(CHECKED_ENV.map(|(name, value)| (name.into(), value.into())));
        }
        if slot.is_confined() {
            self.confine(&mut spec, if self.is_hand_in { package } else { self.package })?;
        }
        Ok(self.builder.run_compiler(slot, spec)?)
    }
}
