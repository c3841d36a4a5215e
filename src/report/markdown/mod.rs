//! A Markdown statement, rendered for the terminal.

mod math;

use anstyle::Style;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::doc::{BOLD, DIM, Doc, HINT, PLAIN};
use crate::formats::statement::DIALECT;
use crate::text::{visible, width};

pub fn render(doc: &mut Doc, markdown: &str, columns: usize) {
    let mut writer = MarkdownWriter { doc: std::mem::take(doc), columns, ..MarkdownWriter::default() };
    for event in Parser::new_ext(markdown, DIALECT) {
        writer.handle(event);
    }
    writer.break_line();
    *doc = writer.doc;
}

#[derive(Default)]
struct MarkdownWriter {
    doc: Doc,
    /// The column at which lines are wrapped.
    columns: usize,
    /// How much of the current line is used.
    column: usize,
    indent: usize,
    pending_space: bool,
    /// The styles of the open headings and emphases, with the innermost last.
    styles: Vec<Style>,
    /// For each open list, its next number if it is numbered.
    lists: Vec<Option<u64>>,
    /// The rows of the open table, which wait until the width of each column is known.
    table: Vec<Vec<String>>,
    in_code: bool,
}

impl MarkdownWriter {
    fn handle(&mut self, event: Event) {
        let style = self.style();
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) if self.in_code => {
                self.doc.lines("  │ ", PLAIN, &text);
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.words(&text, style),
            Event::Code(text) => self.words(&text, HINT),
            Event::InlineMath(tex) | Event::DisplayMath(tex) => {
                self.words(&math::plain(&tex), style.italic())
            }
            Event::SoftBreak => self.words(" ", style),
            Event::HardBreak => self.break_line(),
            Event::Rule => self.end_block(),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } | Tag::Strong => self.styles.push(self.style().bold()),
            Tag::Emphasis => self.styles.push(self.style().italic()),
            // Without colours a style would not show, and the text would say the opposite.
            Tag::Strikethrough => self.words("~~", DIM),
            Tag::List(first_number) => self.lists.push(first_number),
            Tag::Item => self.start_item(),
            Tag::CodeBlock(_) => {
                self.break_line();
                self.in_code = true;
            }
            Tag::TableHead | Tag::TableRow => self.table.push(Vec::new()),
            Tag::TableCell => {
                if let Some(row) = self.table.last_mut() {
                    row.push(String::new());
                }
            }
            Tag::Image { dest_url, .. } => self.words(&format!("[picture: {dest_url}] "), DIM),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis => {
                self.styles.pop();
            }
            TagEnd::Strikethrough => self.words("~~", DIM),
            TagEnd::Heading(_) => {
                self.styles.pop();
                self.break_line();
            }
            TagEnd::List(_) => {
                self.lists.pop();
                self.indent = 2 * self.lists.len();
                self.end_block();
            }
            TagEnd::CodeBlock => {
                self.in_code = false;
                self.end_block();
            }
            TagEnd::Paragraph | TagEnd::HtmlBlock => self.end_block(),
            TagEnd::Table => self.end_table(),
            _ => {}
        }
    }

    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or(PLAIN)
    }

    /// Adds text to the open cell of a table, or else wraps it into lines.
    fn words(&mut self, text: &str, style: Style) {
        if let Some(cell) = self.table.last_mut().and_then(|row| row.last_mut()) {
            cell.push_str(text);
            return;
        }

        for (index, word) in text.split([' ', '\n']).enumerate() {
            if index > 0 {
                self.pending_space = true;
            }
            let length = width(&visible(word));
            if length == 0 {
                continue;
            }
            if self.pending_space && self.column + 1 + length > self.columns {
                self.break_line();
            }

            let gap = if self.column == 0 { self.indent } else { usize::from(self.pending_space) };
            self.doc.spaces(gap).add(style, word);
            self.column += gap + length;
            self.pending_space = false;
        }
    }

    fn start_item(&mut self) {
        self.break_line();

        let marker = match self.lists.last_mut() {
            Some(Some(number)) => {
                let marker = format!("{number}. ");
                *number += 1;
                marker
            }
            _ => "• ".into(),
        };
        self.indent = (2 * self.lists.len()).min(self.columns / 2);
        self.words(&marker, DIM);

        // The item's later lines start under its first word.
        self.indent = self.column + 1;
    }

    fn break_line(&mut self) {
        if self.column > 0 {
            self.doc.end();
            self.column = 0;
        }
    }

    /// Outside lists, a blank line follows each block.
    fn end_block(&mut self) {
        self.break_line();
        if self.lists.is_empty() {
            self.doc.end();
        }
    }

    fn end_table(&mut self) {
        let rows = std::mem::take(&mut self.table);
        let widest = |column: usize| {
            rows.iter().filter_map(|row| row.get(column)).map(|cell| width(cell)).max().unwrap_or(0)
        };
        let column_count = rows.first().map_or(0, Vec::len);
        let widths: Vec<_> = (0..column_count).map(widest).collect();

        for (index, row) in rows.iter().enumerate() {
            let style = if index == 0 { BOLD } else { PLAIN };
            for (cell, &columns) in row.iter().zip(&widths) {
                self.doc.spaces(2).padded(style, cell, columns);
            }
            self.doc.end();
        }
        self.doc.end();
    }
}
