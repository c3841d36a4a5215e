//! Carrying a dialogue between two programs, so that it can be bounded, watched and shown.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use super::Spool;
use crate::sync::lock;
use crate::text::{clip, visible};

const KEPT_LINES: usize = 12;
const KEPT_LINE_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Solution,
    Interactor,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DialogueLine {
    pub from: Speaker,
    pub text: String,
}

/// One program of the two, and the thread that carries its output.
#[derive(Default)]
pub struct Party {
    pub pid: AtomicU32,
    pub bytes: AtomicU64,
    pub(super) carrier: AtomicU32,
    /// The other program's stdin.
    outlet: Mutex<Option<Spool>>,
}

impl Party {
    /// Gives the other program the end of its input.
    pub fn hang_up(&self) {
        lock(&self.outlet).take();
    }

    #[cfg(target_os = "linux")]
    pub(super) fn has_hung_up(&self) -> bool {
        self.outlet.try_lock().is_ok_and(|outlet| outlet.is_none())
    }
}

#[derive(Default)]
pub struct Relay {
    pub parties: [Party; 2],
    pub(super) messages: AtomicU64,
    lines: Mutex<VecDeque<(Speaker, Vec<u8>)>>,
}

impl Relay {
    pub fn party(&self, speaker: Speaker) -> &Party {
        &self.parties[speaker as usize]
    }

    /// Copies until `from` ends, and then closes `to`. What a departed reader misses is dropped, so
    /// that no writer dies of SIGPIPE and takes the blame.
    pub fn carry(&self, speaker: Speaker, from: Spool, to: Spool) {
        let party = self.party(speaker);
        *lock(&party.outlet) = Some(to);
        #[cfg(target_os = "linux")]
        party.carrier.store(rustix::thread::gettid().as_raw_nonzero().get() as u32, Relaxed);
        let mut buffer = vec![0; 64 * 1024];
        let mut listening = true;
        loop {
            let message = match from.file().read(&mut buffer) {
                Ok(count @ 1..) => &buffer[..count],
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                _ => break,
            };
            party.bytes.fetch_add(message.len() as u64, Relaxed);
            self.messages.fetch_add(1, Relaxed);
            // What is said after the other side has left would only push the cause out of view.
            if listening {
                self.record(speaker, message);
                listening =
                    lock(&party.outlet).as_ref().is_some_and(|to| to.file().write_all(message).is_ok());
            }
        }
        party.carrier.store(0, Relaxed);
        party.hang_up();
    }

    fn record(&self, speaker: Speaker, message: &[u8]) {
        let skipped = memchr::memrchr_iter(b'\n', message).nth(KEPT_LINES).map_or(0, |at| at + 1);
        let mut lines = lock(&self.lines);
        for piece in message[skipped..].split_inclusive(|&byte| byte == b'\n') {
            if !lines.back().is_some_and(|(from, line)| *from == speaker && !line.ends_with(b"\n")) {
                let mut recycled = if lines.len() < KEPT_LINES { None } else { lines.pop_front() };
                recycled.iter_mut().for_each(|(_, line)| line.clear());
                lines.push_back((speaker, recycled.map(|(_, line)| line).unwrap_or_default()));
            }
            if let Some((_, line)) = lines.back_mut() {
                let text = piece.strip_suffix(b"\n").unwrap_or(piece);
                line.extend(&text[..text.len().min(KEPT_LINE_BYTES.saturating_sub(line.len()))]);
                line.extend(&piece[text.len()..]);
            }
        }
    }

    pub fn last_lines(&self) -> Vec<DialogueLine> {
        let text = |line: &[u8]| clip(&visible(line.trim_ascii_end()), KEPT_LINE_BYTES / 2);
        lock(&self.lines).iter().map(|(from, line)| DialogueLine { from: *from, text: text(line) }).collect()
    }
}

/// Why a dialogue cannot go on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum Stall {
    BothReading,
    BothWriting,
    /// This side has closed its output, and the other has yet to learn of it.
    Closed(Speaker),
}

#[cfg(target_os = "linux")]
pub use super::linux::dialogue::Watcher;

/// Without /proc, a stalled dialogue lasts until the wall limit.
#[cfg(not(target_os = "linux"))]
#[derive(Default)]
pub struct Watcher {}

#[cfg(not(target_os = "linux"))]
impl Watcher {
    pub fn look(&mut self, _relay: &Relay) -> Option<Stall> {
        None
    }
}
