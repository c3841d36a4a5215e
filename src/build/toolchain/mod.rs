//! Finds the real compiler or interpreter behind a name on the PATH.
//!
//! rustup, pyenv and their like put proxies there. Asking a proxy is slow, so its answer is kept for
//! as long as nothing that it consults has changed.

mod linked;
pub mod probe;
pub mod user_paths;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use super::BuildError;
use crate::cache::{Cache, Key, stamp};
use crate::exec::capture;
use crate::files;
use linked::Linked;
use probe::{ToolchainProbe, bare_name, is_c_compiler};
use user_paths::UserPaths;

const SELECTING_VARIABLES: [&str; 8] = [
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "PYENV_VERSION",
    "PYENV_ROOT",
    "JAVA_HOME",
    "GOROOT",
    "JENV_VERSION",
    "PATH",
];
/// These files choose a toolchain. They are looked for in the source's folder and in all above it.
const SELECTING_FILES: [&str; 9] = [
    "rust-toolchain",
    "rust-toolchain.toml",
    ".python-version",
    ".node-version",
    ".java-version",
    ".go-version",
    ".tool-versions",
    "mise.toml",
    ".mise.toml",
];
/// Homebrew keeps `g++` for Apple's clang, and adds a version to its own.
const HOMEBREW_VERSIONS: std::ops::RangeInclusive<u32> = 11..=20;
/// These files choose a toolchain too, and lie in the user's home folder.
const SELECTING_HOME_FILES: [&str; 3] =
    [".tool-versions", ".config/mise/config.toml", ".volta/tools/user/platform.json"];

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Toolchain {
    pub program: PathBuf,
    /// These are the folders that it is installed in.
    prefixes: Vec<PathBuf>,
    /// This is what a proxy said of its version.
    version: String,
    stamp: String,
    /// A Python keeps the user's packages here, below their base folder. This is empty if it takes none.
    user_site: String,
    #[serde(skip)]
    linked: Linked,
    #[serde(skip)]
    pub(super) user_paths: UserPaths,
}

/// Returns the folders that a program is installed in, by its own path and by its real one.
fn prefixes_of(program: &Path) -> Vec<PathBuf> {
    let real = dunce::canonicalize(program).unwrap_or_else(|_| program.into());
    let mut prefixes = Vec::new();
    for path in [program, &real] {
        let folder = files::parent(path);
        let prefix = if files::name(folder) == "bin" { files::parent(folder) } else { path };
        prefixes.push(prefix.into());
    }

    // Homebrew's packages use each other's headers and data too, through these folders.
    if let Some(cellar) = real.ancestors().find(|folder| files::name(folder) == "Cellar") {
        let parts = ["Cellar", "opt", "lib", "include", "etc/ld.so.cache"];
        prefixes.extend(parts.map(|part| files::parent(cellar).join(part)));
    }
    prefixes
}

impl Toolchain {
    fn new(program: PathBuf, mut prefixes: Vec<PathBuf>) -> Self {
        prefixes.extend(prefixes_of(&program));
        prefixes.dedup();
        Self { stamp: stamp(&program), program, prefixes, ..Self::default() }
    }

    pub fn identity(&self) -> Key {
        let mut key = Key::default();
        key.add_path(&self.program).add(&self.stamp).add(&self.version);
        // These decide which headers and libraries it finds.
        if is_c_compiler(&self.program) {
            key.add_all(self.user_paths.variables.iter().flat_map(|(name, value)| [name, value]));
        }
        key
    }

    /// Returns the folders of its program, and of those that this starts.
    pub fn program_folders(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.program).chain(&self.linked.helpers).map(|program| files::parent(program))
    }

    /// The version is empty for any program but rustc.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Runs the program outside the sandbox, and returns what it prints.
    pub(super) fn ask(&self, args: &[&str]) -> anyhow::Result<String> {
        capture(Command::new(&self.program).args(args))
    }

    /// Keeps the answer for as long as the program is the same. A failure is not kept.
    pub(super) fn ask_once(&self, cache: &Cache, args: &[&str]) -> Option<String> {
        let note = self.identity().add_all(args).name();
        cache
            .note(&note)
            .or_else(|| self.ask(args).ok().inspect(|answer| _ = cache.write_note(&note, answer)))
    }

    /// Asks the program for its version, and returns the line that it prints.
    pub fn stated_version(&self) -> String {
        let flag = match self.name() {
            "go" => "version",
            "kotlinc" => "-version",
            _ => "--version",
        };
        let said = self.ask(&[flag]).unwrap_or_default();
        let version = said.lines().find(|line| !line.contains("warning")).unwrap_or_default();
        version.trim_start_matches("info: ").into()
    }

    pub fn name(&self) -> &str {
        bare_name(&self.program)
    }

    /// Lists what the toolchain needs to read. Of a prefix that holds other things too, that is only the usual folders.
    pub fn readable(&self) -> Vec<PathBuf> {
        let home = dirs::home_dir().unwrap_or_default();
        let shared =
            [Path::new("/"), Path::new("/usr"), Path::new("/usr/local"), &home, &home.join(".local")];

        let mut paths = self.linked.libraries.clone();
        // Its prefix may be one that stays closed, as for a wrapper in the workspace's own bin/.
        paths.push(self.program.clone());
        for prefix in &self.prefixes {
            if shared.contains(&prefix.as_path()) {
                paths.extend(["bin", "lib", "lib64", "libexec", "include"].map(|part| prefix.join(part)));
            } else {
                paths.push(prefix.clone());
            }
        }
        paths
    }
}

/// `names` are alternatives, with `|` between them.
pub fn locate(names: &str, folder: &Path, cache: &Cache) -> Result<Toolchain, BuildError> {
    let mut toolchain = find_installed(names, folder, cache)?;
    toolchain.user_paths = UserPaths::of_program(&toolchain.program, &toolchain.user_site);
    toolchain.linked = Linked::of(&toolchain.program, cache)?;
    toolchain.prefixes.extend(toolchain.linked.helpers.iter().flat_map(|helper| prefixes_of(helper)));
    Ok(toolchain)
}

/// Windows and macOS come with stubs that only tell how to install a language, so a program that fails is passed over.
fn find_installed(names: &str, folder: &Path, cache: &Cache) -> Result<Toolchain, BuildError> {
    let name = names.split('|').next().unwrap_or(names);
    let mut first_failure = None;
    for found in on_path(names) {
        // A version manager fails if it lacks the version that the user has chosen, and no other will do.
        let is_chosen = is_shim(&found) || ToolchainProbe::for_program(&found) == Some(ToolchainProbe::Rustc);
        match installed_as(name, files::absolute(&found)?, folder, cache) {
            Err(error) if !is_chosen => {
                log::debug!("{} is passed over: {}", found.display(), error.message());
                first_failure = first_failure.or(Some(error));
            }
            result => return result,
        }
    }
    Err(first_failure.unwrap_or_else(|| BuildError::Unavailable {
        reason: format!("`{name}` was not found"),
        remedy: Some("install it, or name another under [languages] in judge.toml"),
    }))
}

/// Whether one of these alternatives is on the PATH. It starts no program, so the one found may yet fail.
pub fn is_installed(names: &str) -> bool {
    on_path(names).next().is_some()
}

fn is_shim(program: &Path) -> bool {
    files::name(files::parent(program)) == "shims"
}

fn installed_as(name: &str, found: PathBuf, folder: &Path, cache: &Cache) -> Result<Toolchain, BuildError> {
    let Some(probe) = ToolchainProbe::for_program(&found) else {
        return Ok(Toolchain::new(found, Vec::new()));
    };

    let note = selection_key(&found, folder).name();
    if let Some(known) = cache.note::<Toolchain>(&note)
        && known.stamp == stamp(&known.program)
    {
        return Ok(known);
    }

    log::debug!("{} is asked where it is installed, as no earlier answer holds.", found.display());
    refuse_chosen_paths(&found, probe, folder)?;
    let toolchain = probe.run(&found, folder).map_err(|error| {
        let pin = if probe == ToolchainProbe::Rustc { rustup_pin(folder) } else { None };
        BuildError::unavailable(format!("`{name}` does not work: {error:#}{}", pin.unwrap_or_default()))
    })?;

    // Nobody can tell what a home-made wrapper script consults, so that is asked every time.
    let is_script = files::read_head(&found, 2).is_ok_and(|head| head == b"#!");
    if !is_script || is_shim(&found) {
        cache.write_note(&note, &toolchain)?;
    }
    Ok(toolchain)
}

/// A file that chooses a toolchain may give a path in place of a version, and the proxy would then start the
/// program there, outside the sandbox. mise is left out: it asks before it heeds a file of its own.
fn refuse_chosen_paths(proxy: &Path, probe: ToolchainProbe, folder: &Path) -> Result<(), BuildError> {
    let is_heeded = |name: &&&str| {
        if name.starts_with("rust-") {
            probe == ToolchainProbe::Rustc && std::env::var_os("RUSTUP_TOOLCHAIN").is_none()
        } else {
            is_shim(proxy) && !name.contains("mise")
        }
    };
    // In TOML, a backslash could spell a slash.
    let names_path = |line: &str| !line.trim_start().starts_with('#') && line.contains(['/', '\\']);
    let home = dirs::home_dir();
    for above in folder.ancestors().take_while(|above| Some(*above) != home.as_deref()) {
        for file in SELECTING_FILES.iter().filter(is_heeded).map(|name| above.join(name)) {
            if files::read_text(&file).is_ok_and(|text| text.lines().any(names_path)) {
                return Err(BuildError::Failed(format!(
                    "{} chooses a toolchain by its path, and the judge starts no program that comes with a source; \
                     name an installed version there (`rustup toolchain link` gives a Rust toolchain a name)",
                    files::shown(&file)
                )));
            }
        }
    }
    Ok(())
}

/// Returns what to add to rustup's failure, if a file has chosen the toolchain.
fn rustup_pin(folder: &Path) -> Option<String> {
    let names = || SELECTING_FILES.iter().filter(|name| name.starts_with("rust-"));
    let mut files = folder.ancestors().flat_map(|above| names().map(|name| above.join(name)));
    let file = files::shown(&files.find(|path| path.is_file())?);
    Some(format!("\n{file} chooses the toolchain; with RUSTUP_TOOLCHAIN=stable, that one is used instead"))
}

/// Returns the names to look for on the PATH, the best first.
fn candidates(names: &str, is_macos: bool) -> Vec<String> {
    let mut candidates = Vec::new();
    for name in names.split('|') {
        if name == "g++" && is_macos {
            candidates.extend(HOMEBREW_VERSIONS.rev().map(|version| format!("g++-{version}")));
        }
        // Elsewhere, other programs have the name of Windows's launcher.
        if name != "py" || cfg!(windows) || names == "py" {
            candidates.push(name.into());
        }
    }
    candidates
}

fn on_path(names: &str) -> impl Iterator<Item = PathBuf> {
    // A compiler cache would need to write outside the sandbox, and this judge has a cache of its own.
    let is_ccache =
        |path: &Path| std::fs::read_link(path).is_ok_and(|target| files::name(&target) == "ccache");
    let names = candidates(names, cfg!(target_os = "macos"));
    names
        .into_iter()
        .flat_map(|name| which::which_all(name).into_iter().flatten())
        .filter(move |path| !is_ccache(path))
}

/// Names all that the proxy at `found` may consult when it is asked in `folder`.
fn selection_key(found: &Path, folder: &Path) -> Key {
    let mut key = Key::default();
    key.add_path(found).add(stamp(found)).add_path(folder);

    let is_selecting = |name: &str| {
        SELECTING_VARIABLES.contains(&name) || name.starts_with("ASDF_") || name.starts_with("MISE_")
    };
    let mut variables: Vec<_> =
        std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_selecting)).collect();
    variables.sort();
    key.add_all(variables.iter().flat_map(|(name, value)| [name, value]).map(|text| text.as_encoded_bytes()));

    key.add_all(selecting_files(found, folder).iter().map(|path| stamp(path)));
    key
}

fn selecting_files(found: &Path, folder: &Path) -> Vec<PathBuf> {
    let home = dirs::home_dir().unwrap_or_default();
    let rustup = std::env::var_os("RUSTUP_HOME").map_or_else(|| home.join(".rustup"), PathBuf::from);
    // pyenv, jenv, nodenv and goenv keep their default beside their shims.
    let beside_shims = files::parent(files::parent(found)).join("version");

    let mut paths = vec![rustup.join("settings.toml"), beside_shims];
    paths.extend(SELECTING_HOME_FILES.map(|name| home.join(name)));
    for ancestor in folder.ancestors() {
        paths.extend(SELECTING_FILES.map(|name| ancestor.join(name)));
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::candidates;

    #[test]
    fn on_a_mac_the_newest_gnu_compiler_comes_first() {
        let names = candidates("g++|clang++", true);
        assert_eq!([&names[..2], &names[names.len() - 2..]].concat(), ["g++-20", "g++-19", "g++", "clang++"]);
        assert_eq!(candidates("g++|clang++", false), ["g++", "clang++"]);
    }
}
