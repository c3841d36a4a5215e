//! Asks cargo which crates a solution has, and with which features.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::site_builder::unbuilt;
use crate::build::{Fetcher, StandIn, Toolchain, empty_package};
use crate::bundle::rust::crates::{Crate, Metadata, SOLUTION, TREE_FORMAT};
use crate::cache::Key;
use crate::engine::session::Session;
use crate::files::{self, shown};
use crate::model::Source;

pub struct Cargo<'a> {
    session: &'a Session,
    rustc: Arc<Toolchain>,
}

impl<'a> Cargo<'a> {
    /// Finds the cargo that builds the source.
    pub fn find(session: &'a Session, source: &Source) -> Result<Self> {
        let builder = &session.builder;
        let rustc = builder.toolchain("rustc", &builder.toolchain_folder(source)).map_err(unbuilt)?;
        Ok(Self { session, rustc })
    }

    /// Returns a package's binary, and all that it may use. `is_provided` tells whether the site has a package.
    pub fn crates(
        &self,
        package: &Path,
        binary: &Path,
        is_provided: impl Fn(&str) -> bool,
    ) -> Result<Vec<Crate>> {
        let Session { builder, pool, .. } = self.session;
        let package = &files::real(package)?;
        let fetcher = Fetcher::new(builder, &self.rustc, Some(package)).map_err(unbuilt)?;
        let ask_in = |folder: &Path, args: &[&str]| {
            let answer = pool.with_worker(|worker| fetcher.ask(&mut worker.tools, folder, args));
            answer.map_err(|error| {
                anyhow!("cargo cannot read the package in {}:\n{}", shown(package), error.message())
            })
        };

        let is_stray = ask_in(package, &["locate-project", "--workspace"])
            .is_err_and(|error| StandIn::is_stray_in(&error.to_string()));
        let stray = is_stray.then(|| StandIn::link(self.session.cache(), package)).transpose()?;
        let ask = |args: &[&str]| ask_in(stray.as_ref().map_or(package, StandIn::path), args);

        // Without a filter, cargo would download the crates of every other platform.
        let json = ask(&["metadata", "--format-version=1", "--filter-platform", fetcher.host()?])?;
        let mut metadata: Metadata =
            serde_json::from_str(&json).context("cargo's metadata cannot be read")?;
        if let Some(stray) = &stray {
            metadata.map_paths(|path| stray.real_path(path));
        }
        let root = metadata.root().with_context(|| shown(package))?;
        let tree = ask(&["tree", "--edges=normal", "--prefix=none", "--format", TREE_FORMAT, "-p", root])?;
        metadata.crates(binary, &tree, is_provided)
    }

    /// Lists the crates of a lone file that has these of `[languages.rust.dependencies]`.
    pub fn crates_of_file(
        &self,
        solution: Crate,
        dependencies: toml::Table,
        is_provided: impl Fn(&str) -> bool,
    ) -> Result<Vec<Crate>> {
        let manifest = empty_package("solution", dependencies);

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
}
