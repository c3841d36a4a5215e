//! Styled text for a terminal. Everything added is escaped, so no text can act as a command.

use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};

use crate::model::verdict::Verdict;
use crate::text::{printable, visible, width};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARY: Style = AnsiColor::Yellow.on_default();
pub const HINT: Style = AnsiColor::Cyan.on_default();

/// An expected failure is no alarm.
pub fn verdict_style(verdict: Verdict, expected: bool) -> Style {
    match verdict {
        Verdict::Ac => GOOD.bold(),
        Verdict::Skip => DIM,
        Verdict::Ran => WARY.bold(),
        _ if expected => HINT,
        _ => BAD.bold(),
    }
}

/// What is known of the place where text will be shown.
#[derive(Clone, Copy, Default)]
pub struct Screen {
    /// None in a pipe.
    pub columns: Option<usize>,
    pub colour: bool,
}

#[derive(Default)]
pub struct Doc(String);

impl Doc {
    fn push(&mut self, style: Style, escaped: &str) -> &mut Self {
        if !escaped.is_empty() {
            _ = write!(self.0, "{style}{escaped}{style:#}");
        }
        self
    }

    /// Text that stays on the current line.
    pub fn add(&mut self, style: Style, text: impl Display) -> &mut Self {
        self.push(style, &visible(text.to_string()))
    }

    pub fn text(&mut self, text: impl Display) -> &mut Self {
        self.add(PLAIN, text)
    }

    pub fn spaces(&mut self, count: usize) -> &mut Self {
        self.0.extend(std::iter::repeat_n(' ', count));
        self
    }

    /// Text, and then spaces up to `columns`.
    pub fn padded(&mut self, style: Style, text: &str, columns: usize) -> &mut Self {
        self.add(style, text).spaces(columns.saturating_sub(width(&visible(text))))
    }

    /// Ends the line.
    pub fn end(&mut self) -> &mut Self {
        self.0.truncate(self.0.trim_end_matches(' ').len());
        self.0.push('\n');
        self
    }

    /// Whole lines, each after a dim `margin`.
    pub fn lines(&mut self, margin: &str, style: Style, text: &str) -> &mut Self {
        for line in printable(text).lines() {
            let margin_style = if margin.trim().is_empty() { PLAIN } else { DIM };
            self.push(margin_style, margin).push(style, line).end();
        }
        self
    }

    /// A label such as `error:`, and a message that may have more lines.
    pub fn labelled(&mut self, indent: usize, style: Style, label: &str, message: &str) -> &mut Self {
        let (first, rest) = message.split_once('\n').unwrap_or((message, ""));
        self.spaces(indent).add(style, label).spaces(1).text(first).end();
        self.lines(&" ".repeat(indent + 2), PLAIN, rest)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn without_styles(&self) -> String {
        anstream::adapter::strip_str(&self.0).to_string()
    }
}
