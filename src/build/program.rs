//! Describes a built program, and makes the command that runs it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::entries;
use super::toolchain::Toolchain;
use super::toolchain::user_paths::UserPaths;
use crate::config::language::{Language, expand};
use crate::config::site::ONLINE_JUDGE;
use crate::exec::{Access, RunLimits, RunSpec};
use crate::files;
use crate::units::{GIB, KIB, MIB};

/// This is what a JVM, Node or Go process needs beside its heap.
const RUNTIME_OVERHEAD: u64 = 40 * MIB;
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// A build's folder has this file if the compiler printed anything.
pub const WARNINGS_FILE: &str = "warnings";

/// A build's folder has this file if the build was not made for sampling, but can serve for it.
pub const LINE_TABLES_FILE: &str = "has-line-tables";

const CHECKED_ENV: [(&str, &str); 3] = [
    ("RUST_BACKTRACE", "1"),
    // Leaks are normal here, and an assertion's abort should show where it came from.
    ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:handle_sigill=1:print_summary=0:print_legend=0"),
    ("UBSAN_OPTIONS", "print_stacktrace=1:halt_on_error=1"),
];

/// The placeholders of a command stand for these places of a build's files.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub folder: PathBuf,
    pub source: PathBuf,
    pub main_class: String,
    pub compiler_cache: PathBuf,
}

impl Layout {
    pub fn new(folder: &Path, source: PathBuf) -> Self {
        Self { folder: folder.into(), source, main_class: String::new(), compiler_cache: folder.into() }
    }

    pub fn binary(folder: &Path) -> PathBuf {
        folder.join(format!("main{}", std::env::consts::EXE_SUFFIX))
    }

    pub fn fill(&self, template: &str, memory: u64) -> String {
        let heap = memory.saturating_sub(RUNTIME_OVERHEAD).max(memory / 2).max(8 * MIB);
        expand(template, |name| {
            let path = |path: &Path| path.display().to_string();
            Some(match name {
                "source" => path(&self.source),
                "source_dir" => path(files::parent(&self.source)),
                "binary" => path(&Self::binary(&self.folder)),
                "dir" => path(&self.folder),
                "cache" => path(&self.compiler_cache),
                "main_class" => self.main_class.clone(),
                "memory_mb" => (memory / MIB).to_string(),
                "heap_mb" => (heap / MIB).to_string(),
                "young_mb" => (heap / 8 / MIB).clamp(1, 64).to_string(),
                "stack_kb" => (memory.clamp(MIB, GIB) / KIB).to_string(),
                _ => return None,
            })
        })
    }

    /// Returns the variables of a compiler or a program. One that is not confined keeps the user's PATH and locale.
    pub fn env(
        &self,
        language: &Language,
        search_path: Option<&[(String, String)]>,
        memory: u64,
    ) -> Vec<(String, String)> {
        let mut env = vec![("RUST_BACKTRACE".into(), "0".into())];
        env.extend((!language.hides_online_judge).then(|| (ONLINE_JUDGE.into(), "1".into())));
        if let Some(variables) = search_path {
            env.extend_from_slice(variables);
            env.push(("LANG".into(), "C.UTF-8".into()));
        }
        env.extend(language.env.iter().map(|(name, value)| (name.clone(), self.fill(value, memory))));
        env
    }
}

/// Returns the variables by which a confined program finds things: a PATH on which these toolchains come first, and the
/// user's own search paths for them.
pub fn search_path(toolchains: &[Arc<Toolchain>]) -> Vec<(String, String)> {
    let of_toolchains = toolchains.iter().flat_map(|toolchain| toolchain.program_folders());
    let mut folders: Vec<_> = of_toolchains.map(|folder| folder.display().to_string()).collect();
    folders.retain(|folder| !SYSTEM_PATH.contains(&folder.as_str()));
    folders.extend(SYSTEM_PATH.map(String::from));

    let mut variables = vec![("PATH".into(), folders.join(":"))];
    variables.extend(UserPaths::of_loader().variables);
    for toolchain in toolchains {
        variables.extend_from_slice(&toolchain.user_paths.variables);
    }
    variables
}

#[derive(Debug, Default)]
pub struct Program {
    /// This changes whenever the program could behave differently.
    pub key: String,
    pub language: Arc<Language>,
    pub checked: bool,
    /// Its package's own system would run it with PyPy, which is not installed.
    pub lacks_pypy: bool,
    /// These say what its site has and this machine lacks, each with a remedy.
    pub caveats: Vec<String>,
    /// These are the user's files in it, each as the path that the program knows it by and the real one.
    pub sources: Vec<(PathBuf, PathBuf)>,
    /// It expects these files in its working folder. Each is given as its name there and the path where it is kept.
    pub working_files: Vec<(String, PathBuf)>,
    /// A set of outputs is never run, and consists of these files, each given as its name and its path.
    pub outputs: Option<Vec<(String, PathBuf)>>,
    pub(super) layout: Layout,
    /// These variables, and the interpreter's flags, come from `-D`.
    pub(super) variables: Vec<(String, String)>,
    pub(super) interpreter_flags: Vec<String>,
    /// This is None if the command starts with the program's own binary.
    pub(super) interpreter: Option<Arc<Toolchain>>,
    pub(super) readable: Arc<Vec<PathBuf>>,
    pub(super) search_path: Option<Vec<(String, String)>>,
    /// Whether it may start other processes.
    pub(super) processes: bool,
}

impl Program {
    /// Returns a run in a scratch folder.
    pub fn spec(&self, args: &[String], limits: RunLimits) -> RunSpec {
        let access = Access { read: self.readable.clone(), processes: self.processes, ..Access::default() };
        RunSpec {
            command: self.command(args, limits.memory),
            env: self.env(self.search_path.as_deref(), limits.memory),
            folder_is_scratch: true,
            limits,
            access: Some(access),
            fixed_addresses: self.checked,
            ..RunSpec::default()
        }
    }

    pub fn command(&self, args: &[String], memory: u64) -> Vec<String> {
        let mut command: Vec<_> =
            self.language.run.iter().map(|word| self.layout.fill(word, memory)).collect();
        if let Some(interpreter) = &self.interpreter {
            command[0] = interpreter.program.display().to_string();
            command.splice(1..1, self.interpreter_flags.iter().cloned());
        }
        command.extend_from_slice(args);
        command
    }

    /// Of two variables with one name, the later holds.
    pub fn env(&self, search_path: Option<&[(String, String)]>, memory: u64) -> Vec<(String, String)> {
        let mut env = self.layout.env(&self.language, search_path, memory);
        if self.checked {
            env.extend(CHECKED_ENV.map(|(name, value)| (name.into(), value.into())));
        }
        env.extend_from_slice(&self.variables);
        env
    }

    /// Frees its place in the cache. It cannot be run any more.
    pub fn discard(&self) {
        _ = files::remove(&self.layout.folder);
    }

    pub fn has_line_tables(&self) -> bool {
        self.checked || self.layout.folder.join(LINE_TABLES_FILE).exists()
    }

    pub fn is_built_on_testlib(&self) -> bool {
        self.sources.iter().any(|(_, path)| files::name(path) == "testlib.h")
    }

    /// The name is empty unless the program runs on the JVM.
    pub fn main_class(&self) -> &str {
        &self.layout.main_class
    }

    pub fn interpreter_name(&self) -> Option<&str> {
        self.interpreter.as_deref().map(Toolchain::name)
    }

    /// Returns the source that was compiled or is interpreted, which may be a copy.
    pub fn main_file(&self) -> &Path {
        &self.layout.source
    }

    /// Returns what the compiler printed when it made this build, however long ago that was.
    pub fn warnings(&self) -> String {
        let printed = files::read_text(&self.layout.folder.join(WARNINGS_FILE)).unwrap_or_default();
        let mut text = printed.trim().to_owned();
        for (known_as, real) in &self.sources {
            // Those that cargo knows by a relative path are kept with their real one.
            let path = if known_as.is_absolute() { known_as } else { real };
            text = text.replace(&*path.to_string_lossy(), &files::shown(real));
        }
        text
    }

    /// Whether a Python module lies on the user's search path, in a folder that the sandbox hides.
    pub fn cannot_read_module(&self, module: &str) -> bool {
        let package = module.split('.').next();
        let folders = self.interpreter.iter().flat_map(|interpreter| &interpreter.user_paths.folders);
        let hidden = folders.filter(|folder| !self.readable.iter().any(|grant| folder.starts_with(grant)));
        hidden.flat_map(|folder| entries(folder)).any(|path| files::name(&path).split('.').next() == package)
    }

    /// Turns the paths of build folders in a message into those of the user's files.
    pub fn with_real_paths(&self, text: &str) -> String {
        with_real_paths(text, &self.sources)
    }

    /// Reads the user's own files, as far as they can be read.
    pub fn source_texts(&self) -> impl Iterator<Item = String> {
        self.sources.iter().filter_map(|(_, path)| files::read_text(path).ok())
    }
}

pub fn with_real_paths(text: &str, sources: &[(PathBuf, PathBuf)]) -> String {
    let mut replaced = text.to_owned();
    for (known_as, real) in sources {
        if text.contains(files::name(known_as)) {
            replaced = replaced.replace(&*known_as.to_string_lossy(), &files::shown(real));
        }
    }
    replaced
}
