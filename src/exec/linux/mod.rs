//! The Linux runner. Programs are started by launchers: small, long-lived copies of this binary.
//!
//! A child's peak memory starts from its parent's, so the judge itself must not be the parent. A
//! launcher also outlives a killed judge just long enough to end what it started.

pub mod affinity;
mod channel;
mod confinement;
mod footprint;
mod landlock;
mod launcher;
mod means;
mod monitor;
mod process_tree;
pub mod procfs;
mod sampler;
mod seccomp;
mod spawn;
mod stand_ins;
mod supervisor;
mod wall_clock;

use std::io::ErrorKind;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rustix::process::Pid;

use super::{Attachments, Partners, RunOutcome, RunSpec};
use crate::files;
use affinity::LauncherAffinity;
use channel::{Channel, LauncherReply, Request};
use confinement::Confinement;
pub use means::isolation;
use seccomp::Filter;

const LAUNCHER_NAME: &str = "judge-launcher";
/// How soon a waiting judge notices that a run is cancelled.
const CANCEL_POLL: Duration = Duration::from_millis(20);

pub fn serve_if_launcher() {
    let mut args = std::env::args_os();
    if args.next().is_some_and(|name| name == LAUNCHER_NAME)
        && let Some(word) = args.next()
        && let Some(confinement) = Confinement::ALL.into_iter().find(|kind| word == kind.name())
        && let Some(word) = args.next()
        && let Some(filter) = Filter::ALL.into_iter().find(|kind| word == kind.name())
    {
        launcher::serve(confinement, filter);
    }
}

/// One launcher for each kind of confinement, started when first needed.
#[derive(Default)]
pub struct Launchers([Option<LauncherHandle>; Confinement::ALL.len()]);

impl Launchers {
    /// Starts the launcher that most solutions need. Should that fail, the first run tries again and tells.
    pub fn warm_up(&mut self, confined: bool) {
        let confinement = if confined { Confinement::Threads } else { Confinement::Unconfined };
        let slot = &mut self.0[confinement as usize];
        if slot.is_none() {
            *slot = LauncherHandle::start(confinement).ok();
        }
    }

    /// Tells the launchers to end. Dropping them then waits until they have.
    pub fn hang_up(&self) {
        for launcher in self.0.iter().flatten() {
            launcher.channel.hang_up();
        }
    }

    pub fn run(&mut self, spec: RunSpec, attached: &Attachments) -> Result<RunOutcome> {
        let confinement = Confinement::of(&spec);
        let slot = &mut self.0[confinement as usize];
        let mut launcher = match slot.take() {
            Some(launcher) => launcher,
            None => LauncherHandle::start(confinement)?,
        };

        let skips_chmod = !spec.folder_is_scratch && filter_for(confinement) == Filter::Fixed;
        let build_folder = skips_chmod.then(|| spec.folder.clone());

        // A launcher that has died is not put back, so the next run starts another.
        let outcome = launcher.run(spec, attached).context("the launcher of programs has died")?;
        *slot = Some(launcher);
        if let Some(folder) = build_folder {
            mark_programs(&folder);
        }
        outcome.map_err(|message| anyhow!(message))
    }
}

/// With no listener, a confined program's changes to modes and dates succeed and do nothing.
pub fn skips_attributes() -> bool {
    means::filter() == Filter::Fixed
}

fn filter_for(confinement: Confinement) -> Filter {
    if confinement == Confinement::Unconfined { Filter::Absent } else { means::filter() }
}

/// Makes the programs in a build's folder executable, for a linker whose `chmod` was skipped.
fn mark_programs(folder: &Path) {
    for entry in walkdir::WalkDir::new(folder).max_depth(2).into_iter().flatten() {
        if entry.file_type().is_file()
            && let Ok(head) = files::read_head(entry.path(), 4)
            && (head == b"\x7fELF" || head.starts_with(b"#!"))
        {
            _ = files::make_executable(entry.path());
        }
    }
}

/// The judge's side of a launcher process.
struct LauncherHandle {
    channel: Channel,
    process: Child,
    affinity: LauncherAffinity,
}

impl LauncherHandle {
    fn start(confinement: Confinement) -> Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(CANCEL_POLL))?;

        // This name works even if the binary has been replaced since it started.
        let mut command = Command::new("/proc/self/exe");
        command.arg0(LAUNCHER_NAME).args([confinement.name(), filter_for(confinement).name()]);
        // The launcher has its own group, so a signal to the judge's group leaves it alive to clean up.
        command.process_group(0).stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        let process = command.spawn().context("cannot start the launcher, /proc/self/exe")?;

        let affinity = LauncherAffinity::new(Pid::from_child(&process));
        Ok(Self { channel: Channel::new(ours), process, affinity })
    }

    /// The outer error is a broken channel; the inner one is a failure that the launcher reports.
    fn run(
        &mut self,
        mut spec: RunSpec,
        attached: &Attachments,
    ) -> std::io::Result<Result<RunOutcome, String>> {
        let in_dialogue = attached.pid.is_some();
        let _pinned = self.affinity.pin_for_run(!in_dialogue);
        let mut company = spec.extension.as_mut().and_then(|extension| extension.company.take());
        let request = Request::Run { spec: Box::new(spec), in_dialogue };
        self.channel.send(&request, &[attached.stdin.file().as_fd(), attached.stdout.file().as_fd()])?;

        let mut cancel_sent = false;
        let mut partners_sent = Partners::default();
        loop {
            match self.channel.receive() {
                Ok(LauncherReply::Finished(outcome)) => {
                    if let Ok(run) = &outcome {
                        self.affinity.record(run.wall);
                    }
                    return Ok(outcome);
                }
                Ok(LauncherReply::Started(pid)) => {
                    if let Some(ids) = attached.pid {
                        ids.own.store(pid, Ordering::Relaxed);
                    }
                }
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                    if !cancel_sent && attached.cancel.is_raised() {
                        self.channel.send(&Request::Cancel, &[])?;
                        cancel_sent = true;
                    }
                    if company.take_if(|(company, enough)| company.time(Duration::ZERO) >= *enough).is_some()
                    {
                        self.channel.send(&Request::GrantExtension, &[])?;
                    }
                    if let Some(partners) = attached.pid.map(|ids| ids.partners())
                        && partners != partners_sent
                    {
                        self.channel.send(&Request::Partners(partners), &[])?;
                        partners_sent = partners;
                    }
                }
                Err(error) => return Err(error),
            }
        }
    }
}

impl Drop for Launchers {
    fn drop(&mut self) {
        // All are told before any is waited for, so that they end in parallel.
        self.hang_up();
    }
}

impl Drop for LauncherHandle {
    fn drop(&mut self) {
        self.channel.hang_up();
        _ = self.process.wait();
    }
}
