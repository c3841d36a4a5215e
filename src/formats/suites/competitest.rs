//! CompetiTest's single file of tests, a Lua table in MessagePack. Its text files are plain pairs.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use serde::Deserialize;

use super::Suite;
use crate::cache::Cache;
use crate::files::{self, shown};

pub const EXTENSION: &str = "testcases";

/// Lua writes a table whose keys count from 1 as a list.
#[derive(Deserialize)]
#[serde(untagged)]
enum Table {
    Numbered(BTreeMap<u64, Case>),
    Listed(Vec<Option<Case>>),
}

/// An empty text is left out.
#[derive(Deserialize)]
struct Case {
    #[serde(default)]
    input: String,
    output: Option<String>,
}

pub fn read(cache: &Cache, file: &Path) -> Result<Suite> {
    let table = rmp_serde::from_slice(&files::read_bounded(file, files::TEXT_LIMIT)?).map_err(|_| {
        anyhow!("{} is damaged, or is not CompetiTest's MessagePack table of tests", shown(file))
    })?;
    let cases = match table {
        Table::Numbered(cases) => cases,
        Table::Listed(cases) => (1..).zip(cases).filter_map(|(number, case)| Some((number, case?))).collect(),
    };

    let mut suite = Suite::of_file(file);
    for (number, case) in cases {
        suite.add_text(
            cache,
            ("competitest", file),
            number.to_string(),
            &case.input,
            case.output.as_deref(),
        )?;
    }
    Ok(suite)
}
