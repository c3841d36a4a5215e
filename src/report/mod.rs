//! Showing a command's events and its result: on a terminal, as a page, and in formats for programs.
//!
//! `present` runs a command while the `console` shows its events, and then shows its result. `terminal`, `html`
//! and `export` lay results out, and `words` has the sentences that they share. `watch` does the same for each round
//! of watch mode, which `fit` cuts down to the screen. No other module prints.

pub mod console;
pub mod doc;
pub mod export;
mod fit;
pub mod html;
pub mod log;
mod markdown;
mod page_file;
mod plot;
pub mod present;
mod result;
mod table;
mod terminal;
mod tex_text;
pub mod watch;
mod words;

pub use result::ExitStatus;
