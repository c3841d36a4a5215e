//! A row for each student, for a spreadsheet.

use anyhow::Result;

use super::csv::{number, sentence, text};
use crate::model::class::{Class, Work, number_in};

/// Without this mark, Excel reads the file in its country's old code page.
const BOM: &str = "\u{feff}";

/// Writes a cell that the teacher entered. A negative number is no formula, and gets no apostrophe.
fn entered(words: &str) -> String {
    number_in(words).map_or_else(|| text(words), |number| number.to_string())
}

pub fn render(class: &Class) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::from(BOM));
    // The figures of a row are its marks and its total.
    let mut write_row = |name: &str, figures: Vec<String>, notes: &str, own_cells: &[String]| {
        let own = (0..class.own_columns.len()).map(|column| own_cells.get(column).map_or("", String::as_str));
        let own = own.map(|words| if number_in(words).is_some() { words.into() } else { text(words) });
        // A wide or no-break space in a name would be written as an escape.
        let name = name.replace(|c: char| c.is_whitespace() && !c.is_control(), " ");
        writer.write_record([vec![sentence(&name)], figures, vec![sentence(notes)], own.collect()].concat())
    };
    let ids = || class.problems.iter().map(|problem| problem.id.as_str());
    write_row("student", ids().chain(["total"]).map(sentence).collect(), "notes", &class.own_columns)?;

    for student in &class.students {
        let mark = |work: &Work| work.entered.as_ref().map_or(number(work.mark), |mark| entered(&mark.text));
        let total = student.edits.total.as_deref().map_or(number(student.total), entered);
        let figures = student.work.iter().map(mark).chain([total]).collect();
        let mut notes: Vec<_> = student.notes.iter().map(|note| note.text.as_str()).collect();
        notes.extend(Some(student.edits.remark.as_str()).filter(|remark| !remark.is_empty()));
        write_row(&student.name, figures, &notes.join(" | "), &student.edits.own_cells)?;
    }
    for row in &class.own_rows {
        let cells = ids().map(|id| row.marks.get(id)).chain([row.total.as_ref()]);
        let figures = cells.map(|cell| cell.map_or(String::new(), |cell| entered(cell))).collect();
        write_row(&row.name, figures, row.notes.as_deref().unwrap_or_default(), &row.own_cells)?;
    }
    Ok(writer.into_inner()?)
}
