//! A line for each failure, as compilers print it, so that an editor can jump there.

use std::fmt::Display;

use crate::build::first_error;
use crate::files::shown;
use crate::model::cause::{Cause, CrashKind, Explanation, Remark, RunCause};
use crate::model::full_size::FullSizeRun;
use crate::model::location::Location;
use crate::model::results::{ProblemError, Report, Run, TestResult};
use crate::model::verdict::Verdict;
use crate::report::words::full_size::{excuse, finding, place};
use crate::report::words::location::Located;
use crate::report::words::test::paragraphs;
use crate::text::{clip, test_name, visible};

const MESSAGE_COLUMNS: usize = 400;

/// Writes the failures of the report, and then `faults`. Errors go to stderr, as they do under every format.
pub fn render(report: &Report, faults: &[ProblemError]) -> Vec<u8> {
    let faults = faults.iter().map(|ProblemError { problem, message }| {
        format!("error: {}\n", visible(format!("{problem}: {}", joined(message))))
    });
    report.runs.iter().flat_map(lines_of).chain(faults).collect::<String>().into()
}

fn lines_of(run: &Run) -> Vec<String> {
    if run.untouched && !run.ok {
        return vec![line(
            run,
            run.cause.location(),
            format!("{}: the solution is not written yet", run.verdict),
        )];
    }
    // A test with no expected output checks nothing, and silence would say that it has passed.
    let is_listed = |test: &&TestResult| run.fails_unexpectedly(test) || test.verdict == Verdict::Ran;
    let is_noted = |it: &&FullSizeRun| it.is_finding() || it.advice;
    let mut lines: Vec<_> = run.tests.iter().filter(is_listed).map(|test| of_test(run, test)).collect();
    lines.extend(run.full_size.iter().filter(is_noted).map(|it| at_full_size(run, it)));

    let is_told = run.surprise.is_some() || run.full_size.iter().any(FullSizeRun::is_finding);
    if !run.ok && !is_told && run.verdict.is_checked() {
        let cause = run.cause.to_string();
        let words = match &run.cause {
            RunCause::Quoted(_) if run.verdict == Verdict::Ce => first_error::words(&cause).into(),
            _ => joined(&cause),
        };
        lines.push(line(run, run.cause.location(), format!("{}: {words}", run.verdict)));
    }
    lines
}

fn of_test(run: &Run, test: &TestResult) -> String {
    let mut clues = clues(&test.explanation);
    clues.extend(test.case.as_ref().map(|case| case.to_string()));
    line(
        run,
        test.explanation.location(),
        format!("{} on {}: {}", test.verdict, test_name(&test.name), clues.join("; ")),
    )
}

fn at_full_size(run: &Run, large: &FullSizeRun) -> String {
    let mut clues = clues(&large.explanation);
    clues.extend(large.advice.then(|| excuse(large).into()));
    clues.push(format!("the input is {}", large.input));
    let what = if large.advice { "warning".into() } else { finding(large) };
    line(run, large.explanation.location(), format!("{what} {}: {}", place(large), clues.join("; ")))
}

/// Lists what is known of a failure, with what belongs to its line first. An exit code adds nothing to a crash.
fn clues(explanation: &Explanation) -> Vec<String> {
    let located = explanation.located_remark();
    let mut others = explanation.clone();
    // The checked build may have found the line of the very same crash.
    let is_repeated = |remark: &Remark| match (remark, located) {
        (Remark::Crash(crash), Some(Remark::CheckedBuild(found))) => crash.kind == found.kind,
        _ => false,
    };
    others.remarks.retain(|remark| Some(remark) != located && !is_repeated(remark));
    let is_crash = matches!(located, Some(Remark::Crash(_) | Remark::CheckedBuild(_)));
    others.cause.take_if(|cause| is_crash && matches!(cause, Cause::Exited(_)));

    let others = paragraphs(&others).into_iter().map(|paragraph| joined(&paragraph.text));
    located.map(without_place).into_iter().chain(others).collect()
}

/// Words a remark whose place starts the line already.
fn without_place(remark: &Remark) -> String {
    let words = |kind: &CrashKind| match kind {
        CrashKind::Panic(message) => message.clone(),
        other => other.to_string().trim().into(),
    };
    match remark {
        Remark::Crash(crash) => words(&crash.kind),
        Remark::CheckedBuild(crash) => format!("{}, in a checked build", words(&crash.kind)),
        Remark::HotLines(profile) => {
            format!("this line takes {:.0}% of the time", profile.lines[0].share * 100.0)
        }
        other => {
            let place = other.location().map(|at| format!("{}:{}: ", at.file, at.line)).unwrap_or_default();
            joined(&other.to_string()).replacen(&place, "", 1)
        }
    }
}

/// Puts a message on one line, without the source that it quotes.
fn joined(message: &str) -> String {
    Vec::from_iter(message.lines().filter(|line| first_error::is_sentence(line))).join("; ")
}

/// Where no line is to blame, the place is line 0 of the solution. Editors list that, and leave the cursor alone.
fn line(run: &Run, location: Option<Location>, words: impl Display) -> String {
    let location = location.unwrap_or_else(|| Location {
        file: run.source.as_deref().map_or(run.solution.clone(), shown),
        line: 0,
        column: None,
    });
    format!("{}: {}\n", visible(location.to_string()), clip(&visible(words.to_string()), MESSAGE_COLUMNS))
}
