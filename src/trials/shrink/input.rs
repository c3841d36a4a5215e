//! An input as lines of tokens, and the series of items that can be deleted from it.

use std::ops::Range;

#[derive(Clone)]
pub struct TokenizedInput {
    pub lines: Vec<Vec<String>>,
}

#[derive(Clone, Copy)]
pub struct TokenPosition {
    pub line: usize,
    pub token: usize,
}

/// Items that can be deleted one by one: the elements of a list, the rows of a grid, the test cases.
pub struct Series {
    /// Where the number that counts the items is.
    pub count: Option<TokenPosition>,
    pub length: usize,
    /// Deleted in step; a square grid loses a row and a column at once.
    pub items: Vec<Items>,
}

#[derive(PartialEq)]
pub enum Items {
    /// Runs of whole lines.
    Blocks(Vec<Range<usize>>),
    /// The tokens from `first` on, in each of these lines.
    Columns { lines: Vec<usize>, first: usize },
    /// The characters of these lines, each of them one word.
    Characters(Vec<usize>),
}

impl Items {
    /// Each of these lines is an item.
    pub fn rows(lines: Range<usize>) -> Self {
        Self::Blocks(lines.map(|line| line..line + 1).collect())
    }
}

impl TokenizedInput {
    pub fn parse(text: &str) -> Self {
        let lines = text.lines().map(|line| line.split_whitespace().map(String::from).collect());
        Self { lines: lines.collect() }
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.join(" ") + "\n").collect()
    }

    /// A copy with these items of `series`, in this order. Their count is left as it is.
    pub fn picking(&self, series: &Series, picks: &[usize]) -> Self {
        let mut lines = self.lines.clone();
        for items in &series.items {
            match items {
                Items::Columns { lines: chosen, first } => {
                    for &line in chosen {
                        let picked = picks.iter().map(|pick| self.lines[line][first + pick].clone());
                        lines[line].splice(first.., picked);
                    }
                }
                Items::Characters(chosen) => {
                    for &line in chosen {
                        let word = self.lines[line][0].as_bytes();
                        lines[line] = vec![picks.iter().map(|&pick| char::from(word[pick])).collect()];
                        lines[line].retain(|word| !word.is_empty());
                    }
                }
                // Rows come last, so the lines above have not moved.
                Items::Blocks(blocks) => {
                    let picked: Vec<_> =
                        picks.iter().flat_map(|&pick| lines[blocks[pick].clone()].to_vec()).collect();
                    lines.splice(blocks[0].start..blocks[blocks.len() - 1].end, picked);
                }
            }
        }
        Self { lines }
    }

    /// A copy with only those items of `series` that `keep` marks, and with their count corrected.
    pub fn keeping(&self, series: &Series, keep: &[bool]) -> Self {
        let mut lines = self.lines.clone();
        if let Some(TokenPosition { line, token }) = series.count {
            lines[line][token] = keep.iter().filter(|&&kept| kept).count().to_string();
        }

        let mut keep_line = vec![true; lines.len()];
        for items in &series.items {
            match items {
                Items::Blocks(blocks) => {
                    for (block, &kept) in blocks.iter().zip(keep) {
                        keep_line[block.clone()].fill(kept);
                    }
                }
                Items::Columns { lines: chosen, first } => {
                    for &line in chosen {
                        let mut marks = std::iter::repeat_n(&true, *first).chain(keep);
                        lines[line].retain(|_| *marks.next().unwrap_or(&true));
                    }
                }
                Items::Characters(chosen) => {
                    for &line in chosen {
                        let mut marks = keep.iter();
                        lines[line][0].retain(|_| *marks.next().unwrap_or(&true));
                    }
                }
            }
        }

        let kept_lines = lines.into_iter().zip(keep_line).filter(|(_, kept)| *kept).map(|(line, _)| line);
        Self { lines: kept_lines.collect() }
    }
}
