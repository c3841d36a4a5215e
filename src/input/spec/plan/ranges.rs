//! The range of each variable over all inputs. A range that comes out empty is a contradiction.

use super::conditions::{Condition, split};
use super::interval::Interval;
use super::solve::{Side, Solver};
use crate::input::spec::error::{Fault, Place};
use crate::input::spec::expr::{Expr, Operator, VariableId};
use crate::input::spec::{Kind, Spec, write};

/// Bounds are passed from variable to variable this many times.
const ROUNDS: usize = 12;
/// Beyond this, an end of a range stems from no bound, but from arithmetic on the lack of one.
const UNBOUNDED: u128 = 1 << 90;

pub struct Ranges<'a> {
    spec: &'a Spec,
    intervals: Vec<Interval>,
    /// For each variable, the lines that its lower and its upper end follow from.
    reasons: Vec<[Vec<Place>; 2]>,
}

pub fn is_bounded(end: i128) -> bool {
    end.unsigned_abs() < UNBOUNDED
}

impl<'a> Ranges<'a> {
    pub fn new(spec: &'a Spec, conditions: &[Condition]) -> Result<Self, Fault> {
        let count = spec.variables.len();
        let mut ranges =
            Self { spec, intervals: vec![Interval::ANY; count], reasons: vec![Default::default(); count] };
        for _ in 0..ROUNDS {
            let before = ranges.intervals.clone();
            for condition in conditions {
                ranges.apply(condition)?;
            }
            if ranges.intervals == before {
                break;
            }
        }
        Ok(ranges)
    }

    pub fn of_variable(&self, variable: VariableId) -> Interval {
        self.intervals[variable]
    }

    pub fn reasons(&self, variable: VariableId, side: Side) -> &[Place] {
        &self.reasons[variable][side as usize]
    }

    pub fn of(&self, expr: &Expr) -> Interval {
        Interval::of(expr, self.spec, &mut |variable| self.intervals[variable])
    }

    fn apply(&mut self, condition: &Condition) -> Result<(), Fault> {
        let spec = self.spec;
        for node in condition.expr.nodes() {
            // A list may be empty, so what holds for its elements says nothing of the values around it.
            let is_own =
                |variable: VariableId| Some(spec.variables[variable].level) == spec.level_of(&condition.expr);
            if !matches!(node, Expr::Fold(_))
                && !matches!(node, &Expr::Variable(variable) if is_own(variable))
            {
                continue;
            }
            for (side, bound) in
                (Solver { target: node, interval: &|expr| self.of(expr) }).solve(&condition.expr).bounds
            {
                match node {
                    &Expr::Variable(variable) => self.narrow(variable, side, &bound, &condition.places)?,
                    Expr::Fold(fold) if self.is_certain(&bound) => {
                        let (term, limit) = (fold.term.clone(), self.of(&bound));
                        let of_term = match (fold.operator, side) {
                            (Operator::Add, Side::Upper) if self.of(&term).least >= 0 => {
                                term.with(Operator::AtMost, limit.most)
                            }
                            (Operator::Max, Side::Upper) => term.with(Operator::AtMost, limit.most),
                            (Operator::Min, Side::Lower) => {
                                Expr::from(limit.least).with(Operator::AtMost, term)
                            }
                            _ => continue,
                        };
                        for expr in split(of_term) {
                            self.apply(&Condition { expr, places: condition.places.clone() })?;
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Whether an expression always has a value.
    pub fn is_certain(&self, expr: &Expr) -> bool {
        expr.nodes().into_iter().all(|node| match node {
            Expr::Element(..)
            | Expr::Share { .. }
            | Expr::Binary(Operator::When | Operator::Character, _) => false,
            Expr::Fold(fold) => {
                fold.operator == Operator::Add || self.of(&self.spec.levels[fold.level].count).least > 0
            }
            _ => true,
        })
    }

    pub fn narrow(
        &mut self,
        variable: VariableId,
        side: Side,
        bound: &Expr,
        places: &[Place],
    ) -> Result<(), Fault> {
        let (old, limit) = (self.intervals[variable], self.of(bound));
        let (end, new) = match side {
            Side::Lower => (limit.least, Interval { least: limit.least.max(old.least), ..old }),
            Side::Upper => (limit.most, Interval { most: limit.most.min(old.most), ..old }),
        };
        let is_stated = matches!(bound, Expr::Constant(_)) && end.unsigned_abs() < i128::MAX as u128 / 2;
        if new == old || !(is_bounded(end) || is_stated) || !self.is_certain(bound) {
            return Ok(());
        }
        let mut reasons = places.to_vec();
        reasons.extend(bound.variables().into_iter().flat_map(|other| self.reasons(other, side)));
        reasons.sort_unstable();
        reasons.dedup();
        (self.intervals[variable], self.reasons[variable][side as usize]) = (new, reasons);
        if !new.is_empty() {
            return Ok(());
        }

        let of_spec = &self.spec.variables[variable];
        let [least, most] = [new.least, new.most].map(|end| write::decimal(end, of_spec.scale(), 0));
        let cause =
            format!("no input can meet this: {} would be at least {least} and at most {most}", of_spec.name);
        Err(Fault { places: [places, &self.reasons[variable].concat()].concat(), cause })
    }

    /// Nothing can be generated, or called the largest input, while a value has no bounds.
    pub fn require_bounds(&self) -> Result<(), Fault> {
        for (id, (variable, range)) in self.spec.variables.iter().zip(&self.intervals).enumerate() {
            let name = &variable.name;
            for (side, end, word) in [(Side::Upper, range.most, "upper"), (Side::Lower, range.least, "lower")]
            {
                if variable.is_word() || i64::try_from(end).is_ok() {
                    continue;
                }
                let Some(place) = self.reasons(id, side).first() else {
                    let hint = if matches!(variable.kind, Kind::Integer) {
                        format!(", or `{name} is [a-z]{{1,50}}` for a word")
                    } else {
                        String::new()
                    };
                    let cause =
                        format!("{name} has no {word} bound; add a line such as `1 <= {name} <= 100`{hint}");
                    return Err(variable.place.fault(cause));
                };
                let remedy =
                    format!("describe so long a number as a word, as in `{name} is [1-9][0-9]{{0,99}}`");
                return Err(place.fault(format!("{name} may not fit into 64 bits; {remedy}")));
            }
        }
        Ok(())
    }
}
