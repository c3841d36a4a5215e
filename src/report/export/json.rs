//! A value as one line of JSON.

use anyhow::Result;
use serde::Serialize;

pub fn line(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut text = serde_json::to_string(value)? + "\n";
    // JSON allows these characters unescaped, but a terminal would obey them.
    let commands = '\u{7f}'..='\u{9f}';
    if text.contains(|c| commands.contains(&c)) {
        for command in commands {
            text = text.replace(command, &format!("\\u{:04x}", u32::from(command)));
        }
    }
    Ok(text.into())
}
