//! Builds the crates that single Rust files may use, as the dependencies of an empty package.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::CargoInvocation;
use super::invocation::{CargoMessage, DIAGNOSTICS_AS_TEXT, LOG_FILE, TARGET_FOLDER, environment_key};
use super::manifest::empty_package;
use super::stderr::tells_of_network_failure;
use crate::build::family::CompilerFamily;
use crate::build::plan::{BuildPlan, Crates};
use crate::build::reuse::inputs::CachedBuild;
use crate::build::reuse::recipe::Recipe;
use crate::build::rust::is_rust_file;
use crate::build::{BuildError, Profile, Toolchain};
use crate::exec::pool::Slot;
use crate::files::{self, OnPath};
use crate::text::command_words;

const PACKAGE_NAME: &str = "judge_crates";
/// This file has a line `name=file` for each crate.
const EXTERNS_FILE: &str = "externs";

/// With this, cargo chooses versions of the crates' own dependencies that this rustc can build.
const FITTING_VERSIONS: &str = "--config=resolver.incompatible-rust-versions='fallback'";

/// All of `[languages.rust.dependencies]`, and those of the site's crates that a source uses.
struct WantedCrates<'a> {
    plan: &'a BuildPlan<'a>,
    rustc: &'a Arc<Toolchain>,
    profile: Profile,
    configured: &'a toml::Table,
    of_site: toml::Table,
}

/// Returns None if no crates are wanted. `names` are those in the source that may be a crate's.
pub fn crates_for(
    plan: &BuildPlan,
    slot: &mut Slot,
    names: &BTreeSet<String>,
) -> Result<Option<Arc<Crates>>, BuildError> {
    let (CompilerFamily::Rustc, Some(rustc)) = (plan.family, &plan.compiler) else { return Ok(None) };
    let configured = &plan.language.dependencies;
    let mut of_site = toml::Table::new();
    for (package, known) in plan.source.rules.site.iter().flat_map(|site| &site.facts().rust.crates) {
        let name = known.name_in_source(package);
        let is_configured = configured.iter().any(|(key, dependency)| {
            let renamed = dependency.get("package").and_then(toml::Value::as_str);
            key == package || key.replace('-', "_") == name || renamed == Some(package)
        });
        if names.contains(&name) && !is_configured {
            let (version, features) = (format!("={}", known.version), known.features.clone());
            of_site.insert(package.clone(), toml::toml! { version = version features = features }.into());
        }
    }
    if configured.is_empty() && of_site.is_empty() {
        return Ok(None);
    }

    // A debugger gets those of the checked build, which have debug information too.
    let profile = if plan.profile.has_checks() { Profile::Checked } else { Profile::Fast };
    let wanted = WantedCrates { plan, rustc, profile, configured, of_site };
    let mut recipe = Recipe::new(format!("The {} build of the crates", profile.name()));
    recipe.add("cargo's toolchain or variables", [environment_key(slot, rustc, profile).name()]);
    recipe.add("the list of crates", [wanted.manifest()]);

    let built = plan.builder.crates.get(recipe.key().name(), || {
        let build = || wanted.build(slot, &recipe).map_err(|error| wanted.blame(error));
        let CachedBuild { name, folder, inputs } = plan.builder.find_or_build(&recipe, build)?;
        let sources = inputs.own.into_iter().filter(|path| is_rust_file(path) && path.is_file()).collect();
        Ok(Arc::new(Crates { name, flags: rustc_flags(&folder)?, folder, sources }))
    });
    built.map(Some)
}

impl WantedCrates<'_> {
    fn manifest(&self) -> String {
        empty_package(PACKAGE_NAME, self.configured.clone().into_iter().chain(self.of_site.clone()).collect())
    }

    /// A crate that cannot be fetched or compiled is not the solution's fault.
    fn blame(&self, error: BuildError) -> BuildError {
        let message = error.message();
        let Some(site) = self.plan.source.rules.site.filter(|_| !self.of_site.is_empty()) else {
            return BuildError::Failed(format!("[languages.rust.dependencies] cannot be built:\n{message}"));
        };
        let mut crates = format!(
            "{}'s {}",
            site.facts().title,
            Vec::from_iter(self.of_site.keys().cloned()).join(" and ")
        );
        if !self.configured.is_empty() {
            crates += ", with [languages.rust.dependencies],";
        }
        if !tells_of_network_failure(&message) {
            return BuildError::Failed(format!("{crates} cannot be built:\n{message}"));
        }
        let cause = message.lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or_default();
        BuildError::Failed(format!(
            "{crates} cannot be downloaded; run this once with a network, and it needs none after that\n\
             cargo: {cause}"
        ))
    }

    fn build(&self, slot: &mut Slot, recipe: &Recipe) -> Result<CachedBuild, BuildError> {
        let Self { plan: BuildPlan { builder, source, .. }, rustc, profile, .. } = *self;
        // Every choice of a site's crates shares this folder, so that one more costs only itself.
        let name = environment_key(slot, rustc, profile).add(self.configured.to_string()).name();
        let work = builder.cache.work_folder(&name)?;
        let package = work.path.join("package");
        files::replace(&package.join("Cargo.toml"), self.manifest().as_bytes())?;
        // Written anew, so that cargo compiles it and shows the command, which names each crate's file.
        files::replace(&package.join("src/lib.rs"), &b"\n"[..])?;

        let mut build = |resolving: &[&str]| {
            let cargo = CargoInvocation {
                builder,
                source,
                package: &package,
                is_hand_in: false,
                work: &work.path,
                rustc,
                subcommand: "build",
                resolving,
                args: &[DIAGNOSTICS_AS_TEXT, "--verbose"],
                variables: &[],
                profile,
            };
            cargo.build(slot, recipe, |messages, finished| collect_libraries(&work.path, messages, finished))
        };
        if self.of_site.is_empty() {
            return build(&[]);
        }
        // Their versions are fixed, so what cargo has downloaded before will do.
        build(&[FITTING_VERSIONS, "--offline"]).or_else(|_| build(&[FITTING_VERSIONS]))
    }
}

fn collect_libraries(work: &Path, messages: &[CargoMessage], finished: &Path) -> Result<PathBuf> {
    let mut externs = String::new();
    let mut folders = Vec::new();
    for pair in logged_rustc_command(work)?.windows(2) {
        match (pair[0].as_str(), pair[1].split_once('=')) {
            ("--extern", Some((name, path))) => {
                let file = files::name(Path::new(path)).replace(".rmeta", ".rlib");
                externs += &format!("{name}={file}\n");
            }
            ("-L", Some(("dependency", folder))) => folders.push(PathBuf::from(folder)),
            _ => {}
        }
    }

    for path in messages.iter().flat_map(|message| &message.filenames) {
        if folders.iter().any(|folder| files::parent(path) == folder) {
            fs::copy(path, finished.join(files::name(path))).on("copy", path)?;
        }
    }

    files::replace(&finished.join(EXTERNS_FILE), externs.as_bytes())?;
    Ok(work.join(TARGET_FOLDER).join(format!("release/lib{PACKAGE_NAME}.d")))
}

/// Returns the words of the command with which cargo compiled the empty package.
fn logged_rustc_command(work: &Path) -> Result<Vec<String>> {
    let log = fs::read_to_string(work.join(LOG_FILE)).on("read", work)?;
    let crate_flag = format!("--crate-name {PACKAGE_NAME} ");
    let line = log.lines().rfind(|line| line.contains(&crate_flag));
    // In Git Bash, cargo quotes as on Unix.
    let split = if std::env::var_os("MSYSTEM").is_some() { shlex::split } else { command_words };
    line.and_then(|line| split(&line.replace('`', ""))).context("cargo did not show its command")
}

fn rustc_flags(folder: &Path) -> Result<Vec<String>> {
    let externs = fs::read_to_string(folder.join(EXTERNS_FILE)).on("read", folder)?;

    let mut flags = Vec::new();
    for (name, file) in externs.lines().filter_map(|line| line.split_once('=')) {
        flags.push(format!("--extern={name}={}", folder.join(file).display()));
    }
    flags.push(format!("-Ldependency={}", folder.display()));
    Ok(flags)
}
