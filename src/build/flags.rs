//! Reads a compiler's command: which options hold, their values, and what it takes from the machine.

use std::path::{Path, PathBuf};

use super::SEARCH_VARIABLES;
use super::family::CompilerFamily;
use crate::cache::Key;

/// Compilers take these from the environment, beside the search paths for headers.
const COMPILER_VARIABLES: [&str; 13] = [
    "LIBRARY_PATH",
    "COMPILER_PATH",
    "GCC_EXEC_PREFIX",
    "SDKROOT",
    "RUSTC_BOOTSTRAP",
    "CLASSPATH",
    "JAVA_TOOL_OPTIONS",
    "JDK_JAVAC_OPTIONS",
    "GOFLAGS",
    "GOPATH",
    "GOARCH",
    "GOAMD64",
    "GOEXPERIMENT",
];

/// Keeps only the last use of each option that the compiler would not take twice. Of all others it
/// heeds the last by itself.
pub fn without_overridden(command: Vec<String>, family: CompilerFamily) -> Vec<String> {
    let mut options = Vec::new();
    let mut rest = &command[..];
    while let Some(first) = rest.first() {
        let takes_next = ["--edition", "-C", "--codegen", "-D"].contains(&first.as_str());
        let (words, after) = rest.split_at(if takes_next { rest.len().min(2) } else { 1 });
        options.push((single_option(&words.concat(), family), words));
        rest = after;
    }

    let mut kept = Vec::new();
    for (index, (name, words)) in options.iter().enumerate() {
        let is_overridden = name.is_some() && options[index + 1..].iter().any(|(later, _)| later == name);
        if !is_overridden {
            kept.extend_from_slice(words);
        }
    }
    kept
}

/// Returns one name for all spellings of an option that may be given only once.
fn single_option(flag: &str, family: CompilerFamily) -> Option<&'static str> {
    let codegen = flag.strip_prefix("-C").or(flag.strip_prefix("--codegen")).unwrap_or_default();
    let codegen = codegen.trim_start_matches('=');
    match family {
        CompilerFamily::Rustc if flag.starts_with("--edition") => Some("edition"),
        CompilerFamily::Rustc if flag == "-O" || codegen.starts_with("opt-level=") => Some("opt-level"),
        CompilerFamily::Rustc if flag == "-g" || codegen.starts_with("debuginfo=") => Some("debuginfo"),
        CompilerFamily::Gcc if flag.split('=').next() == Some("-DONLINE_JUDGE") => Some("ONLINE_JUDGE"),
        _ => None,
    }
}

/// Returns the value of each use of `option`, be it joined to it or the next word.
pub fn values_of<'a>(command: &[&'a String], option: &str) -> Vec<&'a str> {
    let mut values = Vec::new();
    for (index, word) in command.iter().enumerate() {
        match word.strip_prefix(option) {
            Some("") => values.extend(command.get(index + 1).map(|next| next.as_str())),
            Some(joined) => values.push(joined),
            None => {}
        }
    }
    values
}

/// Lists the libraries, objects and other files that flags name. No compiler reports them.
pub fn named_files(command: &[&String]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for word in command.iter().skip(1) {
        let parts = word.split(|c| "=,@".contains(c) || (c == ':' && !cfg!(windows))).map(Path::new);
        paths.extend(parts.filter(|path| path.is_absolute() && path.is_file()).map(Path::to_owned));
    }
    for folder in values_of(command, "-L") {
        let folder = Path::new(folder.rsplit('=').next().unwrap_or(folder));
        for name in values_of(command, "-l") {
            let name = name.rsplit('=').next().unwrap_or(name);
            paths.extend(["a", "so"].map(|ending| folder.join(format!("lib{name}.{ending}"))));
        }
    }
    paths
}

/// Names what a command takes from the machine that it runs on.
pub fn surroundings(command: &[&String]) -> Key {
    let mut key = Key::default();
    for name in SEARCH_VARIABLES.iter().chain(&COMPILER_VARIABLES) {
        key.add(std::env::var_os(name).unwrap_or_default().as_encoded_bytes());
    }

    // A cache may be shared with a machine that lacks this one's instructions.
    if command.iter().any(|word| word.ends_with("=native")) {
        let about = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let features = about.lines().find(|line| line.starts_with("flags") || line.starts_with("Features"));
        key.add(features.unwrap_or_default());
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_spelling_of_a_single_option_stays() {
        let given = "rustc --edition=2021 -O -g a.rs --edition 2024 -C opt-level=1 -Cdebuginfo=0 -Clto -C";
        let kept = without_overridden(given.split(' ').map(String::from).collect(), CompilerFamily::Rustc);
        assert_eq!(kept.join(" "), "rustc a.rs --edition 2024 -C opt-level=1 -Cdebuginfo=0 -Clto -C");
    }
}
