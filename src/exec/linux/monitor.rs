//! Checking a running program against its limits.

use std::fs::File;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::process_tree::{ProcessTree, TreeSample};
use super::procfs;
use super::wall_clock::WallClock;
use crate::exec::scratch::scratch_size;
use crate::exec::{PROCESS_LIMIT, RunSpec, Stop, THREAD_LIMIT};
use crate::units::{MIB, show_duration};

const TICK: Duration = Duration::from_millis(10);
const FIRST_TICK: Duration = Duration::from_millis(3);
const UNMEASURED_TICK: Duration = Duration::from_millis(50);
const SHORTEST_TICK: Duration = Duration::from_millis(1);
/// Freeing this much memory takes about a millisecond.
const LARGE_PROGRAM: u64 = 8 * MIB;
/// Measuring the scratch folder costs more than the rest, so it is done less often.
const SCRATCH_TICK: Duration = Duration::from_millis(40);
/// On a machine that is too busy, a patient run is given up at this multiple of its wall limit.
const MAX_WALL_FACTOR: u32 = 10;

pub struct Monitor<'a> {
    spec: &'a RunSpec,
    started: Instant,
    stdout: File,
    next_scratch_check: Instant,
    pub next_check: Instant,
    pub clock: WallClock,
    pub is_extended: bool,
}

impl<'a> Monitor<'a> {
    pub fn new(spec: &'a RunSpec, started: Instant, stdout: File, in_dialogue: bool) -> Self {
        let first_tick = if spec.is_unmeasured { UNMEASURED_TICK } else { FIRST_TICK };
        Self {
            spec,
            started,
            stdout,
            next_scratch_check: started + SCRATCH_TICK,
            next_check: started + first_tick.min(spec.limits.cpu),
            clock: WallClock::start(in_dialogue),
            is_extended: false,
        }
    }

    pub fn check(&mut self, tree: &mut ProcessTree) -> Result<Option<Stop>> {
        let limits = &self.spec.limits;
        let sample = tree.sample(if self.spec.is_unmeasured { limits.memory } else { 0 });
        self.clock.tick(&sample);
        let most_cpu = match &self.spec.extension {
            Some(extension) if self.is_extended && tree.peak_memory() <= extension.most_memory => {
                extension.cpu.max(limits.cpu)
            }
            _ => limits.cpu,
        };
        let cpu_left = most_cpu.saturating_sub(sample.usage.cpu);

        let now = Instant::now();
        let tick = time_to_next_check(&sample, now - self.started, cpu_left);
        self.next_check = now + if self.spec.is_unmeasured { UNMEASURED_TICK } else { tick };
        let scratch_is_due = now >= self.next_scratch_check;
        if scratch_is_due {
            self.next_scratch_check = now + SCRATCH_TICK;
        }

        let stop = if sample.usage.memory > limits.memory {
            let mostly_stack = procfs::stack_size(tree.leader()) > limits.memory / 2;
            Some(if mostly_stack { Stop::Stack } else { Stop::Memory })
        } else if cpu_left.is_zero() {
            Some(Stop::Cpu)
        } else if self.too_much_output() {
            Some(Stop::Output)
        } else if sample.members.len() > PROCESS_LIMIT {
            Some(Stop::Processes)
        } else if sample.threads > THREAD_LIMIT {
            Some(Stop::Threads)
        } else if scratch_is_due && self.too_much_scratch(&sample) {
            Some(Stop::Scratch)
        } else {
            self.past_wall_limit(sample.usage.cpu)?
        };
        Ok(stop)
    }

    /// Checks what a program did after the last tick. It also says whether the program left files behind.
    pub fn last_check(&self) -> (Option<Stop>, bool) {
        let scratch = if self.spec.folder_is_scratch { scratch_size(&self.spec.folder) } else { None };
        let stop = if self.too_much_output() {
            Some(Stop::Output)
        } else if scratch.is_some_and(|bytes| bytes > self.spec.limits.scratch) {
            Some(Stop::Scratch)
        } else {
            None
        };
        (stop, scratch.is_some())
    }

    fn too_much_output(&self) -> bool {
        self.stdout.metadata().is_ok_and(|stdout| stdout.len() > self.spec.limits.output)
    }

    fn too_much_scratch(&self, sample: &TreeSample) -> bool {
        if !self.spec.folder_is_scratch {
            return false;
        }

        let folder = &self.spec.folder;
        let hidden: u64 = sample.members.iter().map(|&pid| procfs::deleted_but_open(pid, folder)).sum();
        scratch_size(folder).unwrap_or(0).saturating_add(hidden) > self.spec.limits.scratch
    }

    fn past_wall_limit(&self, cpu: Duration) -> Result<Option<Stop>> {
        let limits = &self.spec.limits;
        let passed = self.clock.passed();
        let own_time = self.clock.own_time(cpu);
        if own_time > limits.wall {
            return Ok(Some(if cpu < own_time / 4 { Stop::Idle } else { Stop::Wall }));
        }

        // Running it again alone is quicker than waiting.
        if !limits.patient && passed > limits.wall && own_time < passed * 3 / 4 {
            return Ok(Some(Stop::Wall));
        }
        if passed > limits.wall * MAX_WALL_FACTOR {
            bail!(
                "the machine is too busy: in {} the program got only {} of CPU time; close busy programs, \
                 or lower --jobs",
                show_duration(passed),
                show_duration(cpu)
            );
        }
        Ok(None)
    }
}

fn time_to_next_check(sample: &TreeSample, elapsed: Duration, cpu_left: Duration) -> Duration {
    // The freeing of memory counts as CPU time until the exit is seen, so the wait is short
    // wherever that would be a large share of the figure.
    let to_see_exit = if sample.usage.memory > LARGE_PROGRAM && sample.threads == 1 {
        SHORTEST_TICK + elapsed / 64
    } else {
        FIRST_TICK + elapsed / 10
    };
    let to_cpu_limit = cpu_left / sample.threads.max(1) as u32;
    to_see_exit.min(to_cpu_limit).clamp(SHORTEST_TICK, TICK)
}
