//! Samples of a running program, as a launcher writes them to a file.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Asks for the threads of a run to be sampled while they are at work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sampling {
    /// The file must exist already.
    pub file: PathBuf,
    pub interval: Duration,
    pub with_stacks: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Record<'a> {
    #[serde(borrow)]
    Sample(Sample<'a>),
    /// The text of /proc/PID/maps, for the samples that follow.
    Mappings(&'a str),
    /// Why there are no samples.
    Refused(&'a str),
}

#[derive(Serialize, Deserialize)]
pub struct Sample<'a> {
    pub registers: Registers,
    /// The descriptor that it was writing to, in the kernel.
    pub writing_to: Option<u64>,
    /// This is the stack from the stack pointer up.
    #[serde(serialize_with = "as_bytes")]
    pub stack: &'a [u8],
}

/// The registers that unwinding needs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Registers {
    pub instruction: u64,
    pub stack: u64,
    pub frame: u64,
}

fn as_bytes<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

pub fn records(mut file: &[u8]) -> Vec<Record<'_>> {
    let mut records = Vec::new();
    while let Ok((record, rest)) = postcard::take_from_bytes(file) {
        records.push(record);
        file = rest;
    }
    records
}
