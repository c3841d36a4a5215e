//! Runs cargo outside the sandbox, where it has the network and the user's tokens, and only reads manifests.
//!
//! Cargo and rustup look for their settings from the folder that they start in. So this cargo starts in the
//! root folder, and of the package's own settings it is told only where crates come from.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::config::{CargoConfig, cargo_home};
use super::manifest::MANIFEST;
use super::stderr::failure;
use crate::build::compiler::compiler_spec;
use crate::build::{BuildError, Builder, Toolchain};
use crate::exec::RunSpec;
use crate::exec::pool::Slot;
use crate::files::{self, shown};

/// Dependencies have to be fetched and compiled too.
const DEADLINE_FACTOR: u32 = 15;
const CONFIG_FILE: &str = "config.toml";

pub struct Fetcher<'a> {
    builder: &'a Builder,
    rustc: &'a Toolchain,
    config: CargoConfig,
    folder: TempDir,
}

pub fn deadline(builder: &Builder) -> Duration {
    builder.settings.compile_timeout * DEADLINE_FACTOR
}

pub fn find_cargo(builder: &Builder, rustc: &Toolchain) -> Result<PathBuf, BuildError> {
    let beside_rustc = rustc.program.with_file_name(format!("cargo{EXE_SUFFIX}"));
    if beside_rustc.is_file() {
        return Ok(beside_rustc);
    }
    Ok(builder.toolchain("cargo", builder.cache.root())?.program.clone())
}

/// Returns a run of cargo on `package`, which writes in `target`.
pub fn cargo_spec(
    builder: &Builder,
    rustc: &Toolchain,
    package: &Path,
    args: &[&str],
    target: &Path,
) -> Result<RunSpec, BuildError> {
    let mut command = vec![find_cargo(builder, rustc)?.display().to_string()];
    command.extend(args.iter().map(|arg| arg.to_string()));
    command.extend(["--color=never".into(), format!("--manifest-path={}", package.join(MANIFEST).display())]);
    let paths = [("RUSTC", rustc.program.as_path()), ("CARGO_TARGET_DIR", target)];
    let env = paths.map(|(name, path)| (name.into(), path.display().to_string())).into();
    Ok(RunSpec { env, ..compiler_spec(command, target, deadline(builder)) })
}

pub fn root_folder(path: &Path) -> PathBuf {
    path.ancestors().last().unwrap_or(path).into()
}

impl<'a> Fetcher<'a> {
    /// `configured` is the package whose `.cargo` folders may name registries and patches.
    pub fn new(
        builder: &'a Builder,
        rustc: &'a Toolchain,
        configured: Option<&Path>,
    ) -> Result<Self, BuildError> {
        // Cargo would write through such a link, to wherever it leads.
        let mut locks =
            configured.into_iter().flat_map(Path::ancestors).map(|folder| folder.join("Cargo.lock"));
        if let Some(lock) =
            locks.find(|lock| lock.is_symlink() && lock.metadata().map_or(0, |file| file.len()) == 0)
        {
            return Err(BuildError::Failed(format!("{} is a link to no lock file; remove it", shown(&lock))));
        }
        Ok(Self {
            builder,
            rustc,
            config: CargoConfig::read(configured)?,
            folder: builder.cache.temp_folder()?,
        })
    }

    /// Returns the machine's own platform, as rustc names it.
    pub fn host(&self) -> Result<&str> {
        self.rustc
            .version()
            .lines()
            .find_map(|line| line.strip_prefix("host: "))
            .context("rustc names no host")
    }

    /// Writes Cargo.lock if need be, and downloads and unpacks the crates that it lists.
    pub(super) fn fetch(
        &self,
        slot: &mut Slot,
        package: &Path,
        resolving: &[&str],
    ) -> Result<(), BuildError> {
        // Without a target, cargo would download the crates of every other platform.
        let platform = self.config.platform();
        let mut args = vec!["fetch", "--target", self.host()?];
        args.extend(platform.iter().flat_map(|platform| ["--target", platform]));
        args.extend(resolving);
        self.ask(slot, package, &args).map(drop)
    }

    /// Runs a subcommand that builds nothing, and returns its output.
    pub fn ask(&self, slot: &mut Slot, package: &Path, args: &[&str]) -> Result<String, BuildError> {
        let mut spec = cargo_spec(self.builder, self.rustc, package, args, self.folder.path())?;
        spec.starts_in = Some(root_folder(package));
        spec.env.push(("CARGO_HOME".into(), cargo_home().display().to_string()));
        let added = self.config.for_fetching();
        if !added.is_empty() {
            let file = self.folder.path().join(CONFIG_FILE);
            files::replace(&file, added.to_string().as_bytes())?;
            spec.command.push(format!("--config={}", file.display()));
        }

        let (outcome, stdout) = self.builder.run_compiler(slot, spec)?;
        if !outcome.succeeded() {
            return Err(failure(&outcome, package, deadline(self.builder)));
        }
        Ok(String::from_utf8_lossy(&stdout).into_owned())
    }
}
