//! LaTeX as Markdown. It covers the few commands that statements use, and leaves mathematics as it is.

/// Translates LaTeX whose comments have been removed.
pub fn to_markdown(latex: &str) -> String {
    let latex = normalize(latex);
    LatexTranslator { rest: &latex, markdown: String::new(), group_endings: Vec::new() }.translate()
}

/// Drops indentation, and turns the `$$$` of Codeforces into `$`.
fn normalize(latex: &str) -> String {
    let lines: Vec<_> = latex.lines().map(str::trim).collect();
    lines.join("\n").replace("$$$", "$")
}

struct LatexTranslator<'a> {
    /// What has not been read yet.
    rest: &'a str,
    markdown: String,
    /// For each open `{`, the Markdown that its `}` stands for.
    group_endings: Vec<&'static str>,
}

impl LatexTranslator<'_> {
    fn translate(mut self) -> String {
        while let Some(c) = self.next_char() {
            match c {
                '\\' => self.command(),
                '$' if self.skip('$') => self.formula("$$", "$$"),
                '$' => self.formula("$", "$"),
                '{' => self.group_endings.push(""),
                '}' => self.markdown += self.group_endings.pop().unwrap_or_default(),
                // All that is left of a comment is the `%` that joins two lines.
                '%' if self.rest.is_empty() || self.rest.starts_with("\n\n") || self.skip('\n') => {}
                '~' => self.markdown.push(' '),
                '`' | '\'' => {
                    let quote = if self.skip(c) { '"' } else { '\'' };
                    self.markdown.push(quote);
                }
                _ => self.markdown.push(c),
            }
        }
        self.markdown
    }

    /// Copies a formula whose opening has been read, between two of `fence`. What never ends is text.
    fn formula(&mut self, fence: &str, closing: &str) {
        self.markdown += fence;
        if let Some((math, rest)) = self.rest.split_once(closing) {
            self.markdown.extend([math.trim(), fence]);
            self.rest = rest;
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
        self.skip('*');
        self.skip_group('[', ']');

        let (opening, ending) = match name {
            "problemname" => ("# ", "\n"),
            "section" | "subsection" => ("\n## ", "\n"),
            "emph" | "textit" => ("*", "*"),
            "textbf" => ("**", "**"),
            "texttt" | "t" => ("`", "`"),
            "includegraphics" => ("![](", ")"),
            "item" => ("\n- ", ""),
            "ldots" | "dots" => ("…", ""),
            "begin" if self.is_at_section() => ("\n## ", "\n"),
            "begin" | "end" | "label" | "illustration" | "vspace" => {
                // Their arguments are not text.
                while self.skip_group('{', '}') {}
                ("\n", "")
            }
            _ => ("", ""),
        };
        self.markdown += opening;
        if self.skip('{') {
            self.group_endings.push(ending);
        }
    }

    /// Whether the name of one of the ICPC format's environments for sections comes next.
    fn is_at_section(&self) -> bool {
        ["{Input}", "{Output}", "{Interaction}"].iter().any(|name| self.rest.starts_with(name))
    }

    fn escaped_character(&mut self) {
        match self.next_char() {
            Some('\\') => {
                // The space to leave, as in `\\[2mm]`, is no text.
                self.skip_group('[', ']');
                self.markdown.push('\n');
            }
            Some('[') => self.formula("$$", "\\]"),
            Some('(') => self.formula("$", "\\)"),
            Some(sign @ ('%' | '&' | '#' | '_' | '$' | '{' | '}')) => self.markdown.extend(['\\', sign]),
            _ => self.markdown.push(' '),
        }
    }

    fn next_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    /// Returns whether `c` came next.
    fn skip(&mut self, c: char) -> bool {
        let Some(rest) = self.rest.strip_prefix(c) else { return false };
        self.rest = rest;
        true
    }

    /// Returns whether a group came next. It ends at the first `close`.
    fn skip_group(&mut self, open: char, close: char) -> bool {
        let Some(inside) = self.rest.strip_prefix(open) else { return false };
        let Some((_, rest)) = inside.split_once(close) else { return false };
        self.rest = rest;
        true
    }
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
}
