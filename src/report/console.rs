//! The terminal: reports on stdout; progress, warnings and errors on stderr.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::doc::{BAD, DIM, Doc, Screen, WARY};
use super::runs::RunPrinter;
use crate::model::results::{Event, ProblemError};
use crate::sync::lock;
use crate::text::{clip, visible};

const FRAME: Duration = Duration::from_millis(100);
const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];
const CLEAR_LINE: &str = "\r\x1b[2K";

#[derive(Default)]
struct State {
    /// What the progress line says; empty hides it.
    status: String,
    status_is_drawn: bool,
    said: HashSet<String>,
    write_error: Option<io::Error>,
    runs: RunPrinter,
}

impl State {
    fn erase_status(&mut self) {
        if std::mem::take(&mut self.status_is_drawn) {
            _ = io::stderr().write_all(CLEAR_LINE.as_bytes());
        }
    }

    fn write(&mut self, mut stream: impl Write, bytes: &[u8]) {
        self.erase_status();
        // A reader that has left, such as `head`, wants no more and no error.
        let result = stream.write_all(bytes).and_then(|()| stream.flush());
        self.write_error = self
            .write_error
            .take()
            .or(result.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe));
    }
}

pub struct Console {
    state: Arc<Mutex<State>>,
    shows_status: bool,
    /// Print runs as they are judged.
    live: bool,
    pub started: Instant,
}

fn columns(stream: impl IsTerminal) -> Option<usize> {
    let stated = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || terminal_size::terminal_size().map(|(width, _)| usize::from(width.0));
    stream.is_terminal().then(measured).flatten().or(stated).map(|columns| columns.max(20))
}

pub fn screen() -> Screen {
    Screen {
        columns: columns(io::stdout()),
        colour: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
    }
}

impl Console {
    pub fn new(live: bool) -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shows_status = io::stderr().is_terminal() && std::env::var("TERM").as_deref() != Ok("dumb");
        if shows_status {
            let state = Arc::downgrade(&state);
            std::thread::spawn(move || {
                for spinner in SPINNER.iter().cycle() {
                    std::thread::sleep(FRAME);
                    let Some(state) = state.upgrade() else { return };
                    let mut state = lock(&state);
                    if !state.status.is_empty() {
                        let line = clip(
                            &format!("{spinner} {}", visible(&state.status)),
                            columns(io::stderr()).unwrap_or(80) - 1,
                        );
                        state.status_is_drawn =
                            io::stderr().write_all(format!("{CLEAR_LINE}{line}").as_bytes()).is_ok();
                    }
                }
            });
        }
        Self { state, shows_status, live, started: Instant::now() }
    }

    pub fn print(&self, doc: &Doc) {
        lock(&self.state).write(anstream::stdout(), doc.as_str().as_bytes());
    }

    pub fn print_bytes(&self, bytes: &[u8]) {
        lock(&self.state).write(io::stdout(), bytes);
    }

    /// For stderr.
    pub fn remark(&self, doc: &Doc) {
        lock(&self.state).erase_status();
        _ = anstream::stderr().write_all(doc.as_str().as_bytes());
    }

    fn is_news(&self, message: &str) -> bool {
        lock(&self.state).said.insert(message.into())
    }

    pub fn warn(&self, message: &str) {
        if self.is_news(message) {
            self.remark(Doc::default().labelled(0, WARY.bold(), "warning:", message));
        }
    }

    pub fn error(&self, error: &ProblemError) {
        let is_named = error.problem.is_empty() || error.message.contains(&format!("`{}`", error.problem));
        let message =
            if is_named { error.message.clone() } else { format!("{}: {}", error.problem, error.message) };
        if self.is_news(&message) {
            self.remark(Doc::default().labelled(0, BAD.bold(), "error:", &message));
        }
    }

    pub fn note(&self, message: &str) {
        self.remark(Doc::default().lines("", DIM, message));
    }

    pub fn hide_status(&self) {
        let mut state = lock(&self.state);
        state.status.clear();
        state.erase_status();
    }

    /// Tells the names that are coming, so that their columns line up.
    pub fn expect_runs<'a>(&self, names: impl Iterator<Item = (&'a str, &'a str)>) {
        lock(&self.state).runs = RunPrinter::new(screen(), names);
    }

    pub fn handle(&self, event: Event) {
        let mut doc = Doc::default();
        match event {
            Event::Progress { .. } | Event::Rate { .. } if !self.shows_status => {}
            Event::Progress { doing, total: 0, .. } => lock(&self.state).status = doing.into(),
            Event::Progress { doing, done, total } => {
                lock(&self.state).status = format!("[{done}/{total}] {doing}")
            }
            Event::Rate { cases, elapsed, size } => {
                lock(&self.state).status = format!(
                    "{cases} cases, {:.0} a second, size {size}",
                    cases as f64 / elapsed.as_secs_f64()
                );
            }
            Event::Warning(message) => self.warn(message),
            Event::Error(error) => self.error(error),
            _ if !self.live => {}
            Event::Judged(problem, run) => lock(&self.state).runs.run(&mut doc, problem, run),
            Event::Retried(solution, test) => RunPrinter::retried(&mut doc, solution, test),
            Event::Diagnosed(run, finding) => RunPrinter::diagnosis(&mut doc, run, finding),
        }
        if !doc.as_str().is_empty() {
            self.print(&doc);
        }
    }

    /// Fails if the report could not be written, as on a full disk.
    pub fn finish(&self) -> anyhow::Result<()> {
        self.hide_status();
        lock(&self.state)
            .write_error
            .take()
            .map_or(Ok(()), |error| Err(anyhow::anyhow!("cannot write the report: {error}")))
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.hide_status();
    }
}
