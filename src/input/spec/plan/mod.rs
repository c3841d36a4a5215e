//! How to meet a spec's constraints while giving one value after another.
//!
//! Each of the [`conditions`] falls to the variable that comes last in it, and is [`solve`]d for that where it can be.
//! A variable's lower and upper bounds must not cross, and that is a new condition on the variables before it. So
//! [`elimination`] goes from the last variable to the first: `1 <= l < r <= n` gives `l + 1 <= r`, then
//! `l <= n - 1`, and then `2 <= n`. [`structures`] are the lists that are made as a whole, and [`roles`] says which
//! variables are sizes.
//!
//! A plan only makes success likely. Whatever is generated is validated too.

mod conditions;
mod elimination;
pub mod interval;
mod ranges;
pub mod roles;
mod solve;
pub mod structures;

use super::error::{Fault, Place};
use super::expr::{Expr, LevelId, VariableId};
use super::pattern::Pattern;
use super::values::Values;
use super::{Rule, Spec};
use interval::Interval;
use roles::Role;
use structures::Structure;

pub struct Plan<'a> {
    pub spec: &'a Spec,
    /// There is an entry for each variable.
    pub rules: Vec<Rules<'a>>,
    pub budgets: Vec<Budget>,
    pub structures: Vec<Structure<'a>>,
    pub roles: Vec<Role>,
}

/// What one variable's value must meet, given the values before it.
#[derive(Clone)]
pub struct Rules<'a> {
    pub range: Interval,
    pub lower: Vec<Expr>,
    pub upper: Vec<Expr>,
    /// These could not be made into bounds, so values are tried against them.
    pub filters: Vec<Expr>,
    /// A filter reads the value in a fold, which must then be worked out anew for each try.
    pub is_in_fold: bool,
    pub patterns: Vec<&'a Pattern<Expr>>,
    /// The lines that all this follows from.
    pub places: Vec<Place>,
}

/// A limit on a sum, which is shared out among its rows.
pub struct Budget {
    pub relation: Relation,
    pub limit: Expr,
    /// This is the fold itself, and `term` is what it adds up.
    pub sum: Expr,
    pub term: Expr,
    pub level: LevelId,
    /// The start of the block in which the term gets its values.
    pub start: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    AtMost,
    AtLeast,
    Exactly,
}

impl<'a> Plan<'a> {
    pub fn new(spec: &'a Spec, groups: &[&str]) -> Result<Self, Fault> {
        let constraints: Vec<_> = spec.constraints_for(groups).collect();
        let conditions = conditions::of(spec, &constraints);
        let structures = structures::of(spec, &constraints, &conditions);
        let (mut rules, budgets) = elimination::eliminate(spec, conditions, &structures)?;
        for constraint in constraints {
            if let Rule::Matches(word, pattern) = &constraint.rule {
                rules[*word].patterns.push(pattern);
                rules[*word].places.push(constraint.place);
            }
        }
        let roles = roles::of(spec, &rules, &budgets, &structures);
        Ok(Self { spec, rules, budgets, structures, roles })
    }

    fn is_size(&self, variable: VariableId) -> bool {
        matches!(self.roles[variable], Role::Size(_)) && self.rules[variable].range.width() > 1
    }

    /// Whether a variable is a number that may take any value of one interval throughout the block with this start.
    pub fn is_free(&self, variable: VariableId, start: usize) -> bool {
        let rules = &self.rules[variable];
        let is_key = |it: &Structure| it.last == variable && matches!(it.form, structures::Form::Distinct);
        self.roles[variable] == Role::Element
            && !self.spec.variables[variable].is_word()
            && rules.filters.is_empty()
            && !self.structures.iter().any(is_key)
            && rules.lower.iter().chain(&rules.upper).all(|bound| self.spec.is_known_before(start, bound))
    }

    /// Whether all inputs have about the same length.
    pub fn has_no_size(&self) -> bool {
        !(0..self.roles.len()).any(|variable| self.is_size(variable))
    }

    /// Whether a budget limits the size of the input, and not merely its values.
    pub fn is_of_sizes(&self, budget: usize) -> bool {
        self.budgets[budget].term.variables().into_iter().any(|variable| self.is_size(variable))
    }

    /// The values that a variable may take in the present row.
    pub fn interval(&self, variable: VariableId, values: &mut Values) -> Interval {
        self.rules[variable].interval(values, |_| true)
    }

    /// The values that it may take in any row, as far as that follows from what comes before the order `start`.
    pub fn interval_before(&self, start: usize, variable: VariableId, values: &mut Values) -> Interval {
        self.rules[variable].interval(values, |bound| self.spec.is_known_before(start, bound))
    }
}

impl Rules<'_> {
    fn interval(&self, values: &mut Values, is_used: impl Fn(&Expr) -> bool) -> Interval {
        let mut interval = self.range;
        for bound in self.lower.iter().filter(|bound| is_used(bound)) {
            interval.least = interval.least.max(values.evaluate(bound).unwrap_or(i128::MIN));
        }
        for bound in self.upper.iter().filter(|bound| is_used(bound)) {
            interval.most = interval.most.min(values.evaluate(bound).unwrap_or(i128::MAX));
        }
        interval
    }
}

impl Spec {
    /// The order after which all the values of an expression are there. A fold has its value once its block ends.
    fn time_of(&self, expr: &Expr) -> usize {
        let of_node = |node: &Expr| match node {
            Expr::Variable(variable) | Expr::Element(variable, _) => self.variables[*variable].order,
            Expr::Fold(fold) => {
                let blocks =
                    fold.term.variables().into_iter().flat_map(|variable| &self.variables[variable].blocks);
                let ends = blocks.filter(|block| block.level == fold.level).map(|block| block.end + 1);
                ends.max().unwrap_or(0).max(self.time_of(&fold.term))
            }
            _ => 0,
        };
        expr.nodes().into_iter().map(of_node).max().unwrap_or(0)
    }

    /// Whether an expression has one value throughout the block that has this start.
    fn is_known_before(&self, start: usize, expr: &Expr) -> bool {
        let Some(block) = self.variables.iter().flat_map(|it| &it.blocks).find(|block| block.start == start)
        else {
            return false;
        };
        self.time_of(expr) < start
            && self.level_of(expr).is_some_and(|level| !self.is_within(level, block.level))
    }
}
