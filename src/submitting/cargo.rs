//! Asks cargo which crates a solution has, and with which features.

use std::path::Path;

use anyhow::{Context, Result, anyhow};

use super::site_builder::SiteBuilder;
use crate::build::{Fetcher, StandIn, empty_package};
use crate::bundle::rust::crates::{Crate, Metadata, SOLUTION, TREE_FORMAT};
use crate::cache::Key;
use crate::config::MANIFEST;
use crate::engine::session::Session;
use crate::files::{self, shown};
use crate::model::Source;

/// Returns a package's binary, and all that it may use. The cargo that is asked is the one that builds `source`.
pub fn crates(site: &SiteBuilder, source: &Source, package: &Path, binary: &Path) -> Result<Vec<Crate>> {
    let Session { builder, pool, .. } = site.session;
    let rustc = &builder.toolchain("rustc", &builder.toolchain_folder(source))?;
    let package = &files::real(package)?;
    let fetcher = Fetcher::new(builder, rustc, Some(package))?;
    let ask_in = |folder: &Path, args: &[&str]| {
        let answer = pool.with_worker(|worker| fetcher.ask(&mut worker.tools, folder, args));
        answer.map_err(|error| {
            anyhow!("cargo cannot read the package in {}:\n{}", shown(package), error.message())
        })
    };

    let is_stray = ask_in(package, &["locate-project", "--workspace"])
        .is_err_and(|error| StandIn::is_stray_in(&error.to_string()));
    let stray = is_stray.then(|| StandIn::link(&builder.cache, package)).transpose()?;
    let ask = |args: &[&str]| ask_in(stray.as_ref().map_or(package, StandIn::path), args);

    // Without a filter, cargo would download the crates of every other platform.
    let json = ask(&["metadata", "--format-version=1", "--filter-platform", fetcher.host()?])?;
    let mut metadata: Metadata = serde_json::from_str(&json).context("cargo's metadata cannot be read")?;
    if let Some(stray) = &stray {
        metadata.map_paths(|path| stray.real_path(path));
    }
    let root = metadata.root().with_context(|| shown(package))?;
    let tree = ask(&["tree", "--edges=normal", "--prefix=none", "--format", TREE_FORMAT, "-p", root])?;
    metadata.crates(binary, &tree, |package| site.has_crate(package))
}

/// Returns a lone file as a crate, and all that it may use of `[languages.rust.dependencies]`.
pub fn crates_of_file(site: &SiteBuilder, source: &Source, edition: u16) -> Result<Vec<Crate>> {
    let solution = Crate { root: source.path.clone(), edition, ..Crate::default() };
    let dependencies = site.other_crates();
    if dependencies.is_empty() {
        return Ok(vec![solution]);
    }
    let manifest = empty_package("solution", dependencies);

    // It keeps its lock file, so that the registry is asked only once.
    let package = site.session.cache().work_folder(&Key::default().add("bundle").add(&manifest).name())?;
    files::create(&package.path.join(MANIFEST), manifest.as_bytes())?;
    files::create(&package.path.join("src/main.rs"), &b"\n"[..])?;
    let mut crates =
        crates(site, source, &package.path, &package.path).context("[languages.rust.dependencies]")?;
    crates[SOLUTION] = Crate { dependencies: std::mem::take(&mut crates[SOLUTION].dependencies), ..solution };
    Ok(crates)
}
