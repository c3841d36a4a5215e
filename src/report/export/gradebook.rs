//! A row for each student, for a spreadsheet.

use anyhow::Result;

use super::csv::{number, text};
use crate::model::class::Class;

/// Without it, Excel takes the file for its country's old code page.
const BOM: &str = "\u{feff}";

/// Some spreadsheets also split cells at semicolons, which would expose what follows.
fn cell(words: &str) -> String {
    text(&words.replace(';', ","))
}

pub fn render(class: &Class) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::from(BOM));
    let ids = class.problems.iter().map(|problem| cell(&problem.id));
    writer
        .write_record(std::iter::once("student".into()).chain(ids).chain(["total".into(), "notes".into()]))?;
    for student in &class.students {
        let mut record = vec![cell(&student.name)];
        record.extend(student.work.iter().map(|work| number(work.mark)));
        let notes: Vec<_> = student.notes.iter().map(|note| note.text.as_str()).collect();
        record.extend([student.total.to_string(), cell(&notes.join(" | "))]);
        writer.write_record(record)?;
    }
    Ok(writer.into_inner()?)
}
