//! Making a failing input smaller, knowing nothing of its format but what its numbers suggest.
//!
//! A number may count the tokens of a later line, the characters of later words, or the lines or
//! cases that follow it. Each such guess gives a series whose items can be deleted while the number is
//! kept in step. Wrong guesses give invalid inputs, which the caller's test turns down.

use std::ops::Range;

type Line = Vec<String>;

/// How many lines after a number are searched for what it counts.
const REACH: usize = 4;
/// Only this many tokens at the start of a line are taken for counts.
const COUNTS_PER_LINE: usize = 4;

#[derive(Clone, PartialEq)]
enum Items {
    /// Runs of whole lines.
    Blocks(Vec<Range<usize>>),
    /// The tokens from `first` on, in each of these lines.
    Columns { lines: Vec<usize>, first: usize },
    /// The characters of these lines, each of them one word.
    Characters(Vec<usize>),
}

#[derive(Clone)]
struct Series {
    /// The line and the token of the number that counts the items.
    count: Option<(usize, usize)>,
    length: usize,
    /// Deleted in step; a square grid loses a row and a column at once.
    items: Vec<Items>,
}

#[derive(Clone)]
struct Input(Vec<Line>);

fn as_count(token: &str) -> Option<usize> {
    token.parse().ok().filter(|&count| count > 0)
}

impl Input {
    fn parse(text: &str) -> Self {
        Self(text.lines().map(|line| line.split_whitespace().map(String::from).collect()).collect())
    }

    fn text(&self) -> String {
        self.0.iter().map(|line| line.join(" ") + "\n").collect()
    }

    /// Splits the lines after `header` into `count` cases, in each way that uses them up exactly.
    fn cases(&self, header: usize, count: usize) -> Vec<Vec<Range<usize>>> {
        let lines = &self.0;
        let split = |size: &dyn Fn(usize) -> Option<usize>| {
            let (mut start, mut blocks) = (header + 1, Vec::new());
            while blocks.len() < count && start < lines.len() {
                blocks.push(start..start.checked_add(size(start).filter(|&size| size > 0)?)?);
                start = blocks[blocks.len() - 1].end;
            }
            (blocks.len() == count && start == lines.len()).then_some(blocks)
        };
        let mut ways = Vec::from_iter(split(&|_| Some((lines.len() - header - 1) / count)));
        // A case's first line says how long it is: some of its numbers, plus a few lines.
        for (used, extra) in (1..8).flat_map(|used| (0..4).map(move |extra| (used, extra))) {
            let size = |start: usize| {
                let mut numbers = (0..3)
                    .filter(|bit| used >> bit & 1 == 1)
                    .map(|bit| lines[start].get(bit)?.parse::<usize>().ok());
                numbers.try_fold(extra, |sum: usize, number| sum.checked_add(number?))
            };
            ways.extend(split(&size).filter(|blocks| !ways.contains(blocks)));
        }
        ways
    }

    fn counted_by(&self, at: usize, token: usize, count: usize) -> Vec<Vec<Items>> {
        let lines = &self.0;
        let near = at + 1..lines.len().min(at + 1 + REACH);
        let mut guesses: Vec<_> =
            self.cases(at, count).into_iter().map(|blocks| vec![Items::Blocks(blocks)]).collect();
        if lines[at].len() == token + 1 + count {
            guesses.push(vec![Items::Columns { lines: vec![at], first: token + 1 }]);
        }
        let as_columns = |line: &Line| line.len() == count;
        let as_characters =
            |line: &Line| line.len() == 1 && line[0].len() == count && line[0].is_ascii() && count > 1;
        type Kind<'a> = (&'a dyn Fn(&Line) -> bool, fn(Vec<usize>) -> Items);
        let kinds: [Kind; 2] =
            [(&as_columns, |lines| Items::Columns { lines, first: 0 }), (&as_characters, Items::Characters)];
        for (fits, items) in kinds {
            for start in near.clone().filter(|&start| fits(&lines[start])) {
                let run: Vec<_> = (start..lines.len()).take_while(|&line| fits(&lines[line])).collect();
                if run.len() == count {
                    guesses.push(vec![
                        items(run.clone()),
                        Items::Blocks(run.iter().map(|&line| line..line + 1).collect()),
                    ]);
                }
                guesses.extend((run.len() > 1).then(|| vec![items(vec![start])]));
                guesses.push(vec![items(run)]);
            }
        }
        // Lines that follow at once or after a few others, or that end the input.
        let starts = near.chain(lines.len().checked_sub(count).filter(|&start| start > at + REACH));
        for start in starts.filter(|start| count <= lines.len() - start) {
            let rows = vec![Items::Blocks((start..start + count).map(|line| line..line + 1).collect())];
            guesses.extend((!guesses.contains(&rows)).then_some(rows));
        }
        guesses
    }

    /// The series that start at a line, the likeliest first.
    fn series_at(&self, at: usize) -> Vec<Series> {
        let line = &self.0[at];
        let counts = line
            .iter()
            .enumerate()
            .take(COUNTS_PER_LINE)
            .filter_map(|(token, text)| Some((token, as_count(text)?)));
        let mut series = Vec::new();
        for (token, length) in counts {
            series.extend(self.counted_by(at, token, length).into_iter().map(|items| Series {
                count: Some((at, token)),
                length,
                items,
            }));
        }
        series
    }

    /// The series that no number counts.
    fn uncounted_at(&self, at: usize) -> Vec<Series> {
        let uncounted = |length, items| Series { count: None, length, items: vec![items] };
        let mut series = Vec::new();
        if at == 0 {
            series.push(uncounted(
                self.0.len(),
                Items::Blocks((0..self.0.len()).map(|line| line..line + 1).collect()),
            ));
        }
        match &self.0[at][..] {
            [word] if word.is_ascii() && word.parse::<i128>().is_err() => {
                series.push(uncounted(word.len(), Items::Characters(vec![at])))
            }
            tokens => series.push(uncounted(tokens.len(), Items::Columns { lines: vec![at], first: 0 })),
        }
        series
    }

    fn without(&self, series: &Series, keep: &[bool]) -> Self {
        let (mut lines, mut dropped) = (self.0.clone(), vec![false; self.0.len()]);
        let is_kept = |index: usize| keep.get(index).copied().unwrap_or(true);
        if let Some((line, token)) = series.count {
            lines[line][token] = keep.iter().filter(|&&kept| kept).count().to_string();
        }
        for items in &series.items {
            match items {
                Items::Blocks(blocks) => {
                    blocks.iter().zip(keep).for_each(|(block, kept)| dropped[block.clone()].fill(!kept))
                }
                Items::Columns { lines: chosen, first } => {
                    for &line in chosen {
                        let mut columns = 0usize..;
                        lines[line].retain(|_| {
                            columns.next().and_then(|column| column.checked_sub(*first)).is_none_or(is_kept)
                        });
                    }
                }
                Items::Characters(chosen) => {
                    for &line in chosen {
                        let mut columns = 0..;
                        lines[line][0].retain(|_| columns.next().is_none_or(is_kept));
                    }
                }
            }
        }
        Self(lines.into_iter().zip(dropped).filter(|(_, dropped)| !dropped).map(|(line, _)| line).collect())
    }
}

/// What the caller says of a candidate.
#[derive(Clone, Copy, PartialEq)]
pub enum Trial {
    StillFails,
    Passes,
    Invalid,
    OutOfTime,
}

struct Shrinker<'a> {
    input: Input,
    test: &'a mut dyn FnMut(&str) -> Trial,
    out_of_time: bool,
}

impl Shrinker<'_> {
    fn attempt(&mut self, candidate: &Input) -> Trial {
        let trial = if self.out_of_time { Trial::OutOfTime } else { (self.test)(&candidate.text()) };
        self.out_of_time = trial == Trial::OutOfTime;
        trial
    }

    /// Deletes ever smaller chunks of a series. Says whether anything went.
    fn thin_out(&mut self, series: &Series) -> bool {
        /// A guess that gives this many invalid inputs and no valid one is wrong.
        const PATIENCE: usize = 8;
        let (original, mut keep) = (self.input.clone(), vec![true; series.length]);
        let (mut chunk, mut invalid, mut was_valid) = (series.length.div_ceil(2), 0, false);
        while chunk > 0 && !self.out_of_time {
            let kept: Vec<_> = (0..keep.len()).filter(|&index| keep[index]).collect();
            for doomed in kept.rchunks(chunk) {
                doomed.iter().for_each(|&index| keep[index] = false);
                let candidate = original.without(series, &keep);
                let trial = self.attempt(&candidate);
                was_valid |= trial != Trial::Invalid;
                invalid += usize::from(trial == Trial::Invalid);
                if trial == Trial::StillFails {
                    self.input = candidate;
                    continue;
                }
                doomed.iter().for_each(|&index| keep[index] = true);
                if self.out_of_time || !was_valid && invalid.is_multiple_of(2) {
                    break;
                }
            }
            chunk = if chunk > 1 && !was_valid && invalid >= PATIENCE { 1 } else { chunk / 2 };
        }
        keep.contains(&false)
    }

    fn delete(&mut self, series_at: fn(&Input, usize) -> Vec<Series>) -> bool {
        let (mut at, mut changed) = (0, false);
        while at < self.input.0.len() && !self.out_of_time {
            // After a deletion the other guesses are stale, so the line is looked at again.
            match series_at(&self.input, at).iter().any(|series| self.thin_out(series)) {
                true => changed = true,
                false => at += 1,
            }
        }
        changed
    }

    /// Moves each integer towards zero.
    fn lower_numbers(&mut self) -> bool {
        let mut changed = false;
        for (line, token) in (0..self.input.0.len())
            .flat_map(|line| (0..self.input.0[line].len()).map(move |token| (line, token)))
            .collect::<Vec<_>>()
        {
            let written = &self.input.0[line][token];
            // A number with leading zeros is a string of digits.
            let Some(number) = written
                .parse::<i128>()
                .ok()
                .filter(|number| number.to_string() == *written && !self.out_of_time)
            else {
                continue;
            };
            let (mut too_low, mut enough) = (None, number.unsigned_abs());
            while let Some(size) = too_low.map_or(Some(0), |low: u128| {
                Some(if low == 0 { 1 } else { low.midpoint(enough) }).filter(|&size| size > low)
            }) && size < enough
            {
                let mut candidate = self.input.clone();
                candidate.0[line][token] = (number.signum() * size as i128).to_string();
                match self.attempt(&candidate) {
                    Trial::StillFails => (self.input, enough, changed) = (candidate, size, true),
                    Trial::OutOfTime => return changed,
                    _ => too_low = Some(size),
                }
            }
        }
        changed
    }
}

/// The smallest input found for which `test` says that it still fails.
pub fn shrink(text: &str, test: &mut dyn FnMut(&str) -> Trial) -> String {
    let mut shrinker = Shrinker { input: Input::parse(text), test, out_of_time: false };
    let mut changed = false;
    while shrinker.delete(Input::series_at)
        || shrinker.delete(Input::uncounted_at)
        || shrinker.lower_numbers()
    {
        changed = true;
    }
    if changed { shrinker.input.text() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `read` consumes a valid input's numbers and says whether it fails.
    fn shrunk(text: &str, read: fn(&mut dyn Iterator<Item = Vec<usize>>) -> Option<bool>) -> String {
        shrink(text, &mut |text| {
            let mut lines =
                text.lines().map(|line| line.split(' ').filter_map(|token| token.parse().ok()).collect());
            match read(&mut lines).filter(|_| lines.next().is_none()) {
                None => Trial::Invalid,
                Some(true) => Trial::StillFails,
                Some(false) => Trial::Passes,
            }
        })
    }

    fn header(lines: &mut dyn Iterator<Item = Vec<usize>>, width: usize) -> Option<Vec<usize>> {
        lines.next().filter(|line| line.len() == width && !line.contains(&0))
    }

    #[test]
    fn a_list_shrinks_to_its_one_bad_element() {
        let list: Vec<_> =
            (0..1000).map(|index| if index == 617 { 977 } else { index % 900 + 1 }.to_string()).collect();
        let result = shrunk(&format!("1000\n{}\n", list.join(" ")), |lines| {
            let count = header(lines, 1)?[0];
            Some(header(lines, count)?.iter().any(|&element| element > 900))
        });
        assert_eq!(result, "1\n901\n");
    }

    #[test]
    fn the_bad_case_is_picked_from_cases_of_different_lengths() {
        let result = shrunk("3\n2\n1 2\n3 4\n3\n5 6\n7 7\n8 9\n1\n2 3\n", |lines| {
            (0..header(lines, 1)?[0]).try_fold(false, |fails, _| {
                (0..header(lines, 1)?[0])
                    .try_fold(fails, |fails, _| Some(fails | (header(lines, 2)? == [7, 7])))
            })
        });
        assert_eq!(result, "1\n1\n7 7\n");
    }

    #[test]
    fn a_grid_loses_rows_and_columns() {
        let result = shrunk("3 4\n1 1 1 1\n1 1 9 1\n1 1 1 1\n", |lines| {
            let size = header(lines, 2)?;
            (0..size[0]).try_fold(false, |fails, _| Some(fails | header(lines, size[1])?.contains(&9)))
        });
        assert_eq!(result, "1 1\n9\n");
    }
}
