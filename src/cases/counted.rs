//! An input whose first line is a count, as lines that can be put together again.

use std::ops::Range;

pub struct Counted<'a> {
    pub count: usize,
    /// All after the count's line, each with its line end.
    pub lines: Vec<&'a [u8]>,
}

impl<'a> Counted<'a> {
    /// The number that stands alone on the first line, if it could count several cases.
    pub fn count_in(input: &[u8]) -> Option<usize> {
        let first = input.split(|&byte| byte == b'\n').next()?;
        let count = std::str::from_utf8(first).ok()?.trim().parse().ok()?;
        (count >= 2).then_some(count)
    }

    pub fn parse(input: &'a [u8]) -> Option<Self> {
        let count = Self::count_in(input)?;
        let lines: Vec<_> = input.split_inclusive(|&byte| byte == b'\n').skip(1).collect();
        (lines.len() >= count).then_some(Self { count, lines })
    }

    pub fn is_blank(&self, line: usize) -> bool {
        self.lines[line].trim_ascii().is_empty()
    }

    /// An input of these lines that says it has `count` cases.
    pub fn text(&self, count: usize, parts: &[Range<usize>]) -> Vec<u8> {
        let mut text = format!("{count}\n").into_bytes();
        for part in parts {
            for line in &self.lines[part.clone()] {
                text.extend_from_slice(line);
            }
            if !text.ends_with(b"\n") {
                text.push(b'\n');
            }
        }
        text
    }

    /// The whole input with a lower count.
    pub fn with_count(&self, count: usize) -> Vec<u8> {
        self.up_to(count, self.lines.len())
    }

    pub fn up_to(&self, count: usize, end: usize) -> Vec<u8> {
        self.of_lines(count, 0..end)
    }

    pub fn of_lines(&self, count: usize, lines: Range<usize>) -> Vec<u8> {
        self.text(count, &[lines])
    }
}
