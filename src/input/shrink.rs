//! Making a failing input smaller, by deleting items from its series and by lowering its numbers.
//!
//! A wrong guess at a series gives invalid inputs, which the caller's test turns down.

use super::guess::{self, Counter};
use super::series::Series;
use super::{Position, Tokenized, plain_integer};

/// Only this many tokens at the start of a line are taken for counts.
const COUNTS_PER_LINE: usize = 4;
/// A guess that gives this many invalid inputs and no valid one is probably wrong.
const INVALID_LIMIT: usize = 8;

/// What the caller says of a smaller input.
#[derive(Clone, Copy, PartialEq)]
pub enum Candidate {
    StillFails,
    Passes,
    Invalid,
    /// The caller tries no more, and so the shrinking ends.
    Untried,
}

/// The smallest input found for which `test` says that it still fails.
pub fn shrink(text: &str, test: &mut dyn FnMut(&str) -> Candidate) -> String {
    let mut shrinker = Shrinker { input: Tokenized::parse(text), test, is_stopped: false };
    let mut changed = false;
    while shrinker.delete_items(counted_on)
        || shrinker.delete_items(guess::uncounted)
        || shrinker.lower_numbers()
    {
        changed = true;
    }
    if changed { shrinker.input.text() } else { text.into() }
}

/// The series that the numbers of a line may count.
fn counted_on(input: &Tokenized, line: usize) -> Vec<Series> {
    let counters = input.lines[line].iter().enumerate().take(COUNTS_PER_LINE).filter_map(|(token, text)| {
        let value = text.parse().ok().filter(|&value| value > 0)?;
        Some(Counter { position: Position { line, token }, length: value, value })
    });
    counters.flat_map(|counter| guess::counted(input, counter)).collect()
}

/// Each of its steps returns whether it made the input smaller.
struct Shrinker<'a> {
    /// The smallest failing input so far.
    input: Tokenized,
    test: &'a mut dyn FnMut(&str) -> Candidate,
    is_stopped: bool,
}

impl Shrinker<'_> {
    /// Tests a candidate, and adopts it if it still fails.
    fn attempt(&mut self, candidate: Tokenized) -> Candidate {
        if self.is_stopped {
            return Candidate::Untried;
        }
        let result = (self.test)(&candidate.text());
        match result {
            Candidate::StillFails => self.input = candidate,
            Candidate::Untried => self.is_stopped = true,
            Candidate::Passes | Candidate::Invalid => {}
        }
        result
    }

    fn delete_items(&mut self, series_at: fn(&Tokenized, usize) -> Vec<Series>) -> bool {
        let mut changed = false;
        let mut line = 0;
        while line < self.input.lines.len() && !self.is_stopped {
            let guesses = series_at(&self.input, line);
            // After a deletion the other guesses are stale, so the line is looked at again.
            if guesses.iter().any(|series| self.delete_chunks(series)) {
                changed = true;
            } else {
                line += 1;
            }
        }
        changed
    }

    /// Deletes ever smaller chunks of a series.
    fn delete_chunks(&mut self, series: &Series) -> bool {
        let original = self.input.clone();
        let mut kept: Vec<_> = (0..series.length).collect();
        let mut invalid_count = 0;
        let mut any_valid = false;

        let mut chunk_size = series.length.div_ceil(2);
        while chunk_size > 0 && !self.is_stopped {
            for chunk in kept.clone().rchunks(chunk_size) {
                let deleted = chunk[0]..=chunk[chunk.len() - 1];
                let rest: Vec<_> = kept.iter().copied().filter(|index| !deleted.contains(index)).collect();
                let result = self.attempt(series.picking(&original, &rest, rest.len()));
                if result == Candidate::StillFails {
                    kept = rest;
                }

                if result == Candidate::Invalid {
                    invalid_count += 1;
                } else {
                    any_valid = true;
                }
                // Until a guess has given a valid input, it gets at most two tries at each size.
                if self.is_stopped || (!any_valid && invalid_count % 2 == 0) {
                    break;
                }
            }

            // A guess that looks wrong gets a last try with single items.
            let looks_wrong = !any_valid && invalid_count >= INVALID_LIMIT;
            chunk_size = if looks_wrong && chunk_size > 1 { 1 } else { chunk_size / 2 };
        }
        kept.len() < series.length
    }

    fn lower_numbers(&mut self) -> bool {
        let mut changed = false;
        for line in 0..self.input.lines.len() {
            for token in 0..self.input.lines[line].len() {
                if self.is_stopped {
                    return changed;
                }
                changed |= self.lower_number(Position { line, token });
            }
        }
        changed
    }

    /// Moves an integer towards zero: tries 0, then 1, and then bisects.
    fn lower_number(&mut self, Position { line, token }: Position) -> bool {
        let Some(number) = plain_integer(&self.input.lines[line][token]) else { return false };

        let mut smallest_failing = number.unsigned_abs();
        let mut too_low = None;
        loop {
            let magnitude = match too_low {
                None => 0,
                Some(0) => 1,
                Some(low) => u128::midpoint(low, smallest_failing),
            };
            if too_low == Some(magnitude) || magnitude >= smallest_failing {
                break;
            }

            let mut candidate = self.input.clone();
            candidate.lines[line][token] = (number.signum() * magnitude as i128).to_string();
            match self.attempt(candidate) {
                Candidate::StillFails => smallest_failing = magnitude,
                Candidate::Passes | Candidate::Invalid => too_low = Some(magnitude),
                Candidate::Untried => break,
            }
        }
        smallest_failing < number.unsigned_abs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `read` consumes a valid input's numbers and says whether it fails.
    fn shrunk(text: &str, read: fn(&mut dyn Iterator<Item = Vec<usize>>) -> Option<bool>) -> String {
        shrink(text, &mut |text| {
            let mut lines =
                text.lines().map(|line| line.split(' ').filter_map(|token| token.parse().ok()).collect());
            let Some(fails) = read(&mut lines) else { return Candidate::Invalid };
            if lines.next().is_some() {
                return Candidate::Invalid;
            }
            if fails { Candidate::StillFails } else { Candidate::Passes }
        })
    }

    fn read_line(lines: &mut dyn Iterator<Item = Vec<usize>>, width: usize) -> Option<Vec<usize>> {
        lines.next().filter(|line| line.len() == width && !line.contains(&0))
    }

    #[test]
    fn a_list_shrinks_to_its_one_bad_element() {
        let list: Vec<_> =
            (0..1000).map(|index| if index == 617 { 977 } else { index % 900 + 1 }.to_string()).collect();
        let result = shrunk(&format!("1000\n{}\n", list.join(" ")), |lines| {
            let count = read_line(lines, 1)?[0];
            Some(read_line(lines, count)?.iter().any(|&element| element > 900))
        });
        assert_eq!(result, "1\n901\n");
    }

    #[test]
    fn the_bad_case_is_picked_from_cases_of_different_lengths() {
        let result = shrunk("3\n2\n1 2\n3 4\n3\n5 6\n7 7\n8 9\n1\n2 3\n", |lines| {
            let mut fails = false;
            for _case in 0..read_line(lines, 1)?[0] {
                for _pair in 0..read_line(lines, 1)?[0] {
                    fails |= read_line(lines, 2)? == [7, 7];
                }
            }
            Some(fails)
        });
        assert_eq!(result, "1\n1\n7 7\n");
    }

    #[test]
    fn a_grid_loses_rows_and_columns() {
        let result = shrunk("3 4\n1 1 1 1\n1 1 9 1\n1 1 1 1\n", |lines| {
            let size = read_line(lines, 2)?;
            let mut fails = false;
            for _row in 0..size[0] {
                fails |= read_line(lines, size[1])?.contains(&9);
            }
            Some(fails)
        });
        assert_eq!(result, "1 1\n9\n");
    }
}
