//! Turns a binary of a Cargo package into a program: from the cache, from a batch, or by building it alone.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::binary::PackageBuild;
use super::manifest::{MANIFEST, crate_folders};
use crate::build::program::{Layout, search_path};
use crate::build::reuse::inputs::Inputs;
use crate::build::rust::is_rust_file;
use crate::build::{BuildError, Builder, Profile, Program};
use crate::config::language::Language;
use crate::exec::pool::Slot;
use crate::model::Source;
use crate::walk;

impl Builder {
    pub(in crate::build) fn build_package(
        &self,
        slot: &mut Slot,
        source: &Source,
        package: &Path,
        language: Arc<Language>,
        profile: Profile,
    ) -> Result<Program, BuildError> {
        let build = PackageBuild::new(self, slot, source, package, &language, profile)?;
        let cached = self.find_or_build(&build.recipe_of(source), || {
            self.batches.take(slot, &build, profile).map_or_else(|| build.alone(slot), Ok)
        });
        // Cargo lists what it has read only if it succeeds, and the fault may lie in a file that no error names.
        if cached.is_err() && !build.is_hand_in {
            self.consulted.add(&files_of_crates(package));
        }
        let cached = cached?;

        let mut grants = self.system_grants(source, &language, &[]);
        grants.push(cached.folder.clone());

        Ok(Program {
            key: cached.name,
            checked: profile.has_checks(),
            variables: build.variables,
            sources: rust_sources(&cached.inputs, package),
            layout: Layout::new(&cached.folder, source.path.clone()),
            readable: Arc::new(grants),
            search_path: slot.is_confined().then(|| search_path(&[])),
            processes: language.processes || source.is_tool,
            language: Arc::new(Language { run: vec!["{binary}".into()], ..Arc::unwrap_or_clone(language) }),
            ..Program::default()
        })
    }
}

/// Lists the manifests and the usual sources of a package, and of the crates on this machine that it needs.
fn files_of_crates(package: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for folder in crate_folders(vec![package.into()]) {
        paths.extend([MANIFEST, "build.rs", "src/lib.rs"].map(|name| folder.join(name)));
        paths.extend(walk::files_below(&folder.join("src")).unwrap_or_default());
    }
    paths
}

/// Lists each file by the path that a panic gives, which starts at the package, and by its real path.
fn rust_sources(inputs: &Inputs, package: &Path) -> Vec<(PathBuf, PathBuf)> {
    let paths = inputs.own.iter().filter(|path| is_rust_file(path) && path.is_file());
    paths.map(|path| (path.strip_prefix(package).unwrap_or(path).into(), path.clone())).collect()
}
