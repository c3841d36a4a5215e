//! Reads the first error in a compiler's message, and the line of the user's code that it is about.

use std::path::Path;

use crate::files::{self, shown};
use crate::model::SourceLine;
use crate::model::location::Location;

const SIGNS: [&str; 4] = ["error:", "error[", "Error:", "undefined reference"];

/// Whether a line of a message says something. Indented lines quote the source, and Go names the package after a `#`.
pub fn is_sentence(line: &str) -> bool {
    !line.is_empty() && !line.starts_with([' ', '\t', '#'])
}

fn position(lines: &[&str]) -> Option<usize> {
    let is_error = |line: &&str| is_sentence(line) && SIGNS.iter().any(|sign| line.contains(sign));
    lines.iter().position(is_error).or(lines.iter().position(|line| is_sentence(line)))
}

/// Returns the line of `message` that states the first error.
pub fn line(message: &str) -> &str {
    let lines: Vec<_> = message.lines().collect();
    position(&lines).map_or("", |position| lines[position])
}

/// Returns the first error's words, without the place and the label before them.
pub fn words(message: &str) -> &str {
    let line = line(message);
    let words = Place::at_start(line).map_or(line, |place| place.rest);
    words.strip_prefix("error: ").unwrap_or(words)
}

/// Finds the place of the first error in the user's own files, which lie below the current folder or beside `source`.
/// An error inside a library's template or macro counts for the line that uses it.
pub fn location(message: &str, source: &Path) -> Option<Location> {
    let lines: Vec<_> = message.lines().collect();
    let (before, rest) = lines.split_at(position(&lines)?);

    // rustc names places below the error. GCC's chain of templates, Python and Node.js name them above it.
    let below = rest[1..].iter().take_while(|line| !line.is_empty()).filter_map(|line| {
        let line = line.trim_start();
        Place::at_start(line.strip_prefix("--> ").or(line.strip_prefix("::: "))?)
    });
    let above = before.iter().rev().filter_map(|line| {
        let leads_to_error = |place: &Place| place.rest.is_empty() || place.rest.starts_with("required from");
        Place::of_python(line).or(Place::at_start(line).filter(leads_to_error))
    });

    let mut places = Place::at_start(rest[0]).into_iter().chain(below).chain(above);
    places.find_map(|Place { file, line, column, .. }| {
        let path = Path::new(file);
        let is_own = path.is_relative() || source.parent().is_some_and(|folder| path.starts_with(folder));
        let text = is_own.then(|| files::read_text(path).ok())??;
        Some(SourceLine::in_text(path.strip_prefix(".").unwrap_or(path), line, column, &text).location(shown))
    })
}

pub struct Place<'a> {
    pub file: &'a str,
    pub line: usize,
    column: Option<usize>,
    /// What follows the place on its line.
    pub rest: &'a str,
}

impl<'a> Place<'a> {
    /// Reads `FILE:LINE` or `FILE:LINE:COLUMN`.
    pub fn at_start(text: &'a str) -> Option<Self> {
        let text_before_words = text.split(": ").next()?.trim_end_matches(':');
        let (start, last) = text_before_words.rsplit_once(':')?;
        let last = last.parse().ok()?;
        let rest = text[text_before_words.len()..].trim_start_matches([':', ' ']);
        Some(match start.rsplit_once(':').map(|(file, line)| (file, line.parse())) {
            Some((file, Ok(line))) => Self { file, line, column: Some(last), rest },
            _ => Self { file: start, line: last, column: None, rest },
        })
    }

    /// Reads `File "FILE", line LINE`.
    fn of_python(text: &'a str) -> Option<Self> {
        let (file, line) = text.trim().strip_prefix("File \"")?.rsplit_once("\", line ")?;
        Some(Self { file, line: line.parse().ok()?, column: None, rest: "" })
    }
}
