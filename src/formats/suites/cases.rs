//! The tests that stand in one file, which are counted while they are parsed.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

/// Each test that stands inside a file costs two files in the cache.
const LIMIT: usize = 10_000;

/// The cases by their numbers. They are written as a table, or as a list that counts from 1 and may have holes.
#[derive(PartialEq)]
pub struct Cases<T>(pub BTreeMap<u64, T>);

pub fn too_many() -> String {
    format!("it holds more than {LIMIT} tests; put so many into files of their own")
}

impl<T> Default for Cases<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Cases<T> {
    fn add<E: Error>(&mut self, number: u64, case: Option<T>) -> Result<(), E> {
        self.0.extend(case.map(|case| (number, case)));
        if self.0.len() > LIMIT { Err(E::custom(too_many())) } else { Ok(()) }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Cases<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // MessagePack hands over a table all the same.
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Cases<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of tests")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        for number in 1.. {
            let Some(case) = list.next_element()? else { break };
            self.add(number, case)?;
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut table: A) -> Result<Self, A::Error> {
        while let Some((number, case)) = table.next_entry()? {
            self.add(number, case)?;
        }
        Ok(self)
    }
}
