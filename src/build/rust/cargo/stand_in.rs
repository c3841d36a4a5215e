//! Makes a folder in the cache that cargo takes for a package: a hand-in's copy, or a link to a stray package.
//!
//! A stray package lies below a Cargo workspace which does not list it. Cargo refuses to build that, though
//! repositories of contests are full of them. Through a link from elsewhere, it stands alone.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use tempfile::TempDir;

use super::manifest::path_dependencies;
use crate::cache::Cache;
use crate::files::{self, OnPath, shown};

pub struct StandIn {
    _folder: TempDir,
    path: PathBuf,
    package: PathBuf,
}

impl StandIn {
    /// Nothing is at its path yet.
    pub(super) fn new(cache: &Cache, package: &Path) -> Result<Self> {
        let folder = cache.temp_folder()?;
        let path = folder.path().join(files::name(package));
        Ok(Self { _folder: folder, path, package: package.into() })
    }

    /// Whether this is cargo's refusal of a stray package.
    pub fn is_stray_in(log: &str) -> bool {
        log.contains("current package believes it's in a workspace when it's not")
    }

    pub fn link(cache: &Cache, package: &Path) -> Result<Self> {
        // Cargo would look for a dependency outside the package beside the link, and not find it.
        let leads_out = path_dependencies(package)?.iter().any(|path| path.starts_with(".."));
        if leads_out || cfg!(not(unix)) {
            bail!(
                "cargo does not build {}, since the workspace above it does not list it; add it to `members` or `exclude` in the workspace's Cargo.toml",
                shown(package)
            );
        }
        let stand_in = Self::new(cache, package)?;
        make_link(package, &stand_in.path).on("write", &stand_in.path)?;
        Ok(stand_in)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn real_path(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.path).map_or(path.into(), |inside| self.package.join(inside))
    }

    pub(super) fn with_real_paths(&self, message: &str) -> String {
        // Cargo starts in the root folder, and names some files as seen from there.
        let path = self.path.display().to_string();
        message
            .replace(&path, &shown(&self.package))
            .replace(path.trim_start_matches('/'), &shown(&self.package))
    }
}

#[cfg(unix)]
pub(super) fn make_link(target: &Path, link: &Path) -> std::io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
pub(super) fn make_link(_: &Path, _: &Path) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}
