//! Compiling a planned build as fast as its compiler allows, and telling the failures apart.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::command::confined_spec;
use super::compiler::compiler_message;
use super::inputs::Inputs;
use super::plan::{BuildPlan, CompilerFamily};
use super::precompiled::precompiled_header;
use super::program::{Layout, with_real_paths};
use super::{BuildError, Profile};
use crate::cache::WorkFolder;
use crate::exec::pool::Slot;
use crate::exec::{Exit, RunOutcome};
use crate::files::{self, OnPath};

const RUSTC_PANIC: Exit = Exit::Code(101);
const LINK_FAILURE_SIGNS: [&str; 3] = ["linking with", "ld returned", "linker command"];

/// Leaves the compiler's products in `finished`, which holds the staged files if there are any.
pub fn compile(plan: &BuildPlan, slot: &mut Slot, finished: &Path) -> Result<(), BuildError> {
    let Some(stage) = &plan.stage else {
        return compile_files(plan, slot, finished, std::slice::from_ref(&plan.source.path));
    };
    for names in stage.compiler_runs(plan.source, &plan.language) {
        let paths: Vec<_> = names.iter().map(|name| finished.join("src").join(name)).collect();
        compile_files(plan, slot, finished, &paths)?;
    }
    Ok(())
}

fn compile_files(
    plan: &BuildPlan,
    slot: &mut Slot,
    finished: &Path,
    paths: &[PathBuf],
) -> Result<(), BuildError> {
    let incremental = is_incremental(plan);
    let state = state_folder(plan, incremental)?;
    let folder = match &state {
        // rustc reuses nothing if its working folder has changed.
        Some(state) if incremental => &state.path,
        _ => finished,
    };
    let mut layout = plan.layout(folder);
    if let Some(state) = &state {
        layout.compiler_cache.clone_from(&state.path);
    }

    let inputs = paths.iter().chain(&plan.source.companions).map(|path| path.display().to_string()).collect();
    let header_folder = precompiled_header(plan, slot);
    let compilation = Compilation { plan, layout, inputs, header_folder, incremental };
    let output = compilation.run_preferring_static(slot)?;
    if !output.outcome.succeeded() {
        return Err(failure(plan, &output, folder));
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

/// Flags for speed are never added to a checked build, or to a command that the user wrote.
fn may_tune(plan: &BuildPlan) -> bool {
    plan.language.stock_compile && plan.profile == Profile::Fast
}

/// Only a solution that someone is working on will be compiled again after an edit.
fn is_incremental(plan: &BuildPlan) -> bool {
    may_tune(plan) && plan.family == CompilerFamily::Rustc && plan.stage.is_none() && !plan.builder.untrusted
}

/// Where the compiler keeps its state between builds, if it has any.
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

/// A run of the compiler, settled but for how it links.
struct Compilation<'a> {
    plan: &'a BuildPlan<'a>,
    layout: Layout,
    inputs: Vec<String>,
    /// Holds a precompiled header.
    header_folder: Option<PathBuf>,
    incremental: bool,
}

struct CompilerOutput {
    outcome: RunOutcome,
    /// Stderr, and then stdout.
    printed: String,
}

impl Compilation<'_> {
    /// A static program starts in half the time, but not every system has static libraries.
    fn run_preferring_static(&self, slot: &mut Slot) -> Result<CompilerOutput> {
        let cache = &self.plan.builder.cache;
        let no_static_note = self.plan.command_key().add("no static linking").name();
        let may_link_statically =
            may_tune(self.plan) && cfg!(target_os = "linux") && cache.note::<bool>(&no_static_note).is_none();
        let static_flags = static_link_flags(self.plan.family);
        if !may_link_statically || static_flags.is_empty() {
            return self.run(slot, &[]);
        }

        let output = self.run(slot, static_flags)?;
        let is_link_failure = LINK_FAILURE_SIGNS.iter().any(|sign| output.printed.contains(sign));
        if output.outcome.succeeded() || !is_link_failure {
            return Ok(output);
        }

        let output = self.run(slot, &[])?;
        if output.outcome.succeeded() {
            cache.write_note(&no_static_note, &true)?;
        }
        Ok(output)
    }

    fn run(&self, slot: &mut Slot, link_flags: &[&str]) -> Result<CompilerOutput> {
        let mut spec = confined_spec(self.plan, &self.layout, &self.inputs, &self.flags(link_flags));
        if let Some(access) = &mut spec.access
            && let Some(folder) = &self.header_folder
        {
            access.read_now.push(folder.clone());
        }
        let result = self.plan.builder.run_compiler(slot, spec);

        // A rustc that was stopped, or that panicked, may have left its state damaged.
        let ended_normally = result
            .as_ref()
            .is_ok_and(|(outcome, _)| outcome.stopped.is_none() && outcome.exit != RUSTC_PANIC);
        if self.incremental && !ended_normally {
            _ = files::remove(&self.layout.folder.join("incremental"));
        }

        let (outcome, stdout) = result?;
        let printed = String::from_utf8_lossy(&[&outcome.stderr[..], &stdout].concat()).into_owned();
        Ok(CompilerOutput { outcome, printed })
    }

    fn flags(&self, link_flags: &[&str]) -> Vec<String> {
        // These make the compiler report which files it read.
        let mut flags: Vec<String> = match self.plan.family {
            CompilerFamily::Rustc => vec!["--emit=link,dep-info=main.d".into()],
            CompilerFamily::Gcc => vec!["-MD".into()],
            CompilerFamily::Other => Vec::new(),
        };
        if self.incremental {
            flags.extend(["-Cincremental=incremental", "-Ccodegen-units=16"].map(String::from));
        }
        if let Some(folder) = &self.header_folder {
            flags.push(format!("-I{}", folder.display()));
        }
        flags.extend(link_flags.iter().map(|flag| flag.to_string()));
        flags
    }
}

fn static_link_flags(family: CompilerFamily) -> &'static [&'static str] {
    match family {
        CompilerFamily::Rustc => {
            &["-Ctarget-feature=+crt-static", "-Crelocation-model=static", "-Cstrip=symbols"]
        }
        CompilerFamily::Gcc => &["-static", "-s"],
        CompilerFamily::Other => &[],
    }
}

fn failure(plan: &BuildPlan, output: &CompilerOutput, folder: &Path) -> BuildError {
    let printed = with_real_paths(&output.printed, &plan.sources(folder, &Inputs::default()));
    let mut message = compiler_message(&output.outcome, &printed, plan.builder.settings.compile_timeout);

    // These are the machine's faults, and must not be blamed on the source.
    if printed.lines().any(|line| line.starts_with("error: linker `")) {
        return BuildError::unavailable(format!("{message}\ninstall a C compiler: rustc links with it"));
    }
    if printed.contains("No space left on device")
        && !String::from_utf8_lossy(&plan.text).contains("No space")
    {
        return BuildError::Failed(message);
    }

    if plan.confined && printed.contains("Permission denied") {
        message += "\nThe sandbox lets a compiler read your library, but not test data or other files. Add a \
                    library's folder to `include_paths` in judge.toml, or use --sandbox off.";
    }
    BuildError::Rejected(message)
}
