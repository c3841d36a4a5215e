//! Watching two programs talk: noticing a deadlock, and keeping a lively dialogue on one processor.

use std::fs;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rustix::process::Pid;
use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::nearness::only;
use super::procfs::{self, Descendants};
use crate::exec::relay::{Relay, Speaker, Stall};

/// Another thread's timed wait may yet end and break the deadlock, so with threads it must last.
const THREADED_PATIENCE: Duration = Duration::from_millis(500);
/// Messages between two looks that make a dialogue lively.
const LIVELY: u64 = 100;

#[derive(Clone, Copy, PartialEq)]
enum Waiting {
    ToRead,
    ToWrite,
}

#[derive(Default)]
pub struct Watcher {
    messages: u64,
    stalled_since: Option<Instant>,
    families: [Option<Descendants>; 2],
    /// The threads that were moved to one processor.
    gathered: Vec<Pid>,
}

impl Watcher {
    /// To be called every few milliseconds while both programs run.
    pub fn look(&mut self, relay: &Relay) -> Option<Stall> {
        let messages = relay.messages.load(Relaxed);
        let fresh = messages - std::mem::replace(&mut self.messages, messages);
        self.place(relay, fresh >= LIVELY);
        let stall = if fresh == 0 { self.stall(relay) } else { None };
        // The looks are not atomic, but two alike with no message between them prove the stall.
        let Some((stall, patience)) = stall.filter(|_| relay.messages.load(Relaxed) == messages) else {
            self.stalled_since = None;
            return None;
        };
        let seen_before = self.stalled_since.is_some();
        (self.stalled_since.get_or_insert_with(Instant::now).elapsed() >= patience && seen_before)
            .then_some(stall)
    }

    /// In a dialogue only one side runs at a time, and waking a sleeping processor costs several
    /// times more than switching on a busy one.
    fn place(&mut self, relay: &Relay, lively: bool) {
        if lively && self.gathered.is_empty() {
            let ids = relay.parties.iter().flat_map(|party| [&party.pid, &party.carrier]);
            self.gathered.extend(ids.filter_map(|id| Pid::from_raw(id.load(Relaxed) as i32)));
            let here = only(sched_getcpu());
            self.gathered.iter().for_each(|&thread| _ = sched_setaffinity(Some(thread), &here));
        } else if !lively
            && !self.gathered.is_empty()
            && let Ok(anywhere) = sched_getaffinity(None)
        {
            self.gathered.drain(..).for_each(|thread| _ = sched_setaffinity(Some(thread), &anywhere));
        }
    }

    fn stall(&mut self, relay: &Relay) -> Option<(Stall, Duration)> {
        let speakers = [Speaker::Solution, Speaker::Interactor];
        let [(solution, solution_threads), (interactor, interactor_threads)] =
            [self.waiting(relay, speakers[0])?, self.waiting(relay, speakers[1])?];
        let carrier_waits = |speaker| match relay.party(speaker).carrier.load(Relaxed) as i32 {
            0 => true,
            thread => procfs::sleeping_in(std::process::id() as i32, thread).is_some_and(|(call, _)| {
                call == if solution == Waiting::ToRead { libc::SYS_read } else { libc::SYS_write }
            }),
        };
        if solution != interactor || !speakers.into_iter().all(carrier_waits) {
            return None;
        }
        let has_closed = |speaker: &Speaker| {
            let party = relay.party(*speaker);
            !party.has_hung_up() && fs::read_link(format!("/proc/{}/fd/1", party.pid.load(Relaxed))).is_err()
        };
        let stall = match solution {
            Waiting::ToWrite => Stall::BothWriting,
            Waiting::ToRead => {
                speakers.into_iter().find(has_closed).map_or(Stall::BothReading, Stall::Closed)
            }
        };
        Some((
            stall,
            if solution_threads + interactor_threads > 2 { THREADED_PATIENCE } else { Duration::ZERO },
        ))
    }

    /// What a program waits for and how many threads it has, if none of them can go on by itself.
    fn waiting(&mut self, relay: &Relay, speaker: Speaker) -> Option<(Waiting, usize)> {
        let leader = Some(relay.party(speaker).pid.load(Relaxed) as i32).filter(|&pid| pid != 0)?;
        let (mut processes, mut searched) = (vec![leader], false);
        let (mut waiting, mut threads) = (None, 0);
        while let Some(pid) = processes.pop() {
            for thread in procfs::threads(pid) {
                threads += 1;
                let (call, args) = procfs::sleeping_in(pid, thread)?;
                let stream = |descriptor| fs::read_link(format!("/proc/{pid}/fd/{descriptor}")).ok();
                match call {
                    libc::SYS_read | libc::SYS_readv if stream(args[0]) == stream(0) => {
                        waiting = Some(Waiting::ToRead)
                    }
                    libc::SYS_write | libc::SYS_writev if stream(args[0]) == stream(1) => {
                        waiting = Some(Waiting::ToWrite)
                    }
                    // An event loop with no timer set.
                    libc::SYS_epoll_pwait if args[3] as i32 == -1 => {
                        waiting = waiting.or(Some(Waiting::ToRead))
                    }
                    libc::SYS_wait4 | libc::SYS_waitid if !searched => {
                        let family =
                            self.families[speaker as usize].get_or_insert_with(|| Descendants::of(leader));
                        processes.extend(family.list());
                        searched = true;
                    }
                    libc::SYS_futex | libc::SYS_wait4 | libc::SYS_waitid => {}
                    _ => return None,
                }
            }
        }
        Some((waiting?, threads))
    }
}
