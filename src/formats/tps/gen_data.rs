//! `gen/data`: the lines that make tests, and the test sets that they belong to.

use std::collections::{BTreeSet, HashMap};

use crate::text::did_you_mean;
use crate::walk::FILE_LIMIT;

const MOST_SETS: usize = 1000;

pub struct TestLine {
    pub name: String,
    /// This is the line's number in the file, from 1.
    pub number: usize,
    /// A generator, `manual` or `copy`, and then its arguments.
    pub words: Vec<String>,
    /// The test's own subtask comes first, if it stands in one.
    pub subtasks: Vec<String>,
}

#[derive(Default)]
struct TestSet {
    name: String,
    is_subtask: bool,
    /// What the names of its own tests start with.
    prefix: String,
    own_count: usize,
    /// These are the positions of the set's own tests and of those that it includes.
    tests: BTreeSet<usize>,
}

/// Output-only tasks number their tests straight through. An error comes with its line's number.
pub fn parse(text: &str, numbers_through: bool) -> Result<Vec<TestLine>, (usize, String)> {
    let mut parser = Parser { numbers_through, ..Parser::default() };
    for (number, line) in (1..).zip(text.lines()) {
        if !line.trim_start().starts_with('#') {
            parser.take(number, line).map_err(|cause| (number, cause))?;
        }
    }

    let Parser { sets, mut tests, .. } = parser;
    for set in sets.iter().filter(|set| set.is_subtask) {
        for &test in &set.tests {
            tests[test].subtasks.push(set.name.clone());
        }
    }
    Ok(tests)
}

#[derive(Default)]
struct Parser {
    numbers_through: bool,
    sets: Vec<TestSet>,
    positions: HashMap<String, usize>,
    tests: Vec<TestLine>,
}

impl Parser {
    fn take(&mut self, number: usize, line: &str) -> Result<(), String> {
        // A name is any word, such as `2^n`, so only a generator's line has quotes.
        let words: Vec<_> = line.split_whitespace().collect();
        match words[..] {
            [] => Ok(()),
            [kind @ ("@subtask" | "@testset"), name, ..] => self.begin(name, kind == "@subtask"),
            ["@include", ref names @ ..] => self.include(names),
            [command, ..] if command.starts_with('@') => {
                Err(format!("`{line}` is none of `@subtask NAME`, `@testset NAME` and `@include NAME…`"))
            }
            _ => self.add_test(number, shlex::split(line).ok_or("a quote is not closed")?),
        }
    }

    fn begin(&mut self, name: &str, is_subtask: bool) -> Result<(), String> {
        if self.positions.insert(name.into(), self.sets.len()).is_some() {
            return Err(format!("`{name}` is defined twice"));
        }
        if self.sets.len() == MOST_SETS {
            return Err(format!("there are more than {MOST_SETS} test sets"));
        }
        let subtasks_before = self.sets.iter().filter(|set| set.is_subtask).count();
        let prefix = if is_subtask { subtasks_before.to_string() } else { name.into() };
        self.sets.push(TestSet { name: name.into(), is_subtask, prefix, ..TestSet::default() });
        Ok(())
    }

    fn current(&mut self) -> Result<&mut TestSet, String> {
        self.sets.last_mut().ok_or_else(|| "no `@subtask` or `@testset` comes before this line".into())
    }

    fn include(&mut self, names: &[&str]) -> Result<(), String> {
        for &name in names {
            let Some(&position) = self.positions.get(name) else {
                let advice = did_you_mean(name, self.positions.keys().map(String::as_str));
                return Err(format!("no test set `{name}` comes before this line{advice}"));
            };
            let tests = self.sets[position].tests.clone();
            self.current()?.tests.extend(tests);
        }
        Ok(())
    }

    fn add_test(&mut self, number: usize, words: Vec<String>) -> Result<(), String> {
        let (position, numbers_through) = (self.tests.len(), self.numbers_through);
        if position == FILE_LIMIT {
            return Err(format!("there are more than {FILE_LIMIT} tests"));
        }
        let set = self.current()?;
        set.own_count += 1;
        set.tests.insert(position);
        let name = if numbers_through {
            format!("{:02}", position + 1)
        } else {
            format!("{}-{:02}", set.prefix, set.own_count)
        };
        self.tests.push(TestLine { name, number, words, subtasks: Vec::new() });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inclusion_is_transitive_and_only_subtasks_are_numbered() {
        let text = "@subtask samples\nmanual a.in\n\n@testset tiny\n  # none\ngen 'a b'\n\
                    @subtask 2^n\n@include tiny\ngen 2\n@subtask full\ngen 3\n@include 2^n samples\n";
        let tests = parse(text, false).unwrap_or_default();
        let told: Vec<_> =
            tests.iter().map(|test| format!("{} {}", test.name, test.subtasks.join(","))).collect();
        assert_eq!(told, ["0-01 samples,full", "tiny-01 2^n,full", "1-01 2^n,full", "2-01 full"]);
        assert_eq!(tests[1].words, ["gen", "a b"]);
    }
}
