//! The terminal: reports on stdout; progress, warnings and errors on stderr.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};

use super::doc::{BAD, DIM, Doc, HINT, Part, Screen, WARY};
use super::export::json;
use super::fit::Size;
use super::terminal::board::Board;
use super::terminal::printer::RunPrinter;
use super::terminal::status;
use crate::model::events::{Event, Events, Status, Subscription};
use crate::model::results::ProblemError;
use crate::text::{clip, printable, visible};

const FRAME: Duration = Duration::from_millis(100);
const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];
const CLEAR_LINE: &str = "\r\x1b[2K";
/// This erases the screen in two steps, since some terminals add a screen that is erased at once to their history.
const ERASE_SCREEN: &str = "\x1b[2;1H\x1b[J\x1b[H\x1b[2K";

/// What stdout takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Stdout {
    /// It takes a result for people.
    Result,
    /// It takes each run as it is judged, and then a result for people.
    Runs,
    /// It takes only the bytes of a format for programs.
    Bytes,
    /// It takes lines that an editor reads, perhaps through a terminal, so no progress is drawn between them.
    Places,
    /// It takes every event as a line of JSON.
    Events,
}

pub struct Console {
    stdout: Stdout,
    started: Instant,
    /// What the progress line says. The line is hidden while this is empty.
    progress: String,
    progress_is_drawn: bool,
    /// Warnings and errors, each of which is said once.
    said: HashSet<String>,
    streamed_errors: HashSet<ProblemError>,
    write_error: Option<io::Error>,
    reader_has_left: bool,
    runs: RunPrinter,
    /// In watch mode on a terminal, this takes all that is said, and is drawn in its place.
    board: Option<Board>,
}

/// Whether the stream is a terminal on which text can be erased. The log's lines would be lost there.
pub fn can_redraw(stream: impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var("TERM").as_deref() != Ok("dumb")
        && log::max_level() < log::Level::Debug
}

/// Returns the terminal's size, or the usual one if it does not tell.
pub fn size() -> Size {
    let (columns, rows) =
        terminal_size::terminal_size().map_or((80, 24), |(width, height)| (width.0, height.0));
    Size { columns: columns.into(), rows: rows.into() }
}

fn columns(stream: impl IsTerminal) -> Option<usize> {
    let measured = if stream.is_terminal() { terminal_size::terminal_size() } else { None };
    let columns = match measured {
        Some((width, _)) => width.0.into(),
        None => std::env::var("COLUMNS").ok()?.parse().ok()?,
    };
    Some(usize::max(columns, 20))
}

pub fn screen() -> Screen {
    Screen {
        columns: columns(io::stdout()),
        colour: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
    }
}

impl Console {
    pub fn new(stdout: Stdout) -> Self {
        Self {
            stdout,
            started: Instant::now(),
            progress: String::new(),
            progress_is_drawn: false,
            said: HashSet::new(),
            streamed_errors: HashSet::new(),
            write_error: None,
            reader_has_left: false,
            runs: RunPrinter::new(screen()),
            board: None,
        }
    }

    pub fn with_board(self) -> Self {
        Self { board: Some(Board::default()), ..self }
    }

    /// Draws the board above the screen's last row, unless `whole` lets it scroll. Returns whether all of it is shown.
    pub fn draw_board(&mut self, whole: bool) -> bool {
        let Some(board) = &mut self.board else { return true };
        board.has_news = false;
        let (text, is_whole) = if whole {
            (board.whole(screen()), true)
        } else {
            let Size { columns, rows } = size();
            let fitted = board.fitted(screen(), Size { columns, rows: rows.saturating_sub(1) });
            (fitted.text, fitted.is_whole)
        };
        self.print_bytes(ERASE_SCREEN.as_bytes());
        self.write(anstream::stdout(), text.as_bytes());
        is_whole
    }

    /// Replaces the line below the board. It gets no line break, which would scroll a full screen.
    pub fn draw_footer(&mut self, text: &str) {
        self.print_bytes(CLEAR_LINE.as_bytes());
        let text = clip(text, size().columns.saturating_sub(1));
        self.write(anstream::stdout(), Doc::default().add(DIM, text).as_str().as_bytes());
    }

    /// Asks the terminal to put the text on its clipboard, and returns whether there is a terminal to ask.
    pub fn ask_to_copy(&mut self, text: &[u8]) -> bool {
        let request = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text));
        if io::stdout().is_terminal() {
            self.write(io::stdout(), request.as_bytes());
        } else if io::stderr().is_terminal() {
            self.write(io::stderr(), request.as_bytes());
        } else {
            return false;
        }
        true
    }

    pub fn is_for_people(&self) -> bool {
        matches!(self.stdout, Stdout::Result | Stdout::Runs)
    }

    pub fn reader_has_left(&self) -> bool {
        self.reader_has_left
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Runs `work` on this thread, and shows its events on another.
    pub fn follow<R>(&mut self, work: impl FnOnce(&Events) -> Result<R>) -> Result<R> {
        let mut result = None;
        self.listen_during(Box::new(|events| result = Some(work(events))))?;
        result.expect("the work has run")
    }

    /// This is not generic, so that the code for threads is compiled once and not for each command.
    fn listen_during(&mut self, work: Box<dyn FnOnce(&Events) + '_>) -> Result<()> {
        let (events, receiver) = Events::channel(Subscription {
            progress: can_redraw(io::stderr()) && self.stdout != Stdout::Places,
            runs: matches!(self.stdout, Stdout::Runs | Stdout::Events),
            tests: self.stdout == Stdout::Events,
        });
        std::thread::scope(|scope| {
            std::thread::Builder::new()
                .spawn_scoped(scope, || self.listen(receiver))
                .context("cannot start a thread")?;
            // The listener ends when this is dropped.
            let events = events;
            work(&events);
            Ok(())
        })
    }

    fn listen(&mut self, receiver: Receiver<Event>) {
        let mut next_frame = Instant::now() + FRAME;
        loop {
            match receiver.recv_timeout(next_frame.saturating_duration_since(Instant::now())) {
                Ok(event) => self.handle(event),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if Instant::now() >= next_frame {
                next_frame = Instant::now() + FRAME;
                if self.board.as_ref().is_some_and(|board| board.has_news) {
                    self.draw_board(false);
                }
                self.draw_progress();
            }
        }
        self.progress.clear();
        self.erase_progress();
        let held_back = self.runs.finish();
        self.print(&held_back);
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Status(
                status @ (Status::Listening { .. } | Status::Received { .. } | Status::RequestRefused { .. }),
            ) if self.stdout == Stdout::Events => self.stream(&status),
            Event::Status(status) => self.show_status(status),
            Event::Error(error) => self.error(&error),
            event if self.stdout == Stdout::Events => self.stream(&event),
            event => match &mut self.board {
                Some(board) => board.take(event),
                None => {
                    let doc = self.runs.take(event);
                    self.print(&doc);
                }
            },
        }
    }

    fn show_status(&mut self, status: Status) {
        match status {
            Status::Progress { activity, done, total } => {
                self.progress = status::progress(&activity, done, total)
            }
            Status::Warning(message) => self.warn(&message),
            Status::Retried { .. } if self.stdout != Stdout::Runs => {}
            Status::Retried { .. } | Status::Received { .. } => self.print(&status::news(&status)),
            Status::AwaitingInput => self.note("Type the input, then Ctrl-D."),
            Status::AwaitingStatement => self.note(if cfg!(windows) {
                "Paste the statement, then press Enter, Ctrl-Z and Enter."
            } else {
                "Paste the statement, then press Enter and Ctrl-D."
            }),
            Status::AwaitingDialogue => {
                self.progress.clear();
                if io::stdin().is_terminal() {
                    self.note("You are the other side: type its lines. Ctrl-D ends the input.");
                }
            }
            Status::Said(bytes) if io::stdout().is_terminal() => {
                self.write(anstream::stdout(), format!("{HINT}{}{HINT:#}", printable(bytes)).as_bytes())
            }
            Status::Said(bytes) => self.print_bytes(&bytes),
            Status::Listening { address } => self.note(&format!(
                "listening on {address}; click Competitive Companion's button on a problem or a contest"
            )),
            Status::RequestRefused { message } => self.labelled(Part::Note, WARY, "warning:", &message),
        }
    }

    fn draw_progress(&mut self) {
        if self.progress.is_empty() {
            return;
        }
        let sign = SPINNER[self.elapsed().div_duration_f64(FRAME) as usize % SPINNER.len()];
        let room = columns(io::stderr()).unwrap_or(80) - 1;
        let line = clip(&format!("{sign} {}", visible(&self.progress)), room);
        self.progress_is_drawn = io::stderr().write_all(format!("{CLEAR_LINE}{line}").as_bytes()).is_ok();
    }

    fn erase_progress(&mut self) {
        if std::mem::take(&mut self.progress_is_drawn) {
            _ = io::stderr().write_all(CLEAR_LINE.as_bytes());
        }
    }

    fn write(&mut self, mut stream: impl Write, bytes: &[u8]) {
        self.erase_progress();
        match stream.write_all(bytes).and_then(|()| stream.flush()) {
            // A reader such as `head` wants no more, and no error.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.reader_has_left = true,
            Err(error) if self.write_error.is_none() => self.write_error = Some(error),
            _ => {}
        }
    }

    pub fn print(&mut self, doc: &Doc) {
        if !self.is_for_people() || doc.as_str().is_empty() {
            return;
        }
        match &mut self.board {
            Some(board) => board.say(doc),
            None => self.write(anstream::stdout(), doc.as_str().as_bytes()),
        }
    }

    /// Prints a user's text: as it is to a file or a pipe, and escaped to a terminal.
    pub fn print_text(&mut self, text: &[u8]) {
        if io::stdout().is_terminal() {
            self.print_bytes(printable(text).as_bytes());
        } else {
            self.print_bytes(text);
        }
    }

    pub fn print_bytes(&mut self, bytes: &[u8]) {
        self.write(io::stdout(), bytes);
    }

    /// Writes an event, if events are what stdout takes.
    pub fn stream(&mut self, event: &impl serde::Serialize) {
        if self.stdout != Stdout::Events {
            return;
        }
        match json::line(event) {
            Ok(line) => self.print_bytes(&line),
            Err(error) => self.write_error = Some(io::Error::other(error)),
        }
    }

    /// Writes an error's event, unless that has been done.
    pub fn stream_error(&mut self, error: &ProblemError) {
        if self.streamed_errors.insert(error.clone()) {
            self.stream(&Event::Error(error.clone()));
        }
    }

    /// Writes a document to stderr, or to the board if that is on the same screen.
    pub fn remark(&mut self, doc: &Doc) {
        if let Some(board) = &mut self.board {
            board.say(doc);
            if io::stderr().is_terminal() {
                return;
            }
        }
        self.erase_progress();
        _ = anstream::stderr().write_all(doc.as_str().as_bytes());
    }

    pub fn note(&mut self, message: &str) {
        self.remark(Doc::default().lines("", DIM, message));
    }

    fn labelled(&mut self, part: Part, colour: anstyle::Style, label: &str, message: &str) {
        self.remark(Doc::within(columns(io::stderr())).part(part).labelled(0, colour.bold(), label, message));
    }

    pub fn warn(&mut self, message: &str) {
        if self.said.insert(message.into()) {
            self.labelled(Part::Note, WARY, "warning:", message);
        }
    }

    pub fn error(&mut self, error: &ProblemError) {
        self.stream_error(error);
        let ProblemError { problem, message } = error;
        let names_it = problem.is_empty() || message.contains(&format!("`{problem}`"));
        let message = if names_it { message.clone() } else { format!("{problem}: {message}") };
        if self.said.insert(message.clone()) {
            self.labelled(Part::Error, BAD, "error:", &message);
        }
    }

    pub fn errors(&mut self, errors: &[ProblemError]) {
        for error in errors {
            self.error(error);
        }
    }

    /// Passes `status` on, unless the report could not be written, as on a full disk.
    pub fn finish<T>(&mut self, status: T) -> Result<T> {
        match self.write_error.take() {
            Some(error) => bail!("cannot write the report: {error}"),
            None => Ok(status),
        }
    }
}
