//! The least and the most that an expression can come to.

use crate::input::spec::Spec;
use crate::input::spec::expr::{Expr, Function, Operator, VariableId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub least: i128,
    pub most: i128,
}

impl Interval {
    pub const ANY: Self = Self::new(i128::MIN, i128::MAX);
    const TRUTH: Self = Self::new(0, 1);

    pub const fn new(least: i128, most: i128) -> Self {
        Self { least, most }
    }

    pub fn is_empty(self) -> bool {
        self.least > self.most
    }

    #[inline]
    pub fn contains(self, value: i128) -> bool {
        (self.least..=self.most).contains(&value)
    }

    /// How many values it has.
    #[inline]
    pub fn width(self) -> u128 {
        if self.is_empty() { 0 } else { self.most.abs_diff(self.least).saturating_add(1) }
    }

    #[inline]
    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.most).max(self.least)
    }

    pub fn and(self, other: Self) -> Self {
        Self::new(self.least.max(other.least), self.most.min(other.most))
    }

    pub fn or(self, other: Self) -> Self {
        Self::new(self.least.min(other.least), self.most.max(other.most))
    }

    /// `of_variable` gives the interval of each variable.
    pub fn of(expr: &Expr, spec: &Spec, of_variable: &mut dyn FnMut(VariableId) -> Self) -> Self {
        let mut of = |expr: &Expr| Self::of(expr, spec, of_variable);
        match expr {
            &Expr::Constant(value) => Self::new(value, value),
            &Expr::Variable(variable) | &Expr::Element(variable, _) => of_variable(variable),
            Expr::Index(level) => Self::new(1, of(&spec.levels[*level].count).most.max(1)),
            Expr::Unary(Function::Abs, operand) => {
                let operand = of(operand);
                Self::new(
                    operand.nearest(0).saturating_abs(),
                    operand.most.max(operand.least.saturating_neg()),
                )
            }
            Expr::Unary(Function::Prime, _) => Self::TRUTH,
            Expr::Binary(operator, operands) => of(&operands[0]).with(*operator, of(&operands[1])),
            Expr::Fold(fold) if fold.operator == Operator::Add => {
                let count = of(&spec.levels[fold.level].count);
                Self::new(count.least.max(0), count.most.max(0)).with(Operator::Multiply, of(&fold.term))
            }
            Expr::Fold(fold) => of(&fold.term),
            Expr::Share { .. } => Self::ANY,
        }
    }

    fn with(self, operator: Operator, other: Self) -> Self {
        use Operator::*;
        let truth = |is_sure: bool, is_possible: bool| Self::new(is_sure.into(), is_possible.into());
        let are_one = self == other && self.least == self.most;
        match operator {
            Divide if other.contains(0) => Self::ANY,
            Power if self.least < 1 || other.least < 0 => Self::ANY,
            // These rise or fall with each operand, so their extremes lie at the corners.
            Add | Subtract | Multiply | Divide | Power | Min | Max => {
                let corners =
                    [self.least, self.most].map(|a| [other.least, other.most].map(|b| operator.apply(a, b)));
                let values = corners.into_iter().flatten().flatten();
                values.fold(Self::new(i128::MAX, i128::MIN), |all, value| all.or(Self::new(value, value)))
            }
            Remainder if other.least > 0 => Self::new(0, other.most - 1),
            Gcd => Self::new(0, i128::MAX),
            AtMost => truth(self.most <= other.least, self.least <= other.most),
            Less => truth(self.most < other.least, self.least < other.most),
            Equal => truth(are_one, !self.and(other).is_empty()),
            Unequal => truth(self.and(other).is_empty(), !are_one),
            And => truth(self.least > 0 && other.least > 0, self.most > 0 && other.most > 0),
            Or => truth(self.least > 0 || other.least > 0, self.most > 0 || other.most > 0),
            CompareTexts => Self::new(-1, 1),
            When => other,
            Remainder | Character => Self::ANY,
        }
    }
}
