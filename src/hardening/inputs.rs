//! New valid inputs: from the problem's spec and generators, and from edits of its tests and of earlier finds.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use anyhow::Result;
use fastrand::Rng;

use super::originals::{Hardening, NewInput};
use crate::cancel::Cancelled;
use crate::config::language::{LanguageKind, is_header};
use crate::exec::pool::Worker;
use crate::input::Tokenized;
use crate::input::edits::{Editor, Step};
use crate::input::spec::generate::Order;
use crate::input::spec::generate::shape::Shape;
use crate::model::{Recipe, Source};
use crate::mutate;
use crate::sync::lock;
use crate::trials::{Budget, seeded};
use crate::{files, walk};

/// Only small inputs are edited, and the smallest tests if none is small.
const SMALL_BYTES: usize = 2000;
const MOST_SEEDS: usize = 40;
const MOST_PARENTS: usize = 400;
/// However seldom its steps have given valid inputs, an edit is tried this often.
const LEAST_CHANCE: f64 = 0.01;

pub struct Inputs<'a> {
    hardening: &'a Hardening<'a>,
    budget: Budget<'a>,
    /// The problem's tests.
    seeds: Vec<Tokenized>,
    /// The numbers that its spec and its validators mention.
    bounds: Vec<i128>,
    /// The recipes of its generated tests, whose numbers are varied.
    recipes: Vec<&'a Recipe>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    seen: HashSet<blake3::Hash>,
    /// Earlier finds, which are edited further.
    parents: Vec<Tokenized>,
    steps: HashMap<Step, Record>,
    all_edits: Record,
}

/// How often an edit has given a valid input.
#[derive(Default)]
struct Record {
    taken: u32,
    valid: u32,
}

impl Record {
    fn add(&mut self, is_valid: bool) {
        self.taken += 1;
        self.valid += u32::from(is_valid);
    }

    /// `prior` counts as one more try.
    fn rate(&self, prior: f64) -> f64 {
        (f64::from(self.valid) + prior) / f64::from(self.taken + 1)
    }
}

impl<'a> Inputs<'a> {
    pub fn new(hardening: &'a Hardening<'a>, budget: Budget<'a>) -> Result<Self> {
        let problem = hardening.prepared.problem();
        let mut tests: Vec<_> = hardening.prepared.tests().iter().map(|&test| &problem.tests[test]).collect();
        let recipes = tests.iter().filter_map(|test| test.recipe.as_ref()).collect();
        tests.sort_by_cached_key(|test| test.input.as_deref().map(walk::size));

        let (mut seeds, mut state) = (Vec::new(), State::default());
        for test in tests.into_iter().take(MOST_SEEDS) {
            let input = hardening.prepared.case(test)?.input.head(budget.bytes)?;
            state.seen.insert(blake3::hash(&input));
            if input.len() <= SMALL_BYTES || seeds.is_empty() {
                seeds.push(Tokenized::parse(&String::from_utf8_lossy(&input)));
            }
        }
        let mut bounds: Vec<_> =
            problem.authoring.validators.iter().flat_map(|it| constants(&it.source)).collect();
        bounds.extend(
            hardening
                .prepared
                .spec()?
                .iter()
                .flat_map(|spec| spec.constants())
                .filter(|it| (3..1 << 64).contains(it)),
        );
        bounds.sort_unstable();
        bounds.dedup();
        Ok(Self { hardening, budget, seeds, bounds, recipes, state: Mutex::new(state) })
    }

    /// A try may give no input that is new and valid. `number` counts the tries.
    pub fn next(
        &self,
        worker: &mut Worker,
        random: &mut Rng,
        number: u64,
        may_be_large: bool,
    ) -> Result<Option<NewInput>> {
        let authoring = &self.hardening.prepared.problem().authoring;
        let mut steps = Vec::new();
        let input = match (&authoring.generator, self.hardening.spec) {
            (own, Some(spec)) if number % 3 == 2 || (own.is_none() && number.is_multiple_of(3)) => {
                let trials = &self.hardening.groups[random.usize(..self.hardening.groups.len())];
                let recipe = Recipe::new(spec.clone(), order(random, number, may_be_large).words());
                trials.generate(worker, &recipe, &self.budget)?
            }
            (Some(source), _) if !self.hardening.can_validate || number.is_multiple_of(3) => {
                // The first are small, so that witnesses are.
                let most = if may_be_large && random.u8(..4) == 0 { 100 } else { 2 + (number / 8).min(18) };
                let recipe = seeded(source, random.u64(..1_000_000_000), random.u64(1..=most));
                self.hardening.trials().generate(worker, &recipe, &self.budget)?
            }
            _ if may_be_large
                && number % 8 == 1
                && (!self.recipes.is_empty() || !authoring.generators.is_empty()) =>
            {
                self.of_other_generator(worker, random)?
            }
            _ => self.edited(random, may_be_large, &mut steps),
        };
        let Some(input) = input.filter(|input| input.len() as u64 <= self.budget.bytes) else {
            return Ok(None);
        };
        if !lock(&self.state).seen.insert(blake3::hash(&input)) {
            return Ok(None);
        }

        let input = self.hardening.placed(worker, input)?;
        let is_valid = input.is_some();
        let mut state = lock(&self.state);
        if !steps.is_empty() {
            state.all_edits.add(is_valid);
        }
        for step in steps {
            state.steps.entry(step).or_default().add(is_valid);
        }
        if let Some(NewInput { bytes, .. }) = input.as_ref().filter(|input| input.bytes.len() <= SMALL_BYTES)
        {
            if state.parents.len() == MOST_PARENTS {
                state.parents.swap_remove(random.usize(..MOST_PARENTS));
            }
            state.parents.push(Tokenized::parse(&String::from_utf8_lossy(bytes)));
        }
        Ok(input)
    }

    /// Varies a call of one of the problem's other generators. What its arguments mean is not known, so it may fail.
    fn of_other_generator(&self, worker: &mut Worker, random: &mut Rng) -> Result<Option<Vec<u8>>> {
        let others = &self.hardening.prepared.problem().authoring.generators;
        let choice = random.usize(..self.recipes.len() + others.len());
        let mut recipe = match self.recipes.get(choice) {
            Some(&recipe) => recipe.clone(),
            None => seeded(&others[choice - self.recipes.len()], 1_000_000, 100),
        };
        for word in &mut recipe.args {
            if let Ok(number @ 1..) = word.parse::<u64>()
                && random.bool()
            {
                *word = ((number as f64).powf(random.f64()).round() as u64).to_string();
            }
        }
        match self.hardening.trials().generate(worker, &recipe, &self.budget) {
            Err(error) if error.is::<Cancelled>() => Err(error),
            made => Ok(made.ok().flatten()),
        }
    }

    fn edited(&self, random: &mut Rng, may_be_large: bool, steps: &mut Vec<Step>) -> Option<Vec<u8>> {
        let state = lock(&self.state);
        let from = if state.parents.is_empty() || random.u8(..5) == 0 { &self.seeds } else { &state.parents };
        // A larger input shows more at one run.
        let some = (0..2).filter_map(|_| from.get(random.usize(..from.len().max(1))));
        let input = some.max_by_key(|input| input.lines.iter().flatten().count())?.clone();
        drop(state);

        let mut editor = Editor::new(input, &self.bounds, may_be_large, random);
        editor.edit();
        let edited = editor.input;
        *steps = editor.steps;

        // An edit costs far less than asking the validator, so most unlikely ones are dropped unasked.
        let state = lock(&self.state);
        let usual = state.all_edits.rate(0.5);
        let records = steps.iter().filter_map(|step| state.steps.get(step));
        let chance: f64 = records.map(|record| (record.rate(usual) / usual).min(1.0)).product();
        drop(state);
        (random.f64() < chance.max(LEAST_CHANCE)).then(|| edited.text().into_bytes())
    }
}

/// The first are small, so that witnesses are.
fn order(random: &mut Rng, number: u64, may_be_large: bool) -> Order {
    let seed = random.u64(..);
    match random.usize(..if may_be_large { 8 } else { 5 }) {
        5 => Order { seed, size: None, shape: Shape::FULL_SIZE[random.usize(..Shape::FULL_SIZE.len())] },
        6 | 7 => Order { seed, size: Some(1 << random.u32(5..12)), shape: Shape::MIXED },
        _ => Order { seed, size: Some(random.u64(1..=2 + (number / 8).min(18))), shape: Shape::MIXED },
    }
}

/// Lists the numbers in a validator's source. A language that is not built in is read as C.
fn constants(validator: &Source) -> Vec<i128> {
    let paths = if validator.path.is_dir() {
        walk::files_below(&validator.path).unwrap_or_default()
    } else {
        vec![validator.path.clone()]
    };
    let mut found = Vec::new();
    for path in paths.iter().filter(|path| !is_header(path)) {
        let language = match LanguageKind::of_file(path) {
            LanguageKind::Other => LanguageKind::Cpp,
            known => known,
        };
        let numbers = mutate::constants(&files::read_text(path).unwrap_or_default(), language);
        // 42 and 43 are its exit codes.
        found.extend(
            numbers
                .into_iter()
                .filter(|number| (3..1 << 100).contains(number) && !(42..=43).contains(number)),
        );
    }
    found.into_iter().map(|number| number as i128).collect()
}
