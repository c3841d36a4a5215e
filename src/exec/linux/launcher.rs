//! The launcher process: takes requests, starts each program, watches it, and clears up after it.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::pipe::PipeFlags;
use rustix::process::{Resource, Rlimit};

use super::channel::{Channel, Kind, LauncherReply, Request};
use super::confinement::Confinement;
use super::footprint::Footprint;
use super::landlock::{self, Rulesets};
use super::monitor::Monitor;
use super::process_tree::ProcessTree;
use super::procfs;
use super::sampler::Sampler;
use super::seccomp::{self, Filter, FilterKey};
use super::spawn::Spawner;
use super::supervisor::Supervisor;
use crate::exec::head_and_tail::HeadAndTail;
use crate::exec::inherited::CEILINGS;
use crate::exec::{Exit, RunOutcome, RunSpec, Stop};

pub fn serve() -> ! {
    // SAFETY: the judge passed its socket as stdin, and nothing else in this process uses stdin.
    let channel = Channel::new(unsafe { UnixStream::from_raw_fd(0) });
    // An error is not reported: either the judge has hung up, or it will see the socket close.
    if let Ok(mut launcher) = Launcher::new(channel) {
        _ = launcher.serve();
    }
    // SAFETY: the call takes no pointers, and this process has buffered nothing.
    unsafe { libc::_exit(0) }
}

struct Launcher {
    channel: Channel,
    /// SIGCHLD, and the signals that ask this process to end.
    signals: File,
    key: FilterKey,
    supervisor: Option<Supervisor>,
    /// There are no rulesets if programs are unconfined, or if the kernel has no Landlock.
    rulesets: Option<Rulesets>,
    spawner: Spawner,
    programs_may_fork: bool,
    told_to_end: bool,
}

/// Gives programs the default action for every signal, and this process a descriptor for its own.
fn take_over_signals() -> io::Result<File> {
    // SAFETY: the set is initialised before use, no handler is installed, and the descriptor is new.
    unsafe {
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }

        let mut set = std::mem::zeroed();
        libc::sigemptyset(&mut set);
        for signal in [libc::SIGCHLD, libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
            libc::sigaddset(&mut set, signal);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &set, std::ptr::null_mut());

        match libc::signalfd(-1, &set, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK) {
            -1 => Err(io::Error::last_os_error()),
            descriptor => Ok(File::from_raw_fd(descriptor)),
        }
    }
}

fn close_inherited_descriptors() {
    for descriptor in procfs::numbered("/proc/self/fd") {
        if descriptor > 2 {
            // SAFETY: nothing in this process owns these; the user's shell or the judge left them open.
            unsafe { libc::close(descriptor) };
        }
    }
}

fn disable_core_dumps() -> io::Result<()> {
    // One byte, unlike zero, also keeps a crash from being piped to a dump collector.
    let core = rustix::process::getrlimit(Resource::Core).maximum.map_or(1, |most| most.min(1));
    rustix::process::setrlimit(Resource::Core, Rlimit { current: Some(core), maximum: Some(core) })?;
    Ok(())
}

impl Launcher {
    fn new(mut channel: Channel) -> io::Result<Self> {
        close_inherited_descriptors();
        rustix::thread::set_name(c"launcher")?;
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        disable_core_dumps()?;
        let signals = take_over_signals()?;
        let key = FilterKey::random()?;
        let footprint = Footprint::new();

        // All the above is done while the judge may still be reading its arguments.
        let Kind { confinement, filter } = channel.receive()?;
        let supervisor = match confinement {
            Confinement::Unconfined => None,
            Confinement::Threads | Confinement::Processes => {
                let listener = seccomp::install(filter, confinement == Confinement::Processes, key)?;
                listener.map(|listener| Supervisor::new(listener, key))
            }
        };

        let rulesets =
            (confinement != Confinement::Unconfined && landlock::version().is_ok()).then(Rulesets::new);
        let programs_may_fork = confinement != Confinement::Threads || filter == Filter::Absent;
        let needs_own_signals =
            !programs_may_fork && filter == Filter::Fixed && !landlock::confines_signals();
        let spawner = Spawner::new(key, needs_own_signals, footprint);
        Ok(Self {
            channel,
            signals,
            key,
            supervisor,
            rulesets,
            spawner,
            programs_may_fork,
            told_to_end: false,
        })
    }

    fn serve(&mut self) -> io::Result<()> {
        while !self.told_to_end {
            self.channel.wait(None);
            // Any other request that arrives here is for a run that has already ended.
            if let Request::Run { spec, in_dialogue } = self.channel.receive()? {
                let outcome = self.run(&spec, in_dialogue).map_err(|error| format!("{error:#}"));
                if !self.told_to_end {
                    self.channel.send(&LauncherReply::Finished(outcome), &[])?;
                }
            }
        }
        Ok(())
    }

    fn run(&mut self, spec: &RunSpec, in_dialogue: bool) -> Result<RunOutcome> {
        let [stdin, stdout] = self.channel.take_streams()?;
        // The writing end stays open here, so that the program's exit causes one wake-up and not two.
        let (stderr_reader, stderr_writer) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC)?;
        rustix::io::ioctl_fionbio(&stderr_reader, true)?;

        let ruleset = match (&spec.access, &mut self.rulesets) {
            (Some(access), Some(rulesets)) => {
                Some(rulesets.get(access, spec).context("cannot set up the sandbox")?)
            }
            _ => None,
        };
        let streams = [stdin.as_fd(), stdout.as_fd(), stderr_writer.as_fd()];
        let (pid, started) = self
            .spawner
            .spawn(spec, streams, ruleset)
            .with_context(|| format!("cannot run {}", spec.command[0]))?;

        let mut tree = ProcessTree::new(pid, self.programs_may_fork, self.key);
        let mut monitor = Monitor::new(spec, started, File::from(stdout), in_dialogue);
        let mut stderr = StderrPipe { pipe: stderr_reader, kept: HeadAndTail::default() };
        if in_dialogue {
            _ = self.channel.send(&LauncherReply::Started(pid as u32), &[]);
        }
        let mut sampler =
            spec.sampling.as_ref().and_then(|request| Sampler::new(request, pid, self.key).ok());
        let stopped = self.watch(spec, &mut tree, &mut monitor, &mut stderr, sampler.as_mut());
        let wall = started.elapsed();

        tree.kill_group();
        if let Some(sampler) = sampler {
            sampler.finish();
        }
        let (exit, usage) = tree.end();
        while stderr.read_some() {}
        let (overflow, left_files) = monitor.last_check();
        let seen = self.supervisor.as_mut().map(Supervisor::take_seen);
        let outcome = RunOutcome {
            exit,
            stopped: stopped?.or(overflow),
            cpu: Some(usage.cpu),
            kernel_cpu: Some(usage.kernel_cpu),
            wall,
            memory: Some(usage.memory),
            stderr: stderr.kept.finish(),
            denied: seen.as_ref().and_then(|seen| seen.first_denial),
            left_files,
        };

        if seen.is_some_and(|seen| !seen.killed_its_own) && was_killed_within_limits(&outcome, spec) {
            bail!(
                "the program was killed from outside the judge, as happens when a machine or a container runs \
                 out of memory; free some, or lower --jobs"
            );
        }
        Ok(outcome)
    }

    /// Returns when the program has exited, or with the reason why it must be stopped.
    fn watch(
        &mut self,
        spec: &RunSpec,
        tree: &mut ProcessTree,
        monitor: &mut Monitor,
        stderr: &mut StderrPipe,
        mut sampler: Option<&mut Sampler>,
    ) -> Result<Option<Stop>> {
        loop {
            let has_unread = self.channel.has_more();
            let mut wake_at = if has_unread { Instant::now() } else { monitor.next_check };
            if let Some(sampler) = &sampler {
                wake_at = wake_at.min(sampler.next_sample);
            }
            let wait = wake_at.saturating_duration_since(Instant::now());
            // With no supervisor, the channel fills its place in the array.
            let listener = self.supervisor.as_ref().map_or(self.channel.as_fd(), Supervisor::as_fd);
            let mut watched = [self.signals.as_fd(), self.channel.as_fd(), stderr.pipe.as_fd(), listener]
                .map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN));
            let timeout = Timespec::try_from(wait)?;
            rustix::io::retry_on_intr(|| rustix::event::poll(&mut watched, Some(&timeout)))?;
            let [signalled, has_request, has_stderr, has_referral] =
                watched.map(|fd| !fd.revents().is_empty());

            if signalled {
                self.read_signals();
                if tree.leader_has_exited() {
                    return Ok(None);
                }
            }
            if self.told_to_end {
                break;
            }
            if has_request || has_unread {
                match self.channel.receive() {
                    Ok(Request::Partners(partners)) => monitor.clock.set_partners(partners),
                    Ok(Request::GrantExtension) => monitor.is_extended = true,
                    _ => break,
                }
            }
            if let Some(sampler) = &mut sampler {
                sampler.tick();
            }
            if has_stderr {
                stderr.read_some();
            }
            if has_referral && let Some(supervisor) = &mut self.supervisor {
                supervisor.answer(spec, tree.leader());
            }
            if Instant::now() >= monitor.next_check
                && let Some(stop) = monitor.check(tree)?
            {
                return Ok(Some(stop));
            }
        }
        Ok(Some(Stop::Cancelled))
    }

    fn read_signals(&mut self) {
        const RECORD: usize = size_of::<libc::signalfd_siginfo>();
        let mut records = [0; 4 * RECORD];
        let count = self.signals.read(&mut records).unwrap_or(0);

        let child_signal = (libc::SIGCHLD as u32).to_ne_bytes();
        if records[..count].chunks(RECORD).any(|record| !record.starts_with(&child_signal)) {
            self.told_to_end = true;
        }
    }
}

fn was_killed_within_limits(outcome: &RunOutcome, spec: &RunSpec) -> bool {
    matches!(outcome.exit, Exit::Signal(libc::SIGKILL | libc::SIGTERM))
        && outcome.stopped.is_none()
        && outcome.memory <= Some(spec.limits.memory)
        && !CEILINGS.cpu_is_reached(outcome.time())
}

struct StderrPipe {
    pipe: OwnedFd,
    kept: HeadAndTail,
}

impl StderrPipe {
    /// Returns whether there was anything to read.
    fn read_some(&mut self) -> bool {
        let mut buffer = [std::mem::MaybeUninit::uninit(); 32 * 1024];
        let Ok((read, _)) = rustix::io::read(&self.pipe, &mut buffer) else { return false };
        self.kept.push(read);
        !read.is_empty()
    }
}
