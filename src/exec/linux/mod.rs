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
mod launcher_process;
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

use std::os::fd::AsFd;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::{Attachments, Partners, RunOutcome, RunSpec};
use crate::files;
use affinity::LauncherAffinity;
use channel::{Kind, LauncherReply, Request};
use confinement::Confinement;
use launcher_process::LauncherProcess;
pub use launcher_process::{end_spares, fork_spares, serve_if_launcher};
pub use means::isolation;
use seccomp::Filter;

/// How soon a waiting judge notices that a run is cancelled.
const CANCEL_POLL: Duration = Duration::from_millis(20);

/// One launcher for each kind of confinement, started when first needed.
#[derive(Default)]
pub struct Launchers([Option<LauncherHandle>; Confinement::COUNT]);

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
            launcher.process.channel.hang_up();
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
    process: LauncherProcess,
    affinity: LauncherAffinity,
}

impl LauncherHandle {
    fn start(confinement: Confinement) -> Result<Self> {
        let process = LauncherProcess::start()?;
        // A launcher that has already died is noticed at its first run.
        _ = process.channel.send(&Kind { confinement, filter: filter_for(confinement) }, &[]);
        Ok(Self { affinity: LauncherAffinity::new(process.pid), process })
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
        let channel = &mut self.process.channel;
        let request = Request::Run { spec: Box::new(spec), in_dialogue };
        channel.send(&request, &[attached.stdin.file().as_fd(), attached.stdout.file().as_fd()])?;

        let mut cancel_sent = false;
        let mut partners_sent = Partners::default();
        loop {
            if channel.wait(Some(CANCEL_POLL)) {
                match channel.receive()? {
                    LauncherReply::Finished(outcome) => {
                        if let Ok(run) = &outcome {
                            self.affinity.record(run.wall);
                        }
                        return Ok(outcome);
                    }
                    LauncherReply::Started(pid) => {
                        if let Some(ids) = attached.pid {
                            ids.own.store(pid, Ordering::Relaxed);
                        }
                        continue;
                    }
                }
            }
            if !cancel_sent && attached.cancel.is_raised() {
                channel.send(&Request::Cancel, &[])?;
                cancel_sent = true;
            }
            if company.take_if(|(company, enough)| company.time(Duration::ZERO) >= *enough).is_some() {
                channel.send(&Request::GrantExtension, &[])?;
            }
            if let Some(partners) = attached.pid.map(|ids| ids.partners())
                && partners != partners_sent
            {
                channel.send(&Request::Partners(partners), &[])?;
                partners_sent = partners;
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
