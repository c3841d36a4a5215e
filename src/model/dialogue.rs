//! A dialogue as it is written in a `.interaction` file.

use serde::{Deserialize, Serialize};

pub const EXTENSION: &str = "interaction";

#[derive(Debug, PartialEq)]
pub struct Turn<'a> {
    /// The number of its line, counted from 1.
    pub line: usize,
    pub direction: Direction,
    pub text: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    /// Such a line starts with `<`.
    ToSolution,
    /// Such a line starts with `>`.
    FromSolution,
}

/// Where a solution left the dialogue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Departure {
    /// The number and text of the line that the solution should have said. There is none after the dialogue's end.
    pub expected: Option<(usize, String)>,
    /// What the solution said. It is none if its output had ended.
    pub said: Option<String>,
}

impl Direction {
    pub fn sign(self) -> char {
        match self {
            Self::ToSolution => '<',
            Self::FromSolution => '>',
        }
    }
}

/// Parses a dialogue, dropping one space after each sign. The error is the number of a line with neither sign.
pub fn turns(text: &str) -> Result<Vec<Turn<'_>>, usize> {
    let mut turns = Vec::new();
    for (line, written) in (1..).zip(text.lines()) {
        let direction = match written.as_bytes().first() {
            Some(b'<') => Direction::ToSolution,
            Some(b'>') => Direction::FromSolution,
            _ if written.trim().is_empty() => continue,
            _ => return Err(line),
        };
        let text = &written[1..];
        turns.push(Turn { line, direction, text: text.strip_prefix(' ').unwrap_or(text) });
    }
    Ok(turns)
}

/// What to say of a line that `turns` refuses.
pub const RULE: &str =
    "each line of a dialogue starts with `<`, if it goes to the solution, or with `>`, if it comes from it";
