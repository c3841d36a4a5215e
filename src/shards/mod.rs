//! Splitting a run over machines.

pub mod fingerprint;

use std::str::FromStr;

use anyhow::Result;

use crate::cache::Key;
use crate::engine::prepare::select::{Choice, Selection};
use crate::engine::session::Session;
use crate::model::results::Shard;
use fingerprint::Parts;

pub const SHARD_LIMIT: usize = 100_000;

#[derive(Clone, Copy, Debug)]
pub struct Share {
    /// From 1.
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
        let fingerprint = Key::default().add_all(parts.iter().flat_map(|(name, hash)| [name, hash])).name();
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
    let mut parts = fingerprint::of_settings(session, selection)?;
    // These let machines of different speeds share a job.
    parts.retain(|name, _| !name.ends_with("time_factor`") && name != "`compile_timeout`");
    for choice in choices.iter() {
        let id = &choice.problem.id;
        parts.insert(format!("the problem {id}"), fingerprint::of_problem(&choice.problem, &choice.tests)?);
        parts.insert(format!("the solutions of {id}"), fingerprint::of_solutions(choice)?);
    }
    let positions = share.deal(choices);
    choices.retain(|choice| !choice.solutions.is_empty());
    Ok(share.shard(parts, positions))
}
