//! The wall time that is a program's own doing: all of it, less what it waited for the machine.
//!
//! The kernel counts such waiting for each thread, but forgets a thread that has ended, and is silent
//! on a wait that still goes on. So this looks at every tick whether any thread is ready to run.

use std::time::{Duration, Instant};

use super::process_tree::TreeSample;
use super::procfs::{self, State};
use crate::exec::{Partners, Stopwatch};

/// The next look at a program's threads waits this long for each thread, which is about ten times what it costs.
const REST_PER_THREAD: Duration = Duration::from_micros(150);

pub struct WallClock {
    stopwatch: Stopwatch,
    /// All the time so far, but for that in which the judge stood still.
    passed: Duration,
    /// The part of it in which the program, or one that it talks to, ran or was ready to.
    ready: Duration,
    /// These are the programs that it talks to, if it is in a dialogue.
    partners: Option<Partners>,
    partner_cpu: Duration,
    a_thread_was_ready: bool,
    next_look_at_threads: Instant,
}

impl WallClock {
    pub fn start(in_dialogue: bool) -> Self {
        Self {
            stopwatch: Stopwatch::start(),
            passed: Duration::ZERO,
            ready: Duration::ZERO,
            partners: in_dialogue.then(Partners::default),
            partner_cpu: Duration::ZERO,
            a_thread_was_ready: false,
            next_look_at_threads: Instant::now(),
        }
    }

    pub(super) fn set_partners(&mut self, partners: Partners) {
        self.partners = Some(partners);
    }

    pub fn passed(&self) -> Duration {
        self.passed
    }

    /// Returns the own time of a program that has used `cpu`. The work of the program that it talks to counts too.
    pub fn own_time(&self, cpu: Duration) -> Duration {
        let waited = self.ready.saturating_sub(cpu + self.partner_cpu);
        self.passed - waited
    }

    /// Takes the time since the last tick to have been spent as this moment is.
    pub fn tick(&mut self, sample: &TreeSample) {
        let step = self.stopwatch.step();
        let mut is_ready = self.program_is_ready(sample);

        if let Some(partners) = self.partners {
            if let Some(cpu) = partner_cpu(partners) {
                self.partner_cpu = self.partner_cpu.max(cpu);
            }
            if !is_ready && dialogue_stands_still(partners) {
                return;
            }
            is_ready = is_ready || partner_is_ready(partners);
        }

        self.passed += step;
        if is_ready {
            self.ready += step;
        }
    }

    fn program_is_ready(&mut self, sample: &TreeSample) -> bool {
        let has_only_main_threads = sample.threads <= sample.members.len();
        if sample.a_main_thread_is_ready || has_only_main_threads {
            return sample.a_main_thread_is_ready;
        }

        let now = Instant::now();
        if now >= self.next_look_at_threads {
            self.a_thread_was_ready = sample.members.iter().any(|&pid| procfs::has_ready_thread(pid));
            self.next_look_at_threads = now + REST_PER_THREAD * sample.threads as u32;
        }
        self.a_thread_was_ready
    }
}

fn judge() -> i32 {
    std::os::unix::process::parent_id() as i32
}

fn partner_cpu(partners: Partners) -> Option<Duration> {
    if partners.program == 0 { None } else { procfs::cpu_clock(partners.program as i32) }
}

/// Whether the other program has yet to start, or the judge, which carries every message, is stopped.
fn dialogue_stands_still(partners: Partners) -> bool {
    partners.program == 0 || procfs::thread_state(judge(), judge()) == Some(State::Stopped)
}

fn partner_is_ready(partners: Partners) -> bool {
    let is_ready = |&thread: &u32| procfs::thread_state(judge(), thread as i32) == Some(State::Ready);
    partners.relay_threads.iter().any(is_ready) || procfs::has_ready_thread(partners.program as i32)
}
