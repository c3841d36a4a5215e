//! Asking cargo which crates a solution has, and with which features.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::alone::unbuilt;
use crate::build::StrayPackage;
use crate::bundle::rust::crates::{Crate, Metadata, SOLUTION, TREE_FORMAT};
use crate::cache::Key;
use crate::engine::session::Session;
use crate::files::{self, OnPath, shown};
use crate::text::last_lines;

const MESSAGE_LINES: usize = 20;

pub struct Cargo<'a> {
    session: &'a Session,
    program: PathBuf,
    rustc: PathBuf,
}

impl<'a> Cargo<'a> {
    /// The one that builds what is in `folder`.
    pub fn find(session: &'a Session, folder: &Path) -> Result<Self> {
        let locate = |name| {
            session.builder.toolchain(name, folder).map(|found| found.program.clone()).map_err(unbuilt)
        };
        let rustc = locate("rustc")?;
        let beside = rustc.with_file_name(format!("cargo{EXE_SUFFIX}"));
        let program = if beside.is_file() { beside } else { locate("cargo")? };
        Ok(Self { session, program, rustc })
    }

    /// A package's binary, and all that it may use. `is_provided` tells whether the site has a package.
    pub fn crates(
        &self,
        package: &Path,
        binary: &Path,
        is_provided: impl Fn(&str) -> bool,
    ) -> Result<Vec<Crate>> {
        // Or else it would download the crates of every other platform.
        let version = self.ask(package, &["-vV"])?;
        let host =
            version.lines().find_map(|line| line.strip_prefix("host: ")).context("cargo names no host")?;

        let is_stray = self
            .ask(package, &["locate-project", "--workspace"])
            .is_err_and(|error| StrayPackage::is_refused_in(&error.to_string()));
        let stray = is_stray.then(|| StrayPackage::link(self.session.cache(), package)).transpose()?;
        let flag = stray.as_ref().map(StrayPackage::flag);
        let ask = |args: &[&str]| self.ask(package, &[args, flag.as_deref().as_slice()].concat());

        let json = ask(&["metadata", "--format-version=1", "--filter-platform", host])?;
        let mut metadata: Metadata =
            serde_json::from_str(&json).context("cargo's metadata cannot be read")?;
        if let Some(stray) = &stray {
            metadata.map_paths(|path| stray.real_path(path));
        }
        let root = metadata.root().with_context(|| shown(package))?;
        let tree = ask(&["tree", "--edges=normal", "--prefix=none", "--format", TREE_FORMAT, "-p", root])?;
        metadata.crates(binary, &tree, is_provided)
    }

    /// Likewise for a lone file, with these of `[languages.rust.dependencies]`.
    pub fn crates_of_file(
        &self,
        solution: Crate,
        dependencies: toml::Table,
        is_provided: impl Fn(&str) -> bool,
    ) -> Result<Vec<Crate>> {
        let mut manifest = toml::toml! {
            package = { name = "solution", version = "0.0.0", edition = "2021" }
            workspace = {}
        };
        manifest.insert("dependencies".into(), dependencies.into());
        let manifest = manifest.to_string();

        // It keeps its lock file, so that the registry is asked only once.
        let package =
            self.session.cache().work_folder(&Key::default().add("bundle").add(&manifest).name())?;
        files::create(&package.path.join("Cargo.toml"), manifest.as_bytes())?;
        files::create(&package.path.join("src/main.rs"), &b"\n"[..])?;
        let mut crates = self
            .crates(&package.path, &package.path, is_provided)
            .context("[languages.rust.dependencies]")?;
        crates[SOLUTION] =
            Crate { dependencies: std::mem::take(&mut crates[SOLUTION].dependencies), ..solution };
        Ok(crates)
    }

    fn ask(&self, package: &Path, args: &[&str]) -> Result<String> {
        let mut command = Command::new(&self.program);
        command.args(args).current_dir(package).stdin(Stdio::null());
        command.env("RUSTC", &self.rustc).env("CARGO_TERM_COLOR", "never").env("CARGO_TERM_QUIET", "true");
        let output = command.output().on("run", &self.program)?;
        self.session.cancel().check()?;
        if !output.status.success() {
            bail!(
                "cargo cannot read the package in {}:\n{}",
                shown(package),
                last_lines(&output.stderr, MESSAGE_LINES)
            );
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
