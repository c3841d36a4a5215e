//! Sampling a program: stopping a thread for a moment, to copy its registers and the top of its stack.
//!
//! A parent may trace its child without any rights. Each thread is traced only for that moment, so the
//! program's signals, new threads and exit need no handling here.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use super::procfs::{self, State};
use super::seccomp::FilterKey;
use crate::exec::samples::{Record, Registers, Sample, Sampling};

/// This much stack holds the deepest calls in a standard library. Below those, only the user's own frames follow.
const STACK_BYTES: usize = 32 * 1024;
const MOST_SAMPLES: usize = 1000;
/// The mappings are seldom read again, since libraries are mostly loaded at the start.
const SAMPLES_PER_MAPPINGS: usize = 32;

pub struct Sampler<'a> {
    request: &'a Sampling,
    file: File,
    leader: i32,
    key: FilterKey,
    /// These threads were told to stop, and have not been seen to stop yet.
    traced: Vec<i32>,
    taken: usize,
    random: fastrand::Rng,
    pub next_sample: Instant,
}

impl<'a> Sampler<'a> {
    pub fn new(request: &'a Sampling, leader: i32, key: FilterKey) -> io::Result<Self> {
        Ok(Self {
            request,
            file: File::options().append(true).open(&request.file)?,
            leader,
            key,
            traced: Vec::new(),
            taken: 0,
            random: fastrand::Rng::with_seed(1),
            next_sample: Instant::now() + request.interval,
        })
    }

    /// Call this at `next_sample`, and after every SIGCHLD.
    pub fn tick(&mut self) {
        for thread in std::mem::take(&mut self.traced) {
            if !self.collect(thread) {
                self.traced.push(thread);
            }
        }

        if Instant::now() < self.next_sample {
            return;
        }
        // The intervals are uneven, so that the samples keep step with no loop.
        self.next_sample = Instant::now() + self.request.interval.mul_f64(0.5 + self.random.f64());
        for thread in procfs::threads(self.leader) {
            let is_at_work = procfs::thread_state(self.leader, thread) == Some(State::Ready);
            if is_at_work && !self.traced.contains(&thread) && self.taken < MOST_SAMPLES {
                self.interrupt(thread);
            }
        }
    }

    fn ptrace(&self, request: libc::c_uint, thread: i32, data: usize) -> io::Result<()> {
        // SAFETY: `data` is a pointer only for GETREGS, whose caller vouches for it.
        unsafe { self.key.call(libc::SYS_ptrace, [request as usize, thread as usize, 0, data]) }.map(drop)
    }

    fn interrupt(&mut self, thread: i32) {
        match self.ptrace(libc::PTRACE_SEIZE as _, thread, 0) {
            Ok(()) => {
                self.traced.push(thread);
                _ = self.ptrace(libc::PTRACE_INTERRUPT as _, thread, 0);
            }
            // A thread that is ending refuses too.
            Err(error)
                if procfs::thread_state(self.leader, thread) == Some(State::Ready) && self.taken == 0 =>
            {
                self.refuse(&format!("this system lets no program trace its child ({error})"));
            }
            Err(_) => {}
        }
    }

    fn refuse(&mut self, reason: &str) {
        self.write(&Record::Refused(reason));
        self.next_sample = Instant::now() + Duration::from_secs(86_400);
    }

    /// Takes its sample if it has stopped. Returns whether it is no longer traced.
    fn collect(&mut self, thread: i32) -> bool {
        let Ok(event) = peek(thread, libc::WNOHANG) else { return true };
        // SAFETY: waitid has filled in a child's event, or left all zero.
        let (reported, status) = unsafe { (event.si_pid(), event.si_status()) };
        if reported == 0 {
            return false;
        }
        if event.si_code != libc::CLD_TRAPPED {
            self.reap(thread);
            return true;
        }

        self.sample(thread);
        // The thread may have stopped for a signal of its own, which it must still get.
        let signal = if status >> 8 == 0 { status } else { 0 };
        self.ptrace(libc::PTRACE_DETACH as _, thread, signal as usize).is_ok()
    }

    fn sample(&mut self, thread: i32) {
        let (registers, writing_to) = match self.registers(thread) {
            Ok(registers) => registers,
            Err(error) if error.kind() == io::ErrorKind::Unsupported => {
                return self.refuse(&error.to_string());
            }
            Err(_) => return,
        };

        let mut stack = Vec::new();
        if self.request.with_stacks {
            if (self.taken.is_power_of_two() || self.taken.is_multiple_of(SAMPLES_PER_MAPPINGS))
                && let Ok(mappings) = fs::read(format!("/proc/{thread}/maps"))
            {
                self.write(&Record::Mappings(&String::from_utf8_lossy(&mappings)));
            }
            stack.resize(STACK_BYTES, 0);
            let memory = File::open(format!("/proc/{thread}/mem"));
            let length = memory.and_then(|memory| memory.read_at(&mut stack, registers.stack));
            stack.truncate(length.unwrap_or(0));
        }
        self.taken += 1;
        self.write(&Record::Sample(Sample { registers, writing_to, stack: &stack }));
    }

    #[cfg(target_arch = "x86_64")]
    fn registers(&self, thread: i32) -> io::Result<(Registers, Option<u64>)> {
        // SAFETY: it holds only numbers.
        let mut all: libc::user_regs_struct = unsafe { std::mem::zeroed() };
        self.ptrace(libc::PTRACE_GETREGS as _, thread, &raw mut all as usize)?;
        // A thread in a system call stops on its way out, with the call's number still at hand.
        let is_writing = [libc::SYS_write, libc::SYS_writev].contains(&(all.orig_rax as i64));
        Ok((
            Registers { instruction: all.rip, stack: all.rsp, frame: all.rbp },
            is_writing.then_some(all.rdi),
        ))
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn registers(&self, _: i32) -> io::Result<(Registers, Option<u64>)> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "sampling needs an x86-64 processor"))
    }

    /// A full disk only costs samples.
    fn write(&self, record: &Record) {
        if let Ok(bytes) = postcard::to_stdvec(record) {
            _ = io::Write::write_all(&mut &self.file, &bytes);
        }
    }

    /// The leader's exit is left for the one who measures it.
    fn reap(&self, thread: i32) {
        if thread != self.leader {
            // SAFETY: no memory is passed.
            unsafe { libc::waitpid(thread, std::ptr::null_mut(), libc::__WALL) };
        }
    }

    /// Call this once the program has been killed. It cannot be reaped before its traced threads are.
    pub fn finish(self) {
        for &thread in &self.traced {
            while thread != self.leader && peek(thread, 0).is_ok() {
                self.reap(thread);
            }
        }
    }
}

/// A thread's stop or exit, which stays to be waited for.
fn peek(thread: i32, options: i32) -> io::Result<libc::siginfo_t> {
    let options = options | libc::WEXITED | libc::WSTOPPED | libc::WNOWAIT | libc::__WALL;
    // SAFETY: all zeros is a valid event, and waitid only fills it in.
    unsafe {
        let mut event = std::mem::zeroed();
        match libc::waitid(libc::P_PID, thread as _, &mut event, options) {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(event),
        }
    }
}
