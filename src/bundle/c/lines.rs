//! C and C++ as the preprocessor divides it: lines, which a comment or a backslash may carry on.

use std::ops::Range;

pub struct Line {
    /// With its line end.
    pub span: Range<usize>,
    /// Its text with a space for each comment.
    pub code: Vec<u8>,
    pub comments: Vec<Range<usize>>,
}

/// A line such as `#ifdef LOCAL`.
pub struct Directive {
    pub name: String,
    pub rest: String,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.code.trim_ascii().is_empty()
    }

    pub fn directive(&self) -> Option<Directive> {
        let after_hash = self.code.trim_ascii().strip_prefix(b"#")?;
        let text = String::from_utf8_lossy(after_hash).replace("\\\n", "");
        let name = first_word(text.trim());
        Some(Directive { name: name.into(), rest: text.trim()[name.len()..].trim().into() })
    }
}

pub fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default()
}

pub fn split(text: &[u8]) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let line = read_line(text, at);
        at = line.span.end;
        lines.push(line);
    }
    lines
}

fn read_line(text: &[u8], start: usize) -> Line {
    let mut line = Line { span: start..start, code: Vec::new(), comments: Vec::new() };
    let mut at = start;
    while at < text.len() && text[at] != b'\n' {
        let rest = &text[at..];
        if let Some(length) = comment_length(rest) {
            line.comments.push(at..at + length);
            line.code.push(b' ');
            at += length;
        } else {
            let length = token_length(rest, &line.code);
            line.code.extend_from_slice(&rest[..length]);
            at += length;
        }
    }
    line.span.end = text.len().min(at + 1);
    line
}

fn length_through(text: &[u8], from: usize, closing: &[u8]) -> usize {
    memchr::memmem::find(&text[from..], closing).map_or(text.len(), |at| from + at + closing.len())
}

fn comment_length(text: &[u8]) -> Option<usize> {
    if text.starts_with(b"/*") {
        return Some(length_through(text, 2, b"*/"));
    }
    let ends_it = |&at: &usize| text[at - 1] != b'\\';
    text.starts_with(b"//").then(|| memchr::memchr_iter(b'\n', text).find(ends_it).unwrap_or(text.len()))
}

/// `before` is what the line has so far.
fn token_length(text: &[u8], before: &[u8]) -> usize {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    match text[0] {
        b'\\' if text.get(1) == Some(&b'\n') => 2,
        quote @ (b'"' | b'\'') => quoted_length(text, quote),
        b'<' if before.trim_ascii_end().ends_with(b"include") => quoted_length(text, b'>'),
        // As in 1'000'000.
        b'0'..=b'9' => text.iter().take_while(|byte| is_in_word(byte) || b"'.".contains(byte)).count(),
        first if is_in_word(&first) => {
            let word = text.iter().take_while(|byte| is_in_word(byte)).count();
            raw_string_length(text, word).unwrap_or(word)
        }
        _ => 1,
    }
}

/// A quote that is never closed, as in `#error don't`, ends with its line.
fn quoted_length(text: &[u8], closing: u8) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != b'\n' {
        if text[at] == closing {
            return at + 1;
        }
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    at.min(text.len())
}

/// For `R"x(…)x"`, where the word before the quote has this length.
fn raw_string_length(text: &[u8], word: usize) -> Option<usize> {
    const LONGEST_DELIMITER: usize = 16;
    if !matches!(&text[..word], b"R" | b"u8R" | b"uR" | b"UR" | b"LR") {
        return None;
    }
    let inside = text[word..].strip_prefix(b"\"")?;
    let delimiter = &inside[..inside.iter().take(LONGEST_DELIMITER + 1).position(|&byte| byte == b'(')?];
    Some(length_through(text, word + delimiter.len() + 2, &[b")", delimiter, b"\""].concat()))
}
