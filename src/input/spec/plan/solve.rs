//! Solving a condition for one of its terms: `n * m <= 1e6` gives `m <= 1e6 / n`.

use super::interval::Interval;
use crate::input::spec::expr::Operator::{
    self, Add, AtMost, Divide, Equal, Less, Multiply, Or, Subtract, When,
};
use crate::input::spec::expr::{Expr, Function};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Lower,
    Upper,
}

/// Bounds on a term. One that has no value, by [`Operator::When`] or by a missing element, does not hold.
#[derive(Default)]
pub struct Solution {
    pub bounds: Vec<(Side, Expr)>,
    /// The condition says more than the bounds do.
    pub is_partial: bool,
}

pub struct Solver<'a> {
    pub target: &'a Expr,
    pub interval: &'a dyn Fn(&Expr) -> Interval,
}

impl Side {
    fn opposite(self) -> Self {
        if self == Self::Lower { Self::Upper } else { Self::Lower }
    }
}

impl Solver<'_> {
    pub fn solve(&self, condition: &Expr) -> Solution {
        let mut solution = Solution::default();
        self.condition(condition, &mut solution);
        solution
    }

    fn has_target(&self, expr: &Expr) -> bool {
        expr.occurrences(self.target) > 0
    }

    fn condition(&self, condition: &Expr, solution: &mut Solution) {
        let Some((operator, a, b)) = condition.as_binary() else { return solution.is_partial = true };
        let (is_left, is_right) = (self.has_target(a), self.has_target(b));
        let (own, other) = if is_left { (a, b) } else { (b, a) };
        let side = if is_left { Side::Upper } else { Side::Lower };
        match operator {
            Operator::And => [a, b].into_iter().for_each(|part| self.condition(part, solution)),
            _ if is_left == is_right => solution.is_partial = true,
            AtMost => self.bound(own, side, other.clone(), solution),
            Less => {
                self.bound(own, side, other.clone().with(if is_left { Subtract } else { Add }, 1), solution)
            }
            Equal => {
                self.bound(own, Side::Lower, other.clone(), solution);
                self.bound(own, Side::Upper, other.clone(), solution);
            }
            Or => {
                let Solution { bounds, is_partial } = self.solve(own);
                let unless =
                    |(side, bound)| (side, Expr::Binary(When, Box::new([other.clone().negated(), bound])));
                solution.bounds.extend(bounds.into_iter().map(unless));
                solution.is_partial |= is_partial;
            }
            _ => solution.is_partial = true,
        }
    }

    /// `limit` bounds `expr` from this side.
    fn bound(&self, expr: &Expr, side: Side, limit: Expr, solution: &mut Solution) {
        if expr == self.target {
            return solution.bounds.push((side, limit));
        }
        if let (Expr::Unary(Function::Abs, operand), Side::Upper) = (expr, side) {
            self.bound(operand, Side::Lower, Expr::from(0).with(Subtract, limit.clone()), solution);
            return self.bound(operand, Side::Upper, limit, solution);
        }
        let Some((operator, a, b)) =
            expr.as_binary().filter(|(_, a, b)| self.has_target(a) != self.has_target(b))
        else {
            return solution.is_partial = true;
        };
        let is_left = self.has_target(a);
        let (own, other) = if is_left { (a, b.clone()) } else { (b, a.clone()) };
        let least = |expr: &Expr| (self.interval)(expr).least;
        match (operator, is_left, side) {
            (Add, ..) => self.bound(own, side, limit.with(Subtract, other), solution),
            (Subtract, true, _) => self.bound(own, side, limit.with(Add, other), solution),
            (Subtract, false, _) => self.bound(own, side.opposite(), other.with(Subtract, limit), solution),
            (Multiply, ..) if least(&other) >= 0 => {
                solution.is_partial |= least(&other) == 0;
                let limit = if side == Side::Lower {
                    limit.with(Add, other.clone().with(Subtract, 1))
                } else {
                    limit
                };
                self.bound(own, side, limit.with(Divide, other), solution);
            }
            (Divide, true, Side::Lower) if least(&other) > 0 => {
                self.bound(own, side, limit.with(Multiply, other), solution)
            }
            (Divide, true, Side::Upper) if least(&other) > 0 => {
                self.bound(own, side, limit.with(Add, 1).with(Multiply, other).with(Subtract, 1), solution);
            }
            (Divide, false, Side::Lower) if least(own) > 0 && least(&limit) > 0 => {
                self.bound(own, Side::Upper, other.with(Divide, limit), solution);
            }
            (Operator::Max, _, Side::Upper) | (Operator::Min, _, Side::Lower) => {
                solution.is_partial = true;
                self.bound(own, side, limit, solution);
            }
            (When, false, _) => self.bound(own, side, Expr::Binary(When, Box::new([other, limit])), solution),
            _ => solution.is_partial = true,
        }
    }
}
