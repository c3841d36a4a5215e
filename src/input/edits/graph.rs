//! Making the first two columns of a table the edges of a graph, or the ends of ranges.

use std::collections::BTreeSet;

use super::{Editor, Kind, MOST_TOKENS, Step};
use crate::input::guess;

/// An edge that is out of range or there already is drawn anew, at most this often.
const MOST_DRAWS: usize = 8;

/// All but ranges start with a tree, so that the graph is connected.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A parent has a lower number than its child.
    OrderedTree,
    Path,
    Tree,
    /// Each pair has its lower number first.
    Ranges,
}

impl Editor<'_> {
    pub(super) fn make_graph(&mut self) -> Option<()> {
        let tables = guess::tables(&self.input);
        let may_be_edges = |&table: &usize| match self.input.lines[tables[table].start].len() {
            width @ 2..=4 => width == 2 || tables[table].len() > 1 || tables.len() == 2,
            _ => false,
        };
        let table = self.pick(&Vec::from_iter((1..tables.len()).filter(may_be_edges)))?;
        let vertices =
            usize::try_from(*self.sizes().first()?).ok().filter(|count| (2..=MOST_TOKENS).contains(count))?;
        let shape = self.pick(&[Shape::OrderedTree, Shape::Path, Shape::Tree, Shape::Ranges])?;
        let first_vertex = self.weighted(&[(0, 1), (1, 3)]);
        self.steps.push(Step(Kind::Graph { table, shape, first_vertex }));

        let mut names: Vec<_> = (first_vertex..first_vertex + vertices).collect();
        if shape != Shape::OrderedTree {
            self.random.shuffle(&mut names);
        }
        let mut edges = BTreeSet::new();
        for (child, line) in (1..).zip(tables[table].clone()) {
            let (mut from, mut to) =
                (if shape == Shape::Path { child - 1 } else { self.random.usize(..child) }, child);
            for _ in 0..MOST_DRAWS {
                if to >= vertices || edges.contains(&(from, to)) || (shape == Shape::Ranges && to == child) {
                    to = self.random.usize(1..vertices);
                    from = self.random.usize(..to);
                }
            }
            edges.insert((from, to));
            let mut ends = [names[from], names[to]];
            if shape == Shape::Ranges {
                ends.sort_unstable();
            }
            self.input.lines[line].splice(..2, ends.map(|end| end.to_string()));
        }
        Some(())
    }
}
