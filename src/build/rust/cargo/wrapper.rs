//! Gives flags to several binaries and to no other crate. `cargo rustc` does that for only one binary, so a script
//! stands between cargo and rustc. It runs wherever cargo does, and so inside the sandbox.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config::CargoConfig;
use super::confinement::HOME_FOLDER;
use crate::cache::Key;
use crate::exec::pool::Slot;
use crate::files::{self, OnPath};
use crate::text::shell_word;

pub const WRAPPER_VARIABLE: &str = "RUSTC_WORKSPACE_WRAPPER";
/// A shell may give these a value of its own.
const SHELL_VARIABLES: [&str; 8] = ["PWD", "OLDPWD", "SHLVL", "_", "IFS", "OPTIND", "PPID", "PS1"];

/// The script needs a shell, and must not displace a wrapper of the user's. The sandbox leaves such a one out anyway.
pub fn is_possible(package: &Path, slot: &Slot) -> Result<bool> {
    let is_in_environment = [WRAPPER_VARIABLE, "CARGO_BUILD_RUSTC_WORKSPACE_WRAPPER"]
        .iter()
        .any(|name| std::env::var_os(name).is_some());
    let has_own = is_in_environment || CargoConfig::read(Some(package))?.has("build.rustc-workspace-wrapper");
    Ok(cfg!(unix) && (slot.is_confined() || !has_own))
}

/// Returns the script's path, which a confined build can read and cannot write.
pub fn write(work: &Path, flags: &[String]) -> Result<PathBuf> {
    let flags = Vec::from_iter(flags.iter().map(|flag| shell_word(flag))).join(" ");
    let script = format!("#!/bin/sh\n[ -z \"$CARGO_BIN_NAME\" ] || exec \"$@\" {flags}\nexec \"$@\"\n");
    // Cargo does not see the flags, but keeps apart what it has built through wrappers of different names.
    let path = work.join(HOME_FOLDER).join(format!("rustc-{}", Key::default().add(&script).name()));
    // A new date would have cargo ask rustc about itself again.
    if !fs::read(&path).is_ok_and(|present| present == script.as_bytes()) {
        files::replace(&path, script.as_bytes())?;
        files::make_executable(&path).on("write", &path)?;
    }
    Ok(path)
}

/// Whether rustc finds this variable as it would without the script. Some shells drop a name that they cannot spell.
pub fn passes_on(name: &str) -> bool {
    let is_spelt_plainly = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !name.starts_with(|first: char| first.is_ascii_digit());
    is_spelt_plainly && !SHELL_VARIABLES.contains(&name)
}
