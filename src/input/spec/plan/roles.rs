//! Which variables make an input large, and which are merely in it.

use super::interval::Interval;
use super::structures::{Form, Structure};
use super::{Budget, Relation, Rules};
use crate::input::spec::expr::{Expr, LevelId, Operator, VariableId};
use crate::input::spec::{Kind, ROOT, Repeat, Spec};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Size(Size),
    /// A number that is in no list, as the k of `n k`.
    Parameter,
    /// A parameter that bounds a size from above, so the largest input needs it large.
    Ceiling,
    Element,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Plain,
    /// It counts the test cases, and each may be as large as any.
    Cases,
    /// It counts rows whose sizes have a limit on their sum, so more rows are smaller ones. The limit has room
    /// for `full` rows of the largest size. Rows of one line may be cases, or else the items of a list.
    SharedCases {
        full: i128,
        may_be_items: bool,
    },
    /// It counts the edges of the structure with this index.
    Edges(usize),
    /// It shares a bound with a later size, as the n of `n * m <= 1e6` or of `n + m <= 1e6`.
    Rival {
        is_factor: bool,
    },
}

struct Casting<'a> {
    spec: &'a Spec,
    rules: &'a [Rules<'a>],
    budgets: &'a [Budget],
    structures: &'a [Structure<'a>],
    is_size: Vec<bool>,
}

pub fn of(spec: &Spec, rules: &[Rules], budgets: &[Budget], structures: &[Structure]) -> Vec<Role> {
    let casting = Casting { spec, rules, budgets, structures, is_size: sizes(spec, rules, structures) };
    (0..rules.len()).map(|id| casting.role_of(id)).collect()
}

/// For each variable, whether it counts rows, characters or vertices.
fn sizes(spec: &Spec, rules: &[Rules], structures: &[Structure]) -> Vec<bool> {
    let mut is_size: Vec<_> =
        spec.variables.iter().map(|it| matches!(it.kind, Kind::Length { .. })).collect();
    let mut counts: Vec<_> = spec.levels.iter().filter(|it| !it.is_branch).map(|it| &it.count).collect();
    for structure in structures {
        if let Form::Graph(graph) = &structure.form {
            let bounds = structure.columns.iter().flat_map(|end| &rules[end.variable].upper);
            counts
                .extend(bounds.filter(|it| spec.is_known_before(structure.start, it)).chain(graph.vertices));
        }
    }
    for variable in counts.into_iter().flat_map(Expr::variables) {
        is_size[variable] = true;
    }
    // What a size cannot be less than is a size too.
    let mut ids: Vec<_> = (0..rules.len()).collect();
    ids.sort_by_key(|&id| std::cmp::Reverse(spec.variables[id].order));
    for id in ids {
        let is_own = is_size[id];
        for earlier in rules[id].lower.iter().filter(|_| is_own).flat_map(Expr::variables) {
            is_size[earlier] |= matches!(spec.variables[earlier].kind, Kind::Integer);
        }
    }
    is_size
}

impl Casting<'_> {
    /// The sizes that are not the same in every input.
    fn varying(&self) -> impl Iterator<Item = VariableId> {
        (0..self.rules.len()).filter(|&id| self.is_size[id] && self.rules[id].range.width() > 1)
    }

    fn has_size(&self, level: LevelId) -> bool {
        self.varying().any(|id| self.spec.is_within(self.spec.variables[id].level, level))
    }

    /// The level of the test cases. Mere lines of numbers are a list, and no cases.
    fn cases(&self) -> Option<LevelId> {
        self.spec.cases().map(|cases| cases.level).filter(|&level| self.has_size(level))
    }

    fn upper_bounds_of_sizes(&self) -> impl Iterator<Item = &Expr> {
        self.varying().flat_map(|id| &self.rules[id].upper)
    }

    fn role_of(&self, id: VariableId) -> Role {
        let (spec, variable) = (self.spec, &self.spec.variables[id]);
        let is_number = matches!(variable.kind, Kind::Integer | Kind::Decimal { .. });
        let has_lists = spec.levels.len() > 1 || spec.variables.iter().any(|it| it.is_word());
        if self.is_size[id] {
            Role::Size(self.size_of(id))
        } else if !is_number || !has_lists || (variable.level != ROOT && Some(variable.level) != self.cases())
        {
            Role::Element
        } else if self.upper_bounds_of_sizes().any(|bound| bound.base_and_offset().0 == &Expr::Variable(id)) {
            Role::Ceiling
        } else {
            Role::Parameter
        }
    }

    fn size_of(&self, id: VariableId) -> Size {
        let spec = self.spec;
        let counts = |count: &Expr| count.shifted_variable().is_some_and(|(variable, _)| variable == id);
        let is_shared = |budget: &&Budget| {
            let is_of_sizes = self.varying().any(|size| budget.term.variables().contains(&size));
            budget.relation != Relation::AtLeast
                && counts(&spec.levels[budget.level].count)
                && (is_of_sizes || (matches!(budget.term, Expr::Fold(_)) && self.has_size(budget.level)))
        };
        let most = |expr: &Expr| Interval::of(expr, spec, &mut |variable| self.rules[variable].range).most;
        let room = self.budgets.iter().filter(is_shared).map(|it| most(&it.limit) / most(&it.term).max(1));
        if let Some(full) = room.min() {
            let is_own = |cases: &Repeat| counts(&spec.levels[cases.level].count);
            let may_be_items = !spec.cases().is_some_and(|cases| is_own(cases) && !cases.fields().1);
            return Size::SharedCases { full: full.max(1), may_be_items };
        }

        let rivalry =
            self.upper_bounds_of_sizes().filter_map(Expr::as_binary).find(|(operator, _, rival)| {
                matches!(operator, Operator::Divide | Operator::Subtract) && rival.variables().contains(&id)
            });
        let has_edges = |structure: &Structure| {
            let Form::Graph(graph) = &structure.form else { return false };
            structure.count.as_ref().is_some_and(counts)
                && graph.vertices.is_none_or(|it| !it.variables().contains(&id))
        };
        match rivalry {
            Some((operator, ..)) => Size::Rival { is_factor: operator == Operator::Divide },
            None if self.cases().is_some_and(|level| counts(&spec.levels[level].count)) => Size::Cases,
            None => self.structures.iter().position(has_edges).map_or(Size::Plain, Size::Edges),
        }
    }
}
