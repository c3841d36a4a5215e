//! The cache's own small files: a checksum on one line, and then JSON.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Key;

pub fn encode(value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string(value)?;
    Ok(format!("{}\n{json}", checksum(&json)))
}

/// Reads a record, unless the file is missing or damaged.
pub fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let text = std::fs::read_to_string(path).ok()?;
    let (stated, json) = text.split_once('\n')?;
    if stated != checksum(json) {
        return None;
    }
    serde_json::from_str(json).ok()
}

fn checksum(json: &str) -> String {
    Key::default().add(json).name()
}
