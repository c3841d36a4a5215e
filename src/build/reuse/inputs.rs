//! Remembers the files that a build read beside its source. A change to any of them makes it a new build.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::recipe::Recipe;
use crate::build::{BuildError, Builder};
use crate::cache::{Cache, Shelf, content_hash, stamp};

#[derive(Default, Serialize, Deserialize)]
pub struct Inputs {
    /// These are the user's files.
    pub own: Vec<PathBuf>,
    /// These are libraries and hundreds of system headers, so a size and a date stand for each.
    pub installed: Vec<PathBuf>,
    /// Of these paths it matters only whether something is there.
    pub looked_for: Vec<PathBuf>,
    /// These are the environment variables that the source read while it was compiled.
    pub variables: Vec<String>,
    /// This is where the compiler ran. A program names its copied sources as they were called there.
    pub built_in: PathBuf,
    /// The compiler may have read a file that is not listed here.
    #[serde(skip)]
    pub has_unknown: bool,
}

pub struct CachedBuild {
    pub name: String,
    pub folder: PathBuf,
    pub inputs: Inputs,
}

/// A folder that a compiler is to fill.
pub struct UnfinishedBuild {
    folder: TempDir,
    pub started: SystemTime,
}

/// Returns every file named as a prerequisite in a Makefile fragment, as compilers write them.
pub fn prerequisites(rules: &str) -> Vec<PathBuf> {
    // An escaped space is held as NUL until the list has been split.
    let rules = rules.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");

    let mut paths = Vec::new();
    for line in rules.lines().filter(|line| !line.starts_with('#')) {
        let Some((_target, list)) = line.split_once(": ") else { continue };
        let words = list.split(' ').filter(|word| !word.is_empty());
        paths.extend(words.map(|word| PathBuf::from(word.replace('\0', " "))));
    }

    paths.sort();
    paths.dedup();
    paths
}

/// Returns the environment variables that rustc names in such a fragment.
pub fn variables(rules: &str) -> Vec<String> {
    let settings = rules.lines().filter_map(|line| line.strip_prefix("# env-dep:"));
    settings.map(|setting| setting.split('=').next().unwrap_or(setting).into()).collect()
}

impl Inputs {
    /// Returns the recipe with the present state of each input.
    fn added_to(&self, recipe: &Recipe) -> Recipe {
        let label = |path: &PathBuf| path.to_string_lossy().into_owned();
        let presence = |path| format!("{:?}", fs::metadata(path).ok().map(|found| found.is_dir()));
        let mut whole = recipe.clone();
        let all = &mut whole.ingredients;
        all.extend(self.own.iter().map(|path| (label(path), content_hash(path).unwrap_or_default())));
        all.extend(self.looked_for.iter().map(|path| (label(path), presence(path))));
        all.extend(self.installed.iter().map(|path| (label(path), stamp(path))));
        for name in &self.variables {
            whole.add(&format!("the variable {name}"), [format!("{:?}", std::env::var_os(name))]);
        }
        whole
    }

    pub fn find(cache: &Cache, recipe: &Recipe) -> Option<CachedBuild> {
        let inputs = cache.note::<Self>(&recipe.key().name());
        let whole = inputs.as_ref().map_or_else(|| recipe.clone(), |inputs| inputs.added_to(recipe));
        let name = whole.key().name();
        let found = inputs
            .and_then(|inputs| Some(CachedBuild { folder: cache.find(Shelf::Builds, &name)?, name, inputs }));
        match found {
            Some(_) => {
                log::debug!("{} is taken from the cache, as nothing in it has changed.", recipe.product)
            }
            None => log::debug!("{} is not in the cache, as {}.", recipe.product, whole.why_missing(cache)),
        }
        found
    }

    /// Has `fill` build in an empty folder, and moves that into the cache. `fill` is told when it started. Later runs
    /// find the build only if none of the inputs that it returns is unknown, or was saved since then.
    pub fn make(
        cache: &Cache,
        recipe: &Recipe,
        fill: impl FnOnce(&Path, SystemTime) -> Result<Self, BuildError>,
    ) -> Result<CachedBuild, BuildError> {
        let build = UnfinishedBuild::begin(cache)?;
        let inputs = fill(build.folder(), build.started)?;
        build.publish(cache, recipe, inputs)
    }
}

impl UnfinishedBuild {
    pub fn begin(cache: &Cache) -> Result<Self, BuildError> {
        let folder = cache.temp_folder()?;
        // The clock that dates files lags the system's.
        Ok(Self { started: date(folder.path()).unwrap_or_else(SystemTime::now), folder })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn publish(self, cache: &Cache, recipe: &Recipe, inputs: Inputs) -> Result<CachedBuild, BuildError> {
        let mut whole = inputs.added_to(recipe);

        // A file saved during the build may not be what the compiler read. Such a build is used once.
        let now = SystemTime::now();
        let was_saved = |path: &PathBuf| {
            date(path).is_some_and(|at| (self.started..=now).contains(&at)) && path.is_file()
        };
        if !inputs.has_unknown && !inputs.own.iter().chain(&inputs.looked_for).any(was_saved) {
            cache.write_note(&recipe.key().name(), &inputs)?;
            cache.write_note(&recipe.last_build_note(), &whole.ingredients)?;
        } else {
            log::debug!(
                "{} is used only once, as it read a file that is unknown or was saved meanwhile.",
                recipe.product
            );
            whole.add("this run", [format!("{now:?} {}", std::process::id())]);
        }

        let name = whole.key().name();
        let folder = cache.publish(self.folder(), Shelf::Builds, &name)?;
        Ok(CachedBuild { folder, name, inputs })
    }
}

impl Builder {
    /// Returns the recipe's build from the cache, or else the one that `build` makes.
    pub(in crate::build) fn find_or_build(
        &self,
        recipe: &Recipe,
        build: impl FnOnce() -> Result<CachedBuild, BuildError>,
    ) -> Result<CachedBuild, BuildError> {
        let cached = Inputs::find(&self.cache, recipe).map_or_else(build, Ok)?;
        self.consulted.add_inputs(&cached.inputs);
        Ok(cached)
    }
}

/// Returns when a file was last changed.
pub fn date(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_with_spaces_and_signs_survive() {
        let rules = "out: /a\\ b/it's.c \\\n /x/\\#1$$.h\n\n/x/y.h:\n# env-dep:A=b: c\n";
        assert_eq!(prerequisites(rules), ["/a b/it's.c", "/x/#1$.h"].map(PathBuf::from));
    }
}
