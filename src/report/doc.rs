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

/// Returns a verdict's colour. An expected failure is not shown as an alarm.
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
    /// The width is unknown in a pipe.
    pub columns: Option<usize>,
    pub colour: bool,
}

/// What some lines of a document are. Where a screen is too small, this decides which of them stay in view.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// It says how the whole command went.
    Outcome,
    Error,
    /// It is a heading or a warning.
    Note,
    Verdict,
    /// It is a cause, a hint or a line of source.
    Clue,
    /// It is a compiler's message, from its first error on.
    CompileError,
    Case,
    Diff,
    /// It is an excerpt under a title, and its start matters most.
    Start,
    /// It is an excerpt under a title, and its end matters most.
    End,
    Other,
}

#[derive(Clone, Default)]
pub struct Doc {
    text: String,
    /// Where in the text each part begins.
    parts: Vec<(usize, Part)>,
    /// The column at which sentences are wrapped.
    columns: Option<usize>,
}

impl Doc {
    pub fn within(columns: Option<usize>) -> Self {
        Self { columns, ..Self::default() }
    }

    /// Begins a part, at the start of a line.
    pub fn part(&mut self, part: Part) -> &mut Self {
        self.parts.push((self.text.len(), part));
        self
    }

    /// Returns the parts that have any text.
    pub fn parts(&self) -> impl Iterator<Item = (Part, &str)> {
        let starts = [(0, Part::Other)].into_iter().chain(self.parts.iter().copied());
        let ends = self.parts.iter().map(|&(at, _)| at).chain([self.text.len()]);
        let parts =
            starts.zip(ends).filter_map(|((start, part), end)| Some((part, self.text.get(start..end)?)));
        parts.filter(|(_, text)| !text.is_empty())
    }

    /// Returns the text up to the end of the first series of parts of this kind.
    pub fn through_first(&self, kind: Part) -> &str {
        let after = self.parts.iter().skip_while(|it| it.1 != kind).find(|it| it.1 != kind);
        after.and_then(|&(end, _)| self.text.get(..end)).unwrap_or(&self.text)
    }

    /// Adds whole lines of another document, which are escaped already.
    pub fn append(&mut self, lines: &str) -> &mut Self {
        self.text += lines;
        self
    }

    fn push(&mut self, style: Style, escaped: &str) -> &mut Self {
        if !escaped.is_empty() {
            _ = write!(self.text, "{style}{escaped}{style:#}");
        }
        self
    }

    /// Adds text that stays on the current line.
    pub fn add(&mut self, style: Style, text: impl Display) -> &mut Self {
        self.push(style, &visible(text.to_string()))
    }

    pub fn text(&mut self, text: impl Display) -> &mut Self {
        self.add(PLAIN, text)
    }

    pub fn spaces(&mut self, count: usize) -> &mut Self {
        self.text.extend(std::iter::repeat_n(' ', count));
        self
    }

    /// Adds text, and then spaces up to `columns`.
    pub fn padded(&mut self, style: Style, text: &str, columns: usize) -> &mut Self {
        self.add(style, text).spaces(columns.saturating_sub(width(&visible(text))))
    }

    /// Ends the line.
    pub fn end(&mut self) -> &mut Self {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        self
    }

    /// Adds whole lines, each after a dim `margin`.
    pub fn lines(&mut self, margin: &str, style: Style, text: &str) -> &mut Self {
        for line in printable(text).lines() {
            let margin_style = if margin.trim().is_empty() { PLAIN } else { DIM };
            self.push(margin_style, margin).push(style, line).end();
        }
        self
    }

    /// Adds sentences, which are wrapped between words.
    pub fn prose(&mut self, indent: usize, style: Style, text: &str) -> &mut Self {
        for line in printable(text).lines() {
            self.spaces(indent).wrapped(indent, indent + 2, style, line);
        }
        self
    }

    /// Ends the current line, of which `used` columns are taken, with text that goes on at `indent` if it is long.
    fn wrapped(&mut self, used: usize, indent: usize, style: Style, line: &str) -> &mut Self {
        // An indented line is quoted code.
        let columns = self.columns.filter(|_| !line.starts_with(' '));
        let parts =
            columns.map(|columns| wrap(line, columns.saturating_sub(used), columns.saturating_sub(indent)));
        for (index, part) in parts.unwrap_or(vec![line]).into_iter().enumerate() {
            self.spaces(if index == 0 { 0 } else { indent }).push(style, part).end();
        }
        self
    }

    /// Adds a label such as `error:`, and a message that may have more lines.
    pub fn labelled(&mut self, indent: usize, style: Style, label: &str, message: &str) -> &mut Self {
        let (first, rest) = message.split_once('\n').unwrap_or((message, ""));
        self.spaces(indent).add(style, label).spaces(1);
        self.wrapped(indent + width(label) + 1, indent + 2, PLAIN, &visible(first));
        self.lines(&" ".repeat(indent + 2), PLAIN, rest)
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn without_styles(&self) -> String {
        anstream::adapter::strip_str(&self.text).to_string()
    }
}

/// Breaks at spaces, but never inside `backticks`, whose text is there to be copied.
fn wrap(line: &str, first_room: usize, later_room: usize) -> Vec<&str> {
    let mut breaks = Vec::new();
    let mut is_quoted = false;
    for (at, character) in line.char_indices() {
        is_quoted ^= character == '`';
        if character == ' ' && !is_quoted {
            breaks.push(at);
        }
    }
    breaks.push(line.len());

    let mut parts = Vec::new();
    let (mut start, mut end) = (0, 0);
    for next_end in breaks {
        let room = if parts.is_empty() { first_room } else { later_room };
        if end > start && width(&line[start..next_end]) > room {
            parts.push(&line[start..end]);
            start = end + 1;
        }
        end = next_end;
    }
    parts.push(&line[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::wrap;

    #[test]
    fn lines_break_between_words_and_outside_commands() {
        assert_eq!(wrap("one two three four", 7, 10), ["one two", "three four"]);
        assert_eq!(wrap("try `judge run a` now", 8, 8), ["try", "`judge run a`", "now"]);
        assert_eq!(wrap("unbreakable", 4, 4), ["unbreakable"]);
        assert_eq!(wrap("", 0, 0), [""]);
    }
}
