//! A running program on macOS and other Unix: a process group, and `wait4` for its own figures.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::Usage;
use crate::exec::{Exit, RunSpec, cpu_time};

pub struct Running {
    pub child: Child,
    /// This channel closes when the program has exited. It is not reaped until `end`, so its id stays its own.
    exited: Receiver<()>,
    memory_limit: u64,
}

impl Running {
    pub fn start(command: &mut Command, spec: &RunSpec) -> io::Result<Self> {
        set_limits(command, spec);
        let child = command.process_group(0).spawn()?;
        let (alive, exited) = mpsc::channel();
        let id = child.id();
        let waiter = std::thread::Builder::new().spawn(move || {
            await_exit(id);
            drop(alive);
        });

        let running = Self { child, exited, memory_limit: spec.limits.memory };
        match waiter {
            Ok(_) => Ok(running),
            Err(error) => running.end().and(Err(error)),
        }
    }

    pub fn exits_within(&mut self, time: Duration) -> io::Result<bool> {
        Ok(self.exited.recv_timeout(time) == Err(RecvTimeoutError::Disconnected))
    }

    /// Measures the program itself, without its children.
    pub fn usage(&self) -> Usage {
        current_usage(self.child.id() as i32).unwrap_or_default()
    }

    /// Ends the program and its children, unless they have ended.
    pub fn end(self) -> io::Result<(Exit, Usage)> {
        let id = self.child.id() as i32;
        // SAFETY: no memory is involved, and the id is not reused before it is reaped.
        unsafe { libc::killpg(id, libc::SIGKILL) };
        // SAFETY: likewise. It may have left its group.
        unsafe { libc::kill(id, libc::SIGKILL) };
        _ = self.exited.recv();

        // SAFETY: all zeros is a valid rusage, and wait4 only fills in the two locals.
        let (status, usage) = unsafe {
            let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
            if libc::wait4(id, &mut status, 0, &mut usage) != id {
                return Err(io::Error::last_os_error());
            }
            (status, usage)
        };
        let exit = if libc::WIFSIGNALED(status) {
            Exit::Signal(libc::WTERMSIG(status))
        } else {
            Exit::Code(libc::WEXITSTATUS(status))
        };

        // Some systems start a child's peak from its parent's size, which must not make an MLE.
        let peak = peak_bytes(&usage);
        let is_known = peak > 0 && (peak <= self.memory_limit || peak > own_peak());
        Ok((exit, Usage { cpu: Some(cpu_time(&usage)), memory: is_known.then_some(peak) }))
    }
}

fn set_limits(command: &mut Command, spec: &RunSpec) {
    let bytes = spec.limits.output.max(spec.limits.scratch) + 1;
    let file_size = libc::rlimit { rlim_cur: bytes as _, rlim_max: bytes as _ };

    // The kernel's limit, in whole seconds, binds children, and serves where a running program cannot be measured.
    let seconds = spec.limits.cpu.as_secs() + 1;
    let cpu = libc::rlimit { rlim_cur: seconds as _, rlim_max: (seconds + 1) as _ };
    let stack_bytes = spec.limits.stack;

    // SAFETY: these calls are safe between fork and exec, and use only these copied values and a local.
    unsafe {
        command.pre_exec(move || {
            let mut stack: libc::rlimit = std::mem::zeroed();
            libc::getrlimit(libc::RLIMIT_STACK, &mut stack);
            stack.rlim_cur = stack.rlim_max.min(stack_bytes as _);
            libc::setrlimit(libc::RLIMIT_STACK, &stack);

            libc::signal(libc::SIGXFSZ, libc::SIG_DFL);
            libc::setrlimit(libc::RLIMIT_FSIZE, &file_size);
            libc::setrlimit(libc::RLIMIT_CPU, &cpu);
            Ok(())
        });
    }
}

fn await_exit(id: u32) {
    const EXITS: [i32; 3] = [libc::CLD_EXITED, libc::CLD_KILLED, libc::CLD_DUMPED];
    loop {
        // SAFETY: all zeros is a valid siginfo_t, and waitid only fills it in.
        let (result, info) = unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            (libc::waitid(libc::P_PID, id as _, &mut info, libc::WEXITED | libc::WNOWAIT), info)
        };
        match result {
            0 if EXITS.contains(&info.si_code) => return,
            // macOS also tells of a program that has only been stopped.
            0 => std::thread::sleep(super::TICK),
            _ if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}

fn peak_bytes(usage: &libc::rusage) -> u64 {
    usage.ru_maxrss as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 }
}

fn own_peak() -> u64 {
    // SAFETY: all zeros is a valid rusage, and getrusage only fills it in.
    unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        peak_bytes(&usage)
    }
}

/// macOS gives times in a unit that differs between processors, so only the kernel's limit bounds those.
#[cfg(target_os = "macos")]
fn current_usage(id: i32) -> Option<Usage> {
    let size = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: all zeros is a valid proc_taskinfo, and at most `size` bytes are written to it.
    unsafe {
        let mut info: libc::proc_taskinfo = std::mem::zeroed();
        let written = libc::proc_pidinfo(id, libc::PROC_PIDTASKINFO, 0, (&raw mut info).cast(), size);
        (written == size).then_some(Usage { cpu: None, memory: Some(info.pti_resident_size) })
    }
}

#[cfg(target_os = "linux")]
fn current_usage(id: i32) -> Option<Usage> {
    use crate::exec::linux::procfs;
    Some(Usage { cpu: procfs::cpu_clock(id), memory: Some(procfs::stat(id)?.resident) })
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn current_usage(_id: i32) -> Option<Usage> {
    None
}
