//! The kinds of launcher.

use crate::exec::RunSpec;

/// A launcher installs its seccomp filter once and its programs inherit it, which saves compiling a
/// filter for every run. So each kind of confinement has a launcher of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Confinement {
    Unconfined,
    /// The program may start threads, but no processes.
    Threads,
    /// The program may start threads and processes.
    Processes,
}

impl Confinement {
    pub const ALL: [Self; 3] = [Self::Unconfined, Self::Threads, Self::Processes];

    pub fn of(spec: &RunSpec) -> Self {
        match &spec.access {
            None => Self::Unconfined,
            Some(access) if access.processes => Self::Processes,
            Some(_) => Self::Threads,
        }
    }

    /// Returns the word by which a launcher is told its kind.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unconfined => "unconfined",
            Self::Threads => "threads",
            Self::Processes => "processes",
        }
    }
}
