//! Guessing where cases end from the input alone. Nearly every case is a head line and then some lines
//! whose number the head gives, perhaps twice over. A guess must fit all the cases and all the lines.

use std::time::Instant;

use super::counted::Counted;
use crate::compare::tokens;

/// How many of a head's numbers may count lines.
const COUNTING_NUMBERS: usize = 3;
/// Lines beside those that are counted. A tree has one edge fewer than it has nodes.
const EXTRA_LINES: [i64; 9] = [0, 1, 2, -1, 3, 4, 5, 8, -2];
/// With more guesses that fit, the input is too small to tell anything by.
const MOST_GUESSES: usize = 6;

/// A head line of `width` tokens, and `extra` lines, and for each of its numbers `per_number` times as many.
#[derive(Clone, Copy)]
struct Block {
    /// None fits any head, where no number of it counts.
    width: Option<usize>,
    per_number: [i64; COUNTING_NUMBERS],
    extra: i64,
}

/// The lines that count, by their places among all. Blank lines may be empty lists, or mere layout.
struct Layout<'a> {
    input: &'a Counted<'a>,
    places: Vec<usize>,
}

/// Each guess is the line at which each case starts, and then the end. `blocks` is 1 or 2.
pub fn guesses(input: &Counted, blocks: usize, deadline: Instant) -> Vec<Vec<usize>> {
    let all: Vec<_> = (0..input.lines.len()).collect();
    let filled: Vec<_> = all.iter().copied().filter(|&line| !input.is_blank(line)).collect();
    let mut layouts = vec![Layout { input, places: all }];
    if filled.len() < input.lines.len() {
        layouts.push(Layout { input, places: filled });
    }

    let mut found = Vec::new();
    for layout in &layouts {
        for shape in layout.shapes(blocks) {
            if found.len() == MOST_GUESSES || Instant::now() > deadline {
                return found;
            }
            if let Some(starts) = layout.tile(&shape)
                && !found.contains(&starts)
            {
                found.push(starts);
            }
        }
    }
    found
}

impl Layout<'_> {
    fn head(&self, at: usize) -> Option<impl Iterator<Item = &[u8]> + Clone> {
        Some(tokens(self.input.lines[*self.places.get(at)?]))
    }

    /// The shapes that the first case could have.
    fn shapes(&self, blocks: usize) -> Vec<Vec<Block>> {
        let mut shapes = Vec::new();
        if blocks == 1 && self.places.len().is_multiple_of(self.input.count) {
            let extra = (self.places.len() / self.input.count) as i64 - 1;
            let width = self.head(0).map(Iterator::count).filter(|_| extra > 0);
            shapes.push(vec![Block { width, per_number: [0; COUNTING_NUMBERS], extra }]);
        }
        for first in self.blocks_at(0) {
            if blocks == 1 {
                shapes.push(vec![first]);
            } else if let Some(next) = self.end_of(&first, 0) {
                shapes.extend(self.blocks_at(next).into_iter().map(|second| vec![first, second]));
            }
        }
        shapes
    }

    fn blocks_at(&self, at: usize) -> Vec<Block> {
        let Some(width) = self.head(at).map(Iterator::count) else { return Vec::new() };
        let mut blocks = Vec::new();
        for combination in 0..3_i64.pow(width.min(COUNTING_NUMBERS) as u32) {
            let per_number = [combination % 3, combination / 3 % 3, combination / 9];
            blocks.extend(EXTRA_LINES.map(|extra| Block { width: Some(width), per_number, extra }));
        }
        blocks.retain(|block| self.end_of(block, at).is_some());
        blocks
    }

    fn end_of(&self, block: &Block, at: usize) -> Option<usize> {
        let head = self.head(at)?;
        if block.width.is_some_and(|width| head.clone().take(width + 1).count() != width) {
            return None;
        }
        let mut lines = block.extra;
        for (token, factor) in head.zip(block.per_number) {
            if factor > 0 {
                lines += factor * i64::from(std::str::from_utf8(token).ok()?.parse::<u32>().ok()?);
            }
        }
        Some(at + 1 + usize::try_from(lines).ok()?).filter(|&end| end <= self.places.len())
    }

    fn tile(&self, shape: &[Block]) -> Option<Vec<usize>> {
        let mut starts = vec![0];
        let mut at = 0;
        for _ in 0..self.input.count {
            for block in shape {
                at = self.end_of(block, at)?;
            }
            starts.push(self.places[at - 1] + 1);
        }
        let is_at_end = self.places[at..].iter().all(|&line| self.input.is_blank(line));
        is_at_end.then_some(starts)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn first_guess(input: &str, blocks: usize) -> Option<Vec<usize>> {
        let input = Counted::parse(input.as_bytes())?;
        guesses(&input, blocks, Instant::now() + Duration::from_secs(3600)).into_iter().next()
    }

    #[test]
    fn the_usual_shapes_of_a_case_are_found() {
        for (what, input, blocks, starts) in [
            ("words", "3\nab\nc d\nef\n", 1, vec![0, 1, 2, 3]),
            ("a list", "2\n2\n5 6\n3\n7 8 9\n", 1, vec![0, 2, 4]),
            ("an empty list", "3\n1\n5\n0\n\n2\n7 8\n", 1, vec![0, 2, 4, 6]),
            ("a graph", "2\n9 1\n1 2\n9 2\n1 2\n2 3\n", 1, vec![0, 2, 5]),
            ("a tree", "3\n3\n1 2\n1 3\n1\n2\n1 2\n", 1, vec![0, 3, 4, 6]),
            ("blank lines", "2\n\n1\n5 6\n\n2\n1 2\n3 4\n\n", 1, vec![0, 3, 7]),
            ("queries", "2\n3\n7 8 9\n1\n1 2\n2\n7 8\n2\n1 1\n1 2\n", 2, vec![0, 4, 9]),
        ] {
            assert_eq!(first_guess(input, blocks), Some(starts), "{what}");
        }
    }

    #[test]
    fn an_input_of_one_case_fits_no_shape() {
        assert_eq!(first_guess("3\n1 2 3\n", 1), None);
        assert_eq!(first_guess("3\n9 9 9\n1 2\n1 3\n2 3\n", 1), None);
    }
}
