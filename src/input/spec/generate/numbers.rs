//! Choosing one number: the one that the shape wants, or else one near it that the constraints allow.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::attempt::{Attempt, Halt};
use super::shape::{Sizes, Split, Spot, Spread, Tree};
use crate::input::spec::Kind;
use crate::input::spec::expr::{Expr, Operator, VariableId};
use crate::input::spec::plan::interval::Interval;
use crate::input::spec::plan::roles::{Role, Size};
use crate::input::spec::plan::structures::Form;

/// This many neighbours of the wanted value are tried, and then as many random values.
const NEAR: i128 = 12;
/// Now and then the neighbours are tried this far. No gap between primes of 64 bits is twice as wide.
const FAR: i128 = 1000;

/// What a number takes in the text, with the space after it.
pub fn bytes_of(value: i64) -> u64 {
    u64::from(value.unsigned_abs().checked_ilog10().unwrap_or(0)) + 2 + u64::from(value < 0)
}

impl Attempt<'_> {
    /// Gives a variable its value in the present row. The value is within `limits` too.
    pub fn number(&mut self, id: VariableId, limits: Interval) -> Result<i128, Halt> {
        let interval = self.plan.interval(id, &mut self.values).and(limits);
        if interval.is_empty() {
            return Err(Halt::Stuck(Some(id)));
        }
        let wanted = self.wanted(id, interval);
        let value = if self.allows(id, wanted) { wanted } else { self.other_than(wanted, id, interval)? };
        self.values.columns[id].push(value as i64);
        self.note_keys(id);
        Ok(value)
    }

    /// Gives a variable its values in all the rows of a list, where nothing but a fixed interval limits them.
    pub fn column(&mut self, id: VariableId, rows: usize) -> Result<(), Halt> {
        let interval = self.plan.interval(id, &mut self.values);
        if interval.is_empty() {
            return Err(Halt::Stuck(Some(id)));
        }
        let (spread, window, habit) = (self.spread(id), self.window(id, interval, 0), &self.habits[id]);
        let (column, random) = (&mut self.values.columns[id], &mut self.random);
        let first = column.len();
        let proposals = habit.proposals.get(first.wrapping_sub(habit.first_row)..).unwrap_or_default();
        let is_whole = proposals.len() == rows && first == 0;
        if is_whole && proposals.iter().all(|&value| interval.contains(value.into())) {
            *column = std::mem::take(&mut self.habits[id].proposals);
        } else {
            column.extend((0..rows).map(|row| match proposals.get(row) {
                Some(&value) if interval.contains(value.into()) => value,
                _ => spread.pick(window, Spot { row, rows, ..habit.spot }, random) as i64,
            }));
        }
        // The first of every few values stands for them all.
        let bytes = column[first..].chunks(31).map(|few| bytes_of(few[0]) * few.len() as u64).sum();
        self.add_bytes(bytes)
    }

    fn wanted(&mut self, id: VariableId, interval: Interval) -> i128 {
        let habit = &self.habits[id];
        let proposal = habit.proposals.get(self.values.columns[id].len().wrapping_sub(habit.first_row));
        match (proposal.map(|&value| value.into()), habit.role) {
            (Some(value), _) if self.retries == 0 && interval.contains(value) => value,
            (_, Role::Size(size)) if self.retries < 2 => self.size_within(interval, size, self.sizes),
            (_, Role::Size(size)) => self.size_within(interval, size, Sizes::Any),
            _ => {
                let (mut spread, spot) = (self.spread(id), self.spot(id));
                let mut window = self.window(id, interval, 0);
                match (&self.plan.spec.variables[id].kind, spread) {
                    // A list of queries may do its worst with mostly one kind, but hardly with that alone.
                    (Kind::Choice, Spread::Rising | Spread::Zigzag) => window = interval,
                    (Kind::Choice, Spread::Highest | Spread::Lowest | Spread::Equal)
                        if !self.random.one_in(10) =>
                    {
                        window = interval
                    }
                    (Kind::Choice, _) => (spread, window) = (Spread::Uniform, interval),
                    // The second of a pair may be bounded by the first, and a chain must not start from there.
                    (_, Spread::Chain) => {
                        window.least = self.plan.rules[id]
                            .range
                            .least
                            .max(window.least.min(1) - spot.column as i128)
                            .min(window.least)
                    }
                    _ => {}
                }
                interval.nearest(spread.pick(window, spot, &mut self.random))
            }
        }
    }

    fn size_within(&mut self, interval: Interval, role: Size, sizes: Sizes) -> i128 {
        let root = interval.most.max(0).isqrt();
        let most = match (role, self.split) {
            (Size::SharedCases { .. }, Split::ManyCases) => interval.most,
            (Size::SharedCases { may_be_items: true, .. }, split)
                if split == Split::LastTakesAll || self.tree == Tree::Star =>
            {
                interval.most
            }
            (Size::SharedCases { full, .. }, Split::SomeCases) => root.max(full),
            (Size::SharedCases { full, .. }, _) => full,
            (Size::Rival { .. }, Split::LastTakesAll) => 1,
            (Size::Rival { .. }, Split::FirstTakesAll | Split::ManyCases) => interval.most,
            (Size::Rival { is_factor }, _) => {
                if is_factor {
                    root
                } else {
                    interval.most / 2
                }
            }
            // A path, a star and a caterpillar lose their form to any further edge.
            (Size::Edges(structure), _)
                if matches!(self.tree, Tree::Path | Tree::Star | Tree::Caterpillar) =>
            {
                self.edges_of_tree(structure).unwrap_or(interval.most)
            }
            _ => interval.most,
        };
        let cap = match (self.size, role) {
            // The time of the largest input is that of all its cases, and so is that of a smaller one.
            (Some(_), Size::Cases) if sizes == Sizes::Largest => i128::MAX,
            (Some(size), Size::Cases | Size::SharedCases { .. }) if sizes == Sizes::Any => {
                size.isqrt() + size.min(2) - 1
            }
            (Some(size), Size::Edges(_)) if sizes == Sizes::Any => 2 * size,
            (size, _) => size.unwrap_or(i128::MAX),
        };
        let most = interval.nearest(most.min(cap));
        match sizes {
            Sizes::Largest => most,
            Sizes::Smallest => interval.least,
            Sizes::Any if self.random.one_in(3) => most,
            Sizes::Any => self.random.within(Interval { most, ..interval }),
        }
    }

    fn edges_of_tree(&mut self, structure: usize) -> Option<i128> {
        let structure = &self.plan.structures[structure];
        let Form::Graph(graph) = &structure.form else { return None };
        let vertices = match graph.vertices {
            Some(vertices) => self.values.evaluate(vertices).ok()?,
            None => self.vertex_range(structure)?.width() as i128,
        };
        Some(vertices - 1)
    }

    /// Whether the filters and the structures let a number be the next value.
    fn allows(&mut self, id: VariableId, value: i128) -> bool {
        if self.plan.rules[id].filters.is_empty() && self.distinct_ending_at(id).next().is_none() {
            return true;
        }
        self.values.columns[id].push(value as i64);
        let is_allowed = self.allows_last(id);
        self.values.columns[id].pop();
        is_allowed
    }

    /// Whether they allow the value that a variable has just been given.
    pub fn allows_last(&mut self, id: VariableId) -> bool {
        let rules = &self.plan.rules[id];
        if rules.is_in_fold {
            self.values.forget_folds();
            self.patience -= self.values.size() as i64 / 4;
        }
        let is_allowed = rules.filters.iter().all(|filter| self.values.holds(filter))
            && self.distinct_ending_at(id).all(|structure| {
                let hash = self.hash_of_keys(structure);
                !self.seen[structure].contains(&hash)
            });
        self.patience -= i64::from(!is_allowed);
        is_allowed
    }

    fn distinct_ending_at<'p>(&self, id: VariableId) -> impl Iterator<Item = usize> + use<'p>
    where
        Self: 'p,
    {
        let structures: &'p [_] = &self.plan.structures;
        (0..structures.len())
            .filter(move |&at| structures[at].last == id && matches!(structures[at].form, Form::Distinct))
    }

    pub fn note_keys(&mut self, id: VariableId) {
        for structure in self.distinct_ending_at(id) {
            let hash = self.hash_of_keys(structure);
            self.seen[structure].insert(hash);
        }
    }

    fn hash_of_keys(&mut self, structure: usize) -> u64 {
        let mut hash = 0u64;
        for key in self.plan.structures[structure].keys {
            let value = self.values.evaluate(&key.expr).unwrap_or(0) as i64;
            let hasher = BuildHasherDefault::<DefaultHasher>::default();
            let bits = if key.is_text { hasher.hash_one(self.values.text(value)) } else { value as u64 };
            hash = super::random::scrambled(hash.rotate_left(17) ^ bits).wrapping_add(1);
        }
        hash
    }

    fn other_than(&mut self, wanted: i128, id: VariableId, interval: Interval) -> Result<i128, Halt> {
        let around = |reach| (1..=reach).flat_map(move |step| [wanted - step, wanted + step]);
        let rounded = self.rounded(wanted, id);
        if let Some(value) = self.first_allowed(id, interval, rounded.into_iter().chain(around(NEAR))) {
            return Ok(value);
        }

        let is_size = matches!(self.habits[id].role, Role::Size(_));
        let window = if is_size {
            Interval { most: wanted, ..interval }
        } else {
            self.window(id, interval, NEAR as usize)
        };
        let random = (0..NEAR).map(|step| [Spread::Uniform, Spread::Magnitudes][step as usize % 2]);
        let spot = self.spot(id);
        let random: Vec<_> = random.map(|spread| spread.pick(window, spot, &mut self.random)).collect();
        let ends = [interval.nearest(0), interval.least, interval.most];
        if let Some(found) = self.first_allowed(id, interval, random.into_iter().chain(ends)) {
            let is_extreme = is_size || matches!(self.spread(id), Spread::Highest | Spread::Lowest);
            let is_lone = self.distinct_ending_at(id).next().is_none();
            return Ok(if is_extreme && is_lone { self.nearest_allowed(id, found, wanted) } else { found });
        }
        let reach = if self.retries.is_multiple_of(8) { FAR.min(interval.width() as i128) } else { 0 };
        self.first_allowed(id, interval, around(reach)).ok_or(Halt::Stuck(Some(id)))
    }

    fn first_allowed(
        &mut self,
        id: VariableId,
        interval: Interval,
        values: impl Iterator<Item = i128>,
    ) -> Option<i128> {
        values
            .filter(|&value| interval.contains(value))
            .find(|&value| self.patience > 0 && self.allows(id, value))
    }

    /// The values next to `wanted` that meet a filter such as `x % 1000 == 0`.
    fn rounded(&mut self, wanted: i128, id: VariableId) -> Vec<i128> {
        let of_filter = |filter: &Expr| {
            let (Operator::Equal, left, rest) = filter.as_binary()? else { return None };
            let (Operator::Remainder, &Expr::Variable(own), step) = left.as_binary()? else { return None };
            let (step, rest) =
                (self.values.evaluate(step).ok().filter(|_| own == id)?, self.values.evaluate(rest).ok()?);
            let below =
                wanted.saturating_sub(Operator::Remainder.apply(wanted.saturating_sub(rest), step).ok()?);
            Some([below, below.saturating_add(step)])
        };
        self.plan.rules[id].filters.iter().filter_map(of_filter).flatten().collect()
    }

    /// Bisects between a value that is allowed and one that is not.
    fn nearest_allowed(&mut self, id: VariableId, mut allowed: i128, mut refused: i128) -> i128 {
        while allowed.abs_diff(refused) > 1 {
            let middle = allowed.midpoint(refused);
            if self.allows(id, middle) { allowed = middle } else { refused = middle }
        }
        allowed
    }
}
