//! Watching two programs talk: noticing a deadlock, and pinning a busy dialogue to one processor.

use std::fs;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::{Party, Relay, Speaker, Stall};
use crate::exec::linux::affinity::Huddle;
use crate::exec::linux::procfs::{self, Descendants, State};

/// How long a deadlock must last if a program has several threads: a timed wait may yet end it.
const THREADED_GRACE: Duration = Duration::from_millis(500);
/// A dialogue is busy if this many messages pass between two looks.
const BUSY_MESSAGES: u64 = 100;
const SPEAKERS: [Speaker; 2] = [Speaker::Solution, Speaker::Interactor];

#[derive(Clone, Copy, PartialEq)]
enum Waiting {
    ToRead,
    ToWrite,
}

#[derive(Default)]
pub struct Watcher {
    messages: u64,
    stalled_since: Option<Instant>,
    descendants: [Option<Descendants>; 2],
    huddle: Huddle,
}

impl Watcher {
    /// Call this every few milliseconds while both programs run.
    pub fn look(&mut self, relay: &Relay) -> Option<Stall> {
        let messages = relay.messages.load(Relaxed);
        let new_messages = messages - self.messages;
        self.messages = messages;
        let ids = relay.parties.iter().flat_map(|party| [&party.pid, &party.relay_thread]);
        self.huddle.set(ids.filter(|_| new_messages >= BUSY_MESSAGES).map(|id| id.load(Relaxed) as i32));

        // A look is not atomic, but two that find a stall with no message between them prove it.
        if new_messages == 0
            && let Some((stall, grace)) = self.find_stall(relay)
            && relay.messages.load(Relaxed) == messages
        {
            let seen_before = self.stalled_since.is_some();
            let lasted = self.stalled_since.get_or_insert_with(Instant::now).elapsed();
            return (seen_before && lasted >= grace).then_some(stall);
        }
        self.stalled_since = None;
        None
    }

    /// Whether the interactor has yet to start, to be given a message, or to finish dealing with one.
    pub fn interactor_is_at_work(&self, relay: &Relay) -> bool {
        let carrier = relay.party(Speaker::Solution).relay_thread.load(Relaxed) as i32;
        let interactor = relay.party(Speaker::Interactor).pid.load(Relaxed) as i32;
        // The steps are checked in the order in which a message travels, so that it cannot slip by.
        if interactor == 0 || procfs::thread_state(std::process::id() as i32, carrier) == Some(State::Ready) {
            return true;
        }
        // If it has exited, word of that is on its way.
        let has_exited = procfs::stat(interactor).is_none_or(|stat| stat.has_exited);
        has_exited || procfs::has_ready_thread(interactor)
    }

    /// The stall that the programs seem to be in, and how long it must last to count.
    fn find_stall(&mut self, relay: &Relay) -> Option<(Stall, Duration)> {
        let (solution, solution_threads) = self.waiting(relay, Speaker::Solution)?;
        let (interactor, interactor_threads) = self.waiting(relay, Speaker::Interactor)?;
        if solution != interactor || !relay.parties.iter().all(|party| relay_is_waiting(party, solution)) {
            return None;
        }

        let stall = match solution {
            Waiting::ToWrite => Stall::BothWriting,
            Waiting::ToRead => {
                let closed = SPEAKERS.into_iter().find(|&speaker| has_closed_stdout(relay.party(speaker)));
                closed.map_or(Stall::BothReading, Stall::Closed)
            }
        };
        let is_threaded = solution_threads + interactor_threads > 2;
        let grace = if is_threaded { THREADED_GRACE } else { Duration::ZERO };
        Some((stall, grace))
    }

    /// What a program waits for and how many threads it has, if none of them can go on by itself.
    fn waiting(&mut self, relay: &Relay, speaker: Speaker) -> Option<(Waiting, usize)> {
        let leader = relay.party(speaker).pid.load(Relaxed) as i32;
        // A stopped program still shows the call that it was in, even if it could now go on.
        if leader == 0 || procfs::thread_state(leader, leader) == Some(State::Stopped) {
            return None;
        }

        let mut processes = vec![leader];
        let mut listed_descendants = false;
        let mut waiting = None;
        let mut threads = 0;
        while let Some(pid) = processes.pop() {
            for thread in procfs::threads(pid) {
                threads += 1;
                let (call, args) = procfs::sleeping_in(pid, thread)?;
                let stream = |descriptor| fs::read_link(format!("/proc/{pid}/fd/{descriptor}")).ok();
                match call {
                    libc::SYS_read | libc::SYS_readv if stream(args[0]) == stream(0) => {
                        waiting = Some(Waiting::ToRead);
                    }
                    libc::SYS_write | libc::SYS_writev if stream(args[0]) == stream(1) => {
                        waiting = Some(Waiting::ToWrite);
                    }
                    // This is an event loop with no timer set.
                    libc::SYS_epoll_pwait if args[3] as i32 == -1 => {
                        waiting = waiting.or(Some(Waiting::ToRead));
                    }
                    libc::SYS_wait4 | libc::SYS_waitid if !listed_descendants => {
                        let descendants =
                            self.descendants[speaker as usize].get_or_insert_with(|| Descendants::of(leader));
                        processes.extend(descendants.list());
                        listed_descendants = true;
                    }
                    libc::SYS_futex | libc::SYS_wait4 | libc::SYS_waitid => {}
                    _ => return None,
                }
            }
        }
        Some((waiting?, threads))
    }
}

/// Whether the thread that carries this party's output waits in the same way, or is not running.
fn relay_is_waiting(party: &Party, waiting: Waiting) -> bool {
    let thread = party.relay_thread.load(Relaxed) as i32;
    if thread == 0 {
        return true;
    }

    let expected_call = match waiting {
        Waiting::ToRead => libc::SYS_read,
        Waiting::ToWrite => libc::SYS_write,
    };
    procfs::sleeping_in(std::process::id() as i32, thread).is_some_and(|(call, _)| call == expected_call)
}

/// Whether the program has closed its stdout, and the other has yet to learn of it.
fn has_closed_stdout(party: &Party) -> bool {
    !party.has_hung_up() && fs::read_link(format!("/proc/{}/fd/1", party.pid.load(Relaxed))).is_err()
}
