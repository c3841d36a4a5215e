//! The log that `JUDGE_LOG=debug` turns on. It says on stderr why each target, setting and cache entry was chosen.

use std::io::Write;

use anyhow::{Result, anyhow};

use crate::text::visible;

/// Starts the log if the environment asks for it.
pub fn start() -> Result<()> {
    let Some(level) = std::env::var_os("JUDGE_LOG").filter(|level| !level.is_empty()) else { return Ok(()) };
    let level = level.to_string_lossy();
    let level =
        level.parse().map_err(|_| anyhow!("JUDGE_LOG is `{level}`; set it to `debug`, `trace` or `off`"))?;
    env_logger::Builder::new()
        .filter_module("judge", level)
        .format(|line, record| {
            // The topic is the top module, such as `discover` or `build`.
            let topic = record.target().split("::").nth(1).unwrap_or_default();
            writeln!(line, "[{topic}] {}", visible(record.args().to_string()))
        })
        .init();
    Ok(())
}
