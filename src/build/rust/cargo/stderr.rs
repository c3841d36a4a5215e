//! Reads what cargo prints on stderr.

use std::path::Path;
use std::time::Duration;

use crate::build::BuildError;
use crate::build::compiler::{compiler_message, refused_setting};
use crate::exec::RunOutcome;
use crate::files::shown;

const PROGRESS_WORDS: [&str; 9] = [
    "Blocking ",
    "Finished ",
    "Compiling ",
    "Download",
    "Updating ",
    "Locking ",
    "Adding ",
    "Running ",
    "Fresh ",
];
const NETWORK_FAILURE_SIGNS: [&str; 3] = ["failed to download", "failed to get `", "failed to query"];

/// Returns the errors and warnings in cargo's stderr. Cargo names a file as seen from the package, so `package` is put
/// before it.
pub fn diagnostics(log: &str, package: &str) -> String {
    let is_progress = |line: &str| PROGRESS_WORDS.iter().any(|word| line.trim_start().starts_with(word));
    Vec::from_iter(log.lines().filter(|line| !is_progress(line)))
        .join("\n")
        .replace("--> src", &format!("--> {package}/src"))
}

pub fn tells_of_network_failure(log: &str) -> bool {
    NETWORK_FAILURE_SIGNS.iter().any(|sign| log.contains(sign))
}

/// Cargo has all the crates that it needs before it compiles the first.
pub fn has_begun_compiling(log: &str) -> bool {
    log.lines().any(|line| line.trim_start().starts_with("Compiling "))
}

pub fn failure(outcome: &RunOutcome, package: &Path, deadline: Duration) -> BuildError {
    let log = String::from_utf8_lossy(&outcome.stderr);
    let message = compiler_message(outcome, &diagnostics(&log, &shown(package)), deadline);
    if let Some(cause) = refused_setting(&log) {
        return BuildError::Failed(format!("{message}\n{cause}"));
    }

    // A registry that cannot be reached is not the solution's fault.
    if tells_of_network_failure(&log) { BuildError::Failed(message) } else { BuildError::Rejected(message) }
}
