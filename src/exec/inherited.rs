//! Resource limits that the judge was started under, and that its programs inherit.

use std::sync::LazyLock;
use std::time::Duration;

use crate::units::{show_duration, show_size};

/// The judge needs at least this many open files, and each further job needs some more.
const LEAST_OPEN_FILES: u64 = 64;
const OPEN_FILES_PER_JOB: u64 = 32;

/// The limits that the judge cannot lift. None stands for one that no program of ours can meet.
#[derive(Default)]
pub struct Ceilings {
    pub stack: Option<u64>,
    /// Memory that is reserved, touched or not.
    pub reservation: Option<u64>,
    pub file_size: Option<u64>,
    pub cpu: Option<Duration>,
    pub open_files: Option<u64>,
    /// This counts the processes and threads of all the user's programs together.
    pub processes: Option<u64>,
}

pub static CEILINGS: LazyLock<Ceilings> = LazyLock::new(Ceilings::read);

#[cfg(unix)]
macro_rules! limit {
    ($resource:expr) => {{
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: `limit` is a valid place for the result.
        unsafe { libc::getrlimit($resource, &mut limit) };
        limit
    }};
}

/// Raises soft limits as far as the hard ones allow: programs are held to the problem's limits instead.
#[cfg(unix)]
pub fn raise_soft_limits() {
    const ENOUGH_OPEN_FILES: u64 = 8192;
    for (resource, enough) in [
        (libc::RLIMIT_FSIZE, u64::MAX),
        (libc::RLIMIT_CPU, u64::MAX),
        (libc::RLIMIT_AS, u64::MAX),
        (libc::RLIMIT_DATA, u64::MAX),
        (libc::RLIMIT_NPROC, u64::MAX),
        (libc::RLIMIT_NOFILE, ENOUGH_OPEN_FILES),
    ] {
        let limit = limit!(resource);
        let wanted = limit.rlim_max.min(enough);
        if limit.rlim_cur < wanted {
            // SAFETY: the call only reads the new limit.
            unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: wanted, ..limit }) };
        }
    }
}

impl Ceilings {
    #[cfg(unix)]
    fn read() -> Self {
        /// With this many open files, only a program that leaks descriptors runs out.
        const USUAL_OPEN_FILES: u64 = 1024;
        /// No program is allowed a larger file than this.
        const LARGEST_FILE: u64 = 4 * crate::units::GIB;

        // Only Linux counts threads among the processes.
        let most_processes =
            if cfg!(target_os = "linux") { super::THREAD_LIMIT } else { super::PROCESS_LIMIT };
        let below = |resource, bound: u64| Some(limit!(resource).rlim_cur).filter(|&limit| limit < bound);
        let finite = |resource| below(resource, libc::RLIM_INFINITY);
        Self {
            // macOS lets nobody raise it, and does not hold a stack from the linker to it.
            stack: Some(limit!(libc::RLIMIT_STACK).rlim_max)
                .filter(|&limit| limit != libc::RLIM_INFINITY && !cfg!(target_vendor = "apple")),
            reservation: [libc::RLIMIT_AS, libc::RLIMIT_DATA].into_iter().filter_map(finite).min(),
            file_size: below(libc::RLIMIT_FSIZE, LARGEST_FILE + 1),
            cpu: finite(libc::RLIMIT_CPU).map(Duration::from_secs),
            open_files: below(libc::RLIMIT_NOFILE, USUAL_OPEN_FILES),
            processes: below(libc::RLIMIT_NPROC, 2 * most_processes as u64),
        }
    }

    #[cfg(not(unix))]
    fn read() -> Self {
        Self::default()
    }

    pub fn cpu_is_reached(&self, used: Duration) -> bool {
        // The kernel goes by a coarser clock.
        self.cpu.is_some_and(|ceiling| used >= ceiling.mul_f64(0.9))
    }

    /// A limit in words, if it is set.
    pub fn of(&self, kind: Ulimit) -> Option<String> {
        let (flag, amount) = match kind {
            Ulimit::Stack => ("-s", format!("{} of stack", show_size(self.stack?))),
            Ulimit::Reservation => {
                ("-v` or `-d", format!("{} of reserved memory", show_size(self.reservation?)))
            }
            Ulimit::FileSize => ("-f", format!("{} for a file", show_size(self.file_size?))),
            Ulimit::Cpu => ("-t", format!("{} of CPU time", show_duration(self.cpu?))),
            Ulimit::OpenFiles => ("-n", format!("{} open files", self.open_files?)),
            Ulimit::Processes => ("-u", format!("{} processes and threads", self.processes?)),
        };
        Some(format!("the inherited limit of {amount} (`ulimit {flag}`)"))
    }
}

#[derive(Clone, Copy)]
pub enum Ulimit {
    Stack,
    Reservation,
    FileSize,
    Cpu,
    OpenFiles,
    Processes,
}

pub const LIFT_LIMIT: &str = "start the judge from a shell without that limit";

/// The limits that may get in the way of any program, the judge included.
pub fn tight_limits() -> Vec<String> {
    use Ulimit::*;
    [Reservation, FileSize, Cpu, OpenFiles, Processes]
        .into_iter()
        .filter_map(|kind| CEILINGS.of(kind))
        .collect()
}

/// Adds the inherited limits, if there are any, to a failure that they may have caused.
pub fn naming_limits(error: anyhow::Error) -> anyhow::Error {
    let limits = tight_limits();
    if limits.is_empty() {
        return error;
    }
    anyhow::anyhow!("{error:#}\nthe cause may be {}; {LIFT_LIMIT}", limits.join(", or "))
}

/// As many of the `wanted` jobs as the limit on open files has room for.
pub fn possible_jobs(wanted: usize) -> anyhow::Result<usize> {
    let (Some(most), Some(limit)) = (CEILINGS.open_files, CEILINGS.of(Ulimit::OpenFiles)) else {
        return Ok(wanted);
    };
    anyhow::ensure!(
        most >= LEAST_OPEN_FILES,
        "{limit} is below the {LEAST_OPEN_FILES} that are needed; {LIFT_LIMIT}"
    );
    Ok(wanted.min(1 + ((most - LEAST_OPEN_FILES) / OPEN_FILES_PER_JOB) as usize))
}

/// The most stack that a program can be given, if the system sets a bound.
pub fn stack_ceiling() -> Option<u64> {
    CEILINGS.stack
}

/// The most memory that a program may reserve, touched or not, if the system sets a bound.
pub fn reservation_ceiling() -> Option<u64> {
    CEILINGS.reservation
}
