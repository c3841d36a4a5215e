//! Starting and ending a launcher's process.
//!
//! A launcher is usually a new execution of this binary. While the judge is still small and has one thread, a
//! fork serves as well, and saves loading the binary again.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result};
use rustix::process::{Pid, WaitOptions};

use super::channel::Channel;
use super::launcher;
use crate::sync::lock;

const LAUNCHER_NAME: &str = "judge-launcher";
/// This name works even if the binary has been replaced since it started.
const OWN_BINARY: &str = "/proc/self/exe";

/// The forked launchers that no worker has taken yet.
static SPARES: Mutex<Vec<LauncherProcess>> = Mutex::new(Vec::new());

pub fn serve_if_launcher() {
    if std::env::args_os().next().is_some_and(|name| name == LAUNCHER_NAME) {
        launcher::serve();
    }
}

/// Forks launchers for the first workers. One that cannot be forked is started later, in the usual way.
///
/// # Safety
///
/// The process must have only one thread.
pub unsafe fn fork_spares(count: usize) {
    // Without /proc, a launcher could enforce no limit. The usual way then fails, and says so.
    if !Path::new(OWN_BINARY).exists() {
        return;
    }
    let processors = rustix::thread::sched_getaffinity(None).map_or(1, |set| set.count() as usize);
    for _ in 0..count.min(processors) {
        // SAFETY: the caller vouches for it.
        if let Ok(spare) = unsafe { LauncherProcess::fork() } {
            // The oldest is the first to be ready, and so the first to be taken.
            lock(&SPARES).insert(0, spare);
        }
    }
}

pub fn end_spares() {
    lock(&SPARES).clear();
}

/// A launcher has its own process group, so a signal to the judge's group leaves it alive to clean up.
pub struct LauncherProcess {
    pub channel: Channel,
    pub pid: Pid,
}

impl LauncherProcess {
    /// Returns a launcher that has yet to be told its kind.
    pub fn start() -> Result<Self> {
        let spare = lock(&SPARES).pop();
        spare.map_or_else(Self::execute, Ok)
    }

    fn execute() -> Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = Command::new(OWN_BINARY);
        command.arg0(LAUNCHER_NAME).process_group(0);
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        let child = command.spawn().with_context(|| format!("cannot start the launcher, {OWN_BINARY}"))?;
        Ok(Self { channel: Channel::new(ours), pid: Pid::from_child(&child) })
    }

    /// # Safety
    ///
    /// The process must have only one thread.
    unsafe fn fork() -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let null = File::options().write(true).open("/dev/null")?;
        // SAFETY: no other thread can have left a lock taken. The child never returns, so it drops nothing that
        // owns one of the descriptors which it replaces or closes.
        let pid = unsafe {
            let pid = libc::fork();
            if pid == 0 {
                for (target, stream) in (0..).zip([theirs.as_raw_fd(), null.as_raw_fd(), null.as_raw_fd()]) {
                    libc::dup2(stream, target);
                }
                _ = std::panic::catch_unwind(|| launcher::serve());
                libc::_exit(1);
            }
            pid
        };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
        let process = Self { channel: Channel::new(ours), pid };
        rustix::process::setpgid(Some(pid), Some(pid))?;
        Ok(process)
    }
}

impl Drop for LauncherProcess {
    fn drop(&mut self) {
        self.channel.hang_up();
        _ = rustix::io::retry_on_intr(|| rustix::process::waitpid(Some(self.pid), WaitOptions::empty()));
    }
}
