//! A Markdown statement as LaTeX. Formulas pass through, and all other text stays text.

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

use crate::formats::statement::DIALECT;

pub fn escaped(text: &str) -> String {
    let mut latex = String::new();
    for c in text.chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => latex.extend(['\\', c]),
            '\\' => latex.push_str("\\textbackslash{}"),
            '^' => latex.push_str("\\textasciicircum{}"),
            '~' => latex.push_str("\\textasciitilde{}"),
            '<' => latex.push_str("\\textless{}"),
            '>' => latex.push_str("\\textgreater{}"),
            _ => latex.push(c),
        }
    }
    latex
}

pub fn from_markdown(markdown: &str) -> String {
    let mut writer = Writer::default();
    for event in Parser::new_ext(markdown, DIALECT) {
        writer.write(event);
    }
    writer.latex.trim_end().to_owned() + "\n"
}

#[derive(Default)]
struct Writer {
    latex: String,
    is_verbatim: bool,
    is_in_picture: bool,
    is_first_cell: bool,
}

impl Writer {
    fn write(&mut self, event: Event) {
        let text = match event {
            Event::Start(tag) => self.opening(tag),
            Event::End(tag) => self.closing(tag).into(),
            // A picture's description is for those who cannot see it.
            _ if self.is_in_picture => return,
            Event::Text(text) if self.is_verbatim => text.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escaped(&text),
            Event::Code(text) => format!("\\texttt{{{}}}", escaped(&text)),
            Event::InlineMath(formula) => format!("${formula}$"),
            Event::DisplayMath(formula) => format!("\\[{formula}\\]"),
            Event::SoftBreak => "\n".into(),
            Event::HardBreak => "\\newline\n".into(),
            Event::Rule => "\\medskip\\hrule\\medskip\n\n".into(),
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => return,
        };
        self.latex += &text;
    }

    fn opening(&mut self, tag: Tag) -> String {
        match tag {
            Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => "\\section*{",
            Tag::Heading { .. } => "\\subsection*{",
            Tag::BlockQuote(_) => "\\begin{quote}\n",
            Tag::CodeBlock(_) => {
                self.is_verbatim = true;
                "\\begin{verbatim}\n"
            }
            Tag::List(Some(_)) => "\\begin{enumerate}\n",
            Tag::List(None) => "\\begin{itemize}\n",
            Tag::Item => "\\item{} ",
            Tag::Emphasis => "\\emph{",
            Tag::Strong => "\\textbf{",
            Tag::Table(columns) => return format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len())),
            Tag::TableHead | Tag::TableRow => {
                self.is_first_cell = true;
                // A bracket after the end of a row would be taken for its argument.
                "{}"
            }
            Tag::TableCell if !std::mem::take(&mut self.is_first_cell) => " & ",
            Tag::Image { dest_url, .. } => {
                self.is_in_picture = true;
                return format!(
                    "\\includegraphics[width=0.6\\textwidth]{{{}}}",
                    dest_url.replace(['{', '}', '\\'], "")
                );
            }
            _ => "",
        }
        .into()
    }

    fn closing(&mut self, tag: TagEnd) -> &'static str {
        match tag {
            TagEnd::Paragraph => "\n\n",
            TagEnd::Heading(_) => "}\n\n",
            TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
            TagEnd::CodeBlock => {
                self.is_verbatim = false;
                "\\end{verbatim}\n\n"
            }
            TagEnd::List(true) => "\\end{enumerate}\n\n",
            TagEnd::List(false) => "\\end{itemize}\n\n",
            TagEnd::Item => "\n",
            TagEnd::Emphasis | TagEnd::Strong => "}",
            TagEnd::Table => "\\end{tabular}\n\n",
            TagEnd::TableHead => " \\\\ \\hline\n",
            TagEnd::TableRow => " \\\\\n",
            TagEnd::Image => {
                self.is_in_picture = false;
                ""
            }
            _ => "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_pass_and_all_else_is_escaped() {
        let latex = from_markdown(
            "## In_put\n\n50% of `a_i` is $a_i^2$, \\input{x}\n\n| a | b |\n| - | - |\n| 1 & 2 | *3* |\n",
        );
        let wanted = "\\section*{In\\_put}\n\n50\\% of \\texttt{a\\_i} is $a_i^2$, \\textbackslash{}input\\{x\\}\n\n\
                      \\begin{tabular}{ll}\n{}a & b \\\\ \\hline\n{}1 \\& 2 & \\emph{3} \\\\\n\\end{tabular}\n";
        assert_eq!(latex, wanted);
    }
}
