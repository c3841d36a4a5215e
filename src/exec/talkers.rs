//! Watching programs that talk through pipes of their own, where the judge sees no message.

#[cfg(target_os = "linux")]
use std::os::unix::fs::FileTypeExt;
use std::sync::atomic::AtomicU32;
#[cfg(target_os = "linux")]
use std::sync::atomic::Ordering::Relaxed;

use super::DialogueIds;
#[cfg(target_os = "linux")]
use super::linux::{affinity::Huddle, procfs};

static NO_RELAY: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum Wait {
    ToRead,
    ToOpen,
}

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

    /// How often it has been given a processor.
    fn turns(&self) -> Option<u64> {
        let figures = std::fs::read_to_string(format!("/proc/{}/schedstat", self.pid()?)).ok()?;
        figures.split_whitespace().nth(2)?.parse().ok()
    }

    /// Only a program with one thread counts as waiting, since a timed wait in another might yet wake it.
    fn waiting_for_a_pipe(&self) -> Option<Wait> {
        let pid = self.pid().filter(|&pid| procfs::threads(pid).len() == 1)?;
        let (call, args) = procfs::sleeping_in(pid, pid)?;
        let is_pipe = || {
            std::fs::metadata(format!("/proc/{pid}/fd/{}", args[0])).is_ok_and(|it| it.file_type().is_fifo())
        };
        match call {
            libc::SYS_read | libc::SYS_readv if is_pipe() => Some(Wait::ToRead),
            // Unlike a wait for a disk, this one can be interrupted.
            libc::SYS_openat
                if std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?.contains(") S ") =>
            {
                Some(Wait::ToOpen)
            }
            _ => None,
        }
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

/// Keeps a busy conversation on one processor, and notices one that has come to a standstill.
#[derive(Default)]
#[cfg(target_os = "linux")]
pub struct Pace {
    turns: u64,
    still_looks: u32,
    huddle: Huddle,
}

#[cfg(target_os = "linux")]
impl Pace {
    /// Call this every few milliseconds with the programs that still run. If all of them wait, it says what for.
    pub fn look(&mut self, talkers: &[&Talker]) -> Option<Wait> {
        const BUSY_TURNS: u64 = 100;
        const STILL_LOOKS: u32 = 10;
        let turns = talkers.iter().filter_map(|talker| talker.turns()).sum();
        let before = std::mem::replace(&mut self.turns, turns);
        let is_busy = turns >= before + BUSY_TURNS;
        self.huddle.set(talkers.iter().filter(|_| is_busy).filter_map(|talker| talker.pid()));

        let waits = || talkers.iter().map(|talker| talker.waiting_for_a_pipe()).collect::<Option<Vec<_>>>();
        let wait = (turns == before).then(waits).flatten().and_then(|waits| waits.into_iter().max());
        self.still_looks = if wait.is_some() { self.still_looks + 1 } else { 0 };
        wait.filter(|_| self.still_looks >= STILL_LOOKS)
    }
}

/// Without /proc, a conversation that stands still lasts until the wall limit.
#[derive(Default)]
#[cfg(not(target_os = "linux"))]
pub struct Pace {}

#[cfg(not(target_os = "linux"))]
impl Pace {
    pub fn look(&mut self, _talkers: &[&Talker]) -> Option<Wait> {
        None
    }
}
