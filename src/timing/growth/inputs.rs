//! Generated inputs by their SIZE, and what n is in them. All solutions of a problem share them.
//!
//! Only those that were used last stay on disk. Any other is made again from its seed when it is needed.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde::Serialize;

use crate::compare::tokens;
use crate::encoding;
use crate::engine::Prepared;
use crate::engine::data::Data;
use crate::engine::tools::generator;
use crate::exec::Spool;
use crate::exec::pool::Slot;
use crate::files::shown;
use crate::model::policies::TestBytes;
use crate::model::{Recipe, Source};
use crate::units::{KIB, MIB};

/// Many generators only bound n by SIZE. Of several seeds, the largest input is taken.
const MOST_SEEDS: u64 = 16;
const SEEDS_TO_AGREE: u64 = 3;
/// One part in so many of a solution's time may go into trying seeds at one SIZE.
const SEEDS_SHARE: u32 = 64;
/// The inputs on disk take no more than this, or than `cache_limit`, unless one alone does.
const KEPT_BYTES: u64 = 256 * MIB;
/// Of the first line, which may go on with data.
const LEADING_NUMBERS: usize = 3;

/// What n is. The first of these that grows with SIZE is taken.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    FirstNumber,
    Tokens,
    Bytes,
    Size,
}

pub struct Input {
    pub size: u64,
    pub seed: u64,
    leading: Vec<u64>,
    tokens: u64,
    bytes: u64,
}

pub struct Inputs<'a> {
    prepared: &'a Prepared<'a>,
    generator: &'a Source,
    made: BTreeMap<u64, Input>,
    /// The files that are kept, each with its SIZE. The one that was used last comes last.
    files: VecDeque<(u64, Spool)>,
    time_for_seeds: Duration,
    /// How long the generator has run since this was last reset.
    pub making_time: Duration,
    pub measure: Measure,
    pub largest_size: u64,
}

impl Input {
    pub fn n(&self, measure: Measure) -> u64 {
        match measure {
            Measure::FirstNumber => self.leading.first().copied().unwrap_or(0),
            Measure::Tokens => self.tokens,
            Measure::Bytes => self.bytes,
            Measure::Size => self.size,
        }
    }
}

impl<'a> Inputs<'a> {
    pub fn new(
        prepared: &'a Prepared,
        slot: &mut Slot,
        generator: &'a Source,
        largest_size: u64,
        budget: Duration,
    ) -> Result<Self> {
        let mut inputs = Self {
            prepared,
            generator,
            made: BTreeMap::new(),
            files: VecDeque::new(),
            time_for_seeds: budget / SEEDS_SHARE,
            making_time: Duration::ZERO,
            measure: Measure::Size,
            largest_size,
        };
        let sizes = [1, largest_size.isqrt(), largest_size];
        for size in sizes {
            inputs.at(slot, size)?;
        }

        let is_as_long = inputs.made[&1].bytes == inputs.made[&largest_size].bytes;
        if is_as_long && inputs.data(slot, 1)?.hash()? == inputs.data(slot, largest_size)?.hash()? {
            bail!(
                "{} prints the same for SIZE 1 and {largest_size}; its second argument must make the input larger",
                shown(&generator.path)
            );
        }
        let [small, middle, large] = sizes.map(|size| &inputs.made[&size]);
        let grows = |measure: &Measure| {
            let [small, middle, large] = [small, middle, large].map(|input| input.n(*measure));
            // A number gains digits as it grows, which is not what its bytes are to measure.
            let factor = if *measure == Measure::Bytes { 20 } else { 2 };
            small <= middle && middle <= large && large >= small.max(1).saturating_mul(factor)
        };
        let measures = [Measure::FirstNumber, Measure::Tokens, Measure::Bytes];
        inputs.measure = measures.into_iter().find(grows).unwrap_or(Measure::Size);
        Ok(inputs)
    }

    pub fn largest_n(&self) -> u64 {
        self.made[&self.largest_size].n(self.measure)
    }

    /// Whether the input of this SIZE can be had without running the generator.
    pub fn is_at_hand(&self, size: u64) -> bool {
        self.files.iter().any(|(kept, _)| *kept == size)
    }

    pub fn at(&mut self, slot: &mut Slot, size: u64) -> Result<&Input> {
        if !self.made.contains_key(&size) {
            let (input, file) = self.largest_of_seeds(slot, size)?;
            self.made.insert(size, input);
            self.keep(size, file);
        }
        Ok(&self.made[&size])
    }

    /// The input as solutions get it. It stays valid until another is asked for.
    pub fn data(&mut self, slot: &mut Slot, size: u64) -> Result<Data> {
        let seed = self.at(slot, size)?.seed;
        let position = self.files.iter().position(|(kept, _)| *kept == size);
        let file = match position.and_then(|position| self.files.remove(position)) {
            Some((_, file)) => file,
            None => self.generate(slot, seed, size)?.1,
        };
        let data = file.path().map_or(Ok(Vec::new().into()), Data::raw);
        self.keep(size, file);
        data
    }

    fn keep(&mut self, size: u64, file: Spool) {
        let room = KEPT_BYTES.min(self.prepared.session().settings().cache_limit);
        self.files.push_back((size, file));
        while self.files.len() > 1 && self.files.iter().map(|(_, file)| file.size()).sum::<u64>() > room {
            self.files.pop_front();
        }
    }

    fn largest_of_seeds(&mut self, slot: &mut Slot, size: u64) -> Result<(Input, Spool)> {
        let (mut largest, mut file) = self.generate(slot, 1, size)?;
        let started = Instant::now();
        let mut have_agreed = true;
        for seed in 2..=MOST_SEEDS {
            let is_costly = started.elapsed() > self.time_for_seeds || largest.bytes > 4 * MIB;
            if is_costly || (have_agreed && seed > SEEDS_TO_AGREE) {
                break;
            }
            let (other, other_file) = self.generate(slot, seed, size)?;
            let order = (&other.leading, other.tokens).cmp(&(&largest.leading, largest.tokens));
            have_agreed &= order.is_eq();
            if order.is_gt() {
                (largest, file) = (other, other_file);
            }
        }
        Ok((largest, file))
    }

    fn generate(&mut self, slot: &mut Slot, seed: u64, size: u64) -> Result<(Input, Spool)> {
        let started = Instant::now();
        let args = vec![seed.to_string(), size.to_string()];
        let recipe = Recipe::new(self.generator.clone(), args);
        let into = Spool::create(slot.new_path("in"))?;
        let mut file = generator::run(self.prepared, slot, &recipe, into)?;
        // The session's cleaner would keep its copy to the end.
        if self.prepared.problem().policies.test_bytes == TestBytes::Cleaned
            && !encoding::is_clean(file.rewound()?)?
        {
            let clean = Spool::create(slot.new_path("in"))?;
            encoding::copy_clean(file.rewound()?, clean.file())?;
            file = clean;
        }

        let head = file.head(KIB)?;
        let first_line = head.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
        let number = |token| std::str::from_utf8(token).ok()?.parse().ok();
        let leading = tokens(first_line).map_while(number).take(LEADING_NUMBERS).collect();
        let input = Input { size, seed, leading, tokens: token_count(&file)?, bytes: file.size() };
        self.making_time += started.elapsed();
        Ok((input, file))
    }
}

fn token_count(file: &Spool) -> Result<u64> {
    let mut reader = BufReader::with_capacity(1 << 16, file.rewound()?);
    let (mut count, mut was_blank) = (0, true);
    while let chunk @ [_, ..] = reader.fill_buf()? {
        for byte in chunk {
            count += u64::from(was_blank && !byte.is_ascii_whitespace());
            was_blank = byte.is_ascii_whitespace();
        }
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(count)
}
