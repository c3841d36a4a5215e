//! Builds a binary of a Cargo package.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::CargoInvocation;
use super::invocation::{CargoMessage, LOG_FILE, environment_key};
use super::manifest::{binary_flag, sharing_folder};
use super::stderr::diagnostics;
use crate::build::family::CompilerFamily;
use crate::build::program::{Layout, WARNINGS_FILE, search_path};
use crate::build::reuse::inputs::Inputs;
use crate::build::reuse::recipe::Recipe;
use crate::build::rust::is_rust_file;
use crate::build::{BuildError, Builder, Profile, Program, platform, rust, static_link};
use crate::config::language::Language;
use crate::exec::pool::Slot;
use crate::files::{self, OnPath, shown};
use crate::model::Source;

impl Builder {
    pub(in crate::build) fn build_package(
        &self,
        slot: &mut Slot,
        source: &Source,
        package: &Path,
        language: Arc<Language>,
        mut profile: Profile,
    ) -> Result<Program, BuildError> {
        let rustc = self.toolchain("rustc", &self.toolchain_folder(source))?;
        let is_hand_in = self.untrusted && !source.is_tool;
        let checked = profile.has_checks();
        let mut flags = rust::cfg_flags(source, true);
        flags.extend((!language.hides_online_judge).then(|| "--cfg=ONLINE_JUDGE".into()));
        flags.extend(platform::stack_flag(&rustc, CompilerFamily::Rustc, source.rules.stack, &self.cache));
        // Only the binary gets line tables, so that the crates need not be built again.
        if profile == Profile::Sampled {
            flags.extend(CompilerFamily::Rustc.line_table_flags().iter().map(|flag| flag.to_string()));
            profile = Profile::Fast;
        }
        let variables = source.defined_variables();

        // All the binaries of a package share one target folder. A build script can change all that is in it.
        let mut target_key = environment_key(slot, &rustc, profile);
        target_key.add([u8::from(is_hand_in)]);
        target_key.add_path(if is_hand_in { &source.path } else { sharing_folder(package) });
        let mut recipe = Recipe::of_build(source, profile);
        recipe.add("cargo's toolchain or variables", [target_key.name()]).add("the flags", &flags);

        let cached = self.find_or_build(&recipe, || {
            let work = self.cache.work_folder(&target_key.name())?;
            let binary_flag = binary_flag(&source.path, package)?;
            // Cargo takes `..` in a manifest by its letters, and so needs the path with no link in it.
            let folder = if is_hand_in { package.into() } else { files::real(package)? };
            let mut args = vec![&binary_flag, "--", "-Aunexpected_cfgs"];
            args.extend(flags.iter().map(String::as_str));
            let mut build = |more_args: &[&str]| {
                let cargo = CargoInvocation {
                    builder: self,
                    source,
                    package: &folder,
                    is_hand_in,
                    work: &work.path,
                    rustc: &rustc,
                    subcommand: "rustc",
                    resolving: &[],
                    args: &[&args, more_args].concat(),
                    variables: &variables,
                    profile,
                };
                cargo.build(slot, &recipe, |messages, finished| {
                    // A later run may start anywhere, so the warnings have the package's whole path.
                    let log = files::read_text(&work.path.join(LOG_FILE))?;
                    let warnings = diagnostics(&log, &package.display().to_string());
                    files::replace(&finished.join(WARNINGS_FILE), warnings.as_bytes())?;
                    collect_binary(package, messages, finished)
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
        })?;

        let mut grants = self.system_grants(source, &language, &[]);
        grants.push(cached.folder.clone());

        Ok(Program {
            key: cached.name,
            checked,
            variables,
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

fn collect_binary(package: &Path, messages: &[CargoMessage], finished: &Path) -> Result<PathBuf> {
    let binary = messages.iter().find_map(|message| message.executable.as_ref());
    let binary = binary.with_context(|| format!("{} has no binary", shown(package)))?;
    let copy = Layout::binary(finished);
    fs::copy(binary, &copy).on("copy", binary)?;
    // Where the sandbox has no listener, the linker could not make the file executable.
    files::make_executable(&copy).on("write", &copy)?;
    Ok(binary.with_extension("d"))
}

/// Lists each file by the path that a panic gives, which starts at the package, and by its real path.
fn rust_sources(inputs: &Inputs, package: &Path) -> Vec<(PathBuf, PathBuf)> {
    let paths = inputs.own.iter().filter(|path| is_rust_file(path) && path.is_file());
    paths.map(|path| (path.strip_prefix(package).unwrap_or(path).into(), path.clone())).collect()
}
