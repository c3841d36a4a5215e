//! Keeps what is made once for a compiler's command, and spares every later build some work.

use std::path::Path;

use super::inputs::{CachedBuild, Inputs};
use super::recipe::Recipe;
use crate::build::command::confined_spec;
use crate::build::plan::BuildPlan;
use crate::build::program::Layout;
use crate::build::{BuildError, Profile};
use crate::exec::pool::Slot;
use crate::files;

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

    let made = Inputs::make(cache, &recipe, |folder, _| {
        let inputs = make(folder);
        // A build that a save has cancelled says nothing of the next.
        plan.builder.cancel.check().map_err(anyhow::Error::from)?;
        _ = cache.write_note(&failures_note, &if inputs.is_some() { 0 } else { failures + 1 });
        inputs.ok_or_else(|| BuildError::Failed("the compiler failed".into()))
    });
    made.ok()
}

/// Writes `text` to `file`, and compiles it in that folder with these flags added. The result is None if that fails.
pub fn compile(plan: &BuildPlan, slot: &mut Slot, file: &Path, text: &str, flags: &[String]) -> Option<()> {
    files::replace(file, text.as_bytes()).ok()?;
    let layout = Layout::new(files::parent(file), file.into());
    let spec = confined_spec(plan, &layout, &[file.display().to_string()], flags, false);
    let (outcome, _) = plan.builder.run_compiler(slot, spec).ok()?;
    outcome.succeeded().then_some(())
}
