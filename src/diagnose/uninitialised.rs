//! A local variable of C or C++ that is read before it is set, which no sanitizer of the checked build sees.

use super::Subject;
use crate::build::Program;
use crate::build::first_error::Place;
use crate::config::language::LanguageKind;
use crate::engine::attempt::{Attempt, Detail};
use crate::engine::data::Case;
use crate::engine::run_test::run_test;
use crate::exec::Spool;
use crate::exec::pool::Worker;
use crate::files;
use crate::model::SourceLine;
use crate::model::cause::Remark;
use crate::model::verdict::Verdict;
use crate::text::has_any;
use crate::units::MIB;

/// The first flag needs GCC 12 or Clang 16. An older compiler fails the build, and nothing is said.
const ZEROING: [&str; 2] = ["-ftrivial-auto-var-init=zero", "-Wuninitialized"];
/// GCC and Clang point at the declaration in these words.
const DECLARATION_NOTES: [&str; 2] = [" declared here", "initialize the variable "];
const MOST_DECLARATIONS: usize = 3;
const COMPARED_BYTES: u64 = 8 * MIB;

/// Two builds leave different garbage in a variable. So only a solution that does not print `checked_output` in its usual
/// build is built a third time, with its variables set to zero.
pub fn find(worker: &mut Worker, subject: &Subject, case: &Case, checked_output: &Spool) -> Option<Remark> {
    if !matches!(subject.runnable.program.language.kind, LanguageKind::C | LanguageKind::Cpp) {
        return None;
    }
    let run = |worker: &mut Worker, runnable| {
        let attempt = Attempt::new(subject.prepared, runnable, case).with_detail(Detail::Verdict);
        let judged = run_test(worker, attempt).ok()?;
        Some((judged.result.verdict, judged.output.head(COMPARED_BYTES).ok()?))
    };
    let usual = run(worker, subject.runnable)?;
    if !usual.0.is_failure() || usual.1 == checked_output.head(COMPARED_BYTES).ok()? {
        return None;
    }

    let zeroing = subject.built_with(worker, &ZEROING)?;
    let zeroed = run(worker, &zeroing)?;
    // A solution that draws random numbers differs from run to run for that reason.
    if run(worker, &zeroing)? != zeroed {
        return None;
    }
    let (declarations, passes_when_zeroed) = (declarations(&zeroing.program), zeroed.0 == Verdict::Ac);
    (passes_when_zeroed || !declarations.is_empty())
        .then_some(Remark::Uninitialised { declarations, passes_when_zeroed })
}

/// The lines that declare the variables which the compiler has warned of.
fn declarations(program: &Program) -> Vec<SourceLine> {
    let (mut lines, mut is_about_unset) = (Vec::<SourceLine>::new(), false);
    for message in program.warnings().lines() {
        if message.contains(": warning: ") {
            is_about_unset = message.contains("uninitialized");
        } else if is_about_unset
            && let Some(place) = Place::at_start(message)
            && let Some(note) = place.rest.strip_prefix("note: ")
            && has_any(note, &DECLARATION_NOTES)
            && let Some(line) = own_line(program, &place)
            && !lines.contains(&line)
        {
            lines.push(line);
        }
    }
    lines.truncate(MOST_DECLARATIONS);
    lines
}

/// Returns the line at a place, if that is in one of the user's files.
fn own_line(program: &Program, place: &Place) -> Option<SourceLine> {
    let (_, path) = program.sources.iter().find(|(_, path)| files::shown(path) == place.file)?;
    Some(SourceLine::in_text(path, place.line, None, &files::read_text(path).ok()?))
}
