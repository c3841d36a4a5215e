//! A package that lies below a Cargo workspace which does not list it. Cargo refuses to build that, though
//! repositories of contests are full of them. Through a link from elsewhere, it stands alone.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use tempfile::TempDir;

use super::manifest::path_dependencies;
use crate::cache::Cache;
use crate::files::{self, OnPath, shown};

pub struct StrayPackage {
    _folder: TempDir,
    link: PathBuf,
    package: PathBuf,
}

impl StrayPackage {
    /// Whether this is cargo's refusal of one.
    pub fn is_refused_in(log: &str) -> bool {
        log.contains("current package believes it's in a workspace when it's not")
    }

    pub fn link(cache: &Cache, package: &Path) -> Result<Self> {
        // Cargo would look for those beside the link.
        let leads_out = path_dependencies(package)?.iter().any(|path| path.starts_with(".."));
        if leads_out || cfg!(not(unix)) {
            bail!(
                "cargo does not build {}, since the workspace above it does not list it; add it to `members` or `exclude` in the workspace's Cargo.toml",
                shown(package)
            );
        }
        let folder = cache.temp_folder()?;
        let link = folder.path().join(files::name(package));
        make_link(package, &link).on("write", &link)?;
        Ok(Self { _folder: folder, link, package: package.into() })
    }

    /// The argument that makes cargo take the link.
    pub fn flag(&self) -> String {
        format!("--manifest-path={}", self.link.join("Cargo.toml").display())
    }

    pub fn real_path(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.link).map_or(path.into(), |inside| self.package.join(inside))
    }
}

#[cfg(unix)]
fn make_link(target: &Path, link: &Path) -> std::io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
fn make_link(_: &Path, _: &Path) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}
