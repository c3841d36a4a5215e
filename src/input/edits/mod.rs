//! Random edits of an input whose structure is only guessed. The caller's validator turns down those that guess wrong.
//!
//! An edit is a few steps: resizing a series, moving a line, writing new [`values`], or making a [`graph`].

mod graph;
mod values;

use std::collections::BTreeSet;
use std::mem::{Discriminant, discriminant};

use fastrand::Rng;

use super::guess::{self, Counter};
use super::series::{Items, Series};
use super::{Position, Tokenized};

/// No series grows past this many tokens in all.
const MOST_TOKENS: usize = 600_000;
/// Counts are looked for in this many lines from the top, and in this many tokens of each.
const COUNTS_WITHIN: usize = 4;

/// A kind of change at a kind of place. The caller learns which steps tend to give valid inputs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Step(Kind);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Kind {
    Resize { count: Position, series: Vec<Outline>, is_large: bool, is_graph: bool },
    Fill(values::Place, values::Choice),
    MoveLine { is_copied: bool, is_as_wide: bool },
    Graph { table: usize, shape: graph::Shape, first_vertex: usize },
}

/// What stays the same of a series when the sizes of the input change.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Outline {
    items: Vec<Discriminant<Items>>,
    first_line: usize,
    spans_lines: bool,
    /// How many items it has fewer than its count says.
    shortfall: usize,
}

pub struct Editor<'a> {
    pub input: Tokenized,
    pub steps: Vec<Step>,
    /// The numbers that may be bounds of the input's values, in rising order.
    bounds: &'a [i128],
    may_be_large: bool,
    random: &'a mut Rng,
}

impl<'a> Editor<'a> {
    pub fn new(input: Tokenized, bounds: &'a [i128], may_be_large: bool, random: &'a mut Rng) -> Self {
        Self { input, steps: Vec::new(), bounds, may_be_large, random }
    }

    pub fn edit(&mut self) {
        let is_resized = self.chance(2, 5) && self.resize().is_some();
        let more = if is_resized { self.random.usize(..4) } else { self.weighted(&[(1, 2), (2, 2), (3, 1)]) };
        for _ in 0..more {
            let is_done = self.chance(1, 4)
                && if self.random.bool() { self.make_graph() } else { self.move_line() }.is_some();
            if !is_done {
                self.fill(is_resized);
            }
        }
    }

    /// This is true in `times` of `among` cases.
    fn chance(&mut self, times: usize, among: usize) -> bool {
        self.random.usize(..among) < times
    }

    /// One of the choices, each of which comes with its weight.
    fn weighted<T: Copy>(&mut self, choices: &[(T, usize)]) -> T {
        let mut roll = self.random.usize(..choices.iter().map(|(_, weight)| weight).sum::<usize>());
        let chosen =
            choices.iter().find(|(_, weight)| roll.checked_sub(*weight).map(|rest| roll = rest).is_none());
        chosen.unwrap_or(&choices[0]).0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        self.random.choice(choices).cloned()
    }

    /// The numbers on the first line, to which other numbers may refer.
    fn sizes(&self) -> Vec<i128> {
        let first = self.input.lines.iter().take(1).flatten().take(COUNTS_WITHIN);
        first.filter_map(|token| token.parse::<i64>().ok().map(i128::from)).collect()
    }

    fn move_line(&mut self) -> Option<()> {
        let lines = &mut self.input.lines;
        let below_top = (lines.len() > 2).then_some(1..lines.len())?;
        let (from, to) = (self.random.usize(below_top.clone()), self.random.usize(below_top));
        let is_copied = self.random.bool();
        self.steps.push(Step(Kind::MoveLine { is_copied, is_as_wide: lines[from].len() == lines[to].len() }));
        if is_copied {
            lines[to] = lines[from].clone();
        } else {
            lines.swap(from, to);
        }
        Some(())
    }

    fn resize(&mut self) -> Option<()> {
        let lines = if self.random.bool() { 1 } else { self.input.lines.len().clamp(1, COUNTS_WITHIN) };
        let line = self.random.usize(..lines);
        let token = self.random.usize(..self.input.lines.get(line)?.len().clamp(1, COUNTS_WITHIN));
        let (position, count) = (Position { line, token }, self.input.lines[line].get(token)?.parse().ok()?);
        let chosen = self.choose_series(position, count)?;
        let size = self.size_from(count).min(self.room_for(&chosen));

        // Copied or dropped edges leave no tree, and seldom a simple graph. One row too few suggests a tree.
        let rows = chosen.iter().find(|series| series.blocks().is_some());
        let is_graph = rows.is_some_and(|rows| self.chance(if rows.length < count { 3 } else { 1 }, 4));
        let series = chosen.iter().map(|series| Outline::of(series, count)).collect();
        self.steps.push(Step(Kind::Resize { count: position, series, is_large: size > 100, is_graph }));

        for series in chosen {
            let length = (size + series.length).saturating_sub(count);
            let picks: Vec<_> = if size < count {
                // The items keep their order, so that what was distinct or sorted stays so.
                BTreeSet::from_iter(self.random.choose_multiple(0..series.length, length))
                    .into_iter()
                    .collect()
            } else {
                (0..series.length)
                    .chain((series.length..length).map(|_| self.random.usize(..series.length)))
                    .collect()
            };
            self.input = series.picking(&self.input, &picks, size);
        }
        if is_graph {
            self.make_graph();
        }
        Some(())
    }

    /// One guess at what a number counts, or two, since it may count both a list and some rows. Rows come last,
    /// because resizing them moves the lines.
    fn choose_series(&mut self, position: Position, value: usize) -> Option<Vec<Series>> {
        let counters = (value.max(2) - 1..=value).map(|length| Counter { position, length, value });
        let mut guesses: Vec<_> = counters.flat_map(|counter| guess::counted(&self.input, counter)).collect();
        self.random.shuffle(&mut guesses);

        let has_rows = |series: &Series| series.blocks().is_some();
        let first = guesses.pop()?;
        let second =
            guesses.into_iter().find(|other| has_rows(other) != has_rows(&first) && other.items.len() == 1);
        let second = second.filter(|_| first.items.len() == 1 && self.random.bool());
        let mut chosen: Vec<_> = [first].into_iter().chain(second).collect();
        chosen.sort_by_key(has_rows);
        Some(chosen)
    }

    /// The largest count with which the input stays within its limit of tokens.
    fn room_for(&self, chosen: &[Series]) -> usize {
        let tokens: usize = self.input.lines.iter().flatten().map(|token| 1 + token.len() / 8).sum();
        let length = chosen.iter().map(|series| series.length).min().unwrap_or(1);
        let room = MOST_TOKENS * length / tokens.max(1);
        match chosen.iter().flat_map(|series| &series.items).collect::<Vec<_>>()[..] {
            // These lines both grow longer and are copied.
            [Items::Tokens(starts) | Items::Characters(starts), Items::Blocks(blocks)]
                if starts.iter().any(|start| blocks.iter().any(|block| block.contains(&start.line))) =>
            {
                (room * length).isqrt()
            }
            _ => room,
        }
    }

    fn size_from(&mut self, count: usize) -> usize {
        let large = if self.may_be_large {
            let sizes = self.bounds.iter().filter_map(|&bound| usize::try_from(bound).ok());
            let sizes: Vec<_> = sizes.filter(|&size| size <= 2 * MOST_TOKENS).collect();
            self.pick(&sizes).max(self.pick(&sizes)).unwrap_or(1000)
        } else {
            self.random.usize(10..=100)
        };
        let [tiny, small, medium] = [0..=2, 2..=10, 10..=40].map(|sizes| self.random.usize(sizes));
        self.weighted(&[
            (tiny, 3),
            (count + 1, 3),
            (count.saturating_sub(1), 2),
            (small, 5),
            (medium, 4),
            (large, 3),
        ])
    }
}

impl Outline {
    fn of(series: &Series, count: usize) -> Self {
        let (first_line, spans_lines) = match &series.items[0] {
            // Rows that end the input start further down as it grows.
            Items::Blocks(blocks) => (blocks[0].start.min(9), blocks[0].len() > 1),
            Items::Tokens(starts) | Items::Characters(starts) => (starts[0].line, starts.len() > 1),
        };
        let items = series.items.iter().map(discriminant).collect();
        Self { items, first_line, spans_lines, shortfall: count - series.length }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edits_of(text: &str, count: usize) -> Vec<Tokenized> {
        let mut random = Rng::with_seed(1);
        let mut all = vec![Tokenized::parse(text)];
        for _ in 0..count {
            let input = all[if random.bool() { 0 } else { random.usize(..all.len()) }].clone();
            let mut editor = Editor::new(input, &[50, 1000], all.len() % 50 == 0, &mut random);
            editor.edit();
            if editor.input.lines.iter().flatten().count() < 200 {
                all.push(editor.input);
            }
        }
        all
    }

    #[test]
    fn a_list_and_a_tree_grow_with_their_count_and_reach_the_bounds() {
        let is_wanted = |input: &Tokenized| {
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
            let mut editor = Editor::new(Tokenized::parse("2\na b\nc d\n"), &[1500], true, &mut random);
            editor.resize();
            largest = largest.max(editor.input.lines.iter().map(Vec::len).sum());
        }
        assert!((MOST_TOKENS / 2..=MOST_TOKENS).contains(&largest), "{largest}");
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
