//! `judge clean`, which empties the cache.

use std::path::PathBuf;

use anyhow::Result;

use crate::cache::Cache;

pub struct Cleaned {
    pub cache: PathBuf,
    pub bytes: u64,
}

pub fn run() -> Result<Cleaned> {
    let cache = Cache::open(u64::MAX)?;
    Ok(Cleaned { bytes: cache.clear()?, cache: cache.root().into() })
}
