//! This is the lexer for all built-in languages. It reads each byte a bounded number of times, and accepts any text:
//! a comment or a literal that is never closed ends with its line or with the text.

use crate::config::language::LanguageKind::{self, Go, Java, JavaScript, Kotlin, Other, Rust};

/// These signs are one token each. The longest come first.
const JOINED_SIGNS: [&str; 29] = [
    "<<=", ">>=", "..=", "//=", "**=", "<=>", "::", "->", "=>", "..", "<=", ">=", "==", "!=", "&&", "||",
    "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<", ">>", "++", "--", "//",
];
/// After one of these keywords, a `/` in JavaScript starts a regular expression.
const BEFORE_REGEX: [&str; 10] =
    ["return", "typeof", "case", "in", "of", "do", "else", "void", "yield", "await"];
/// The longest delimiter that a raw string of C++ may have.
const DELIMITER_LIMIT: usize = 16;
/// Strings that are nested deeper in each other's holes are read as plain strings, which bounds the recursion.
const HOLE_DEPTH_LIMIT: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TokenKind {
    /// A name or a keyword.
    Word,
    Number,
    /// A string with all its holes, a character, a lifetime, a regular expression or a `<header>`.
    Quoted,
    Sign,
    Comment,
    LineEnd,
    /// White space, or a backslash that joins two lines.
    #[default]
    Blank,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
    /// In a `Code`, a bracket has the index of the one that matches it.
    pub partner: Option<usize>,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn opens(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }

    /// Returns what stands between a literal's quotes, with its escapes as they are written.
    pub fn string(&self) -> Option<&'a str> {
        let quoted = self.text.trim_start_matches(is_word_character).trim_matches('#');
        let inside = |quote: &&str| quoted.strip_prefix(quote)?.strip_suffix(quote);
        ["\"\"\"", "'''", "\"", "'", "`"].iter().find_map(inside).filter(|_| self.kind == TokenKind::Quoted)
    }
}

pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Divides a text into tokens, which together are the whole text. In a language that is not built in,
/// nothing is taken for a comment.
pub fn tokens(text: &str, language: LanguageKind) -> impl Iterator<Item = Token<'_>> {
    Lexer { rest: text, start: 0, language, previous: Default::default(), hole_depth: 0 }
}

struct Lexer<'a> {
    rest: &'a str,
    start: usize,
    language: LanguageKind,
    /// The last two tokens of code, the later one last. They decide what a `/` or a `<` starts.
    previous: [Token<'a>; 2],
    hole_depth: usize,
}

/// How a literal goes on after its opening quote.
#[derive(Default)]
struct Quoting<'a> {
    closing: &'a str,
    /// A backslash in it escapes nothing.
    is_raw: bool,
    spans_lines: bool,
    /// The sign that opens a hole, which holds code up to the matching brace.
    hole: Option<&'static str>,
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let (kind, length) = self.kind_and_length(self.rest.chars().next()?);
        let (text, rest) = self.rest.split_at(length);
        let token = Token { kind, text, start: self.start, partner: None };
        (self.rest, self.start) = (rest, token.end());
        if !matches!(kind, TokenKind::Blank | TokenKind::Comment | TokenKind::LineEnd) {
            self.previous = [self.previous[1], token];
        }
        Some(token)
    }
}

impl Lexer<'_> {
    fn kind_and_length(&self, first: char) -> (TokenKind, usize) {
        let (rest, language) = (self.rest, self.language);
        let is_blank = |c: char| c != '\n' && (c.is_whitespace() || c == '\u{feff}');
        let is_in_name = |c| is_word_character(c) || (c == '$' && matches!(language, Java | JavaScript));
        if first == '\n' {
            (TokenKind::LineEnd, 1)
        } else if is_blank(first) {
            (TokenKind::Blank, run_length(rest, is_blank))
        } else if first.is_ascii_digit() {
            (TokenKind::Number, number_length(rest, language))
        } else if is_in_name(first) {
            let word = run_length(rest, is_in_name);
            match self.is_string_prefix(&rest[..word]).then(|| self.literal_length(word)).flatten() {
                Some(length) => (TokenKind::Quoted, length),
                None if language == Rust && rest.starts_with("r#") => {
                    (TokenKind::Word, 2 + run_length(&rest[2..], is_in_name))
                }
                None => (TokenKind::Word, word),
            }
        } else if let Some(length) = splice_length(rest.as_bytes()) {
            (TokenKind::Blank, length)
        } else if let Some(length) = self.comment_length() {
            (TokenKind::Comment, length)
        } else if let Some(length) = self.literal_length(0) {
            (TokenKind::Quoted, length)
        } else {
            let may_be_joined = rest.as_bytes().get(1).is_some_and(|second| b"<>=.*:&|+-/".contains(second));
            let joined = may_be_joined.then(|| JOINED_SIGNS.into_iter().find(|sign| rest.starts_with(sign)));
            (TokenKind::Sign, joined.flatten().map_or(first.len_utf8(), str::len))
        }
    }

    fn comment_length(&self) -> Option<usize> {
        let (rest, language) = (self.rest, self.language);
        let is_shebang =
            self.start == 0 && rest.starts_with("#!") && !rest[2..].trim_start().starts_with('[');
        let mark = if language.is_python() { "#" } else { "//" };
        if language == Other {
            None
        } else if is_shebang || rest.starts_with(mark) {
            // In C, a backslash at the end of the line carries the comment on.
            let goes_on =
                |end: usize| language.is_c_or_cpp() && rest[..end].trim_end_matches('\r').ends_with('\\');
            Some(memchr::memchr_iter(b'\n', rest.as_bytes()).find(|&end| !goes_on(end)).unwrap_or(rest.len()))
        } else if rest.starts_with("/*") && !language.is_python() {
            Some(block_comment_length(rest.as_bytes(), matches!(language, Rust | Kotlin)))
        } else {
            None
        }
    }

    fn is_string_prefix(&self, word: &str) -> bool {
        if self.language.is_python() {
            word.len() <= 2 && word.chars().all(|letter| "bfrtuBFRTU".contains(letter))
        } else if self.language.is_c_or_cpp() {
            ["", "L", "u", "U", "u8"].contains(&word.strip_suffix('R').unwrap_or(word))
        } else {
            self.language == Rust && ["b", "c", "r", "br", "cr"].contains(&word)
        }
    }

    /// Measures the literal that starts here, if one does. It has a prefix of `prefix` letters.
    fn literal_length(&self, prefix: usize) -> Option<usize> {
        let (prefix, rest) = self.rest.split_at(prefix);
        let language = self.language;
        let ending = |opening: usize, quoting| Some(self.quoted_end(prefix.len() + opening, quoting));
        let raw = Quoting { is_raw: true, spans_lines: true, ..Quoting::default() };
        let quote =
            if rest.starts_with("\"\"\"") || rest.starts_with("'''") { &rest[..3] } else { rest.get(..1)? };
        let single = Quoting { closing: &quote[..1], ..Quoting::default() };

        match (language, rest.as_bytes()[0]) {
            (Rust, b'"' | b'#') if prefix.ends_with('r') => {
                let hashes = &rest[..run_length(rest, |c| c == '#')];
                rest[hashes.len()..].strip_prefix('"')?;
                let closing = format!("\"{hashes}");
                Some(self.quoted_end(prefix.len() + closing.len(), Quoting { closing: &closing, ..raw }))
            }
            (Rust, b'"') => ending(1, Quoting { spans_lines: true, ..single }),
            (Rust, b'\'') => {
                let name_end = 1 + run_length(&rest[1..], is_word_character);
                let is_lifetime = name_end > 1 && !rest[name_end..].starts_with('\'');
                if is_lifetime { Some(prefix.len() + name_end) } else { ending(1, single) }
            }
            (_, b'"') if language.is_c_or_cpp() && prefix.ends_with('R') => {
                let bracket = rest.bytes().take(DELIMITER_LIMIT + 2).position(|byte| byte == b'(')?;
                let closing = format!("){}\"", &rest[1..bracket]);
                Some(self.quoted_end(prefix.len() + bracket + 1, Quoting { closing: &closing, ..raw }))
            }
            (_, b'<')
                if language.is_c_or_cpp() && self.previous.map(|token| token.text) == ["#", "include"] =>
            {
                ending(1, Quoting { closing: ">", ..single })
            }
            (_, b'"' | b'\'') if language.is_python() => {
                let hole = prefix.contains(['f', 'F', 't', 'T']).then_some("{");
                ending(quote.len(), Quoting { closing: quote, spans_lines: quote.len() == 3, hole, ..single })
            }
            (Java, b'"') if quote.len() == 3 => {
                ending(3, Quoting { closing: quote, spans_lines: true, ..single })
            }
            (Kotlin, b'"') if quote.len() == 3 => {
                // Of a longer row of quotes, the last three close it.
                let end = ending(3, Quoting { closing: quote, hole: Some("${"), ..raw })?;
                Some(end + run_length(&rest[end..], |c| c == '"'))
            }
            (Kotlin, b'"') => ending(1, Quoting { hole: Some("${"), ..single }),
            (Go, b'`') => ending(1, Quoting { closing: "`", ..raw }),
            (JavaScript, b'`') => ending(1, Quoting { spans_lines: true, hole: Some("${"), ..single }),
            (JavaScript, b'/') if self.expects_value() => Some(regex_length(rest.as_bytes())),
            (Kotlin, b'`') | (_, b'"' | b'\'') => ending(1, single),
            _ => None,
        }
    }

    /// Finds the end of a literal whose inside starts at `at`.
    fn quoted_end(&self, mut at: usize, quoting: Quoting) -> usize {
        let bytes = self.rest.as_bytes();
        let hole = quoting.hole.filter(|_| self.hole_depth < HOLE_DEPTH_LIMIT);
        while let Some(rest @ [first, ..]) = bytes.get(at..) {
            at += match (first, hole) {
                _ if rest.starts_with(quoting.closing.as_bytes()) => return at + quoting.closing.len(),
                (b'\n', _) if !quoting.spans_lines => return at,
                // In an f-string, a backslash does not escape a brace, but a second brace does.
                (_, Some("{")) if rest.starts_with(b"\\{") => 1,
                (_, Some("{")) if rest.starts_with(b"{{") => 2,
                (b'\\', _) if !quoting.is_raw => splice_length(rest).unwrap_or(2),
                (_, Some(sign)) if rest.starts_with(sign.as_bytes()) => {
                    sign.len() + self.hole_length(at + sign.len())
                }
                _ => 1,
            };
        }
        bytes.len()
    }

    /// Measures the code in a string's hole. Python's format, which follows a colon, is a part of the string.
    fn hole_length(&self, at: usize) -> usize {
        let rest = &self.rest[at..];
        let mut depth = 0;
        for token in (Lexer {
            rest,
            start: at,
            previous: Default::default(),
            hole_depth: self.hole_depth + 1,
            ..*self
        }) {
            if depth == 0 && (token.closes() || (self.language.is_python() && token.text.starts_with(':'))) {
                return token.start - at;
            }
            depth += i64::from(token.opens()) - i64::from(token.closes());
        }
        rest.len()
    }

    fn expects_value(&self) -> bool {
        let [_, Token { kind, text, .. }] = self.previous;
        match kind {
            TokenKind::Word => BEFORE_REGEX.contains(&text),
            TokenKind::Number | TokenKind::Quoted => false,
            _ => ![")", "]", "++", "--"].contains(&text),
        }
    }
}

fn run_length(text: &str, is_in_run: impl Fn(char) -> bool) -> usize {
    text.find(|c| !is_in_run(c)).unwrap_or(text.len())
}

fn splice_length(text: &[u8]) -> Option<usize> {
    ["\\\n", "\\\r\n"].into_iter().find(|splice| text.starts_with(splice.as_bytes())).map(str::len)
}

fn block_comment_length(text: &[u8], nests: bool) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        match text.get(at..at + 2) {
            Some(b"*/") => (depth, at) = (depth - 1, at + 2),
            Some(b"/*") if nests => (depth, at) = (depth + 1, at + 2),
            _ => at += 1,
        }
    }
    at
}

fn regex_length(text: &[u8]) -> usize {
    let (mut at, mut is_in_class) = (1, false);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'\n' => return at,
            b'/' if !is_in_class => return at + 1,
            b'[' | b']' => is_in_class = byte == b'[',
            b'\\' => at += 1,
            _ => {}
        }
        at += 1;
    }
    text.len()
}

fn number_length(text: &str, language: LanguageKind) -> usize {
    let bytes = text.as_bytes();
    let goes_on = |at: usize| match bytes[at] {
        // In these two, a range or a method may follow a whole number.
        b'.' => bytes.get(at + 1).is_some_and(u8::is_ascii_digit) || !matches!(language, Rust | Kotlin),
        b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_hexdigit) && language.is_c_or_cpp(),
        b'+' | b'-' => {
            matches!(bytes[..at], [.., b'0'..=b'9' | b'.', b'e' | b'E']) && !text.starts_with("0x")
        }
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())
}
