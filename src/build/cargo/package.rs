//! Building a binary of a Cargo package.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::invocation::{CargoInvocation, CargoMessage, LOG_FILE, environment_key, without_progress};
use crate::build::inputs::Inputs;
use crate::build::program::{Layout, WARNINGS_FILE, search_path};
use crate::build::{BuildError, Builder, Profile, Program, defines};
use crate::config::language::Language;
use crate::config::toml_file::TomlFile;
use crate::exec::pool::Slot;
use crate::files::{self, OnPath, shown};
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
        let rustc = self.toolchain("rustc", package)?;
        let checked = profile != Profile::Fast;
        let cfg_flags = defines::cfg_flags(source, true);
        let variables = defines::variables(source);

        // All the binaries of a package share one target folder.
        let mut target_key = environment_key(&rustc, profile);
        target_key.add_path(package);
        let mut recipe = target_key.clone();
        recipe.add_path(&source.path).add_all(&cfg_flags);

        let cached = match Inputs::find(&self.cache, &recipe) {
            Some(cached) => cached,
            None => {
                let target = self.cache.work_folder(&target_key.name())?;
                let binary_flag = binary_flag(source, package)?;
                let mut args = vec![&binary_flag, "--", "--cfg=ONLINE_JUDGE", "-Aunexpected_cfgs"];
                args.extend(cfg_flags.iter().map(String::as_str));
                let cargo = CargoInvocation {
                    builder: self,
                    package,
                    target: &target.path,
                    rustc: &rustc,
                    subcommand: "rustc",
                    args: &args,
                    variables: &variables,
                    profile,
                };
                cargo.build(slot, &recipe, |messages, finished| {
                    keep_warnings(package, &target.path, finished)?;
                    collect_binary(package, messages, finished)
                })?
            }
        };

        self.consulted.add_inputs(&cached.inputs);

        let mut grants = self.system_grants(source, &language, &[]);
        grants.push(cached.folder.clone());

        Ok(Program {
            working_files: Vec::new(),
            key: cached.name,
            checked,
            lacks_pypy: false,
            caveats: Vec::new(),
            variables,
            interpreter_flags: Vec::new(),
            sources: rust_sources(&cached.inputs, package),
            layout: Layout::new(&cached.folder, source.path.clone()),
            interpreter: None,
            readable: Arc::new(grants),
            search_path: slot.is_confined().then(|| search_path(&[])),
            processes: language.processes || source.is_tool,
            language: Arc::new(Language { run: vec!["{binary}".into()], ..Arc::unwrap_or_clone(language) }),
        })
    }
}

/// The flag that selects the source's binary.
fn binary_flag(source: &Source, package: &Path) -> Result<String> {
    let manifest: toml::Table = TomlFile::read(&package.join("Cargo.toml"))?.parse()?;
    if source.path == package {
        return whole_package_flag(&manifest, package);
    }

    let default_name = if files::name(&source.path) == "main.rs" {
        files::name(files::parent(&source.path))
    } else {
        files::stem(&source.path)
    };
    let name = declared_name(&manifest, package, &source.path).unwrap_or(default_name);
    Ok(format!("--bin={name}"))
}

/// A package that is given whole means its `src/main.rs`, or else its `default-run` or its only binary.
fn whole_package_flag(manifest: &toml::Table, package: &Path) -> Result<String> {
    let setting = |key: &str| manifest.get("package")?.get(key)?.as_str();
    let declared: Vec<_> =
        manifest.get("bin").and_then(toml::Value::as_array).into_iter().flatten().collect();
    let has_path = |bin: &&toml::Value| bin.get("path").is_some();
    let binaries = walk::children(&package.join("src/bin"))?;

    let main = package.join("src/main.rs");
    // Cargo finds the only binary by itself, whatever it is called.
    let is_alone = binaries.is_empty() && declared.len() <= 1 && !declared.iter().any(has_path);
    let name = if main.is_file() && !is_alone {
        declared_name(manifest, package, &main).or(setting("name"))
    } else {
        setting("default-run")
    };
    match name {
        Some(name) => Ok(format!("--bin={name}")),
        None if binaries.len() > 1 || declared.len() > 1 => bail!(
            "{} has several binaries; choose one with `default-run` under [package] in its Cargo.toml",
            shown(package)
        ),
        None => Ok("--bins".into()),
    }
}

/// The name in the `[[bin]]` whose path is `file`.
fn declared_name<'a>(manifest: &'a toml::Table, package: &Path, file: &Path) -> Option<&'a str> {
    let has_file = |bin: &&toml::Value| {
        bin.get("path").and_then(toml::Value::as_str).is_some_and(|path| package.join(path) == file)
    };
    let bin = manifest.get("bin")?.as_array()?.iter().find(has_file)?;
    bin.get("name")?.as_str()
}

fn keep_warnings(package: &Path, target: &Path, finished: &Path) -> Result<()> {
    let warnings = without_progress(&files::read_text(&target.join(LOG_FILE))?);
    // Cargo names a file as seen from the package, and a later run may start anywhere.
    let warnings = warnings.replace("--> src", &format!("--> {}/src", package.display()));
    files::replace(&finished.join(WARNINGS_FILE), warnings.as_bytes())
}

fn collect_binary(package: &Path, messages: &[CargoMessage], finished: &Path) -> Result<PathBuf> {
    let binary = messages.iter().find_map(|message| message.executable.as_ref());
    let binary = binary.with_context(|| format!("{} has no binary", shown(package)))?;
    fs::copy(binary, Layout::binary(finished)).on("copy", binary)?;
    Ok(binary.with_extension("d"))
}

/// Each file as a panic names it, which is as seen from the package, and its real path.
fn rust_sources(inputs: &Inputs, package: &Path) -> Vec<(PathBuf, PathBuf)> {
    let paths = inputs.own.iter().filter(|path| files::extension(path) == "rs" && path.is_file());
    paths.map(|path| (path.strip_prefix(package).unwrap_or(path).into(), path.clone())).collect()
}
