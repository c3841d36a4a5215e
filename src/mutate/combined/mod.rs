//! Writes many mutants as one program, which chooses among them when it starts. This is known as mutant schemata.
//!
//! `rust` and `c` divide a source into regions that can be replaced as a whole, such as a statement or a condition.
//! The combined program has a copy of the smallest region around each mutation, beside the unchanged one:
//!
//! ```text
//! while (i < n)    becomes    while ((judge_mutant == 7 ? !!(i <= n) : !!(i < n)))
//! ```
//!
//! Neither is a full parser. Where one is mistaken the program does not compile, and [`Combined::blamed_by`] tells
//! which mutants to leave out.

mod c;
mod rust;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::iter::Peekable;
use std::ops::{Range, RangeInclusive};

use super::{Mistake, Mutation, Syntax};
use crate::config::language::LanguageKind;
use crate::syntax::Code;

/// This variable of the environment has the number of the chosen mutant. They count from 1, and 0 chooses none.
pub const CHOICE_VARIABLE: &str = "JUDGE_MUTANT";
/// The copy of a larger region would cost about as much as a build of its own.
const REGION_LIMIT: usize = 3000;
/// What lies deeper in brackets or statements is not divided further, which bounds the recursion.
const DEPTH_LIMIT: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    /// The region is one or more whole statements, and the names that it declares end with it.
    Statements,
    /// The region is an expression, and all its copies must have one type.
    Value,
    /// The region is an expression of which only the truth matters.
    Condition,
    /// A mutation in this region needs a build of its own.
    Fixed,
}

/// Two regions are apart, or else one holds the other.
#[derive(Clone, Debug)]
struct Region {
    span: Range<usize>,
    role: Role,
}

/// A source, divided into regions.
pub struct Combiner<'a> {
    text: &'a str,
    syntax: Syntax,
    /// A region comes before those that it holds.
    regions: Vec<Region>,
    /// The code that reads the choice is put at these places, which are in rising order.
    prelude_places: Vec<usize>,
}

pub struct Combined {
    pub text: String,
    /// These are the lines of each mutant's copy, in the order in which the mutations were given.
    lines: Vec<Option<RangeInclusive<usize>>>,
}

/// A region, and the copies that are made of it.
struct Site<'a> {
    region: &'a Region,
    copies: Vec<Variant>,
}

/// The text of a region in one mutant.
struct Variant {
    number: usize,
    text: String,
}

/// How a language spells the choice among the copies of a region. In `before_copy`, `NUMBER` is the mutant's.
struct Spelling {
    opening: &'static str,
    before_copy: &'static str,
    after_copy: &'static str,
    before_original: &'static str,
    closing: &'static str,
}

impl Region {
    /// There is none if the range has no tokens.
    fn of(code: &Code, tokens: Range<usize>, role: Role) -> Option<Self> {
        let held = code.tokens.get(tokens)?;
        Some(Self { span: held.first()?.start..held.last()?.end(), role })
    }
}

impl<'a> Combiner<'a> {
    /// There is none for a language whose mutants cost nothing to build.
    pub fn new(text: &'a str, language: LanguageKind) -> Option<Self> {
        let (syntax, code) = (Syntax::of(language)?, Code::new(text, language));
        let (mut regions, prelude_places) = match syntax {
            Syntax::Rust => (rust::regions(&code), rust::places_of_prelude(&code)),
            Syntax::C => (c::regions(&code), vec![c::place_of_prelude(&code)]),
            Syntax::Python => return None,
        };
        regions.sort_by_key(|it| (it.span.start, Reverse(it.span.end), it.role == Role::Fixed));
        Some(Self { text, syntax, regions, prelude_places })
    }

    /// Whether the mutation can be chosen while the program runs.
    pub fn takes(&self, mutation: &Mutation) -> bool {
        self.region_of(mutation).is_some()
    }

    /// Returns an index into the regions.
    fn region_of(&self, mutation: &Mutation) -> Option<usize> {
        let [(span, new)] = &mutation.edits[..] else { return None };
        // Rust's two kinds of range are two types. `i64::MAX` and `1e9` have types that a plain number has not.
        let old = &self.text[span.clone()];
        let changes_type = match mutation.mistake {
            Mistake::NarrowerType => true,
            Mistake::StartValue => old.contains("::"),
            Mistake::SmallerBound => self.syntax == Syntax::C && old.contains(['e', 'E']),
            _ => ["..", "..="].contains(&new.as_str()),
        };
        let index = self.regions.iter().rposition(|region| {
            let holds_it = region.span.start <= span.start && span.end <= region.span.end;
            holds_it && !(changes_type && region.role == Role::Value)
        })?;
        let region = &self.regions[index];
        (region.role != Role::Fixed && region.span.len() <= REGION_LIMIT).then_some(index)
    }

    /// The mutants are numbered in the order of `mutations`.
    pub fn combine(&self, mutations: &[&Mutation]) -> Combined {
        let mut sites: Vec<_> =
            self.regions.iter().map(|region| Site { region, copies: Vec::new() }).collect();
        for (mutation, number) in mutations.iter().zip(1..) {
            if let Some(site) = self.region_of(mutation).map(|index| &mut sites[index]) {
                let text = mutation.apply_within(self.text, site.region.span.clone());
                site.copies.push(Variant { number, text });
            }
        }
        let mut sites = sites.into_iter().filter(|site| !site.copies.is_empty()).peekable();

        let mut writer =
            Writer { combiner: self, text: String::new(), line: 1, lines: vec![None; mutations.len()] };
        let (prelude, mut done) = (if self.syntax == Syntax::Rust { rust::PRELUDE } else { c::PRELUDE }, 0);
        for &place in &self.prelude_places {
            writer.part(done..place, &mut sites);
            writer.push(&prelude.replace("VARIABLE", CHOICE_VARIABLE));
            done = place;
        }
        writer.part(done..self.text.len(), &mut sites);
        Combined { text: writer.text, lines: writer.lines }
    }
}

struct Writer<'a> {
    combiner: &'a Combiner<'a>,
    text: String,
    /// The text ends in this line.
    line: usize,
    lines: Vec<Option<RangeInclusive<usize>>>,
}

impl Writer<'_> {
    fn push(&mut self, text: &str) {
        self.text += text;
        self.line += text.matches('\n').count();
    }

    /// Writes a part of the source, with the sites that lie in it.
    fn part<'a>(&mut self, part: Range<usize>, sites: &mut Peekable<impl Iterator<Item = Site<'a>>>) {
        let Combiner { text, syntax, .. } = *self.combiner;
        let mut done = part.start;
        while let Some(Site { region, copies }) = sites.next_if(|site| site.region.span.start < part.end) {
            if region.span.start < done || region.span.end > part.end {
                continue;
            }
            let spelling =
                if syntax == Syntax::Rust { rust::spelling(region.role) } else { c::spelling(region.role) };
            self.push(&text[done..region.span.start]);
            self.push(spelling.opening);
            for copy in copies {
                self.push("\n");
                let first = self.line;
                self.push(&spelling.before_copy.replace("NUMBER", &copy.number.to_string()));
                self.push(&copy.text);
                self.push(spelling.after_copy);
                self.lines[copy.number - 1] = Some(first..=self.line);
            }
            self.push("\n");
            self.push(spelling.before_original);
            self.part(region.span.clone(), sites);
            self.push(spelling.closing);
            done = region.span.end;
        }
        self.push(&text[done..part.end]);
    }
}

impl Combined {
    /// Whether the mutation at this position has its copy. It has none if its region was found to cross another.
    pub fn holds(&self, position: usize) -> bool {
        self.lines[position].is_some()
    }

    /// Lists the positions of the mutations in whose copies a compiler has found errors. `file` is the program's name.
    pub fn blamed_by(&self, message: &str, file: &str) -> BTreeSet<usize> {
        const SIGNS: [&str; 3] = [": error", "required from here", "in expansion of macro"];
        let errors = message.lines().filter(|line| SIGNS.iter().any(|sign| line.contains(sign)));
        let line_of = |error: &str| error.split_once(&format!("{file}:"))?.1.split(':').next()?.parse().ok();
        errors
            .filter_map(line_of)
            .filter_map(|line| {
                self.lines.iter().position(|it| it.as_ref().is_some_and(|it| it.contains(&line)))
            })
            .collect()
    }
}

#[cfg(test)]
mod tests;
