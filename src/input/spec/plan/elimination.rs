//! Giving each condition to the variable or the sum that comes last in it, from the end of the input to its start.

use std::collections::BTreeMap;

use super::conditions::{Condition, split};
use super::interval::Interval;
use super::ranges::{Ranges, is_bounded};
use super::solve::{Side, Solution, Solver};
use super::structures::{Form, Structure};
use super::{Budget, Relation, Rules};
use crate::input::spec::Spec;
use crate::input::spec::error::{Fault, Place};
use crate::input::spec::expr::Operator::{
    self, Add, AtMost, Divide, Equal, Max, Min, Multiply, Or, Subtract,
};
use crate::input::spec::expr::{Expr, Fold, LevelId, VariableId};

/// Derived conditions can multiply, and are only a help. So there are limits to their number and size.
const MOST_DERIVED: usize = 2000;
const MOST_NODES: usize = 80;

type Bound = (Side, Expr, Vec<Place>);

struct Elimination<'a> {
    spec: &'a Spec,
    ranges: Ranges<'a>,
    /// The conditions that are yet to be given away, by the time at which they can be tested.
    pending: BTreeMap<usize, Vec<Condition>>,
    bounds: Vec<Vec<Bound>>,
    rules: Vec<Rules<'a>>,
    budgets: Vec<Budget>,
    derived: usize,
    folds: usize,
}

pub fn eliminate<'a>(
    spec: &'a Spec,
    conditions: Vec<Condition>,
    structures: &[Structure],
) -> Result<(Vec<Rules<'a>>, Vec<Budget>), Fault> {
    let count = spec.variables.len();
    let blank = Rules {
        range: Interval::ANY,
        lower: Vec::new(),
        upper: Vec::new(),
        filters: Vec::new(),
        is_in_fold: false,
        patterns: Vec::new(),
        places: Vec::new(),
    };
    let mut elimination = Elimination {
        spec,
        ranges: Ranges::new(spec, &conditions)?,
        pending: BTreeMap::new(),
        bounds: vec![Vec::new(); count],
        rules: vec![blank; count],
        budgets: Vec::new(),
        derived: 0,
        folds: spec.folds,
    };
    for condition in conditions {
        elimination.add(condition, usize::MAX)?;
    }
    for time in spec.variables.iter().map(|it| it.order).chain(structures.iter().map(|it| it.start)) {
        elimination.pending.entry(time).or_default();
    }

    while let Some((time, conditions)) = elimination.pending.pop_last() {
        for structure in structures.iter().filter(|structure| structure.start == time) {
            elimination.require_room(structure)?;
        }
        match spec.variables.iter().position(|variable| variable.order == time) {
            Some(variable) => elimination.settle_variable(variable, conditions)?,
            None => conditions.iter().try_for_each(|condition| elimination.settle_fold(condition, time))?,
        }
    }
    elimination.finish()
}

impl<'a> Elimination<'a> {
    fn solve(&self, condition: &Expr, target: &Expr) -> Solution {
        Solver { target, interval: &|expr| self.ranges.of(expr) }.solve(condition)
    }

    /// A condition is dropped if it always holds, or if it cannot be tested by the time `latest`.
    fn add(&mut self, Condition { expr, mut places }: Condition, latest: usize) -> Result<(), Fault> {
        for expr in split(expr) {
            let (truth, time) = (self.ranges.of(&expr), self.spec.time_of(&expr));
            let is_unconditional = self.spec.level_of(&expr).is_some_and(|level| self.is_never_empty(level));
            if truth.most == 0 && is_unconditional && self.ranges.is_certain(&expr) {
                let count_of = |node: &Expr| {
                    if let Expr::Fold(fold) = node {
                        self.spec.levels[fold.level].count.variables()
                    } else {
                        Vec::new()
                    }
                };
                for variable in expr.nodes().into_iter().flat_map(count_of).chain(expr.variables()) {
                    places.extend(
                        [Side::Lower, Side::Upper].iter().flat_map(|&it| self.ranges.reasons(variable, it)),
                    );
                }
                return Err(Fault { places, cause: "no input can meet this".into() });
            }
            // A share is known only within its block.
            let is_early = |node: &Expr| matches!(node, Expr::Share { budget, .. } if time < self.budgets[*budget].start);
            if truth.least == 0 && (1..=latest).contains(&time) && !expr.nodes().into_iter().any(is_early) {
                self.pending.entry(time).or_default().push(Condition { expr, places: places.clone() });
            }
        }
        Ok(())
    }

    fn is_never_empty(&self, level: LevelId) -> bool {
        self.spec.levels_around(level).all(|level| self.ranges.of(&self.spec.levels[level].count).least > 0)
    }

    /// Adds what must hold before `time` for the rows of `level` to be possible. It need not, if there are none.
    fn derive(&mut self, expr: Expr, level: LevelId, time: usize, places: Vec<Place>) -> Result<(), Fault> {
        self.derived += 1;
        if self.derived > MOST_DERIVED || expr.nodes().len() > MOST_NODES {
            return Ok(());
        }
        let spec = self.spec;
        let mut exprs = vec![expr];
        for level in spec.levels_around(level) {
            let count = &spec.levels[level].count;
            let mut outer = Vec::new();
            for expr in exprs {
                let is_here = |variable: &VariableId| spec.is_within(spec.variables[*variable].level, level);
                if expr.variables().iter().any(is_here)
                    || expr.nodes().iter().any(|it| matches!(it, Expr::Share { .. }))
                {
                    self.add(Condition { expr, places: places.clone() }, time - 1)?;
                    continue;
                }
                // What is said of an index is hardest to meet in the first row or in the last.
                let ends =
                    [Expr::from(1), count.clone()].map(|end| expr.replacing(&Expr::Index(level), &end));
                for expr in ends.iter().take(1 + usize::from(ends[0] != ends[1])).cloned() {
                    let may_be_empty = self.ranges.of(count).least < 1;
                    outer.push(if may_be_empty {
                        count.clone().with(AtMost, 0).with(Or, expr)
                    } else {
                        expr
                    });
                }
            }
            exprs = outer;
        }
        exprs.into_iter().try_for_each(|expr| self.add(Condition { expr, places: places.clone() }, time - 1))
    }

    fn settle_variable(&mut self, id: VariableId, conditions: Vec<Condition>) -> Result<(), Fault> {
        let (variable, target) = (&self.spec.variables[id], Expr::Variable(id));
        for Condition { expr, places } in conditions {
            let expr = self.in_own_row(expr, id);
            let Solution { bounds, is_partial } = self.solve(&expr, &target);
            let reads_it_in_fold =
                |node: &Expr| matches!(node, Expr::Fold(_)) && node.variables().contains(&id);
            let is_in_fold = expr.nodes().into_iter().any(reads_it_in_fold);
            for (side, bound) in bounds.into_iter().filter(|_| !is_in_fold) {
                let bound =
                    self.over_rows(bound, variable.level, if side == Side::Lower { Max } else { Min });
                self.bounds[id].push((side, bound, places.clone()));
            }
            if is_partial || is_in_fold {
                let filter = self.over_rows(expr, variable.level, Min);
                self.rules[id].is_in_fold |= filter.nodes().into_iter().any(reads_it_in_fold);
                self.rules[id].filters.push(filter);
            }
            self.rules[id].places.extend(places);
        }

        let [lower, upper] = [Side::Lower, Side::Upper].map(|side| self.bounds_on(id, side));
        for (least, least_places) in &lower {
            for (most, most_places) in upper.iter().filter(|(most, _)| most != least) {
                let places = [&least_places[..], most_places].concat();
                self.derive(
                    least.clone().with(AtMost, most.clone()),
                    variable.level,
                    variable.order,
                    places,
                )?;
            }
        }
        Ok(())
    }

    /// The bounds on one side, with the end of the variable's range among them.
    fn bounds_on(&self, id: VariableId, side: Side) -> Vec<(Expr, Vec<Place>)> {
        let range = self.ranges.of_variable(id);
        let end =
            Some(if side == Side::Lower { range.least } else { range.most }).filter(|&end| is_bounded(end));
        let found = self.bounds[id].iter().filter(|bound| bound.0 == side);
        let found = found.map(|(_, bound, places)| (bound.clone(), places.clone()));
        found.chain(end.map(|end| (end.into(), self.ranges.reasons(id, side).to_vec()))).collect()
    }

    /// Turns `a[1] == 0` into "this is not row 1, or a == 0", which can be solved for `a`.
    fn in_own_row(&self, condition: Expr, id: VariableId) -> Expr {
        let nodes = condition.nodes();
        let mut own = nodes
            .into_iter()
            .filter(|node| matches!(node, Expr::Variable(it) | Expr::Element(it, _) if *it == id));
        let (Some(element @ Expr::Element(_, indices)), None) = (own.next(), own.next()) else {
            return condition;
        };
        let levels = self.spec.levels_around(self.spec.variables[id].level);
        let here = indices
            .iter()
            .rev()
            .zip(levels)
            .map(|(index, level)| Expr::Index(level).with(Equal, index.clone()));
        here.fold(condition.replacing(element, &Expr::Variable(id)), |expr, is_here| {
            is_here.negated().with(Or, expr)
        })
    }

    /// Where a value comes after a list that bounds it, it must suit every row of that list.
    fn over_rows(&mut self, mut expr: Expr, level: LevelId, operator: Operator) -> Expr {
        let own = self.spec.level_of(&expr).filter(|&own| self.spec.is_within(own, level)).unwrap_or(level);
        for level in self.spec.path(level, own).into_iter().rev() {
            expr = self.fold(operator, level, expr);
        }
        expr
    }

    fn fold(&mut self, operator: Operator, level: LevelId, term: Expr) -> Expr {
        self.folds += 1;
        Expr::Fold(Box::new(Fold { operator, level, term, id: self.folds, text: String::new(), scale: 0 }))
    }

    /// A condition that cannot be put onto the rows of its fold is left to the validator.
    fn settle_fold(&mut self, condition: &Condition, time: usize) -> Result<(), Fault> {
        let spec = self.spec;
        let last = condition
            .expr
            .nodes()
            .into_iter()
            .find(|it| matches!(it, Expr::Fold(_)) && spec.time_of(it) == time);
        let Some(target @ Expr::Fold(fold)) = last else { return Ok(()) };
        let blocks = fold.term.variables().into_iter().flat_map(|variable| &spec.variables[variable].blocks);
        let Some(start) = blocks.filter(|block| block.level == fold.level).map(|block| block.start).max()
        else {
            return Ok(());
        };
        let mut bounds = self.solve(&condition.expr, target).bounds;
        bounds.retain(|(_, limit)| spec.is_known_before(start, limit));
        let limits = match &bounds[..] {
            [(_, least), (_, most)] if least == most && fold.operator == Add => {
                vec![(Relation::Exactly, most.clone())]
            }
            _ => {
                let relation = |side| if side == Side::Lower { Relation::AtLeast } else { Relation::AtMost };
                bounds.into_iter().map(|(side, limit)| (relation(side), limit)).collect()
            }
        };

        for (relation, limit) in limits {
            let (term, level, places) = (fold.term.clone(), fold.level, condition.places.clone());
            let of_row = if relation == Relation::AtMost {
                [term.clone(), limit.clone()]
            } else {
                [limit.clone(), term.clone()]
            };
            let of_row = Expr::Binary(AtMost, Box::new(of_row));
            match (fold.operator, relation) {
                (Add, _) => self.add_budget(
                    Budget { relation, limit, sum: target.clone(), term, level, start },
                    time,
                    places,
                )?,
                (Max, Relation::AtMost) | (Min, Relation::AtLeast) => {
                    self.add(Condition { expr: of_row, places }, time)?
                }
                // Some row must reach the limit.
                _ => {
                    let (sum, limit) = (self.fold(Add, level, of_row.clone()), 1.into());
                    let budget =
                        Budget { relation: Relation::AtLeast, limit, sum, term: of_row, level, start };
                    self.add_budget(budget, time, places)?;
                }
            }
        }
        Ok(())
    }

    fn add_budget(&mut self, budget: Budget, time: usize, places: Vec<Place>) -> Result<(), Fault> {
        let Budget { relation, level, start, .. } = budget;
        let (term, limit) = (budget.term.clone(), budget.limit.clone());
        let (share, range) = (Expr::Share { budget: self.budgets.len(), level }, self.ranges.of(&term));
        self.budgets.push(budget);

        let is_truth = term.as_binary().is_some_and(|(operator, ..)| operator.gives_truth());
        let of_row = match relation {
            _ if is_truth => {
                let must_not = Expr::from(1).with(AtMost, share.clone()).with(Or, term.clone().negated());
                let must = share.with(AtMost, 0).with(Or, term);
                match relation {
                    Relation::AtMost => must_not,
                    Relation::AtLeast => must,
                    Relation::Exactly => must.with(Operator::And, must_not),
                }
            }
            Relation::AtMost => term.with(AtMost, share),
            Relation::AtLeast => share.with(AtMost, term),
            Relation::Exactly => term.with(Equal, share),
        };
        self.add(Condition { expr: of_row, places: places.clone() }, time)?;

        let (count, parent) = (&self.spec.levels[level].count, self.spec.levels[level].parent);
        let total = |each: i128| if each == 0 { 0.into() } else { count.clone().with(Multiply, each) };
        if relation != Relation::AtLeast && is_bounded(range.least) {
            self.derive(total(range.least).with(AtMost, limit.clone()), parent, start, places.clone())?;
        }
        if relation != Relation::AtMost && is_bounded(range.most) {
            self.derive(limit.with(AtMost, total(range.most)), parent, start, places)?;
        }
        Ok(())
    }

    /// A list of distinct values cannot be longer than there are values.
    fn require_room(&mut self, structure: &Structure) -> Result<(), Fault> {
        let end = |id: VariableId, side, operator| {
            let bounds = self.bounds_on(id, side).into_iter().map(|(bound, _)| bound);
            let usable = bounds
                .filter(|it| self.ranges.is_certain(it) && self.spec.is_known_before(structure.start, it));
            usable.reduce(|all, next| if all == next { all } else { all.with(operator, next) })
        };
        let ends = structure
            .columns
            .iter()
            .map(|it| end(it.variable, Side::Lower, Max).zip(end(it.variable, Side::Upper, Min)));
        let (Some(ends), Some(count)) = (ends.collect::<Option<Vec<_>>>(), structure.count.clone()) else {
            return Ok(());
        };
        let width = |(least, most): (Expr, Expr)| most.with(Subtract, least.with(Subtract, 1));
        let room = match (&structure.form, &ends[..]) {
            (Form::Distinct, _) => ends.into_iter().map(width).reduce(|all, next| all.with(Multiply, next)),
            (Form::Graph(graph), [u, v]) if graph.is_simple => {
                let vertices = graph.vertices.cloned().unwrap_or_else(|| {
                    width((u.0.clone().with(Min, v.0.clone()), u.1.clone().with(Max, v.1.clone())))
                });
                let pairs = vertices.clone().with(Multiply, vertices.with(Subtract, 1));
                Some(if graph.has_both_directions { pairs } else { pairs.with(Divide, 2) })
            }
            _ => None,
        };
        let Some(room) = room else { return Ok(()) };
        self.derive(count.with(AtMost, room), structure.scope, structure.start, vec![structure.place])
    }

    /// What was derived may narrow the ranges further. A bound that its range then implies is dropped.
    fn finish(mut self) -> Result<(Vec<Rules<'a>>, Vec<Budget>), Fault> {
        let mut ids: Vec<_> = (0..self.rules.len()).collect();
        ids.sort_by_key(|&id| self.spec.variables[id].order);
        for id in ids {
            for (side, bound, places) in &self.bounds[id] {
                self.ranges.narrow(id, *side, bound, places)?;
            }
            let (rules, range) = (&mut self.rules[id], self.ranges.of_variable(id));
            rules.range = range;
            for (side, bound, _) in std::mem::take(&mut self.bounds[id]) {
                let limit = self.ranges.of(&bound);
                match side {
                    Side::Lower if limit.most > range.least && !rules.lower.contains(&bound) => {
                        rules.lower.push(bound)
                    }
                    Side::Upper if limit.least < range.most && !rules.upper.contains(&bound) => {
                        rules.upper.push(bound)
                    }
                    _ => {}
                }
            }
        }
        self.ranges.require_bounds()?;
        Ok((self.rules, self.budgets))
    }
}
