//! Guessing which tokens of an input play one part, such as a list's elements or a table's column.

use std::ops::Range;

use fastrand::Rng;

use crate::trials::shrink::input::{TokenPosition, TokenizedInput};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Token,
    Line,
    Column,
    Table,
}

/// What a field is, in terms that stay the same when the input's sizes change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub shape: Shape,
    /// Which of the input's tables, and which column.
    pub table: usize,
    pub column: usize,
}

/// Runs of lines of one width. The first line stands alone, since it mostly has the sizes.
pub fn tables(input: &TokenizedInput) -> Vec<Range<usize>> {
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

pub fn column(rows: Range<usize>, token: usize) -> Vec<TokenPosition> {
    rows.map(|line| TokenPosition { line, token }).collect()
}

pub fn any(input: &TokenizedInput, random: &mut Rng) -> Option<(Place, Vec<TokenPosition>)> {
    /// A wider table is a list or a grid, whose columns are alike.
    const NARROW: usize = 5;
    let tables = tables(input);
    let table = random.usize(..tables.len().max(1));
    let rows = tables.get(table)?.clone();
    let (line, width) = (random.usize(rows.clone()), input.lines[rows.start].len());
    let token = random.usize(..width);

    let of_line = |line: usize| (0..width).map(move |token| TokenPosition { line, token });
    let (shape, positions) = match random.u8(..8) {
        0..3 if width > 1 && rows.len() == 1 => (Shape::Line, of_line(line).collect()),
        0..3 if rows.len() > 1 => (Shape::Column, column(rows, token)),
        3..5 if rows.len() > 1 => (Shape::Table, rows.flat_map(of_line).collect()),
        5 if width > 1 => (Shape::Line, of_line(line).collect()),
        _ => (Shape::Token, vec![TokenPosition { line, token }]),
    };
    let column = if width <= NARROW && matches!(shape, Shape::Token | Shape::Column) { token } else { 0 };
    Some((Place { shape, table, column }, positions))
}
