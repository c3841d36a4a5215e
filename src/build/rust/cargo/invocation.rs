//! Runs cargo, and caches what it made.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::confinement::{ConfinedPackage, Confinement, with_advice};
use super::fetch::{Fetcher, deadline, find_cargo, manifest_flag};
use super::hand_in;
use super::stand_in::StandIn;
use super::stderr::{failure, has_begun_compiling};
use super::unlisted::{config_files, read_by_build_scripts, variables_read};
use crate::build::compiler::compiler_spec;
use crate::build::reuse::inputs::{CachedBuild, Inputs, file_clock, prerequisites};
use crate::build::reuse::recipe::Recipe;
use crate::build::{BuildError, Builder, Profile, Toolchain};
use crate::cache::{Key, content_hash};
use crate::exec::pool::Slot;
use crate::exec::{RunOutcome, RunSpec};
use crate::files::{self, OnPath};
use crate::model::Source;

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
/// This part of the work folder is the Cargo home of a confined build.
const HOME_FOLDER: &str = "home";
/// This file in the work folder holds cargo's stderr from its last success.
pub const LOG_FILE: &str = "log";
/// This file in the work folder holds the [`SeenInputs`].
const SEEN_FILE: &str = "seen.json";

/// What cargo is to build.
pub struct CargoInvocation<'a> {
    pub builder: &'a Builder,
    /// This is the program that the build is for.
    pub source: &'a Source,
    pub package: &'a Path,
    /// The package is someone else's, and gives nothing but its source.
    pub is_hand_in: bool,
    /// This folder holds cargo's state between builds.
    pub work: &'a Path,
    pub rustc: &'a Arc<Toolchain>,
    pub subcommand: &'a str,
    /// These are the arguments that choose among versions of crates, which fetching gets too.
    pub resolving: &'a [&'a str],
    pub args: &'a [&'a str],
    pub variables: &'a [(String, String)],
    pub profile: Profile,
}

/// One of cargo's JSON messages.
#[derive(Deserialize)]
pub struct CargoMessage {
    pub executable: Option<PathBuf>,
    /// These are the files that cargo made of one crate.
    #[serde(default)]
    pub filenames: Vec<PathBuf>,
}

/// The hash of each input when cargo last saw it.
#[derive(Default, Serialize, Deserialize)]
struct SeenInputs(BTreeMap<PathBuf, String>);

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

/// One run of cargo.
struct CargoRun {
    outcome: RunOutcome,
    stdout: Vec<u8>,
}

impl CargoRun {
    /// Whether cargo failed by itself, with a log that `fits`.
    fn failed_with(&self, fits: impl Fn(&str) -> bool) -> bool {
        let has_failed = !self.outcome.succeeded() && self.outcome.stopped.is_none();
        has_failed && fits(&String::from_utf8_lossy(&self.outcome.stderr))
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
        let cache = &self.builder.cache;
        let finished = cache.temp_folder()?;
        let started = file_clock(finished.path());

        let seen = self.prepare_target()?;
        let mut stand_in =
            self.is_hand_in.then(|| hand_in::copy(self.builder, self.source, self.package)).transpose()?;
        let messages = self.run(slot, &mut stand_in)?;
        let dependency_file = collect(&messages, finished.path())?;

        let mut sources = prerequisites(&files::read_text(&dependency_file).unwrap_or_default());
        if let Some(stand_in) = &stand_in {
            if self.is_hand_in {
                // Its build script can name any file, and a report quotes the lines of a program's sources.
                sources.retain(|path| files::real(path).is_ok_and(|real| real.starts_with(stand_in.path())));
            }
            sources = sources.iter().map(|path| stand_in.real_path(path)).collect();
        }
        let all_inputs_known = !sources.is_empty() && sources.iter().all(|path| path.is_file());
        // Cargo dates its products back to their start, and so notices a source that was saved meanwhile.
        let is_misled = slot.skips_dates() && sources.iter().any(|path| date(path) >= Some(started));
        let mut own = config_files(&sources);
        own.extend(sources);
        own.retain(|path| !path.starts_with(cache.root()));
        own.extend(read_by_build_scripts(&own));
        self.record_seen(seen, &own)?;

        let inputs = Inputs { own, variables: variables_read(&self.target()), ..Inputs::default() };
        if is_misled {
            files::remove(&self.target()).on("remove", &self.target())?;
        }
        Ok(inputs.publish(cache, recipe, finished.path(), started, all_inputs_known)?)
    }

    fn target(&self) -> PathBuf {
        self.work.join(TARGET_FOLDER)
    }

    /// Cargo goes by dates, and would miss a file that was replaced by an older one. Then its state is dropped.
    fn prepare_target(&self) -> Result<SeenInputs> {
        let (target, seen_file) = (self.target(), self.work.join(SEEN_FILE));
        let json = fs::read(&seen_file).unwrap_or_default();
        let mut seen: SeenInputs = serde_json::from_slice(&json).unwrap_or_default();

        let was_replaced_by_older = |(path, hash): (&PathBuf, &String)| {
            date(path).is_some()
                && date(path) <= date(&seen_file)
                && content_hash(path).unwrap_or_default() != *hash
        };
        if seen.0.iter().any(was_replaced_by_older) {
            log::debug!("Cargo's state is dropped, as a file was replaced by an older one.");
            files::remove(&target).on("remove", &target)?;
            files::remove(&seen_file).on("remove", &seen_file)?;
            seen = SeenInputs::default();
        }

        files::make_folder(&target)?;
        Ok(seen)
    }

    fn record_seen(&self, mut seen: SeenInputs, inputs: &[PathBuf]) -> Result<()> {
        for path in inputs {
            seen.0.insert(path.clone(), content_hash(path).unwrap_or_default());
        }
        files::replace(&self.work.join(SEEN_FILE), &serde_json::to_vec(&seen)?[..])
    }

    /// A confined cargo has no network and cannot write Cargo.lock. Most builds need neither, so the crates
    /// are fetched only once it has asked for them.
    fn run(&self, slot: &mut Slot, stand_in: &mut Option<StandIn>) -> Result<Vec<CargoMessage>, BuildError> {
        let confine = |slot: &Slot, stand_in: &Option<StandIn>| {
            let package = stand_in.as_ref().filter(|_| self.is_hand_in).map_or(self.package, StandIn::path);
            let confined = ConfinedPackage { source: self.source, package, is_hand_in: self.is_hand_in };
            let home = self.work.join(HOME_FOLDER);
            slot.is_confined()
                .then(|| Confinement::new(self.builder, self.rustc, confined, &home))
                .transpose()
        };
        let confinement = confine(slot, stand_in)?;
        let mut attempt = self.attempt(slot, stand_in, &confinement)?;
        if stand_in.is_none() && attempt.failed_with(StandIn::is_stray_in) {
            *stand_in = Some(StandIn::link(&self.builder.cache, self.package)?);
            attempt = self.attempt(slot, stand_in, &confinement)?;
        }
        if slot.is_confined() && attempt.failed_with(|log| !has_begun_compiling(log)) {
            let fetcher = Fetcher::new(self.builder, self.rustc, (!self.is_hand_in).then_some(self.package))?;
            let fetched =
                fetcher.fetch(slot, stand_in.as_ref().map_or(self.package, StandIn::path), self.resolving);
            fetched.map_err(|error| self.with_real_paths(error, stand_in))?;
            // There may be new files to read by now.
            let confinement = confine(slot, stand_in)?;
            attempt = self.attempt(slot, stand_in, &confinement)?;
        }

        let CargoRun { outcome, stdout } = attempt;
        if !outcome.succeeded() {
            let error =
                self.with_real_paths(failure(&outcome, self.package, deadline(self.builder)), stand_in);
            return Err(if slot.is_confined() { with_advice(error, self.is_hand_in) } else { error });
        }
        files::replace(&self.work.join(LOG_FILE), &outcome.stderr[..])?;
        Ok(self.messages(&stdout))
    }

    fn with_real_paths(&self, error: BuildError, stand_in: &Option<StandIn>) -> BuildError {
        match (error, stand_in) {
            (BuildError::Rejected(message), Some(stand_in)) => {
                BuildError::Rejected(stand_in.with_real_paths(&message))
            }
            (error, _) => error,
        }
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

    fn attempt(
        &self,
        slot: &mut Slot,
        stand_in: &Option<StandIn>,
        confinement: &Option<Confinement>,
    ) -> Result<CargoRun, BuildError> {
        let mut spec = self.spec(stand_in.as_ref().map_or(self.package, StandIn::path))?;
        if let Some(confinement) = confinement {
            confinement.apply(&mut spec);
        }
        let (outcome, stdout) = self.builder.run_compiler(slot, spec)?;
        Ok(CargoRun { outcome, stdout })
    }

    /// `package` is the folder that cargo is to take for the package.
    fn spec(&self, package: &Path) -> Result<RunSpec, BuildError> {
        let mut command =
            vec![find_cargo(self.builder, self.rustc)?.display().to_string(), self.subcommand.into()];
        command.extend(
            ["--release", "--color=never", "--message-format=json-render-diagnostics"].map(String::from),
        );
        command.push(manifest_flag(package));
        command.extend(self.resolving.iter().chain(self.args).map(|arg| arg.to_string()));

        let target = self.target();
        let mut spec = compiler_spec(command, &target, deadline(self.builder));
        spec.starts_in = Some(self.package.into());
        spec.limits.memory *= MEMORY_FACTOR;

        let as_text = |text: OsString| text.to_string_lossy().into_owned();
        spec.env.extend(config_variables().into_iter().map(|(name, value)| (as_text(name), as_text(value))));
        spec.env.extend_from_slice(self.variables);
        let paths = [
            ("CARGO_TARGET_DIR", &target),
            ("CARGO_BUILD_BUILD_DIR", &target),
            ("RUSTC", &self.rustc.program),
        ];
        spec.env.extend(paths.map(|(name, path)| (name.into(), path.display().to_string())));
        if self.profile == Profile::Debug {
            spec.env.extend(DEBUGGER_ENV.map(|(name, value)| (name.into(), value.into())));
        }
        if self.profile.has_checks() {
            spec.env.extend(CHECKED_ENV.map(|(name, value)| (name.into(), value.into())));
        }
        Ok(spec)
    }
}

fn date(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}
