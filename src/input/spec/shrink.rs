//! Making an input smaller by its spec: a size is lowered, and all that depends on it follows.
//!
//! Elements, rows and characters go with their size. Values that point at elements are renumbered, a permutation stays
//! one, and a vertex that goes is merged into a neighbour, so a tree stays a tree.

use std::collections::HashSet;
use std::ops::Range;

use super::disjoint_sets::DisjointSets;
use super::expr::{Expr, LevelId, VariableId};
use super::plan::Plan;
use super::plan::roles::Role;
use super::plan::structures::{Form, Structure};
use super::values::Values;
use super::{Kind, Part, Property, ROOT, Repeat, Rule, Spec, write};
use crate::input::shrink::Candidate;

impl Spec {
    /// The smallest input found by lowering sizes for which `test` says that it still fails.
    pub fn shrink(&self, input: &[u8], groups: &[&str], test: &mut dyn FnMut(&[u8]) -> Candidate) -> Vec<u8> {
        let mut smallest = input.to_vec();
        let (Ok(plan), Ok(mut values)) = (self.plan(groups), self.valid_values(input, groups)) else {
            return smallest;
        };
        let is_size = |&id: &VariableId| {
            matches!(plan.roles[id], Role::Size(_))
                && matches!(self.variables[id].kind, Kind::Integer | Kind::Count)
        };
        for size in (0..self.variables.len()).filter(is_size) {
            let mut row = 0;
            while let Some(&value) = values.columns[size].get(row) {
                // A size that counts nothing in the input is a number like any other.
                let mut count =
                    usize::try_from(value).ok().filter(|&count| count <= smallest.len()).unwrap_or(0);
                let (mut width, mut end) = (count.div_ceil(2), count);
                while width > 0 {
                    let cut = Cut { size, row, items: end.saturating_sub(width)..end };
                    let candidate = cut.applied(&plan, &mut values, groups);
                    match test(&candidate) {
                        Candidate::Untried => return smallest,
                        Candidate::StillFails => {
                            let Ok(new) = self.valid_values(&candidate, groups) else { return smallest };
                            count = new.columns[size].get(row).map_or(0, |&value| value.max(0) as usize);
                            (values, smallest) = (new, candidate);
                        }
                        _ => {}
                    }
                    end = cut.items.start.min(count);
                    if end == 0 {
                        (width, end) = (width.min(2 * count) / 2, count);
                    }
                }
                row += 1;
            }
        }
        smallest
    }
}

/// Some of the items that a size counts in one of its rows are to go.
struct Cut {
    size: VariableId,
    row: usize,
    items: Range<usize>,
}

/// What becomes of a graph when some of its vertices go.
struct Contraction<'a> {
    edges: &'a Structure<'a>,
    /// For each vertex, the one that stays in its place.
    merged_into: Vec<usize>,
    /// The indices of the edges that stay.
    kept: Vec<usize>,
}

struct Copy<'a, 'v> {
    plan: &'a Plan<'a>,
    cut: &'a Cut,
    contraction: Option<Contraction<'a>>,
    permutations: Vec<(VariableId, i64, LevelId)>,
    old: &'a mut Values<'v>,
    new: Values<'a>,
}

impl Cut {
    fn applied(&self, plan: &Plan, old: &mut Values, groups: &[&str]) -> Vec<u8> {
        let spec = plan.spec;
        let permutations = spec.constraints_for(groups).filter_map(|constraint| match &constraint.rule {
            Rule::Whole(whole) if whole.property == Property::Permutation => whole.keys[0]
                .expr
                .shifted_variable()
                .map(|(variable, offset)| (variable, offset, constraint.level)),
            _ => None,
        });
        let contraction = plan.structures.iter().find_map(|structure| self.contraction(plan, structure, old));
        let mut copy = Copy {
            plan,
            cut: self,
            contraction,
            permutations: permutations.collect(),
            old,
            new: Values::new(spec),
        };
        copy.parts(&spec.layout);
        copy.renumber_permutations();
        write::text(&mut copy.new, 0)
    }

    /// The index that an item has afterwards. One that goes gets the index of its neighbour.
    fn moved(&self, index: usize) -> usize {
        if index < self.items.start {
            index
        } else {
            index.saturating_sub(self.items.len()).max(self.items.start.saturating_sub(1))
        }
    }

    fn contraction<'a>(
        &self,
        plan: &Plan,
        edges: &'a Structure<'a>,
        old: &mut Values,
    ) -> Option<Contraction<'a>> {
        let (Form::Graph(graph), [u, _]) = (&edges.form, &edges.columns[..]) else { return None };
        let bounds_ends =
            plan.rules[u.variable].upper.iter().any(|bound| bound.variables().contains(&self.size));
        let counts_vertices = graph.vertices.map_or(bounds_ends, |it| *it == Expr::Variable(self.size));
        if !counts_vertices || edges.path.len() > 1 || plan.spec.variables[self.size].level != edges.scope {
            return None;
        }
        old.go_to(edges.scope, self.row);
        let (count, ends) = (old.get(self.size) as usize, old.key_columns(edges.keys, &edges.path));
        let first = if graph.vertices.is_some() { 1 } else { first_of(plan, u.variable) + u.offset };
        let vertex = |value: i64| (value.saturating_sub(first).max(0) as usize).min(count - 1);
        let pairs: Vec<_> = ends[0].iter().zip(&ends[1]).map(|(&u, &v)| [vertex(u), vertex(v)]).collect();

        // Each set gets at most one vertex that stays.
        let (mut sets, mut contracted) = (DisjointSets::new(count), HashSet::new());
        let mut stays: Vec<_> =
            (0..count).map(|vertex| (!self.items.contains(&vertex)).then_some(vertex)).collect();
        for (index, edge) in pairs.iter().enumerate() {
            let [a, b] = edge.map(|vertex| sets.find(vertex));
            if stays[a].and(stays[b]).is_none() && sets.join(a, b) {
                stays[a.min(b)] = stays[a].or(stays[b]);
                contracted.insert(index);
            }
        }
        let merged_into: Vec<_> =
            (0..count).map(|vertex| stays[sets.find(vertex)].unwrap_or(vertex)).collect();
        let mut seen = HashSet::new();
        let is_kept = |index: &usize| {
            let [u, v] = pairs[*index].map(|vertex| merged_into[vertex]);
            let edge = if graph.has_both_directions { [u, v] } else { [u.min(v), u.max(v)] };
            let is_new_loop = u == v && pairs[*index][0] != pairs[*index][1];
            !contracted.contains(index) && !is_new_loop && (!graph.is_simple || seen.insert(edge))
        };
        let kept = (0..pairs.len()).filter(is_kept).collect();
        Some(Contraction { edges, merged_into, kept })
    }
}

/// The value by which a variable points at the first item.
fn first_of(plan: &Plan, variable: VariableId) -> i64 {
    plan.rules[variable].range.least.clamp(0, 1) as i64
}

impl Copy<'_, '_> {
    fn is_affected(&self, level: LevelId) -> bool {
        let own = self.plan.spec.variables[self.cut.size].level;
        self.plan.spec.is_within(level, own) && self.old.rows[own] == self.cut.row
    }

    fn depends_on_size(&self, bounds: &[Expr]) -> bool {
        bounds.iter().any(|bound| bound.variables().contains(&self.cut.size))
    }

    fn parts(&mut self, parts: &[Part]) {
        for part in parts {
            match part {
                Part::Literal(_) => {}
                Part::Value(id) if self.plan.spec.variables[*id].is_word() => self.word(*id),
                Part::Value(id) => self.number(*id),
                Part::Line(fields) => self.parts(fields),
                Part::Repeat(repeat) => self.repeat(repeat),
                Part::OneOf { choice, branches } => {
                    self.new.columns[*choice].push(self.old.get(*choice));
                    for (_, branch) in branches {
                        self.repeat(branch);
                    }
                }
            }
        }
    }

    fn word(&mut self, id: VariableId) {
        let variable = &self.plan.spec.variables[id];
        let mut word = self.old.text(self.old.get(id)).to_vec();
        if self.is_affected(variable.level)
            && self.depends_on_size(&self.plan.rules[variable.measures()[0]].upper)
        {
            let most =
                self.plan.interval(variable.measures()[0], &mut self.new).most.clamp(0, word.len() as i128)
                    as usize;
            let start = self.cut.items.start.min(most);
            word.drain(start..start + word.len() - most);
        }
        self.new.push_word(id, &word);
    }

    fn number(&mut self, id: VariableId) {
        let (plan, mut value) = (self.plan, self.old.get(id));
        let is_free = self.permutations.iter().all(|&(variable, ..)| variable != id);
        if is_free && self.is_affected(plan.spec.variables[id].level) {
            let edge_count = self
                .contraction
                .as_ref()
                .and_then(|it| Some((it.edges.count.as_ref()?.shifted_variable()?, it.kept.len())));
            match edge_count {
                _ if id == self.cut.size => value -= self.cut.items.len() as i64,
                Some(((counter, offset), kept)) if counter == id => value = kept as i64 - offset,
                _ if plan.roles[id] == Role::Element && self.depends_on_size(&plan.rules[id].upper) => {
                    value = self.renumbered(id, value)
                }
                _ => {}
            }
            let mut ends = self.contraction.iter().flat_map(|it| &it.edges.columns);
            if id != self.cut.size && ends.all(|end| end.variable != id) {
                value = plan.interval(id, &mut self.new).nearest(value.into()) as i64;
            }
        }
        self.new.columns[id].push(value);
    }

    fn renumbered(&self, id: VariableId, value: i64) -> i64 {
        let first = first_of(self.plan, id);
        let Ok(index) = usize::try_from(value.saturating_sub(first)) else { return value };
        let merged = self.contraction.as_ref().and_then(|it| it.merged_into.get(index)).unwrap_or(&index);
        self.cut.moved(*merged) as i64 + first
    }

    fn repeat(&mut self, repeat: &Repeat) {
        if let Some(counter) = repeat.counter {
            self.number(counter);
        }
        let (level, old) = (&self.plan.spec.levels[repeat.level], self.old.rows_of(repeat.level));
        let count = self.new.evaluate(&level.count).unwrap_or(0).clamp(0, old.len() as i128) as usize;
        let edges = self
            .contraction
            .as_ref()
            .filter(|it| it.edges.path == [repeat.level] && self.is_affected(level.parent));
        let kept = match edges {
            Some(contraction) => contraction.kept.clone(),
            None => {
                let start = self.cut.items.start.min(count);
                (0..start).chain(start + old.len() - count..old.len()).collect()
            }
        };
        let first = self.new.open(repeat.level, kept.len()).start;
        for (offset, index) in kept.into_iter().enumerate() {
            (self.old.rows[repeat.level], self.new.rows[repeat.level]) = (old.start + index, first + offset);
            self.parts(&repeat.body);
        }
        self.order_ends(repeat.level, first);
    }

    /// Merging vertices may have put the greater end of an edge first.
    fn order_ends(&mut self, level: LevelId, first: usize) {
        let Some(Structure { form: Form::Graph(graph), columns, .. }) =
            self.contraction.as_ref().map(|it| it.edges).filter(|it| it.path == [level])
        else {
            return;
        };
        let Some(lesser) = graph.lesser else { return };
        let (low, high) = (columns[lesser].variable, columns[1 - lesser].variable);
        for row in first..self.new.columns[low].len().min(self.new.columns[high].len()) {
            let (a, b) = (self.new.columns[low][row], self.new.columns[high][row]);
            (self.new.columns[low][row], self.new.columns[high][row]) = (a.min(b), a.max(b));
        }
    }

    fn renumber_permutations(&mut self) {
        let spec = self.plan.spec;
        for &(id, offset, scope) in &self.permutations {
            let below = spec.path(scope, spec.variables[id].level);
            _ = self.new.each_row(&spec.path(ROOT, scope), &mut |values| {
                let mut rows = Vec::new();
                _ = values.each_row(&below, &mut |values| {
                    rows.push((values.get(id), values.rows[spec.variables[id].level]));
                    Ok::<_, ()>(())
                });
                rows.sort_unstable();
                for ((_, row), rank) in rows.into_iter().zip(1..) {
                    values.columns[id][row] = rank - offset;
                }
                Ok::<_, ()>(())
            });
        }
    }
}
