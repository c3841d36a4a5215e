//! Settles how a binary of a Cargo package is built, and builds it alone.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::CargoInvocation;
use super::invocation::{DIAGNOSTICS_AS_TEXT, LOG_FILE, environment_key};
use super::manifest::{binary_flag, sharing_folder};
use super::stderr::diagnostics;
use crate::build::family::CompilerFamily;
use crate::build::program::{Layout, WARNINGS_FILE};
use crate::build::reuse::inputs::CachedBuild;
use crate::build::reuse::recipe::Recipe;
use crate::build::{BuildError, Builder, Profile, Toolchain, platform, rust, static_link};
use crate::config::language::Language;
use crate::exec::pool::Slot;
use crate::files::{self, OnPath, shown};
use crate::model::Source;

/// Everything that is known of a binary's build before cargo runs.
pub struct PackageBuild<'a> {
    pub builder: &'a Builder,
    pub source: &'a Source,
    pub package: &'a Path,
    pub is_hand_in: bool,
    /// These are for the binary, and not for the crates that it depends on.
    pub flags: Vec<String>,
    pub variables: Vec<(String, String)>,
    /// This names the work folder.
    pub target_name: String,
    rustc: Arc<Toolchain>,
    profile: Profile,
}

impl<'a> PackageBuild<'a> {
    pub fn new(
        builder: &'a Builder,
        slot: &Slot,
        source: &'a Source,
        package: &'a Path,
        language: &Language,
        mut profile: Profile,
    ) -> Result<Self, BuildError> {
        let rustc = builder.toolchain("rustc", &builder.toolchain_folder(source))?;
        let is_hand_in = builder.untrusted && !source.is_tool;
        let mut flags = vec!["-Aunexpected_cfgs".into()];
        flags.extend(rust::cfg_flags(source, true));
        flags.extend((!language.hides_online_judge).then(|| "--cfg=ONLINE_JUDGE".into()));
        flags.extend(platform::stack_flag(&rustc, CompilerFamily::Rustc, source.rules.stack, &builder.cache));
        // Only the binary gets line tables, so that the crates need not be built again.
        if profile == Profile::Sampled {
            flags.extend(CompilerFamily::Rustc.line_table_flags().iter().map(|flag| flag.to_string()));
            profile = Profile::Fast;
        }

        // All the binaries of a package share one target folder. A build script can change all that is in it.
        let mut target_key = environment_key(slot, &rustc, profile);
        target_key.add([u8::from(is_hand_in)]);
        target_key.add_path(if is_hand_in { &source.path } else { sharing_folder(package) });
        let (variables, target_name) = (source.defined_variables(), target_key.name());
        Ok(Self { builder, source, package, is_hand_in, flags, variables, target_name, rustc, profile })
    }

    /// `source` is this build's own, or another binary that is built alike.
    pub fn recipe_of(&self, source: &Source) -> Recipe {
        let mut recipe = Recipe::of_build(source, self.profile);
        recipe.add("cargo's toolchain or variables", [&self.target_name]).add("the flags", &self.flags);
        recipe
    }

    /// Returns a run of cargo on the package in `folder`, which has no arguments yet.
    pub(super) fn cargo(&'a self, folder: &'a Path, work: &'a Path) -> CargoInvocation<'a> {
        CargoInvocation {
            builder: self.builder,
            source: self.source,
            package: folder,
            is_hand_in: self.is_hand_in,
            work,
            rustc: &self.rustc,
            subcommand: "rustc",
            resolving: &[],
            args: &[],
            variables: &self.variables,
            profile: self.profile,
        }
    }

    pub fn alone(&self, slot: &mut Slot) -> Result<CachedBuild, BuildError> {
        let Self { source, package, .. } = *self;
        let work = self.builder.cache.work_folder(&self.target_name)?;
        let binary_flag = binary_flag(&source.path, package)?;
        // Cargo takes `..` in a manifest by its letters, and so needs the path with no link in it.
        let folder = if self.is_hand_in { package.into() } else { files::real(package)? };
        let mut args = vec![DIAGNOSTICS_AS_TEXT, &binary_flag, "--"];
        args.extend(self.flags.iter().map(String::as_str));

        let mut build = |more_args: &[&str]| {
            let cargo =
                CargoInvocation { args: &[&args, more_args].concat(), ..self.cargo(&folder, &work.path) };
            cargo.build(slot, &self.recipe_of(source), |messages, finished| {
                // A later run may start anywhere, so the warnings have the package's whole path.
                let log = files::read_text(&work.path.join(LOG_FILE))?;
                let warnings = diagnostics(&log, &package.display().to_string());
                self.collect(messages.iter().find_map(|it| it.executable.as_ref()), &warnings, finished)
            })
        };
        if source.rules.is_self_contained && cfg!(target_os = "linux") {
            build(static_link::flags(CompilerFamily::Rustc)).or_else(|_| {
                log::debug!("The static build failed, so it is repeated with shared libraries.");
                build(&[])
            })
        } else {
            build(&[])
        }
    }

    /// Puts a binary and its warnings into `finished`, and returns the `.d` file that lists its sources.
    pub fn collect(&self, binary: Option<&PathBuf>, warnings: &str, finished: &Path) -> Result<PathBuf> {
        let binary = binary.with_context(|| format!("{} has no binary", shown(self.package)))?;
        files::replace(&finished.join(WARNINGS_FILE), warnings.as_bytes())?;
        let copy = Layout::binary(finished);
        fs::copy(binary, &copy).on("copy", binary)?;
        // Where the sandbox has no listener, the linker could not make the file executable.
        files::make_executable(&copy).on("write", &copy)?;
        Ok(binary.with_extension("d"))
    }
}
