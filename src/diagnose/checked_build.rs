//! Running an input with overflow checks and sanitizers.

use super::Subject;
use crate::build::Profile;
use crate::engine::attempt::Attempt;
use crate::engine::data::Case;
use crate::engine::run_test::run_test;
use crate::engine::{Prepared, Runnable, crash};
use crate::exec::pool::Worker;
use crate::model::cause::{Crash, CrashKind, Explanation, Remark};

/// `todo!()` and `unimplemented!()` panic with these words, and put a colon before any others.
const UNWRITTEN_CODE: [&str; 2] = ["not yet implemented", "not implemented"];

#[derive(PartialEq)]
pub enum Ending {
    Clean,
    Crash(Crash),
    /// It was stopped, or failed without saying why.
    Unknown,
}

/// The checked build of a solution, unless its language has none or it is running in that already.
pub fn of(worker: &mut Worker, subject: &Subject) -> Option<Runnable> {
    let (prepared, program) = (subject.prepared, &subject.runnable.program);
    if program.checked || program.language.debug_flags.is_empty() {
        return None;
    }
    Some(prepared.runnable(
        prepared.session().builder.build(&mut worker.tools, subject.source, Profile::Checked).ok()?,
    ))
}

pub fn run(worker: &mut Worker, prepared: &Prepared, checked: &Runnable, case: &Case) -> Ending {
    match run_test(worker, Attempt::new(prepared, checked, case).unchecked()).map(|judged| judged.outcome) {
        Ok(outcome) if outcome.succeeded() => Ending::Clean,
        Ok(outcome) if outcome.stopped.is_none() => {
            crash::find(&checked.program, &outcome.stderr).map_or(Ending::Unknown, Ending::Crash)
        }
        _ => Ending::Unknown,
    }
}

/// What the checked build adds to what is `known` of a WA or an RE.
pub fn find(worker: &mut Worker, subject: &Subject, case: &Case, known: &Explanation) -> Option<Remark> {
    if known.crash().is_some_and(is_unwritten_code) {
        return None;
    }
    let checked = of(worker, subject)?;
    let Ending::Crash(crash) = run(worker, subject.prepared, &checked, case) else { return None };
    let is_known =
        |known: &Crash| known.kind == crash.kind && (crash.place.is_none() || known.place == crash.place);
    (!known.crash().is_some_and(is_known)).then_some(Remark::CheckedBuild(crash))
}

/// Such a crash is its own explanation.
fn is_unwritten_code(crash: &Crash) -> bool {
    let CrashKind::Panic(message) = &crash.kind else { return false };
    message.split(':').next().is_some_and(|start| UNWRITTEN_CODE.contains(&start))
}
