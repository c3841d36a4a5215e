//! The Linux runner. Programs are started by launchers: small, long-lived copies of this binary.
//!
//! A child's peak memory starts from its parent's, so the judge itself must not be the parent. A
//! launcher also outlives a killed judge just long enough to end what it started.

mod channel;
pub mod dialogue;
mod family;
mod footprint;
mod landlock;
mod launcher;
mod monitor;
mod nearness;
mod procfs;
mod seccomp;
mod spawn;
mod supervisor;

use std::io::ErrorKind;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rustix::process::Pid;

use super::{Attachments, RunOutcome, RunSpec};
use channel::{Channel, Reply, Request};
use nearness::Nearness;

const LAUNCHER_NAME: &str = "judge-launcher";
/// How soon a waiting judge notices that a run is cancelled.
const CANCEL_POLL: Duration = Duration::from_millis(20);

/// A launcher installs its seccomp filter once and its programs inherit it, which saves compiling a
/// filter for every run. So each policy has a launcher of its own.
#[derive(Clone, Copy, PartialEq)]
enum Policy {
    Unconfined,
    Threads,
    Processes,
}

const POLICIES: [(Policy, &str); 3] =
    [(Policy::Unconfined, "unconfined"), (Policy::Threads, "threads"), (Policy::Processes, "processes")];

pub fn serve_if_launcher() {
    let mut args = std::env::args_os();
    if args.next().is_some_and(|name| name == LAUNCHER_NAME)
        && let Some(word) = args.next()
        && let Some((policy, _)) = POLICIES.iter().find(|(_, name)| word == *name)
    {
        launcher::serve(*policy);
    }
}

pub fn isolation() -> Result<String, String> {
    let version = landlock::version().ok_or("this kernel has no Landlock (Linux 5.13 or later has it)")?;
    // A filter binds only the thread that installs it.
    let trial = std::thread::spawn(seccomp::try_out).join().unwrap_or(Ok(()));
    trial.map_err(|error| format!("a seccomp filter cannot be installed here: {error}"))?;
    Ok(format!("Landlock version {version} and seccomp"))
}

#[derive(Default)]
pub struct Launchers([Option<Launcher>; 3]);

impl Launchers {
    pub fn run(&mut self, spec: RunSpec, attached: &Attachments) -> Result<RunOutcome> {
        let policy = match &spec.access {
            None => Policy::Unconfined,
            Some(access) if access.processes => Policy::Processes,
            Some(_) => Policy::Threads,
        };
        let slot = &mut self.0[policy as usize];
        let mut launcher = slot.take().map_or_else(|| Launcher::start(policy), Ok)?;
        let outcome = launcher.run(spec, attached).context("the launcher of programs has died")?;
        *slot = Some(launcher);
        outcome.map_err(|message| anyhow!(message))
    }
}

struct Launcher {
    channel: Channel,
    process: Child,
    nearness: Nearness,
}

impl Launcher {
    fn start(policy: Policy) -> Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(CANCEL_POLL))?;
        // This name works even if the binary has been replaced since it started.
        let mut command = Command::new("/proc/self/exe");
        command.arg0(LAUNCHER_NAME).arg(POLICIES[policy as usize].1);
        // In its own group, a signal to the judge's group leaves it alive to clean up.
        command.process_group(0).stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        let process = command.spawn().context("cannot start the launcher; is /proc mounted?")?;
        Ok(Self { channel: Channel::new(ours), nearness: Nearness::new(Pid::from_child(&process)), process })
    }

    fn run(&mut self, spec: RunSpec, attached: &Attachments) -> std::io::Result<Result<RunOutcome, String>> {
        let in_dialogue = attached.pid.is_some();
        let _stay = self.nearness.arrange(!in_dialogue);
        let request = Request::Run { spec: Box::new(spec), announce: in_dialogue };
        self.channel.send(&request, &[attached.stdin.file().as_fd(), attached.stdout.file().as_fd()])?;
        let mut cancel_sent = false;
        loop {
            match self.channel.receive() {
                Ok(Reply::Finished(outcome)) => {
                    return Ok(outcome.inspect(|run| self.nearness.record(run.wall)));
                }
                Ok(Reply::Started(pid)) => {
                    _ = attached.pid.inspect(|slot| slot.store(pid, Ordering::Relaxed))
                }
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                    if !cancel_sent && attached.cancel.is_raised() {
                        self.channel.send(&Request::Cancel, &[])?;
                        cancel_sent = true;
                    }
                }
                Err(error) => return Err(error),
            }
        }
    }
}

impl Drop for Launchers {
    fn drop(&mut self) {
        self.0.iter().flatten().for_each(|launcher| launcher.channel.hang_up());
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.channel.hang_up();
        _ = self.process.wait();
    }
}
