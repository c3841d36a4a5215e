//! Tests of every shape, for a problem that has a spec and whose tests have been shown to be weak.
//!
//! A mutant is a right program with one slip. A wrong idea is no such slip, and it fails on whatever its author did not
//! think of. So these tests are chosen for their variety, and no mutant is asked about them.

use std::collections::HashSet;
use std::sync::Mutex;

use anyhow::Result;

use super::originals::{Hardening, NewInput};
use super::proof::{self, Confirmed, Proven};
use crate::engine::data::Data;
use crate::exec::pool::Worker;
use crate::input::spec::generate::Order;
use crate::input::spec::generate::shape::Shape;
use crate::model::events::Activity;
use crate::model::{Recipe, Source};
use crate::sync::lock;
use crate::trials::Budget;
use crate::units::MIB;

/// These are the sizes of the inputs that are left to chance. A size of 0 stands for the full size.
const SIZES: [u64; 8] = [3, 20, 6, 100, 10, 1000, 40, 0];
const CHANCE_TESTS: usize = 32;
/// Inputs with an answer that another has are likely to be trivial, so this many are tried for a new answer.
const TRIES_FOR_NEW_ANSWER: u64 = 8;
/// All the inputs together take no more than this.
const MOST_BYTES: u64 = 32 * MIB;

struct Coverage<'a> {
    spec: &'a Source,
    hardening: &'a Hardening<'a>,
    budget: Budget<'a>,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    inputs: HashSet<String>,
    answers: HashSet<String>,
    bytes: u64,
}

/// Adds the tests to the spares, for as long as the budget lasts.
pub fn add(hardening: &Hardening, proven: &mut Proven, seed: u64, budget: Budget) -> Result<()> {
    let Some(spec) = hardening.spec else { return Ok(()) };
    let mut known = Known::default();
    for test in hardening.prepared.chosen_tests() {
        known.inputs.insert(hardening.prepared.case(test)?.input.hash()?);
    }
    for confirmed in proven.witnesses.iter().chain(&proven.spares) {
        known.inputs.insert(Data::from(confirmed.witness.input.bytes.clone()).hash()?);
    }
    let coverage = Coverage { spec, hardening, budget, known: Mutex::new(known) };

    let (orders, disagreements) = (orders(seed), Mutex::default());
    let wanted: Vec<_> = orders
        .iter()
        .flat_map(|&order| (0..hardening.groups.len()).map(move |group| (order, group)))
        .collect();
    let activity = |(order, _): &(Order, usize)| Activity::Generating { test: order.shape.name.into() };
    let tests = hardening.prepared.session().work_through(
        &wanted,
        hardening.events,
        activity,
        |worker, &(order, group)| {
            let Some(input) = coverage.input(worker, order, group)? else { return Ok(None) };
            let test = proof::as_test(hardening, worker, input, budget, &disagreements)?;
            Ok(test.map(|test| Confirmed { shape: Some(order.shape.name), ..test }))
        },
    );
    for test in tests {
        proven.spares.extend(test?);
    }
    for failure in std::mem::take(&mut *lock(&disagreements)) {
        if proven.disagreements.iter().all(|known| known.original != failure.original) {
            proven.disagreements.push(failure);
        }
    }
    proven.drop_unvouched(hardening.originals.len());
    Ok(())
}

/// The shapes take turns with the inputs by chance, so that a search that is cut short has some of each.
fn orders(seed: u64) -> Vec<Order> {
    let mut shapes = [Shape::SMALLEST].into_iter().chain(Shape::FULL_SIZE);
    let mut orders = Vec::new();
    for (index, size) in SIZES.into_iter().cycle().take(CHANCE_TESTS).enumerate() {
        let seed = seed.wrapping_add(index as u64 * TRIES_FOR_NEW_ANSWER);
        if index % 2 == 0 {
            orders.extend(shapes.next().map(|shape| Order { seed, size: None, shape }));
        }
        orders.push(Order { seed, size: Some(size).filter(|&size| size > 0), shape: Shape::MIXED });
    }
    orders
}

impl Coverage<'_> {
    /// There is no input if it would be none that is new, or if there is no time or room for it.
    fn input(&self, worker: &mut Worker, order: Order, group: usize) -> Result<Option<NewInput>> {
        let hardening = self.hardening;
        let is_small = order.shape == Shape::MIXED && order.size.is_some();
        let mut fallback = None;
        for offset in
            (0..if is_small { TRIES_FOR_NEW_ANSWER } else { 1 }).take_while(|_| !self.budget.is_spent())
        {
            let order = Order { seed: order.seed.wrapping_add(offset), ..order };
            let recipe = Recipe::new(self.spec.clone(), order.words());
            let Some(bytes) = hardening.groups[group].generate(worker, &recipe, &self.budget)? else {
                continue;
            };
            let input = NewInput { bytes, group };
            if lock(&self.known).inputs.contains(&Data::from(input.bytes.clone()).hash()?) {
                continue;
            }
            let answer = if is_small {
                hardening.answered(worker, &input)?.ok().and_then(|it| it.case.answer)
            } else {
                None
            };
            let is_new = answer
                .map(|answer| answer.hash())
                .transpose()?
                .is_none_or(|hash| lock(&self.known).answers.insert(hash));
            fallback = Some(input);
            if is_new {
                break;
            }
        }
        let Some(input) = fallback else { return Ok(None) };
        let (mut known, bytes) = (lock(&self.known), input.bytes.len() as u64);
        let is_taken =
            known.bytes + bytes <= MOST_BYTES && known.inputs.insert(Data::from(input.bytes.clone()).hash()?);
        known.bytes += if is_taken { bytes } else { 0 };
        Ok(is_taken.then_some(input))
    }
}
