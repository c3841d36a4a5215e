//! Generated inputs by their SIZE, and what n is in them. All solutions of a problem share them.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde::Serialize;

use crate::compare::tokens;
use crate::engine::Prepared;
use crate::engine::data::Data;
use crate::engine::tools::generator;
use crate::exec::Spool;
use crate::exec::pool::Slot;
use crate::files::shown;
use crate::model::{Recipe, Source};
use crate::units::KIB;

/// Many generators only bound n by SIZE. Of several seeds, the largest input is taken.
const MOST_SEEDS: u64 = 16;
const SEEDS_TO_AGREE: u64 = 3;
const TIME_FOR_SEEDS: Duration = Duration::from_millis(150);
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
    file: Spool,
}

pub struct Inputs<'a> {
    prepared: &'a Prepared<'a>,
    generator: &'a Source,
    made: BTreeMap<u64, Input>,
    pub measure: Measure,
    pub largest_size: u64,
}

impl Input {
    pub fn n(&self, measure: Measure) -> u64 {
        match measure {
            Measure::FirstNumber => self.leading.first().copied().unwrap_or(0),
            Measure::Tokens => self.tokens,
            Measure::Bytes => self.file.size(),
            Measure::Size => self.size,
        }
    }

    pub fn data(&self) -> Result<Data> {
        self.file.path().map_or(Ok(Vec::new().into()), Data::raw)
    }
}

impl<'a> Inputs<'a> {
    pub fn new(
        prepared: &'a Prepared,
        slot: &mut Slot,
        generator: &'a Source,
        largest_size: u64,
    ) -> Result<Self> {
        let mut inputs =
            Self { prepared, generator, made: BTreeMap::new(), measure: Measure::Size, largest_size };
        let sizes = [1, largest_size.isqrt(), largest_size];
        for size in sizes {
            inputs.at(slot, size)?;
        }

        let [small, middle, large] = sizes.map(|size| &inputs.made[&size]);
        if small.data()?.hash()? == large.data()?.hash()? {
            bail!(
                "{} prints the same for SIZE 1 and {largest_size}; its second argument must make the input larger",
                shown(&generator.path)
            );
        }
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

    pub fn at(&mut self, slot: &mut Slot, size: u64) -> Result<&Input> {
        if !self.made.contains_key(&size) {
            let input = self.largest_of_seeds(slot, size)?;
            self.made.insert(size, input);
        }
        Ok(&self.made[&size])
    }

    fn largest_of_seeds(&self, slot: &mut Slot, size: u64) -> Result<Input> {
        let mut largest = self.generate(slot, 1, size)?;
        let started = Instant::now();
        let mut have_agreed = true;
        for seed in 2..=MOST_SEEDS {
            let is_costly = started.elapsed() > TIME_FOR_SEEDS || largest.file.size() > 4096 * KIB;
            if is_costly || (have_agreed && seed > SEEDS_TO_AGREE) {
                break;
            }
            let other = self.generate(slot, seed, size)?;
            let order = (&other.leading, other.tokens).cmp(&(&largest.leading, largest.tokens));
            have_agreed &= order.is_eq();
            if order.is_gt() {
                largest = other;
            }
        }
        Ok(largest)
    }

    fn generate(&self, slot: &mut Slot, seed: u64, size: u64) -> Result<Input> {
        let args = vec![seed.to_string(), size.to_string()];
        let recipe = Recipe::new(self.generator.clone(), args);
        let into = Spool::create(slot.new_path("in"))?;
        let file = generator::run(self.prepared, slot, &recipe, into)?;

        let head = file.head(KIB)?;
        let first_line = head.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
        let number = |token| std::str::from_utf8(token).ok()?.parse().ok();
        let leading = tokens(first_line).map_while(number).take(LEADING_NUMBERS).collect();
        Ok(Input { size, seed, leading, tokens: token_count(&file)?, file })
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
