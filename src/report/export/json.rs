//! A value as one line of JSON.

use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

pub fn line(value: &impl Serialize) -> Result<Vec<u8>> {
    let text = serde_json::to_string(value)? + "\n";
    // JSON allows these raw, but a terminal would obey them.
    let is_command = |c: char| ('\u{7f}'..='\u{9f}').contains(&c);
    if !text.contains(is_command) {
        return Ok(text.into());
    }

    let mut escaped = String::new();
    for c in text.chars() {
        if is_command(c) {
            write!(escaped, "\\u{:04x}", c as u32)?;
        } else {
            escaped.push(c);
        }
    }
    Ok(escaped.into())
}
