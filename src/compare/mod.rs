//! Comparing an output with the expected one: on bytes, streamed, in constant memory.
//!
//! Both texts are read as alternating gaps (runs of whitespace) and tokens. The walk in this file
//! decides every comparison; `scan` only skips stretches that are certain to match.

pub mod diff;
pub mod hints;
mod number;
mod scan;
mod stream;
#[cfg(test)]
mod tests;

use std::io::{self, Read};

use serde::Deserialize;

pub use number::Tolerance;
use stream::Stream;

/// How much the whitespace between tokens matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Spacing {
    /// Any whitespace separates tokens
    #[default]
    Tokens,
    /// Blanks at line ends and at the file's end are ignored
    Lines,
    /// Every byte counts, but CRLF equals LF
    Exact,
    /// Every byte counts.
    #[serde(skip)]
    #[value(skip)]
    Bytes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub spacing: Spacing,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
}

/// Where two texts first differ, as byte offsets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mismatch {
    pub expected_at: u64,
    pub actual_at: u64,
    /// The tokens at the offsets are not at fault; the whitespace is.
    pub in_gap: bool,
}

/// A longer token is compared as text, even if it looks like a number.
const LONGEST_NUMBER: usize = 4096;

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|&byte| is_blank(byte)).filter(|token| !token.is_empty())
}

impl Comparison {
    pub fn first_mismatch(&self, expected: impl Read, actual: impl Read) -> io::Result<Option<Mismatch>> {
        self.walk(&mut Stream::new(expected), &mut Stream::new(actual), true)
    }

    pub fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        matches!(self.first_mismatch(expected, actual), Ok(None))
    }

    fn walk(
        &self,
        expected: &mut Stream<impl Read>,
        actual: &mut Stream<impl Read>,
        skip_ahead: bool,
    ) -> io::Result<Option<Mismatch>> {
        loop {
            if skip_ahead {
                let (e, a) =
                    self.certain_match(expected.window(LONGEST_NUMBER)?, actual.window(LONGEST_NUMBER)?);
                expected.advance(e);
                actual.advance(a);
            }
            let gaps_match = match self.spacing {
                Spacing::Tokens => expected.skip(is_blank).and(actual.skip(is_blank)).map(|_| true)?,
                Spacing::Lines => same_line_gap(expected, actual)?,
                Spacing::Exact => same_gap(expected, actual, true)?,
                Spacing::Bytes => same_gap(expected, actual, false)?,
            };
            let here =
                Mismatch { expected_at: expected.offset(), actual_at: actual.offset(), in_gap: !gaps_match };
            match (expected.peek()?, actual.peek()?) {
                (None, None) if gaps_match => return Ok(None),
                (Some(_), Some(_)) if gaps_match && self.same_next_token(expected, actual)? => {}
                _ => return Ok(Some(here)),
            }
        }
    }

    /// How far both windows can be skipped. Starts and ends outside a token, or at the start of one.
    fn certain_match(&self, expected: &[u8], actual: &[u8]) -> (usize, usize) {
        let (mut e, mut a) = (0, 0);
        loop {
            let (more_e, more_a) = match self.spacing {
                Spacing::Tokens => scan::same_tokens(&expected[e..], &actual[a..]),
                _ => scan::same_bytes(&expected[e..], &actual[a..]),
            };
            (e, a) = (e + more_e, a + more_a);
            let (Some(token_e), Some(token_a)) = (scan::token(&expected[e..]), scan::token(&actual[a..]))
            else {
                return (e, a);
            };
            if token_e.is_empty() || token_a.is_empty() || !self.same_token(token_e, token_a) {
                return (e, a);
            }
            (e, a) = (e + token_e.len(), a + token_a.len());
        }
    }

    fn same_text(&self, expected: &[u8], actual: &[u8]) -> bool {
        expected == actual || (self.ignore_case && expected.eq_ignore_ascii_case(actual))
    }

    fn same_token(&self, expected: &[u8], actual: &[u8]) -> bool {
        let may_be_numbers = expected.len().max(actual.len()) <= LONGEST_NUMBER;
        self.tolerance.as_ref().is_some_and(|tolerance| may_be_numbers && tolerance.accepts(expected, actual))
            || self.same_text(expected, actual)
    }

    fn same_next_token(
        &self,
        expected: &mut Stream<impl Read>,
        actual: &mut Stream<impl Read>,
    ) -> io::Result<bool> {
        let whole = |window| scan::token(window).unwrap_or(window);
        let (e, a) = (whole(expected.window(LONGEST_NUMBER + 1)?), whole(actual.window(LONGEST_NUMBER + 1)?));
        let lengths = (e.len(), a.len());
        if lengths.0.max(lengths.1) <= LONGEST_NUMBER {
            let same = self.same_token(e, a);
            expected.advance(lengths.0);
            actual.advance(lengths.1);
            return Ok(same);
        }
        loop {
            let (e, a) = (expected.window(1)?, actual.window(1)?);
            let (e, a) = (scan::token(e).unwrap_or(e), scan::token(a).unwrap_or(a));
            let length = e.len().min(a.len());
            if length == 0 || !self.same_text(&e[..length], &a[..length]) {
                return Ok(e.is_empty() && a.is_empty());
            }
            expected.advance(length);
            actual.advance(length);
        }
    }
}

/// Gaps match if they are the same bytes. On a mismatch both streams stay at the differing byte.
fn same_gap(
    expected: &mut Stream<impl Read>,
    actual: &mut Stream<impl Read>,
    as_text: bool,
) -> io::Result<bool> {
    let mut after_newline = expected.offset() == 0;
    loop {
        if as_text {
            expected.skip_carriage_return()?;
            actual.skip_carriage_return()?;
        }
        let (e, a) = (expected.peek()?, actual.peek()?);
        if e != a || !e.is_some_and(is_blank) {
            // An expected text that was saved without its last newline does not forbid one.
            if as_text && e.is_none() && !after_newline && actual.window(2)? == b"\n" {
                actual.advance(1);
                return Ok(true);
            }
            return Ok(!e.is_some_and(is_blank) && !a.is_some_and(is_blank));
        }
        after_newline = e == Some(b'\n');
        expected.advance(1);
        actual.advance(1);
    }
}

/// Gaps match if both end the text, or they have as many newlines and the same bytes after the last.
fn same_line_gap(expected: &mut Stream<impl Read>, actual: &mut Stream<impl Read>) -> io::Result<bool> {
    let within_line = |byte| byte != b'\n' && is_blank(byte);
    loop {
        while expected.peek()?.is_some_and(within_line) && expected.peek()? == actual.peek()? {
            expected.advance(1);
            actual.advance(1);
        }
        let uneven = expected.skip(within_line)? | actual.skip(within_line)?;
        match (expected.peek()?, actual.peek()?) {
            (Some(b'\n'), Some(b'\n')) => {
                expected.advance(1);
                actual.advance(1);
            }
            (Some(e), Some(a)) => return Ok(!uneven && e != b'\n' && a != b'\n'),
            // If a token follows on the other side, it is the mismatch.
            _ => return expected.skip(is_blank).and(actual.skip(is_blank)).map(|_| true),
        }
    }
}
