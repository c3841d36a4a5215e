//! The kinds of launcher.

use serde::{Deserialize, Serialize};

use crate::exec::RunSpec;

/// A launcher installs its seccomp filter once and its programs inherit it, which saves compiling a
/// filter for every run. So each kind of confinement has a launcher of its own.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Confinement {
    Unconfined,
    /// The program may start threads, but no processes.
    Threads,
    /// The program may start threads and processes.
    Processes,
}

impl Confinement {
    pub const COUNT: usize = 3;

    pub fn of(spec: &RunSpec) -> Self {
        match &spec.access {
            None => Self::Unconfined,
            Some(access) if access.processes => Self::Processes,
            Some(_) => Self::Threads,
        }
    }
}
