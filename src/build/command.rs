//! Puts together a compiler's command, with its variables and all that the sandbox lets it read.

use std::path::PathBuf;
use std::sync::Arc;

use super::compiler::{COMPILER_MEMORY, compiler_spec};
use super::family::CompilerFamily;
use super::flags::without_overridden;
use super::library::Library;
use super::plan::BuildPlan;
use super::program::{Layout, search_path};
use crate::config::language::LanguageKind;
use crate::exec::{Access, RunSpec};
use crate::syntax::{self, Code, Import};

/// Returns the confined run of the compiler in `layout.folder`, with `inputs` for `{source}`.
pub fn confined_spec(
    plan: &BuildPlan,
    layout: &Layout,
    inputs: &[String],
    more_flags: &[String],
    with_library: bool,
) -> RunSpec {
    let builder = plan.builder;
    let mut toolchains = plan.toolchains.clone();
    if plan.family == CompilerFamily::Rustc {
        toolchains.extend(builder.toolchain("cc", &builder.toolchain_folder(plan.source)));
    }

    let read_now = readable_sources(plan, with_library);
    let read = Arc::new(builder.system_grants(plan.source, &plan.language, &toolchains));
    let write_now = vec![layout.compiler_cache.clone()];
    let access = Access { read, read_now, write_now, processes: true, ..Access::default() };
    let path_variable = plan.confined.then(|| search_path(&toolchains));

    let command = command(plan, layout, inputs, more_flags);
    let mut spec = compiler_spec(command, &layout.folder, builder.settings.compile_timeout);
    spec.env = layout.env(&plan.language, path_variable.as_deref(), COMPILER_MEMORY);
    // C cannot read them while it is compiled, and a macro may be called as one of gcc's own variables.
    if plan.family != CompilerFamily::Gcc {
        spec.env.extend(plan.source.defined_variables());
    }
    spec.access = Some(access);
    spec
}

fn command(plan: &BuildPlan, layout: &Layout, inputs: &[String], more_flags: &[String]) -> Vec<String> {
    let mut flags: Vec<_> = plan.flags.iter().map(|flag| layout.fill(flag, COMPILER_MEMORY)).collect();
    flags.extend_from_slice(&plan.defines);
    // The user's must win: rustc heeds the last of two options, and gcc the first of two folders.
    let at = if plan.family == CompilerFamily::Rustc { 0 } else { flags.len() };
    flags.splice(at..at, more_flags.iter().cloned());

    let fill = |word: &String| match word.as_str() {
        "{source}" => inputs.to_vec(),
        _ => vec![layout.fill(word, COMPILER_MEMORY)],
    };
    let words = &plan.language.compile;
    let (before, after) = words.split_at(plan.language.flags_at.unwrap_or(words.len()));
    let command = before.iter().flat_map(fill).chain(flags).chain(after.iter().flat_map(fill));

    let mut command = without_overridden(command.collect(), plan.family);
    if let Some(compiler) = &plan.compiler {
        command[0] = compiler.program.display().to_string();
    }
    command
}

/// Returns the source, and all that it may include.
fn readable_sources(plan: &BuildPlan, with_library: bool) -> Vec<PathBuf> {
    let mut paths = vec![plan.source.path.clone()];
    paths.extend_from_slice(&plan.source.companions);
    if let Some(crates) = &plan.crates {
        paths.push(crates.folder.clone());
    }

    if plan.confined && plan.family.reports_inputs() {
        let library = Library::of(plan.builder, plan.source);
        paths.extend_from_slice(&library.open);
        if with_library {
            let grants = plan.builder.library_grants.get(library.clone(), || Arc::new(library.grants()));
            paths.extend_from_slice(&grants);
        }
    }
    paths
}

/// Guesses whether the source names another file, since searching the library is slow. The guess may be wrong.
pub fn may_use_library(plan: &BuildPlan) -> bool {
    let has_more_files = plan.stage.is_some() || !plan.source.companions.is_empty();
    if has_more_files || !plan.builder.settings.include_paths.is_empty() {
        return true;
    }
    let text = String::from_utf8_lossy(&plan.text);
    if plan.family == CompilerFamily::Rustc {
        return !Code::new(&text, LanguageKind::Rust).imports().is_empty();
    }
    let is_of_system =
        |import: &Import| matches!(import, Import::SystemHeader(name) if !name.starts_with('/'));
    text.contains("incbin") || !syntax::c::imports(&text).iter().all(is_of_system)
}
