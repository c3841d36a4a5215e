//! Running a compiler inside the sandbox, and telling its failures apart.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;

use super::inputs::Inputs;
use super::library::Library;
use super::plan::{Family, Plan};
use super::program::{Layout, search_path, with_real_paths};
use super::{BuildError, Builder, Profile};
use crate::exec::pool::Slot;
use crate::exec::{Access, Attachments, Exit, RunLimits, RunOutcome, RunSpec, Spool, Stop};
use crate::files::{self, OnPath};
use crate::text::first_lines;
use crate::units::{GIB, MIB, show_duration, show_size};

const COMPILER_MEMORY: u64 = 4 * GIB;
const MESSAGE_LINES: usize = 60;
impl Builder {
    /// Runs a compiler. Returns how it ended, and all that it printed to stdout.
    pub(super) fn run_compiler(
        &self,
        slot: &mut Slot,
        spec: RunSpec,
    ) -> anyhow::Result<(RunOutcome, Vec<u8>)> {
        let (stdin, stdout) = (Spool::empty()?, Spool::empty()?);
        let outcome = slot.run_to_end(
            spec,
            &Attachments { stdin: &stdin, stdout: &stdout, cancel: &self.cancel, pid: None },
        )?;
        Ok((outcome, stdout.head(files::TEXT_LIMIT)?))
    }
}

pub(super) fn compiler_spec(command: Vec<String>, folder: &Path, deadline: Duration) -> RunSpec {
    let limits = RunLimits {
        cpu: deadline * 64,
        wall: deadline,
        patient: true,
        memory: COMPILER_MEMORY,
        stack: 64 * MIB,
        output: GIB,
        scratch: GIB,
    };
    RunSpec {
        command,
        env: Vec::new(),
        folder: folder.into(),
        folder_is_scratch: false,
        limits,
        access: None,
        fixed_addresses: false,
    }
}

/// The compiler's own words, and why it was stopped if it was.
pub(super) fn compiler_message(outcome: &RunOutcome, printed: &str, deadline: Duration) -> String {
    let cause = match (outcome.stopped, outcome.exit) {
        (Some(Stop::Memory | Stop::Stack), _) => {
            format!("the compiler needed more than {}", show_size(COMPILER_MEMORY))
        }
        (Some(Stop::Cpu | Stop::Wall | Stop::Idle), _) => {
            format!(
                "the compiler did not finish within {} (`compile_timeout` in judge.toml)",
                show_duration(deadline)
            )
        }
        (Some(_), _) => "the compiler wrote too much, or started too many processes".into(),
        (None, Exit::Signal(signal)) => format!("the compiler was ended by signal {signal}"),
        (None, Exit::Code(code)) if printed.trim().is_empty() => {
            format!("the compiler failed with exit code {code}")
        }
        (None, Exit::Code(_)) => String::new(),
    };
    format!("{cause}\n{}", first_lines(printed.as_bytes(), MESSAGE_LINES)).trim().to_owned()
}

impl Plan<'_> {
    /// Whether the library must be searched. Most sources name no other file, and are spared that.
    fn may_pull_in(&self) -> bool {
        let pulls = |line: &str| match self.family {
            Family::Rustc => {
                line.contains("include")
                    || line.split([' ', '\t', ']', '{']).any(|word| word == "mod")
                        && (line.contains(';') || !line.contains('{'))
            }
            _ => {
                ["include", "embed", "incbin", "import"].iter().any(|word| line.contains(word))
                    && (!line.contains('<') || line.contains(['"']) || line.contains("</"))
            }
        };
        self.stage.is_some()
            || !self.builder.settings.include_paths.is_empty()
            || String::from_utf8_lossy(&self.text).lines().any(pulls)
    }

    /// The confined run of the compiler in `layout.folder`, with `inputs` for `{source}`.
    pub fn spec(&self, layout: &Layout, inputs: &[String], more_flags: &[String]) -> RunSpec {
        let filled = |word: &String| {
            if word == "{source}" { inputs.to_vec() } else { vec![layout.fill(word, COMPILER_MEMORY)] }
        };
        let mut command: Vec<_> = self.language.compile.iter().chain(&self.flags).flat_map(filled).collect();
        command.extend_from_slice(more_flags);
        self.compiler.iter().for_each(|compiler| command[0] = compiler.program.display().to_string());
        let mut tools = self.tools.clone();
        if self.family == Family::Rustc {
            tools.extend(self.builder.toolchain("cc", &self.builder.toolchain_folder(self.source)));
        }
        let mut read_now = vec![self.source.path.clone()];
        read_now.extend(
            self.source.companions.iter().chain(self.crates.iter().map(|crates| &crates.folder)).cloned(),
        );
        if self.confined && self.family != Family::Other {
            let library = Library::of(self.builder, self.source);
            read_now.extend(library.open.iter().cloned());
            if self.may_pull_in() {
                read_now.extend(
                    self.builder.grants.get(library.clone(), || Arc::new(library.grants())).iter().cloned(),
                );
            }
        }
        let read = Arc::new(self.builder.system_grants(self.source, &self.language, &tools));
        let mut spec = compiler_spec(command, &layout.folder, self.builder.settings.compile_timeout);
        spec.env = layout.env(
            &self.language,
            self.confined.then(|| search_path(&tools)).as_deref(),
            COMPILER_MEMORY,
        );
        spec.access =
            Some(Access { read, read_now, write_now: vec![layout.compiler_cache.clone()], processes: true });
        spec
    }

    pub fn compile_into(&self, slot: &mut Slot, finished: &Path) -> Result<(), BuildError> {
        let runs =
            self.stage.as_ref().map_or(vec![Vec::new()], |stage| stage.compiled(self.source, &self.language));
        runs.iter().try_for_each(|staged| self.compile_once(slot, finished, staged))
    }

    fn compile_once(&self, slot: &mut Slot, finished: &Path, staged: &[&String]) -> Result<(), BuildError> {
        let cache = &self.builder.cache;
        let tuned = self.language.stock_compile && self.profile == Profile::Fast;
        // Only a solution that someone is working on will be compiled again after an edit.
        let incremental =
            tuned && self.family == Family::Rustc && self.stage.is_none() && !self.builder.untrusted;
        let mut state_key = self.command_key();
        if incremental {
            state_key.add_path(&self.source.path).add([u8::from(self.confined)]);
        }
        let state = (incremental || self.language.mentions("{cache}"))
            .then(|| cache.work_folder(&state_key.name()))
            .transpose()?;
        // rustc reuses nothing if its working folder has changed.
        let folder = state.as_ref().filter(|_| incremental).map_or(finished, |state| &state.path);
        let mut layout = self.layout(folder);
        state.iter().for_each(|state| layout.compiler_cache.clone_from(&state.path));

        let mut flags: Vec<String> = match self.family {
            Family::Rustc => vec!["--emit=link,dep-info=main.d".into()],
            Family::Gcc => vec!["-MD".into()],
            Family::Other => Vec::new(),
        };
        if incremental {
            flags.extend(["-Cincremental=incremental", "-Ccodegen-units=16"].map(String::from));
        }
        let header = self.precompiled_header(slot);
        flags.extend(header.iter().map(|folder| format!("-I{}", folder.display())));
        let mut inputs: Vec<_> = staged.iter().map(|name| folder.join("src").join(name)).collect();
        inputs.extend(self.stage.is_none().then(|| self.source.path.clone()));
        let inputs: Vec<_> =
            inputs.iter().chain(&self.source.companions).map(|path| path.display().to_string()).collect();
        let mut attempt = |linking: &[&str]| {
            let flags: Vec<_> =
                flags.iter().cloned().chain(linking.iter().map(|flag| flag.to_string())).collect();
            let mut spec = self.spec(&layout, &inputs, &flags);
            spec.access.iter_mut().for_each(|access| access.read_now.extend(header.clone()));
            let ran = self.builder.run_compiler(slot, spec);
            if incremental
                && !ran
                    .as_ref()
                    .is_ok_and(|(outcome, _)| outcome.stopped.is_none() && outcome.exit != Exit::Code(101))
            {
                _ = files::remove(&folder.join("incremental"));
            }
            ran.map(|(outcome, stdout)| {
                (String::from_utf8_lossy(&[&outcome.stderr[..], &stdout].concat()).into_owned(), outcome)
            })
        };

        // A static program starts in half the time, but not every system has static libraries.
        let no_static = self.command_key().add("no static linking").name();
        let linking: &[&str] = match self.family {
            _ if !tuned || !cfg!(target_os = "linux") || cache.note::<bool>(&no_static).is_some() => &[],
            Family::Rustc => {
                &["-Ctarget-feature=+crt-static", "-Crelocation-model=static", "-Cstrip=symbols"]
            }
            Family::Gcc => &["-static", "-s"],
            Family::Other => &[],
        };
        let (mut printed, mut outcome) = attempt(linking)?;
        let is_link_failure =
            ["linking with", "ld returned", "linker command"].iter().any(|sign| printed.contains(sign));
        if !outcome.succeeded() && !linking.is_empty() && is_link_failure {
            (printed, outcome) = attempt(&[])?;
            if outcome.succeeded() {
                cache.write_note(&no_static, &true)?;
            }
        }
        if !outcome.succeeded() {
            return Err(self.rejection(&outcome, &printed, folder));
        }
        if incremental {
            for made in [Layout::binary(folder), folder.join("main.d")] {
                fs::rename(&made, finished.join(files::name(&made)))
                    .on("move", &made)
                    .context("rustc's output is missing")?;
            }
        }
        Ok(())
    }

    fn rejection(&self, outcome: &RunOutcome, printed: &str, folder: &Path) -> BuildError {
        let printed = with_real_paths(printed, &self.sources(folder, &Inputs::default()));
        let mut message = compiler_message(outcome, &printed, self.builder.settings.compile_timeout);
        // These are the machine's faults, and must not be blamed on the source.
        let starts_line = |sign: &str| printed.lines().any(|line| line.starts_with(sign));
        if starts_line("error: linker `") {
            return BuildError::unavailable(format!("{message}\ninstall a C compiler: rustc links with it"));
        }
        if printed.contains("No space left on device")
            && !String::from_utf8_lossy(&self.text).contains("No space")
        {
            return BuildError::Failed(message);
        }
        if self.confined && printed.contains("Permission denied") {
            message += "\nThe sandbox lets a compiler read your library, but not test data or other files. Add a \
                        library's folder to `include_paths` in judge.toml, or use --sandbox off.";
        }
        BuildError::Rejected(message)
    }
}
