//! Asks a compiler or an interpreter, which may be a proxy, where it is really installed.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Toolchain;
use crate::exec::capture;
use crate::files;

/// The script is one line, since a proxy on Windows may be a batch file.
const PYTHON_SCRIPT: &str = "import os, site, sys; \
    user_site = os.path.relpath(site.getusersitepackages(), site.getuserbase()); \
    is_closed_venv = sys.base_prefix not in site.PREFIXES; \
    print('user site:' + ('' if is_closed_venv else user_site)); \
    print('\\n'.join([sys.executable, sys.prefix, sys.base_prefix]))";

/// Returns a program's name without the ending that it has on Windows.
pub fn bare_name(program: &Path) -> &str {
    let has_ending =
        ["exe", "bat", "cmd"].iter().any(|ending| files::extension(program).eq_ignore_ascii_case(ending));
    if has_ending { files::stem(program) } else { files::name(program) }
}

pub fn is_c_compiler(program: &Path) -> bool {
    bare_name(program).split('-').any(|part| ["gcc", "g++", "clang", "clang++", "cc", "c++"].contains(&part))
}

/// The programs that can be asked.
#[derive(Clone, Copy, PartialEq)]
pub enum ToolchainProbe {
    Rustc,
    Go,
    Java,
    Python,
    Node,
}

impl ToolchainProbe {
    pub fn for_program(program: &Path) -> Option<Self> {
        let name = bare_name(program);
        let without_version = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        match without_version {
            "rustc" => Some(Self::Rustc),
            "go" => Some(Self::Go),
            "java" => Some(Self::Java),
            "python" | "pypy" | "py" => Some(Self::Python),
            "node" | "nodejs" => Some(Self::Node),
            _ => None,
        }
    }

    /// A proxy's answer depends on the `folder` that it is asked in.
    pub fn run(self, program: &Path, folder: &Path) -> Result<Toolchain> {
        // rustup's backtrace would push its message out of sight.
        let ask = |args: &[&str]| {
            capture(Command::new(program).args(args).current_dir(folder).env("RUST_BACKTRACE", "0"))
        };
        match self {
            Self::Rustc => {
                let sysroot = ask(&["--print", "sysroot"])?;
                let version = ask(&["-vV"])?;
                Ok(Toolchain { version, ..in_prefix(&sysroot, "rustc")? })
            }
            Self::Go => in_prefix(&ask(&["env", "GOROOT"])?, "go"),
            Self::Java => {
                let properties = ask(&["-XshowSettings:properties", "-version"])?;
                let home = properties.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
                in_prefix(home.context("it did not name its java.home")?, "java")
            }
            Self::Python => {
                // Python 2 has neither `-I` nor `base_prefix`.
                let old_script = "import sys; print(sys.executable)";
                let answer =
                    ask(&["-I", "-X", "utf8", "-c", PYTHON_SCRIPT]).or_else(|_| ask(&["-c", old_script]))?;
                let marked = answer.strip_prefix("user site:").and_then(|rest| rest.split_once('\n'));
                let (user_site, paths) = marked.unwrap_or(("", &answer));
                Ok(Toolchain { user_site: user_site.trim().into(), ..from_lines(paths)? })
            }
            Self::Node => from_lines(&ask(&["-p", "process.execPath"])?),
        }
    }
}

fn in_prefix(prefix: &str, name: &str) -> Result<Toolchain> {
    existing(Path::new(prefix).join("bin").join(format!("{name}{EXE_SUFFIX}")), Vec::new())
}

/// The program is on the first line, and its prefixes are on the others.
fn from_lines(answer: &str) -> Result<Toolchain> {
    let mut paths = answer.lines().map(|line| PathBuf::from(line.trim()));
    existing(paths.next().unwrap_or_default(), paths.collect())
}

fn existing(program: PathBuf, prefixes: Vec<PathBuf>) -> Result<Toolchain> {
    ensure!(program.is_file(), "{} does not exist", program.display());
    Ok(Toolchain::new(program, prefixes))
}
