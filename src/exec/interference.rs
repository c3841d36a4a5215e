//! Telling that a run met an inherited limit or a full disk, and so says nothing of the program.
//!
//! What a program prints counts only beside a fact: a limit that is set, or a write that fails.

use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::RwLock;

use anyhow::{Result, bail};

use super::inherited::{CEILINGS, LIFT_LIMIT, Ulimit};
use super::{Exit, RunLimits, RunOutcome, Spool, Stop};
use crate::units::{KIB, MIB};

// These are the words of C libraries, compilers and runtimes for each limit, in lower case.
const FILE_SIZE_SIGNS: &[&str] = &["file too large", "file size limit exceeded", "sigxfsz"];
const OPEN_FILES_SIGNS: &[&str] = &["too many open files"];
const PROCESS_SIGNS: &[&str] = &[
    "resource temporarily unavailable",
    "can't start new thread",
    "unable to create native thread",
    "failed to create new os thread",
    "pthread_create",
    "uv_thread_create",
    "cannot create worker gc thread",
];
const RESERVATION_SIGNS: &[&str] = &[
    "cannot allocate",
    "could not allocate",
    "could not reserve",
    "failed to reserve",
    "failed to allocate",
    "failed to map segment",
    "insufficient memory",
    "memory allocation of ",
    "memory exhausted",
    "out of memory allocating",
    "runtime: out of memory",
    "fatal process o",
    "bad_alloc",
    "\nmemoryerror",
];
const DISK_SIGNS: &[&str] = &["no space left on device", "disk quota exceeded"];

const SIGSEGV: i32 = 11;
const SIGXFSZ: i32 = 25;
/// A runtime starts about this many threads for itself.
const RUNTIME_THREADS: u64 = 16;
/// A write to a full disk stops at the end of a block.
const SMALLEST_BLOCK: u64 = 512;

pub struct FinishedRun<'a> {
    pub limits: RunLimits,
    pub folder: &'a Path,
    pub stdout: &'a Spool,
    pub outcome: &'a RunOutcome,
}

impl FinishedRun<'_> {
    pub fn check(&self) -> Result<()> {
        let broke_own_limit = !matches!(self.outcome.stopped, None | Some(Stop::Idle | Stop::Wall))
            || self.outcome.memory > Some(self.limits.memory);
        if broke_own_limit {
            return Ok(());
        }

        if let Some(limit) = self.limit_met().and_then(|kind| CEILINGS.of(kind)) {
            bail!("the program met {limit}; {LIFT_LIMIT}");
        }
        if let Some(error) = self.disk_error() {
            bail!(
                "the program could not write in the cache: {error}; free some space, for instance with \
                 `judge clean`, or set JUDGE_CACHE_DIR to another disk"
            );
        }
        Ok(())
    }

    fn limit_met(&self) -> Option<Ulimit> {
        // A program may ignore a failed write, and end as if all were well.
        if let Some(ceiling) = CEILINGS.file_size
            && (self.sizes_written().contains(&ceiling) || self.stdout.size() == ceiling)
        {
            return Some(Ulimit::FileSize);
        }
        if self.outcome.succeeded() {
            return None;
        }

        let by_itself = self.outcome.stopped.is_none();
        let was_signalled = by_itself && matches!(self.outcome.exit, Exit::Signal(_));
        if CEILINGS.file_size.is_some() && (self.died_of(SIGXFSZ) || self.says(FILE_SIZE_SIGNS)) {
            Some(Ulimit::FileSize)
        } else if by_itself && CEILINGS.cpu_is_reached(self.outcome.time()) {
            Some(Ulimit::Cpu)
        } else if CEILINGS.open_files.is_some() && self.says(OPEN_FILES_SIGNS) {
            Some(Ulimit::OpenFiles)
        } else if CEILINGS.processes.is_some()
            && (self.says(PROCESS_SIGNS) || ((self.hung() || was_signalled) && !has_room_for_threads()))
        {
            Some(Ulimit::Processes)
        } else if CEILINGS.reservation.is_some_and(|ceiling| self.lacked_memory(ceiling)) {
            Some(Ulimit::Reservation)
        } else if let Some(ceiling) = CEILINGS.stack
            && ceiling < self.limits.memory
            && self.outcome.memory >= Some(ceiling / 10 * 9)
            && (self.died_of(SIGSEGV) || (was_signalled && self.says(&["has overflowed its stack"])))
        {
            Some(Ulimit::Stack)
        } else {
            None
        }
    }

    fn lacked_memory(&self, ceiling: u64) -> bool {
        // Each thread reserves a whole stack.
        let need_with = |threads: u64| self.limits.memory.saturating_add(self.limits.stack * threads);
        self.says(RESERVATION_SIGNS)
            || self.says(PROCESS_SIGNS)
            || (self.died_of(SIGSEGV) && ceiling < need_with(1))
            || (self.hung() && ceiling < need_with(RUNTIME_THREADS))
    }

    /// Node waits for ever for threads that it could not start.
    fn hung(&self) -> bool {
        self.outcome.stopped == Some(Stop::Idle)
    }

    fn died_of(&self, signal: i32) -> bool {
        self.outcome.exit == Exit::Signal(signal)
    }

    /// Whether the run printed one of these signs. Stdout counts too, since the JVM complains there.
    fn says(&self, signs: &[&str]) -> bool {
        holds_any(&self.outcome.stderr, signs)
            || holds_any(&self.stdout.head(4 * KIB).unwrap_or_default(), signs)
    }

    /// Returns the sizes of the files that the run has left on the disk.
    fn sizes_written(&self) -> Vec<u64> {
        let mut sizes = Vec::new();
        if self.stdout.path().is_some() {
            sizes.push(self.stdout.size());
        }
        if self.outcome.left_files {
            for entry in walkdir::WalkDir::new(self.folder).into_iter().flatten() {
                if entry.file_type().is_file() {
                    sizes.extend(entry.metadata().map(|metadata| metadata.len()));
                }
            }
        }
        sizes
    }

    /// If the run looks as if the disk were full, tries a write of our own.
    fn disk_error(&self) -> Option<io::Error> {
        let trial_size = if !self.outcome.succeeded() && holds_any(&self.outcome.stderr, DISK_SIGNS) {
            // A compiler that fails deletes what it had written.
            16 * MIB
        } else if self.sizes_written().iter().any(|size| size.is_multiple_of(SMALLEST_BLOCK)) {
            8 * KIB
        } else {
            return None;
        };

        let trial = tempfile::tempfile_in(self.folder)
            .and_then(|mut file| io::copy(&mut io::repeat(1).take(trial_size), &mut file));
        trial.err().filter(|error| matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded))
    }
}

fn has_room_for_threads() -> bool {
    let gate = RwLock::new(());
    std::thread::scope(|scope| {
        let _closed = gate.write();
        let start = || std::thread::Builder::new().spawn_scoped(scope, || drop(gate.read()));
        (0..RUNTIME_THREADS).all(|_| start().is_ok())
    })
}

fn holds_any(printed: &[u8], signs: &[&str]) -> bool {
    let printed = printed.to_ascii_lowercase();
    signs.iter().any(|sign| memchr::memmem::find(&printed, sign.as_bytes()).is_some())
}
