//! Confines cargo: decides what it and its build scripts may read, and makes the Cargo home that it sees.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::CargoInvocation;
use super::config::{CRATE_PATHS, CargoConfig, VENDOR_PATHS, cargo_home};
use super::fetch::{find_cargo, root_folder};
use super::manifest::{MANIFEST, crate_folders};
use super::stand_in::make_link;
use super::unlisted::files_below;
use crate::build::library::Library;
use crate::build::program::search_path;
use crate::build::rust::is_rust_file;
use crate::build::{BuildError, entries};
use crate::exec::{Access, RunSpec};
use crate::files::{self, OnPath};
use crate::model::Source;

/// Cargo fails if one of these is there and cannot be read.
const SYSTEM_SETTINGS: [&str; 4] =
    ["/.cargo/config", "/.cargo/config.toml", "/etc/gitconfig", "/etc/gitattributes"];
/// This part of the work folder is the Cargo home of a confined build.
pub const HOME_FOLDER: &str = "home";
/// `cargo vendor` puts one into each crate.
const VENDOR_MARK: &str = ".cargo-checksum.json";

impl CargoInvocation<'_> {
    /// Confines a run of cargo. `package` is the package's folder, or a hand-in's copy.
    pub(super) fn confine(&self, spec: &mut RunSpec, package: &Path) -> Result<(), BuildError> {
        let Self { builder, source, rustc, is_hand_in, .. } = *self;
        let home = &self.work.join(HOME_FOLDER);
        let config = CargoConfig::read((!is_hand_in).then_some(package))?;
        // A hand-in has no git dependencies, and the user's may be private.
        let downloads: &[&str] = if is_hand_in { &["registry"] } else { &["registry", "git"] };
        make_home(home, &config, downloads)?;

        let mut list_now = crate_folders([config.paths_at(&CRATE_PATHS), vec![package.into()]].concat());
        let mut read_now = readable_sources(Library::of(builder, source), &list_now);
        let manifests = manifests_above(&list_now);
        list_now.extend(manifests.iter().flat_map(|manifest| target_folders(files::parent(manifest))));
        read_now.extend(manifests);
        read_now.extend(downloads.iter().map(|name| cargo_home().join(name)));
        read_now.extend([home.into(), find_cargo(builder, rustc)?]);
        read_now.extend(SYSTEM_SETTINGS.map(PathBuf::from));
        for folder in config.paths_at(&VENDOR_PATHS) {
            let vendored = vendored_in(&folder, source);
            list_now.extend((!vendored.is_empty()).then_some(folder));
            read_now.extend(vendored);
        }

        let mut toolchains = vec![rustc.clone()];
        toolchains.extend(builder.toolchain("cc", &builder.toolchain_folder(source)));
        let language = builder.language_of(source)?;
        let read = Arc::new(builder.system_grants(source, &language, &toolchains));
        spec.access = Some(Access { read, read_now, list_now, processes: true, ..Access::default() });

        spec.env.extend(search_path(&toolchains));
        spec.env.push(("CARGO_HOME".into(), home.display().to_string()));
        spec.env.push(("LANG".into(), "C.UTF-8".into()));
        let locates_registry = |name: &str| {
            name.starts_with("CARGO_REGISTRIES_") && (name.ends_with("_INDEX") || name.ends_with("_PROTOCOL"))
        };
        let variables = std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        spec.env.extend(variables.filter(|(name, _)| locates_registry(name)));

        spec.command.insert(2, "--frozen".into());
        // From there it finds no `.cargo` folder, and so has only the settings in its home.
        spec.starts_in = Some(root_folder(&spec.folder));
        Ok(())
    }
}

/// The user's own Cargo home has tokens. This one has links to its downloads, and settings without any.
fn make_home(home: &Path, config: &CargoConfig, downloads: &[&str]) -> Result<()> {
    files::replace(&home.join("config.toml"), config.for_building().to_string().as_bytes())?;
    for name in downloads {
        let link = home.join(name);
        _ = fs::remove_file(&link);
        make_link(&cargo_home().join(name), &link).on("write", &link)?;
    }
    Ok(())
}

/// Returns the library with these crates, less test data.
fn readable_sources(library: Library, crates: &[PathBuf]) -> Vec<PathBuf> {
    let library = library.with_folders(crates);
    let mut paths = [library.grants(), library.open].concat();

    let granted: HashSet<_> = paths.iter().cloned().collect();
    for sources in crates.iter().map(|folder| folder.join("src")) {
        if !sources.ancestors().any(|folder| granted.contains(folder)) {
            // A module may have the name of a folder of tests, such as `input`.
            paths.extend(files_below(&sources, |_| false).into_iter().filter(|path| is_rust_file(path)));
        }
    }
    paths
}

/// Cargo reads these in its search for each crate's workspace.
fn manifests_above(crates: &[PathBuf]) -> Vec<PathBuf> {
    let above: HashSet<_> = crates.iter().flat_map(|folder| folder.ancestors().skip(1)).collect();
    above
        .iter()
        .map(|folder| folder.join(MANIFEST))
        .filter(|path| path.is_file() && !path.is_symlink())
        .collect()
}

/// Cargo refuses a manifest for which it finds no target, and it finds some only by listing these folders.
fn target_folders(package: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = ["src/bin", "examples"].map(|name| package.join(name));
    folders
        .into_iter()
        .filter(|folder| folder.is_dir() && files::real(folder).is_ok_and(|real| real == *folder))
}

/// Returns the crates in a folder that stands in for a registry. A package can name any folder as that, so nothing else
/// in it is opened.
fn vendored_in(folder: &Path, source: &Source) -> Vec<PathBuf> {
    let own = [&source.path, &source.home].map(|path| files::real(path).unwrap_or_else(|_| path.clone()));
    let mut paths: Vec<_> = entries(folder).filter_map(|path| files::real(&path).ok()).collect();
    // A local registry has archives, and an index of them.
    let is_archive = |path: &PathBuf| files::extension(path) == "crate" && path.is_file();
    let has_archives = paths.iter().any(is_archive);
    paths.retain(|path| {
        let is_vendored = path.join(VENDOR_MARK).is_file()
            || is_archive(path)
            || (has_archives && files::name(path) == "index");
        is_vendored && !own.iter().any(|own| own.starts_with(path))
    });
    paths
}

/// Says what the sandbox has to do with a failed build, if anything.
pub fn with_advice(error: BuildError, is_hand_in: bool) -> BuildError {
    let BuildError::Rejected(message) = error else { return error };
    let was_refused = message.contains("Permission denied") || message.contains("PermissionDenied");
    let lacks_listener = message.contains("Invalid cross-device link")
        || (was_refused && message.contains("(never executed)"));
    if lacks_listener {
        return BuildError::Failed(format!(
            "{message}\nCargo cannot build this in what the machine has of the sandbox; see `judge doctor`, or use --sandbox off."
        ));
    }
    let advice = if was_refused && is_hand_in {
        "\n--untrusted lets a build read only its own package, less test data, and write only in OUT_DIR"
    } else if was_refused {
        "\nThe sandbox lets a build read its crates and your library, but not test data or other files, and write \
         only in OUT_DIR. Add a folder to `include_paths` in judge.toml, or use --sandbox off."
    } else if message.contains("not defined at compile time") {
        "\nThe sandbox hides your environment from a build; give it a variable with -D NAME=VALUE."
    } else {
        ""
    };
    BuildError::Rejected(message + advice)
}
