//! Measuring outputs in tokens and in lines, to tell which piece belongs to which case.

use crate::compare::tokens;

pub fn token_count(text: &[u8]) -> usize {
    tokens(text).count()
}

/// Blank lines do not count.
pub fn line_count(text: &[u8]) -> usize {
    text.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()).count()
}

/// The length of the first `count` lines that are not blank.
pub fn length_of_lines(text: &[u8], count: usize) -> Option<usize> {
    length_of(text, count, line_count)
}

/// The length of the lines that hold the first `count` tokens. There is none if the last line holds more.
pub fn length_of_tokens(text: &[u8], count: usize) -> Option<usize> {
    length_of(text, count, token_count)
}

fn length_of(text: &[u8], mut left: usize, count_in: fn(&[u8]) -> usize) -> Option<usize> {
    let (mut lines, mut length) = (text.split_inclusive(|&byte| byte == b'\n'), 0);
    while left > 0 {
        let line = lines.next()?;
        length += line.len();
        left = left.checked_sub(count_in(line))?;
    }
    Some(length)
}

/// What `longer` has after `shorter`, if it starts with that.
pub fn beyond<'a>(shorter: &[u8], longer: &'a [u8]) -> Option<&'a [u8]> {
    let shorter = shorter.trim_ascii_end();
    let rest = longer.strip_prefix(shorter)?;
    if shorter.is_empty() {
        return Some(rest);
    }
    // The blanks that end the last line of `shorter` are its own.
    let blanks = rest.iter().take_while(|byte| byte.is_ascii_whitespace()).count();
    let own = rest[..blanks].iter().position(|&byte| byte == b'\n').map_or(blanks, |at| at + 1);
    (blanks > 0 || rest.is_empty()).then(|| &rest[own..])
}

pub fn has_same_tokens(first: &[u8], second: &[u8]) -> bool {
    tokens(first).eq(tokens(second))
}

/// Where `tail` starts in `text`, if that ends with its tokens and they start a line.
pub fn start_of_tail(text: &[u8], tail: &[u8]) -> Option<usize> {
    let start = length_of_tokens(text, token_count(text).checked_sub(token_count(tail))?)?;
    has_same_tokens(&text[start..], tail).then_some(start)
}

/// A line without its `Case #3:`.
pub fn without_number(line: &[u8]) -> &[u8] {
    let colon = line.iter().position(|&byte| byte == b':').filter(|_| line.starts_with(b"Case"));
    colon.map_or(line, |at| &line[at + 1..])
}
