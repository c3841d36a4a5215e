//! Running an input with overflow checks and sanitizers.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Subject;
use crate::build::Profile;
use crate::engine::attempt::Attempt;
use crate::engine::data::Case;
use crate::engine::run_test::run_test;
use crate::engine::{Prepared, Runnable, crash};
use crate::exec::Spool;
use crate::exec::pool::Worker;
use crate::model::cause::Crash;

/// With this, C and C++ go on after an overflow, which then hides nothing that comes later.
const GOING_ON: (&str, &str) = ("UBSAN_OPTIONS", "print_stacktrace=1:halt_on_error=0");

#[derive(PartialEq)]
pub enum Ending {
    Clean,
    Crash(Crash),
    /// It was stopped, or failed without saying why.
    Unknown,
}

/// What one run of the checked build has shown.
#[derive(Default)]
pub struct Findings {
    /// These are in the order in which they happened.
    pub crashes: Vec<Crash>,
    /// There is an output only if the run came to a normal end.
    pub output: Option<Spool>,
}

/// The checked build of a solution, unless its language has none or it is running in that already.
pub fn of(worker: &mut Worker, subject: &Subject) -> Option<Runnable> {
    let (prepared, program) = (subject.prepared, &subject.runnable.program);
    if program.checked || program.language.debug_flags.is_empty() {
        return None;
    }
    let built = prepared.session().builder.build(&mut worker.tools, subject.source, Profile::Checked);
    let checked = prepared.runnable(built.ok()?);
    let mut variables = BTreeMap::clone(&checked.variables);
    variables.insert(GOING_ON.0.into(), GOING_ON.1.into());
    Some(Runnable { variables: Arc::new(variables), ..checked })
}

pub fn findings(worker: &mut Worker, prepared: &Prepared, checked: &Runnable, case: &Case) -> Findings {
    let Ok(judged) = run_test(worker, Attempt::new(prepared, checked, case).unchecked()) else {
        return Findings::default();
    };
    let mut crashes = crash::find_all(&checked.program, &judged.outcome.stderr);
    if judged.outcome.succeeded() || judged.outcome.stopped.is_some() {
        // It did not end in a crash, so whatever looks like one is the solution's own text.
        crashes.retain(Crash::is_overflow);
    }
    Findings { crashes, output: judged.outcome.succeeded().then_some(judged.output) }
}

/// Sums a run up by its first sure fault, or else by its first crash that may be meant.
pub fn run(worker: &mut Worker, prepared: &Prepared, checked: &Runnable, case: &Case) -> Ending {
    let Findings { crashes, output } = findings(worker, prepared, checked, case);
    match crashes.into_iter().min_by_key(|crash| (crash.is_stack_overflow(), crash.may_be_meant())) {
        Some(crash) => Ending::Crash(crash),
        None if output.is_some() => Ending::Clean,
        None => Ending::Unknown,
    }
}
