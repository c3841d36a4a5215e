//! Keeps what is made once for a compiler's command, and spares every later build some work.

use std::path::Path;

use super::inputs::{CachedBuild, Inputs, file_clock};
use super::recipe::Recipe;
use crate::build::Profile;
use crate::build::plan::BuildPlan;

/// After this many failures in a row, no more attempts are made for a command.
const MAX_ATTEMPTS: u32 = 3;

/// `make` fills a folder, and returns what it read. The result is None if this build has to do without.
pub fn find_or_make(
    plan: &BuildPlan,
    mut recipe: Recipe,
    make: impl FnOnce(&Path) -> Option<Inputs>,
) -> Option<CachedBuild> {
    let cache = &plan.builder.cache;
    plan.add_sandbox(plan.add_command(&mut recipe));
    if let Some(ready) = Inputs::find(cache, &recipe) {
        return Some(ready);
    }

    // It costs as much as three builds. So the first build goes without, and so does one that would have to wait.
    let failures_note = recipe.key().add("failures").name();
    let Some(failures) = cache.note::<u32>(&failures_note) else {
        _ = cache.write_note(&failures_note, &0);
        return None;
    };
    if failures >= MAX_ATTEMPTS || plan.profile == Profile::Sampled {
        return None;
    }
    let _lock = cache.try_lock(&recipe.key().name())?;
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
