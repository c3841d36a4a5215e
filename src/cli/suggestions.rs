//! Guessing what was meant by a command line that someone has brought from another tool.

use std::ffi::OsString;
use std::path::Path;

use crate::files;
use crate::text::shell_word;

/// Returns the command that was meant, where the first word is none of ours but its purpose is plain.
pub fn meant_command(args: &[OsString]) -> Option<String> {
    let words: Vec<_> = args.iter().map(|word| shell_word(&word.to_string_lossy())).collect();
    let (first, rest) = words.split_first()?;
    let meant = match first.as_str() {
        "test" | "t" | "check" | "judge" => [&["run".into()], rest].concat(),
        "watch" => [&["run".into()], rest, &["--watch".into()]].concat(),
        "ls" => [&["list".into()], rest].concat(),
        _ if Path::new(&args[0]).exists() => [&["run".into()], &words[..]].concat(),
        _ => return None,
    };
    Some(format!("judge {}", meant.join(" ")))
}

/// Returns the command that was meant by `stress a.cpp brute.py gen.py`, which would stress all three files.
pub fn meant_stress(targets: &[String]) -> Option<String> {
    let role = |word: &String| {
        let stem = files::stem(Path::new(word)).to_lowercase();
        let is_called =
            |names: &[&str]| Path::new(word).is_file() && names.iter().any(|name| stem.contains(name));
        if is_called(&["brute", "naive", "slow", "reference"]) {
            Some("--against")
        } else if stem.starts_with("gen") && Path::new(word).is_file() || is_called(&["generator", "_gen"]) {
            Some("--generator")
        } else {
            None
        }
    };
    let (flagged, plain): (Vec<_>, Vec<_>) = targets.iter().partition(|word| role(word).is_some());
    let has_generator = flagged.iter().any(|word| role(word) == Some("--generator"));
    // `stress q58 slow.rs` is a problem and a solution.
    if flagged.is_empty() || !(has_generator || plain.iter().any(|word| Path::new(word).is_file())) {
        return None;
    }

    let mut words: Vec<_> = plain.into_iter().map(|word| shell_word(word)).collect();
    for word in flagged {
        words.extend([role(word)?.into(), shell_word(word)]);
    }
    Some(format!("judge stress {}", words.join(" ")))
}
