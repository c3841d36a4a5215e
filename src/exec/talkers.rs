//! Watching programs that talk through pipes of their own, where the judge sees no message.

use std::sync::atomic::AtomicU32;
#[cfg(target_os = "linux")]
use std::sync::atomic::Ordering::Relaxed;

use super::DialogueIds;
#[cfg(target_os = "linux")]
use super::linux::{affinity::Huddle, procfs};

static NO_RELAY: AtomicU32 = AtomicU32::new(0);

/// A program's id, from its start on.
#[derive(Default)]
pub struct Talker(AtomicU32);

impl Talker {
    pub fn talking_to<'a>(&'a self, other: &'a Self) -> DialogueIds<'a> {
        DialogueIds { own: &self.0, other: &other.0, relay_threads: [&NO_RELAY; 2] }
    }
}

#[cfg(target_os = "linux")]
impl Talker {
    fn pid(&self) -> Option<i32> {
        Some(self.0.load(Relaxed) as i32).filter(|&pid| pid != 0)
    }

    /// Whether it has yet to start, is running, or has ended unnoticed.
    pub fn is_at_work(&self) -> bool {
        self.pid().is_none_or(|pid| {
            procfs::stat(pid).is_none_or(|stat| stat.has_exited) || procfs::has_ready_thread(pid)
        })
    }
}

#[cfg(not(target_os = "linux"))]
impl Talker {
    pub fn is_at_work(&self) -> bool {
        false
    }
}

/// Keeps a busy conversation on one processor.
#[derive(Default)]
pub struct Pace {
    #[cfg(target_os = "linux")]
    turns: u64,
    #[cfg(target_os = "linux")]
    huddle: Huddle,
}

impl Pace {
    /// To be called every few milliseconds, with those that still run. The first takes part in every exchange.
    #[cfg(target_os = "linux")]
    pub fn look(&mut self, talkers: &[&Talker]) {
        const BUSY_TURNS: u64 = 50;
        let turns_of = |pid: i32| {
            let figures = std::fs::read_to_string(format!("/proc/{pid}/schedstat")).ok()?;
            figures.split_whitespace().nth(2)?.parse::<u64>().ok()
        };
        let turns = talkers.first().and_then(|first| turns_of(first.pid()?)).unwrap_or(0);
        let is_busy = turns >= std::mem::replace(&mut self.turns, turns) + BUSY_TURNS;
        self.huddle.set(talkers.iter().filter(|_| is_busy).filter_map(|talker| talker.pid()));
    }

    #[cfg(not(target_os = "linux"))]
    pub fn look(&mut self, _talkers: &[&Talker]) {}
}
