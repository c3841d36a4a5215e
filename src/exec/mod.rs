//! Runs one program under limits. This module reports facts and never gives a verdict.
//!
//! A [`RunSpec`] goes in and a [`RunOutcome`] comes out. `linux` runs programs in a sandbox, and `portable` elsewhere.
//! `pool` has the workers, `relay` and `talkers` watch programs that talk, and `interference` notices a machine's
//! fault.
#![allow(unsafe_code)]

mod busy_time;
#[cfg(unix)]
pub mod fifo;
pub mod foreground;
mod gate;
pub mod head_and_tail;
mod inherited;
mod interference;
pub mod isolation;
pub mod keyboard;
#[cfg(target_os = "linux")]
mod linux;
mod own_streams;
pub mod pool;
mod portable;
mod processor;
pub mod readable;
pub mod relay;
pub mod samples;
mod scratch;
mod spool;
mod stopwatch;
#[cfg(unix)]
pub mod talkers;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::cancel::Cancel;
pub use crate::model::outcome::{Denial, Exit, RunLimits, RunOutcome, Stop};
use crate::units::{MIB, show_size};
pub use gate::{Company, Gate};
pub use inherited::{possible_jobs, reservation_ceiling, stack_ceiling, tight_limits};
use interference::FinishedRun;
use isolation::Isolation;
pub use own_streams::{hand_down, handed_down, own_streams};
pub use portable::capture;
pub use processor::CACHE_SIZE;
use samples::Sampling;
pub use spool::Spool;
pub use stopwatch::{Stopwatch, pauses};

pub const THREAD_LIMIT: usize = 4096;
pub const PROCESS_LIMIT: usize = 256;
/// How many files and folders the scratch folder may hold.
pub const SCRATCH_ENTRY_LIMIT: usize = 10_000;
/// A program's peak memory starts from that of its launcher, which stays below this.
const LEAST_MEMORY_LIMIT: u64 = 4 * MIB;

/// Refuses a memory limit that even an empty program could seem to break.
pub fn require_measurable_memory(limit: u64) -> Result<()> {
    ensure!(
        limit >= LEAST_MEMORY_LIMIT,
        "the memory limit of {} is below the {} that can be measured; raise it, for instance with `--memory-limit {}`",
        show_size(limit),
        show_size(LEAST_MEMORY_LIMIT),
        LEAST_MEMORY_LIMIT / MIB
    );
    Ok(())
}

/// What a confined program may touch, beside its working folder and its streams.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub read: Arc<Vec<PathBuf>>,
    /// Files that only this run may read, and that only it may write.
    pub read_now: Vec<PathBuf>,
    pub write_now: Vec<PathBuf>,
    /// Folders below which only this run may see the names of all files.
    pub list_now: Vec<PathBuf>,
    /// Whether it may start processes.
    pub processes: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RunSpec {
    /// The first word is an absolute path.
    pub command: Vec<String>,
    /// A confined program gets these variables alone; any other gets them beside the user's.
    pub env: Vec<(String, String)>,
    pub folder: PathBuf,
    /// The program starts here, if not in `folder`. It gets no rights there.
    pub starts_in: Option<PathBuf>,
    /// The folder is the run's own: its size is bounded by `limits.scratch`.
    pub folder_is_scratch: bool,
    pub limits: RunLimits,
    /// Without this, the program runs unconfined.
    pub access: Option<Access>,
    /// This turns address randomisation off, which older sanitizers need.
    pub fixed_addresses: bool,
    /// Nobody reads the run's figures, as with a compiler, so it is watched only as closely as its limits need. Only
    /// the Linux runner heeds this field and the next two.
    pub is_unmeasured: bool,
    pub extension: Option<Extension>,
    pub sampling: Option<Sampling>,
}

impl RunSpec {
    fn working_folder(&self) -> &Path {
        self.starts_in.as_ref().unwrap_or(&self.folder)
    }
}

/// More CPU time for a program that runs beside others, for as long as it uses little memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Extension {
    pub cpu: Duration,
    pub most_memory: u64,
    /// The time is granted once the company has lasted this long. The judge watches that, and tells the launcher.
    #[serde(skip)]
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub company: Option<(Company, Duration)>,
}

/// The streams of a run, and the means to watch and stop it.
pub struct Attachments<'a> {
    pub stdin: &'a Spool,
    pub stdout: &'a Spool,
    pub cancel: &'a Cancel,
    /// This is set for a program in a dialogue.
    pub pid: Option<DialogueIds<'a>>,
}

/// Where the ids of a dialogue's processes and threads are put as they start; zero until then.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct DialogueIds<'a> {
    own: &'a AtomicU32,
    other: &'a AtomicU32,
    relay_threads: [&'a AtomicU32; 2],
}

/// All that a program in a dialogue may have to wait for.
#[cfg(target_os = "linux")]
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Partners {
    program: u32,
    /// These threads are the judge's own.
    relay_threads: [u32; 2],
}

#[cfg(target_os = "linux")]
impl DialogueIds<'_> {
    fn partners(self) -> Partners {
        let read = |id: &AtomicU32| id.load(std::sync::atomic::Ordering::Relaxed);
        Partners { program: read(self.other), relay_threads: self.relay_threads.map(read) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum RunnerKind {
    /// The best that this platform has
    #[default]
    Native,
    /// The one for macOS and Windows, which has no sandbox; on Linux it needs --sandbox off
    Portable,
}

impl RunnerKind {
    pub fn isolation(self) -> Isolation {
        #[cfg(target_os = "linux")]
        if self == Self::Native {
            return linux::isolation();
        }
        Isolation::of_portable_runner()
    }
}

/// Runs one program at a time.
pub enum Runner {
    #[cfg(target_os = "linux")]
    Linux(Box<linux::Launchers>),
    Portable,
}

impl Runner {
    pub fn new(kind: RunnerKind) -> Self {
        match kind {
            #[cfg(target_os = "linux")]
            RunnerKind::Native => Self::Linux(Box::default()),
            _ => Self::Portable,
        }
    }

    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    fn warm_up(&mut self, confined: bool) {
        #[cfg(target_os = "linux")]
        if let Self::Linux(launchers) = self {
            launchers.warm_up(confined);
        }
    }

    fn hang_up(&self) {
        #[cfg(target_os = "linux")]
        if let Self::Linux(launchers) = self {
            launchers.hang_up();
        }
    }

    /// An error is the runner's own failure or the machine's, never the program's.
    pub fn run(&mut self, mut spec: RunSpec, attached: &Attachments) -> Result<RunOutcome> {
        // Programs reopen their streams as /dev/stdin and /dev/stdout.
        if let Some(access) = &mut spec.access {
            if let Some(path) = attached.stdin.path() {
                access.read_now.push(path.into());
            }
            if let Some(path) = attached.stdout.path() {
                access.write_now.push(path.into());
            }
        }

        let (limits, folder) = (spec.limits, spec.folder.clone());
        let result = match self {
            #[cfg(target_os = "linux")]
            Self::Linux(launchers) => launchers.run(spec, attached),
            Self::Portable => portable::run(&spec, attached),
        };
        let outcome = result.map_err(inherited::naming_limits)?;
        FinishedRun { limits, folder: &folder, stdout: attached.stdout, outcome: &outcome }.check()?;
        Ok(outcome)
    }
}

/// The first thing that the binary does, before it has a second thread. It does not return if this process is a
/// launcher. If programs are `about_to_run`, their launchers get ready from now on.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub fn start_up(about_to_run: bool) {
    #[cfg(target_os = "linux")]
    linux::serve_if_launcher();
    #[cfg(unix)]
    {
        settle_signals();
        inherited::raise_soft_limits();
    }
    #[cfg(target_os = "linux")]
    if about_to_run {
        // SAFETY: nothing has run yet that could have started a thread.
        unsafe { linux::fork_spares(pool::WARM_WORKERS) };
    }
}

/// The last thing that the binary does. It ends the launchers that turned out not to be needed.
pub fn wind_down() {
    #[cfg(target_os = "linux")]
    linux::end_spares();
}

#[cfg(unix)]
fn settle_signals() {
    // SAFETY: no handler is installed, and each struct is initialised before it is read.
    unsafe {
        // An ignored SIGCHLD is inherited, and makes the kernel throw away children's exit statuses.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        // A write past `ulimit -f` then fails, and the judge lives to clean up and to say so.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);

        // `nohup` has SIGHUP ignored. Blocked, it never reaches the handler for interrupts either.
        let mut hang_up: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut hang_up);
        if hang_up.sa_sigaction == libc::SIG_IGN {
            let mut set = std::mem::zeroed();
            libc::sigemptyset(&mut set);
            libc::sigaddset(&mut set, libc::SIGHUP);
            libc::sigprocmask(libc::SIG_BLOCK, &set, std::ptr::null_mut());
        }
    }
}

#[cfg(unix)]
fn cpu_time(usage: &libc::rusage) -> Duration {
    span(usage.ru_utime) + span(usage.ru_stime)
}

#[cfg(unix)]
fn span(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}
