//! Reading single keys from the terminal, without Enter, for as long as the judge is its foreground job.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::Duration;

#[cfg(unix)]
use unix::Terminal;
#[cfg(windows)]
use windows::Terminal;

/// The terminal is asked this often. A read that waited would stop the job once it is in the background.
const POLL: Duration = Duration::from_millis(30);

/// One stretch of time for which the judge has the keys. After Ctrl-Z and `fg`, another begins.
#[derive(Clone, Copy, PartialEq)]
pub struct Turn(NonZeroUsize);

#[derive(Default)]
struct Shared {
    /// The number of the present turn, or 0 while another job has the keys.
    turn: AtomicUsize,
    is_closed: AtomicBool,
}

/// Dropping this gives the terminal its settings back.
pub struct Keyboard {
    shared: Arc<Shared>,
    reader: Option<JoinHandle<()>>,
}

impl Keyboard {
    /// Calls `on_key` for each key, on a thread of its own. There is no keyboard unless stdin is a terminal.
    pub fn listen(mut on_key: impl FnMut(char) + Send + 'static) -> Option<Self> {
        if !io::stdin().is_terminal() {
            return None;
        }
        let mut terminal = Terminal::default();
        let shared = Arc::new(Shared { turn: terminal.claim().into(), ..Shared::default() });
        let theirs = shared.clone();
        let read = move || {
            while !theirs.is_closed.load(Relaxed) {
                theirs.turn.store(terminal.claim(), Relaxed);
                for key in terminal.keys() {
                    on_key(key);
                }
                std::thread::sleep(POLL);
            }
        };
        Some(Self { shared, reader: Some(std::thread::Builder::new().spawn(read).ok()?) })
    }

    /// There is no turn while the judge is a background job.
    pub fn turn(&self) -> Option<Turn> {
        NonZeroUsize::new(self.shared.turn.load(Relaxed)).map(Turn)
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        self.shared.is_closed.store(true, Relaxed);
        _ = self.reader.take().map(JoinHandle::join);
    }
}

#[cfg(unix)]
mod unix {
    use std::io::stdin;
    use std::time::Duration;

    use rustix::process::{self, Signal};
    use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};

    /// Ctrl-Z and Ctrl-\ are read as keys, so that the settings can be put back before their signals are sent.
    const SIGNAL_KEYS: [(SpecialCodeIndex, Signal); 2] =
        [(SpecialCodeIndex::VSUSP, Signal::TSTP), (SpecialCodeIndex::VQUIT, Signal::QUIT)];
    /// Another thread may take a signal, and gets this long to do so before the terminal is claimed again.
    const SIGNAL_DELAY: Duration = Duration::from_millis(500);
    const ESCAPE: u8 = 0x1b;

    #[derive(Default)]
    pub struct Terminal {
        /// The user's settings, while ours are in force.
        users: Option<Termios>,
        turns: usize,
    }

    fn is_foreground() -> bool {
        termios::tcgetpgrp(stdin()) == Ok(process::getpgrp())
    }

    impl Terminal {
        /// Puts our settings in force if this is the foreground job. Returns the turn's number, or else 0.
        pub fn claim(&mut self) -> usize {
            let Some(present) = is_foreground().then(|| termios::tcgetattr(stdin()).ok()).flatten() else {
                self.users = None;
                return 0;
            };
            // A shell puts its own settings back when a signal from elsewhere stops the job.
            if self.users.is_none() || present.local_modes.contains(LocalModes::ICANON) {
                let mut ours = present.clone();
                ours.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO);
                ours.special_codes[SpecialCodeIndex::VMIN] = 1;
                ours.special_codes[SpecialCodeIndex::VTIME] = 0;
                for (index, _) in SIGNAL_KEYS {
                    ours.special_codes[index] = libc::_POSIX_VDISABLE;
                }
                self.users = termios::tcsetattr(stdin(), OptionalActions::Now, &ours).ok().map(|()| present);
                self.turns += 1;
            }
            if self.users.is_some() { self.turns } else { 0 }
        }

        /// Returns the keys that have been pressed, without waiting for any.
        pub fn keys(&mut self) -> Vec<char> {
            let Some(users) = &self.users else { return Vec::new() };
            let mut buffer = [0; 256];
            let typed = match rustix::io::ioctl_fionread(stdin()) {
                Ok(1..) => rustix::io::read(stdin(), &mut buffer).unwrap_or(0),
                _ => 0,
            };
            let typed = &buffer[..typed];

            let is_typed = |key: u8| key != libc::_POSIX_VDISABLE && typed.contains(&key);
            if let Some((_, signal)) = SIGNAL_KEYS.into_iter().find(|it| is_typed(users.special_codes[it.0]))
            {
                self.release();
                _ = process::kill_current_process_group(signal);
                std::thread::sleep(SIGNAL_DELAY);
                return Vec::new();
            }
            // The letters after an escape spell a key such as an arrow.
            typed.iter().take_while(|&&byte| byte != ESCAPE).map(|&byte| char::from(byte)).collect()
        }

        fn release(&mut self) {
            if let Some(users) = self.users.take().filter(|_| is_foreground()) {
                _ = termios::tcsetattr(stdin(), OptionalActions::Now, &users);
            }
        }
    }

    impl Drop for Terminal {
        fn drop(&mut self) {
            self.release();
        }
    }
}

#[cfg(windows)]
mod windows {
    use std::ffi::c_int;

    // SAFETY: the C runtime has these two, which take nothing and return plain numbers.
    unsafe extern "C" {
        safe fn _kbhit() -> c_int;
        safe fn _getwch() -> u16;
    }

    /// A key such as an arrow comes as one of these, and then as a letter.
    const PREFIXES: [u16; 2] = [0, 0xe0];

    /// The C runtime reads a console's keys without a lasting change to its settings.
    #[derive(Default)]
    pub struct Terminal {}

    impl Terminal {
        /// A console has no background jobs, so the first turn never ends.
        pub fn claim(&mut self) -> usize {
            1
        }

        pub fn keys(&mut self) -> Vec<char> {
            let typed: Vec<_> = std::iter::from_fn(|| (_kbhit() != 0).then(|| _getwch())).collect();
            let plain = typed.into_iter().take_while(|code| !PREFIXES.contains(code));
            plain.filter_map(|code| char::from_u32(code.into())).collect()
        }
    }
}
