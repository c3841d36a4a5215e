//! Showing a mismatch: its place, and a few lines around it. Nothing here decides a verdict.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::{DiffOp, DiffTag};

use super::numbers_only::numbers_in;
use super::{Comparison, Mismatch, Spacing, is_blank, tokens};
use crate::text::visible;

const CONTEXT_LINES: u64 = 2;
const SHOWN_ROWS: usize = 8;
/// More lines are aligned than shown, so that the window's edge does not look like a difference.
const ALIGNED_LINES: usize = 24;
const LINE_BYTES: usize = 160;
/// On a long line, the excerpt starts this far before the mismatch.
const LEAD_BYTES: u64 = 24;
const DIFF_TIME: Duration = Duration::from_millis(50);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub expected: Option<Line>,
    pub actual: Option<Line>,
    pub same: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    pub number: u64,
    /// These are pieces of printable text, each with whether it is marked as differing.
    pub spans: Vec<(String, bool)>,
}

/// What stands in each text where they first differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub line: u64,
    pub token: u64,
    /// This is the start of the token or gap, and is empty at the end of the text.
    pub expected: Vec<u8>,
    pub actual: Vec<u8>,
    pub in_gap: bool,
}

/// One text around the mismatch.
struct Side {
    line: u64,
    token_number: u64,
    /// The token or gap at the mismatch; empty at the end of the text.
    found: Vec<u8>,
    lines: Vec<Excerpt>,
}

struct Excerpt {
    number: u64,
    bytes: Vec<u8>,
    cut_before: bool,
    cut_after: bool,
}

impl Side {
    fn read(mut text: impl Read + Seek, at: u64, in_gap: bool) -> io::Result<Self> {
        text.rewind()?;
        let mut reader = BufReader::new(text);
        let (mut line, mut token_number, mut offset, mut in_token) = (1, 1, 0, false);
        // Where the last few lines start; the newest is first.
        let mut starts = [0; CONTEXT_LINES as usize + 1];
        for byte in reader.by_ref().take(at).bytes() {
            let byte = byte?;
            offset += 1;
            token_number += u64::from(!in_token && !is_blank(byte));
            in_token = !is_blank(byte);
            if byte == b'\n' {
                starts.rotate_right(1);
                (starts[0], line, token_number) = (offset, line + 1, 1);
            }
        }
        let mut found = Vec::new();
        reader.by_ref().take(LINE_BYTES as u64).read_to_end(&mut found)?;
        // A number may start within a token, as in `Sum=3`.
        token_number -= u64::from(in_token && found.first().is_some_and(|&byte| !is_blank(byte)));
        let is_gap = in_gap && found.first().copied().is_some_and(is_blank);
        found.truncate(found.iter().take_while(|&&byte| is_blank(byte) == is_gap).count());

        let context = CONTEXT_LINES.min(line - 1);
        reader.seek(SeekFrom::Start(starts[context as usize]))?;
        let mut lines = Vec::new();
        for number in (line - context..).take(ALIGNED_LINES) {
            let cut_before = number == line && at - starts[0] > 2 * LEAD_BYTES;
            if cut_before {
                reader.seek(SeekFrom::Start(at - LEAD_BYTES))?;
            }
            let mut bytes = Vec::new();
            if reader.by_ref().take(LINE_BYTES as u64).read_until(b'\n', &mut bytes)? == 0 {
                break;
            }
            let cut_after = bytes.pop_if(|last| *last == b'\n').is_none() && reader.skip_until(b'\n')? > 1;
            bytes.pop_if(|last| *last == b'\r');
            if cut_before && let Some(gap) = bytes.iter().take(LEAD_BYTES as usize).position(|&b| is_blank(b))
            {
                bytes.drain(..gap);
            }
            lines.push(Excerpt { number, bytes, cut_before, cut_after });
        }
        Ok(Self { line, token_number, found, lines })
    }
}

/// Returns what stands at the mismatch, and the rows of a diff.
pub fn describe(
    comparison: &Comparison,
    mismatch: Mismatch,
    expected: impl Read + Seek,
    actual: impl Read + Seek,
) -> io::Result<(Difference, Vec<Row>)> {
    let expected = Side::read(expected, mismatch.expected_at, mismatch.in_gap)?;
    let actual = Side::read(actual, mismatch.actual_at, mismatch.in_gap)?;
    let rows = rows(comparison, &expected.lines, &actual.lines);

    let place = if actual.found.is_empty() { &expected } else { &actual };
    let (line, token) = (place.line, place.token_number);
    Ok((
        Difference { line, token, expected: expected.found, actual: actual.found, in_gap: mismatch.in_gap },
        rows,
    ))
}

/// Calls Myers by name, since similar's shortcuts would compile each of its algorithms.
fn align(expected: &[&[u8]], actual: &[&[u8]]) -> Vec<DiffOp> {
    let mut changes = Compact::new(Replace::new(Capture::new()), expected, actual);
    let deadline = Some(Instant::now() + DIFF_TIME);
    let Ok(()) =
        myers::diff_deadline(&mut changes, expected, 0..expected.len(), actual, 0..actual.len(), deadline);
    changes.into_inner().into_inner().into_ops()
}

fn rows(comparison: &Comparison, expected: &[Excerpt], actual: &[Excerpt]) -> Vec<Row> {
    fn texts(lines: &[Excerpt]) -> Vec<&[u8]> {
        lines.iter().map(|line| line.bytes.trim_ascii_end()).collect()
    }
    let changes = align(&texts(expected), &texts(actual));
    let aligned: usize =
        changes.iter().filter(|op| op.tag() == DiffTag::Equal).map(|op| op.old_range().len()).sum();
    let in_place = texts(expected).into_iter().zip(texts(actual)).filter(|(e, a)| e == a).count();

    // Short answers repeat, so lines are shifted against each other only where that explains much more.
    let shifted =
        aligned > in_place && (expected.len() != actual.len() || aligned > in_place + ALIGNED_LINES / 3);
    let ranges = if shifted {
        changes.iter().map(|op| (op.old_range(), op.new_range())).collect()
    } else {
        vec![(0..expected.len(), 0..actual.len())]
    };

    let mut pairs = Vec::new();
    for (old, new) in ranges {
        let (old, new) = (&expected[old], &actual[new]);
        pairs.extend((0..old.len().max(new.len())).map(|index| (old.get(index), new.get(index))));
    }
    pairs.into_iter().take(SHOWN_ROWS).map(|(expected, actual)| row(comparison, expected, actual)).collect()
}

fn row(comparison: &Comparison, expected: Option<&Excerpt>, actual: Option<&Excerpt>) -> Row {
    fn bytes(line: Option<&Excerpt>) -> &[u8] {
        line.map_or(&[], |line| &line.bytes)
    }
    let words = |line| tokens(bytes(line)).collect::<Vec<_>>();
    let (old, new) = (words(expected), words(actual));
    let (mut old_marks, mut new_marks) = (vec![true; old.len()], vec![true; new.len()]);
    if old.len() == new.len() {
        old_marks = old.iter().zip(&new).map(|(old, new)| !comparison.same_token(old, new)).collect();
        new_marks.clone_from(&old_marks);
    } else {
        for op in align(&old, &new).iter().filter(|op| op.tag() == DiffTag::Equal) {
            old_marks[op.old_range()].fill(false);
            new_marks[op.new_range()].fill(false);
        }
    }

    if expected.map_or(comparison.spacing == Spacing::Numbers, |line| comparison.goes_by_numbers(&line.bytes))
    {
        let is_right = comparison.accepts(bytes(expected), bytes(actual));
        old_marks = old_marks.iter().map(|&mark| mark && !is_right).collect();
        for (mark, token) in new_marks.iter_mut().zip(&new) {
            *mark &= !is_right && numbers_in(token).next().is_some();
        }
    }

    // The last token of a cut line is only part of one.
    for (line, marks) in [(expected, &mut old_marks), (actual, &mut new_marks)] {
        if line.is_some_and(|line| line.cut_after)
            && let [_, .., last] = &mut marks[..]
        {
            *last = false;
        }
    }

    let same_tokens = !old_marks.contains(&true) && !new_marks.contains(&true);
    let mark_gaps = same_tokens
        && !matches!(comparison.spacing, Spacing::Tokens | Spacing::Numbers)
        && !comparison.accepts(bytes(expected), bytes(actual));
    Row {
        expected: expected.map(|line| marked(line, &old_marks, mark_gaps)),
        actual: actual.map(|line| marked(line, &new_marks, mark_gaps)),
        same: same_tokens && !mark_gaps && expected.is_some() == actual.is_some(),
    }
}

fn marked(line: &Excerpt, token_marks: &[bool], mark_gaps: bool) -> Line {
    let mut spans: Vec<(String, bool)> = Vec::new();
    let mut push = |text: &str, mark| match spans.last_mut() {
        Some((last, last_mark)) if *last_mark == mark => last.push_str(text),
        _ => spans.push((text.into(), mark)),
    };
    let mut token_marks = token_marks.iter().copied();

    if line.cut_before {
        push("…", false);
    }
    for piece in line.bytes.chunk_by(|&a, &b| is_blank(a) == is_blank(b)) {
        if !is_blank(piece[0]) {
            push(&visible(piece), token_marks.next().unwrap_or_default());
        } else if mark_gaps {
            push(&visible(piece).replace(' ', "·"), true);
        } else {
            push(&visible(piece), false);
        }
    }
    if line.cut_after {
        push("…", false);
    }
    Line { number: line.number, spans }
}
