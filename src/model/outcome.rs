//! The facts of one run of a program: where it was to be stopped, and how it ended. `exec` reports them.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RunLimits {
    /// The CPU time at which the program is stopped.
    pub cpu: Duration,
    pub wall: Duration,
    /// Whether to wait out a busy machine. Otherwise a run that it has held up is stopped at `wall`.
    pub patient: bool,
    pub memory: u64,
    /// Each new thread reserves this much too, which the system refuses if it exceeds all memory.
    pub stack: u64,
    pub output: u64,
    pub scratch: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

/// Why the runner stopped a program.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    /// The wall limit passed while it mostly slept or waited for input.
    Idle,
    /// The wall limit passed while it was running or ready to run.
    Wall,
    Memory,
    /// The memory limit was passed, mostly by the stack.
    Stack,
    Output,
    Scratch,
    Threads,
    Processes,
    Cancelled,
}

/// What the sandbox refused.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Denial {
    NewProcess,
    Network,
    OtherProcess,
    FileAttributes,
    System,
    /// The program imported a module in one of the user's own folders.
    Import,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunOutcome {
    pub exit: Exit,
    pub stopped: Option<Stop>,
    /// The CPU time of all threads and children. It is none where the platform cannot tell.
    pub cpu: Option<Duration>,
    /// The part of the CPU time that was spent in the kernel.
    pub kernel_cpu: Option<Duration>,
    pub wall: Duration,
    /// The peak of resident memory in bytes. It is none where the platform cannot tell.
    pub memory: Option<u64>,
    /// Of a long stderr, only the start and the end are kept.
    pub stderr: Vec<u8>,
    pub denied: Option<Denial>,
    /// The program may have left something in the scratch folder.
    pub left_files: bool,
}

impl RunOutcome {
    pub fn succeeded(&self) -> bool {
        self.stopped.is_none() && self.exit == Exit::Code(0)
    }

    /// Whether it was stopped for its time, so that it would have needed more.
    pub fn ran_out_of_time(&self) -> bool {
        matches!(self.stopped, Some(Stop::Cpu | Stop::Wall | Stop::Idle))
    }

    /// The time that is held against a limit.
    pub fn time(&self) -> Duration {
        self.cpu.unwrap_or(self.wall)
    }
}

/// The least and the most of some times, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimeRange(pub f64, pub f64);

impl TimeRange {
    /// Whether some of the times are within the limit, and some are over it.
    pub fn holds(self, limit_ms: f64) -> bool {
        self.0 <= limit_ms && limit_ms < self.1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Solution,
    Interactor,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DialogueLine {
    pub from: Speaker,
    pub text: String,
}
