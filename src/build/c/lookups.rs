//! Lists where a C compiler looked, or would look, for files. A build is stale once a file appears or goes there.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::{SEARCH_OPTIONS, SEARCH_VARIABLES};
use crate::build::flags::values_of;
use crate::build::plan::BuildPlan;
use crate::build::reuse::inputs::Inputs;
use crate::files;
use crate::syntax::{self, Import};

const SYSTEM_FOLDERS: [&str; 2] = ["/usr/local/include", "/usr/include"];

/// Completes `inputs`, whose own files must include the source. `installed` are the system's files that were read.
pub fn add_to(inputs: &mut Inputs, plan: &BuildPlan, installed: &[PathBuf]) {
    let mut names = BTreeSet::new();
    for path in &inputs.own {
        let text = files::read_text(path).unwrap_or_default();
        // The assembler reads such a file, and tells nobody.
        inputs.has_unknown |= text.contains(".incbin");
        for directive in syntax::c::directives(&text) {
            inputs.has_unknown |= directive.asked_for().any(|file| file == Import::Computed);
            names.extend(header_names(&directive.rest));
        }
    }
    for definition in values_of(&plan.words(), "-D") {
        names.extend(header_names(definition));
    }

    // A macro may be used in another file than its own, so each name is tried beside each file.
    let searched = search_folders(plan);
    let mut folders: BTreeSet<_> = inputs.own.iter().map(|path| files::parent(path)).collect();
    folders.extend(searched.iter().map(PathBuf::as_path));
    folders.extend(SYSTEM_FOLDERS.map(Path::new));
    let mut paths = BTreeSet::new();
    for folder in folders {
        paths.extend(names.iter().map(|name| place_of(folder, Path::new(name))));
    }

    // A header that was read, by whatever name, could appear in a folder that is searched earlier.
    for header in inputs.own.iter().chain(installed) {
        let parts: Vec<_> = header.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        for start in 0..parts.len() {
            let name: PathBuf = parts[start..].iter().collect();
            paths.extend(searched.iter().map(|folder| place_of(folder, &name)));
        }
    }
    inputs.looked_for.extend(paths);
}

/// A missing folder stands for all that could be in it, which keeps the list short.
fn place_of(folder: &Path, name: &Path) -> PathBuf {
    let mut path = folder.to_owned();
    for part in name.components() {
        if !path.is_dir() {
            break;
        }
        path.push(part);
    }
    path
}

/// Whether any folder that is searched for headers has something of this name.
pub fn is_header_installed(plan: &BuildPlan, name: &str) -> bool {
    search_folders(plan)
        .into_iter()
        .chain(SYSTEM_FOLDERS.map(PathBuf::from))
        .any(|folder| folder.join(name).exists())
}

/// Returns the folders that the user has put on the search path.
fn search_folders(plan: &BuildPlan) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for option in SEARCH_OPTIONS {
        folders.extend(values_of(&plan.words(), option).into_iter().map(PathBuf::from));
    }
    for name in SEARCH_VARIABLES {
        let set = plan.language.env.get(name).map(Into::into).or_else(|| std::env::var_os(name));
        folders.extend(std::env::split_paths(&set.unwrap_or_default()));
    }
    folders.retain(|folder| folder.is_absolute());
    folders
}

/// Returns what stands between quotes or angle brackets in a line.
fn header_names(line: &str) -> Vec<String> {
    let mut names = Vec::new();
    for (opening, closing) in [('"', '"'), ('<', '>')] {
        let mut rest = line;
        while let Some((_, after_opening)) = rest.split_once(opening)
            && let Some((name, after)) = after_opening.split_once(closing)
        {
            if !name.is_empty() && name.len() < 256 {
                names.push(name.rsplit('<').next().unwrap_or(name).into());
            }
            rest = after;
        }
    }
    names
}
