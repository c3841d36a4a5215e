//! Holding a running program against its limits.

use std::fs::File;
use std::time::{Duration, Instant};

use super::family::{Family, Sample};
use super::procfs;
use crate::exec::{PROCESS_LIMIT, RunSpec, Stop, THREAD_LIMIT, scratch_size};

const TICK: Duration = Duration::from_millis(10);
const SHORTEST_TICK: Duration = Duration::from_millis(1);
/// Measuring the scratch folder costs more than the rest, so it is done on every fourth tick.
const TICKS_PER_SCRATCH_CHECK: u32 = 4;
/// However busy the machine, a patient run ends at this multiple of its wall limit.
const MOST_PATIENCE: u32 = 10;

pub struct Monitor<'a> {
    spec: &'a RunSpec,
    started: Instant,
    stdout: File,
    ticks: u32,
    pub next_check: Instant,
}

impl<'a> Monitor<'a> {
    pub fn new(spec: &'a RunSpec, started: Instant, stdout: File) -> Self {
        Self { spec, started, stdout, ticks: 0, next_check: started + TICK.min(spec.limits.cpu) }
    }

    pub fn check(&mut self, family: &mut Family) -> Option<Stop> {
        let (limits, sample) = (&self.spec.limits, family.sample());
        let cpu_left = limits.cpu.saturating_sub(sample.usage.cpu);
        self.next_check =
            Instant::now() + (cpu_left / sample.threads.max(1) as u32).clamp(SHORTEST_TICK, TICK);
        self.ticks += 1;
        if sample.usage.memory > limits.memory {
            let recursed = procfs::stack_size(family.leader()) > limits.memory / 2;
            Some(if recursed { Stop::Stack } else { Stop::Memory })
        } else if cpu_left.is_zero() {
            Some(Stop::Cpu)
        } else if self.too_much_output() {
            Some(Stop::Output)
        } else if sample.members.len() > PROCESS_LIMIT {
            Some(Stop::Processes)
        } else if sample.threads > THREAD_LIMIT {
            Some(Stop::Threads)
        } else if self.ticks.is_multiple_of(TICKS_PER_SCRATCH_CHECK) && self.too_much_scratch(&sample) {
            Some(Stop::Scratch)
        } else {
            self.past_wall_limit(&sample)
        }
    }

    /// For what a program did after the last tick. Also says whether it left files behind.
    pub fn last_check(&self) -> (Option<Stop>, bool) {
        let scratch = self.spec.folder_is_scratch.then(|| scratch_size(&self.spec.folder)).flatten();
        let overfull = scratch.is_some_and(|bytes| bytes > self.spec.limits.scratch).then_some(Stop::Scratch);
        (self.too_much_output().then_some(Stop::Output).or(overfull), scratch.is_some())
    }

    fn too_much_output(&self) -> bool {
        self.stdout.metadata().is_ok_and(|stdout| stdout.len() > self.spec.limits.output)
    }

    fn too_much_scratch(&self, sample: &Sample) -> bool {
        self.spec.folder_is_scratch && {
            let folder = &self.spec.folder;
            let hidden: u64 = sample.members.iter().map(|&pid| procfs::deleted_but_open(pid, folder)).sum();
            scratch_size(folder).unwrap_or(0).saturating_add(hidden) > self.spec.limits.scratch
        }
    }

    fn past_wall_limit(&self, sample: &Sample) -> Option<Stop> {
        let (limits, elapsed) = (&self.spec.limits, self.started.elapsed());
        if elapsed <= limits.wall {
            return None;
        }
        let queued: Duration = sample.members.iter().map(|&pid| procfs::time_queued(pid)).sum();
        if sample.usage.cpu + queued < elapsed / 4 {
            return Some(Stop::Idle);
        }
        let excused =
            limits.patient && elapsed < limits.wall * MOST_PATIENCE && elapsed <= limits.wall + queued;
        (!excused).then_some(Stop::Wall)
    }
}
