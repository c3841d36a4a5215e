//! Reads a compiler's report of the files that it has read.

use std::fs;
use std::path::{Path, PathBuf};

use super::inputs::{CachedBuild, Inputs, prerequisites, variables};
use crate::build::c::lookups::Lookups;
use crate::build::family::CompilerFamily;
use crate::build::flags::named_files;
use crate::build::plan::BuildPlan;
use crate::build::rust::is_rust_file;
use crate::cache::Shelf;
use crate::files;
use crate::syntax::rust::other_file_of_module;

/// Returns the inputs of the build in `folder`, and whether they are known to be all that it was made from. `main` is
/// the file that was compiled, and `header` the precompiled one that it may have used.
pub fn reported_inputs(
    plan: &BuildPlan,
    folder: &Path,
    main: &Path,
    header: Option<&CachedBuild>,
) -> (Inputs, bool) {
    let mut inputs =
        Inputs { installed: named_files(&plan.words()), built_in: folder.into(), ..Inputs::default() };
    if !plan.family.reports_inputs() {
        // It read only the staged files, and those are in the recipe.
        return (inputs, true);
    }

    let rules = dependency_rules(folder);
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
    let all_exist = read.iter().all(|path| path.is_absolute() && path.exists());

    let system = plan.builder.system_grants(plan.source, &plan.language, &plan.toolchains);
    let (installed, mut own): (Vec<_>, Vec<_>) =
        read.into_iter().partition(|path| system.iter().any(|folder| path.starts_with(folder)));
    let lookups = if plan.family == CompilerFamily::Gcc {
        Lookups::of(plan, &own, &installed)
    } else {
        // rustc refuses a module that has both of its possible files.
        let modules = own.iter().filter(|path| is_rust_file(path));
        Lookups { paths: modules.map(|path| other_file_of_module(path)).collect(), has_unknown: false }
    };

    // The source and the staged files are in the recipe already.
    own.retain(|path| path != main && !path.starts_with(folder));
    inputs.own = own;
    inputs.installed.extend(installed);
    inputs.looked_for = lookups.paths.into_iter().filter(|path| !path.starts_with(folder)).collect();
    inputs.variables = variables(&rules);
    (inputs, has_report && all_exist && !lookups.has_unknown)
}

/// Returns the text of all the `.d` files in a folder.
fn dependency_rules(folder: &Path) -> String {
    let Ok(entries) = fs::read_dir(folder) else { return String::new() };
    let paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    let rule_files = paths.iter().filter(|path| files::extension(path) == "d");
    rule_files.filter_map(|path| fs::read_to_string(path).ok()).collect()
}
