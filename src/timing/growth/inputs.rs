//! Generated inputs by their SIZE, and what n is in them. All solutions of a problem share them.
//!
//! Only those that were used last stay on disk. Any other is made again from its seed when it is needed.

use std::collections::{BTreeMap, VecDeque};
use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::encoding;
use crate::engine::data::Data;
use crate::engine::tools::spec;
use crate::exec::Spool;
use crate::exec::pool::Worker;
use crate::files::shown;
use crate::input::size::{Dimensions, Measure};
use crate::input::spec::Spec;
use crate::input::spec::generate::Order;
use crate::input::spec::generate::shape::Shape;
use crate::model::Source;
use crate::model::policies::TestBytes;
use crate::trials::{Budget, Trials, seeded, stored};
use crate::units::MIB;

/// With no spec and no MAX, a generator is taken as far as `stress` takes it.
const USUAL_SIZE: u64 = 100;
/// Many generators only bound n by SIZE, so the largest input of up to this many seeds is taken.
const MOST_SEEDS: u64 = 16;
/// If this many seeds give inputs of one size, no more are tried.
const SEEDS_TO_AGREE: u64 = 3;
/// Trying seeds at one SIZE may take this share of a solution's time.
const SEEDS_SHARE: f64 = 1.0 / 64.0;

pub struct Input {
    seed: u64,
    dimensions: Dimensions,
}

pub struct Inputs<'a> {
    pub trials: &'a Trials<'a>,
    generator: &'a Source,
    /// The generator, if it is a spec, and what that calls n.
    pub spec: Option<Arc<Spec>>,
    pub variable: Option<String>,
    made: BTreeMap<u64, Input>,
    /// The files that are kept, each with its SIZE. The one that was used last comes last.
    files: VecDeque<(u64, Spool)>,
    room_for_files: u64,
    time_for_seeds: Duration,
    /// How long the generator has run since this was last reset.
    pub making_time: Duration,
    pub measure: Measure,
    pub largest_size: u64,
}

impl<'a> Inputs<'a> {
    pub fn new(
        trials: &'a Trials,
        worker: &mut Worker,
        generator: &'a Source,
        largest_size: Option<u64>,
        budget: &Budget,
    ) -> Result<Self> {
        let spec = generator.is_spec().then(|| trials.prepared.spec_in(generator)).transpose()?;
        let mut variable = None;
        let mut largest_size = largest_size.unwrap_or(if spec.is_some() { u64::MAX } else { USUAL_SIZE });
        if let Some(spec) = &spec {
            stored::require_sound_spec(trials.prepared)?;
            let order = Order { seed: 1, size: Some(largest_size), shape: Shape::GROWING };
            let largest = spec::generate(trials.prepared, &mut worker.tools, spec, order, &trials.like)?;
            let Some((name, most @ 2..)) = largest.main_size.map(|index| largest.sizes[index].clone()) else {
                bail!(
                    "all the inputs of {} have one size, so nothing can grow; `judge run --full-size` times them",
                    shown(&spec.path)
                );
            };
            if largest.is_reduced {
                bail!(
                    "no input of the largest size was found that meets {}; name a --generator",
                    shown(&spec.path)
                );
            }
            (variable, largest_size) = (Some(name), most as u64);
        }
        let mut inputs = Self {
            trials,
            generator,
            spec,
            variable,
            made: BTreeMap::new(),
            files: VecDeque::new(),
            room_for_files: budget.bytes,
            time_for_seeds: budget.left().mul_f64(SEEDS_SHARE),
            making_time: Duration::ZERO,
            measure: Measure::Size,
            largest_size,
        };
        let sizes = [1, largest_size.isqrt(), largest_size];
        for size in sizes {
            inputs.at(worker, size)?;
        }

        if inputs.spec.is_some() {
            return Ok(inputs);
        }

        let is_as_long = inputs.made[&1].dimensions.bytes == inputs.made[&largest_size].dimensions.bytes;
        if is_as_long && inputs.data(worker, 1)?.hash()? == inputs.data(worker, largest_size)?.hash()? {
            bail!(
                "{} prints the same for SIZE 1 and {largest_size}; its second argument must make the input larger",
                shown(&generator.path)
            );
        }
        inputs.measure = Measure::growing_in(sizes.map(|size| &inputs.made[&size].dimensions));
        Ok(inputs)
    }

    /// The call that makes the input of this SIZE.
    pub fn origin(&mut self, worker: &mut Worker, size: u64) -> Result<String> {
        let seed = self.at(worker, size)?.seed;
        Ok(match self.spec {
            Some(_) => format!("judge spec --example {size} --shape {}", Shape::GROWING.name),
            None => format!("generator {seed} {size}"),
        })
    }

    pub fn largest_n(&self) -> u64 {
        self.made[&self.largest_size].dimensions.n(self.measure)
    }

    /// Whether the input of this SIZE can be had without running the generator.
    pub fn is_at_hand(&self, size: u64) -> bool {
        self.files.iter().any(|(kept, _)| *kept == size)
    }

    pub fn at(&mut self, worker: &mut Worker, size: u64) -> Result<&Input> {
        if !self.made.contains_key(&size) {
            let (input, file) = self.largest_of_seeds(worker, size)?;
            self.made.insert(size, input);
            self.keep(size, file);
        }
        Ok(&self.made[&size])
    }

    pub fn n_at(&mut self, worker: &mut Worker, size: u64) -> Result<u64> {
        let measure = self.measure;
        Ok(self.at(worker, size)?.dimensions.n(measure))
    }

    /// The input as solutions get it. It stays valid until another is asked for.
    pub fn data(&mut self, worker: &mut Worker, size: u64) -> Result<Data> {
        let seed = self.at(worker, size)?.seed;
        let position = self.files.iter().position(|(kept, _)| *kept == size);
        let file = match position.and_then(|position| self.files.remove(position)) {
            Some((_, file)) => file,
            None => self.generate(worker, seed, size)?.1,
        };
        let data = file.path().map_or(Ok(Vec::new().into()), Data::raw);
        self.keep(size, file);
        data
    }

    fn keep(&mut self, size: u64, file: Spool) {
        self.files.push_back((size, file));
        while self.files.len() > 1
            && self.files.iter().map(|(_, file)| file.size()).sum::<u64>() > self.room_for_files
        {
            self.files.pop_front();
        }
    }

    fn largest_of_seeds(&mut self, worker: &mut Worker, size: u64) -> Result<(Input, Spool)> {
        let (mut largest, mut file) = self.generate(worker, 1, size)?;
        let started = Instant::now();
        let mut have_agreed = true;
        for seed in 2..=MOST_SEEDS {
            let is_costly = started.elapsed() > self.time_for_seeds || largest.dimensions.bytes > 4 * MIB;
            if is_costly || self.spec.is_some() || (have_agreed && seed > SEEDS_TO_AGREE) {
                break;
            }
            let (other, other_file) = self.generate(worker, seed, size)?;
            let (new, old) = (&other.dimensions, &largest.dimensions);
            let order = (&new.leading_numbers, new.tokens).cmp(&(&old.leading_numbers, old.tokens));
            have_agreed &= order.is_eq();
            if order.is_gt() {
                (largest, file) = (other, other_file);
            }
        }
        Ok((largest, file))
    }

    fn generate(&mut self, worker: &mut Worker, seed: u64, size: u64) -> Result<(Input, Spool)> {
        let started = Instant::now();
        let mut n = size;
        let mut file = if let Some(spec) = &self.spec {
            let (order, Trials { prepared, like }) =
                (Order { seed, size: Some(size), shape: Shape::GROWING }, self.trials);
            let generated = spec::generate(prepared, &mut worker.tools, spec, order, like)?;
            let value = generated.sizes.iter().find(|(name, _)| Some(name) == self.variable.as_ref());
            n = value.map_or(0, |(_, value)| (*value).max(0) as u64);
            let file = Spool::create(worker.tools.new_path("in"))?;
            file.file().write_all(&generated.input)?;
            file
        } else {
            self.trials.generate_file(worker, &seeded(self.generator, seed, size))?
        };
        // The session's cleaner would keep its copy to the end.
        if self.trials.prepared.problem().policies.test_bytes == TestBytes::Cleaned
            && !encoding::is_clean(file.rewound()?)?
        {
            let clean = Spool::create(worker.tools.new_path("in"))?;
            encoding::copy_clean(file.rewound()?, clean.file())?;
            file = clean;
        }

        let input = Input { seed, dimensions: Dimensions::of(file.rewound()?, n)? };
        self.making_time += started.elapsed();
        Ok((input, file))
    }
}
