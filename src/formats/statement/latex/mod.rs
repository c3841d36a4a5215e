//! LaTeX as Markdown. It covers the few commands that statements use, and leaves mathematics as it is.

mod output;

use unicode_normalization::char::compose;

use output::Markdown;

/// The commands that stand for one character.
pub const SIGNS: [(&str, char); 15] = [
    ("ldots", '…'),
    ("dots", '…'),
    ("textbackslash", '\\'),
    ("textasciicircum", '^'),
    ("textasciitilde", '~'),
    ("textunderscore", '_'),
    ("textless", '<'),
    ("textgreater", '>'),
    ("textbar", '|'),
    ("textquotesingle", '\''),
    ("textquotedbl", '"'),
    ("ss", 'ß'),
    ("o", 'ø'),
    ("aa", 'å'),
    ("ae", 'æ'),
];
/// The signs of accents, as in `\"o`, with their combining characters.
const ACCENTS: [(char, char); 5] =
    [('`', '\u{300}'), ('\'', '\u{301}'), ('^', '\u{302}'), ('~', '\u{303}'), ('"', '\u{308}')];

/// Translates LaTeX whose comments have been removed.
pub fn to_markdown(latex: &str) -> String {
    // Codeforces writes `$$$` for `$`.
    translate(&latex.replace("\r\n", "\n").replace("$$$", "$"), Markdown::default())
}

fn translate(latex: &str, markdown: Markdown) -> String {
    let rest = latex.trim_matches([' ', '\t']);
    LatexTranslator { rest, markdown, groups: Vec::new(), lists: Vec::new() }.translate()
}

/// What an open `{` has started.
struct Group {
    /// The Markdown that its `}` stands for.
    ending: String,
    is_code: bool,
}

struct LatexTranslator<'a> {
    /// What has not been read yet.
    rest: &'a str,
    markdown: Markdown,
    groups: Vec<Group>,
    /// The marker of an item, for each open list.
    lists: Vec<&'static str>,
}

impl<'a> LatexTranslator<'a> {
    fn translate(mut self) -> String {
        while let Some(c) = self.next_char() {
            match c {
                '\\' => self.command(),
                '$' if self.skip("$") => self.formula("$$", "$$"),
                '$' => self.formula("$", "$"),
                '{' => self.open_group(),
                '}' => {
                    let ending = self.groups.pop().map(|group| group.ending);
                    self.markdown.ending(&ending.unwrap_or_default());
                }
                // All that is left of a comment is the `%` that joins two lines.
                '%' if self.rest.is_empty() || self.rest.starts_with("\n\n") || self.skip("\n") => {
                    self.skip_blanks()
                }
                // To Markdown, an indented line is code, and two spaces at the end of one are a break.
                ' ' | '\t' | '\n' => {
                    self.skip_blanks();
                    if c == '\n' || !self.rest.starts_with('\n') {
                        self.text(if c == '\n' { c } else { ' ' });
                    }
                }
                '~' => self.text(' '),
                '`' | '\'' => {
                    let quote = if self.skip(&c.to_string()) { '"' } else { '\'' };
                    self.text(quote);
                }
                '-' if !self.is_in_code() && self.skip("--") => self.text('—'),
                '-' if !self.is_in_code() && self.skip("-") => self.text('–'),
                _ => self.text(c),
            }
        }
        self.markdown.finish()
    }

    fn is_in_code(&self) -> bool {
        self.groups.last().is_some_and(|group| group.is_code)
    }

    fn text(&mut self, c: char) {
        if self.is_in_code() { self.markdown.code(c) } else { self.markdown.text(c) }
    }

    fn open_group(&mut self) {
        self.groups.push(Group { ending: String::new(), is_code: self.is_in_code() });
    }

    /// Copies a formula whose opening has been read, between two of `fence`. What never ends is text.
    fn formula(&mut self, fence: &str, closing: &str) {
        match self.take_until(closing) {
            Some(tex) => self.markdown.formula(fence, &on_one_line(tex)),
            None => self.markdown.markup(fence),
        }
    }

    /// Translates a command whose backslash has been read.
    fn command(&mut self) {
        let length = self.rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(self.rest.len());
        if length == 0 {
            self.escaped_character();
            return;
        }
        let (name, rest) = self.rest.split_at(length);
        self.rest = rest;
        if let Some(&(_, sign)) = SIGNS.iter().find(|(known, _)| *known == name) {
            if sign != '…' {
                self.skip_blanks();
            }
            return self.text(sign);
        }
        if name == "verb" {
            let code = self.next_char().and_then(|fence| self.take_until(&fence.to_string()));
            return self.literal(code);
        }
        self.skip("*");
        let option = self.take_group("[", "]");

        match name {
            "problemname" => self.around_argument("# ", "\n"),
            "section" | "subsection" => self.around_argument("\n## ", "\n"),
            "emph" | "textit" | "textbf" | "texttt" | "t" if self.skip("{") => {
                self.open_group();
                self.change_font(name);
            }
            "em" | "it" | "bf" | "tt" => self.change_font(name),
            "includegraphics" => {
                let file = self.take_group("{", "}").unwrap_or_default();
                self.markdown.markup(&format!("![]({file})"));
            }
            "url" => {
                let address = self.take_group("{", "}");
                self.literal(address);
            }
            "href" => {
                let address = self.take_group("{", "}").unwrap_or_default();
                self.around_argument("[", &format!("](<{address}>)"));
            }
            "item" => self.item(option),
            "newline" | "par" => self.markdown.markup("\n"),
            "begin" => self.begin(),
            "end" => {
                if self.take_group("{", "}").and_then(item_marker).is_some() {
                    self.lists.pop();
                }
                self.markdown.markup("\n");
            }
            "label" | "illustration" | "vspace" => self.skip_arguments(),
            "hspace" | "color" | "textcolor" | "cline" => _ = self.take_group("{", "}"),
            "multicolumn" => _ = [self.take_group("{", "}"), self.take_group("{", "}")],
            _ => {}
        }
    }

    fn around_argument(&mut self, opening: &str, ending: &str) {
        self.markdown.markup(opening);
        if self.skip("{") {
            self.groups.push(Group { ending: ending.into(), is_code: false });
        }
    }

    /// The font lasts to the end of the open group. Markdown has no emphasis within code.
    fn change_font(&mut self, command: &str) {
        let Some(group) = self.groups.last_mut() else { return };
        if ["texttt", "t", "tt"].contains(&command) {
            group.is_code = true;
        } else if !group.is_code {
            let mark = if command.ends_with("bf") { "**" } else { "*" };
            group.ending.insert_str(0, mark);
            self.markdown.markup(mark);
        }
        if !["texttt", "t"].contains(&command) {
            self.skip_blanks();
        }
    }

    fn literal(&mut self, code: Option<&str>) {
        for c in code.unwrap_or_default().chars() {
            self.markdown.code(c);
        }
    }

    fn item(&mut self, label: Option<&str>) {
        let (marker, outer) = self.lists.split_last().unwrap_or((&"- ", &[]));
        let indent = " ".repeat(outer.iter().take(8).map(|marker| marker.len()).sum());
        self.markdown.markup(&format!("\n{indent}{marker}"));
        if let Some(label) = label {
            // A label ends at its first bracket, so it holds no other label.
            self.markdown.markup(&(translate(label, Markdown::default()) + " "));
        }
        self.skip_blanks();
    }

    /// Translates the start of an environment, or all of one whose content is no running text.
    fn begin(&mut self) {
        let name = self.take_group("{", "}").unwrap_or_default();
        let end = format!("\\end{{{name}}}");
        match name.trim_end_matches('*') {
            // The ICPC format has these for its sections.
            "Input" | "Output" | "Interaction" => self.markdown.markup(&format!("\n## {name}\n")),
            "verbatim" | "Verbatim" | "lstlisting" => {
                self.take_group("[", "]");
                let code = self.take_until(&end).unwrap_or_default();
                self.markdown.block_of_code(code);
            }
            "equation" | "displaymath" => self.formula("$$", &end),
            "align" => {
                let tex = on_one_line(self.take_until(&end).unwrap_or_default());
                self.markdown.formula("$$", &format!("\\begin{{aligned}}{tex}\\end{{aligned}}"));
            }
            "tabular" => {
                self.skip_arguments();
                // It ends at the first such end, so it holds no whole table.
                let body = self.take_until(&end);
                self.markdown.markup(&body.map(table).unwrap_or_default());
            }
            // These have no arguments, so a group that follows is text.
            "center" | "quote" | "flushleft" | "flushright" => self.markdown.markup("\n"),
            _ => {
                self.lists.extend(item_marker(name));
                self.skip_arguments();
            }
        }
    }

    fn escaped_character(&mut self) {
        let Some(sign) = self.next_char() else { return };
        if let Some(&(_, accent)) = ACCENTS.iter().find(|(known, _)| *known == sign) {
            if self.skip("{") {
                self.open_group();
            }
            let accented = self.rest.chars().next().and_then(|letter| compose(letter, accent));
            if accented.is_some() {
                self.next_char();
            }
            return self.text(accented.unwrap_or(sign));
        }
        match sign {
            '\\' => {
                // The space to leave, as in `\\[2mm]`, is no text.
                self.take_group("[", "]");
                self.markdown.markup("\n");
            }
            '[' => self.formula("$$", "\\]"),
            '(' => self.formula("$", "\\)"),
            '%' | '&' | '#' | '_' | '$' | '{' | '}' => self.text(sign),
            '-' | '/' | '@' | '!' => {}
            _ => self.text(' '),
        }
    }

    /// Passes over the arguments of a command, which are no text, and ends the line.
    fn skip_arguments(&mut self) {
        self.take_group("[", "]");
        let mut open_braces = 0;
        while open_braces > 0 || self.rest.starts_with('{') {
            match self.next_char() {
                Some('{') => open_braces += 1,
                Some('}') => open_braces -= 1,
                Some(_) => {}
                None => break,
            }
        }
        self.markdown.markup("\n");
    }

    fn next_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
    }

    /// Returns whether `text` came next.
    fn skip(&mut self, text: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(text) else { return false };
        self.rest = rest;
        true
    }

    /// Takes what comes before `end`, and passes over that. If there is no such end, it takes nothing.
    fn take_until(&mut self, end: &str) -> Option<&'a str> {
        let (inside, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(inside)
    }

    /// Takes the group that comes next, if one does. It ends at the first `close`.
    fn take_group(&mut self, open: &str, close: &str) -> Option<&'a str> {
        let (inside, rest) = self.rest.strip_prefix(open)?.split_once(close)?;
        self.rest = rest;
        Some(inside)
    }
}

fn item_marker(environment: &str) -> Option<&'static str> {
    match environment {
        "itemize" | "description" => Some("- "),
        "enumerate" => Some("1. "),
        _ => None,
    }
}

/// To Markdown, a line that starts with `+` or `-` would start a list, even within a formula.
fn on_one_line(text: &str) -> String {
    // A `%` that is not escaped is all that is left of a comment.
    let lines = text.lines().map(str::trim);
    let lines = lines.map(|line| line.strip_suffix('%').filter(|rest| !rest.ends_with('\\')).unwrap_or(line));
    lines.collect::<Vec<_>>().join(" ")
}

/// Translates the rows of a `tabular`. The first becomes the head, which a table in Markdown must have.
fn table(body: &str) -> String {
    let cell = |latex: &str| translate(latex, Markdown::of_cell()).replace('\n', " ").trim().to_owned();
    let mut rows = Vec::new();
    for row in body.split("\\\\") {
        // The space to leave, as in `\\[2mm]`, is no text.
        let row = row.strip_prefix('[').and_then(|row| row.split_once(']')).map_or(row, |(_, row)| row);
        let mut before = ' ';
        let is_border = |c: char| std::mem::replace(&mut before, c) != '\\' && c == '&';
        let cells: Vec<_> = row.split(is_border).map(cell).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(cells);
        }
    }
    let Some(columns) = rows.iter().map(Vec::len).max() else { return String::new() };
    rows[0].resize(columns, String::new());
    rows.insert(1, vec!["-".into(); columns]);
    let lines: String = rows.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    format!("\n{lines}\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn latex_becomes_markdown() {
        let latex = "\\section*{Input}\nAn \\emph{odd} $n \\le 10^{9}$, ``quoted'', 5\\%.";
        assert_eq!(super::to_markdown(latex), "\n## Input\n\nAn *odd* $n \\le 10^{9}$, \"quoted\", 5\\%.");
    }

    #[test]
    fn formulas_end_where_latex_ends_them() {
        for (latex, markdown) in [
            ("a $$b", "a $$b"),
            ("a $b \\emph{c}", "a $b *c*"),
            ("$$ a $$ \\[ b \\] \\(c\\) $$$d$$$", "$$a$$ $$b$$ $c$ $d$"),
            ("a\\\\[2mm]b", "a\nb"),
            ("\\begin{Input}a\\end{Input}", "\n## Input\na\n"),
        ] {
            assert_eq!(super::to_markdown(latex), markdown);
        }
    }

    #[test]
    fn every_character_comes_out_as_latex_prints_it() {
        for (latex, markdown) in [
            (r"\texttt{\#} \texttt{a\_b\%} {\tt --\{} \verb|\x_`|", "`#` `a_b%` `--{` `` \\x_` ``"),
            (r"\t{A}\t{B} \texttt{\textbackslash{}n \textbf{x}} \texttt{$n$!}", "`AB` `\\n x` $n$`!`"),
            (r"2*3*4 [x](y) <b> 1--2 a---b", r"2\*3\*4 \[x\](y) \<b\> 1–2 a—b"),
            (r#"G\"odel \'{e} \^{} {\bf a }b"#, "Gödel é ^ **a** b"),
            (
                r"\href{http://x/a_b}{c} \includegraphics[width=1cm]{a_b.png}",
                "[c](<http://x/a_b>) ![](a_b.png)",
            ),
            ("  a  \n    b $x\n  + y$", "a\nb $x + y$"),
        ] {
            assert_eq!(super::to_markdown(latex), markdown);
        }
    }

    #[test]
    fn environments_keep_their_layout() {
        for (latex, markdown) in [
            ("\\begin{verbatim}\n #_\n  \\x\n\\end{verbatim}", "```\n #_\n  \\x\n```"),
            (r"\begin{enumerate}\item a\item[b)] c\end{enumerate}", "1. a\n1. b) c"),
            (r"\begin{center}{\bf a}\end{center}", "**a**"),
            (r"\begin{tabular}{l}a\\[2mm]b\end{tabular}", "| a |\n| - |\n| b |"),
            (r"\begin{align*}a &= b\end{align*}", r"$$\begin{aligned}a &= b\end{aligned}$$"),
            (
                r"\begin{tabular}{|l|p{2cm}|}\hline a & b \& c \\ \hline 1 & $|x|$ \\ \hline\end{tabular}",
                "| a | b \\& c |\n| - | - |\n| 1 | $\\vert{}x\\vert{}$ |",
            ),
        ] {
            assert_eq!(super::to_markdown(latex).trim(), markdown);
        }
    }
}
