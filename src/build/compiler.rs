//! Runs any compiler, cargo included, under its limits, and says why it failed.

use std::path::Path;
use std::time::Duration;

use super::Builder;
use crate::exec::pool::Slot;
use crate::exec::{Attachments, Exit, RunLimits, RunOutcome, RunSpec, Spool, Stop};
use crate::files;
use crate::text::{first_lines, shell_word};
use crate::units::{GIB, MIB, show_duration, show_size};

pub const COMPILER_MEMORY: u64 = 4 * GIB;
const MESSAGE_LINES: usize = 60;

impl Builder {
    /// Returns how the compiler ended, and all that it printed to stdout.
    pub(super) fn run_compiler(
        &self,
        slot: &mut Slot,
        spec: RunSpec,
    ) -> anyhow::Result<(RunOutcome, Vec<u8>)> {
        log::debug!(
            "This command is run: {}",
            Vec::from_iter(spec.command.iter().map(|word| shell_word(word))).join(" ")
        );
        let stdin = Spool::empty()?;
        let stdout = Spool::empty()?;
        let attachments = Attachments { stdin: &stdin, stdout: &stdout, cancel: &self.cancel, pid: None };
        let outcome = slot.run_to_end(spec, &attachments)?;
        Ok((outcome, stdout.head(files::TEXT_LIMIT)?))
    }
}

pub fn compiler_spec(command: Vec<String>, folder: &Path, deadline: Duration) -> RunSpec {
    let limits = RunLimits {
        cpu: deadline * 64,
        wall: deadline,
        patient: true,
        memory: COMPILER_MEMORY,
        stack: 64 * MIB,
        output: GIB,
        scratch: GIB,
    };
    RunSpec { command, folder: folder.into(), limits, is_unmeasured: true, ..RunSpec::default() }
}

/// Returns the compiler's own words, and why it was stopped if it was.
pub fn compiler_message(outcome: &RunOutcome, printed: &str, deadline: Duration) -> String {
    let cause = match (outcome.stopped, outcome.exit) {
        (Some(Stop::Memory | Stop::Stack), _) => {
            format!("the compiler needed more than {}", show_size(COMPILER_MEMORY))
        }
        (Some(Stop::Cpu | Stop::Wall | Stop::Idle), _) => {
            format!(
                "the compiler did not finish within {} (`compile_timeout` in judge.toml)",
                show_duration(deadline)
            )
        }
        (Some(_), _) => "the compiler wrote too much, or started too many processes".into(),
        (None, Exit::Signal(signal)) => format!("the compiler was ended by signal {signal}"),
        (None, Exit::Code(code)) if printed.trim().is_empty() => {
            format!("the compiler failed with exit code {code}")
        }
        (None, Exit::Code(_)) => String::new(),
    };
    format!("{cause}\n{}", first_lines(printed.as_bytes(), MESSAGE_LINES)).trim().to_owned()
}

/// Returns the remedy if rustc refused one of its options, and so never looked at the source.
pub fn refused_setting(printed: &str) -> Option<&'static str> {
    let error = printed.lines().find_map(|line| line.strip_prefix("error: "))?;
    if error.starts_with("invalid `--cfg` argument") || error.starts_with("unexpected `--cfg ") {
        Some("Rust keeps that name for itself; give -D another")
    } else if error.starts_with("argument for `--edition`") || error.starts_with("edition 2024 is unstable") {
        Some(
            "this rustc lacks that edition; run `rustup update`, or set an older `edition` under [languages.rust]",
        )
    } else {
        None
    }
}
