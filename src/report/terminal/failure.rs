//! One failed test, explained: its cause, input, diff, dialogue, stderr and files.

use anstyle::Style;

use crate::compare::diff::{Line, Row};
use crate::model::outcome::Speaker;
use crate::model::results::{Evidence, FailingCase, TestResult};
use crate::report::doc::{BAD, BOLD, DIM, Doc, GOOD, HINT, PLAIN, Screen, verdict_style};
use crate::report::words::test::paragraphs;
use crate::text::{clip, first_lines, visible, width};

const INDENT: usize = 4;
const CASE_LINES: usize = 20;
const QUOTE: &str = "    │ ";
/// If each side of a diff has this much room, long lines are cut and the sides are not stacked.
const ROOMY_SIDE: usize = 60;

pub fn show(doc: &mut Doc, test: &TestResult, remark: &str, screen: Screen) {
    doc.spaces(INDENT).add(verdict_style(test.verdict, false), test.verdict);
    doc.text(" on ").add(BOLD, &test.name).spaces(2).add(DIM, remark).end();
    for paragraph in paragraphs(&test.explanation) {
        doc.prose(INDENT, if paragraph.is_hint { HINT } else { PLAIN }, &paragraph.text);
    }
    if let Some(evidence) = &test.evidence {
        show_evidence(doc, evidence, screen);
    }
}

/// Shows the case of an input that a solution fails on, below the sentence that names it.
pub fn show_case(doc: &mut Doc, case: &FailingCase) {
    quote(doc, "that case alone", &first_lines(case.input.as_bytes(), CASE_LINES));
    quote(doc, "expected", case.expected.as_deref().unwrap_or_default());
    quote(doc, if case.fails_alone { "output" } else { "output after the others" }, &case.output);
    if let Some(file) = &case.file {
        let what = if case.fails_alone { "input    " } else { "with what it needs to fail: " };
        doc.spaces(INDENT).add(DIM, format!("{what}{file}")).end();
    }
}

pub fn quote(doc: &mut Doc, title: &str, text: &str) {
    if !text.is_empty() {
        doc.spaces(INDENT).add(DIM, title).end().lines(QUOTE, PLAIN, text);
    }
}

fn show_evidence(doc: &mut Doc, evidence: &Evidence, screen: Screen) {
    if evidence.input_is_whole {
        quote(doc, "input", &evidence.input);
    }
    quote(doc, "output", &evidence.output);
    if !evidence.diff.is_empty() {
        show_diff(doc, &evidence.diff, screen);
    }
    if !evidence.dialogue.is_empty() {
        doc.spaces(INDENT).add(DIM, "the dialogue's end").end();
    }
    for line in &evidence.dialogue {
        let (speaker, style) =
            if line.from == Speaker::Solution { ("  solution >", PLAIN) } else { ("interactor <", HINT) };
        doc.add(DIM, QUOTE).add(DIM, speaker).spaces(1).add(style, &line.text).end();
    }
    quote(doc, "stderr", &evidence.stderr);
    files(doc, evidence);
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
    if room >= widest.min(ROOMY_SIDE) {
        side_by_side(doc, rows, digits, widest.min(room), screen);
    } else {
        stacked(doc, rows, digits, screen);
    }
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
        doc.spaces(INDENT);
        for (line, style, sign) in [(&row.expected, GOOD, "-"), (&row.actual, BAD, "+")] {
            let Some(line) = line else {
                doc.spaces(gutter + room + 2);
                carets.push(String::new());
                continue;
            };
            let (sign_style, sign) = if row.same { (DIM, "│") } else { (style, sign) };
            doc.add(DIM, format!("{:>digits$} ", line.number)).add(sign_style, sign).spaces(1);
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
    let margin = INDENT + digits + 3;
    let room = screen.columns.map_or(usize::MAX / 8, |columns| columns.saturating_sub(margin).max(10));
    doc.spaces(INDENT).add(GOOD, "- expected").spaces(2).add(BAD, "+ actual").end();
    for row in rows {
        let sides = if row.same {
            vec![(&row.actual, DIM, "│")]
        } else {
            vec![(&row.expected, GOOD, "-"), (&row.actual, BAD, "+")]
        };
        for (line, style, sign) in sides {
            let Some(line) = line else { continue };
            doc.spaces(INDENT).add(DIM, format!("{:>digits$} ", line.number)).add(style, sign).spaces(1);
            let carets = write_spans(doc, line, style, room);
            doc.end();
            if needs_carets(&carets, screen) {
                doc.spaces(margin).text(carets).end();
            }
        }
    }
}
