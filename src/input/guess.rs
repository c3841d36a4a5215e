//! Guessing the structure of an input from the input alone.
//!
//! A number may count the tokens of a later line, the characters of later words, or the lines or cases that follow
//! it. Each guess is a sketch that describes only that much, and it stands if the input fits it.

use std::ops::Range;

use super::series::{Items, Series};
use super::sketch::{Count, Field, Part, Sketch, Variable};
use super::{Line, Position, Tokenized};

/// The number that a guess is about. The numbers at the head of a case are the variables after it.
pub const N: Variable = Variable(0);
/// A number is searched for what it counts in this many lines after it.
const REACH: usize = 4;
/// At most this many numbers at the head of a case count its lines.
const COUNTING_NUMBERS: usize = 3;
/// A case may have these many lines beside those that are counted. A tree has one edge fewer than it has nodes.
const EXTRA_LINES: [i64; 9] = [0, 1, 2, -1, 3, 4, 5, 8, -2];

/// A number of the input that is taken for a count.
#[derive(Clone, Copy)]
pub struct Counter {
    pub position: Position,
    /// The number of items. It may be less than the number itself, as for the edges of a tree.
    pub length: usize,
    pub value: usize,
}

impl Counter {
    fn count(self) -> Count {
        Count { constant: self.length as i64 - self.value as i64, terms: vec![(N, 1)] }
    }

    /// A sketch in which `after` follows the number on its own line, and `below` follows that line.
    fn sketch(self, after: Field, below: impl IntoIterator<Item = Part>) -> Sketch {
        let own_line = Part::Line(vec![Field::AnyTokens(self.position.token), Field::Value(N), after]);
        Sketch([skip(self.position.line), own_line].into_iter().chain(below).collect())
    }
}

fn skip(lines: usize) -> Part {
    Part::AnyLines(Count::exactly(lines))
}

/// The series that a number may count. The likeliest come first.
pub fn counted(input: &Tokenized, counter: Counter) -> Vec<Series> {
    let (n, lines_below) = (|| counter.count(), input.lines.len() - counter.position.line - 1);
    let after = |skipped: usize, part: Part| counter.sketch(Field::Rest, [skip(skipped), part, Part::Rest]);

    let even_cases = Part::Repeat(n(), vec![skip(lines_below / counter.length)]);
    let mut sketches = vec![counter.sketch(Field::Rest, [even_cases])];
    sketches.extend(cases(&input.lines, counter, 1));
    sketches.push(counter.sketch(Field::List(n()), [Part::Rest]));
    // Lines that are n wide may be a square grid, one list among unrelated lines, or parallel lists.
    for field in [Field::List(n())].into_iter().chain((counter.length > 1).then(|| Field::Word(n()))) {
        for skipped in 0..REACH {
            let line = || Part::Line(vec![field.clone()]);
            let parts = [Part::Repeat(n(), vec![line()]), line(), Part::Lines(vec![field.clone()])];
            sketches.extend(parts.map(|part| after(skipped, part)));
        }
    }
    // Rows follow at once or after a few other lines, or they end the input.
    let starts = (0..REACH).chain(lines_below.checked_sub(counter.length));
    sketches.extend(starts.map(|skipped| after(skipped, Part::AnyLines(n()))));

    let mut distinct = Vec::new();
    for series in sketches.iter().filter_map(|sketch| sketch.series(&input.lines, N)).flatten() {
        if !distinct.contains(&series) {
            distinct.push(series);
        }
    }
    distinct
}

/// The series that start at a line, and that no number counts.
pub fn uncounted(input: &Tokenized, line: usize) -> Vec<Series> {
    let series = |length, items| Series { count: None, length, items: vec![items] };
    let start = vec![Position { line, token: 0 }];
    let of_line = match &input.lines[line][..] {
        [word] if word.is_ascii() && word.parse::<i128>().is_err() => {
            series(word.len(), Items::Characters(start))
        }
        tokens => series(tokens.len(), Items::Tokens(start)),
    };
    let all_lines = (line == 0).then(|| series(input.lines.len(), Items::rows(0..input.lines.len())));
    all_lines.into_iter().chain([of_line]).collect()
}

/// Sketches in which a number counts test cases that use up the input. Nearly every case is one or two sections, and
/// a section is a head line and then some lines whose number the head gives.
pub fn cases(lines: &[impl Line], counter: Counter, sections: usize) -> impl Iterator<Item = Sketch> {
    let below = &lines[counter.position.line + 1..];
    let has_room = below.len() >= counter.length;
    let even = (has_room && sections == 1 && below.len().is_multiple_of(counter.length)).then(|| {
        match below.len() / counter.length {
            1 => vec![skip(1)],
            length => vec![Part::Line(vec![Field::AnyTokens(below[0].tokens().count())]), skip(length - 1)],
        }
    });
    let firsts = if has_room { sections_at(below) } else { Vec::new() };
    let headed = firsts.into_iter().flat_map(move |(first, length)| {
        if sections == 1 {
            return vec![first];
        }
        sections_at(&below[length..])
            .into_iter()
            .map(|(second, _)| [first.clone(), second].concat())
            .collect()
    });
    even.into_iter()
        .chain(headed)
        .map(move |case| counter.sketch(Field::Rest, [Part::Repeat(counter.count(), case)]))
}

/// The sections that `lines` could start with, each with its number of lines.
fn sections_at(lines: &[impl Line]) -> Vec<(Vec<Part>, usize)> {
    let Some(width) = lines.first().map(|head| head.tokens().count()) else { return Vec::new() };
    let numbers: Vec<_> = (1..=width.min(COUNTING_NUMBERS)).map(Variable).collect();
    let values = numbers.iter().map(|&number| Field::Value(number));
    let head = Part::Line(values.chain([Field::AnyTokens(width - numbers.len())]).collect());

    let mut sections = Vec::new();
    // Each number counts 0, 1 or 2 lines apiece, and these factors are the digits of the combination.
    for combination in 0..3_i64.pow(numbers.len() as u32) {
        let factors = [combination % 3, combination / 3 % 3, combination / 9];
        let terms: Vec<_> = numbers.iter().copied().zip(factors).filter(|&(_, factor)| factor > 0).collect();
        for constant in EXTRA_LINES {
            let section =
                Sketch(vec![head.clone(), Part::AnyLines(Count { constant, terms: terms.clone() })]);
            sections.extend(section.length_in(lines).map(|length| (section.0, length)));
        }
    }
    sections
}

/// The runs of lines of one width. The first line is a table by itself, since it mostly has the sizes.
pub fn tables(input: &Tokenized) -> Vec<Range<usize>> {
    let mut tables: Vec<Range<usize>> = Vec::new();
    for (line, tokens) in input.lines.iter().enumerate().filter(|(_, tokens)| !tokens.is_empty()) {
        match tables.last_mut() {
            Some(last) if line > 1 && last.end == line && input.lines[last.start].len() == tokens.len() => {
                last.end += 1
            }
            _ => tables.push(line..line + 1),
        }
    }
    tables
}
