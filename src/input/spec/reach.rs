//! Which of its variables' bounds an input reaches.

use super::expr::Expr;
use super::plan::Relation;
use super::{Kind, ROOT, Spec, write};

pub struct Reach {
    pub variable: String,
    /// For the minimum and then the maximum: whether it is reached, and its value if that is a constant.
    pub ends: [(bool, Option<String>); 2],
}

impl Spec {
    /// There is nothing for an invalid input, or for a variable whose extremes only trying would tell.
    pub fn reach(&self, input: &[u8], groups: &[&str]) -> Vec<Reach> {
        let (Ok(plan), Ok(mut values)) = (self.plan(groups), self.valid_values(input, groups)) else {
            return Vec::new();
        };
        let mut reaches = Vec::new();
        for (id, (variable, rules)) in self.variables.iter().zip(&plan.rules).enumerate() {
            if matches!(variable.kind, Kind::Word { .. } | Kind::Tally { .. } | Kind::Choice)
                || !rules.filters.is_empty()
            {
                continue;
            }
            let mut reached = [false; 2];
            _ = values.each_row(&self.path(ROOT, variable.level), &mut |values| {
                let (interval, value) = (plan.interval(id, values), i128::from(values.get(id)));
                reached = [reached[0] || value == interval.least, reached[1] || value == interval.most];
                if reached == [true; 2] { Err(()) } else { Ok(()) }
            });
            let constant = |bounds: &[Expr], end| {
                bounds
                    .iter()
                    .all(|bound| bound.variables().is_empty() && !matches!(bound, Expr::Index(_)))
                    .then(|| write::decimal(end, variable.scale(), 0))
            };
            let ends = [
                (reached[0], constant(&rules.lower, rules.range.least)),
                (reached[1], constant(&rules.upper, rules.range.most)),
            ];
            reaches.push(Reach { variable: variable.name.clone(), ends });
        }

        for budget in plan.budgets.iter().filter(|budget| budget.relation == Relation::AtMost) {
            let (Expr::Fold(fold), &Expr::Constant(limit)) = (&budget.sum, &budget.limit) else { continue };
            let path = self.path(ROOT, self.levels[fold.level].parent);
            let is_reached = values.each_row(&path, &mut |it| {
                if it.evaluate(&budget.sum) == Ok(limit) { Err(()) } else { Ok(()) }
            });
            let most = (is_reached.is_err(), Some(write::decimal(limit, fold.scale, 0)));
            reaches.push(Reach { variable: fold.text.clone(), ends: [(true, None), most] });
        }
        reaches
    }
}
