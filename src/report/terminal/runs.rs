//! Judged solutions: a line for each, and more only for one that fails or misses its expectation.

use anstyle::Style;

use super::{failure, full_size, values};
use crate::build::first_error;
use crate::model::results::{ProblemInfo, Run, TestResult, slowest};
use crate::model::verdict::Verdict;
use crate::report::doc::{BAD, BOLD, DIM, Doc, GOOD, HINT, PLAIN, Part, Screen, WARY, verdict_style};
use crate::report::words::full_size::finding;
use crate::report::words::run::{not_written, too_close};
use crate::text::{counted, test_name, visible, width};
use crate::units::{KIB, show_millis, show_score, show_share, show_size, show_value};

const NAME_COLUMNS: usize = 44;
const SHOWN_UNCHECKED: usize = 5;

/// The width of a column of these names.
pub fn name_width<'a>(names: impl Iterator<Item = &'a str>) -> usize {
    names.map(|name| width(&visible(name))).max().unwrap_or(0).min(NAME_COLUMNS)
}

pub fn heading(doc: &mut Doc, problem: &ProblemInfo) {
    doc.add(BOLD, &problem.id).spaces(2);
    if let Some(title) = &problem.title
        && *title != problem.id
    {
        doc.text(title).spaces(2);
    }

    let mut facts = facts(problem, problem.time_limit_derived);
    facts.extend(origins_of_limits(&problem.time_limit_from, &problem.memory_limit_from));
    doc.add(DIM, facts.join(" · ")).end();
}

/// Says where the time limit and the memory limit were set. Results of older releases do not tell.
pub fn origins_of_limits(time: &str, memory: &str) -> Option<String> {
    let origins = if time == memory { time.into() } else { format!("{time}, {memory}") };
    (!origins.is_empty()).then(|| format!("limits: {origins}"))
}

/// Lists a problem's size, limits and objective, for its heading on the terminal or on a page.
pub fn facts(problem: &ProblemInfo, says_derived: bool) -> Vec<String> {
    let note = match problem.time_factor {
        Some(factor) => format!(" × {factor} here"),
        None if says_derived => " (derived)".into(),
        None => String::new(),
    };
    let mut facts = vec![
        counted(problem.tests, "test"),
        show_millis(problem.time_limit_ms as f64) + &note,
        show_size(problem.memory_limit_kib.saturating_mul(KIB)),
    ];
    facts.extend(problem.objective.map(|objective| objective.to_string()));
    facts
}

pub fn score(run: &Run) -> Option<String> {
    if let Some(total) = run.total {
        return Some(show_value(total));
    }
    let earned = show_score(run.score?);
    Some(match run.max_score {
        Some(most) => format!("{earned}/{}", show_score(most)),
        None => earned,
    })
}

pub fn mark(run: &Run) -> (Style, &'static str) {
    match run.verdict {
        Verdict::Skip => (DIM, "-"),
        _ if run.untouched => (DIM, "-"),
        Verdict::Ran if !run.ok => (WARY, "?"),
        _ if run.ok => (GOOD, "✓"),
        _ => (BAD.bold(), "✗"),
    }
}

fn is_verbose(run: &Run) -> bool {
    run.tests.iter().any(|test| test.printed.is_some())
}

/// Nobody needs the details of a solution that is not written yet, unless they ask for them with `-v`.
pub fn takes_one_line(run: &Run) -> bool {
    run.untouched && !is_verbose(run)
}

/// Starts details that do not stand under their verdict.
pub fn title(doc: &mut Doc, run: &Run, has_several_problems: bool) {
    doc.spaces(2).text("details of ").add(BOLD, &run.short_name);
    if has_several_problems {
        doc.text(" on ").add(BOLD, &run.problem);
    }
    doc.end();
}

pub fn headline(doc: &mut Doc, run: &Run, name_width: usize) {
    named_headline(doc, run, &run.short_name, name_width);
}

pub fn named_headline(doc: &mut Doc, run: &Run, name: &str, name_width: usize) {
    let (style, mark) = mark(run);
    doc.part(Part::Verdict).spaces(2).add(style, mark).spaces(1).padded(PLAIN, name, name_width).spaces(2);

    let style = verdict_style(run.verdict, run.ok || run.untouched);
    if run.untouched {
        doc.padded(style, run.verdict.code(), 3).spaces(2).add(DIM, not_written(run)).end().part(Part::Other);
        return;
    }
    if run.complete || run.count(Verdict::Skip) == run.tests.len() {
        doc.padded(style, run.verdict.code(), 3);
    } else {
        doc.add(style, run.verdict).text(format!(" on {} of {}", run.tests.len(), run.total_tests));
    }

    if let Some(score) = score(run) {
        doc.text(format!(" {score:>0$}", if run.total.is_some() { 13 } else { 7 }));
    }
    if let Some(relative) = run.relative {
        doc.add(BOLD, format!(" {:>8}", show_share(relative)));
    }
    if let Some((slowest, time)) = run.slowest() {
        doc.add(
            if slowest.near_limit || slowest.too_close { WARY } else { PLAIN },
            format!(" {:>7}", show_millis(time)),
        );
        doc.add(DIM, format!(" / {}", show_millis(run.time_limit_ms as f64)));
    }
    if let Some(kib) = run.peak_memory_kib() {
        doc.text(format!(" {:>8}", show_size(kib.saturating_mul(KIB))));
    } else if run.tests.iter().any(TestResult::lacks_memory_figure) {
        doc.add(DIM, "  memory unknown");
    }
    against_expectation(doc, run);
    if let Some(id) = run.history_id {
        doc.spaces(2).add(DIM, format!("run {id}"));
    }
    doc.end().part(Part::Other);
}

fn against_expectation(doc: &mut Doc, run: &Run) {
    if run.verdict == Verdict::Skip {
        doc.spaces(1).add(DIM, run.cause.to_string().lines().next().unwrap_or_default());
    } else if let Some(failure) = run.full_size.iter().find(|it| it.is_finding()) {
        doc.spaces(2).add(
            BAD.bold(),
            format!(
                "but {} {}",
                finding(failure),
                if failure.is_test { "in the checked build" } else { "at full size" }
            ),
        );
    } else if run.full_size.iter().any(|it| it.advice) {
        doc.spaces(2).add(WARY.bold(), "with a warning");
    } else if !run.ok {
        if !run.must_pass {
            doc.spaces(2).add(BAD, format!("expected {}", run.expected));
        }
    } else if let Some(failure) = run.first_failure() {
        let place = run.expected_in.clone().unwrap_or_else(|| test_name(&failure.name));
        doc.spaces(2).add(DIM, format!("on {place}, as expected"));
    } else if run.verdict == Verdict::Ce {
        doc.spaces(2).add(DIM, "as expected");
    }
}

/// Lists every test, for `-v`. The cause of an unexpected verdict is left out here, since it follows in full.
fn every_test(doc: &mut Doc, run: &Run) {
    let name_width = name_width(run.tests.iter().map(|test| test.name.as_str()));
    for test in &run.tests {
        doc.spaces(4).padded(verdict_style(test.verdict, run.ok), test.verdict.code(), 5);
        doc.padded(PLAIN, &test.name, name_width);
        values::figures(doc, test);
        if let Some(time) = test.time_ms() {
            doc.add(DIM, format!(" {:>7}", show_millis(time)));
        }
        if let Some(kib) = test.memory_kib {
            doc.add(DIM, format!(" {:>8}", show_size(kib.saturating_mul(KIB))));
        }
        if Some(&test.name) != run.surprise.as_ref() && test.value.is_none() {
            doc.spaces(2).add(DIM, test.explanation.to_string().lines().next().unwrap_or_default());
        }
        doc.end();
        if let Some(printed) = &test.printed {
            // A heuristic's output is long, and for the visualiser to read.
            let output = if run.total.is_some() { "" } else { &printed.output };
            doc.lines("    output │ ", PLAIN, output).lines("    stderr │ ", PLAIN, &printed.stderr);
        }
        if let Some(evidence) = test.evidence.as_ref().filter(|_| test.value.is_some()) {
            failure::files(doc, evidence);
        }
    }
}

pub fn details(doc: &mut Doc, run: &Run, screen: Screen) {
    let is_verbose = is_verbose(run);
    failure::quote(doc, "the compiler's warnings", &run.compiler_warnings);
    if is_verbose {
        every_test(doc, run);
    }
    if run.total.is_some() {
        values::details(doc, run, is_verbose);
    }
    if let Some(test) = run.surprising_test() {
        failure::show_clues(doc, test, &tally(run));
        if let Some(case) = &test.case {
            failure::show_case(doc, &test.name, case);
        }
        failure::show_evidence(doc, test, screen);
        if run.score.is_some() && run.score == run.max_score {
            doc.prose(4, HINT, "the score is full all the same, since this test counts for no points");
        }
    } else if !run.full_size.is_empty() {
        full_size::show(doc, &run.full_size, screen);
    } else if !run.ok && run.verdict == Verdict::Ce {
        compile_error(doc, &run.cause.to_string());
    } else if !run.ok && run.verdict.is_checked() {
        doc.part(Part::Clue).lines("    ", PLAIN, &run.cause.to_string());
    }

    let unchecked: Vec<_> =
        run.tests.iter().filter(|test| test.verdict == Verdict::Ran && !is_verbose).collect();
    for test in unchecked.iter().take(SHOWN_UNCHECKED) {
        failure::show(doc, test, "", screen);
    }
    if unchecked.len() > SHOWN_UNCHECKED {
        let more = counted(unchecked.len() - SHOWN_UNCHECKED, "more test");
        doc.spaces(4).add(DIM, format!("and {more} with no expected output")).end();
    }

    doc.part(Part::Note);
    if let Some(text) = too_close(run) {
        doc.prose(4, WARY, &text);
    } else if let Some((test, time)) = slowest(run.tests.iter().filter(|test| test.near_limit)) {
        let percent = 100.0 * time / run.time_limit_ms as f64;
        doc.spaces(4)
            .add(WARY, format!("near the limit: {} takes {percent:.0}% of it", test_name(&test.name)))
            .end();
    }
    let unmeasured = run.tests.iter().filter(|test| test.lacks_memory_figure()).count();
    if unmeasured > 0 {
        let tests = counted(unmeasured, "test");
        doc.prose(
            4,
            WARY,
            &format!("the memory limit was not checked on {tests}: this system gave no figure"),
        );
    }
    // The explanation of an unexpected verdict has said so already.
    let others = run.tests.iter().filter(|test| Some(&test.name) != run.surprise.as_ref());
    let rerun = others.filter(|test| test.rerun_alone && !test.too_close).count();
    if rerun > 0 {
        doc.spaces(4).add(DIM, format!("{} run again alone, for a fair time", counted(rerun, "test"))).end();
    }
}

/// Warnings and a trail of includes may come before the first error, and must not push it off a small screen.
pub fn compile_error(doc: &mut Doc, message: &str) {
    let error = message.find(first_error::line(message)).unwrap_or(0);
    let (before, rest) = message.split_at(message[..error].rfind('\n').map_or(0, |end| end + 1));
    doc.part(Part::Other);
    for line in before.split_inclusive('\n') {
        // For an error inside a template, this is how GCC names the user's own line.
        if line.trim_end().ends_with("required from here") {
            doc.part(Part::Clue).lines("    ", PLAIN, line).part(Part::Other);
        } else {
            doc.lines("    ", PLAIN, line);
        }
    }
    doc.part(Part::CompileError).lines("    ", PLAIN, rest);
}

fn tally(run: &Run) -> String {
    let failed = run.tests.iter().filter(|test| test.verdict.is_failure()).count();
    let tally = format!("{failed} of {} failed", counted(run.tests.len(), "test"));
    match run.count(Verdict::Skip) {
        0 => tally,
        skipped => format!("{tally}, {skipped} skipped"),
    }
}
