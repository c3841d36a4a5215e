//! The state of one attempt at an input.

use std::collections::HashSet;

use super::random::Random;
use super::shape::{Shape, Sizes, Split, Spot, Spread, Tree};
use crate::input::spec::expr::VariableId;
use crate::input::spec::plan::Plan;
use crate::input::spec::plan::interval::Interval;
use crate::input::spec::plan::roles::{Role, Size};
use crate::input::spec::values::Values;
use crate::input::spec::{MOST_BYTES, ROOT};

/// Why an attempt, or one row of it, was given up.
#[derive(Clone, Copy)]
pub enum Halt {
    /// No value was found for this variable.
    Stuck(Option<VariableId>),
    TooLarge,
}

pub struct Attempt<'a> {
    pub plan: &'a Plan<'a>,
    pub values: Values<'a>,
    pub random: Random,
    pub sizes: Sizes,
    pub split: Split,
    pub tree: Tree,
    /// Sizes stay at or below this, where their bounds allow.
    pub size: Option<i128>,
    /// Other numbers stay this near to 0, where their bounds allow.
    pub magnitude: Option<i128>,
    /// There is an entry for each variable.
    pub habits: Vec<Habit>,
    /// For each structure, the hashes of the keys that it has had so far.
    pub seen: Vec<HashSet<u64>>,
    /// How often the present row, or one around it, has been tried before.
    pub retries: usize,
    /// The tries that may still fail. Values that are kept add to it, so it runs out only where nearly all fail.
    pub patience: i64,
    /// About how long the text will be.
    pub bytes: u64,
}

/// How one variable gets its values in this attempt.
pub struct Habit {
    pub role: Role,
    pub spread: Spread,
    pub spot: Spot,
    /// The values that a structure proposes, and the row for which the first of them is meant.
    pub proposals: Vec<i64>,
    pub first_row: usize,
}

impl<'a> Attempt<'a> {
    pub fn new(plan: &'a Plan<'a>, shape: Shape, size: Option<u64>, seed: u64, patience: i64) -> Self {
        let (spec, mut random) = (plan.spec, Random(seed));
        let grows_by_numbers = shape.name == Shape::GROWING.name && plan.has_no_size();
        let mut habits = Vec::new();
        for (id, variable) in spec.variables.iter().enumerate() {
            let role = if grows_by_numbers { Role::Size(Size::Plain) } else { plan.roles[id] };
            let spread = match role {
                Role::Ceiling if shape.sizes == Sizes::Largest => Some(Spread::Highest),
                Role::Ceiling | Role::Parameter => shape.parameters,
                Role::Size(_) | Role::Element => shape.elements,
            };
            let is_alike = |other: &VariableId| {
                let (own, others) = (plan.rules[id].range, plan.rules[*other].range);
                spec.variables[*other].blocks == variable.blocks && own.most.abs_diff(others.most) <= 1
            };
            let column = (0..id).filter(is_alike).count();
            let has_partner = (id + 1..spec.variables.len()).any(|other| is_alike(&other));
            let spot = Spot { row: 0, rows: 1, column, has_partner, salt: random.bits() };
            let spread = spread.unwrap_or_else(|| Spread::any(&mut random));
            habits.push(Habit { role, spread, spot, proposals: Vec::new(), first_row: 0 });
        }

        let size = size.map(i128::from);
        let magnitude = match (size, random.below(6)) {
            (Some(size), 0) if shape.sizes == Sizes::Any => Some(size),
            (Some(size), 1) if shape.sizes == Sizes::Any => Some(3 * size + 3),
            (Some(size), 2) if shape.name == Shape::GENTLE.name => Some(size.min(3)),
            (Some(size), _) if shape.name == Shape::GENTLE.name => Some(1 << (3 * size).min(64)),
            _ => None,
        };
        let split = match shape.sizes {
            Sizes::Any => {
                random.choice(&[Split::Even, Split::FirstTakesAll, Split::SomeCases, Split::ManyCases])
            }
            _ => shape.split,
        };
        let mut values = Values::new(spec);
        values.shares = vec![None; plan.budgets.len()];
        let (tree, seen) = (
            shape.tree.unwrap_or_else(|| Tree::any(&mut random)),
            vec![HashSet::new(); plan.structures.len()],
        );
        Self {
            plan,
            values,
            random,
            sizes: shape.sizes,
            split,
            tree,
            size,
            magnitude,
            habits,
            seen,
            retries: 0,
            patience,
            bytes: 0,
        }
    }

    pub fn spot(&self, variable: VariableId) -> Spot {
        let (level, spot) = (self.plan.spec.variables[variable].level, self.habits[variable].spot);
        if level == ROOT {
            return spot;
        }
        let rows = self.values.rows_of(level);
        Spot { row: self.values.rows[level] - rows.start, rows: rows.len(), ..spot }
    }

    /// A row that has failed is tried with uniform values, since the same spread may fail in the same way.
    pub fn spread(&self, variable: VariableId) -> Spread {
        if self.retries == 0 { self.habits[variable].spread } else { Spread::Uniform }
    }

    /// The part of an interval that is near enough to 0. It has at least `least_width` values, if the interval does.
    pub fn window(&self, variable: VariableId, interval: Interval, least_width: usize) -> Interval {
        let Some(magnitude) = self.magnitude else { return interval };
        let reach = magnitude
            .max(least_width as i128)
            .saturating_mul(10i128.pow(self.plan.spec.variables[variable].scale()));
        let centre = interval.nearest(0);
        interval.and(Interval::new(centre.saturating_sub(reach), centre.saturating_add(reach)))
    }

    pub fn add_bytes(&mut self, bytes: u64) -> Result<(), Halt> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MOST_BYTES { Err(Halt::TooLarge) } else { Ok(()) }
    }
}
