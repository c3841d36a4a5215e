//! Compiles a planned build as fast as its compiler allows, and tells the kinds of failure apart.
//!
//! Every shortcut is tried at the judge's own risk: only a build without any can fail a source.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::c::precompiled::precompiled_header;
use super::command::{confined_spec, may_use_library};
use super::compiler::{compiler_message, refused_setting};
use super::family::CompilerFamily;
use super::java::class_archive::{self, class_archive};
use super::plan::BuildPlan;
use super::program::{LINE_TABLES_FILE, Layout, WARNINGS_FILE, with_real_paths};
use super::reuse::inputs::{CachedBuild, Inputs};
use super::{BuildError, Profile, neighbours, static_link};
use crate::cache::WorkFolder;
use crate::exec::pool::Slot;
use crate::exec::{Exit, RunOutcome, Stop};
use crate::files::{self, OnPath};

const SIGKILL: Exit = Exit::Signal(9);
/// With these settings, rustc's allocator takes a few huge pages, and not thousands of small ones with a fault for each.
const RUSTC_ALLOCATOR: (&str, &str) = ("MALLOC_CONF", "thp:always,narenas:1");

/// Leaves the compiler's products in `finished`, which holds the staged files if there are any.
/// Returns the precompiled header that went into them.
pub fn compile(
    plan: &BuildPlan,
    slot: &mut Slot,
    finished: &Path,
) -> Result<Option<CachedBuild>, BuildError> {
    let no_static_note = plan.command_key().add("no static libraries").name();
    let mut header = None;
    let mut warnings = String::new();
    for inputs in compiler_runs(plan, finished) {
        let mut compilation = Compilation {
            header: precompiled_header(plan, slot),
            archive: class_archive(plan, slot),
            incremental: is_incremental(plan),
            statically: may_link_statically(plan)
                && plan.builder.cache.note::<bool>(&no_static_note).is_none(),
            ..Compilation::plain(plan, finished, inputs)
        };
        warnings += &compilation.repeat_until_built(slot, &no_static_note)?;
        header = compilation.header;
    }
    if !warnings.is_empty() {
        files::replace(&finished.join(WARNINGS_FILE), warnings.as_bytes())?;
    }
    Ok(header)
}

/// Whether the source builds when `flag` beats all others. Nothing of that build is kept.
pub fn compiles_plainly(plan: &BuildPlan, slot: &mut Slot, flag: &str) -> bool {
    let mut trial = plan.clone();
    trial.flags.push(flag.into());
    let Ok(folder) = plan.builder.cache.temp_folder() else { return false };
    if plan.stage.as_ref().is_some_and(|stage| stage.write(&folder.path().join("src")).is_err()) {
        return false;
    }
    compiler_runs(plan, folder.path()).into_iter().all(|inputs| {
        Compilation::plain(&trial, folder.path(), inputs)
            .run(slot)
            .is_ok_and(|output| output.outcome.succeeded())
    })
}

/// Returns the files for each run of the compiler.
fn compiler_runs(plan: &BuildPlan, finished: &Path) -> Vec<Vec<String>> {
    let with_companions = |paths: Vec<PathBuf>| {
        paths.iter().chain(&plan.source.companions).map(|path| path.display().to_string()).collect()
    };
    let Some(stage) = &plan.stage else { return vec![with_companions(vec![plan.source.path.clone()])] };
    let copies = |names: Vec<&String>| names.iter().map(|name| finished.join("src").join(name)).collect();
    stage.compiler_runs(plan.source, &plan.language).into_iter().map(copies).map(with_companions).collect()
}

/// Flags for speed are never added to a checked build, or to a command that the user wrote.
fn may_tune(plan: &BuildPlan) -> bool {
    plan.language.stock_compile && !plan.profile.has_checks()
}

fn may_link_statically(plan: &BuildPlan) -> bool {
    plan.builder.links_statically
        && may_tune(plan)
        && plan.family.reports_inputs()
        && cfg!(target_os = "linux")
}

/// Only a solution that someone is working on will be compiled again after an edit.
fn is_incremental(plan: &BuildPlan) -> bool {
    may_tune(plan) && plan.family == CompilerFamily::Rustc && plan.stage.is_none() && !plan.builder.untrusted
}

/// Returns where the compiler keeps its state between builds, if it has any.
fn state_folder<'a>(plan: &BuildPlan<'a>, incremental: bool) -> Result<Option<WorkFolder<'a>>> {
    if !incremental && !plan.language.mentions("{cache}") {
        return Ok(None);
    }
    let mut key = plan.command_key();
    if incremental {
        key.add_path(&plan.source.path).add([u8::from(plan.confined)]);
    }
    plan.builder.cache.work_folder(&key.name()).map(Some)
}

/// A run of the compiler, and the shortcuts that it takes.
struct Compilation<'a> {
    plan: &'a BuildPlan<'a>,
    finished: &'a Path,
    inputs: Vec<String>,
    header: Option<CachedBuild>,
    archive: Option<CachedBuild>,
    incremental: bool,
    statically: bool,
    /// A static link gets the flag that speeds it up.
    links_quickly: bool,
    /// If this is false, the library is not searched for its files, and they stay unreadable.
    with_library: bool,
}

struct CompilerOutput {
    outcome: RunOutcome,
    /// This holds stderr, and then stdout.
    printed: String,
    /// This is false if static linking may have changed what the program does.
    is_faithful: bool,
}

impl<'a> Compilation<'a> {
    fn plain(plan: &'a BuildPlan, finished: &'a Path, inputs: Vec<String>) -> Self {
        let (header, archive, with_library) = (None, None, may_use_library(plan));
        let (incremental, statically, links_quickly) = (false, false, false);
        Self { plan, finished, inputs, header, archive, incremental, statically, links_quickly, with_library }
    }

    /// A linker that does not know the flag for speed fails only once for a command, and costs no other shortcut.
    fn first_run(&mut self, slot: &mut Slot) -> Result<CompilerOutput> {
        let cache = &self.plan.builder.cache;
        let refusal_note = self.plan.command_key().add("no quick link").name();
        self.links_quickly = self.statically && cache.note::<bool>(&refusal_note).is_none();
        let output = self.run(slot)?;
        let was_refused = self.links_quickly
            && !output.outcome.succeeded()
            && static_link::refuses_quick_flag(self.plan.family, &output.printed);
        if !was_refused {
            return Ok(output);
        }

        log::debug!("The linker has refused a flag for speed, so this build and later ones go without it.");
        cache.write_note(&refusal_note, &true)?;
        self.links_quickly = false;
        self.run(slot)
    }

    /// Returns the compiler's warnings. `no_static_note` is written if the machine has no static libraries.
    fn repeat_until_built(&mut self, slot: &mut Slot, no_static_note: &str) -> Result<String, BuildError> {
        let mut lacks_static_libraries = false;
        let mut output = self.first_run(slot)?;
        while !output.outcome.succeeded() || !output.is_faithful {
            lacks_static_libraries |= self.statically && static_link::is_unavailable(&output.printed);
            // Losing a mutant to a shortcut costs less than building every broken mutant twice.
            let is_lost_mutant = self.plan.source.mutant.is_some()
                && !output.outcome.succeeded()
                && output.printed.contains("error")
                && !lacks_static_libraries
                && !output.printed.contains("Permission denied");
            if is_lost_mutant || !self.drop_shortcuts(&output) {
                log::debug!("The build of {} has failed.", files::shown(&self.plan.source.path));
                return Err(failure(self.plan, &output, self.finished));
            }
            output = self.run(slot)?;
        }

        if self.keeps_line_tables() {
            files::replace(&self.finished.join(LINE_TABLES_FILE), &b""[..])?;
        }
        if lacks_static_libraries {
            log::debug!("This machine has no static libraries, so later builds will not try them.");
            self.plan.builder.cache.write_note(no_static_note, &true)?;
        }
        Ok(output.printed)
    }

    /// Gives up the shortcuts that could have led to this output. Returns false if none could.
    fn drop_shortcuts(&mut self, output: &CompilerOutput) -> bool {
        if output.outcome.succeeded() {
            log::debug!("Static linking may have changed the program, so the build is repeated without it.");
            return std::mem::take(&mut self.statically);
        }
        // A build that ran out of time would only take longer without its shortcuts.
        if matches!(output.outcome.stopped, Some(Stop::Cpu | Stop::Wall | Stop::Idle | Stop::Cancelled)) {
            return false;
        }

        let lacked_library = !self.with_library && output.printed.contains("Permission denied");
        self.with_library |= lacked_library;
        let shortcuts = [
            lacked_library.then_some("leaving the library unreadable"),
            self.header.take().map(|_| "the precompiled header"),
            self.archive.take().map(|_| "the archive of javac's classes"),
            std::mem::take(&mut self.incremental).then_some("incremental compilation"),
            std::mem::take(&mut self.statically).then_some("static linking"),
        ];
        let dropped: Vec<_> = shortcuts.into_iter().flatten().collect();
        if !dropped.is_empty() {
            log::debug!("The build failed, and is repeated without {}.", dropped.join(" and "));
        }
        !dropped.is_empty()
    }

    fn run(&self, slot: &mut Slot) -> Result<CompilerOutput> {
        let state = state_folder(self.plan, self.incremental)?;
        let folder = match &state {
            // rustc reuses nothing if its working folder has changed.
            Some(state) if self.incremental => &state.path,
            _ => self.finished,
        };
        let mut layout = self.plan.layout(folder);
        if let Some(state) = &state {
            layout.compiler_cache.clone_from(&state.path);
        }

        let mut spec = confined_spec(self.plan, &layout, &self.inputs, &self.flags(), self.with_library);
        if let Some(access) = &mut spec.access {
            access.read_now.extend(self.header.iter().chain(&self.archive).map(|made| made.folder.clone()));
        }
        if self.incremental && cfg!(target_os = "linux") {
            // This comes first, so that the language's own `env` wins.
            spec.env.insert(0, (RUSTC_ALLOCATOR.0.into(), RUSTC_ALLOCATOR.1.into()));
        }
        let result = self.plan.builder.run_compiler(slot, spec);

        // A rustc that was stopped, or that panicked, may have left its state damaged.
        let ended_normally = result
            .as_ref()
            .is_ok_and(|(outcome, _)| outcome.stopped.is_none() && matches!(outcome.exit, Exit::Code(0 | 1)));
        if self.incremental && !ended_normally {
            _ = files::remove(&folder.join("incremental"));
        }

        let (outcome, stdout) = result?;
        if self.incremental && outcome.succeeded() {
            for made in [Layout::binary(folder), folder.join("main.d")] {
                fs::rename(&made, self.finished.join(files::name(&made)))
                    .on("move", &made)
                    .context("rustc's output is missing")?;
            }
        }

        let stdout = String::from_utf8_lossy(&stdout);
        let is_faithful =
            !self.statically || static_link::is_faithful(self.plan.family, self.finished, &stdout);
        let mut printed = String::from_utf8_lossy(&outcome.stderr).into_owned();
        if self.prints_rules() {
            files::replace(&folder.join("main.d"), static_link::before_table(&stdout).as_bytes())?;
        } else {
            printed += static_link::before_table(&stdout);
        }
        Ok(CompilerOutput { outcome, printed, is_faithful })
    }

    /// Line tables cost gcc little, and without a precompiled header a second build for a profile would take seconds.
    fn keeps_line_tables(&self) -> bool {
        let may_be_profiled = self.plan.source.mutant.is_none();
        self.plan.family == CompilerFamily::Gcc && self.statically && self.header.is_none() && may_be_profiled
    }

    /// Given several files, gcc would write the list of each one's headers over that of the last.
    fn prints_rules(&self) -> bool {
        self.plan.family == CompilerFamily::Gcc && self.inputs.len() > 1
    }

    fn flags(&self) -> Vec<String> {
        // These make the compiler report which files it read.
        let mut flags: Vec<String> = match self.plan.family {
            CompilerFamily::Rustc => vec!["--emit=link,dep-info=main.d".into()],
            CompilerFamily::Gcc if self.prints_rules() => ["-MD", "-MF", "-"].map(String::from).into(),
            CompilerFamily::Gcc => vec!["-MD".into()],
            CompilerFamily::Other => Vec::new(),
        };
        if self.incremental {
            flags.extend(["-Cincremental=incremental", "-Ccodegen-units=16"].map(String::from));
        }
        if let Some(header) = &self.header {
            flags.push(format!("-I{}", header.folder.display()));
        }
        if let Some(archive) = &self.archive {
            flags.extend(class_archive::flags(&archive.folder));
        }
        if self.plan.profile == Profile::Debug
            && let Some(stage) = &self.plan.stage
        {
            // A debugger is to show the user's files, and not their copies.
            let is_rust = self.plan.family == CompilerFamily::Rustc;
            let option = if is_rust { "--remap-path-prefix" } else { "-fdebug-prefix-map" };
            for (name, file) in &stage.files {
                let copy = self.finished.join("src").join(name);
                flags.push(format!("{option}={}={}", copy.display(), file.origin.display()));
            }
        }
        if self.statically {
            flags.extend(static_link::flags(self.plan.family).iter().map(|flag| flag.to_string()));
            flags.extend(self.links_quickly.then(|| static_link::quick_flag(self.plan.family)));
            if self.keeps_line_tables() {
                flags.extend(self.plan.family.line_table_flags().iter().map(|flag| flag.to_string()));
            } else if self.plan.profile == Profile::Fast {
                flags.push(static_link::strip_flag(self.plan.family).into());
            }
        }
        flags
    }
}

/// gcc outlives the program that does its work. Only its own lines start with a bare name and a colon.
fn tells_of_killed_helper(line: &str) -> bool {
    line.split_once(": ").is_some_and(|(name, rest)| {
        !name.contains([' ', '/', ':']) && rest.starts_with("fatal error: Killed signal terminated program")
    })
}

fn failure(plan: &BuildPlan, output: &CompilerOutput, folder: &Path) -> BuildError {
    // Go names a file as seen from the folder that it works in.
    let printed = output.printed.replace("\nsrc/", &format!("\n{}", folder.join("src/").display()));
    let printed = with_real_paths(&printed, &plan.sources(folder, &Inputs::default()));
    let mut message = compiler_message(&output.outcome, &printed, plan.builder.settings.compile_timeout);

    // These are the machine's faults, and must not be blamed on the source.
    if printed.lines().any(|line| line.starts_with("error: linker `")) {
        return BuildError::unavailable(format!("{message}\ninstall a C compiler: rustc links with it"));
    }
    if let Some(cause) = refused_setting(&printed) {
        return BuildError::Failed(format!("{message}\n{cause}"));
    }
    let was_killed = output.outcome.exit == SIGKILL || printed.lines().any(tells_of_killed_helper);
    if output.outcome.stopped.is_none() && was_killed {
        return BuildError::Failed(format!(
            "{message}\nthe machine may be out of memory; try again with -j 1"
        ));
    }
    if printed.contains("No space left on device")
        && !String::from_utf8_lossy(&plan.text).contains("No space")
    {
        return BuildError::Failed(message);
    }

    if plan.builder.untrusted && !plan.source.is_tool {
        if let Some(path) = neighbours::hidden(&plan.source.path, &plan.language, &printed) {
            message += &format!("\n{}", neighbours::advice(&path));
        } else if printed.contains("Permission denied") {
            message += "\n--untrusted lets a compiler read only `include_paths` in judge.toml, and the names beside \
                        the source that start with `_`";
        }
    } else if plan.confined && printed.contains("Permission denied") {
        message += "\nThe sandbox lets a compiler read your library, but not test data or other files. Add a \
                    library's folder to `include_paths` in judge.toml, or use --sandbox off.";
    }
    BuildError::Rejected(message)
}
