//! A Markdown statement, rendered for the terminal.

use anstyle::Style;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::doc::{BOLD, DIM, Doc, HINT, PLAIN};
use crate::text::{visible, width};

pub const DIALECT: Options =
    Options::ENABLE_MATH.union(Options::ENABLE_TABLES).union(Options::ENABLE_STRIKETHROUGH);

const SYMBOLS: &str = "le≤ leq≤ leqslant≤ ge≥ geq≥ geqslant≥ ne≠ neq≠ lt< gt> times× cdot· div÷ pm± dots… ldots… cdots… \
    sum∑ prod∏ infty∞ in∈ notin∉ subset⊂ subseteq⊆ cup∪ cap∩ to→ rightarrow→ leftarrow← oplus⊕ approx≈ equiv≡ sqrt√ \
    lfloor⌊ rfloor⌋ lceil⌈ rceil⌉ mid| piπ alphaα betaβ gammaγ deltaδ epsilonε varepsilonε lambdaλ sigmaσ thetaθ";
const SILENT: [&str; 9] =
    ["text", "mathrm", "mathit", "mathbf", "mathtt", "texttt", "operatorname", "left", "right"];

/// A command's argument or a script: one character, or a group in braces. Also what follows it.
fn argument(tex: &str) -> (&str, &str) {
    let mut depth = 0;
    let end = tex.char_indices().find(|&(_, c)| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth <= 0
    });
    let (taken, rest) = tex.split_at(end.map_or(tex.len(), |(at, c)| at + c.len_utf8()));
    (taken.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(taken), rest)
}

/// TeX as plain Unicode, as far as that goes.
fn plain_math(tex: &str, depth: usize) -> String {
    let inner = |tex| if depth < 16 { plain_math(tex, depth + 1) } else { tex.to_owned() };
    let grouped =
        |text: String| if text.chars().all(char::is_alphanumeric) { text } else { format!("({text})") };
    let (mut text, mut rest) = (String::new(), tex);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '{' | '}' => {}
            '^' | '_' => {
                let (script, after) = argument(rest);
                let (from, to) = if c == '^' {
                    ("0123456789+-nik", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵏ")
                } else {
                    ("0123456789+-nijk", "₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢⱼₖ")
                };
                let small: Option<String> = script.chars().map(|c| to.chars().nth(from.find(c)?)).collect();
                text += &small.unwrap_or_else(|| format!("{c}{}", grouped(inner(script))));
                rest = after;
            }
            '\\' => {
                let length = rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len());
                let name;
                (name, rest) = if length == 0 {
                    rest.split_at(rest.chars().next().map_or(0, char::len_utf8))
                } else {
                    rest.split_at(length)
                };
                let symbol = SYMBOLS.split_whitespace().find_map(|pair| {
                    pair.strip_prefix(name).filter(|symbol| {
                        symbol.chars().count() == 1 && !symbol.starts_with(|c: char| c.is_ascii_alphabetic())
                    })
                });
                match name {
                    "frac" => {
                        let (above, after) = argument(rest);
                        let (below, after) = argument(after);
                        text += &format!("{}/{}", grouped(inner(above)), grouped(inner(below)));
                        rest = after;
                    }
                    "," | ";" | "quad" => text.push(' '),
                    _ if SILENT.contains(&name) => {}
                    _ => text += symbol.filter(|_| length > 0).unwrap_or(name),
                }
            }
            _ => text.push(c),
        }
    }
    text
}

struct Writer<'a> {
    doc: &'a mut Doc,
    columns: usize,
    column: usize,
    indent: usize,
    pending_space: bool,
    styles: Vec<Style>,
    /// For each open list, its next number if it is numbered.
    lists: Vec<Option<u64>>,
    table: Option<Vec<Vec<String>>>,
    in_code: bool,
}

impl Writer<'_> {
    fn words(&mut self, text: &str, style: Option<Style>) {
        if let Some(cell) = self.table.as_mut().and_then(|rows| rows.last_mut()?.last_mut()) {
            return cell.push_str(text);
        }
        let style = style.or(self.styles.last().copied()).unwrap_or(PLAIN);
        for (index, word) in text.split([' ', '\n']).enumerate() {
            self.pending_space |= index > 0;
            let length = width(&visible(word));
            if length == 0 {
                continue;
            }
            if self.pending_space && self.column + 1 + length > self.columns {
                self.break_line();
            }
            let gap = if self.column == 0 { self.indent } else { usize::from(self.pending_space) };
            self.doc.spaces(gap).add(style, word);
            (self.column, self.pending_space) = (self.column + gap + length, false);
        }
    }

    fn break_line(&mut self) {
        if std::mem::take(&mut self.column) > 0 {
            self.doc.end();
        }
    }

    fn end_block(&mut self) {
        self.break_line();
        if self.lists.is_empty() {
            self.doc.end();
        }
    }

    fn end_table(&mut self) {
        let rows = self.table.take().unwrap_or_default();
        let widest = |column: usize| {
            rows.iter().filter_map(|row| row.get(column)).map(|cell| width(cell)).max().unwrap_or(0)
        };
        let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(widest).collect();
        for (index, row) in rows.iter().enumerate() {
            row.iter().zip(&widths).for_each(|(cell, &columns)| {
                _ = self.doc.spaces(2).padded(if index == 0 { BOLD } else { PLAIN }, cell, columns)
            });
            self.doc.end();
        }
        self.doc.end();
    }

    fn take(&mut self, event: Event) {
        let current = self.styles.last().copied().unwrap_or(PLAIN);
        match event {
            Event::Start(Tag::Heading { .. } | Tag::Strong) => self.styles.push(current.bold()),
            Event::Start(Tag::Emphasis) => self.styles.push(current.italic()),
            Event::End(TagEnd::Strong | TagEnd::Emphasis) => _ = self.styles.pop(),
            Event::End(TagEnd::Heading(_)) => {
                self.styles.pop();
                self.break_line();
            }
            Event::Start(Tag::List(first)) => self.lists.push(first),
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
                self.indent = 2 * self.lists.len();
                self.end_block();
            }
            Event::Start(Tag::Item) => {
                self.break_line();
                let number = self
                    .lists
                    .last_mut()
                    .and_then(|next| next.as_mut())
                    .map(|next| std::mem::replace(next, *next + 1));
                self.indent = (2 * self.lists.len()).min(self.columns / 2);
                self.words(&number.map_or("• ".into(), |number| format!("{number}. ")), Some(DIM));
                self.indent = self.column + 1;
            }
            Event::Start(Tag::CodeBlock(_)) => {
                self.break_line();
                self.in_code = true;
            }
            Event::End(TagEnd::CodeBlock | TagEnd::Paragraph | TagEnd::HtmlBlock) | Event::Rule => {
                self.in_code = false;
                self.end_block();
            }
            Event::Start(Tag::Table(_)) => self.table = Some(Vec::new()),
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                self.table.iter_mut().for_each(|rows| rows.push(Vec::new()))
            }
            Event::Start(Tag::TableCell) => {
                self.table.iter_mut().flat_map(|rows| rows.last_mut()).for_each(|row| row.push(String::new()))
            }
            Event::End(TagEnd::Table) => self.end_table(),
            Event::Start(Tag::Image { dest_url, .. }) => {
                self.words(&format!("[picture: {dest_url}] "), Some(DIM))
            }
            Event::Text(text) if self.in_code => _ = self.doc.lines("  │ ", PLAIN, &text),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.words(&text, None),
            Event::Code(text) => self.words(&text, Some(HINT)),
            Event::InlineMath(tex) | Event::DisplayMath(tex) => {
                self.words(&plain_math(&tex, 0), Some(current.italic()))
            }
            Event::SoftBreak => self.words(" ", None),
            Event::HardBreak => self.break_line(),
            _ => {}
        }
    }
}

pub fn render(doc: &mut Doc, markdown: &str, columns: usize) {
    let mut writer = Writer {
        doc,
        columns,
        column: 0,
        indent: 0,
        pending_space: false,
        styles: Vec::new(),
        lists: Vec::new(),
        table: None,
        in_code: false,
    };
    Parser::new_ext(markdown, DIALECT).for_each(|event| writer.take(event));
    writer.break_line();
}

#[cfg(test)]
mod tests {
    #[test]
    fn mathematics_reads_as_plain_text() {
        let tex = r"1 \le a_i \leq 10^{18}, \frac{n(n+1)}{2} \cdot \pi, x_{max}";
        assert_eq!(super::plain_math(tex, 0), "1 ≤ aᵢ ≤ 10¹⁸, (n(n+1))/2 · π, x_max");
    }
}
