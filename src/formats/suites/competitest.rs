//! CompetiTest's single file of tests, a Lua table in MessagePack. Its text files are plain pairs.

use std::path::Path;

use anyhow::{Result, anyhow};
use serde::Deserialize;

use super::cases::{self, Cases};
use super::{Suite, TextFile};
use crate::cache::Cache;
use crate::files::{self, shown};

pub const EXTENSION: &str = "testcases";

/// An empty text is left out.
#[derive(Deserialize)]
struct Case {
    #[serde(default)]
    input: String,
    output: Option<String>,
}

pub fn read(cache: &Cache, file: &Path) -> Result<Suite> {
    let bytes = files::read_bounded(file, files::TEXT_LIMIT)?;
    let Cases::<Case>(cases) = rmp_serde::from_slice(&bytes).map_err(|error| match error.to_string() {
        cause if cause == cases::too_many() => anyhow!("{}: {cause}", shown(file)),
        _ => anyhow!("{} is damaged, or is not CompetiTest's MessagePack table of tests", shown(file)),
    })?;

    let texts = TextFile { tool: "competitest", path: file, cache };
    let mut suite = Suite::of_file(file);
    for (number, case) in cases {
        suite.tests.push(texts.test(number.to_string(), &case.input, case.output.as_deref())?);
    }
    Ok(suite)
}
