//! A description of an input's lines, and reading an input by it.
//!
//! A statement's "n, then n numbers, then n - 1 edges" is a `Line` with a `Value`, a `Line` with a `List`, and a
//! `Repeat`. A guess is made of the same parts, and fills in what it does not know with `AnyLines`, `AnyTokens` and `Rest`.

use super::series::{Items, Series};
use super::{Line, Position};

/// A value of the input. Where it is read again and again, the last reading counts.
#[derive(Clone, Copy, PartialEq)]
pub struct Variable(pub usize);

/// How many there are of something: a constant, plus a multiple of each of some variables.
#[derive(Clone)]
pub struct Count {
    pub constant: i64,
    pub terms: Vec<(Variable, i64)>,
}

/// Some tokens of a line.
#[derive(Clone)]
pub enum Field {
    Value(Variable),
    List(Count),
    /// One token with this many characters.
    Word(Count),
    AnyTokens(usize),
    /// Whatever else the line has.
    Rest,
}

/// Some lines of an input.
#[derive(Clone)]
pub enum Part {
    Line(Vec<Field>),
    Repeat(Count, Vec<Part>),
    /// One or more lines with these fields, as many as follow.
    Lines(Vec<Field>),
    AnyLines(Count),
    /// Whatever else the input has.
    Rest,
}

pub struct Sketch(pub Vec<Part>);

impl Count {
    pub fn exactly(count: usize) -> Self {
        Self { constant: count as i64, terms: Vec::new() }
    }
}

impl Sketch {
    /// What `variable` counts in an input. There is no answer if the input does not fit the sketch.
    pub fn series(&self, lines: &[impl Line], variable: Variable) -> Option<Vec<Series>> {
        let mut reader = Reader::new(lines, Some(variable));
        reader.parts(&self.0)?;
        lines[reader.next_line..].iter().all(|line| line.tokens().next().is_none()).then_some(reader.series)
    }

    /// How many of the first `lines` the sketch describes, if they fit it.
    pub fn length_in(&self, lines: &[impl Line]) -> Option<usize> {
        let mut reader = Reader::new(lines, None);
        reader.parts(&self.0).map(|()| reader.next_line)
    }
}

/// Each of its methods gives `None` where the input does not fit.
struct Reader<'a, L> {
    lines: &'a [L],
    next_line: usize,
    /// Each variable's token, and where that is.
    values: Vec<Option<(&'a [u8], Position)>>,
    /// The variable whose series are gathered.
    wanted: Option<Variable>,
    series: Vec<Series>,
}

impl<'a, L: Line> Reader<'a, L> {
    fn new(lines: &'a [L], wanted: Option<Variable>) -> Self {
        Self { lines, next_line: 0, values: Vec::new(), wanted, series: Vec::new() }
    }

    fn parts(&mut self, parts: &[Part]) -> Option<()> {
        for part in parts {
            let first = self.next_line;
            match part {
                Part::Line(fields) => self.line(fields)?,
                Part::Repeat(count, body) => {
                    let mut blocks = Vec::new();
                    for _ in 0..self.evaluate(count)? {
                        let start = self.next_line;
                        self.parts(body).filter(|()| self.next_line > start)?;
                        blocks.push(start..self.next_line);
                    }
                    self.gather(count, || Items::Blocks(blocks));
                }
                Part::Lines(fields) => {
                    self.line(fields)?;
                    while self.line(fields).is_some() {}
                }
                Part::AnyLines(count) => {
                    let end = Some(first + self.evaluate(count)?).filter(|&end| end <= self.lines.len())?;
                    self.next_line = end;
                    self.gather(count, || Items::rows(first..end));
                }
                Part::Rest => self.next_line = self.lines.len(),
            }
        }
        Some(())
    }

    fn line(&mut self, fields: &[Field]) -> Option<()> {
        let mut tokens = self.lines.get(self.next_line)?.tokens();
        let mut at = Position { line: self.next_line, token: 0 };
        // A list or a word joins its series only once the whole line is known to fit.
        let mut counted = Vec::new();
        for field in fields {
            let width = match field {
                Field::Value(_) | Field::Word(_) => 1,
                Field::List(count) => self.evaluate(count)?,
                Field::AnyTokens(count) => *count,
                Field::Rest => 0,
            };
            let last = if width > 0 { tokens.nth(width - 1)? } else { &[] };
            match field {
                Field::Value(Variable(index)) => {
                    self.values.resize(self.values.len().max(index + 1), None);
                    self.values[*index] = Some((last, at));
                }
                Field::Word(count) if !last.is_ascii() || last.len() != self.evaluate(count)? => return None,
                Field::Word(count) => counted.push((count, Items::Characters(vec![at]))),
                Field::List(count) => counted.push((count, Items::Tokens(vec![at]))),
                Field::AnyTokens(_) | Field::Rest => {}
            }
            at.token += width;
        }
        if !matches!(fields.last(), Some(Field::Rest)) && tokens.next().is_some() {
            return None;
        }
        for (count, items) in counted {
            self.gather(count, || items);
        }
        self.next_line += 1;
        Some(())
    }

    fn evaluate(&self, count: &Count) -> Option<usize> {
        let mut sum = count.constant;
        for &(Variable(index), factor) in &count.terms {
            let (token, _) = (*self.values.get(index)?)?;
            sum += factor * i64::from(std::str::from_utf8(token).ok()?.parse::<u32>().ok()?);
        }
        usize::try_from(sum).ok()
    }

    /// Adds items to the series of the wanted variable, if it is that variable alone which counts them.
    fn gather(&mut self, count: &Count, items: impl FnOnce() -> Items) -> Option<()> {
        let variable = self.wanted.filter(|&wanted| count.terms == [(wanted, 1)])?;
        let (position, length) = (Some(self.values[variable.0]?.1), self.evaluate(count)?);
        match self.series.last_mut().filter(|series| (series.count, series.length) == (position, length)) {
            Some(series) => series.add(items()),
            None => self.series.push(Series { count: position, length, items: vec![items()] }),
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Tokenized;

    #[test]
    fn a_whole_description_gives_the_series_of_every_case() {
        let [t, n] = [0, 1].map(Variable);
        let count = |variable, constant| Count { constant, terms: vec![(variable, 1)] };
        let edges = Part::Repeat(count(n, -1), vec![Part::Line(vec![Field::AnyTokens(2)])]);
        let case = vec![Part::Line(vec![Field::Value(n)]), Part::Line(vec![Field::List(count(n, 0))]), edges];
        let sketch = Sketch(vec![Part::Line(vec![Field::Value(t)]), Part::Repeat(count(t, 0), case)]);
        let lengths = |text, variable| {
            let series = sketch.series(&Tokenized::parse(text).lines, variable)?;
            Some(series.iter().map(|series| series.length).collect::<Vec<_>>())
        };
        let trees = "2\n3\n7 8 9\n1 2\n1 3\n2\n5 6\n1 2\n";
        assert_eq!((lengths(trees, t), lengths(trees, n)), (Some(vec![2]), Some(vec![3, 2, 2, 1])));
        for misfit in ["1\n2\n5\n1 2\n", "1\n2\n5 6 7\n1 2\n", "1\n2\n5 6\n", "1\n1\n5\n1 2\n", "x\n"] {
            assert_eq!(lengths(misfit, t), None, "{misfit}");
        }
    }
}
