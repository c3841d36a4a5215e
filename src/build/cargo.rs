//! Building with cargo: packages, and the crates that single files may use. Cargo is not confined:
//! it needs the network, and its build scripts are trusted as a Makefile is.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::compile::{compiler_message, compiler_spec};
use super::inputs::{Entry, Inputs, file_clock, prerequisites};
use super::program::{Layout, search_path};
use super::{BuildError, Builder, Profile, Program, Toolchain};
use crate::cache::{Key, content_hash};
use crate::config::language::Language;
use crate::config::toml_file::TomlFile;
use crate::exec::pool::Slot;
use crate::files::{self, OnPath, shown};
use crate::model::Source;

/// Dependencies have to be fetched and compiled too.
const DEADLINE_FACTOR: u32 = 15;
/// Files beside or above a source that steer cargo, whether or not they exist yet.
const STEERING_FILES: [&str; 5] =
    ["Cargo.toml", "Cargo.lock", "build.rs", ".cargo/config.toml", ".cargo/config"];
const CRATES_PACKAGE: &str = "judge_crates";

/// The compiled `[languages.rust.dependencies]`.
pub struct Crates {
    pub name: String,
    pub folder: PathBuf,
    pub flags: Vec<String>,
}

#[derive(Deserialize)]
struct Artifact {
    executable: Option<PathBuf>,
}

/// What cargo is to build.
struct Job<'a> {
    package: &'a Path,
    target: &'a Path,
    rustc: &'a Toolchain,
    args: Vec<String>,
    env: &'a [(&'a str, &'a str)],
}

/// The content of each input when cargo last saw it.
#[derive(Default, Serialize, Deserialize)]
struct Seen(BTreeMap<PathBuf, String>);

fn environment_key(rustc: &Toolchain) -> Key {
    let mut key = Key::default();
    rustc.add_identity(&mut key);
    let steers = |name: &str| {
        ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_", "CARGO_PROFILE_"]
            .iter()
            .any(|start| name.starts_with(start))
    };
    let variables: BTreeMap<_, _> =
        std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(steers)).collect();
    key.add_all(variables.iter().flat_map(|(name, value)| [name, value]).map(|text| text.as_encoded_bytes()));
    key
}

/// The name that cargo knows a binary by; none if the package must have just one.
fn binary_name(source: &Source, package: &Path) -> anyhow::Result<Option<String>> {
    if source.path == package {
        return Ok(None);
    }
    let manifest: toml::Table = TomlFile::read(&package.join("Cargo.toml"))?.parse()?;
    let text = |table: &toml::Value, key| table.get(key)?.as_str().map(String::from);
    let mut declared = manifest.get("bin").and_then(toml::Value::as_array).into_iter().flatten();
    let declared =
        declared.find(|bin| text(bin, "path").is_some_and(|path| package.join(path) == source.path));
    let own_name = if files::name(&source.path) == "main.rs" {
        files::name(files::parent(&source.path))
    } else {
        files::stem(&source.path)
    };
    Ok(declared.and_then(|bin| text(bin, "name")).or(Some(own_name.into())))
}

impl Builder {
    pub(super) fn build_package(
        &self,
        slot: &mut Slot,
        source: &Source,
        package: &Path,
        language: Arc<Language>,
        profile: Profile,
    ) -> Result<Program, BuildError> {
        let rustc = self.toolchain("rustc", package)?;
        let mut target_key = environment_key(&rustc);
        target_key.add_path(package).add([profile as u8]);
        let recipe = target_key.clone().add_path(&source.path).clone();
        let entry = match Inputs::find(&self.cache, &recipe) {
            Some(entry) => entry,
            None => {
                let target = self.cache.work_folder(&target_key.name())?;
                let checks = ["OVERFLOW_CHECKS", "DEBUG_ASSERTIONS", "DEBUG"]
                    .map(|key| format!("CARGO_PROFILE_RELEASE_{key}"));
                let env: Vec<_> = checks
                    .iter()
                    .filter(|_| profile == Profile::Checked)
                    .map(|name| (name.as_str(), "true"))
                    .collect();
                let selection =
                    binary_name(source, package)?.map_or("--bins".into(), |name| format!("--bin={name}"));
                let args = ["rustc", &selection, "--", "--cfg=ONLINE_JUDGE", "-Aunexpected_cfgs"]
                    .map(String::from)
                    .to_vec();
                let job = Job { package, target: &target.path, rustc: &rustc, args, env: &env };
                self.cargo(slot, &job, &recipe, |artifacts, finished| {
                    let made = artifacts.iter().find_map(|artifact| artifact.executable.clone());
                    let made = made.with_context(|| format!("{} has no binary", shown(package)))?;
                    fs::copy(&made, Layout::binary(finished)).on("copy", &made)?;
                    Ok(made.with_extension("d"))
                })?
            }
        };
        let mut grants = self.system_grants(source, &language, &[]);
        grants.push(entry.folder.clone());
        // Panics name files as seen from the package.
        let sources = entry.inputs.own.iter().filter(|path| files::extension(path) == "rs");
        let sources =
            sources.map(|path| (path.strip_prefix(package).unwrap_or(path).into(), path.clone())).collect();
        Ok(Program {
            key: entry.name,
            checked: profile == Profile::Checked,
            sources,
            layout: Layout {
                source: source.path.clone(),
                main_class: String::new(),
                compiler_cache: entry.folder.clone(),
                folder: entry.folder,
            },
            interpreter: None,
            readable: Arc::new(grants),
            search_path: slot.is_confined().then(|| search_path(&[])),
            processes: language.processes || source.is_tool,
            language: Arc::new(Language { run: vec!["{binary}".into()], ..Arc::unwrap_or_clone(language) }),
        })
    }

    pub(super) fn crates(
        &self,
        slot: &mut Slot,
        rustc: &Toolchain,
        dependencies: &toml::Table,
    ) -> Result<Arc<Crates>, BuildError> {
        let mut manifest = toml::toml! { package = { name = CRATES_PACKAGE, version = "0.0.0", edition = "2021" } workspace = {} };
        manifest.insert("dependencies".into(), dependencies.clone().into());
        let recipe = environment_key(rustc).add(manifest.to_string()).clone();
        self.crates.get(recipe.name(), || {
            let entry = match Inputs::find(&self.cache, &recipe) {
                Some(entry) => entry,
                None => self.build_crates(slot, rustc, &manifest.to_string(), &recipe).map_err(|error| {
                    BuildError::Failed(format!(
                        "[languages.rust.dependencies] cannot be built:\n{}",
                        error.message()
                    ))
                })?,
            };
            let externs = fs::read_to_string(entry.folder.join("externs")).on("read", &entry.folder)?;
            let externs = externs.lines().filter_map(|line| line.split_once('='));
            let mut flags: Vec<_> = externs
                .map(|(name, file)| format!("--extern={name}={}", entry.folder.join(file).display()))
                .collect();
            flags.push(format!("-Ldependency={}", entry.folder.display()));
            Ok(Arc::new(Crates { name: entry.name, folder: entry.folder, flags }))
        })
    }

    fn build_crates(
        &self,
        slot: &mut Slot,
        rustc: &Toolchain,
        manifest: &str,
        recipe: &Key,
    ) -> Result<Entry, BuildError> {
        let work = self.cache.work_folder(&recipe.name())?;
        let (package, target) = (work.path.join("package"), work.path.join("target"));
        files::create(&package.join("Cargo.toml"), manifest.as_bytes())?;
        // Written anew, so that cargo compiles it and shows the command, which names each crate's file.
        files::replace(&package.join("src/lib.rs"), &b"\n"[..])?;
        let job = Job {
            package: &package,
            target: &target,
            rustc,
            args: vec!["build".into(), "--verbose".into()],
            env: &[],
        };
        self.cargo(slot, &job, recipe, |_, finished| {
            let log = fs::read_to_string(target.join("log")).on("read", &target)?;
            let command = log.lines().rfind(|line| line.contains(&format!("--crate-name {CRATES_PACKAGE} ")));
            let words = command
                .and_then(|line| shlex::split(&line.replace('`', "")))
                .context("cargo did not show its command")?;
            let mut externs = String::new();
            let mut folders = Vec::new();
            for pair in words.windows(2) {
                match (pair[0].as_str(), pair[1].split_once('=')) {
                    ("--extern", Some((name, file))) => {
                        externs +=
                            &format!("{name}={}\n", files::name(Path::new(file)).replace(".rmeta", ".rlib"))
                    }
                    ("-L", Some(("dependency", folder))) => folders.push(PathBuf::from(folder)),
                    _ => {}
                }
            }
            let libraries =
                folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
            for library in libraries.filter(|path| files::extension(path) != "d") {
                fs::copy(&library, finished.join(files::name(&library))).on("copy", &library)?;
            }
            files::replace(&finished.join("externs"), externs.as_bytes())?;
            Ok(target.join(format!("release/lib{CRATES_PACKAGE}.d")))
        })
    }

    /// Runs cargo. `collect` copies its products into a folder, and names cargo's list of the sources.
    fn cargo(
        &self,
        slot: &mut Slot,
        job: &Job,
        recipe: &Key,
        collect: impl FnOnce(&[Artifact], &Path) -> anyhow::Result<PathBuf>,
    ) -> Result<Entry, BuildError> {
        let finished = self.cache.temp_folder()?;
        let started = file_clock(finished.path());
        let seen_file = job.target.join("seen.json");
        let mut seen: Seen = fs::read(&seen_file)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default();
        // Cargo goes by dates, and would miss a file that was replaced by an older one.
        let date = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
        let went_back = |(path, hash): (&PathBuf, &String)| {
            date(path).is_some()
                && date(path) <= date(&seen_file)
                && content_hash(path).unwrap_or_default() != *hash
        };
        if seen.0.iter().any(went_back) {
            files::remove(job.target).on("remove", job.target)?;
            seen = Seen::default();
        }
        files::make_folder(job.target)?;

        let beside_rustc = job.rustc.program.with_file_name(format!("cargo{}", std::env::consts::EXE_SUFFIX));
        let cargo = if beside_rustc.is_file() {
            beside_rustc
        } else {
            self.toolchain("cargo", job.package)?.program.clone()
        };
        let common =
            ["--release", "--color=never", "--message-format=json-render-diagnostics"].map(String::from);
        let command = [&[cargo.display().to_string()], &job.args[..1], &common, &job.args[1..]].concat();
        let deadline: Duration = self.settings.compile_timeout * DEADLINE_FACTOR;
        let mut spec = compiler_spec(command, job.package, deadline);
        spec.limits.memory *= 16;
        let paths = [
            ("CARGO_TARGET_DIR", job.target),
            ("CARGO_BUILD_BUILD_DIR", job.target),
            ("RUSTC", &job.rustc.program),
        ];
        spec.env.extend(paths.map(|(name, path)| (name.into(), path.display().to_string())));
        spec.env.extend(job.env.iter().map(|(name, value)| (name.to_string(), value.to_string())));
        spec.env.push(("TMPDIR".into(), job.target.display().to_string()));
        let (outcome, stdout) = self.run_compiler(slot, spec)?;
        let log = String::from_utf8_lossy(&outcome.stderr);
        if !outcome.succeeded() {
            let is_progress = |line: &&str| {
                ["Compiling ", "Download", "Updating ", "Locking ", "Adding ", "Running ", "Fresh "]
                    .iter()
                    .any(|word| line.trim_start().starts_with(word))
            };
            let said = log.lines().filter(|line| !is_progress(line)).collect::<Vec<_>>().join("\n");
            let message = compiler_message(
                &outcome,
                &said.replace("--> src", &format!("--> {}/src", shown(job.package))),
                deadline,
            );
            // A registry that cannot be reached is not the solution's fault.
            let unreachable = ["failed to download", "failed to get `", "failed to query"]
                .iter()
                .any(|sign| log.contains(sign));
            return Err(if unreachable {
                BuildError::Failed(message)
            } else {
                BuildError::Rejected(message)
            });
        }
        files::replace(&job.target.join("log"), log.as_bytes())?;
        let artifacts: Vec<Artifact> = stdout
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect();
        let listing = collect(&artifacts, finished.path())?;

        let sources = prerequisites(&fs::read_to_string(listing).unwrap_or_default());
        let complete = !sources.is_empty() && sources.iter().all(|path| path.is_file());
        let folders: std::collections::BTreeSet<_> =
            sources.iter().flat_map(|path| path.ancestors().skip(1)).collect();
        let mut own: Vec<_> =
            folders.iter().flat_map(|folder| STEERING_FILES.map(|name| folder.join(name))).collect();
        own.extend(sources);
        own.retain(|path| !path.starts_with(self.cache.root()));
        seen.0.extend(own.iter().map(|path| (path.clone(), content_hash(path).unwrap_or_default())));
        files::replace(&seen_file, &serde_json::to_vec(&seen).map_err(anyhow::Error::from)?[..])?;
        Ok(Inputs { own, ..Inputs::default() }.publish(
            &self.cache,
            recipe,
            finished.path(),
            started,
            complete,
        )?)
    }
}
