//! A local judge for competitive programming.
//!
//! The interface is the `judge` command and its JSON; this library holds only its entry point.

mod build;
mod bundle;
mod cache;
mod cancel;
mod cases;
mod checkup;
mod cli;
mod commands;
mod companion;
mod compare;
mod config;
mod debugging;
mod diagnose;
mod discover;
mod encoding;
mod engine;
mod exec;
mod export;
mod files;
mod formats;
mod full_size;
mod grading;
mod hardening;
mod history;
mod input;
mod model;
mod mutate;
mod playing;
mod report;
mod sampling;
mod scaffold;
mod shards;
mod starters;
mod stress;
mod submitting;
mod sync;
mod syntax;
mod text;
mod timing;
mod trials;
mod units;
mod verification;
mod walk;
mod watching;

/// Runs the `judge` command with this process's arguments.
///
/// Call it first thing in `main`, before any thread is started: the judge forks, and starts copies of the current
/// executable.
pub fn main() -> std::process::ExitCode {
    exec::start_up(cli::is_run());
    let status = cli::main();
    exec::wind_down();
    std::process::ExitCode::from(status as u8)
}
