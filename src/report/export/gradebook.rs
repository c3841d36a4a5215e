//! A row for each student, for a spreadsheet.

use anyhow::Result;

use super::csv::{number, sentence, text};
use crate::model::class::{Class, number_in};

/// Without this mark, Excel reads the file in its country's old code page.
const BOM: &str = "\u{feff}";

/// Writes a cell that the teacher entered. A negative number is no formula, and gets no apostrophe.
fn entered(words: &str) -> String {
    number_in(words).map_or_else(|| text(words), |number| number.to_string())
}

pub fn render(class: &Class) -> Result<Vec<u8>> {
    let own = |cells: &[String]| -> Vec<String> {
        let cells = (0..class.own_columns.len()).map(|column| cells.get(column).map_or("", String::as_str));
        cells.map(|words| if number_in(words).is_some() { words.into() } else { text(words) }).collect()
    };
    let mut writer = csv::Writer::from_writer(Vec::from(BOM));
    let mut titles = vec!["student".into()];
    titles.extend(class.problems.iter().map(|problem| sentence(&problem.id)));
    titles.extend(["total".into(), "notes".into()]);
    writer.write_record([titles, own(&class.own_columns)].concat())?;

    for student in &class.students {
        let mut record = vec![sentence(&student.name)];
        for work in &student.work {
            record.push(work.entered.as_ref().map_or(number(work.mark), |mark| entered(&mark.text)));
        }
        record.push(student.edits.total.as_deref().map_or(student.total.to_string(), entered));
        let mut notes: Vec<_> = student.notes.iter().map(|note| note.text.as_str()).collect();
        notes.extend(Some(student.edits.remark.as_str()).filter(|remark| !remark.is_empty()));
        record.push(sentence(&notes.join(" | ")));
        writer.write_record([record, own(&student.edits.own_cells)].concat())?;
    }
    for row in &class.own_rows {
        let marks = class.problems.iter().map(|problem| row.marks.get(&problem.id));
        let figures =
            marks.chain([row.total.as_ref()]).map(|figure| figure.map_or(String::new(), |it| entered(it)));
        let mut record = vec![sentence(&row.name)];
        record.extend(figures.chain([sentence(row.notes.as_deref().unwrap_or_default())]));
        writer.write_record([record, own(&row.own_cells)].concat())?;
    }
    Ok(writer.into_inner()?)
}
