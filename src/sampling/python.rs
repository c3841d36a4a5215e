//! Sampling Python, which writes a traceback at each tick of its CPU time.

use std::path::Path;
use std::time::Duration;

use super::{Places, Sources};
use crate::exec::RunSpec;

const STARTER: &str = include_str!("start.py");
/// A deep traceback takes most of a millisecond to write.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(2);

pub fn attach(spec: &mut RunSpec, source: &Path, tracebacks: &Path, interval: Duration) {
    let Some(at) = spec.command.iter().position(|word| Path::new(word) == source) else { return };
    let seconds = interval.max(SHORTEST_INTERVAL).as_secs_f64().to_string();
    spec.command.splice(at..at, ["-c".into(), STARTER.into(), tracebacks.display().to_string(), seconds]);
    if let Some(access) = &mut spec.access {
        access.write_now.push(tracebacks.into());
    }
}

pub fn places<'a>(tracebacks: &str, sources: &'a Sources) -> Places<'a> {
    let names: Vec<_> = sources.iter().map(|(known_as, real)| (escaped(known_as), real.as_path())).collect();
    let own_place = |frame: &str| {
        let (name, rest) = frame.strip_prefix("  File \"")?.rsplit_once("\", line ")?;
        let (_, real) = names.iter().find(|(known_as, _)| known_as == name)?;
        Some((*real, rest.split(' ').next()?.parse().ok()?))
    };
    tracebacks
        .split("(most recent call first):\n")
        .skip(1)
        .map(|calls| calls.lines().find_map(own_place))
        .collect()
}

/// Spells a path as faulthandler writes it.
fn escaped(path: &Path) -> String {
    let mut text = String::new();
    for character in path.to_string_lossy().chars() {
        match u32::from(character) {
            0x20..=0x7e => text.push(character),
            code @ ..=0xff => text += &format!("\\x{code:02x}"),
            code @ ..=0xffff => text += &format!("\\u{code:04x}"),
            code => text += &format!("\\U{code:08x}"),
        }
    }
    text
}
