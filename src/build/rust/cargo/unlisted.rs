//! Finds what cargo's products depend on, beside the sources that it lists.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::build::reuse::inputs::variables;
use crate::files;

/// These are files beside or above a source that configure cargo, whether or not they exist yet.
const CONFIG_FILES: [&str; 5] =
    ["Cargo.toml", "Cargo.lock", "build.rs", ".cargo/config.toml", ".cargo/config"];

pub fn config_files(sources: &[PathBuf]) -> Vec<PathBuf> {
    let folders: BTreeSet<_> = sources.iter().flat_map(|path| path.ancestors().skip(1)).collect();
    folders.iter().flat_map(|folder| CONFIG_FILES.map(|name| folder.join(name))).collect()
}

/// A build script that does not say what it reads is run again when any file of its package changes.
pub fn read_by_build_scripts(inputs: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let scripts: BTreeSet<_> = inputs.iter().filter(|path| files::name(path) == "build.rs").collect();
    for script in scripts {
        let package = files::parent(script);
        let is_silent = files::read_text(script).is_ok_and(|text| !text.contains("rerun-if-"));
        if is_silent && package.join("Cargo.toml").is_file() {
            paths.extend(files_below(package, |name| name == "target" || files::is_litter(name)));
        }
    }
    paths
}

/// The environment variables that were read for the crates in a target folder, by the records there.
#[derive(Default)]
pub struct VariablesRead {
    /// `env!` and its like have read these.
    pub by_compiler: BTreeSet<String>,
    by_build_scripts: BTreeSet<String>,
}

impl VariablesRead {
    pub fn in_target(target: &Path) -> Self {
        let mut read = Self::default();
        for path in files_below(target, |name| name == "incremental") {
            if files::extension(&path) == "d" {
                read.by_compiler.extend(variables(&fs::read_to_string(path).unwrap_or_default()));
            } else if files::name(&path) == "output" {
                for line in fs::read_to_string(path).unwrap_or_default().lines() {
                    let name = line.split_once(":rerun-if-env-changed=").map(|(_, name)| name.to_owned());
                    read.by_build_scripts.extend(name);
                }
            }
        }
        read
    }

    pub fn all(&self) -> Vec<String> {
        self.by_compiler.union(&self.by_build_scripts).cloned().collect()
    }
}

pub fn files_below(folder: &Path, is_skipped: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| entry.depth() == 0 || !is_skipped(files::name(entry.path())));
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}
