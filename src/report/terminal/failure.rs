//! One failed test, explained: its cause, input, diff, dialogue, stderr and files.

use anstyle::Style;

use crate::compare::diff::{Line, Row};
use crate::model::cause::Explanation;
use crate::model::outcome::Speaker;
use crate::model::results::{Evidence, FailingCase, TestResult};
use crate::report::doc::{BAD, BOLD, DIM, Doc, GOOD, HINT, PLAIN, Part, Screen, verdict_style};
use crate::report::words::test::paragraphs;
use crate::text::{clip, first_lines, test_name, visible, width};

const INDENT: usize = 4;
const CASE_LINES: usize = 20;
const QUOTE: &str = "    │ ";
/// If each side of a diff has this much room, long lines are cut and the sides are not stacked.
const ROOMY_SIDE: usize = 60;

pub fn show(doc: &mut Doc, test: &TestResult, remark: &str, screen: Screen) {
    show_clues(doc, test, remark);
    show_evidence(doc, test, screen);
}

/// Shows the test's verdict and all that explains it.
pub fn show_clues(doc: &mut Doc, test: &TestResult, remark: &str) {
    doc.part(Part::Clue).spaces(INDENT).add(verdict_style(test.verdict, false), test.verdict);
    doc.text(" on ").add(BOLD, test_name(&test.name)).spaces(2).add(DIM, remark).end();
    explain(doc, &test.explanation);
}

pub fn explain(doc: &mut Doc, explanation: &Explanation) {
    for paragraph in paragraphs(explanation) {
        doc.part(Part::Clue).prose(INDENT, if paragraph.is_hint { HINT } else { PLAIN }, &paragraph.text);
    }
    doc.part(Part::Other);
}

/// Shows the case of a test's input that a solution fails on.
pub fn show_case(doc: &mut Doc, test: &str, case: &FailingCase) {
    let (test, input) = (test_name(test), first_lines(case.input.as_bytes(), CASE_LINES));
    doc.part(Part::Clue);
    if case.fails_alone {
        let sentence = format!("{test}, case {} of {} fails. Here it is by itself:", case.number, case.of);
        doc.prose(INDENT, HINT, &sentence).part(Part::Case).lines(QUOTE, PLAIN, &input);
    } else {
        quote(
            doc.prose(INDENT, HINT, &format!("{test}, {case}")).part(Part::Case),
            "that case by itself",
            &input,
        );
    }
    quote(doc.part(Part::Case), "expected", case.expected.as_deref().unwrap_or_default());
    quote(
        doc.part(Part::Case),
        if case.fails_alone { "output" } else { "output after the others" },
        &case.output,
    );
    if let Some(file) = &case.file {
        let others = if case.fails_alone { "" } else { ", with the earlier cases that make it fail" };
        doc.part(Part::Other).spaces(INDENT).add(DIM, format!("case     {file}{others}")).end();
    }
}

pub fn quote(doc: &mut Doc, title: &str, text: &str) {
    if !text.is_empty() {
        doc.spaces(INDENT).add(DIM, title).end().lines(QUOTE, PLAIN, text);
    }
}

pub fn show_evidence(doc: &mut Doc, test: &TestResult, screen: Screen) {
    let Some(evidence) = &test.evidence else { return };
    if evidence.input_is_whole {
        quote(doc.part(Part::Start), "input", &evidence.input);
    }
    quote(doc.part(Part::Start), "output", &evidence.output);
    if !evidence.diff.is_empty() {
        show_diff(doc, &evidence.diff, screen);
    }
    if !evidence.dialogue.is_empty() {
        doc.part(Part::End).spaces(INDENT).add(DIM, "the dialogue's end").end();
    }
    for line in &evidence.dialogue {
        let (speaker, style) =
            if line.from == Speaker::Solution { ("  solution >", PLAIN) } else { ("interactor <", HINT) };
        doc.add(DIM, QUOTE).add(DIM, speaker).spaces(1).add(style, &line.text).end();
    }
    quote(doc.part(Part::End), "stderr", &evidence.stderr);
    files(doc.part(Part::Other), evidence);
}

pub fn files(doc: &mut Doc, evidence: &Evidence) {
    for (kind, path) in &evidence.files {
        doc.spaces(INDENT).add(DIM, format!("{:<9}{path}", kind.name())).end();
    }
}

fn line_width(line: &Line) -> usize {
    line.spans.iter().map(|(text, _)| width(&visible(text))).sum()
}

/// Writes at most `room` columns. Returns carets that stand under the marked spans.
fn write_spans(doc: &mut Doc, line: &Line, style: Style, room: usize) -> String {
    let mut carets = String::new();
    for (text, marked) in &line.spans {
        let left = room - carets.len();
        let text = if left == 0 { String::new() } else { clip(&visible(text), left) };
        doc.add(if *marked { style.bold().underline() } else { PLAIN }, &text);
        carets.extend(std::iter::repeat_n(if *marked { '^' } else { ' ' }, width(&text).min(left)));
    }
    carets
}

pub fn show_diff(doc: &mut Doc, rows: &[Row], screen: Screen) {
    let lines = || rows.iter().flat_map(|row| [&row.expected, &row.actual]).flatten();
    let digits = lines().map(|line| line.number.to_string().len()).max().unwrap_or(1);
    let widest = lines().map(line_width).max().unwrap_or(0).max("expected".len());
    let gutter = digits + 3;
    let room =
        screen.columns.map_or(0, |columns| (columns.saturating_sub(INDENT + 2) / 2).saturating_sub(gutter));
    doc.part(Part::Diff);
    if room >= widest.min(ROOMY_SIDE) {
        side_by_side(doc, rows, digits, widest.min(room), screen);
    } else {
        stacked(doc, rows, digits, screen);
    }
    doc.part(Part::Other);
}

/// Without colour, carets show which tokens differ, unless the whole line does.
fn needs_carets(carets: &str, screen: Screen) -> bool {
    !screen.colour && carets.contains('^') && carets.contains(' ')
}

fn side_by_side(doc: &mut Doc, rows: &[Row], digits: usize, room: usize, screen: Screen) {
    let gutter = digits + 3;
    doc.spaces(INDENT + gutter).padded(DIM, "expected", room + 2 + gutter).add(DIM, "actual").end();
    for row in rows {
        let mut carets = Vec::new();
        // The mark stands apart from the lines, since a sign before one would read as part of a number.
        doc.spaces(INDENT - 2).add(BAD.bold(), if row.same { " " } else { ">" }).spaces(1);
        for (line, style) in [(&row.expected, GOOD), (&row.actual, BAD)] {
            let Some(line) = line else {
                doc.spaces(gutter + room + 2);
                carets.push(String::new());
                continue;
            };
            doc.add(if row.same { DIM } else { style }, format!("{:>digits$} │", line.number)).spaces(1);
            let written = write_spans(doc, line, style, room);
            doc.spaces(room - written.len() + 2);
            carets.push(written);
        }
        doc.end();
        if carets.iter().any(|carets| needs_carets(carets, screen)) {
            doc.spaces(INDENT + gutter).padded(PLAIN, &carets[0], room + 2 + gutter).text(&carets[1]).end();
        }
    }
}

fn stacked(doc: &mut Doc, rows: &[Row], digits: usize, screen: Screen) {
    let margin = INDENT + "expected ".len() + digits + 3;
    let room = screen.columns.map_or(usize::MAX / 8, |columns| columns.saturating_sub(margin).max(10));
    for row in rows {
        let sides = if row.same {
            vec![(&row.actual, DIM, "")]
        } else {
            vec![(&row.expected, GOOD, "expected"), (&row.actual, BAD, "actual")]
        };
        for (line, style, side) in sides {
            let Some(line) = line else { continue };
            doc.spaces(INDENT).add(style, format!("{side:<8} {:>digits$} │", line.number)).spaces(1);
            let carets = write_spans(doc, line, style, room);
            doc.end();
            if needs_carets(&carets, screen) {
                doc.spaces(margin).text(carets).end();
            }
        }
    }
}
