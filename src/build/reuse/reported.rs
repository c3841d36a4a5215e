//! Reads a compiler's report of the files that it has read.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::inputs::{CachedBuild, Inputs, prerequisites, variables};
use crate::build::c::lookups;
use crate::build::entries;
use crate::build::family::CompilerFamily;
use crate::build::flags::named_files;
use crate::build::plan::BuildPlan;
use crate::build::rust::is_rust_file;
use crate::cache::Shelf;
use crate::files;
use crate::syntax::rust::other_file_of_module;

/// Returns the inputs of the build in `folder`. `main` is the file that was compiled, and `header` the precompiled one
/// that it may have used.
pub fn reported_inputs(plan: &BuildPlan, folder: &Path, main: &Path, header: Option<&CachedBuild>) -> Inputs {
    let mut inputs =
        Inputs { installed: named_files(&plan.words()), built_in: folder.into(), ..Inputs::default() };
    if !plan.family.reports_inputs() {
        // It read only the staged files, and those are in the recipe.
        return inputs;
    }

    let rule_files = entries(folder).filter(|path| files::extension(path) == "d");
    let rules: String = rule_files.filter_map(|path| fs::read_to_string(path).ok()).collect();
    let mut read = prerequisites(&rules);
    let has_report = !read.is_empty();
    let work_shelf = plan.builder.cache.path(Shelf::Work, "");
    read.retain(|path| !path.starts_with(&work_shelf));
    if let Some(header) = header {
        // The compiler does not list what a precompiled header was made from.
        read.retain(|path| !path.starts_with(&header.folder));
        read.extend(
            header.inputs.own.iter().chain(&header.inputs.installed).filter(|path| path.exists()).cloned(),
        );
    }
    read.push(main.into());
    read.sort();
    read.dedup();
    inputs.has_unknown = !has_report || !read.iter().all(|path| path.is_absolute() && path.exists());

    let system = plan.builder.system_grants(plan.source, &plan.language, &plan.toolchains);
    let installed: Vec<_> =
        read.extract_if(.., |path| system.iter().any(|folder| path.starts_with(folder))).collect();
    inputs.own = read;
    if plan.family == CompilerFamily::Gcc {
        lookups::add_to(&mut inputs, plan, &installed);
    } else {
        // rustc refuses a module that has both of its possible files.
        let modules = inputs.own.iter().filter(|path| is_rust_file(path));
        inputs.looked_for.extend(BTreeSet::from_iter(modules.map(|path| other_file_of_module(path))));
    }

    // The source and the staged files are in the recipe already.
    inputs.own.retain(|path| path != main && !path.starts_with(folder));
    inputs.looked_for.retain(|path| !path.starts_with(folder));
    inputs.installed.extend(installed);
    inputs.variables = variables(&rules);
    inputs
}
