//! Running cargo, and caching what it made.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::stray::StrayPackage;
use super::unlisted::{config_files, read_by_build_scripts, variables_read};
use crate::build::compiler::{compiler_message, compiler_spec, refused_setting};
use crate::build::inputs::{CachedBuild, Inputs, file_clock, prerequisites};
use crate::build::{BuildError, Builder, Profile, Toolchain};
use crate::cache::{Key, content_hash};
use crate::exec::pool::Slot;
use crate::exec::{RunOutcome, RunSpec};
use crate::files::{self, OnPath, shown};

/// Dependencies have to be fetched and compiled too.
const DEADLINE_FACTOR: u32 = 15;
/// Cargo runs many compilers at once.
const MEMORY_FACTOR: u64 = 16;
/// How the names of the variables that configure cargo start.
const CONFIG_VARIABLES: [&str; 4] =
    ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_", "CARGO_PROFILE_"];
const PROGRESS_WORDS: [&str; 9] = [
    "Blocking ",
    "Finished ",
    "Compiling ",
    "Download",
    "Updating ",
    "Locking ",
    "Adding ",
    "Running ",
    "Fresh ",
];
const NETWORK_FAILURE_SIGNS: [&str; 3] = ["failed to download", "failed to get `", "failed to query"];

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

/// In the target folder: cargo's stderr from its last success.
pub const LOG_FILE: &str = "log";
/// In the target folder: the [`SeenInputs`].
const SEEN_FILE: &str = "seen.json";

/// What cargo is to build.
pub struct CargoInvocation<'a> {
    pub builder: &'a Builder,
    pub package: &'a Path,
    pub target: &'a Path,
    pub rustc: &'a Toolchain,
    pub subcommand: &'a str,
    pub args: &'a [&'a str],
    pub variables: &'a [(String, String)],
    pub profile: Profile,
}

/// One of cargo's JSON messages.
#[derive(Deserialize)]
pub struct CargoMessage {
    pub executable: Option<PathBuf>,
    /// What it made of one crate.
    #[serde(default)]
    pub filenames: Vec<PathBuf>,
}

/// The hash of each input when cargo last saw it.
#[derive(Default, Serialize, Deserialize)]
struct SeenInputs(BTreeMap<PathBuf, String>);

/// Names the compiler, the profile, and the variables that change what cargo makes.
pub fn environment_key(rustc: &Toolchain, profile: Profile) -> Key {
    let is_config = |name: &str| CONFIG_VARIABLES.iter().any(|start| name.starts_with(start));
    let variables: BTreeMap<_, _> =
        std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_config)).collect();

    let mut key = Key::default();
    rustc.add_identity(&mut key);
    key.add([profile as u8]);
    key.add_all(variables.iter().flat_map(|(name, value)| [name, value]).map(|text| text.as_encoded_bytes()));
    key
}

/// What is left of cargo's stderr is errors and warnings.
pub fn without_progress(log: &str) -> String {
    let is_progress = |line: &str| PROGRESS_WORDS.iter().any(|word| line.trim_start().starts_with(word));
    Vec::from_iter(log.lines().filter(|line| !is_progress(line))).join("\n")
}

pub fn tells_of_network_failure(log: &str) -> bool {
    NETWORK_FAILURE_SIGNS.iter().any(|sign| log.contains(sign))
}

impl CargoInvocation<'_> {
    /// `collect` copies cargo's products into a folder, and returns the `.d` file that lists their sources.
    pub fn build(
        &self,
        slot: &mut Slot,
        recipe: &Key,
        collect: impl FnOnce(&[CargoMessage], &Path) -> Result<PathBuf>,
    ) -> Result<CachedBuild, BuildError> {
        let cache = &self.builder.cache;
        let finished = cache.temp_folder()?;
        let started = file_clock(finished.path());

        let seen = self.prepare_target()?;
        let (messages, stray) = self.run(slot)?;
        let dependency_file = collect(&messages, finished.path())?;

        let mut sources = prerequisites(&fs::read_to_string(dependency_file).unwrap_or_default());
        if let Some(stray) = &stray {
            sources = sources.iter().map(|path| stray.real_path(path)).collect();
        }
        let all_inputs_known = !sources.is_empty() && sources.iter().all(|path| path.is_file());
        let mut own = config_files(&sources);
        own.extend(sources);
        own.retain(|path| !path.starts_with(cache.root()));
        own.extend(read_by_build_scripts(&own));
        self.record_seen(seen, &own)?;

        let inputs = Inputs { own, variables: variables_read(self.target), ..Inputs::default() };
        Ok(inputs.publish(cache, recipe, finished.path(), started, all_inputs_known)?)
    }

    /// Cargo goes by dates, and would miss a file that was replaced by an older one. Then its state is dropped.
    fn prepare_target(&self) -> Result<SeenInputs> {
        let seen_file = self.target.join(SEEN_FILE);
        let json = fs::read(&seen_file).unwrap_or_default();
        let mut seen: SeenInputs = serde_json::from_slice(&json).unwrap_or_default();

        let date = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
        let was_replaced_by_older = |(path, hash): (&PathBuf, &String)| {
            date(path).is_some()
                && date(path) <= date(&seen_file)
                && content_hash(path).unwrap_or_default() != *hash
        };
        if seen.0.iter().any(was_replaced_by_older) {
            files::remove(self.target).on("remove", self.target)?;
            seen = SeenInputs::default();
        }

        files::make_folder(self.target)?;
        Ok(seen)
    }

    fn record_seen(&self, mut seen: SeenInputs, inputs: &[PathBuf]) -> Result<()> {
        for path in inputs {
            seen.0.insert(path.clone(), content_hash(path).unwrap_or_default());
        }
        files::replace(&self.target.join(SEEN_FILE), &serde_json::to_vec(&seen)?[..])
    }

    fn run(&self, slot: &mut Slot) -> Result<(Vec<CargoMessage>, Option<StrayPackage>), BuildError> {
        let (mut outcome, mut stdout) = self.builder.run_compiler(slot, self.spec(None)?)?;
        let mut stray = None;
        if !outcome.succeeded() && StrayPackage::is_refused_in(&String::from_utf8_lossy(&outcome.stderr)) {
            stray = Some(StrayPackage::link(&self.builder.cache, self.package)?);
            (outcome, stdout) = self.builder.run_compiler(slot, self.spec(stray.as_ref())?)?;
        }
        let log = String::from_utf8_lossy(&outcome.stderr);
        if !outcome.succeeded() {
            return Err(self.failure(&outcome, &log));
        }
        files::replace(&self.target.join(LOG_FILE), log.as_bytes())?;

        let lines = stdout.split(|&byte| byte == b'\n');
        Ok((lines.filter_map(|line| serde_json::from_slice(line).ok()).collect(), stray))
    }

    fn spec(&self, stray: Option<&StrayPackage>) -> Result<RunSpec, BuildError> {
        let mut command = vec![self.find_cargo()?.display().to_string(), self.subcommand.into()];
        command.extend(
            ["--release", "--color=never", "--message-format=json-render-diagnostics"].map(String::from),
        );
        command.extend(stray.map(StrayPackage::flag));
        command.extend(self.args.iter().map(|arg| arg.to_string()));

        let mut spec = compiler_spec(command, self.package, self.deadline());
        spec.limits.memory *= MEMORY_FACTOR;

        spec.env.extend_from_slice(self.variables);
        let paths = [
            ("CARGO_TARGET_DIR", self.target),
            ("CARGO_BUILD_BUILD_DIR", self.target),
            ("RUSTC", &self.rustc.program),
        ];
        spec.env.extend(paths.map(|(name, path)| (name.into(), path.display().to_string())));
        if self.profile == Profile::Debug {
            spec.env.extend(DEBUGGER_ENV.map(|(name, value)| (name.into(), value.into())));
        }
        if self.profile.has_checks() {
            spec.env.extend(CHECKED_ENV.map(|(name, value)| (name.into(), value.into())));
        }
        spec.env.push(("TMPDIR".into(), self.target.display().to_string()));
        Ok(spec)
    }

    fn find_cargo(&self) -> Result<PathBuf, BuildError> {
        let beside_rustc = self.rustc.program.with_file_name(format!("cargo{EXE_SUFFIX}"));
        if beside_rustc.is_file() {
            return Ok(beside_rustc);
        }
        Ok(self.builder.toolchain("cargo", self.package)?.program.clone())
    }

    fn deadline(&self) -> Duration {
        self.builder.settings.compile_timeout * DEADLINE_FACTOR
    }

    fn failure(&self, outcome: &RunOutcome, log: &str) -> BuildError {
        let diagnostics =
            without_progress(log).replace("--> src", &format!("--> {}/src", shown(self.package)));
        let message = compiler_message(outcome, &diagnostics, self.deadline());
        if let Some(cause) = refused_setting(log) {
            return BuildError::Failed(format!("{message}\n{cause}"));
        }

        // A registry that cannot be reached is not the solution's fault.
        if tells_of_network_failure(log) {
            BuildError::Failed(message)
        } else {
            BuildError::Rejected(message)
        }
    }
}
