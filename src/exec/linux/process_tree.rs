//! A program and every process that it started: measuring them, and ending them.

use std::time::Duration;

use rustix::process::{Pid, WaitId, WaitIdOptions};

use super::procfs::{self, Descendants, State};
use super::seccomp::FilterKey;
use crate::exec::{Exit, cpu_time, span};
use crate::units::KIB;

/// Asks whether a child has exited, without waiting for it or reaping it.
const PEEK_AT_EXIT: WaitIdOptions =
    WaitIdOptions::EXITED.union(WaitIdOptions::NOHANG).union(WaitIdOptions::NOWAIT);

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// This is known only of processes that have been reaped.
    pub kernel_cpu: Duration,
    pub memory: u64,
}

#[derive(Default)]
pub struct TreeSample {
    pub usage: Usage,
    pub threads: usize,
    pub members: Vec<i32>,
    pub a_main_thread_is_ready: bool,
}

pub struct ProcessTree {
    leader: i32,
    /// Descendants are not looked for if the program cannot start processes.
    descendants: Option<Descendants>,
    key: FilterKey,
    /// This is the usage of the processes that this launcher has reaped.
    reaped: Usage,
    /// The most that a sample has shown: it covers children whose usage nobody collected.
    sampled: Usage,
    last_shared_memory: u64,
    /// The leader's CPU time when it was first seen to have exited.
    cpu_at_exit: Option<Duration>,
}

impl ProcessTree {
    pub fn new(leader: i32, may_grow: bool, key: FilterKey) -> Self {
        // The launcher adopts orphans, so its descendants are exactly this tree.
        let descendants = if may_grow { Some(Descendants::of(std::process::id() as i32)) } else { None };
        Self {
            leader,
            descendants,
            key,
            reaped: Usage::default(),
            sampled: Usage::default(),
            last_shared_memory: 0,
            cpu_at_exit: None,
        }
    }

    pub fn leader(&self) -> i32 {
        self.leader
    }

    /// The leader is left a zombie, which keeps its id from being reused before the group is killed.
    pub fn leader_has_exited(&self) -> bool {
        let Some(leader) = Pid::from_raw(self.leader) else { return true };
        match rustix::process::waitid(WaitId::Pid(leader), PEEK_AT_EXIT) {
            // A stop for sampling is reported unasked.
            Ok(status) => status.is_some_and(|status| !status.trapped()),
            Err(_) => true,
        }
    }

    pub fn peak_memory(&self) -> u64 {
        self.sampled.memory
    }

    fn members(&mut self) -> Vec<i32> {
        match &mut self.descendants {
            Some(descendants) => descendants.list(),
            None => vec![self.leader],
        }
    }

    /// Up to `rough_memory`, shared pages may be counted more than once.
    pub fn sample(&mut self, rough_memory: u64) -> TreeSample {
        let mut sample = TreeSample::default();
        // Parents come first, so a child that is reaped meanwhile is missed once but never counted twice.
        for pid in self.members() {
            let Some(stat) = procfs::stat(pid) else { continue };
            if stat.state == State::Zombie && pid != self.leader && self.reap(pid, libc::WNOHANG).is_some() {
                continue;
            }

            let mut own_cpu = procfs::cpu_clock(pid);
            if stat.has_exited && pid == self.leader {
                self.cpu_at_exit = self.cpu_at_exit.or(own_cpu);
                own_cpu = self.cpu_at_exit;
            }
            sample.usage.cpu += own_cpu.unwrap_or_default() + stat.children_cpu;
            sample.usage.memory += stat.resident;
            sample.threads += stat.threads;
            sample.a_main_thread_is_ready |= stat.state == State::Ready;
            sample.members.push(pid);
        }
        sample.usage.cpu += self.reaped.cpu;
        sample.usage.memory = self.memory_in_use(&sample.members, sample.usage.memory, rough_memory);

        self.sampled.cpu = self.sampled.cpu.max(sample.usage.cpu);
        self.sampled.memory = self.sampled.memory.max(sample.usage.memory);
        sample
    }

    /// Forked processes share pages, so `resident`, the sum of their sizes, is too high. Their
    /// proportional shares do add up, except during a vfork: hence the lower of two samples.
    fn memory_in_use(&mut self, members: &[i32], resident: u64, rough_memory: u64) -> u64 {
        if members.len() <= 1 {
            self.last_shared_memory = 0;
            return resident;
        }

        // Shares are slow to read, and matter only if this could be a new peak.
        let shared = if resident > self.sampled.memory.max(rough_memory) {
            members.iter().map(|&pid| procfs::proportional_memory(pid)).sum()
        } else {
            resident
        };
        let previous = std::mem::replace(&mut self.last_shared_memory, shared);
        shared.min(previous).min(resident)
    }

    /// Returns the wait status, if a process was reaped.
    fn reap(&mut self, pid: i32, options: i32) -> Option<i32> {
        let mut status = 0;
        // SAFETY: all zeros is a valid rusage, and wait4 only fills in the two locals.
        let usage = unsafe {
            let mut usage = std::mem::zeroed();
            if libc::wait4(pid, &mut status, options | libc::__WALL, &mut usage) <= 0 {
                return None;
            }
            usage
        };

        self.reaped.cpu += cpu_time(&usage);
        self.reaped.kernel_cpu += span(usage.ru_stime);
        self.reaped.memory = self.reaped.memory.max(usage.ru_maxrss as u64 * KIB);
        Some(status)
    }

    fn kill(&self, pid: i32) {
        // SAFETY: kill takes no pointers.
        _ = unsafe { self.key.call(libc::SYS_kill, [pid as usize, libc::SIGKILL as usize, 0]) };
    }

    pub fn kill_group(&self) {
        self.kill(-self.leader);
        self.kill(self.leader);
    }

    /// Call this after `kill_group`. It ends and reaps every process, and returns how the leader ended.
    pub fn end(mut self) -> (Exit, Usage) {
        // Freeing a large program's memory takes many milliseconds, which are not charged to it.
        let freeing = self.cpu_since_exit().unwrap_or_default();
        let status = self.reap(self.leader, 0).unwrap_or(libc::SIGKILL);
        if self.descendants.is_some() {
            self.end_descendants();
        }

        let exit = if libc::WIFSIGNALED(status) {
            Exit::Signal(libc::WTERMSIG(status))
        } else {
            Exit::Code(libc::WEXITSTATUS(status))
        };
        let cpu = self.reaped.cpu.saturating_sub(freeing).max(self.sampled.cpu);
        let memory = self.reaped.memory.max(self.sampled.memory);
        (exit, Usage { cpu, kernel_cpu: self.reaped.kernel_cpu, memory })
    }

    fn cpu_since_exit(&self) -> Option<Duration> {
        let at_exit = self.cpu_at_exit?;
        procfs::cpu_clock(self.leader)?.checked_sub(at_exit)
    }

    fn end_descendants(&mut self) {
        // `waitid` fails once no child is left.
        while rustix::process::waitid(WaitId::All, PEEK_AT_EXIT).is_ok() {
            // An unconfined process can leave the group.
            for pid in self.members() {
                self.kill(pid);
            }

            if self.reap(-1, libc::WNOHANG).is_none() {
                std::thread::sleep(Duration::from_millis(1));
            }
            while self.reap(-1, libc::WNOHANG).is_some() {}
        }
    }
}
