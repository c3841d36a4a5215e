//! A test with no expected output would make a whole class's marks wrong, and look like any other.

use anyhow::{Result, bail};

use crate::engine::Prepared;
use crate::engine::checker::{checker_needs_answer, unanswered_tests};
use crate::model::events::Events;
use crate::text::counted;

pub fn check(prepared: &Prepared, events: &Events) -> Result<()> {
    let problem = prepared.problem();
    if !problem.task.yields_answer() || !prepared.can_check() {
        return Ok(());
    }
    let unanswered = unanswered_tests(prepared)?;
    let Some(first) = unanswered.first() else { return Ok(()) };
    let others = match unanswered.len() - 1 {
        0 => String::new(),
        count => format!(" and {}", counted(count, "other")),
    };

    let fault = format!("{}: there is no expected output for test {}{others}", problem.id, first.name);
    let remedy = "add it (a generated test gets it from `reference` in problem.toml)";
    if problem.compares_outputs() {
        events.warn(format!("{fault}, so marks may be too high or too low; {remedy}"));
    } else if checker_needs_answer(prepared)? {
        bail!("{fault}, and without one the checker rejects a right output; {remedy}");
    }
    Ok(())
}
