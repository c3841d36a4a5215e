//! The lists that cannot be made value by value: distinct values, and the edges of a graph.

use super::conditions::{Condition, element_count};
use crate::input::spec::error::Place;
use crate::input::spec::expr::{Expr, LevelId, Operator, VariableId};
use crate::input::spec::{Constraint, Key, Property, Rule, Spec, Whole};

pub struct Structure<'a> {
    pub form: Form<'a>,
    pub keys: &'a [Key],
    /// The variables that get their values from it. There are none if its keys are more than plain variables.
    pub columns: Vec<Column>,
    /// The variable of its keys that comes last.
    pub last: VariableId,
    /// It starts anew in each row of this level, and `path` leads from there to its own rows.
    pub scope: LevelId,
    pub path: Vec<LevelId>,
    pub count: Option<Expr>,
    /// The start of the first block that has any of its keys.
    pub start: usize,
    pub place: Place,
}

/// A key that is a variable plus an offset.
#[derive(Clone, Copy)]
pub struct Column {
    pub variable: VariableId,
    pub offset: i64,
}

pub enum Form<'a> {
    Distinct,
    Sorted,
    Graph(Graph<'a>),
    /// A tree in which each row gives the parent of one vertex. The only vertex with no row is the first or the last.
    Parents {
        is_root_last: bool,
    },
}

#[derive(Default)]
pub struct Graph<'a> {
    pub vertices: Option<&'a Expr>,
    pub is_connected: bool,
    pub is_simple: bool,
    /// An edge and its reverse may both come, although the graph is simple.
    pub has_both_directions: bool,
    pub is_acyclic: bool,
    /// If the lesser vertex of each edge has a fixed place, this is its column.
    pub lesser: Option<usize>,
}

pub fn of<'a>(spec: &Spec, constraints: &[&'a Constraint], conditions: &[Condition]) -> Vec<Structure<'a>> {
    let wholes = constraints
        .iter()
        .filter_map(|&it| if let Rule::Whole(whole) = &it.rule { Some((it, whole)) } else { None });
    let wholes: Vec<_> = wholes.collect();
    let mut structures: Vec<Structure> = Vec::new();
    for &(constraint, whole) in &wholes {
        let shifted = |key: &Key| key.expr.shifted_variable().filter(|_| !key.is_text);
        let columns =
            whole.keys.iter().map(|key| shifted(key).map(|(variable, offset)| Column { variable, offset }));
        let mut columns: Vec<_> = columns.collect();
        let variables_of =
            |whole: &Whole| whole.keys.iter().flat_map(|key| key.expr.variables()).collect::<Vec<_>>();
        let alike: Vec<_> =
            wholes.iter().map(|it| it.1).filter(|it| variables_of(it) == variables_of(whole)).collect();

        let graph = if let [Some(u), Some(v)] = columns[..] {
            graph(&alike, conditions, u.variable, v.variable)
        } else {
            None
        };
        let form = match (whole.property, &columns[..], graph) {
            (Property::Sorted, ..) => Form::Sorted,
            (Property::Tree, [None, Some(_)] | [Some(_), None], _) => {
                let child = &whole.keys[usize::from(columns[1].is_none())].expr;
                let (Expr::Index(_), offset @ (0 | 1)) = child.base_and_offset() else { continue };
                columns.retain(Option::is_some);
                Form::Parents { is_root_last: offset == 0 }
            }
            (.., Some(graph)) => {
                // One structure serves all that is said of these edges. The one that counts the vertices has their offsets.
                let leader = alike
                    .iter()
                    .filter(|it| it.property != Property::Sorted)
                    .min_by_key(|it| it.vertices.is_none());
                if !leader.is_some_and(|leader| std::ptr::eq(*leader, whole)) {
                    continue;
                }
                Form::Graph(graph)
            }
            (Property::Distinct | Property::Permutation, ..) => Form::Distinct,
            _ => continue,
        };

        let (path, variables) = (spec.path(constraint.level, whole.level), variables_of(whole));
        let blocks = variables.iter().flat_map(|&variable| &spec.variables[variable].blocks);
        let start = blocks.filter(|block| block.level == path[0]).map(|block| block.start).min();
        let last = spec.last_variable(whole.keys.iter().map(|key| &key.expr));
        let Some((start, last)) =
            start.zip(last).filter(|&(_, last)| spec.variables[last].level == whole.level)
        else {
            continue;
        };
        let mut columns = columns.into_iter().collect::<Option<Vec<_>>>().unwrap_or_default();
        let count = element_count(spec, whole, constraint);
        if count.is_none() || columns.iter().any(|it| spec.variables[it.variable].level != whole.level) {
            columns.clear();
        }
        let (keys, scope, place) = (&whole.keys[..], constraint.level, constraint.place);
        structures.push(Structure { form, keys, columns, last, scope, path, count, start, place });
    }
    structures
}

/// What is said of the pairs of `u` and `v`, if that makes them the edges of a graph.
fn graph<'a>(
    wholes: &[&'a Whole],
    conditions: &[Condition],
    u: VariableId,
    v: VariableId,
) -> Option<Graph<'a>> {
    let says = |operator, a, b| {
        let wanted = Expr::Variable(a).with(operator, Expr::Variable(b));
        conditions.iter().any(|condition| condition.expr == wanted)
    };
    let has = |property| wholes.iter().any(|whole| whole.property == property);
    let is_before = |a, b| says(Operator::Less, a, b) || says(Operator::AtMost, a, b);
    let lesser = [is_before(u, v), is_before(v, u)].iter().position(|&is_so| is_so);
    let has_no_loop = [Operator::Less, Operator::Unequal].iter().any(|&it| says(it, u, v) || says(it, v, u));
    let graph = Graph {
        vertices: wholes.iter().find_map(|whole| whole.vertices.as_ref()),
        is_connected: has(Property::Tree) || has(Property::Connected),
        is_simple: has(Property::Simple) || (has(Property::Distinct) && has_no_loop),
        has_both_directions: !has(Property::Simple) && !has(Property::Acyclic) && lesser.is_none(),
        is_acyclic: has(Property::Acyclic),
        lesser,
    };
    (graph.vertices.is_some() || graph.is_simple).then_some(graph)
}
