//! Guessing an input's series from its numbers.
//!
//! A number may count the tokens of a later line, the characters of later words, or the lines or
//! cases that follow it.

use std::ops::Range;

use super::input::{Items, Series, TokenPosition, TokenizedInput};

/// How many lines after a number are searched for what it counts.
const REACH: usize = 4;
/// Only this many tokens at the start of a line are taken for counts.
const COUNTS_PER_LINE: usize = 4;
/// Which tokens of a case's first line may add up to the number of its lines.
const LENGTH_TOKENS: [&[usize]; 7] = [&[0], &[1], &[0, 1], &[2], &[0, 2], &[1, 2], &[0, 1, 2]];
/// How many lines a case may have beyond that sum.
const MAX_EXTRA_LINES: usize = 3;

/// The series that the numbers of a line may count, the likeliest first.
pub fn counted_series(input: &TokenizedInput, line: usize) -> Vec<Series> {
    let mut series = Vec::new();
    for (token, text) in input.lines[line].iter().enumerate().take(COUNTS_PER_LINE) {
        let Ok(length @ 1..) = text.parse::<usize>() else { continue };
        let position = TokenPosition { line, token };
        for items in counted_items(&input.lines, position, length) {
            series.push(Series { count: Some(position), length, items });
        }
    }
    series
}

/// The series that start at a line, and that no number counts.
pub fn uncounted_series(input: &TokenizedInput, line: usize) -> Vec<Series> {
    let uncounted = |length, items| Series { count: None, length, items: vec![items] };

    let mut series = Vec::new();
    if line == 0 {
        series.push(uncounted(input.lines.len(), Items::rows(0..input.lines.len())));
    }
    series.push(match &input.lines[line][..] {
        [word] if word.is_ascii() && word.parse::<i128>().is_err() => {
            uncounted(word.len(), Items::Characters(vec![line]))
        }
        tokens => uncounted(tokens.len(), Items::Columns { lines: vec![line], first: 0 }),
    });
    series
}

/// Each guess at what the number `count`, at `position`, counts.
fn counted_items(lines: &[Vec<String>], position: TokenPosition, count: usize) -> Vec<Vec<Items>> {
    let TokenPosition { line: header, token } = position;
    let nearby = header + 1..lines.len().min(header + 1 + REACH);
    let mut guesses = Vec::new();

    // Test cases.
    for cases in case_splits(lines, header + 1, count) {
        guesses.push(vec![Items::Blocks(cases)]);
    }

    // The rest of the number's own line.
    if lines[header].len() - (token + 1) == count {
        guesses.push(vec![Items::Columns { lines: vec![header], first: token + 1 }]);
    }

    // The tokens of nearby lines, and then the characters of nearby words.
    let has_count_tokens = |line: &[String]| line.len() == count;
    for run in runs_of_lines(lines, nearby.clone(), has_count_tokens) {
        guesses.extend(column_guesses(run, count, |lines| Items::Columns { lines, first: 0 }));
    }
    let has_count_characters =
        |line: &[String]| matches!(line, [word] if word.len() == count && word.is_ascii() && count > 1);
    for run in runs_of_lines(lines, nearby.clone(), has_count_characters) {
        guesses.extend(column_guesses(run, count, Items::Characters));
    }

    // Lines that follow at once or after a few others, or that end the input.
    let start_of_last = lines.len().checked_sub(count).filter(|&start| start > header + REACH);
    for start in nearby.chain(start_of_last).filter(|start| count <= lines.len() - start) {
        let rows = vec![Items::rows(start..start + count)];
        if !guesses.contains(&rows) {
            guesses.push(rows);
        }
    }
    guesses
}

/// For each of `starts` that fits, the unbroken run of fitting lines that begins there.
fn runs_of_lines(
    lines: &[Vec<String>],
    starts: Range<usize>,
    fits: impl Fn(&[String]) -> bool,
) -> Vec<Range<usize>> {
    let run_from = |start: usize| start..start + lines[start..].iter().take_while(|line| fits(line)).count();
    starts.map(run_from).filter(|run| !run.is_empty()).collect()
}

/// Lines that are all `width` wide may be a square grid, a list and unrelated lines, or parallel lists.
fn column_guesses(run: Range<usize>, width: usize, columns_of: fn(Vec<usize>) -> Items) -> Vec<Vec<Items>> {
    let mut guesses = Vec::new();
    if run.len() == width {
        guesses.push(vec![columns_of(run.clone().collect()), Items::rows(run.clone())]);
    }
    if run.len() > 1 {
        guesses.push(vec![columns_of(vec![run.start])]);
    }
    guesses.push(vec![columns_of(run.collect())]);
    guesses
}

/// Each way to split the lines from `first` on into `count` cases that use them up exactly.
fn case_splits(lines: &[Vec<String>], first: usize, count: usize) -> Vec<Vec<Range<usize>>> {
    let mut splits = Vec::new();

    let equal_length = (lines.len() - first) / count;
    if let Some(cases) = split_cases(lines, first, count, |_| Some(equal_length)) {
        splits.push(cases);
    }

    for tokens in LENGTH_TOKENS {
        for extra in 0..=MAX_EXTRA_LINES {
            if let Some(cases) = split_cases(lines, first, count, |line| stated_length(line, tokens, extra))
                && !splits.contains(&cases)
            {
                splits.push(cases);
            }
        }
    }
    splits
}

/// `length_of` tells from a case's first line how many lines it has.
fn split_cases(
    lines: &[Vec<String>],
    first: usize,
    count: usize,
    length_of: impl Fn(&[String]) -> Option<usize>,
) -> Option<Vec<Range<usize>>> {
    let mut cases = Vec::new();
    let mut start = first;
    while cases.len() < count && start < lines.len() {
        let length = length_of(&lines[start]).filter(|&length| length > 0)?;
        let end = start.checked_add(length)?;
        cases.push(start..end);
        start = end;
    }
    (cases.len() == count && start == lines.len()).then_some(cases)
}

/// The sum of the chosen tokens of a line, plus `extra`.
fn stated_length(line: &[String], tokens: &[usize], extra: usize) -> Option<usize> {
    let mut length = extra;
    for &token in tokens {
        let number = line.get(token)?.parse().ok()?;
        length = length.checked_add(number)?;
    }
    Some(length)
}
