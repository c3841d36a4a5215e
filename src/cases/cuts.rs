//! Where an input's cases end: by a guess at their shape, or else by what the solution reads.

use std::collections::HashMap;

use super::outputs::{has_same_tokens, start_of_tail, token_count};
use super::reruns::{Rerun, Reruns};
use crate::input::cases::Counted;

/// This many spaces are more than any reader's buffer holds. So a solution reads to their end only if it wants more
/// input than comes before them.
const PADDING: usize = 256 * 1024;
/// How many lines a solution may need without showing it, if it reads its whole input first.
const UNSEEN_LINES: usize = 3;

pub enum Cuts {
    /// By a spec or a guess, this says for each number of cases how many lines they have.
    Known(Vec<usize>),
    /// This says the same, as far as it has been asked for.
    Measured(HashMap<usize, usize>),
}

/// The test that cuts are checked against.
#[derive(Clone, Copy)]
pub struct WholeTest<'a> {
    pub input: &'a Counted<'a>,
    pub answer: &'a [u8],
    /// The solution's run on all of it.
    pub whole: &'a Rerun,
}

impl Cuts {
    /// An input of the first `count` cases. Without a guess, only the count is lowered.
    pub fn first_cases(&self, input: &Counted, count: usize) -> Vec<u8> {
        match self {
            Self::Known(ends) => input.up_to(count, ends[count]),
            Self::Measured(_) => input.with_count(count),
        }
    }

    /// How many lines the first `count` cases have.
    pub fn end_of(&mut self, reruns: &mut Reruns, test: WholeTest, count: usize) -> Option<usize> {
        let known = match self {
            Self::Known(ends) => return Some(ends[count]),
            Self::Measured(_) if count == 0 => return Some(0),
            Self::Measured(_) if count == test.input.count => return Some(test.input.lines.len()),
            Self::Measured(known) => known,
        };
        if let Some(&end) = known.get(&count) {
            return Some(end);
        }
        let earliest = known.iter().filter(|(other, _)| **other < count).map(|(_, end)| end + 1).max();
        let end = test.measure(reruns, count, earliest.unwrap_or(count))?;
        known.insert(count, end);
        Some(end)
    }
}

impl WholeTest<'_> {
    /// Whether the solution takes its input bit by bit, so that it shows where it stops.
    fn reads_as_needed(&self, reruns: &mut Reruns, count: usize) -> Option<bool> {
        let rerun = reruns.on(padded(self.input.with_count(count)))?;
        Some(rerun.has_ended_well && !rerun.has_read_all)
    }

    /// Whether the solution does the first `count` cases with no more than `end` lines.
    pub fn suffices(&self, reruns: &mut Reruns, count: usize, end: usize) -> Option<bool> {
        let with_all = reruns.on(self.input.with_count(count))?;
        let heeds_count =
            with_all.has_ended_well && (count == self.input.count || with_all.output != self.whole.output);
        if !heeds_count {
            return Some(reruns.on(self.input.up_to(count, end))?.has_ended_well);
        }

        let cut = self.input.up_to(count, end);
        let shows_reading = self.reads_as_needed(reruns, count)?;
        let rerun = reruns.on(if shows_reading { padded(cut) } else { cut })?;
        Some(
            rerun.has_ended_well && rerun.output == with_all.output && !(shows_reading && rerun.has_read_all),
        )
    }

    /// Whether the solution needs the last line of the first `count` cases, which end at `end`.
    pub fn needs_last_line(&self, reruns: &mut Reruns, count: usize, end: usize) -> Option<bool> {
        let last = (0..end).rfind(|&line| !self.input.is_blank(line))?;
        Some(!self.suffices(reruns, count, last)?)
    }

    fn measure(&self, reruns: &mut Reruns, count: usize, earliest: usize) -> Option<usize> {
        let all = self.input.lines.len();
        let (mut from, mut to) = (earliest, all);
        if reruns.on(self.input.with_count(count))?.has_ended_well {
            while from < to {
                let middle = from.midpoint(to);
                if self.suffices(reruns, count, middle)? {
                    to = middle;
                } else {
                    from = middle + 1;
                }
            }
            // A solution that leaves lines of a case unread has lost its place, and would show the wrong ones.
            if self.whole.has_ended_well && self.reads_as_needed(reruns, count)? {
                return self.needs_last_line(reruns, self.input.count, all)?.then_some(from);
            }
            to = all.min(from + UNSEEN_LINES);
        }

        for end in from..=to {
            if self.is_start_of_rest(reruns, count, end)? {
                return Some(end);
            }
        }
        None
    }

    /// Whether the cases after the first `count` go as they do in the test, or as they should, if they
    /// are taken to start at this line.
    fn is_start_of_rest(&self, reruns: &mut Reruns, count: usize, line: usize) -> Option<bool> {
        let left = self.input.count - count;
        let rest = reruns.on(self.input.of_lines(left, line..self.input.lines.len()))?;
        let first = reruns.on(self.input.with_count(count))?;
        if rest.has_crashed {
            let has_same_output =
                has_same_tokens(&[&first.output[..], b"\n", &rest.output].concat(), &self.whole.output);
            return Some(
                first.has_ended_well
                    && self.whole.has_crashed
                    && rest.stderr == self.whole.stderr
                    && has_same_output,
            );
        }
        let ends = |text: &[u8]| start_of_tail(text, &rest.output).is_some();
        Some(
            rest.has_ended_well
                && token_count(&rest.output) >= left
                && (ends(self.answer) || ends(&self.whole.output)),
        )
    }
}

fn padded(mut input: Vec<u8>) -> Vec<u8> {
    input.resize(input.len() + PADDING, b' ');
    input
}
