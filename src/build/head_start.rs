//! What is made once for a compiler's command, and spares every later build some work.

use std::path::Path;

use super::Profile;
use super::inputs::{CachedBuild, Inputs, file_clock};
use super::plan::BuildPlan;
use crate::cache::Key;

/// After this many failures in a row, a command goes without.
const MAX_ATTEMPTS: u32 = 3;

/// `make` fills a folder, and returns what it read. None if this build is to go without.
pub fn find_or_make(
    plan: &BuildPlan,
    mut recipe: Key,
    make: impl FnOnce(&Path) -> Option<Inputs>,
) -> Option<CachedBuild> {
    let cache = &plan.builder.cache;
    recipe.add([u8::from(plan.confined), u8::from(plan.builder.untrusted)]);
    if let Some(ready) = Inputs::find(cache, &recipe) {
        return Some(ready);
    }

    // It costs as much as three builds. So the first build goes without, and so does one that would have to wait.
    let failures_note = recipe.clone().add("failures").name();
    let Some(failures) = cache.note::<u32>(&failures_note) else {
        _ = cache.write_note(&failures_note, &0);
        return None;
    };
    if failures >= MAX_ATTEMPTS || plan.profile == Profile::Sampled {
        return None;
    }
    let _lock = cache.try_lock(&recipe.name())?;
    if let Some(ready) = Inputs::find(cache, &recipe) {
        return Some(ready);
    }

    let folder = cache.temp_folder().ok()?;
    let started = file_clock(folder.path());
    let inputs = make(folder.path());
    // A build that a save has cancelled says nothing of the next.
    plan.builder.cancel.check().ok()?;
    _ = cache.write_note(&failures_note, &if inputs.is_some() { 0 } else { failures + 1 });
    inputs?.publish(cache, &recipe, folder.path(), started, true).ok()
}
