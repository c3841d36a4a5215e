//! What a compiler says that it read.

use std::fs;
use std::path::{Path, PathBuf};

use super::inputs::{Inputs, prerequisites};
use super::plan::{BuildPlan, CompilerFamily};
use crate::cache::Shelf;
use crate::files;

/// The inputs of the build in `folder`, and whether they are known to be all that it was made from.
pub fn reported_inputs(plan: &BuildPlan, folder: &Path) -> (Inputs, bool) {
    if !plan.family.reports_inputs() {
        // It read only the staged files, and those are in the recipe.
        return (Inputs { built_in: folder.into(), ..Inputs::default() }, true);
    }

    let mut read = prerequisites(&dependency_rules(folder));
    let has_report = !read.is_empty();
    let work_shelf = plan.builder.cache.path(Shelf::Work, "");
    read.retain(|path| !path.starts_with(folder) && !path.starts_with(&work_shelf));

    let source_is_unchanged =
        plan.stage.is_some() || fs::read(&plan.source.path).is_ok_and(|text| text == plan.text);
    let all_inputs_known =
        has_report && source_is_unchanged && read.iter().all(|path| path.is_absolute() && path.exists());

    // The source itself is in the recipe already.
    read.retain(|path| *path != plan.source.path);
    let system = plan.builder.system_grants(plan.source, &plan.language, &plan.toolchains);
    let (mut installed, own): (Vec<_>, Vec<_>) =
        read.into_iter().partition(|path| system.iter().any(|folder| path.starts_with(folder)));
    if plan.family == CompilerFamily::Gcc {
        installed.extend(possible_shadows(plan, &own));
    }
    (Inputs { own, installed, built_in: folder.into() }, all_inputs_known)
}

/// The text of all the `.d` files in a folder.
fn dependency_rules(folder: &Path) -> String {
    let Ok(entries) = fs::read_dir(folder) else { return String::new() };
    entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| files::extension(path) == "d")
        .filter_map(|path| fs::read_to_string(path).ok())
        .collect()
}

/// Where a new file would be found before a header that was read.
fn possible_shadows(plan: &BuildPlan, headers: &[PathBuf]) -> Vec<PathBuf> {
    let includes: Vec<_> = plan
        .source
        .include_dirs
        .iter()
        .chain(&plan.builder.settings.include_paths)
        .map(PathBuf::as_path)
        .collect();
    let mut searched = includes.clone();
    searched.push(files::parent(&plan.source.path));

    let mut shadows = Vec::new();
    for header in headers {
        for name in includes.iter().filter_map(|folder| header.strip_prefix(folder).ok()) {
            shadows.extend(searched.iter().map(|folder| folder.join(name)).filter(|path| !path.exists()));
        }
    }
    shadows
}
