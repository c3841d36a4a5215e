//! Cutting a report down to one screen, so that what matters most stays in view.

use unicode_width::UnicodeWidthChar;

use super::doc::{DIM, Doc, Part};
use crate::text::counted;

/// A line whose end matters may wrap into this many rows.
const WRAPPED_ROWS: usize = 3;
const TAB_COLUMNS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

/// What a document is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    /// It is about the first solution that failed, or about the command as a whole.
    Foremost,
    OtherFailure,
    NoFailure,
}

pub struct Fitted {
    /// Styled lines, each with its line break.
    pub text: String,
    pub is_whole: bool,
}

/// Parts get their rows in the order of these numbers.
fn rank(part: Part, topic: Topic) -> u8 {
    match (part, topic) {
        (Part::Outcome, _) | (Part::Verdict, Topic::Foremost) => 0,
        (Part::Clue | Part::CompileError, Topic::Foremost) => 1,
        (Part::Error, _) => 2,
        (Part::Verdict, Topic::OtherFailure) => 3,
        (Part::Case | Part::Diff, Topic::Foremost) => 4,
        (Part::Note, _) => 5,
        (Part::Verdict, Topic::NoFailure) => 6,
        (Part::Clue | Part::CompileError, _) => 7,
        (Part::Start | Part::End, Topic::Foremost) => 8,
        (_, Topic::Foremost) => 9,
        _ => 10,
    }
}

/// The rows that a part may take before every other part has had its turn.
fn first_share(part: Part, topic: Topic) -> usize {
    match (part, topic) {
        (Part::CompileError, Topic::Foremost) => 12,
        (Part::Clue | Part::Diff | Part::Error | Part::Outcome, Topic::Foremost) => 8,
        (Part::Case, Topic::Foremost) => 6,
        _ => 4,
    }
}

/// One line as it will be drawn.
struct Line {
    text: String,
    rows: usize,
    is_cut: bool,
}

impl Line {
    /// Follows the terminal's own wrapping, and cuts the line where it would need more than `most_rows`.
    fn new(styled: &str, columns: usize, most_rows: usize) -> Self {
        let styled = styled.replace('\t', &" ".repeat(TAB_COLUMNS));
        let (mut rows, mut used, mut cut, mut is_in_style) = (1, 0, 0, false);
        for (at, character) in styled.char_indices() {
            if is_in_style || character == '\x1b' {
                is_in_style = character != 'm';
                continue;
            }
            // This selector makes the character before it wide.
            let width = if character == '\u{fe0f}' { 1 } else { character.width().unwrap_or(1) };
            if rows < most_rows || used < columns {
                cut = at;
            }
            if used + width > columns {
                if rows == most_rows {
                    return Self { text: format!("{}{DIM:#}…", &styled[..cut]), rows, is_cut: true };
                }
                (rows, used) = (rows + 1, 0);
            }
            used += width;
        }
        Self { text: styled, rows, is_cut: false }
    }
}

/// One part of a document, and how many of its lines are shown.
struct Block {
    part: Part,
    topic: Topic,
    lines: Vec<Line>,
    shown: usize,
}

impl Block {
    fn new(part: Part, topic: Topic, text: &str, columns: usize) -> Self {
        let is_excerpt = matches!(part, Part::Case | Part::Diff | Part::Start | Part::End);
        let most_rows = if is_excerpt { 1 } else { WRAPPED_ROWS };
        let lines = text.lines().map(|line| Line::new(line, columns, most_rows)).collect();
        Self { part, topic, lines, shown: 0 }
    }

    /// Returns the lines before the gap and those after it, if `count` lines are shown.
    fn around_gap(&self, count: usize) -> (&[Line], &[Line]) {
        // The first line is the title.
        let before = if self.part == Part::End { count.min(1) } else { count };
        (&self.lines[..before], &self.lines[self.lines.len() - (count - before)..])
    }

    fn has_gap(&self, count: usize) -> bool {
        (1..self.lines.len()).contains(&count)
    }

    fn rows(&self, count: usize) -> usize {
        let (before, after) = self.around_gap(count);
        before.iter().chain(after).map(|line| line.rows).sum::<usize>() + usize::from(self.has_gap(count))
    }

    /// Shows as many more lines as fit into `room` more rows, and returns the rows that this takes.
    fn grow(&mut self, room: usize) -> usize {
        let before = self.rows(self.shown);
        let most = self.lines.len().min(before + room);
        let fitting = (self.shown..=most).rev().find(|&count| self.rows(count) <= before + room);
        self.shown = fitting.unwrap_or(self.shown);
        self.rows(self.shown).saturating_sub(before)
    }

    fn write(&self, text: &mut String, columns: usize) {
        let (before, after) = self.around_gap(self.shown);
        let gap = self.has_gap(self.shown).then(|| {
            let words = counted(self.lines.len() - self.shown, "more line");
            Line::new(&format!("    {DIM}… {words}{DIM:#}"), columns, 1)
        });
        for line in before.iter().chain(&gap).chain(after) {
            *text += &line.text;
            text.push('\n');
        }
    }
}

/// Joins the documents in their order, and leaves out what matters least until they fit.
pub fn fit<'a>(docs: impl IntoIterator<Item = (Topic, &'a Doc)>, size: Size) -> Fitted {
    let mut blocks = Vec::new();
    for (topic, doc) in docs {
        blocks.extend(doc.parts().map(|(part, text)| Block::new(part, topic, text, size.columns)));
    }

    let mut ranked: Vec<_> = blocks.iter_mut().collect();
    ranked.sort_by_key(|block| rank(block.part, block.topic));
    let mut room = size.rows;
    for block in &mut ranked {
        room -= block.grow(first_share(block.part, block.topic).min(room));
        // What ranks lower could stand without the verdict that it belongs to.
        if block.shown == 0 {
            break;
        }
    }
    for block in ranked.into_iter().filter(|block| block.shown > 0) {
        room -= block.grow(room);
    }

    let mut text = String::new();
    for block in &blocks {
        block.write(&mut text, size.columns);
    }
    let is_whole =
        |block: &Block| block.shown == block.lines.len() && !block.lines.iter().any(|it| it.is_cut);
    Fitted { text, is_whole: blocks.iter().all(is_whole) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::report::doc::{BAD, PLAIN};

    fn plain(fitted: &Fitted) -> String {
        anstream::adapter::strip_str(&fitted.text).to_string()
    }

    /// Counts the rows that a terminal needs, in which a wide character never straddles two.
    fn rows_taken(text: &str, columns: usize) -> usize {
        let mut rows = 0;
        for line in text.lines() {
            let mut free = columns;
            rows += 1;
            for width in line.chars().map(|character| character.width().unwrap()) {
                if width > free {
                    (rows, free) = (rows + 1, columns);
                }
                free -= width;
            }
        }
        rows
    }

    #[test]
    fn the_clue_is_kept_and_excerpts_lose_their_far_ends() {
        let mut doc = Doc::default();
        doc.part(Part::Verdict).lines("", BAD, "WA").part(Part::Clue).lines("", PLAIN, "overflow");
        doc.part(Part::Start).lines("", PLAIN, "input\n1\n2\n3\n4\n5");
        doc.part(Part::End).lines("", PLAIN, "stderr\na\nb\nc\nd\ne");
        let within = |rows| fit([(Topic::Foremost, &doc)], Size { columns: 40, rows });
        assert_eq!(plain(&within(2)), "WA\noverflow\n");
        assert_eq!(
            plain(&within(10)),
            "WA\noverflow\ninput\n1\n2\n    … 3 more lines\nstderr\n    … 3 more lines\nd\ne\n"
        );
        assert!(!within(13).is_whole && within(14).is_whole);
    }

    proptest! {
        #[test]
        fn any_text_fits(texts in prop::collection::vec("[a木\t\n ]{0,150}", 0..9), columns in 2..90_usize, rows in 0..30_usize) {
            let mut doc = Doc::default();
            for (text, part) in texts.iter().zip([Part::Verdict, Part::End, Part::Clue, Part::Start].into_iter().cycle()) {
                doc.part(part).lines("  ", BAD, text);
            }
            let fitted = fit([(Topic::Foremost, &doc)], Size { columns, rows });
            prop_assert!(rows_taken(&plain(&fitted), columns) <= rows);
        }
    }
}
