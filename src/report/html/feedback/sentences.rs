//! The sentences that explain a mark and a verdict to a student.
//!
//! They rest only on what the page shows anyway, on the problem's limits and groups, and on a run's `right_answer`.

use crate::model::class::{Student, Work, number_in};
use crate::model::results::{GroupResult, RightAnswer, Run, TestResult};
use crate::model::verdict::Verdict;
use crate::report::words::marks::Unmarked;
use crate::units::{KIB, show_millis, show_size};

pub fn on_total(student: &Student) -> Vec<String> {
    let mut sentences = Vec::new();
    if student.owner_doubt.is_some() {
        sentences.push("It is not certain which hand-in is yours, so this page shows none.".into());
    }
    if student.edits.total.as_deref().and_then(number_in).is_some() {
        sentences.push("Your teacher has set this total.".into());
    } else if student.total.is_none() {
        sentences.push("You get a total once every problem has a mark.".into());
    }
    sentences
}

pub fn on_mark(student: &Student, work: &Work) -> Vec<String> {
    let reason = Unmarked::of(student, work);
    let mut sentences = Vec::from_iter(reason.map(|reason| reason.for_student().to_owned()));
    match reason {
        Some(Unmarked::ProgramInDoubt) => {
            let is_noted =
                |doubt: &str| student.notes.iter().any(|it| !it.is_private && it.text.contains(doubt));
            let doubts = work.doubts.iter().filter(|doubt| !is_noted(doubt));
            sentences.extend(doubts.map(|doubt| format!("The reason is that {doubt}.")));
        }
        None if work.entered.is_some() => sentences.push("Your teacher has set this mark.".into()),
        None if !work.is_attempted() => {
            sentences.push("No program of yours was found for this problem.".into())
        }
        _ => {}
    }
    sentences
}

pub fn on_right_answer(file: &str, found: RightAnswer) -> Vec<String> {
    let mut sentences =
        vec![format!("Your program {file} finds the right answer in every test, but is not accepted.")];
    if found.has_labels {
        sentences.push(
            "It also prints prompts or labels, such as “Enter a number:” or “The result is”. A machine reads the \
             output, so print the answer and nothing else."
                .into(),
        );
    }
    if found.has_exit_status {
        sentences.push(
            "It ends with an exit status other than 0, which counts as a crash. In C and C++, write “int main” and end \
             it with “return 0;”. In any language, give 0 to “exit”."
                .into(),
        );
    }
    sentences
}

/// `public` holds the results of the tests that the page shows.
pub fn on_run(run: &Run, public: &[&TestResult]) -> Vec<String> {
    let mut sentences = Vec::new();
    if run.tests.len() > public.len() {
        let fails_only_hidden =
            run.verdict.is_failure() && !public.iter().any(|test| test.verdict.is_failure());
        let hidden = if public.is_empty() { "All" } else { "Some" };
        let failure =
            if fails_only_hidden { " Your program fails at least one of the hidden tests." } else { "" };
        sentences
            .push(format!("{hidden} tests of this problem are hidden, so they are not shown here.{failure}"));
    }
    sentences.extend(run.groups.iter().filter(|group| group.verdict == Verdict::Skip).map(on_skipped_group));

    // A limit that only a hidden test has missed is named only if a verdict on the page tells of that.
    let is_shown = |verdict| {
        run.verdict == verdict
            || run.groups.iter().any(|group| group.verdict == verdict)
            || public.iter().any(|test| test.verdict == verdict)
    };
    let limits = [
        (Verdict::Tle, "time", Some(show_millis(run.time_limit_ms as f64))),
        (Verdict::Mle, "memory", Some(show_size(run.memory_limit_kib * KIB))),
        (Verdict::Ole, "output", run.output_limit_kib.map(|kib| show_size(kib * KIB))),
    ];
    for (verdict, name, limit) in limits {
        if let Some(limit) = limit.filter(|_| is_shown(verdict)) {
            sentences.push(format!("Your program missed the {name} limit, which is {limit} for each test."));
        }
    }
    sentences
}

fn on_skipped_group(group: &GroupResult) -> String {
    let unmet: Vec<_> = group.unmet.iter().map(|name| format!("“{name}”")).collect();
    let reason = match &unmet[..] {
        [] => "an earlier test failed".into(),
        _ => format!("your program must first pass {}", unmet.join(" and ")),
    };
    format!("The group “{}” was not run, because {reason}.", group.name)
}
