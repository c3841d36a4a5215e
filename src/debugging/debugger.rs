//! Finds the debugger that fits a language, and the command that stops it at the program's start.
//!
//! It starts in the program's working folder, and names the files beside that by relative paths, which
//! need no quoting.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::build::{Builder, Profile, Program};
use crate::config::language::LanguageKind;
use crate::files;
use crate::model::Source;
use crate::text::shell_word;

pub const STDIN_FILE: &str = "stdin";
/// This file tells the script the real paths of the user's files.
const SOURCES_FILE: &str = "sources.json";
const SCRIPT_FILE: &str = "start.py";

/// A sanitizer is to stop the program where it finds a fault, and the debugger shows the calls.
const NATIVE_ENV: [(&str, &str); 3] = [
    ("ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1:print_summary=0:print_legend=0"),
    ("UBSAN_OPTIONS", "abort_on_error=1:halt_on_error=1"),
    ("RUST_BACKTRACE", "0"),
];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum NativeDebugger {
    Gdb,
    Lldb,
}

pub enum Debugger {
    Native { kind: NativeDebugger, program: PathBuf, is_rust: bool },
    Pdb,
}

impl NativeDebugger {
    fn name(self) -> &'static str {
        match self {
            Self::Gdb => "gdb",
            Self::Lldb => "lldb",
        }
    }
}

impl Debugger {
    pub fn find(builder: &Builder, source: &Source, wanted: Option<NativeDebugger>) -> Result<Self> {
        let language = builder.language_of(source)?;
        let is_rust = match language.kind {
            LanguageKind::Rust => true,
            kind if kind.is_c_or_cpp() => false,
            kind if kind.is_python() && wanted.is_some() => {
                bail!("Python is debugged with pdb; leave out --debugger")
            }
            kind if kind.is_python() => return Ok(Self::Pdb),
            _ => bail!(
                "there is no debugger for {}, only for Rust, C, C++ and Python; `judge run --input FILE` \
                 shows all that a program prints",
                language.name
            ),
        };

        let kinds = match wanted {
            Some(kind) => vec![kind],
            None if cfg!(target_os = "macos") => vec![NativeDebugger::Lldb, NativeDebugger::Gdb],
            None => vec![NativeDebugger::Gdb, NativeDebugger::Lldb],
        };
        for &kind in &kinds {
            let Ok(plain) = which::which(kind.name()) else { continue };
            let program = if is_rust { rust_wrapper(builder, source, kind).unwrap_or(plain) } else { plain };
            return Ok(Self::Native { kind, program, is_rust });
        }
        let names: Vec<_> = kinds.iter().map(|kind| kind.name()).collect();
        bail!("no debugger is on the PATH; install {}", names.join(" or "))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Native { program, .. } => files::stem(program),
            Self::Pdb => "pdb",
        }
    }

    pub fn profile(&self) -> Profile {
        match self {
            Self::Native { .. } => Profile::Debug,
            Self::Pdb => Profile::Fast,
        }
    }

    /// Returns the variables that are added to the user's own.
    pub fn env(&self, program: &Program, memory: u64) -> BTreeMap<String, String> {
        let mut env = BTreeMap::from_iter(program.env(None, memory));
        if let Self::Native { .. } = self {
            env.extend(NATIVE_ENV.map(|(name, value)| (name.into(), value.into())));
        }
        env
    }

    /// Writes the debugger's own files into `folder`, and returns its command. `command` is the program's.
    pub fn set_up(&self, folder: &Path, program: &Program, command: &[String]) -> Result<Vec<String>> {
        let sources = BTreeMap::from_iter(program.sources.iter().cloned());
        files::replace(&folder.join(SOURCES_FILE), &serde_json::to_vec(&sources)?[..])?;
        let write_script = |text: &str| files::replace(&folder.join(SCRIPT_FILE), text.as_bytes());

        let Self::Native { kind, program: debugger, is_rust } = self else {
            write_script(include_str!("pdb_start.py"))?;
            return pdb_command(program, command);
        };
        let mut words = vec![debugger.display().to_string()];
        match kind {
            NativeDebugger::Gdb => {
                write_script(include_str!("gdb_start.py"))?;
                words.extend(gdb_arguments(command, *is_rust));
            }
            NativeDebugger::Lldb => words.extend(lldb_arguments(command, *is_rust)),
        }
        Ok(words)
    }
}

/// Returns `rust-gdb` or `rust-lldb` of the compiler's own toolchain, which prints a `Vec` as its elements.
fn rust_wrapper(builder: &Builder, source: &Source, kind: NativeDebugger) -> Option<PathBuf> {
    let folder = if source.path.is_dir() { &source.path } else { files::parent(&source.path) };
    let rustc = builder.toolchain("rustc", folder).ok()?;
    which::which(rustc.program.with_file_name(format!("rust-{}", kind.name()))).ok()
}

fn gdb_arguments(command: &[String], is_rust: bool) -> Vec<String> {
    let args: Vec<_> = command[1..].iter().map(|word| shell_word(word) + " ").collect();
    // The input is given with the arguments, so that it is there again at every `run`.
    let mut steps = vec![format!("set args {}< ../{STDIN_FILE}", args.concat()), "set confirm off".into()];
    steps.push(format!("source ../{SCRIPT_FILE}"));
    if is_rust {
        steps.push("break rust_panic".into());
    }
    steps.push("start".into());

    let mut words = vec!["-q".into()];
    for step in steps {
        words.extend(["-ex".into(), step]);
    }
    words.push(command[0].clone());
    words
}

fn lldb_arguments(command: &[String], is_rust: bool) -> Vec<String> {
    let mut steps = vec![format!("settings set target.input-path ../{STDIN_FILE}")];
    steps.push("settings set auto-confirm true".into());
    if is_rust {
        steps.push("breakpoint set --name rust_panic".into());
        // Plain `main` is the runtime's, and has no source.
        steps.push(
            "breakpoint set --one-shot true --func-regex '^[A-Za-z0-9_]+::main(::h[0-9a-f]+)?$'".into(),
        );
    } else {
        steps.push("breakpoint set --one-shot true --name main".into());
    }
    steps.push("process launch".into());

    let mut words = Vec::new();
    for step in steps {
        words.extend(["-o".into(), step]);
    }
    words.push("--".into());
    words.extend_from_slice(command);
    words
}

/// The interpreter gets our script before the program's main file.
fn pdb_command(program: &Program, command: &[String]) -> Result<Vec<String>> {
    let Some(at) = command.iter().position(|word| Path::new(word) == program.main_file()) else {
        bail!(
            "pdb needs `run` under [languages.{}] to have {{source}} as a word of its own",
            program.language.name
        );
    };
    let mut words = command.to_vec();
    words.insert(at, format!("../{SCRIPT_FILE}"));
    Ok(words)
}
