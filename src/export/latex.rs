//! A Markdown statement as LaTeX. Formulas pass through, and all other text stays text.

use std::collections::BTreeMap;

use pulldown_cmark::{Event, HeadingLevel, LinkType, Parser, Tag, TagEnd};

use crate::formats::statement::DIALECT;

/// BAPCtools does not load the package that has this command.
const STRIKE_OUT: &str =
    "\\providecommand{\\sout}[1]{\\leavevmode\\sbox0{#1}\\rlap{\\rule[.5ex]{\\wd0}{.4pt}}\\usebox0}\n\n";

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
            '|' => latex.push_str("\\textbar{}"),
            // Two in a row would become a dash.
            '-' if latex.ends_with('-') => latex.push_str("{}-"),
            _ if c.is_control() && c != '\n' => latex.push(' '),
            _ => latex.push(c),
        }
    }
    latex
}

/// `pictures` has the file for each picture's address.
pub fn from_markdown(markdown: &str, pictures: &BTreeMap<String, String>) -> String {
    let mut writer = Writer { pictures: pictures.clone(), ..Writer::default() };
    for event in Parser::new_ext(markdown, DIALECT) {
        writer.write(event);
    }
    let definitions = if writer.strikes_out { STRIKE_OUT } else { "" };
    format!("{definitions}{}\n", writer.latex.trim_end())
}

#[derive(Default)]
struct Writer {
    pictures: BTreeMap<String, String>,
    latex: String,
    /// For each open list that starts at a number other than 1, its next number.
    lists: Vec<Option<u64>>,
    /// What follows the text of the open link.
    address: String,
    strikes_out: bool,
    is_verbatim: bool,
    is_in_picture: bool,
    is_first_cell: bool,
}

impl Writer {
    fn write(&mut self, event: Event) {
        let text = match event {
            Event::End(TagEnd::Link) => std::mem::take(&mut self.address),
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
            Tag::List(first) => {
                self.lists.push(first.filter(|&first| first != 1));
                match first {
                    None => "\\begin{itemize}\n",
                    Some(1) => "\\begin{enumerate}\n",
                    Some(_) => "\\begin{description}\n",
                }
            }
            Tag::Item => match self.lists.last_mut() {
                Some(Some(number)) => return format!("\\item[{}.] ", std::mem::replace(number, *number + 1)),
                _ => "\\item{} ",
            },
            Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. } => "",
            // On paper, only the address leads anywhere.
            Tag::Link { dest_url, .. } => {
                self.address = format!(" (\\texttt{{{}}})", escaped(&dest_url));
                ""
            }
            Tag::Strikethrough => {
                self.strikes_out = true;
                "\\sout{"
            }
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
                let Some(file) = self.pictures.get(&*dest_url) else { return String::new() };
                return format!("\\includegraphics[width=0.6\\textwidth]{{{file}}}");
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
            TagEnd::List(is_numbered) => match self.lists.pop().flatten() {
                Some(_) => "\\end{description}\n\n",
                None if is_numbered => "\\end{enumerate}\n\n",
                None => "\\end{itemize}\n\n",
            },
            TagEnd::Item => "\n",
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => "}",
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
            &BTreeMap::new(),
        );
        let wanted = "\\section*{In\\_put}\n\n50\\% of \\texttt{a\\_i} is $a_i^2$, \\textbackslash{}input\\{x\\}\n\n\
                      \\begin{tabular}{ll}\n{}a & b \\\\ \\hline\n{}1 \\& 2 & \\emph{3} \\\\\n\\end{tabular}\n";
        assert_eq!(latex, wanted);
    }

    #[test]
    fn nothing_that_bears_meaning_is_lost() {
        let pictures = BTreeMap::from([("my%20pic.png".into(), "my_pic.png".into())]);
        let latex =
            from_markdown("a ~~not~~ [b](http://x/a_b) `i--` ![c](my%20pic.png)\n\n3. d\n4. e\n", &pictures);
        let wanted = "a \\sout{not} b (\\texttt{http://x/a\\_b}) \\texttt{i-{}-} \
                      \\includegraphics[width=0.6\\textwidth]{my_pic.png}\n\n\
                      \\begin{description}\n\\item[3.] d\n\\item[4.] e\n\\end{description}\n";
        assert_eq!(latex, format!("{STRIKE_OUT}{wanted}"));
    }
}
