//! What the summary of a grading says of `upload.csv`.

use std::path::Path;

use crate::files::shown;
use crate::grading::folder::RESULTS;
use crate::grading::upload::{Filled, UPLOAD, Upload};
use crate::report::doc::{BOLD, Doc, PLAIN, WARY};
use crate::text::{counted, shell_word};
use crate::units::show_score;

/// Returns the command that brings a folder up to date without judging anything.
pub fn merge_command(folder: &Path) -> String {
    format!("judge merge {} --out {}", shell_word(&shown(&folder.join(RESULTS))), shell_word(&shown(folder)))
}

pub fn write(doc: &mut Doc, upload: &Upload, folder: &Path) {
    doc.end();
    match upload {
        Upload::Filled(filled) => write_filled(doc, filled),
        Upload::NeedsColumn { choices } => {
            doc.prose(
                0,
                WARY,
                &format!("{UPLOAD} is not written, since the totals may be for any of {choices}"),
            );
            doc.prose(2, PLAIN, &format!("choose one with `{} --column NAME`", merge_command(folder)));
        }
        Upload::Refused { reason } => _ = doc.prose(0, WARY, &format!("{UPLOAD} is not written: {reason}")),
    }
}

fn write_filled(doc: &mut Doc, filled: &Filled) {
    let out_of = filled.maximum.or(filled.worth).map(|most| format!(", out of {}", show_score(most)));
    let totals = counted(filled.totals, "total");
    doc.prose(
        0,
        BOLD,
        &format!("{UPLOAD} has {totals} under `{}`{}", filled.column, out_of.unwrap_or_default()),
    );
    if let Some((worth, maximum)) =
        filled.worth.zip(filled.maximum).filter(|(worth, maximum)| worth != maximum)
    {
        let [worth, maximum] = [worth, maximum].map(show_score);
        doc.prose(
            2,
            WARY,
            &format!("the problems are worth {worth}, so each total is scaled from {worth} to {maximum}"),
        );
    }
    if filled.lacks_maximum {
        doc.prose(
            2,
            WARY,
            "the roster gives no maximum for the assignment, so the totals are not scaled; check it",
        );
    }
    let mut list = |names: &[String], sentence: fn(String) -> String| {
        if !names.is_empty() {
            doc.prose(
                2,
                WARY,
                &format!("{}: {}", sentence(counted(names.len(), "student")), names.join("; ")),
            );
        }
    };
    list(&filled.unmarked, |students| format!("the cell is left as it was for {students} with no total yet"));
    list(&filled.kept, |students| format!("an earlier grade stays for {students} who handed in nothing"));
    list(&filled.barred, |students| {
        format!("the cell is left as it was for {students} whose grade is locked, excused or negative")
    });
    list(&filled.replaced, |students| format!("the total replaces an earlier grade for {students}"));
    list(&filled.without_row, |students| {
        format!("it lacks the marks of {students} with no row in the roster")
    });
}
