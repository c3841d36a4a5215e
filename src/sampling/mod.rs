//! Turns the samples of a run into the user's own lines that they fall on.
//!
//! `native` reads a compiled program's debug information, with `unwind` for its stacks. `python` reads tracebacks.

mod native;
mod python;
mod unwind;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use crate::exec::samples::{self, Record, Sampling};
use crate::exec::{RunSpec, Spool};
use crate::files;
use crate::model::SourceLine;
use crate::model::profile::{HotLine, Profile, Unprofiled};

/// With this many samples, a line's share is known to within some five percentage points.
const WANTED_SAMPLES: u32 = 400;
const SHORTEST_INTERVAL: Duration = Duration::from_micros(200);
const LEAST_SAMPLES: usize = 20;
const SHOWN_LINES: usize = 5;
const LEAST_SHARE: f64 = 0.04;
const FILE_LIMIT: u64 = 64 << 20;
const STDOUT: u64 = 1;
const STDERR: u64 = 2;

/// Each of a program's files as it knows it, and its real path.
type Sources = [(PathBuf, PathBuf)];
/// For each sample, the innermost of the user's lines among its calls.
type Places<'a> = Vec<Option<(&'a Path, usize)>>;

/// A profile, or the reason why a run gave none.
pub type Sampled = Result<Profile, Unprofiled>;

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// The program's stacks are unwound, and its debug information gives the lines.
    Native,
    /// The interpreter writes its own tracebacks.
    Python,
}

/// The files that one run's samples go to.
pub struct Recording {
    pub method: Method,
    /// How long the run is likely to be.
    pub length: Duration,
    pub samples: Spool,
    pub tracebacks: Spool,
}

impl Recording {
    /// Makes a run write to these files. `source` is the program's main file.
    pub fn attach(&self, spec: &mut RunSpec, source: &Path) {
        let interval = (self.length / WANTED_SAMPLES).max(SHORTEST_INTERVAL);
        let file = self.samples.path().unwrap_or(Path::new("")).into();
        spec.sampling = Some(Sampling { file, interval, with_stacks: self.method == Method::Native });
        if self.method == Method::Python
            && let Some(tracebacks) = self.tracebacks.path()
        {
            python::attach(spec, source, tracebacks, interval);
        }
    }

    pub fn profile(&self, sources: &Sources) -> Result<Sampled> {
        let file = self.samples.head(FILE_LIMIT)?;
        let records = samples::records(&file);
        let places = match self.method {
            Method::Native => native::places(&records, sources),
            Method::Python => {
                python::places(&String::from_utf8_lossy(&self.tracebacks.head(FILE_LIMIT)?), sources)
            }
        };

        let mut writes = Vec::new();
        for record in &records {
            match record {
                Record::Sample(sample) => writes.push(sample.writing_to),
                Record::Refused(reason) if places.is_empty() => {
                    return Ok(Err(Unprofiled::Impossible(reason.to_string())));
                }
                _ => {}
            }
        }
        if places.len() < LEAST_SAMPLES {
            return Ok(Err(Unprofiled::TooShort));
        }

        let share_of = |stream| {
            writes.iter().filter(|&&to| to == Some(stream)).count() as f64 / writes.len().max(1) as f64
        };
        Ok(Ok(Profile {
            samples: places.len(),
            lines: hottest(&places),
            stdout_share: share_of(STDOUT),
            stderr_share: share_of(STDERR),
        }))
    }
}

fn hottest(places: &Places) -> Vec<HotLine> {
    let mut counts = HashMap::<_, usize>::new();
    for place in places.iter().flatten() {
        *counts.entry(*place).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(place, count)| (std::cmp::Reverse(count), place));

    let mut lines = Vec::new();
    for ((path, number), count) in counts.into_iter().take(SHOWN_LINES) {
        let share = count as f64 / places.len() as f64;
        if share >= LEAST_SHARE || lines.is_empty() {
            let source = files::read_text(path).unwrap_or_default();
            lines.push(HotLine { share, line: SourceLine::in_text(path, number, &source) });
        }
    }
    lines
}
