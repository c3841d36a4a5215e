//! Random edits of an input whose format is only guessed. The validator turns down those that guess wrong.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::fields::{self, Place};
use crate::trials::shrink::guess;
use crate::trials::shrink::input::{Items, Series, TokenPosition, TokenizedInput};

/// No series grows past so many tokens in all.
const MOST_TOKENS: usize = 600_000;
/// Counts are looked for in so many lines from the top.
const COUNTING_LINES: usize = 4;

/// A kind of edit at a kind of place, whose record of valid inputs is kept.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Resize {
        /// Its line and token.
        count: (usize, usize),
        /// Of what it counts.
        shapes: Vec<(u8, usize, usize)>,
        is_large: bool,
        is_graph: bool,
    },
    /// Each trait has a record of its own, so that few tries tell which values a place takes.
    Fill(Place, Trait),
    /// Whether a line is copied over another, or the two are swapped; and whether they are as wide.
    Lines(bool, bool),
    /// A table's index, and the shape of the graph.
    Graph(usize, u8),
}

/// Of the tokens that a place is filled with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Trait {
    Ceiling(u8),
    Floor(u8),
    Distinct(bool),
    Nudged,
    Words(u8),
}

pub struct Editor<'a> {
    pub input: TokenizedInput,
    /// In rising order.
    pub bounds: &'a [i128],
    pub may_be_large: bool,
    pub steps: &'a mut Vec<Step>,
    pub random: &'a mut Rng,
}

impl Editor<'_> {
    pub fn edit(&mut self) {
        let is_resized = self.random.u8(..5) < 2 && self.resize().is_some();
        let more = if is_resized { self.random.usize(..4) } else { 1 + self.random.usize(..5) / 2 };
        for _ in 0..more {
            let other = match self.random.u8(..8) {
                0 => self.make_graph(),
                1 => self.move_line(),
                _ => None,
            };
            if other.is_none() {
                self.fill(is_resized);
            }
        }
    }

    fn move_line(&mut self) -> Option<()> {
        let lines = &mut self.input.lines;
        let below_top = (lines.len() > 2).then_some(1..lines.len())?;
        let (from, to) = (self.random.usize(below_top.clone()), self.random.usize(below_top));
        let is_copied = self.random.bool();
        self.steps.push(Step::Lines(is_copied, lines[from].len() == lines[to].len()));
        if is_copied {
            lines[to] = lines[from].clone();
        } else {
            lines.swap(from, to);
        }
        Some(())
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.random.usize(..choices.len().max(1))).cloned()
    }

    fn token(&mut self, at: TokenPosition) -> &mut String {
        &mut self.input.lines[at.line][at.token]
    }

    /// The series that a number may count, each with what the number is above its length, as for a tree's edges.
    fn counted_by(&self, at: TokenPosition) -> Vec<(Series, usize)> {
        let mut found = Vec::new();
        let Ok(count) = self.input.lines[at.line][at.token].parse::<usize>() else { return found };
        for excess in 0..count.min(2) {
            let mut lowered = self.input.clone();
            lowered.lines[at.line][at.token] = (count - excess).to_string();
            let is_own = |series: &Series| series.count.is_some_and(|count| count.token == at.token);
            found.extend(
                guess::counted_series(&lowered, at.line)
                    .into_iter()
                    .filter(is_own)
                    .map(|series| (series, excess)),
            );
        }
        found
    }

    fn resize(&mut self) -> Option<()> {
        let line = if self.random.bool() {
            0
        } else {
            self.random.usize(..self.input.lines.len().clamp(1, COUNTING_LINES))
        };
        let token = self.random.usize(..self.input.lines.get(line)?.len().clamp(1, COUNTING_LINES));
        let count: usize = self.input.lines[line].get(token)?.parse().ok()?;
        let mut guesses = self.counted_by(TokenPosition { line, token });
        self.random.shuffle(&mut guesses);

        // One number may count both a list and some rows. Rows go last, since they move the lines.
        let has_rows = |series: &Series| series.items.iter().any(|items| matches!(items, Items::Blocks(_)));
        let first = guesses.pop()?;
        let second = guesses
            .into_iter()
            .find(|(other, _)| has_rows(other) != has_rows(&first.0) && other.items.len() == 1);
        let second = second.filter(|_| first.0.items.len() == 1 && self.random.bool());
        let mut chosen: Vec<_> = [first].into_iter().chain(second).collect();
        chosen.sort_by_key(|(series, _)| has_rows(series));

        let tokens: usize = self
            .input
            .lines
            .iter()
            .map(|line| line.iter().map(|token| 1 + token.len() / 8).sum::<usize>())
            .sum();
        let length = chosen.iter().map(|(series, _)| series.length).min()?;
        let room = MOST_TOKENS * length / tokens.max(1);
        let items: Vec<_> = chosen.iter().flat_map(|(series, _)| &series.items).collect();
        let room = if is_square(&items) { (room * length).isqrt() } else { room };
        let size = self.size_from(count).min(room);
        let shape = |(series, excess): &(Series, usize)| match &series.items[0] {
            Items::Blocks(blocks) => {
                (0, blocks[0].start.min(9) * 2 + usize::from(blocks[0].len() > 1), *excess)
            }
            Items::Columns { lines, .. } => {
                (1 + series.items.len() as u8, lines[0] * 2 + usize::from(lines.len() > 1), *excess)
            }
            Items::Characters(lines) => {
                (4 + series.items.len() as u8, lines[0] * 2 + usize::from(lines.len() > 1), *excess)
            }
        };
        // Copied or dropped edges leave no tree, and seldom a simple graph. One row too few speaks of a tree.
        let rows = chosen.iter().find(|(series, _)| has_rows(series));
        let is_graph = rows.is_some_and(|(_, excess)| self.random.usize(..4) <= 2 * excess);
        let shapes = chosen.iter().map(shape).collect();
        self.steps.push(Step::Resize { count: (line, token), shapes, is_large: size > 100, is_graph });

        for (series, excess) in chosen {
            let old = |index: usize| {
                if index < series.length && size >= count {
                    index
                } else {
                    self.random.usize(..series.length)
                }
            };
            let mut picks: Vec<_> = (0..size.saturating_sub(excess)).map(old).collect();
            if size < count {
                // A part of them, so that what was distinct or sorted stays so.
                let kept = self.random.choose_multiple(0..series.length, picks.len());
                picks = BTreeSet::from_iter(kept).into_iter().collect();
            }
            self.input = self.input.picking(&series, &picks);
        }
        *self.token(TokenPosition { line, token }) = size.to_string();
        if is_graph {
            self.make_graph();
        }
        Some(())
    }

    fn size_from(&mut self, count: usize) -> usize {
        match self.random.u8(..20) {
            0..3 => self.random.usize(..=2),
            3..6 => count + 1,
            6..8 => count.saturating_sub(1),
            8..13 => self.random.usize(2..=10),
            13..17 => self.random.usize(10..=40),
            _ if !self.may_be_large => self.random.usize(10..=100),
            _ => {
                let sizes = self.bounds.iter().filter_map(|&bound| usize::try_from(bound).ok());
                let sizes: Vec<_> = sizes.filter(|&size| size <= 2 * MOST_TOKENS).collect();
                self.pick(&sizes).max(self.pick(&sizes)).unwrap_or(1000)
            }
        }
    }

    /// The numbers at the top, to which others may refer.
    fn sizes(&self) -> Vec<i128> {
        self.input
            .lines
            .iter()
            .take(1)
            .flatten()
            .take(COUNTING_LINES)
            .filter_map(|token| token.parse::<i64>().ok().map(i128::from))
            .collect()
    }

    fn fill(&mut self, keeps_sizes: bool) {
        let Some((place, positions)) = fields::any(&self.input, self.random) else { return };
        if keeps_sizes && place.table == 0 && self.input.lines.len() > 1 && self.random.u8(..4) > 0 {
            return;
        }
        let old: Vec<_> = positions.iter().map(|at| self.input.lines[at.line][at.token].clone()).collect();
        let is_number = |token: &String| {
            token.parse::<i128>().ok().filter(|it| it.to_string() == *token && it.unsigned_abs() < 1 << 100)
        };
        let (traits, new) = match old.iter().map(is_number).collect::<Option<Vec<_>>>() {
            // Digits may be a word too.
            Some(numbers) if self.random.u8(..12) > 0 || old[0].len() < 3 => self.numbers_like(&numbers),
            _ => self.words_like(&old),
        };
        self.steps.extend(traits.into_iter().map(|it| Step::Fill(place, it)));
        for (at, token) in positions.into_iter().zip(new) {
            *self.token(at) = token;
        }
    }

    fn numbers_like(&mut self, old: &[i128]) -> (Vec<Trait>, Vec<String>) {
        let (least, most) =
            old.iter().fold((old[0], old[0]), |(least, most), &it| (least.min(it), most.max(it)));
        let reach = self.random.u8(..6);
        let high = match reach {
            0 => self.pick(&self.sizes()).unwrap_or(most),
            1 => self.random.i128(1..=6),
            2 => self.pick(self.bounds).unwrap_or(1_000_000_000) - i128::from(self.random.u8(..4) == 0),
            3 => most.abs() * 2 + 10,
            4 => 1 << self.random.u32(1..=self.bounds.last().map_or(30, |bound| bound.ilog2())),
            _ => most,
        };
        let floor = self.random.u8(..6).min(3);
        let low = [0, -high.abs(), least, 1][usize::from(floor)].min(high);

        let (pattern, count) = (self.random.u8(..10), old.len());
        let mut values: Vec<_> = (0..count).map(|_| self.random.i128(low..=high)).collect();
        match pattern {
            0 => values.fill(high),
            1 => values = (0..count).map(|_| if self.random.bool() { low } else { high }).collect(),
            2 => values = old.iter().map(|value| value + self.random.i128(-1..=1)).collect(),
            3 if count > 1 => values = vec![values[0]; count],
            3 => values = vec![self.numbers_nearby().unwrap_or(low)],
            4..7 if count > 1 => {
                let step = ((high - low + 1) / count as i128).max(1);
                values =
                    (0..count as i128).map(|index| low + index * step + self.random.i128(0..step)).collect();
                if pattern > 4 {
                    self.random.shuffle(&mut values);
                }
            }
            7 if count > 1 => {
                values.sort_by_key(|&value| if reach.is_multiple_of(2) { value } else { -value })
            }
            _ => {}
        }
        let traits = match pattern {
            2 => vec![Trait::Nudged],
            _ => vec![Trait::Ceiling(reach), Trait::Floor(floor), Trait::Distinct((4..7).contains(&pattern))],
        };
        (traits, values.iter().map(i128::to_string).collect())
    }

    /// Another of the input's numbers, or one beside it. Special cases hide where two are equal.
    fn numbers_nearby(&mut self) -> Option<i128> {
        let line = self.random.usize(..self.input.lines.len());
        let tokens = self.input.lines[line].clone();
        let number: i128 = self.pick(&tokens)?.parse().ok()?;
        number.checked_add([0, 0, 1, -1][self.random.usize(..4)])
    }

    fn words_like(&mut self, old: &[String]) -> (Vec<Trait>, Vec<String>) {
        let mut alphabet: Vec<_> =
            old.iter().flat_map(|word| word.chars()).collect::<BTreeSet<_>>().into_iter().collect();
        let style = self.random.u8(..10);
        if style == 0 && alphabet.iter().all(char::is_ascii_lowercase) {
            alphabet = ('a'..='z').collect();
        } else if style == 1 {
            alphabet = self.random.choose_multiple(alphabet, 2);
        }
        // A long word in each of many places would be the square of the input.
        let fits = |word: &&String| word.len() <= 8 + MOST_TOKENS / old.len();
        let others: Vec<_> = self.input.lines.iter().flatten().take(100).filter(fits).cloned().collect();
        let mut words = Vec::new();
        for word in old {
            let mut letters: Vec<_> = word.chars().collect();
            let place = self.random.usize(..letters.len());
            match style {
                _ if word.parse::<f64>().is_ok() && word.contains('.') => {
                    for digit in letters.iter_mut().filter(|letter| letter.is_ascii_digit()) {
                        *digit = if self.random.bool() { self.random.digit(10) } else { *digit };
                    }
                }
                2 => letters = self.pick(&others).map_or(letters, |other| other.chars().collect()),
                3 => letters[place] = self.pick(&alphabet).unwrap_or(letters[place]),
                4 => self.random.shuffle(&mut letters),
                7 if letters.len() > 1 => drop(letters.remove(place)),
                8 => letters.insert(place + self.random.usize(..2), self.pick(&alphabet).unwrap_or('a')),
                9 => letters.swap(place.saturating_sub(1), place),
                _ => {
                    let length = if style == 5 && old.len() < 100 {
                        self.size_from(letters.len()).clamp(1, MOST_TOKENS / old.len())
                    } else {
                        letters.len()
                    };
                    letters = (0..length).filter_map(|_| self.pick(&alphabet)).collect();
                }
            }
            words.push(String::from_iter(letters));
        }
        (vec![Trait::Words(style)], words)
    }

    /// Makes the first two columns of a table the edges of a graph, or the ends of ranges.
    fn make_graph(&mut self) -> Option<()> {
        let tables = fields::tables(&self.input);
        let may_be_edges = |&table: &usize| match self.input.lines[tables[table].start].len() {
            width @ 2..=4 => width == 2 || tables[table].len() > 1 || tables.len() == 2,
            _ => false,
        };
        let table = self.pick(&Vec::from_iter((1..tables.len()).filter(may_be_edges)))?;
        let rows = tables[table].clone();
        let vertices =
            usize::try_from(*self.sizes().first()?).ok().filter(|count| (2..=MOST_TOKENS).contains(count))?;
        let (shape, first) = (self.random.u8(..4), usize::from(self.random.u8(..4) > 0));
        self.steps.push(Step::Graph(table, shape * 2 + first as u8));

        let mut names: Vec<_> = (first..first + vertices).collect();
        if shape > 0 {
            self.random.shuffle(&mut names);
        }
        let mut edges = BTreeSet::new();
        for (index, line) in rows.enumerate() {
            // A tree comes first, so that the graph is connected.
            let child = index + 1;
            let mut edge = (if shape == 1 { index } else { self.random.usize(..child) }, child);
            for _ in 0..8 {
                if edge.1 >= vertices || edges.contains(&edge) || (shape == 3 && edge.1 == child) {
                    let later = self.random.usize(1..vertices);
                    edge = (self.random.usize(..later), later);
                }
            }
            edges.insert(edge);
            let (one, other) = (names[edge.0], names[edge.1]);
            let ends = if shape == 3 { [one.min(other), one.max(other)] } else { [one, other] };
            self.input.lines[line].splice(..2, ends.map(|end| end.to_string()));
        }
        Some(())
    }
}

/// Whether lines grow in length and are copied too.
fn is_square(items: &[&Items]) -> bool {
    let [Items::Columns { lines, .. } | Items::Characters(lines), Items::Blocks(blocks)] = items else {
        return false;
    };
    lines.iter().any(|line| blocks.iter().any(|block| block.contains(line)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edits_of(text: &str, count: usize) -> Vec<TokenizedInput> {
        let mut random = Rng::with_seed(1);
        let mut all = vec![TokenizedInput::parse(text)];
        for _ in 0..count {
            let input = all[if random.bool() { 0 } else { random.usize(..all.len()) }].clone();
            let mut editor = Editor {
                input,
                bounds: &[50, 1000],
                may_be_large: all.len() % 50 == 0,
                steps: &mut Vec::new(),
                random: &mut random,
            };
            editor.edit();
            if editor.input.lines.iter().flatten().count() < 200 {
                all.push(editor.input);
            }
        }
        all
    }

    #[test]
    fn a_list_and_a_tree_grow_with_their_count_and_reach_the_bounds() {
        let is_wanted = |input: &TokenizedInput| {
            let number = |line: usize, token: usize| input.lines.get(line)?.get(token)?.parse::<usize>().ok();
            let n =
                number(0, 0).filter(|&n| n > 4 && input.lines.len() == n + 1 && input.lines[1].len() == n)?;
            let ends: BTreeSet<_> = (2..=n).flat_map(|line| [number(line, 0), number(line, 1)]).collect();
            Some(ends == (1..=n).map(Some).collect())
        };
        let all = edits_of("3\n5 6 7\n1 2\n2 3\n", 4000);
        assert!(all.iter().any(|input| is_wanted(input) == Some(true)));
        assert!(all.iter().any(|input| input.text().starts_with("3\n1000 1000 1000\n")));
    }

    #[test]
    fn lines_that_grow_both_ways_stay_within_the_limit() {
        let (mut random, mut largest) = (Rng::with_seed(1), 0);
        for _ in 0..200 {
            let (input, steps) = (TokenizedInput::parse("2\na b\nc d\n"), &mut Vec::new());
            let mut editor =
                Editor { input, bounds: &[1500], may_be_large: true, steps, random: &mut random };
            editor.resize();
            largest = largest.max(editor.input.lines.iter().map(Vec::len).sum());
        }
        assert!((MOST_TOKENS / 2..=MOST_TOKENS).contains(&largest), "{largest}");
    }

    #[test]
    fn a_long_word_is_not_copied_into_every_row() {
        let (input, rows) = (TokenizedInput::parse(&"a".repeat(5000)), vec!["b".to_owned(); 1000]);
        let (steps, random) = (&mut Vec::new(), &mut Rng::with_seed(1));
        let mut editor = Editor { input, bounds: &[], may_be_large: true, steps, random };
        for _ in 0..50 {
            assert!(editor.words_like(&rows).1.concat().len() <= 2 * MOST_TOKENS);
        }
    }

    #[test]
    fn any_input_can_be_edited() {
        for text in [
            "",
            "\n\n",
            "0",
            "2 2\n#.\n.#\n",
            "é 1.5 -0 007\n\n1\nx",
            "170141183460469231731687303715884105727 1\n-3",
            "-170141183460469231731687303715884105728",
        ] {
            assert!(edits_of(text, 1000).len() > 1);
        }
    }
}
