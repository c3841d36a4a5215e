//! Rust, C, C++ and Python as flat tokens. Comments give none, and a string is one, so neither is ever changed.

use super::Syntax;

/// Longest first.
const JOINED_SIGNS: [&str; 29] = [
    "<<=", ">>=", "..=", "//=", "**=", "<=>", "::", "->", "=>", "..", "<=", ">=", "==", "!=", "&&", "||",
    "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<", ">>", "++", "--", "//",
];
const STRING_PREFIXES: [&str; 16] =
    ["b", "r", "br", "rb", "f", "fr", "rf", "u", "c", "cr", "l", "u8", "ur", "lr", "u8r", "t"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Number,
    /// A string, a character or a lifetime.
    Quoted,
    Sign,
    /// The end of a statement in Python, or of a directive in C.
    LineEnd,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// For a bracket, the index of the other one.
    pub partner: Option<usize>,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn opens(&self) -> bool {
        ["(", "[", "{"].contains(&self.text)
    }
}

pub fn tokens(text: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut open = Vec::new();
    let mut is_in_directive = false;
    let mut start = 0;
    while start < text.len() {
        let rest = &text[start..];
        let (kind, length) = next(rest, syntax);
        let ends_line = is_in_directive || (syntax == Syntax::Python && open.is_empty());
        if let Some(kind) = kind.filter(|&kind| kind != Kind::LineEnd || ends_line) {
            let mut token = Token { kind, text: &rest[..length], start, partner: None };
            match token.text {
                "#" if syntax == Syntax::C => is_in_directive = true,
                "\n" => is_in_directive = false,
                _ if token.opens() => open.push(tokens.len()),
                ")" | "]" | "}" => token.partner = open.pop(),
                _ => {}
            }
            if let Some(opening) = token.partner {
                tokens[opening].partner = Some(tokens.len());
            }
            tokens.push(token);
        }
        start += length;
    }
    tokens
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// What starts `rest`, and its length. Blanks and comments have no kind.
fn next(rest: &str, syntax: Syntax) -> (Option<Kind>, usize) {
    let first = rest.chars().next().unwrap_or(' ');
    let is_python = syntax == Syntax::Python;
    match first {
        '\n' => (Some(Kind::LineEnd), 1),
        '\\' if rest.starts_with("\\\n") => (None, 2),
        '#' if is_python => (None, line_length(rest, false)),
        '/' if !is_python && rest.starts_with("//") => (None, line_length(rest, syntax == Syntax::C)),
        '/' if !is_python && rest.starts_with("/*") => (None, comment_length(rest, syntax == Syntax::Rust)),
        '"' | '\'' => (Some(Kind::Quoted), quoted_length(rest, syntax)),
        _ if first.is_whitespace() => (None, first.len_utf8()),
        _ if first.is_ascii_digit() => (Some(Kind::Number), number_length(rest, syntax)),
        _ if is_in_word(first) => {
            let length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
            match prefixed_string_length(&rest[..length], &rest[length..], syntax) {
                Some(more) => (Some(Kind::Quoted), length + more),
                None => (Some(Kind::Word), length),
            }
        }
        _ => {
            let joined = JOINED_SIGNS.iter().find(|sign| rest.starts_with(**sign));
            (Some(Kind::Sign), joined.map_or(first.len_utf8(), |sign| sign.len()))
        }
    }
}

fn line_length(rest: &str, may_continue: bool) -> usize {
    let mut ends = rest.match_indices('\n').map(|(at, _)| at);
    ends.find(|&at| !(may_continue && rest[..at].ends_with('\\'))).unwrap_or(rest.len())
}

fn comment_length(rest: &str, nests: bool) -> usize {
    let (mut depth, mut at) = (1, 2);
    let bytes = rest.as_bytes();
    while depth > 0 && at < bytes.len() {
        match bytes.get(at..at + 2) {
            Some(b"*/") => (depth, at) = (depth - 1, at + 2),
            Some(b"/*") if nests => (depth, at) = (depth + 1, at + 2),
            _ => at += 1,
        }
    }
    at
}

fn quoted_length(rest: &str, syntax: Syntax) -> usize {
    let is_triple = syntax == Syntax::Python && (rest.starts_with("\"\"\"") || rest.starts_with("'''"));
    let quote = &rest[..if is_triple { 3 } else { 1 }];
    let word = rest[1..].find(|c| !is_in_word(c)).map_or(rest.len(), |at| at + 1);
    if syntax == Syntax::Rust && quote == "'" && word > 1 && !rest[word..].starts_with('\'') {
        return word;
    }

    let mut characters = rest.char_indices().skip(quote.len());
    while let Some((at, c)) = characters.next() {
        if rest[at..].starts_with(quote) {
            return at + quote.len();
        }
        match c {
            '\\' => _ = characters.next(),
            // As in the words of an `#error`.
            '\n' if syntax == Syntax::C => return at,
            _ => {}
        }
    }
    rest.len()
}

/// Of the string that starts `rest`, if `word` is its prefix.
fn prefixed_string_length(word: &str, rest: &str, syntax: Syntax) -> Option<usize> {
    if !STRING_PREFIXES.iter().any(|prefix| prefix.eq_ignore_ascii_case(word)) {
        return None;
    }
    let closing = match syntax {
        Syntax::Rust if word.ends_with('r') => {
            let hashes = rest.find(|c| c != '#').filter(|&at| rest[at..].starts_with('"'))?;
            Some((hashes + 1, format!("\"{}", &rest[..hashes])))
        }
        Syntax::C if word.ends_with('R') && rest.starts_with('"') => {
            rest.find('(').map(|at| (at + 1, format!("){}\"", &rest[1..at])))
        }
        _ => None,
    };
    match closing {
        Some((from, closing)) => {
            Some(rest[from..].find(&closing).map_or(rest.len(), |at| from + at + closing.len()))
        }
        None => rest.starts_with(['"', '\'']).then(|| quoted_length(rest, syntax)),
    }
}

fn number_length(rest: &str, syntax: Syntax) -> usize {
    let bytes = rest.as_bytes();
    let goes_on = |at: usize| {
        let is_before_digit = bytes.get(at + 1).is_some_and(u8::is_ascii_digit);
        match bytes[at] {
            b'.' => is_before_digit || syntax != Syntax::Rust,
            b'\'' => is_before_digit && syntax == Syntax::C,
            b'+' | b'-' => {
                bytes[at - 1].eq_ignore_ascii_case(&b'e')
                    && !rest.starts_with("0x")
                    && rest[..at - 1].ends_with(|c: char| c.is_ascii_digit() || c == '.')
            }
            byte => byte.is_ascii_alphanumeric() || byte == b'_',
        }
    };
    (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())
}

/// A whole number, however it is written: `1'000`, `1_000usize`, `1000LL` or `1e3`.
pub fn value_of(number: &str) -> Option<u128> {
    let digits = number.replace(['\'', '_'], "");
    let end = digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len());
    let (whole, suffix) = digits.split_at(end);
    match suffix.strip_prefix(['e', 'E']) {
        Some(exponent) => {
            whole.parse::<u128>().ok()?.checked_mul(10u128.checked_pow(exponent.parse().ok()?)?)
        }
        None if suffix.is_empty() || suffix.starts_with(['u', 'U', 'l', 'L', 'i']) => whole.parse().ok(),
        None => None,
    }
}
