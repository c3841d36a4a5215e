//! Showing the rounds of watch mode. On a terminal each round fits the screen, and keys act on it.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};

use anyhow::Result;

use super::console::{self, Console, Stdout};
use super::export::OutputFormat;
use super::fit::Size;
use super::present::{self, Destination};
use super::result::{HasRuns, Show};
use crate::cancel::{self, Cancel, Cancelled};
use crate::exec::keyboard::{Keyboard, Turn};
use crate::model::events::{Event, Events};
use crate::model::results::ProblemError;

const CLEAR_SCREEN: &[u8] = b"\x1b[2J\x1b[H";

/// What ends the wait between two rounds.
pub enum Next {
    Judge,
    Bundle,
    Quit,
}

pub struct WatchScreen<'a> {
    destination: &'a Destination,
    /// Whether rounds are fitted to a terminal. Otherwise they are printed as a plain run is.
    is_fitted: bool,
    keyboard: Option<Keyboard>,
    keys: Receiver<char>,
    quit: Cancel,
    /// The console of the last round or bundle, which can draw that again.
    console: Console,
    /// The user has asked for the whole report, though it does not fit.
    shows_all: bool,
    /// The terminal's size and the keyboard's turn when the screen was last drawn.
    drawn_for: Option<(Size, Option<Turn>)>,
}

impl<'a> WatchScreen<'a> {
    /// The key `q` raises `quit`, so that it also ends a round that is under way.
    pub fn open(destination: &'a Destination, quit: Cancel) -> Self {
        let is_fitted = destination.format == OutputFormat::Human
            && destination.prints_runs
            && console::can_redraw(io::stdout());
        let (sender, keys) = mpsc::channel();
        let raised_by_key = quit.clone();
        let on_key = move |key| if key == 'q' { raised_by_key.raise() } else { _ = sender.send(key) };
        let keyboard = is_fitted.then(|| Keyboard::listen(on_key)).flatten();
        let console = destination.console();
        Self { destination, is_fitted, keyboard, keys, quit, console, shows_all: false, drawn_for: None }
    }

    /// Shows one round. Watch mode goes on whatever comes of it, for as long as someone reads.
    pub fn round<R: HasRuns>(&mut self, work: impl FnOnce(&Events) -> Result<R>) -> ControlFlow<()> {
        self.begin(self.destination.console());
        let ended = present::runs_on(&mut self.console, self.destination, work);
        if self.console.reader_has_left() {
            return ControlFlow::Break(());
        }
        self.end(ended.err());
        ControlFlow::Continue(())
    }

    /// Shows work that a key has asked for, in place of the round.
    pub fn aside<R: Show>(&mut self, work: impl FnOnce(&Events) -> Result<R>) {
        self.begin(Console::new(Stdout::Result));
        let shown = self.console.follow(work).and_then(|result| result.show(&mut self.console));
        self.end(shown.err());
    }

    fn begin(&mut self, console: Console) {
        self.console = if self.is_fitted { console.with_board() } else { console };
        (self.shows_all, self.drawn_for) = (false, None);
        if io::stdout().is_terminal() {
            self.console.print_bytes(CLEAR_SCREEN);
        }
    }

    fn end(&mut self, error: Option<anyhow::Error>) {
        match error {
            _ if cancel::interrupted() => return,
            Some(error) if error.is::<Cancelled>() => return self.console.stream(&Event::Cancelled),
            Some(error) => self.console.error(&ProblemError::new("", error)),
            None => {}
        }
        if self.is_fitted {
            self.draw();
        } else {
            self.console.note("watching for changes; Ctrl-C ends");
        }
    }

    fn turn(&self) -> Option<Turn> {
        self.keyboard.as_ref()?.turn()
    }

    fn draw(&mut self) {
        let turn = self.turn();
        self.drawn_for = Some((console::size(), turn));
        let is_whole = self.console.draw_board(self.shows_all);
        self.console.draw_footer(match (turn.is_some(), is_whole) {
            (true, true) => "watching for changes · b bundles and copies · q quits",
            (true, false) => "watching for changes · m shows the rest · b bundles and copies · q quits",
            (false, true) => "watching for changes; Ctrl-C ends",
            (false, false) => "watching for changes; Ctrl-C ends; a run without --watch shows the rest",
        });
    }

    /// Waits for a save or a key. `is_saved` must wait a moment itself before it says no.
    pub fn wait(&mut self, mut is_saved: impl FnMut() -> Result<bool>) -> Result<Next> {
        while !self.quit.is_raised() {
            if is_saved()? {
                return Ok(Next::Judge);
            }
            // Keys that were pressed again and again during a round count once.
            match self.keys.try_iter().filter(|key| ['b', 'm'].contains(key)).last() {
                Some('b') => return Ok(Next::Bundle),
                Some(_) => {
                    self.shows_all = !self.shows_all;
                    self.draw();
                }
                // The window has been resized, or the job has come to the foreground.
                None if self.turn().is_some()
                    && self.drawn_for.is_some_and(|last| last != (console::size(), self.turn())) =>
                {
                    self.draw()
                }
                None => {}
            }
        }
        Ok(Next::Quit)
    }
}

impl Drop for WatchScreen<'_> {
    fn drop(&mut self) {
        if self.drawn_for.is_some() {
            self.console.draw_footer("");
        }
    }
}
