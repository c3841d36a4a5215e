//! Having AtCoder's `vis` draw an output.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::engine::kept;
use crate::engine::prepared::Prepared;
use crate::exec::Spool;
use crate::exec::pool::Slot;
use crate::files;
use crate::model::Test;
use crate::model::task::Role;

/// `vis` writes one of these files into its working folder. The oldest versions write the second.
const NAMES: [&str; 2] = ["vis.html", "out.svg"];

/// Returns the picture's path in the cache, if the problem has a program that draws one.
pub fn draw(prepared: &Prepared, slot: &mut Slot, test: &Test, output: &Path) -> Result<Option<PathBuf>> {
    let Some(source) = &prepared.problem().authoring.visualiser else { return Ok(None) };
    let program = super::build(prepared, slot, Role::Checker, source)?;
    let input = prepared.case(test)?.input.on_disk(slot)?;
    let paths = vec![input.path.clone(), output.into()];
    let args: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
    let spec = super::run_spec(&program, &args, prepared.problem().tool_time(), paths);
    super::run(prepared, slot, spec, &Spool::empty()?, &Spool::empty()?)?;

    let written = NAMES.into_iter().find_map(|name| slot.written_file(name));
    let cache = prepared.session().cache();
    let kept =
        written.map(|path| kept::stream(cache, files::extension(&path), || std::fs::File::open(&path)));
    slot.tidy();
    kept.transpose()
}
