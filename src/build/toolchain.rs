//! Finding the real compiler or interpreter behind a name on the PATH.
//!
//! rustup, pyenv and their like put proxies there. Asking a proxy is slow, so its answer is kept for
//! as long as nothing that it consults has changed.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::BuildError;
use crate::cache::{Cache, Key, stamp};
use crate::exec::capture;
use crate::files;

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
/// Looked for in the source's folder and all above it.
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

#[derive(Debug, Serialize, Deserialize)]
pub struct Toolchain {
    pub program: PathBuf,
    /// The folders that it is installed in.
    prefixes: Vec<PathBuf>,
    /// What a proxy said of its version.
    version: String,
    stamp: String,
}

impl Toolchain {
    fn at(program: PathBuf, mut prefixes: Vec<PathBuf>, version: String) -> Self {
        let real = dunce::canonicalize(&program).unwrap_or_else(|_| program.clone());
        for path in [&program, &real] {
            let folder = files::parent(path);
            prefixes.push(if files::name(folder) == "bin" {
                files::parent(folder).into()
            } else {
                path.clone()
            });
        }
        prefixes.dedup();
        Self { stamp: stamp(&program), program, prefixes, version }
    }

    pub fn add_identity(&self, key: &mut Key) {
        key.add_path(&self.program).add(&self.stamp).add(&self.version);
    }

    pub fn name(&self) -> &str {
        files::name(&self.program)
    }

    pub fn readable(&self) -> Vec<PathBuf> {
        let home = dirs::home_dir().unwrap_or_default();
        let is_shared = |prefix: &Path| {
            [Path::new("/"), Path::new("/usr"), Path::new("/usr/local"), &home, &home.join(".local")]
                .contains(&prefix)
        };
        let parts = |prefix: &PathBuf| match is_shared(prefix) {
            true => ["bin", "lib", "lib64", "libexec", "include"].map(|part| prefix.join(part)).to_vec(),
            false => vec![prefix.clone()],
        };
        self.prefixes.iter().flat_map(parts).collect()
    }
}

pub fn locate(names: &str, folder: &Path, cache: &Cache) -> Result<Toolchain, BuildError> {
    // A compiler cache would need to write outside the sandbox, and this judge has a cache of its own.
    let is_ccache =
        |path: &PathBuf| std::fs::read_link(path).is_ok_and(|target| files::name(&target) == "ccache");
    let mut candidates = names.split('|').flat_map(|name| which::which_all(name).into_iter().flatten());
    let name = names.split('|').next().unwrap_or(names);
    let found = candidates.find(|path| !is_ccache(path)).ok_or_else(|| BuildError::Unavailable {
        reason: format!("`{name}` was not found"),
        remedy: Some("install it, or name another under [languages] in judge.toml"),
    })?;
    let found = files::absolute(&found)?;
    let Some(probe) = probe_for(files::name(&found)) else {
        return Ok(Toolchain::at(found, Vec::new(), String::new()));
    };
    let note = selection_key(&found, folder).name();
    if let Some(known) = cache.note::<Toolchain>(&note).filter(|known| known.stamp == stamp(&known.program)) {
        return Ok(known);
    }
    let ask = |args: &[&str]| capture(Command::new(&found).args(args).current_dir(folder));
    let tool =
        probe(&ask).map_err(|error| BuildError::unavailable(format!("`{name}` does not work: {error:#}")))?;
    // Nobody can tell what a home-made wrapper script consults, so that is asked every time.
    let is_script = files::read_head(&found, 2).is_ok_and(|head| head == b"#!");
    if !is_script || files::name(files::parent(&found)) == "shims" {
        cache.write_note(&note, &tool)?;
    }
    Ok(tool)
}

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
    let home = dirs::home_dir().unwrap_or_default();
    let rustup = std::env::var_os("RUSTUP_HOME").map_or_else(|| home.join(".rustup"), PathBuf::from);
    // pyenv, jenv, nodenv and goenv keep their default beside their shims.
    let beside_shims = files::parent(files::parent(found)).join("version");
    let others = [".tool-versions", ".config/mise/config.toml", ".volta/tools/user/platform.json"]
        .map(|file| home.join(file));
    let local = folder.ancestors().flat_map(|folder| SELECTING_FILES.map(|name| folder.join(name)));
    key.add_all(
        [rustup.join("settings.toml"), beside_shims]
            .into_iter()
            .chain(others)
            .chain(local)
            .map(|path| stamp(&path)),
    );
    key
}

type Ask<'a> = &'a dyn Fn(&[&str]) -> Result<String>;

fn probe_for(file_name: &str) -> Option<fn(Ask) -> Result<Toolchain>> {
    Some(
        match file_name.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
            "rustc" => |ask| in_prefix(&ask(&["--print", "sysroot"])?, "rustc", ask(&["-vV"])?),
            "go" => |ask| in_prefix(&ask(&["env", "GOROOT"])?, "go", String::new()),
            "java" => |ask| in_java_home(&ask(&["-XshowSettings:properties", "-version"])?, "java"),
            "python" | "pypy" => |ask| {
                listed(
                    &ask(&[
                        "-I",
                        "-c",
                        "import sys; print('\\n'.join([sys.executable, sys.prefix, sys.base_prefix]))",
                    ])
                    .or_else(|_| ask(&["-c", "import sys; print(sys.executable)"]))?,
                )
            },
            "node" | "nodejs" => |ask| listed(&ask(&["-p", "process.execPath"])?),
            _ => return None,
        },
    )
}

fn existing(program: PathBuf) -> Result<PathBuf> {
    program
        .is_file()
        .then_some(program.clone())
        .with_context(|| format!("{} does not exist", program.display()))
}

fn in_prefix(prefix: &str, name: &str, version: String) -> Result<Toolchain> {
    let program = Path::new(prefix).join("bin").join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    Ok(Toolchain::at(existing(program)?, Vec::new(), version))
}

fn in_java_home(properties: &str, name: &str) -> Result<Toolchain> {
    let home = properties.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
    in_prefix(home.context("it did not name its java.home")?, name, String::new())
}

/// The program on the first line, and its prefixes on the others.
fn listed(answer: &str) -> Result<Toolchain> {
    let mut paths = answer.lines().map(|line| PathBuf::from(line.trim()));
    Ok(Toolchain::at(existing(paths.next().unwrap_or_default())?, paths.collect(), String::new()))
}
