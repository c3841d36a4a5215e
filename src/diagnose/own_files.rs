//! A solution that opens files, as with `freopen`, in a problem that uses stdin and stdout.

use crate::compare::hints::Hint;
use crate::engine::attempt::{Attempt, Detail};
use crate::engine::run_test::run_test;
use crate::engine::schedule::Job;
use crate::exec::pool::Worker;
use crate::files;
use crate::formats::native::settings_file;
use crate::model::cause::{Cause, ProblemChange, Remark};
use crate::model::results::Run;
use crate::model::task::{Streams, Task};
use crate::model::verdict::Verdict;

/// Each guess costs a run.
const MOST_GUESSES: usize = 4;

/// Lines that open files are often switched off by a macro, so only a rerun with the files tells.
pub fn find(worker: &mut Worker, job: &Job, run: &Run, position: usize) -> Option<Remark> {
    let prepared = job.prepared;
    let problem = prepared.problem();
    let Task::Batch(Streams { input_file: None, output_file: None }) = problem.task else { return None };
    if run.count(Verdict::Ac) > 0 {
        return None;
    }

    let first = &run.tests[position];
    let printed_nothing =
        |remark: &Remark| matches!(remark, Remark::Hint(Hint::StopsEarly { printed: 0, .. }));
    let gave_no_output =
        first.verdict != Verdict::Wa || first.explanation.remarks.iter().any(printed_nothing);
    let case = prepared.case(prepared.test_at(position)).ok()?;

    for streams in guesses(&files::read_text(&job.submission.solution.source.path).ok()?) {
        let attempt = Attempt::new(prepared, job.runnable.as_ref()?, &case).with_detail(Detail::Verdict);
        let judged = run_test(worker, Attempt { streams: Some(&streams), ..attempt }).ok()?;
        let wrote_the_file = matches!(judged.result.explanation.cause, Some(Cause::WrongOutput { .. }))
            && streams.output_file.is_some()
            && judged.output.size() > 0;
        if judged.result.verdict == Verdict::Ac || (gave_no_output && wrote_the_file) {
            let Streams { input_file, output_file } = streams;
            let change = ProblemChange::Files { input_file, output_file };
            return Some(Remark::Suggestion { change, file: settings_file(problem) });
        }
    }
    None
}

/// The names of files that a source's string literals suggest.
fn guesses(source: &str) -> Vec<Streams> {
    let is_name = |text: &&str| {
        (1..=64).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    let literals: Vec<_> =
        source.lines().flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2)).filter(is_name).collect();
    let named = |direction: &str| {
        let fits = |name: &&&str| {
            let name = name.to_lowercase();
            name.split_once('.')
                .is_some_and(|(stem, ending)| ending == direction || stem.starts_with(direction))
        };
        literals.iter().find(fits).copied()
    };
    let (input, output) = (named("in"), named("out"));

    // In `setIO("cow")`, the name and its endings are literals of their own.
    let is_stem = |text: &&str| !text.contains('.') && !["r", "w"].contains(text);
    let stems = match input.or(output) {
        None => Vec::new(),
        Some(name) if !name.starts_with('.') => vec![""],
        Some(_) => literals.iter().copied().filter(is_stem).collect(),
    };
    let streams = |stem: &str| Streams {
        input_file: input.map(|name| format!("{stem}{name}")),
        output_file: output.map(|name| format!("{stem}{name}")),
    };
    stems.into_iter().take(MOST_GUESSES).map(streams).collect()
}
