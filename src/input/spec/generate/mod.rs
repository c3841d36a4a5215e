//! Making an input from a spec. The same spec and the same [`Order`] give the same bytes on any machine.
//!
//! So nothing here reads a clock, or uses a float or the order of a hash table. An [`attempt`] takes a [`walk`] through
//! the layout, and makes [`numbers`], [`words`] and [`lists`] as its [`shape`] wants them. Its result is validated, and
//! if it fails, the next attempt leaves more to chance.

mod attempt;
mod graphs;
mod lists;
mod numbers;
mod random;
pub mod shape;
mod walk;
mod words;

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::error::{Fault, Place, SpecError};
use super::plan::Plan;
use super::plan::roles::{Role, Size};
use super::plan::structures::Form;
use super::values::Values;
use super::{Kind, MOST_BYTES, Property, Rule, Spec, Variable, write};
use crate::units::show_size;
use attempt::{Attempt, Halt};
use random::Random;
use shape::{Shape, Sizes};

/// This goes up whenever an order gives other bytes than it did, since caches hold the old ones.
pub const VERSION: u32 = 1;
/// This many tries may fail in all, which takes a second or two. No one attempt may use more than its part.
const PATIENCE: i64 = 12_000_000;
const PARTS_OF_PATIENCE: i64 = 24;
const COST_OF_ATTEMPT: i64 = 200;
const ATTEMPTS_AS_ORDERED: u64 = 2;
/// After this many attempts, or half of the patience, the sizes are left to chance too.
const ATTEMPTS_AT_SIZE: u64 = 300;
const FULL: &str = "full";

#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub seed: u64,
    /// Counts and lengths stay at or below this, where their bounds allow.
    pub size: Option<u64>,
    pub shape: Shape,
}

pub struct Generated {
    pub input: Vec<u8>,
    /// The greatest value of each size that can vary, by its name.
    pub sizes: Vec<(String, i64)>,
    /// The first value of each other number that is in no list.
    pub parameters: Vec<(String, String)>,
    /// The size that is the likeliest n of a running time, as an index into `sizes`.
    pub main_size: Option<usize>,
    /// No input of the sizes that were ordered was found, and this one may be smaller.
    pub is_reduced: bool,
}

#[derive(Debug)]
pub enum Failure {
    TooLarge(SpecError),
    /// The spec contradicts itself, or nothing was found that meets it.
    Unmet(SpecError),
}

impl Order {
    /// The order as the arguments of a generator: `SEED SIZE SHAPE`.
    pub fn words(&self) -> Vec<String> {
        vec![
            self.seed.to_string(),
            self.size.map_or(FULL.into(), |size| size.to_string()),
            self.shape.name.into(),
        ]
    }

    /// With no shape, the words are those that `stress` gives any generator.
    pub fn from_words(words: &[String]) -> Result<Self, String> {
        let usage = || "a spec takes the arguments `SEED SIZE` or `SEED SIZE SHAPE`".to_owned();
        let ([seed, size] | [seed, size, _]) = words else { return Err(usage()) };
        let size = (size != FULL).then(|| size.parse()).transpose();
        let size =
            size.map_err(|_| format!("the size `{}` is neither a whole number nor `{FULL}`", words[1]))?;
        let usual = if size.is_some() { Shape::GENTLE } else { Shape::RANDOM };
        let shape = words.get(2).map_or(Ok(usual), |name| name.parse())?;
        Ok(Self { seed: seed.parse().map_err(|_| usage())?, size, shape })
    }

    /// The test with this index among those that are made in a row: every shape at full size, and then any.
    pub fn of_test(index: usize, seed: u64) -> Self {
        let mut shapes = Shape::FULL_SIZE.to_vec();
        shapes.insert(1, Shape::SMALLEST);
        let seed = seed.wrapping_add(index as u64);
        match shapes.get(index) {
            Some(&shape) => Self { seed, size: None, shape },
            None => {
                Self { seed, size: [Some(10), Some(100), Some(1000), None][index % 4], shape: Shape::MIXED }
            }
        }
    }
}

impl Spec {
    /// Refuses constraints that contradict each other, or that leave a value unbounded.
    pub fn require_plan(&self, groups: &[&str]) -> Result<(), SpecError> {
        self.plan(groups).map(drop)
    }

    pub(super) fn plan(&self, groups: &[&str]) -> Result<Plan<'_>, SpecError> {
        Plan::new(self, groups).map_err(|fault| fault.in_file(&self.path, &self.text))
    }

    /// Makes an input for a test of these groups.
    pub fn generate(&self, order: Order, groups: &[&str]) -> Result<Generated, Failure> {
        self.generate_within(PATIENCE, order, groups)
    }

    pub(super) fn generate_within(
        &self,
        all_patience: i64,
        order: Order,
        groups: &[&str],
    ) -> Result<Generated, Failure> {
        let plan = self.plan(groups).map_err(Failure::Unmet)?;
        let (mut random, mut patience, part) =
            (Random(order.seed), all_patience, all_patience / PARTS_OF_PATIENCE);
        // For each line, how many attempts have failed by it.
        let mut blame = BTreeMap::<Place, usize>::new();
        for number in 0.. {
            if patience <= 0 {
                break;
            }
            let is_reduced = number >= ATTEMPTS_AT_SIZE || patience < all_patience / 2;
            let (mut shape, mut size) = (order.shape, order.size);
            if number >= ATTEMPTS_AS_ORDERED {
                // A constraint may leave only one form, as `v == u + 1` leaves only a path in order.
                let other = Shape::FULL_SIZE
                    .get((number - ATTEMPTS_AS_ORDERED) as usize)
                    .filter(|_| shape.has_fixed_sizes());
                shape = other.map_or(shape.loosened(), |&other| Shape {
                    name: shape.name,
                    sizes: shape.sizes,
                    split: shape.split,
                    ..other
                });
            }
            if is_reduced {
                shape = Shape { sizes: Sizes::Any, ..Shape::MIXED };
                size = Some(random.of_any_magnitude(order.size.unwrap_or(1 << 17).max(16).into()) as u64 + 1);
            }

            let mut attempt = Attempt::new(&plan, shape, size, random.bits(), part);
            let filled = attempt.fill(&self.layout);
            patience -= COST_OF_ATTEMPT + (part - attempt.patience).max(0) + attempt.values.size() as i64;
            let places = match filled {
                Err(Halt::TooLarge) => return Err(self.too_large(&plan)),
                Err(Halt::Stuck(variable)) => {
                    variable.map(|it| plan.rules[it].places.clone()).unwrap_or_default()
                }
                Ok(()) => {
                    let (sizes, main_size) = sizes_in(&attempt.values, &plan, order.shape);
                    let parameters = parameters_in(&attempt.values, &plan);
                    match self.checked_text(attempt, groups) {
                        Ok(input) if input.len() as u64 > MOST_BYTES => return Err(self.too_large(&plan)),
                        Ok(input) => {
                            return Ok(Generated { input, sizes, parameters, main_size, is_reduced });
                        }
                        Err(place) => place.into_iter().collect(),
                    }
                }
            };
            for place in places {
                *blame.entry(place).or_default() += 1;
            }
        }

        let most = blame.values().max().copied().unwrap_or(0);
        let places: Vec<_> =
            blame.into_iter().filter(|&(_, count)| count * 4 >= most).map(|(place, _)| place).collect();
        let is_permutation =
            |rule: &Rule| matches!(rule, Rule::Whole(whole) if whole.property == Property::Permutation);
        let advice =
            if self.constraints.iter().any(|it| places.contains(&it.place) && is_permutation(&it.rule)) {
                "a permutation counts from 1, so write `permutation(p + 1)` if yours counts from 0"
            } else {
                "if there is one, give the problem a generator.EXT"
            };
        let cause = format!("no input was found that meets this; {advice}");
        Err(Failure::Unmet(Fault { places, cause }.in_file(&self.path, &self.text)))
    }

    /// Gives the input, or else the line that it breaks. Plain numbers read back as they were written. Any other
    /// input is validated from its text, since an empty word, say, may leave the layout.
    fn checked_text(&self, mut attempt: Attempt, groups: &[&str]) -> Result<Vec<u8>, Option<Place>> {
        let input = write::text(&mut attempt.values, attempt.bytes as usize);
        let reads_back =
            self.variables.iter().all(|it| matches!(it.kind, Kind::Integer | Kind::Decimal { .. }))
                && !attempt.plan.structures.iter().any(|it| matches!(it.form, Form::Sorted));
        if reads_back {
            attempt.habits.clear();
            attempt.values.forget_folds();
            return self
                .broken_constraint(&mut attempt.values, groups)
                .map_or(Ok(input), |it| Err(Some(it.place)));
        }
        drop(attempt);
        self.validate(&input, groups).map(|()| input).map_err(|violation| violation.stated_at)
    }

    fn too_large(&self, plan: &Plan) -> Failure {
        let sizes = self.variables.iter().zip(&plan.roles).filter(|(_, role)| matches!(role, Role::Size(_)));
        let sizes: Vec<_> = sizes.collect();
        let has_cases = sizes.iter().any(|(_, role)| **role == Role::Size(Size::Cases));
        let advice =
            if has_cases { "a bound on a sum over the cases, such as `sum(n) <= 2e5`" } else { "a bound" };
        let cause = format!(
            "the largest input would be over {}; the statement may have {advice} that is missing here",
            show_size(MOST_BYTES)
        );
        let places = sizes.iter().map(|(variable, _)| variable.place).collect();
        Failure::TooLarge(Fault { places, cause }.in_file(&self.path, &self.text))
    }
}

fn parameters_in(values: &Values, plan: &Plan) -> Vec<(String, String)> {
    let variables = plan.spec.variables.iter().zip(&values.columns).zip(&plan.roles);
    let parameters = variables.filter(|(_, role)| matches!(role, Role::Parameter | Role::Ceiling));
    let first = |((variable, column), _): ((&Variable, &Vec<i64>), _)| {
        Some((variable.name.clone(), write::decimal((*column.first()?).into(), variable.scale(), 0)))
    };
    parameters.filter_map(first).collect()
}

/// An input with no sizes has its numbers in their place.
fn sizes_in(values: &Values, plan: &Plan, shape: Shape) -> (Vec<(String, i64)>, Option<usize>) {
    let variables = &plan.spec.variables;
    let is_listed = |&id: &usize| {
        let is_stated = !matches!(variables[id].kind, Kind::Length { .. }) || plan.rules[id].lower.is_empty();
        let is_number = matches!(variables[id].kind, Kind::Integer);
        let counts = if plan.has_no_size() {
            is_number && (shape == Shape::GROWING || variables[id].blocks.is_empty())
        } else {
            matches!(plan.roles[id], Role::Size(_))
        };
        counts && is_stated && plan.rules[id].range.width() > 1 && !values.columns[id].is_empty()
    };
    let ids: Vec<_> = (0..variables.len()).filter(is_listed).collect();
    let rank = |id: usize| {
        let counts_cases = matches!(plan.roles[id], Role::Size(Size::Cases | Size::SharedCases { .. }));
        (!counts_cases, plan.rules[id].range.most, std::cmp::Reverse(id))
    };
    let main = (0..ids.len()).max_by_key(|&index| rank(ids[index]));
    let greatest =
        |id: usize| (variables[id].name.clone(), values.columns[id].iter().copied().max().unwrap_or(0));
    (ids.into_iter().map(greatest).collect(), main)
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (Self::TooLarge(error) | Self::Unmet(error)) = self;
        error.fmt(f)
    }
}

impl std::error::Error for Failure {}
