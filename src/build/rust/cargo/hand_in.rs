//! Under `--untrusted`, cargo gets a copy of a package's source and manifests. It reads those outside the
//! sandbox while it fetches, so they must lead nowhere but into the copy and to crates.io.

use std::fs;
use std::path::Path;

use anyhow::bail;
use walkdir::{DirEntry, WalkDir};

use super::manifest::{self, MANIFEST};
use super::stand_in::StandIn;
use crate::build::library::is_hidden_name;
use crate::build::rust::is_rust_file;
use crate::build::{BuildError, Builder};
use crate::config::trust::OTHER_CRATE_SOURCES;
use crate::files::{self, OnPath, shown};
use crate::model::Source;
use crate::units::{MIB, show_size};

const SIZE_LIMIT: u64 = 256 * MIB;
/// Even an empty file takes this much of a disk.
const LEAST_FILE_SIZE: u64 = 4096;

/// Links are not copied, nor are hidden files such as `.cargo/config.toml`.
pub fn copy(builder: &Builder, source: &Source, package: &Path) -> Result<StandIn, BuildError> {
    let stand_in = StandIn::new(&builder.cache, package)?;
    let sources = package.join("src");
    let is_hidden = |path: &Path| is_hidden_name(files::name(path), path.is_dir());
    let is_entered = |entry: &DirEntry| {
        let path = entry.path();
        entry.depth() == 0
            || (!is_anothers(builder, source, package, path)
                && (path.starts_with(&sources) || !is_hidden(path)))
    };

    let mut size = 0;
    for entry in WalkDir::new(package).into_iter().filter_entry(is_entered) {
        let entry = entry.map_err(anyhow::Error::from)?;
        let path = entry.path();
        // A module may have the name of a folder of tests, such as `input`.
        let is_source =
            is_rust_file(path) || !path.ancestors().take_while(|part| *part != package).any(is_hidden);
        let Some(inside) =
            path.strip_prefix(package).ok().filter(|_| entry.file_type().is_file() && is_source)
        else {
            continue;
        };
        size += entry.metadata().map_or(0, |file| file.len()).max(LEAST_FILE_SIZE);
        if size > SIZE_LIMIT {
            return Err(BuildError::Rejected(format!(
                "{} is larger than the limit of {}",
                shown(package),
                show_size(SIZE_LIMIT)
            )));
        }
        let copy = stand_in.path().join(inside);
        files::make_folder(files::parent(&copy))?;
        fs::copy(path, &copy).on("copy", path)?;
        if files::name(path) == MANIFEST {
            vet(files::parent(&copy), stand_in.path()).map_err(|cause| {
                BuildError::Rejected(format!(
                    "{}: {}",
                    shown(path),
                    stand_in.with_real_paths(&format!("{cause:#}"))
                ))
            })?;
        }
    }
    stand_alone(stand_in.path())
        .map_err(|error| BuildError::Rejected(stand_in.with_real_paths(&format!("{error:#}"))))?;
    Ok(stand_in)
}

/// Whether this is one of the user's problems, or may be another's solution.
fn is_anothers(builder: &Builder, source: &Source, package: &Path, path: &Path) -> bool {
    let workspace = builder.settings.workspace.iter();
    let is_users = workspace
        .flat_map(|workspace| [&workspace.problems, &workspace.solutions])
        .chain([&source.home])
        .any(|folder| folder == path);
    let is_other_binary = source.path != package
        && files::parent(path) == package.join("src/bin")
        && !files::name(path).starts_with('_')
        && (path.is_file() || path.join("main.rs").is_file());
    (is_users || is_other_binary) && !source.path.starts_with(path)
}

fn vet(folder: &Path, copy: &Path) -> anyhow::Result<()> {
    let manifest = manifest::read(folder)?;
    let tables = manifest::dependency_tables(&manifest);
    let is_used = |key: &&&str| tables.iter().any(|table| table.get(**key).is_some_and(toml::Value::is_str));
    let other_source = OTHER_CRATE_SOURCES.iter().find(is_used).map(|key| format!("by `{key}`"));

    // To cargo, a pattern such as `.*` also matches `..`.
    let may_climb =
        |pattern: &&str| pattern.split('/').any(|part| part != "." && part.starts_with(['.', '[']));
    let leads_out =
        |path: &&str| !files::absolute(&folder.join(path)).is_ok_and(|path| path.starts_with(copy));
    let named = manifest::dependency_paths(&manifest).chain(manifest::named_workspace(&manifest));
    let outside = named.chain(manifest::member_patterns(&manifest)).find(leads_out);
    let other_path = outside.or(manifest::member_patterns(&manifest).find(may_climb));
    if let Some(way) = other_source.or(other_path.map(|path| format!("from {path}"))) {
        bail!("--untrusted takes crates only from crates.io and the package's own folder, and not {way}");
    }
    Ok(())
}

/// Makes the copy a workspace, since cargo would otherwise look for one above the cache.
fn stand_alone(copy: &Path) -> anyhow::Result<()> {
    if manifest::read(copy)?.contains_key("workspace") {
        return Ok(());
    }
    let file = copy.join(MANIFEST);
    files::replace(&file, (files::read_text(&file)? + "\n[workspace]\n").as_bytes())
}
