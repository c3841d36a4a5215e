//! Files for the user to look at, in the cache.
//!
//! Each is named by its content, so a path in a report holds what that run saw, whatever other
//! judges are doing.

use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::Result;

use crate::cache::{Cache, Shelf};

const NAME_DIGITS: usize = 16;

pub fn name_for(content: impl Read) -> io::Result<String> {
    let digest = blake3::Hasher::new().update_reader(content)?.finalize();
    Ok(digest.to_hex()[..NAME_DIGITS].into())
}

/// Keeps a file. `open` gives its content from the start, and is called twice.
pub fn stream<R: Read>(cache: &Cache, ending: &str, open: impl Fn() -> io::Result<R>) -> Result<PathBuf> {
    let name = format!("{}.{ending}", name_for(open()?)?);
    cache.write(Shelf::Kept, &name, open()?)
}

pub fn bytes(cache: &Cache, ending: &str, content: &[u8]) -> Result<PathBuf> {
    stream(cache, ending, || Ok(content))
}
