//! All that a spec's constraints say or imply about single values, as plain conditions.

use crate::input::spec::error::Place;
use crate::input::spec::expr::Operator::{self, Add, And, AtMost, Equal, Less, Max, Min, Subtract};
use crate::input::spec::expr::{Expr, VariableId};
use crate::input::spec::pattern::{CharSet, Pattern};
use crate::input::spec::{Constraint, Kind, Property, Rule, Spec, Whole};

#[derive(Clone)]
pub struct Condition {
    pub expr: Expr,
    /// The lines that it follows from.
    pub places: Vec<Place>,
}

pub fn of(spec: &Spec, constraints: &[&Constraint]) -> Vec<Condition> {
    let mut conditions = Vec::new();
    let mut add = |exprs: Vec<Expr>, place| {
        conditions
            .extend(exprs.into_iter().flat_map(split).map(|expr| Condition { expr, places: vec![place] }));
    };
    for constraint in constraints {
        let exprs = match &constraint.rule {
            Rule::Holds(condition) => vec![condition.clone()],
            Rule::Matches(word, pattern) => of_pattern(spec, *word, pattern),
            Rule::Whole(whole) => of_whole(spec, whole, constraint),
        };
        add(exprs, constraint.place);
    }
    for variable in &spec.variables {
        let counts = variable
            .blocks
            .iter()
            .map(|block| Expr::from(0).with(AtMost, spec.levels[block.level].count.clone()));
        add(counts.collect(), variable.place);
    }
    conditions
}

/// Takes apart what holds only if each of its parts does.
pub fn split(condition: Expr) -> Vec<Expr> {
    let Some((operator, a, b)) = condition.as_binary() else { return vec![condition] };
    let compared = |a: &Expr, b: &Expr| a.clone().with(operator, b.clone());
    let parts = match (operator, a.as_binary(), b.as_binary()) {
        (And, ..) => [a.clone(), b.clone()],
        (AtMost | Less, Some((Max, x, y)), _) => [compared(x, b), compared(y, b)],
        (AtMost | Less, _, Some((Min, x, y))) => [compared(a, x), compared(a, y)],
        _ => return vec![condition],
    };
    parts.into_iter().flat_map(split).collect()
}

fn between(least: Expr, value: &Expr, most: Expr) -> [Expr; 2] {
    [least.with(AtMost, value.clone()), value.clone().with(AtMost, most)]
}

fn joined(operator: Operator, exprs: impl Iterator<Item = Expr>) -> Expr {
    exprs.reduce(|all, next| all.with(operator, next)).unwrap_or(0.into())
}

fn of_pattern(spec: &Spec, word: VariableId, pattern: &Pattern<Expr>) -> Vec<Expr> {
    let (length, tallies) = spec.variables[word].measures().split_at(1);
    let length = Expr::Variable(length[0]);
    // The constants are added first, so that a word of many pieces gives no deep expression.
    let total = |operator, mut exprs: Vec<Expr>| {
        exprs.sort_by_key(|expr| !matches!(expr, Expr::Constant(_)));
        joined(operator, exprs.into_iter())
    };
    let leasts =
        pattern.0.iter().map(|pieces| total(Add, pieces.iter().map(|it| it.least.clone()).collect()));
    let mosts = pattern
        .0
        .iter()
        .map(|pieces| Some(total(Add, pieces.iter().map(|it| it.most.clone()).collect::<Option<_>>()?)));
    let mut exprs = vec![
        total(Min, leasts.collect()).with(AtMost, length.clone()),
        Expr::from(0).with(AtMost, length.clone()),
    ];
    exprs.extend(mosts.collect::<Option<_>>().map(|mosts| length.clone().with(AtMost, total(Max, mosts))));

    // Tallies of sets that share no character add up to the length at the most.
    let (mut counted, mut sum) = (CharSet::default(), Expr::from(0));
    for &tally in tallies {
        let Kind::Tally { set, .. } = spec.variables[tally].kind else { continue };
        let (set, tally) = (set.and(pattern.alphabet()), Expr::Variable(tally));
        exprs.extend(between(0.into(), &tally, if set.is_empty() { 0.into() } else { length.clone() }));
        if set.and(counted).is_empty() {
            (counted, sum) = (counted.or(set), tally.with(Add, sum));
            exprs.push(
                sum.clone().with(if counted == pattern.alphabet() { Equal } else { AtMost }, length.clone()),
            );
        }
    }
    exprs
}

/// How many elements the list of a property has, unless they are lines of a `one of`.
pub fn element_count(spec: &Spec, whole: &Whole, constraint: &Constraint) -> Option<Expr> {
    let path = spec.path(constraint.level, whole.level);
    let count = joined(Operator::Multiply, path.iter().map(|&level| spec.levels[level].count.clone()));
    spec.level_of(&count).is_some_and(|level| spec.is_within(constraint.level, level)).then_some(count)
}

fn of_whole(spec: &Spec, whole: &Whole, constraint: &Constraint) -> Vec<Expr> {
    let count = element_count(spec, whole, constraint);
    let greatest =
        if whole.property == Property::Permutation { count.as_ref() } else { whole.vertices.as_ref() };
    let keys = whole.keys.iter().map(|key| &key.expr);
    let mut exprs: Vec<_> =
        keys.flat_map(|key| greatest.map(|most| between(1.into(), key, most.clone()))).flatten().collect();
    if let Some((count, vertices)) = count.zip(whole.vertices.clone()) {
        let edges_of_tree = vertices.with(Subtract, 1);
        match whole.property {
            Property::Tree if count != edges_of_tree => exprs.push(edges_of_tree.with(Equal, count)),
            Property::Connected if count != edges_of_tree => exprs.push(edges_of_tree.with(AtMost, count)),
            _ => {}
        }
    }
    if matches!(whole.property, Property::Simple | Property::Acyclic) {
        exprs.push(whole.keys[0].expr.clone().with(Operator::Unequal, whole.keys[1].expr.clone()));
    }
    exprs
}
