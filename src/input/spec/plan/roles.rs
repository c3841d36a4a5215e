//! Which variables make an input large, and which are merely in it.

use super::structures::{Form, Structure};
use super::{Budget, Relation, Rules};
use crate::input::spec::expr::{Expr, Operator, VariableId};
use crate::input::spec::{Kind, ROOT, Spec};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Size(Size),
    /// A number that is in no list, as the k of `n k`.
    Parameter,
    Element,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Plain,
    /// It counts the test cases, and each may be as large as any.
    Cases,
    /// It counts rows whose sizes have a limit on their sum, so more rows are smaller ones.
    SharedCases,
    /// It counts the edges of the structure with this index.
    Edges(usize),
    /// It shares a bound with a later size, as the n of `n * m <= 1e6` or of `n + m <= 1e6`.
    Rival {
        is_factor: bool,
    },
}

pub fn of(spec: &Spec, rules: &[Rules], budgets: &[Budget], structures: &[Structure]) -> Vec<Role> {
    let mut is_size: Vec<_> =
        spec.variables.iter().map(|it| matches!(it.kind, Kind::Length { .. })).collect();
    let counts = spec.levels.iter().filter(|level| !level.is_branch).map(|level| &level.count);
    let vertices = structures
        .iter()
        .filter_map(|it| if let Form::Graph(graph) = &it.form { graph.vertices } else { None });
    for variable in counts.chain(vertices).flat_map(Expr::variables) {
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

    let varies = |id: VariableId| is_size[id] && rules[id].range.width() > 1;
    let has_size =
        |level| (0..rules.len()).any(|id| varies(id) && spec.is_within(spec.variables[id].level, level));
    let cases = spec.cases().map(|cases| cases.level).filter(|&level| has_size(level));
    let has_lists = spec.levels.len() > 1 || spec.variables.iter().any(|it| it.is_word());
    let size_of = |id: VariableId| {
        let counts = |count: &Expr| count.shifted_variable().is_some_and(|(variable, _)| variable == id);
        let is_shared = |budget: &Budget| {
            let is_of_sizes =
                budget.term.variables().into_iter().any(varies) || matches!(budget.term, Expr::Fold(_));
            budget.relation != Relation::AtLeast
                && counts(&spec.levels[budget.level].count)
                && is_of_sizes
                && has_size(budget.level)
        };
        let has_edges = |it: &Structure| {
            matches!(&it.form, Form::Graph(graph) if graph.vertices.is_none_or(|it| !it.variables().contains(&id)))
                && it.count.as_ref().is_some_and(counts)
        };
        let mut later_bounds =
            (0..rules.len()).filter(|&other| varies(other)).flat_map(|other| &rules[other].upper);
        let rivalry = later_bounds.find_map(|bound| match bound.as_binary()? {
            (operator @ (Operator::Divide | Operator::Subtract), _, rival)
                if rival.variables().contains(&id) =>
            {
                Some(operator)
            }
            _ => None,
        });
        match rivalry {
            _ if budgets.iter().any(is_shared) => Size::SharedCases,
            Some(operator) => Size::Rival { is_factor: operator == Operator::Divide },
            None if cases.is_some_and(|level| counts(&spec.levels[level].count)) => Size::Cases,
            None => structures.iter().position(has_edges).map_or(Size::Plain, Size::Edges),
        }
    };
    let role_of = |id: VariableId| {
        let variable = &spec.variables[id];
        let is_number = matches!(variable.kind, Kind::Integer | Kind::Decimal { .. });
        match () {
            () if is_size[id] => Role::Size(size_of(id)),
            () if has_lists && is_number && (variable.level == ROOT || Some(variable.level) == cases) => {
                Role::Parameter
            }
            () => Role::Element,
        }
    };
    (0..rules.len()).map(role_of).collect()
}
