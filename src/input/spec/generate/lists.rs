//! What is done for a list as a whole: proposing distinct values or edges before it, and sorting it afterwards.

use super::attempt::Attempt;
use super::graphs::{self, Wanted};
use super::shape::{Spread, Tree};
use crate::input::spec::MOST_BYTES;
use crate::input::spec::expr::Expr;
use crate::input::spec::plan::interval::Interval;
use crate::input::spec::plan::structures::{Form, Structure};

impl Attempt<'_> {
    /// Readies the structures whose first block has this start.
    pub fn begin_structures(&mut self, start: usize) {
        let plan = self.plan;
        for (index, structure) in plan.structures.iter().enumerate().filter(|(_, it)| it.start == start) {
            self.seen[index] = Default::default();
            let Some(proposals) = self.proposals(structure) else { continue };
            for (column, proposals) in structure.columns.iter().zip(proposals) {
                let habit = &mut self.habits[column.variable];
                (habit.proposals, habit.first_row) = (proposals, self.values.columns[column.variable].len());
            }
        }
    }

    /// The values that the two ends of an edge may have, if nothing counts the vertices.
    pub fn vertex_range(&mut self, structure: &Structure) -> Option<Interval> {
        let ends = structure
            .columns
            .iter()
            .map(|it| self.plan.interval_before(structure.start, it.variable, &mut self.values));
        ends.reduce(Interval::or)
    }

    fn proposals(&mut self, structure: &Structure) -> Option<Vec<Vec<i64>>> {
        let count = usize::try_from(self.values.evaluate(structure.count.as_ref()?).ok()?).ok()?;
        let spread =
            self.spread(structure.columns.first().filter(|_| count as u64 <= MOST_BYTES / 2)?.variable);
        let mut wanted =
            Wanted { vertices: 0, edges: count, tree: self.tree, is_in_order: spread == Spread::Rising };
        match &structure.form {
            Form::Sorted => None,
            Form::Distinct => Some(self.distinct_rows(structure, count, spread)),
            &Form::Parents { is_root_last } => {
                // A parent that must come before its child rules out any other order.
                let (column, is_index) =
                    (structure.columns[0], |it: &Expr| matches!(it.base_and_offset().0, Expr::Index(_)));
                let rules = &self.plan.rules[column.variable];
                wanted.is_in_order |= rules.upper.iter().chain(&rules.lower).any(is_index);
                let parents = graphs::parents(&wanted, is_root_last, &mut self.random);
                Some(vec![parents.into_iter().map(|parent| parent as i64 + 1 - column.offset).collect()])
            }
            Form::Graph(graph) => {
                let (firsts, vertices) = match graph.vertices {
                    Some(vertices) => {
                        let firsts = [0, 1].map(|end| 1 - structure.columns[end].offset);
                        (firsts, self.values.evaluate(vertices).ok()?.try_into().ok()?)
                    }
                    None => self
                        .vertex_range(structure)
                        .map(|it| ([it.least as i64; 2], it.width().min(1 << 62) as u64))?,
                };
                wanted.vertices = vertices;
                if self.retries > 0 {
                    wanted.tree = Tree::Random;
                }
                Some(graphs::edges(graph, &wanted, firsts, &mut self.random))
            }
        }
    }

    /// Each row is one number below the product of the columns' widths, with a digit for each column.
    fn distinct_rows(&mut self, structure: &Structure, count: usize, spread: Spread) -> Vec<Vec<i64>> {
        let (mut intervals, mut room) = (Vec::new(), 1u128);
        for column in &structure.columns {
            let interval = self.plan.interval_before(structure.start, column.variable, &mut self.values);
            let interval = self.window(column.variable, interval, count);
            if interval.is_empty() || room.saturating_mul(interval.width()) > u64::MAX.into() {
                // With so much room, the remaining columns can be left to chance.
                break;
            }
            room *= interval.width();
            intervals.push(interval);
        }
        let (room, crowded) = (room as u64, (count as u64).min(room as u64));
        let mut rows = match spread {
            Spread::Lowest | Spread::Chain | Spread::Equal => (0..crowded).collect(),
            Spread::Highest => (room - crowded..room).collect(),
            Spread::Extreme | Spread::Zigzag => {
                (0..crowded).map(|row| if row % 2 == 0 { row / 2 } else { room - 1 - row / 2 }).collect()
            }
            _ => self.random.distinct(room, count),
        };
        match spread {
            Spread::Rising => rows.sort_unstable(),
            Spread::Falling => rows.sort_unstable_by(|a, b| b.cmp(a)),
            Spread::Equal | Spread::Extreme => self.random.shuffle(&mut rows),
            _ => {}
        }

        let mut columns = Vec::new();
        for interval in intervals.iter().rev() {
            let width = interval.width() as u64;
            columns.push(rows.iter().map(|row| (interval.least + i128::from(row % width)) as i64).collect());
            for row in &mut rows {
                *row /= width;
            }
        }
        columns.reverse();
        columns
    }

    /// Sorts the rows of the block with this start, if their keys are now all there. Whole rows change places,
    /// so what holds within each row still does.
    pub fn sort_rows(&mut self, start: usize) {
        let (plan, spec) = (self.plan, self.plan.spec);
        for structure in plan.structures.iter().filter(|it| matches!(it.form, Form::Sorted)) {
            let last_block = spec.variables[structure.last].blocks.last();
            let (&[level], true) =
                (&structure.path[..], last_block.is_some_and(|block| block.start == start))
            else {
                continue;
            };
            let (rows, keys) =
                (self.values.rows_of(level), self.values.key_columns(structure.keys, &structure.path));
            let mut order: Vec<_> = (0..rows.len()).collect();
            order.sort_by(|&a, &b| self.values.order(structure.keys, &keys, a, b));

            // Rows with lists of their own stay where they are, and only their keys move.
            let has_lists = spec.levels.iter().skip(1).any(|other| other.parent == level);
            let of_keys: Vec<_> = structure.keys.iter().flat_map(|key| key.expr.variables()).collect();
            let is_key = |id: usize| {
                of_keys.iter().any(|&key| key == id || spec.variables[key].measures().contains(&id))
            };
            let is_sorted_itself = |id: usize| {
                let others = plan.structures.iter().filter(|it| matches!(it.form, Form::Sorted));
                !is_key(id) && others.flat_map(|it| it.keys).any(|key| key.expr.variables().contains(&id))
            };
            for (id, column) in self.values.columns.iter_mut().enumerate() {
                let moves =
                    spec.variables[id].level == level && (is_key(id) || !has_lists) && !is_sorted_itself(id);
                if let Some(own) = column.get_mut(rows.clone()).filter(|_| moves) {
                    let sorted: Vec<_> = order.iter().map(|&row| own[row]).collect();
                    own.copy_from_slice(&sorted);
                }
            }
            self.values.forget_folds();
        }
    }
}
