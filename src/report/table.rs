//! Columns of text for a terminal.

use anstyle::Style;

use super::doc::{DIM, Doc};
use crate::text::{visible, width};

/// Rows under a line of titles. A title that starts with `>` stands over figures, which are set to the right.
pub struct Table {
    titles: Vec<String>,
    rows: Vec<Vec<(Style, String)>>,
}

impl Table {
    pub fn new(titles: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { titles: titles.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = (Style, String)>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// Writes the table, leaving out any column with nothing in it. With no rows, nothing is written.
    pub fn write(&self, doc: &mut Doc, indent: usize) {
        let head: Vec<_> =
            self.titles.iter().map(|title| (DIM, title.trim_start_matches('>').to_owned())).collect();
        let mut widths = vec![0; head.len()];
        for row in &self.rows {
            for ((widest, (_, cell)), (_, title)) in widths.iter_mut().zip(row).zip(&head) {
                if !cell.is_empty() {
                    *widest = width(&visible(cell)).max(width(&visible(title))).max(*widest);
                }
            }
        }

        for row in (!self.rows.is_empty()).then_some(&head).into_iter().chain(&self.rows) {
            doc.spaces(indent);
            for (((style, cell), &widest), title) in row.iter().zip(&widths).zip(&self.titles) {
                if widest > 0 && title.starts_with('>') {
                    doc.spaces(widest - width(&visible(cell))).add(*style, cell).spaces(2);
                } else if widest > 0 {
                    doc.padded(*style, cell, widest + 2);
                }
            }
            doc.end();
        }
    }
}
