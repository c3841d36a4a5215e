//! TeX as plain Unicode for the terminal. It keeps the author's spaces, which the page's TeX parser drops.
//!
//! A line has no fraction bars and no roof over a root, so brackets must say how far those reach.

use pulldown_latex::event::{Content, Event};
use pulldown_latex::{Parser, Storage};

use crate::report::tex_text::{self, Piece, take_command_name};

/// Arguments that are nested deeper are left as they were written.
const DEPTH_LIMIT: usize = 16;

/// Plain characters, and their small forms in the same order.
const SUPERSCRIPTS: (&str, &str) = ("0123456789+-nik∘′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵏ°′");
const SUBSCRIPTS: (&str, &str) = ("0123456789+-nijk", "₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢⱼₖ");
/// Relations, and what `\not` makes of them.
const NEGATIONS: (&str, &str) = ("=∈≡|<>≤≥⊂⊆", "≠∉≢∤≮≯≰≱⊄⊈");

pub fn plain(tex: &str) -> String {
    translate(tex, 0)
}

fn translate(tex: &str, depth: usize) -> String {
    if depth > DEPTH_LIMIT {
        return tex.into();
    }
    let mut formula = PlainFormula { rest: tex, text: String::new(), depth };
    while let Some(c) = formula.rest.chars().next() {
        formula.rest = &formula.rest[c.len_utf8()..];
        match c {
            '{' | '}' => {}
            '~' | '&' => formula.space(),
            '^' | '_' => formula.script(c),
            '\\' => formula.command(),
            _ if c.is_whitespace() => formula.space(),
            _ => formula.text.push(c),
        }
    }
    formula.text
}

struct PlainFormula<'a> {
    /// What has not been read yet.
    rest: &'a str,
    text: String,
    depth: usize,
}

impl PlainFormula<'_> {
    fn space(&mut self) {
        if !self.text.ends_with(' ') {
            self.text.push(' ');
        }
    }

    fn argument(&mut self) -> String {
        translate(take_argument(&mut self.rest), self.depth + 1).trim().into()
    }

    /// Writes what would seem to go on into a letter or a digit that follows it.
    fn open_ended(&mut self, text: &str) {
        self.text += text;
        if text.ends_with(char::is_alphanumeric) && self.rest.starts_with(char::is_alphanumeric) {
            self.space();
        }
    }

    /// Writes a name such as `log`, apart from the letters around it.
    fn name(&mut self, name: &str) {
        if self.text.ends_with(char::is_alphanumeric) {
            self.space();
        }
        self.open_ended(name);
    }

    /// Writes a superscript or a subscript, in small characters if Unicode has them all.
    fn script(&mut self, mark: char) {
        let argument = self.argument();
        match replaced(&argument, if mark == '^' { SUPERSCRIPTS } else { SUBSCRIPTS }) {
            Some(small) => self.text += &small,
            None if mark == '_' && argument.chars().all(|c| c.is_ascii_alphanumeric()) => {
                self.open_ended(&format!("_{argument}"));
            }
            None if argument.chars().count() == 1 => self.open_ended(&format!("{mark}{argument}")),
            None => self.text += &format!("{mark}({argument})"),
        }
    }

    /// Translates a command whose backslash has been read.
    fn command(&mut self) {
        match take_command_name(&mut self.rest) {
            "frac" | "dfrac" | "tfrac" | "cfrac" => self.fraction(),
            "sqrt" => self.root(),
            "binom" | "dbinom" | "tbinom" => {
                let (all, chosen) = (self.argument(), self.argument());
                self.name(&format!("C({all}, {chosen})"));
            }
            "bmod" | "mod" => {
                self.space();
                self.text += "mod ";
            }
            "pmod" => {
                let modulus = self.argument();
                self.space();
                self.text += &format!("(mod {modulus})");
            }
            "not" => {
                let relation = self.argument();
                self.text += &replaced(&relation, NEGATIONS).unwrap_or(format!(" not {relation}"));
            }
            "text" | "textrm" | "textit" | "textbf" | "textsf" | "texttt" | "mbox" => {
                for piece in tex_text::pieces(take_argument(&mut self.rest)) {
                    self.text += &match piece {
                        Piece::Text(text) => text,
                        Piece::Formula(tex) => translate(tex, self.depth + 1),
                    };
                }
            }
            "operatorname" => {
                let name = self.argument();
                self.name(&name);
            }
            edge @ ("begin" | "end") => self.environment(edge == "begin"),
            "\\" => {
                self.text.truncate(self.text.trim_end().len());
                self.text += "; ";
            }
            "left" | "right" => self.rest = self.rest.strip_prefix('.').unwrap_or(self.rest),
            "color" | "textcolor" | "phantom" | "label" => _ = take_argument(&mut self.rest),
            " " | "," | ":" | ";" | "quad" | "qquad" => self.space(),
            name if only_changes_looks(name) => {}
            name => match symbol(name) {
                Some(symbol) => self.text += &symbol,
                // A command such as `\overline` is shown as a function.
                None if self.rest.starts_with('{') && !self.rest.starts_with("{}") => {
                    let argument = self.argument();
                    let is_bracketed = argument.starts_with('(') && argument.ends_with(')');
                    self.name(&if is_bracketed {
                        format!("{name}{argument}")
                    } else {
                        format!("{name}({argument})")
                    });
                }
                None => self.name(name),
            },
        }
    }

    fn fraction(&mut self) {
        let (numerator, denominator) = (self.argument(), self.argument());
        let fraction = format!("{}/{}", operand(&numerator), operand(&denominator));
        let binds = |c: char| c.is_alphanumeric() || "/^!√".contains(c);
        let mut after = self.rest.trim_start();
        let is_factor_next = match after.strip_prefix('\\') {
            Some(command) => {
                after = command;
                let name = take_command_name(&mut after);
                !["right", "end", "text", "quad"].contains(&name)
                    && name.starts_with(char::is_alphabetic)
                    && symbol(name).is_none_or(|symbol| symbol.starts_with(char::is_alphabetic))
            }
            None => after.starts_with(|c| binds(c) || c == '('),
        };
        let is_bound = is_factor_next || self.text.trim_end().ends_with(binds);
        self.text += &if is_bound { format!("({fraction})") } else { fraction };
    }

    fn root(&mut self) {
        if let Some((degree, rest)) = self.rest.strip_prefix('[').and_then(|it| it.split_once(']')) {
            self.rest = rest;
            let (degree, radicand) = (translate(degree, self.depth + 1), self.argument());
            self.text += &format!("{}^(1/{})", operand(&radicand), operand(&degree));
        } else {
            let radicand = self.argument();
            self.open_ended(&format!("√{}", operand(&radicand)));
        }
    }

    /// Writes the bracket at one edge of a table. Its rows are parted by `;`.
    fn environment(&mut self, begins: bool) {
        let name = take_argument(&mut self.rest);
        let (opening, closing) = match name {
            "cases" => ("{ ", " }"),
            "pmatrix" => ("(", ")"),
            "bmatrix" => ("[", "]"),
            "vmatrix" => ("|", "|"),
            _ => ("", ""),
        };
        if begins {
            if name == "array" {
                take_argument(&mut self.rest);
            }
            self.text += opening;
            self.rest = self.rest.trim_start();
        } else {
            self.text.truncate(self.text.trim_end_matches([' ', ';']).len());
            self.text += closing;
        }
    }
}

/// Takes one character, one command, or a group without its braces.
fn take_argument<'a>(tex: &mut &'a str) -> &'a str {
    let start = tex.trim_start();
    *tex = start;
    let mut open_braces = 0;
    while let Some(c) = tex.chars().next() {
        *tex = &tex[c.len_utf8()..];
        match c {
            '{' => open_braces += 1,
            '}' => open_braces -= 1,
            '\\' => _ = take_command_name(tex),
            _ => {}
        }
        if open_braces <= 0 {
            break;
        }
    }
    let argument = &start[..start.len() - tex.len()];
    argument.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(argument)
}

/// Replaces each character by its counterpart, if all have one.
fn replaced(text: &str, (plain, others): (&str, &str)) -> Option<String> {
    text.chars().map(|c| Some(plain.chars().zip(others.chars()).find(|pair| pair.0 == c)?.1)).collect()
}

/// Puts text in brackets, unless it is one number or one letter, perhaps with a small subscript.
fn operand(text: &str) -> String {
    let base = text.trim_end_matches(|c| SUBSCRIPTS.1.contains(c));
    let is_single = base.chars().count() == 1 || base.chars().all(|c| c.is_ascii_digit());
    if is_single { text.into() } else { format!("({text})") }
}

fn only_changes_looks(command: &str) -> bool {
    const COMMANDS: &str = "! mathrm mathit mathbf mathtt mathsf mathbb mathcal boldsymbol rm it bf tt displaystyle \
        textstyle limits nolimits hline big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr";
    COMMANDS.split(' ').any(|known| known == command)
}

/// Returns the character that a command stands for. The page's parser knows most, but terminals lack some of its choices.
fn symbol(command: &str) -> Option<String> {
    let plainer = match command {
        "leqslant" => "≤",
        "geqslant" => "≥",
        "lt" => "<",
        "gt" => ">",
        "cdot" => "·",
        "dots" | "ldots" | "cdots" => "…",
        "mid" | "vert" | "lvert" | "rvert" => "|",
        "epsilon" => "ε",
        "#" | "$" | "%" | "&" | "_" | "{" | "}" => command,
        _ => return parsed_symbol(&format!("\\{command}")),
    };
    Some(plainer.into())
}

fn parsed_symbol(tex: &str) -> Option<String> {
    let storage = Storage::new();
    let events = Parser::new(tex, &storage).collect::<Result<Vec<_>, _>>().ok()?;
    let [Event::Content(content)] = &events[..] else { return None };
    match content {
        Content::Ordinary { content, .. }
        | Content::LargeOp { content, .. }
        | Content::BinaryOp { content, .. }
        | Content::Delimiter { content, .. }
        | Content::Punctuation(content) => Some(content.to_string()),
        Content::Relation { content, .. } => {
            Some(String::from_utf8_lossy(content.encode_utf8_to_buf(&mut [0; 8])).into())
        }
        Content::Text(_) | Content::Number(_) | Content::Function(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn mathematics_reads_as_plain_text() {
        let tex = r"1 \le a_i \leq 10^{18}, \frac{n(n+1)}{2} \cdot \pi, x_{max}";
        assert_eq!(plain(tex), "1 ≤ aᵢ ≤ 10¹⁸, (n(n+1))/2 · π, x_max");
        assert_eq!(plain(r"\frac {5} {2}"), "5/2");
    }

    #[test]
    fn brackets_and_spaces_keep_the_meaning() {
        for (tex, text) in [
            (r"\sqrt{n+1}, \sqrt{n}+1, \sqrt{2n}, \sqrt{n}m", "√(n+1), √n+1, √(2n), √n m"),
            (r"\sqrt[3]{n+1}", "(n+1)^(1/3)"),
            (r"\frac{1}{2n}, \frac{1}{2}n, 2\frac12, \frac\pi2", "1/(2n), (1/2)n, 2(1/2), π/2"),
            (r"\frac{a}{b}^2, \frac{a}{b}\pi, \frac{a_i}{b} \le 1", "(a/b)², (a/b)π, aᵢ/b ≤ 1"),
            (r"2^{nm}, 2^mx, 2^{a_i}, 90^\circ", "2^(nm), 2^m x, 2^(aᵢ), 90°"),
            (r"\left\lfloor\frac{n}{2}\right\rfloor, \binom{n}{k}", "⌊n/2⌋, C(n, k)"),
            (
                r"a\bmod m, a \equiv b \pmod{m}, a \not= b, a \not\in S",
                "a mod m, a ≡ b (mod m), a ≠ b, a ∉ S",
            ),
            (r"n\log n, \max(a, b), \overline{ab}, \mathbb{Z}", "n log n, max(a, b), overline(ab), Z"),
            (r"a~b\ c\!d, \vert{}S\vert{}, \{\Omega\}", "a b cd, |S|, {Ω}"),
            (r"\texttt{a_b\#\}}\text{ if $n \ne 0$}", "a_b#} if n ≠ 0"),
            (r"\begin{cases} 1 & n = 0 \\ 2 & n > 0 \\ \end{cases}", "{ 1 n = 0; 2 n > 0 }"),
        ] {
            assert_eq!(plain(tex), text);
        }
    }

    #[test]
    fn unfinished_and_deep_formulas_are_still_shown() {
        assert_eq!(plain(r"\sqrt[3"), "√[3");
        assert!(plain(&format!("{}x", r"\sqrt{".repeat(5000))).contains('x'));
    }
}
