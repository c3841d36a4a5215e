//! The items that one number of an input counts, and making an input with other items.

use std::ops::Range;

use super::{Position, Tokenized};

/// Items that can be deleted or copied one by one: the elements of a list, the rows of a grid, the test cases.
#[derive(PartialEq)]
pub struct Series {
    /// Where the number that counts the items is.
    pub count: Option<Position>,
    pub length: usize,
    /// These change in step, so a square grid loses a row and a column at once. Blocks come last.
    pub items: Vec<Items>,
}

#[derive(PartialEq)]
pub enum Items {
    /// Each item is a run of whole lines.
    Blocks(Vec<Range<usize>>),
    /// The items are the tokens of the lists that start at these positions.
    Tokens(Vec<Position>),
    /// The items are the characters of the words at these positions.
    Characters(Vec<Position>),
}

impl Items {
    /// Each of these lines is an item.
    pub fn rows(lines: Range<usize>) -> Self {
        Self::Blocks(lines.map(|line| line..line + 1).collect())
    }
}

impl Series {
    pub fn add(&mut self, items: Items) {
        match (self.items.last_mut(), items) {
            (Some(Items::Tokens(known)), Items::Tokens(more))
            | (Some(Items::Characters(known)), Items::Characters(more)) => known.extend(more),
            (_, items) => self.items.push(items),
        }
    }

    pub fn blocks(&self) -> Option<&[Range<usize>]> {
        if let Some(Items::Blocks(blocks)) = self.items.last() { Some(blocks) } else { None }
    }

    /// A copy of `input` that has the items with these indices, in this order, and `count` as their count.
    pub fn picking(&self, input: &Tokenized, picks: &[usize], count: usize) -> Tokenized {
        let mut lines = input.lines.clone();
        if let Some(Position { line, token }) = self.count {
            lines[line][token] = count.to_string();
        }
        for items in &self.items {
            match items {
                Items::Tokens(lists) => {
                    for &Position { line, token } in lists {
                        let picked = picks.iter().map(|pick| input.lines[line][token + pick].clone());
                        lines[line].splice(token..token + self.length, picked);
                    }
                }
                Items::Characters(words) => {
                    for &Position { line, token } in words {
                        let word = input.lines[line][token].as_bytes();
                        lines[line][token] = picks.iter().map(|&pick| char::from(word[pick])).collect();
                        lines[line].retain(|word| !word.is_empty());
                    }
                }
                Items::Blocks(blocks) => {
                    let picked: Vec<_> =
                        picks.iter().flat_map(|&pick| lines[blocks[pick].clone()].to_vec()).collect();
                    lines.splice(blocks[0].start..blocks[blocks.len() - 1].end, picked);
                }
            }
        }
        Tokenized { lines }
    }
}
