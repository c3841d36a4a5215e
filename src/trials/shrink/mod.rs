//! Making a failing input smaller, knowing nothing of its format but what its numbers suggest.
//!
//! Each guess at what a number counts gives a series, whose items can be deleted while the number is
//! kept in step. Wrong guesses give invalid inputs, which the caller's test turns down.

pub mod guess;
pub mod input;

use input::{Series, TokenPosition, TokenizedInput};

/// A guess that gives this many invalid inputs and no valid one is probably wrong.
const INVALID_LIMIT: usize = 8;

/// What the caller says of a candidate.
#[derive(Clone, Copy, PartialEq)]
pub enum Trial {
    StillFails,
    Passes,
    Invalid,
    OutOfTime,
}

/// The smallest input found for which `test` says that it still fails.
pub fn shrink(text: &str, test: &mut dyn FnMut(&str) -> Trial) -> String {
    let mut shrinker = Shrinker { input: TokenizedInput::parse(text), test, out_of_time: false };
    let mut changed = false;
    while shrinker.delete_items(guess::counted_series)
        || shrinker.delete_items(guess::uncounted_series)
        || shrinker.lower_numbers()
    {
        changed = true;
    }
    if changed { shrinker.input.text() } else { text.into() }
}

/// Each of its steps returns whether it made the input smaller.
struct Shrinker<'a> {
    /// The smallest failing input so far.
    input: TokenizedInput,
    test: &'a mut dyn FnMut(&str) -> Trial,
    out_of_time: bool,
}

impl Shrinker<'_> {
    /// Tests a candidate, and adopts it if it still fails.
    fn attempt(&mut self, candidate: TokenizedInput) -> Trial {
        if self.out_of_time {
            return Trial::OutOfTime;
        }
        let trial = (self.test)(&candidate.text());
        match trial {
            Trial::StillFails => self.input = candidate,
            Trial::OutOfTime => self.out_of_time = true,
            Trial::Passes | Trial::Invalid => {}
        }
        trial
    }

    fn delete_items(&mut self, series_at: fn(&TokenizedInput, usize) -> Vec<Series>) -> bool {
        let mut changed = false;
        let mut line = 0;
        while line < self.input.lines.len() && !self.out_of_time {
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
        let mut keep = vec![true; series.length];
        let mut invalid_count = 0;
        let mut any_valid = false;

        let mut chunk_size = series.length.div_ceil(2);
        while chunk_size > 0 && !self.out_of_time {
            let remaining: Vec<_> = (0..keep.len()).filter(|&index| keep[index]).collect();
            for chunk in remaining.rchunks(chunk_size) {
                set_all(&mut keep, chunk, false);
                let trial = self.attempt(original.keeping(series, &keep));
                if trial != Trial::StillFails {
                    set_all(&mut keep, chunk, true);
                }

                if trial == Trial::Invalid {
                    invalid_count += 1;
                } else {
                    any_valid = true;
                }
                // Until a guess has given a valid input, it gets at most two tries at each size.
                if self.out_of_time || (!any_valid && invalid_count % 2 == 0) {
                    break;
                }
            }

            // A guess that looks wrong gets a last try with single items.
            let looks_wrong = !any_valid && invalid_count >= INVALID_LIMIT;
            chunk_size = if looks_wrong && chunk_size > 1 { 1 } else { chunk_size / 2 };
        }
        keep.contains(&false)
    }

    fn lower_numbers(&mut self) -> bool {
        let mut changed = false;
        for line in 0..self.input.lines.len() {
            for token in 0..self.input.lines[line].len() {
                if self.out_of_time {
                    return changed;
                }
                changed |= self.lower_number(TokenPosition { line, token });
            }
        }
        changed
    }

    /// Moves an integer towards zero: tries 0, then 1, and then bisects.
    fn lower_number(&mut self, TokenPosition { line, token }: TokenPosition) -> bool {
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
                Trial::StillFails => smallest_failing = magnitude,
                Trial::Passes | Trial::Invalid => too_low = Some(magnitude),
                Trial::OutOfTime => break,
            }
        }
        smallest_failing < number.unsigned_abs()
    }
}

fn set_all(flags: &mut [bool], indices: &[usize], value: bool) {
    for &index in indices {
        flags[index] = value;
    }
}

/// A token with leading zeros is a string of digits, not a number.
fn plain_integer(token: &str) -> Option<i128> {
    token.parse::<i128>().ok().filter(|number| number.to_string() == token)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `read` consumes a valid input's numbers and says whether it fails.
    fn shrunk(text: &str, read: fn(&mut dyn Iterator<Item = Vec<usize>>) -> Option<bool>) -> String {
        shrink(text, &mut |text| {
            let mut lines =
                text.lines().map(|line| line.split(' ').filter_map(|token| token.parse().ok()).collect());
            let Some(fails) = read(&mut lines) else { return Trial::Invalid };
            if lines.next().is_some() {
                return Trial::Invalid;
            }
            if fails { Trial::StillFails } else { Trial::Passes }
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
