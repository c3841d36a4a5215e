//! Finds what a toolchain needs from outside its own folder: shared libraries, an assembler and a linker.
//!
//! Homebrew, Spack and the modules of a cluster give each of those a folder of its own.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::probe::{ToolchainProbe, is_c_compiler};
use crate::cache::{Cache, Key, stamp};
use crate::exec::capture;

/// What lies here needs only the system's own libraries, which every program may read.
const SYSTEM_FOLDERS: [&str; 5] = ["/bin", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec"];
/// This loads the parts of Python's own library that need other libraries, and lists what is then mapped.
const PYTHON_SCRIPT: &str = "
for name in '_ctypes _hashlib _decimal zlib _bz2 _lzma pyexpat _uuid'.split():
    try: __import__(name)
    except ImportError: pass
print(open('/proc/self/maps').read())";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Linked {
    /// These are the programs that a C compiler starts.
    pub helpers: Vec<PathBuf>,
    pub libraries: Vec<PathBuf>,
}

impl Linked {
    /// The program is asked once, and again when it or a search path changes.
    pub fn of(program: &Path, cache: &Cache) -> Result<Self> {
        if !cfg!(target_os = "linux") || is_of_system(program) {
            return Ok(Self::default());
        }

        let mut key = Key::default();
        key.add("linked").add_path(program).add(stamp(program));
        for name in ["PATH", "LD_LIBRARY_PATH"] {
            key.add(std::env::var_os(name).unwrap_or_default().as_encoded_bytes());
        }
        if let Some(known) = cache.note::<Self>(&key.name())
            && known.helpers.iter().chain(&known.libraries).all(|path| path.exists())
        {
            return Ok(known);
        }

        let linked = Self::find(program);
        cache.write_note(&key.name(), &linked)?;
        Ok(linked)
    }

    fn find(program: &Path) -> Self {
        let helpers = if is_c_compiler(program) { helpers_of(program) } else { Vec::new() };
        let programs = std::iter::once(program).chain(helpers.iter().map(PathBuf::as_path));
        let mut named: Vec<_> = programs.flat_map(libraries_of).collect();
        if ToolchainProbe::for_program(program) == Some(ToolchainProbe::Python) {
            named.extend(paths_in(Command::new(program).args(["-I", "-c", PYTHON_SCRIPT])));
        }

        let mut libraries: Vec<_> = named.iter().filter_map(|path| dunce::canonicalize(path).ok()).collect();
        libraries.retain(|path| path.is_file() && !is_of_system(path));
        libraries.sort();
        libraries.dedup();
        Self { helpers, libraries }
    }
}

fn is_of_system(path: &Path) -> bool {
    dunce::canonicalize(path).is_ok_and(|real| SYSTEM_FOLDERS.iter().any(|folder| real.starts_with(folder)))
}

fn helpers_of(compiler: &Path) -> Vec<PathBuf> {
    let ask = |name| capture(Command::new(compiler).arg(format!("-print-prog-name={name}"))).ok();
    let answers = ["cc1", "cc1plus", "as", "ld"].into_iter().filter_map(ask);
    // A bare name means that the compiler searches the PATH.
    answers.filter_map(|answer| which::which(answer).ok()).filter(|helper| !is_of_system(helper)).collect()
}

/// A script or a static program has no libraries.
fn libraries_of(program: &Path) -> Vec<PathBuf> {
    // The loader finds `$ORIGIN` from the real path.
    let Ok(real) = dunce::canonicalize(program) else { return Vec::new() };
    paths_in(Command::new("ldd").arg(real))
}

/// Returns the path on each line that a command prints, as in `libz.so => /opt/z/libz.so (0x7f00)`.
fn paths_in(command: &mut Command) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for line in capture(command).unwrap_or_default().lines() {
        let line = line.rsplit_once(" (0x").map_or(line, |(before, _address)| before);
        let line = line.split_once(" => ").map_or(line, |(_name, found)| found);
        if let Some(start) = line.find('/') {
            paths.push(line[start..].into());
        }
    }
    paths
}
