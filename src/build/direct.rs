//! Builds a file or a folder with its language's own command, and not with cargo.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compile::compile;
use super::family::CompilerFamily;
use super::plan::BuildPlan;
use super::program::{Layout, Program, search_path};
use super::reuse::inputs::{CachedBuild, Inputs};
use super::reuse::reported::reported_inputs;
use super::stage::Stage;
use super::{BuildError, c, java, rust};
use crate::cache::Key;
use crate::config::language::LanguageKind;
use crate::exec::pool::Slot;
use crate::files;

const MAIN_CLASS_FILE: &str = "main-class";

pub fn build(plan: BuildPlan, slot: &mut Slot) -> Result<Program, BuildError> {
    if let Some(stage) = &plan.stage {
        plan.builder.consulted.add(stage.files.values().map(|file| &file.origin));
    }

    let recipe = plan.recipe();
    let build = || Inputs::make(&plan.builder.cache, &recipe, |folder, _| build_in(&plan, slot, folder));
    let cached = plan.builder.find_or_build(&recipe, build)?;
    Ok(program(plan, cached))
}

fn build_in(plan: &BuildPlan, slot: &mut Slot, folder: &Path) -> Result<Inputs, BuildError> {
    if let Some(stage) = &plan.stage {
        require_utf8(plan, stage)?;
        stage.write(&folder.join("src"))?;
        if plan.language.kind == LanguageKind::JavaScript {
            // Node searches upwards for one, and must not find what lies above the cache.
            files::replace(&folder.join("package.json"), &b"{}"[..])?;
        }
    }

    let main = plan.layout(folder).source;
    let compiled = if plan.language.compile.is_empty() { Ok(None) } else { compile(plan, slot, folder) };
    let header = compiled.as_ref().ok().and_then(Option::as_ref);
    let mut inputs = reported_inputs(plan, folder, &main, header);
    plan.builder.consulted.add_inputs(&inputs);
    if let Err(BuildError::Rejected(message)) = compiled {
        return Err(explain(plan, slot, message));
    }
    compiled?;

    if plan.needs_main_class() {
        let class = java::main_class::choose(plan, folder)?;
        files::replace(&folder.join(MAIN_CLASS_FILE), class.as_bytes())?;
    }
    let needs_binary = plan.language.run.iter().any(|word| word.contains("{binary}"));
    if needs_binary && !Layout::binary(folder).exists() {
        return Err(BuildError::Rejected(
            "the compiler succeeded, but made no program; is there a `main`?".into(),
        ));
    }

    inputs.has_unknown |= plan.stage.is_none() && !fs::read(&main).is_ok_and(|text| text == plan.text);
    Ok(inputs)
}

/// Turns the compiler's `message` into an error, with a hint if a crate, an edition or a standard would mend it.
fn explain(plan: &BuildPlan, slot: &mut Slot, mut message: String) -> BuildError {
    if let Some(lack) = c::remedy::missing_library(plan, &message) {
        return BuildError::unavailable(lack);
    }
    // A compiler that was stopped would only be stopped again.
    if message.starts_with("the compiler ") || plan.source.mutant.is_some() {
        return BuildError::Rejected(message);
    }
    let hint = match plan.family {
        CompilerFamily::Rustc => {
            rust::remedy::missing_crates(plan, &message).or_else(|| rust::remedy::other_edition(plan, slot))
        }
        CompilerFamily::Gcc => c::remedy::other_standard(plan, slot, &message)
            .or_else(|| c::remedy::older_compiler(plan, &message)),
        CompilerFamily::Other => None,
    };
    for hint in hint.iter().chain(&plan.caveats) {
        message += &format!("\nhint: {hint}");
    }
    BuildError::Rejected(message)
}

/// Refuses a file in an encoding that its language does not take. Python would notice only when it runs the file, and
/// javac gives no remedy. Python is lenient with the modules that it imports, but javac reads all that it is given.
fn require_utf8(plan: &BuildPlan, stage: &Stage) -> Result<(), BuildError> {
    let mut names = vec![&stage.main];
    if plan.language.whole_program {
        names = stage.compiler_runs(plan.source, &plan.language).concat();
    }
    for file in names.into_iter().filter_map(|name| stage.files.get(name)) {
        if let Err(error) = std::str::from_utf8(&file.content)
            && let Some(other_remedy) = plan.conventions().encoding_remedy(&file.content, plan)
        {
            let (before, after) = file.content.split_at(error.valid_up_to());
            let line = 1 + memchr::memchr_iter(b'\n', before).count();
            return Err(BuildError::Rejected(format!(
                "{}:{line}: the file is not UTF-8 (byte 0x{:02X}); save it as UTF-8, or {other_remedy}",
                files::shown(&file.origin),
                after[0]
            )));
        }
    }
    Ok(())
}

fn working_files(plan: &BuildPlan, folder: &Path) -> Vec<(String, PathBuf)> {
    match &plan.stage {
        Some(stage) if plan.source.rules.files_in_working_folder && stage.files.len() > 1 => {
            stage.files.keys().map(|name| (name.clone(), folder.join("src").join(name))).collect()
        }
        _ => Vec::new(),
    }
}

fn program(plan: BuildPlan, cached: CachedBuild) -> Program {
    let mut layout = plan.layout(&cached.folder);
    if plan.needs_main_class() {
        layout.main_class = fs::read_to_string(cached.folder.join(MAIN_CLASS_FILE)).unwrap_or_default();
    }

    let mut grants = plan.builder.system_grants(plan.source, &plan.language, &plan.toolchains);
    grants.push(cached.folder.clone());

    // A grader may start the solution as a process, or several times.
    let has_grader = plan.stage.as_ref().is_some_and(|stage| stage.has_grader);

    let is_jvm = plan.interpreter.as_ref().is_some_and(|it| files::stem(&it.program) == "java");

    Program {
        working_files: working_files(&plan, &cached.folder),
        outputs: None,
        sources: plan.sources(&cached.folder, &cached.inputs),
        key: Key::default().add(&cached.name).add_all(&plan.language.run).name(),
        checked: plan.profile.has_checks(),
        lacks_pypy: plan.source.rules.pypy
            && plan.language.kind == LanguageKind::Python
            && !plan.builder.has_pypy(),
        variables: plan.source.defined_variables(),
        interpreter_flags: if is_jvm { java::system_properties(plan.source) } else { Vec::new() },
        caveats: plan.caveats,
        layout,
        interpreter: plan.interpreter,
        readable: Arc::new(grants),
        search_path: plan.confined.then(|| search_path(&plan.toolchains)),
        processes: plan.language.processes || plan.source.is_tool || has_grader,
        language: plan.language,
    }
}
