//! Running the programs that list a problem's tests. No reader runs anything, so such a problem is read twice.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::build::Builder;
use crate::discover::Targets;
use crate::exec::pool::{Pool, Slot};
use crate::exec::{Attachments, RunLimits, Spool};
use crate::files::{self, shown};
use crate::model::results::ProblemError;
use crate::model::task::TestLister;
use crate::text::last_lines;
use crate::units::{GIB, show_size};

const TIME_LIMIT: Duration = Duration::from_secs(60);
const LIMITS: RunLimits = RunLimits {
    cpu: TIME_LIMIT,
    wall: TIME_LIMIT,
    patient: true,
    memory: GIB,
    stack: GIB,
    output: files::TEXT_LIMIT,
    scratch: files::TEXT_LIMIT,
};
const STDERR_LINES: usize = 4;

/// Returns what `read` gives once every problem has its tests. A problem whose tests cannot be listed is an error.
pub fn read_with(builder: &Builder, pool: &Pool, read: impl Fn() -> Result<Targets>) -> Result<Targets> {
    let targets = read()?;
    if !targets.problems.iter().any(|problem| problem.test_lister.is_some()) {
        return Ok(targets);
    }

    let mut errors = Vec::new();
    for problem in &targets.problems {
        if let Some(lister) = &problem.test_lister
            && let Err(error) = pool.with_worker(|worker| list(builder, &mut worker.tools, lister))
        {
            builder.cancel.check()?;
            errors.push(ProblemError::new(&problem.id, error));
        }
    }
    let mut targets = read()?;
    targets.problems.retain(|problem| errors.iter().all(|error| error.problem != problem.id));
    targets.errors.append(&mut errors);
    Ok(targets)
}

fn list(builder: &Builder, slot: &mut Slot, lister: &TestLister) -> Result<()> {
    let program = builder.build_tool(slot, "script", &lister.source)?;
    let (stdin, stdout) = (Spool::empty()?, Spool::empty()?);
    let attached = Attachments { stdin: &stdin, stdout: &stdout, cancel: &builder.cancel, pid: None };
    let outcome = slot.run_to_end(program.spec(&[], LIMITS), &attached)?;
    slot.tidy();

    let script = shown(&lister.source.path);
    if !outcome.succeeded() {
        let cause = match outcome.stopped {
            Some(_) => format!(
                "it took over {} s, {} of memory or {} of output",
                TIME_LIMIT.as_secs(),
                show_size(LIMITS.memory),
                show_size(LIMITS.output)
            ),
            None => program.with_real_paths(&last_lines(&outcome.stderr, STDERR_LINES)),
        };
        let list = shown(&lister.source.path.with_extension(""));
        bail!(
            "{script} did not list the tests; mend it, or run it yourself and save its output as {list}\n{cause}"
        );
    }
    let text = String::from_utf8(stdout.head(LIMITS.output)?);
    builder.cache.write_note(&lister.note, &text.with_context(|| format!("{script} printed no UTF-8"))?)
}
