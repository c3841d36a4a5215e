//! An input whose first line counts its test cases: where those may end, and new inputs that are made of its lines.

use std::ops::Range;

use super::Position;
use super::guess::{self, Counter};

/// If more guesses than this fit, the input is too small to tell anything by.
const MOST_GUESSES: usize = 6;

pub struct Counted<'a> {
    pub count: usize,
    /// The lines after the count's own, each with its line end.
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

    /// Guesses at cases of one or two `sections`, made for as long as `has_time` holds. A guess has the line at which
    /// each case starts, and then the end.
    pub fn guess_cuts(&self, sections: usize, has_time: impl Fn() -> bool) -> Vec<Vec<usize>> {
        let all: Vec<_> = (0..self.lines.len()).collect();
        // A blank line may be an empty list or mere layout, so the input is read with such lines and without them.
        let filled: Vec<_> = all.iter().copied().filter(|&line| !self.is_blank(line)).collect();
        let filled = Some(filled).filter(|filled| filled.len() < all.len());
        let count = self.count.to_string();
        let counter =
            Counter { position: Position { line: 0, token: 0 }, length: self.count, value: self.count };

        let mut guesses = Vec::new();
        for places in [all].into_iter().chain(filled) {
            let lines: Vec<_> =
                [count.as_bytes()].into_iter().chain(places.iter().map(|&at| self.lines[at])).collect();
            for sketch in guess::cases(&lines, counter, sections) {
                if guesses.len() == MOST_GUESSES || !has_time() {
                    return guesses;
                }
                let series = sketch.series(&lines, guess::N).unwrap_or_default();
                let Some(cases) = series.first().and_then(|series| series.blocks()) else { continue };
                // A case's last line is the one before its end, and `places` lacks the count's line.
                let ends = cases.iter().map(|case| places[case.end - 2] + 1);
                let cuts: Vec<_> = [0].into_iter().chain(ends).collect();
                if !guesses.contains(&cuts) {
                    guesses.push(cuts);
                }
            }
        }
        guesses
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

#[cfg(test)]
mod tests {
    use super::*;

    fn first_guess(input: &str, sections: usize) -> Option<Vec<usize>> {
        Counted::parse(input.as_bytes())?.guess_cuts(sections, || true).into_iter().next()
    }

    #[test]
    fn the_usual_shapes_of_a_case_are_found() {
        for (what, input, sections, starts) in [
            ("words", "3\nab\nc d\nef\n", 1, vec![0, 1, 2, 3]),
            ("a list", "2\n2\n5 6\n3\n7 8 9\n", 1, vec![0, 2, 4]),
            ("an empty list", "3\n1\n5\n0\n\n2\n7 8\n", 1, vec![0, 2, 4, 6]),
            ("a graph", "2\n9 1\n1 2\n9 2\n1 2\n2 3\n", 1, vec![0, 2, 5]),
            ("a tree", "3\n3\n1 2\n1 3\n1\n2\n1 2\n", 1, vec![0, 3, 4, 6]),
            ("blank lines", "2\n\n1\n5 6\n\n2\n1 2\n3 4\n\n", 1, vec![0, 3, 7]),
            ("queries", "2\n3\n7 8 9\n1\n1 2\n2\n7 8\n2\n1 1\n1 2\n", 2, vec![0, 4, 9]),
        ] {
            assert_eq!(first_guess(input, sections), Some(starts), "{what}");
        }
    }

    #[test]
    fn an_input_of_one_case_fits_no_shape() {
        assert_eq!(first_guess("3\n1 2 3\n", 1), None);
        assert_eq!(first_guess("3\n9 9 9\n1 2\n1 3\n2 3\n", 1), None);
    }
}
