//! The case of an input that a solution fails on.

use super::failure::quote;
use crate::model::results::FailingCase;
use crate::report::doc::{DIM, Doc};
use crate::text::first_lines;

const INPUT_LINES: usize = 20;

/// Follows the sentence that names it.
pub fn show(doc: &mut Doc, case: &FailingCase) {
    quote(doc, "that case alone", &first_lines(case.input.as_bytes(), INPUT_LINES));
    quote(doc, "expected", case.expected.as_deref().unwrap_or_default());
    quote(doc, if case.fails_alone { "output" } else { "output after the others" }, &case.output);
    if let Some(file) = &case.file {
        let what = if case.fails_alone { "input    " } else { "with what it needs to fail: " };
        doc.spaces(4).add(DIM, format!("{what}{file}")).end();
    }
}
