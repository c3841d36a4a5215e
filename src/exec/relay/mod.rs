//! Carrying a dialogue between two programs, so that it can be bounded, watched and shown.

#[cfg(target_os = "linux")]
mod watcher;

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use super::{DialogueIds, Spool};
pub use crate::model::outcome::{DialogueLine, Speaker};
use crate::sync::lock;
use crate::text::{clip, visible};

const KEPT_LINES: usize = 12;
const KEPT_LINE_BYTES: usize = 200;
/// This is Ctrl-D, for a speaker that has to end the other's input while it goes on listening.
pub const END_OF_INPUT: u8 = 4;

/// One program of the two, and the thread that carries its output.
#[derive(Default)]
pub struct Party {
    pid: AtomicU32,
    pub bytes: AtomicU64,
    /// The id of the thread that carries its output; zero when there is none.
    relay_thread: AtomicU32,
    /// The other program's stdin.
    peer_stdin: Mutex<Option<Spool>>,
}

impl Party {
    /// Gives the other program the end of its input.
    pub fn hang_up(&self) {
        lock(&self.peer_stdin).take();
    }

    /// Returns whether the other program still takes input.
    fn forward(&self, message: &[u8]) -> bool {
        match &*lock(&self.peer_stdin) {
            Some(stdin) => stdin.file().write_all(message).is_ok(),
            None => false,
        }
    }

    #[cfg(target_os = "linux")]
    fn has_hung_up(&self) -> bool {
        self.peer_stdin.try_lock().is_ok_and(|peer_stdin| peer_stdin.is_none())
    }
}

#[derive(Default)]
pub struct Relay {
    pub parties: [Party; 2],
    /// The interactor's last byte is [`END_OF_INPUT`].
    end_is_marked: bool,
    messages: AtomicU64,
    lines: Mutex<VecDeque<(Speaker, Vec<u8>)>>,
}

impl Relay {
    pub fn new(end_is_marked: bool) -> Self {
        Self { end_is_marked, ..Self::default() }
    }

    pub fn party(&self, speaker: Speaker) -> &Party {
        &self.parties[speaker as usize]
    }

    pub fn ids(&self, speaker: Speaker) -> DialogueIds<'_> {
        let own = self.party(speaker);
        let other = &self.parties[1 - speaker as usize];
        DialogueIds {
            own: &own.pid,
            other: &other.pid,
            relay_threads: [&own.relay_thread, &other.relay_thread],
        }
    }

    /// Copies until `from` ends, and then closes `to`. Once the reader has gone, the rest is dropped, so
    /// that the writer does not die of SIGPIPE and get the blame.
    pub fn carry(&self, speaker: Speaker, from: Spool, to: Spool) {
        let party = self.party(speaker);
        *lock(&party.peer_stdin) = Some(to);
        #[cfg(target_os = "linux")]
        party.relay_thread.store(rustix::thread::gettid().as_raw_nonzero().get() as u32, Relaxed);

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
                let is_marked = self.end_is_marked && speaker == Speaker::Interactor;
                let last_words = message.strip_suffix(&[END_OF_INPUT]).filter(|_| is_marked);
                let message = last_words.unwrap_or(message);
                self.record(speaker, message);
                listening = party.forward(message);
                if last_words.is_some() {
                    party.hang_up();
                }
            }
        }

        party.relay_thread.store(0, Relaxed);
        party.hang_up();
    }

    fn record(&self, speaker: Speaker, message: &[u8]) {
        let skipped = memchr::memrchr_iter(b'\n', message).nth(KEPT_LINES).map_or(0, |at| at + 1);
        let mut lines = lock(&self.lines);
        for piece in message[skipped..].split_inclusive(|&byte| byte == b'\n') {
            let continues_line =
                lines.back().is_some_and(|(from, line)| *from == speaker && !line.ends_with(b"\n"));
            if !continues_line {
                start_line(&mut lines, speaker);
            }
            if let Some((_, line)) = lines.back_mut() {
                append_clipped(line, piece);
            }
        }
    }

    pub fn last_lines(&self) -> Vec<DialogueLine> {
        let text = |line: &[u8]| clip(&visible(line.trim_ascii_end()), KEPT_LINE_BYTES / 2);
        lock(&self.lines).iter().map(|(from, line)| DialogueLine { from: *from, text: text(line) }).collect()
    }
}

/// Adds an empty line. If that pushes the oldest one out, its buffer is reused.
fn start_line(lines: &mut VecDeque<(Speaker, Vec<u8>)>, speaker: Speaker) {
    let mut line = Vec::new();
    if lines.len() >= KEPT_LINES
        && let Some((_, oldest)) = lines.pop_front()
    {
        line = oldest;
        line.clear();
    }
    lines.push_back((speaker, line));
}

/// Appends as much of `piece` as fits, and always its newline.
fn append_clipped(line: &mut Vec<u8>, piece: &[u8]) {
    let text = piece.strip_suffix(b"\n").unwrap_or(piece);
    let newline = &piece[text.len()..];
    let room = KEPT_LINE_BYTES.saturating_sub(line.len());
    line.extend(&text[..text.len().min(room)]);
    line.extend(newline);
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
pub use watcher::Watcher;

/// Without /proc, a stalled dialogue lasts until the wall limit.
#[cfg(not(target_os = "linux"))]
#[derive(Default)]
pub struct Watcher {}

#[cfg(not(target_os = "linux"))]
impl Watcher {
    pub fn look(&mut self, _relay: &Relay) -> Option<Stall> {
        None
    }

    pub fn interactor_is_at_work(&self, _relay: &Relay) -> bool {
        false
    }
}
