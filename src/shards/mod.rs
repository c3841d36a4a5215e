//! Splitting a run over machines.
//!
//! A `Share` deals one machine its solutions, and the result is a shard. Its `fingerprint` records all that
//! decides a verdict, so that `join` puts together only shards that were judged alike.

pub mod fingerprint;
pub mod join;

use std::str::FromStr;

use anyhow::Result;

use crate::engine::prepare::select::{Choice, Selection};
use crate::engine::session::Session;
use crate::model::results::Shard;
use fingerprint::Parts;

const SHARD_LIMIT: usize = 100_000;
/// The shards of `judge run` may differ in these settings, so that machines of different speeds can share a job.
const SPEED_KEYS: [&str; 2] = ["time_factor", "compile_timeout"];

#[derive(Clone, Copy, Debug)]
pub struct Share {
    /// The share's number, counted from 1.
    pub index: usize,
    pub count: usize,
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= SHARD_LIMIT => {
                Ok(Self { index, count })
            }
            _ => Err(format!("write K/N, with K from 1 to N and N at most {SHARD_LIMIT}")),
        }
    }
}

impl Share {
    /// Deals the (problem, solution) pairs out in turn, and keeps this shard's. Returns their places among all.
    pub fn deal(self, choices: &mut [Choice]) -> Vec<usize> {
        let mut positions = Vec::new();
        let mut position = 0;
        for choice in choices {
            for solution in std::mem::take(&mut choice.solutions) {
                if position % self.count + 1 == self.index {
                    choice.solutions.push(solution);
                    positions.push(position);
                }
                position += 1;
            }
        }
        positions
    }

    pub fn shard(self, parts: Parts, positions: Vec<usize>) -> Shard {
        let fingerprint = fingerprint::hash(&parts);
        Shard { index: self.index, count: self.count, fingerprint, parts, versions: Parts::new(), positions }
    }
}

/// Keeps this shard's share of `judge run`, and only the problems that it needs for that.
pub fn keep_share(
    session: &Session,
    choices: &mut Vec<Choice>,
    share: Share,
    selection: &Selection,
) -> Result<Shard> {
    let mut parts = fingerprint::of_settings(session, selection, &SPEED_KEYS)?;
    for choice in choices.iter() {
        let id = &choice.problem.id;
        parts.insert(format!("the problem {id}"), fingerprint::of_problem(&choice.problem, &choice.tests)?);
        parts.insert(format!("the solutions of {id}"), fingerprint::of_solutions(choice)?);
    }
    let positions = share.deal(choices);
    choices.retain(|choice| !choice.solutions.is_empty());
    Ok(share.shard(parts, positions))
}
