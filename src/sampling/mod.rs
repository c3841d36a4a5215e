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
/// A line recurses if it is this often among the innermost `MOST_CALLS` calls.
const LEAST_RECURSION: usize = 4;
const MOST_CALLS: usize = 64;
const FILE_LIMIT: u64 = 64 << 20;
const STDOUT: u64 = 1;
const STDERR: u64 = 2;

/// Each of a program's files as it knows it, and its real path.
type Sources = [(PathBuf, PathBuf)];
/// The user's line, if there is one, for each sample or for each of a sample's calls.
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

    /// The line that the stack of a compiled program has most often, in the last sample that shows a recursion.
    pub fn recursive_call(&self, sources: &Sources) -> Option<SourceLine> {
        let file = self.samples.head(FILE_LIMIT).ok()?;
        let stacks = native::call_stacks(&samples::records(&file), sources, MOST_CALLS);
        let ((path, number), _) = stacks.iter().rev().find_map(|calls| {
            by_count(calls).into_iter().next().filter(|&(_, count)| count >= LEAST_RECURSION)
        })?;
        Some(SourceLine::in_text(path, number, None, &files::read_text(path).ok()?))
    }

    pub fn profile(&self, sources: &Sources) -> Result<Sampled> {
        let file = self.samples.head(FILE_LIMIT)?;
        let records = samples::records(&file);
        let places = match self.method {
            Method::Native => {
                let stacks = native::call_stacks(&records, sources, 1);
                stacks.into_iter().map(|calls| calls.first().copied().flatten()).collect()
            }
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

/// Counts each line, and puts the most frequent first.
fn by_count<'a>(places: &Places<'a>) -> Vec<((&'a Path, usize), usize)> {
    let mut counts = HashMap::<_, usize>::new();
    for place in places.iter().flatten() {
        *counts.entry(*place).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(place, count)| (std::cmp::Reverse(count), place));
    counts
}

fn hottest(places: &Places) -> Vec<HotLine> {
    let mut lines = Vec::new();
    for ((path, number), count) in by_count(places).into_iter().take(SHOWN_LINES) {
        let share = count as f64 / places.len() as f64;
        if share >= LEAST_SHARE || lines.is_empty() {
            let source = files::read_text(path).unwrap_or_default();
            lines.push(HotLine { share, line: SourceLine::in_text(path, number, None, &source) });
        }
    }
    lines
}
