//! A program and every process that it started: measuring them, and ending them.

use std::time::Duration;

use rustix::process::{WaitId, WaitIdOptions};

use super::procfs::{self, Descendants};
use super::seccomp::Pass;
use crate::exec::{Exit, cpu_time};
use crate::units::KIB;

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: u64,
}

#[derive(Default)]
pub struct Sample {
    pub usage: Usage,
    pub threads: usize,
    pub members: Vec<i32>,
}

pub struct Family {
    leader: i32,
    /// None if the program cannot start processes.
    descendants: Option<Descendants>,
    pass: Pass,
    /// Of the processes that this launcher has reaped.
    reaped: Usage,
    /// The most that a sample has shown: it covers children whose usage nobody collected.
    sampled: Usage,
    last_shared_memory: u64,
    /// The leader's CPU time when it was first seen to have exited.
    cpu_at_exit: Option<Duration>,
}

impl Family {
    pub fn new(leader: i32, may_grow: bool, pass: Pass) -> Self {
        // The launcher adopts orphans, so its descendants are exactly this family.
        let descendants = may_grow.then(|| Descendants::of(std::process::id() as i32));
        Self {
            leader,
            descendants,
            pass,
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
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        rustix::process::Pid::from_raw(self.leader)
            .is_none_or(|leader| !matches!(rustix::process::waitid(WaitId::Pid(leader), options), Ok(None)))
    }

    fn members(&mut self) -> Vec<i32> {
        self.descendants.as_mut().map_or_else(|| vec![self.leader], Descendants::list)
    }

    pub fn sample(&mut self) -> Sample {
        let mut sample = Sample::default();
        // Parents come first, so a child that is reaped meanwhile is missed once but never counted twice.
        for pid in self.members() {
            let Some(stat) = procfs::stat(pid) else { continue };
            if stat.is_zombie && pid != self.leader && self.reap(pid, libc::WNOHANG).is_some() {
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
            sample.members.push(pid);
        }
        sample.usage.cpu += self.reaped.cpu;
        let mut shared_memory = 0;
        if sample.members.len() > 1 {
            // Forked processes share pages, so their sizes do not add up. Their shares do, except in
            // the instant of a vfork: hence the lower of two samples.
            shared_memory = sample.usage.memory;
            if shared_memory > self.sampled.memory {
                shared_memory = sample.members.iter().map(|&pid| procfs::proportional_memory(pid)).sum();
            }
            sample.usage.memory = shared_memory.min(self.last_shared_memory).min(sample.usage.memory);
        }
        self.last_shared_memory = shared_memory;
        self.sampled.cpu = self.sampled.cpu.max(sample.usage.cpu);
        self.sampled.memory = self.sampled.memory.max(sample.usage.memory);
        sample
    }

    /// Returns the wait status, if a process was reaped.
    fn reap(&mut self, pid: i32, options: i32) -> Option<i32> {
        let mut status = 0;
        // SAFETY: all zeros is a valid rusage, and wait4 only fills in the two locals.
        let usage = unsafe {
            let mut usage = std::mem::zeroed();
            (libc::wait4(pid, &mut status, options | libc::__WALL, &mut usage) > 0).then_some(usage)?
        };
        self.reaped.cpu += cpu_time(&usage);
        self.reaped.memory = self.reaped.memory.max(usage.ru_maxrss as u64 * KIB);
        Some(status)
    }

    fn kill(&self, pid: i32) {
        // SAFETY: kill takes no pointers.
        _ = unsafe { self.pass.call(libc::SYS_kill, [pid as usize, libc::SIGKILL as usize, 0]) };
    }

    /// Kills and reaps everyone, and returns how the leader ended.
    pub fn end(mut self) -> (Exit, Usage) {
        self.kill(-self.leader);
        self.kill(self.leader);
        // Freeing a large program's memory takes many milliseconds that its own clock never showed.
        let freeing = self.cpu_at_exit.and_then(|then| procfs::cpu_clock(self.leader)?.checked_sub(then));
        let status = self.reap(self.leader, 0).unwrap_or(libc::SIGKILL);
        let any_child = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        while self.descendants.is_some() && rustix::process::waitid(WaitId::All, any_child).is_ok() {
            // An unconfined process can leave the group.
            self.members().into_iter().for_each(|pid| self.kill(pid));
            if self.reap(-1, libc::WNOHANG).is_none() {
                std::thread::sleep(Duration::from_millis(1));
            }
            while self.reap(-1, libc::WNOHANG).is_some() {}
        }
        let exit = match libc::WIFSIGNALED(status) {
            true => Exit::Signal(libc::WTERMSIG(status)),
            false => Exit::Code(libc::WEXITSTATUS(status)),
        };
        let (reaped, sampled) = (self.reaped, self.sampled);
        let cpu = reaped.cpu.saturating_sub(freeing.unwrap_or_default()).max(sampled.cpu);
        (exit, Usage { cpu, memory: reaped.memory.max(sampled.memory) })
    }
}
