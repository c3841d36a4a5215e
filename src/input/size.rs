//! How large an input is, and which of its measures is the n that a running time depends on.

use std::io::{self, BufRead, BufReader, Read};

use serde::Serialize;

use crate::compare::tokens;

/// The first line may go on with data, so only this many of its numbers are taken for sizes.
const LEADING_NUMBERS: usize = 3;

/// What n is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    FirstNumber,
    Tokens,
    Bytes,
    /// The SIZE that the generator was given.
    Size,
}

#[derive(Default)]
pub struct Dimensions {
    pub leading_numbers: Vec<u64>,
    pub tokens: u64,
    pub bytes: u64,
    pub size: u64,
}

impl Dimensions {
    /// Reads through an input that a generator made for `size`, in constant memory.
    pub fn of(input: impl Read, size: u64) -> io::Result<Self> {
        let mut reader = BufReader::with_capacity(1 << 16, input);
        let head = reader.fill_buf()?.trim_ascii_start();
        let first_line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let number = |token| std::str::from_utf8(token).ok()?.parse().ok();
        let leading_numbers = tokens(first_line).map_while(number).take(LEADING_NUMBERS).collect();

        let (mut dimensions, mut was_blank) = (Self { leading_numbers, size, ..Self::default() }, true);
        while let chunk @ [_, ..] = reader.fill_buf()? {
            for byte in chunk {
                dimensions.tokens += u64::from(was_blank && !byte.is_ascii_whitespace());
                was_blank = byte.is_ascii_whitespace();
            }
            let length = chunk.len();
            dimensions.bytes += length as u64;
            reader.consume(length);
        }
        Ok(dimensions)
    }

    pub fn n(&self, measure: Measure) -> u64 {
        match measure {
            Measure::FirstNumber => self.leading_numbers.first().copied().unwrap_or(0),
            Measure::Tokens => self.tokens,
            Measure::Bytes => self.bytes,
            Measure::Size => self.size,
        }
    }
}

impl Measure {
    /// The first measure that grows from a small input over a middling one to a large one.
    pub fn growing_in(inputs: [&Dimensions; 3]) -> Self {
        let grows = |&measure: &Self| {
            let [small, middle, large] = inputs.map(|input| input.n(measure));
            // A single number gains digits as it grows, and that is not to count as growth in bytes.
            let factor = if measure == Self::Bytes { 20 } else { 2 };
            small <= middle && middle <= large && large >= small.max(1).saturating_mul(factor)
        };
        [Self::FirstNumber, Self::Tokens, Self::Bytes].into_iter().find(grows).unwrap_or(Self::Size)
    }
}
