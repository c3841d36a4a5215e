//! Writing new numbers or words into tokens that play one part, such as a list's elements or a table's column.

use std::collections::BTreeSet;

use super::{Editor, Kind, MOST_TOKENS, Step};
use crate::input::{Position, guess, plain_integer};

/// A wider table is a list or a grid, whose columns are alike.
const NARROW_TABLE: usize = 5;

/// Which tokens are written, in terms that stay the same when the sizes of the input change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    extent: Extent,
    table: usize,
    column: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Extent {
    Token,
    Line,
    Column,
    Table,
}

/// One thing that was decided of the new tokens. Each is a step of its own, so that few tries tell which values a
/// place takes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Choice {
    Ceiling(Ceiling),
    Floor(Floor),
    Distinct(bool),
    Nudged,
    Words(WordChange),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ceiling {
    SizeOfInput,
    Tiny,
    Bound,
    AboveOld,
    PowerOfTwo,
    Old,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Floor {
    Zero,
    Negative,
    Old,
    One,
}

#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    Highest,
    Extremes,
    /// Each old number moves by at most 1.
    Nudged,
    Equal,
    Rising,
    Distinct,
    Sorted,
    Random,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum WordChange {
    WholeAlphabet,
    TwoLetters,
    OtherWord,
    ReplaceLetter,
    Shuffle,
    NewLength,
    NewLetters,
    RemoveLetter,
    InsertLetter,
    SwapLetters,
}

impl Editor<'_> {
    /// With `keeps_sizes`, the first line is seldom changed.
    pub(super) fn fill(&mut self, keeps_sizes: bool) {
        let Some((place, positions)) = self.any_place() else { return };
        if keeps_sizes && place.table == 0 && self.input.lines.len() > 1 && self.chance(3, 4) {
            return;
        }
        let old: Vec<_> = positions.iter().map(|at| self.input.lines[at.line][at.token].clone()).collect();
        let number = |token: &String| plain_integer(token).filter(|number| number.unsigned_abs() < 1 << 100);
        let (choices, new) = match old.iter().map(number).collect::<Option<Vec<_>>>() {
            // Digits may be a word too.
            Some(numbers) if self.chance(11, 12) || old[0].len() < 3 => self.numbers_like(&numbers),
            _ => self.words_like(&old),
        };
        self.steps.extend(choices.into_iter().map(|choice| Step(Kind::Fill(place, choice))));
        for (at, token) in positions.into_iter().zip(new) {
            self.input.lines[at.line][at.token] = token;
        }
    }

    fn any_place(&mut self) -> Option<(Place, Vec<Position>)> {
        use Extent::*;
        let (table, rows) = self.random.choice(guess::tables(&self.input).into_iter().enumerate())?;
        let (line, width) = (self.random.usize(rows.clone()), self.input.lines[rows.start].len());
        let token = self.random.usize(..width);
        let extent = match (rows.len(), width) {
            (1, 1) => Token,
            (1, _) => self.weighted(&[(Line, 1), (Token, 1)]),
            (_, 1) => self.weighted(&[(Column, 3), (Table, 2), (Token, 3)]),
            _ => self.weighted(&[(Column, 3), (Table, 2), (Line, 1), (Token, 2)]),
        };
        let lines = if matches!(extent, Token | Line) { line..line + 1 } else { rows };
        let tokens = if matches!(extent, Token | Column) { token..token + 1 } else { 0..width };
        let column = if width <= NARROW_TABLE { tokens.start } else { 0 };
        let positions = lines.flat_map(|line| tokens.clone().map(move |token| Position { line, token }));
        Some((Place { extent, table, column }, positions.collect()))
    }

    fn numbers_like(&mut self, old: &[i128]) -> (Vec<Choice>, Vec<String>) {
        use {Ceiling::*, Pattern::*};
        let (least, most) =
            old.iter().fold((old[0], old[0]), |(least, most), &it| (least.min(it), most.max(it)));
        let ceiling = self.pick(&[SizeOfInput, Tiny, Bound, AboveOld, PowerOfTwo, Old]).unwrap_or(Old);
        let high = match ceiling {
            SizeOfInput => self.pick(&self.sizes()).unwrap_or(most),
            Tiny => self.random.i128(1..=6),
            Bound => self.pick(self.bounds).unwrap_or(1_000_000_000) - i128::from(self.chance(1, 4)),
            AboveOld => most.abs() * 2 + 10,
            PowerOfTwo => 1 << self.random.u32(1..=self.bounds.last().map_or(30, |bound| bound.ilog2())),
            Old => most,
        };
        let floors = [(Floor::Zero, 0), (Floor::Negative, -high.abs()), (Floor::Old, least), (Floor::One, 1)];
        let (floor, low) = self.weighted(&[(floors[0], 1), (floors[1], 1), (floors[2], 1), (floors[3], 3)]);
        let (low, count) = (low.min(high), old.len());

        let pattern = self.weighted(&[
            (Highest, 1),
            (Extremes, 1),
            (Nudged, 1),
            (Equal, 1),
            (Rising, 1),
            (Distinct, 2),
            (Sorted, 1),
            (Random, 2),
        ]);
        let mut values: Vec<_> = (0..count).map(|_| self.random.i128(low..=high)).collect();
        match pattern {
            Highest => values.fill(high),
            Extremes => values.fill_with(|| if self.random.bool() { low } else { high }),
            Nudged => values = old.iter().map(|value| value + self.random.i128(-1..=1)).collect(),
            Equal if count > 1 => values = vec![values[0]; count],
            Equal => values = vec![self.number_nearby().unwrap_or(low)],
            Rising | Distinct => {
                let step = ((high - low + 1) / count as i128).max(1);
                values =
                    (0..count as i128).map(|index| low + index * step + self.random.i128(0..step)).collect();
                if pattern == Distinct {
                    self.random.shuffle(&mut values);
                }
            }
            Sorted if self.random.bool() => values.sort_unstable(),
            Sorted => values.sort_unstable_by_key(|value| -value),
            Random => {}
        }
        let distinct = Choice::Distinct(matches!(pattern, Rising | Distinct));
        let choices = match pattern {
            Nudged => vec![Choice::Nudged],
            _ => vec![Choice::Ceiling(ceiling), Choice::Floor(floor), distinct],
        };
        (choices, values.iter().map(i128::to_string).collect())
    }

    /// Another of the input's numbers, or one beside it. Special cases hide where two numbers are equal.
    fn number_nearby(&mut self) -> Option<i128> {
        let tokens = self.random.choice(&self.input.lines)?;
        let number: i128 = self.random.choice(tokens)?.parse().ok()?;
        number.checked_add(self.weighted(&[(0, 2), (1, 1), (-1, 1)]))
    }

    fn words_like(&mut self, old: &[String]) -> (Vec<Choice>, Vec<String>) {
        use WordChange::*;
        let changes = [
            WholeAlphabet,
            TwoLetters,
            OtherWord,
            ReplaceLetter,
            Shuffle,
            NewLength,
            NewLetters,
            RemoveLetter,
            InsertLetter,
            SwapLetters,
        ];
        let change = self.pick(&changes).unwrap_or(NewLetters);
        let mut alphabet = Vec::from_iter(old.iter().flat_map(|word| word.chars()).collect::<BTreeSet<_>>());
        if change == WholeAlphabet && alphabet.iter().all(char::is_ascii_lowercase) {
            alphabet = ('a'..='z').collect();
        } else if change == TwoLetters {
            alphabet = self.random.choose_multiple(alphabet, 2);
        }
        // A long word in each of many places would be the square of the input.
        let fits = |word: &&String| word.len() <= 8 + MOST_TOKENS / old.len();
        let others: Vec<_> = self.input.lines.iter().flatten().take(100).filter(fits).cloned().collect();
        let mut words = Vec::new();
        for word in old {
            let mut letters: Vec<_> = word.chars().collect();
            let at = self.random.usize(..letters.len());
            match change {
                _ if word.parse::<f64>().is_ok() && word.contains('.') => {
                    for digit in letters.iter_mut().filter(|letter| letter.is_ascii_digit()) {
                        *digit = if self.random.bool() { self.random.digit(10) } else { *digit };
                    }
                }
                OtherWord => letters = self.pick(&others).map_or(letters, |other| other.chars().collect()),
                ReplaceLetter => letters[at] = self.pick(&alphabet).unwrap_or(letters[at]),
                Shuffle => self.random.shuffle(&mut letters),
                RemoveLetter if letters.len() > 1 => drop(letters.remove(at)),
                InsertLetter => {
                    letters.insert(at + self.random.usize(..2), self.pick(&alphabet).unwrap_or('a'))
                }
                SwapLetters => letters.swap(at.saturating_sub(1), at),
                NewLength if old.len() < 100 => {
                    let length = self.size_from(letters.len()).clamp(1, MOST_TOKENS / old.len());
                    letters = (0..length).filter_map(|_| self.pick(&alphabet)).collect();
                }
                _ => letters = (0..letters.len()).filter_map(|_| self.pick(&alphabet)).collect(),
            }
            words.push(String::from_iter(letters));
        }
        (vec![Choice::Words(change)], words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Tokenized;

    #[test]
    fn a_long_word_is_not_copied_into_every_row() {
        let (rows, random) = (vec!["b".to_owned(); 1000], &mut fastrand::Rng::with_seed(1));
        let mut editor = Editor::new(Tokenized::parse(&"a".repeat(5000)), &[], true, random);
        for _ in 0..50 {
            assert!(editor.words_like(&rows).1.concat().len() <= 2 * MOST_TOKENS);
        }
    }
}
