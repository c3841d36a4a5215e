//! Makes mutants: copies of a solution's text, each with one of the small mistakes that people make.
//!
//! [`mutations`] walks over a source's tokens, so that comments and strings are never changed. `expressions`
//! changes signs, numbers, names and types, and `statements` leaves out statements and parts of conditions.
//! [`combined`] writes many mutants as one program.

pub mod combined;
mod expressions;
mod statements;

use std::collections::HashSet;
use std::ops::{Deref, Range};

use serde::Serialize;

use crate::config::language::LanguageKind;
use crate::syntax::{Code, Token, TokenKind};

/// A larger solution is mostly library, and would be slow, since the search looks ahead from every token.
pub const SOURCE_LIMIT: usize = 256 * 1024;

/// These are the languages that have mutants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Rust,
    /// This stands for C++ too.
    C,
    Python,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mistake {
    NarrowerType,
    DroppedCase,
    OffByOne,
    DroppedStatement,
    Opposite,
    DroppedModulus,
    SmallerBound,
    StartValue,
}

#[derive(Clone, Debug)]
pub struct Mutation {
    pub mistake: Mistake,
    /// The edits are in rising order. There are several only where a type changes everywhere.
    edits: Vec<(Range<usize>, String)>,
}

/// A mutation as people read it: the lines of its first edit, before and after.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    #[serde(rename = "slip")]
    pub mistake: Mistake,
    pub line: usize,
    pub from: String,
    pub to: String,
    /// The same change is made in so many other places.
    pub elsewhere: usize,
}

impl Syntax {
    pub fn of(language: LanguageKind) -> Option<Self> {
        match language {
            LanguageKind::Rust => Some(Self::Rust),
            LanguageKind::C | LanguageKind::Cpp => Some(Self::C),
            LanguageKind::Python | LanguageKind::PyPy => Some(Self::Python),
            _ => None,
        }
    }
}

impl Mutation {
    pub fn apply(&self, text: &str) -> String {
        self.apply_within(text, 0..text.len())
    }

    fn apply_within(&self, text: &str, part: Range<usize>) -> String {
        let (mut changed, mut done) = (String::new(), part.start);
        for (span, new) in self.edits.iter().take_while(|(span, _)| span.end <= part.end) {
            changed += &text[done..span.start];
            changed += new;
            done = span.end;
        }
        changed + &text[done..part.end]
    }

    pub fn change(&self, text: &str) -> Change {
        let span = &self.edits[0].0;
        let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let end = text[span.end..].find('\n').map_or(text.len(), |at| span.end + at);
        Change {
            mistake: self.mistake,
            line: text[..start].matches('\n').count() + 1,
            from: text[start..end].trim().into(),
            to: self.apply_within(text, start..end).trim().into(),
            elsewhere: self.edits.iter().filter(|(span, _)| span.end > end).count(),
        }
    }
}

/// Lists the mutations of a text with plain line ends, in its order. No two give the same mutant.
pub fn mutations(text: &str, language: LanguageKind) -> Vec<Mutation> {
    let Some(syntax) = Syntax::of(language) else { return Vec::new() };
    let source = Code::new(text, language);
    let is_type_bracket = type_brackets(&source.tokens, syntax);
    let mut code = Mutator { source, syntax, is_type_bracket, found: Vec::new() };
    let mut at = 0;
    while at < code.tokens.len() {
        if let Some(end) = code.end_of_idle_part(at) {
            at = end + 1;
            continue;
        }
        expressions::mutate_at(&mut code, at);
        statements::mutate_at(&mut code, at);
        at += 1;
    }
    expressions::narrow_types(&mut code);

    let mut seen = HashSet::new();
    code.found.retain(|mutation| {
        let changes = mutation.edits.iter().any(|(span, new)| text[span.clone()] != *new);
        changes && seen.insert(mutation.edits.clone())
    });
    code.found
}

/// Returns the whole numbers that a source spells out, also as `10**9` and `1 << 30`. In a validator, they are its
/// bounds.
pub fn constants(text: &str, language: LanguageKind) -> Vec<u128> {
    let code = Code::new(text, language);
    let value = |at: usize| value_of(code.at(at));
    let power = |at: usize| {
        let exponent = u32::try_from(value(at + 3).filter(|_| code.follows(at + 1, &["*", "*"]))?).ok()?;
        value(at)?.checked_pow(exponent)
    };
    let mut found = Vec::new();
    for at in 0..code.tokens.len() {
        let Some(number) = value(at) else { continue };
        found.push(number);
        found.extend(power(at));
        if code.follows(at + 1, &["*"]) {
            found.extend(power(at + 2).or(value(at + 2)).and_then(|other| other.checked_mul(number)));
        } else if code.follows(at + 1, &["<<"]) {
            found.extend(
                value(at + 2).filter(|&shift| shift < 64).and_then(|shift| number.checked_mul(1 << shift)),
            );
        }
    }
    found
}

/// Reads a whole number, however it is written: `1'000`, `1_000usize`, `1000LL` or `1e3`.
fn value_of(number: &str) -> Option<u128> {
    let digits = Some(number).filter(|text| text.starts_with(char::is_numeric))?.replace(['\'', '_'], "");
    let end = digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len());
    let (whole, suffix) = digits.split_at(end);
    match suffix.strip_prefix(['e', 'E']) {
        Some(exponent) => {
            whole.parse::<u128>().ok()?.checked_mul(10u128.checked_pow(exponent.parse().ok()?)?)
        }
        None if suffix.is_empty() || suffix.starts_with(['u', 'U', 'l', 'L', 'i']) => whole.parse().ok(),
        None => None,
    }
}

/// A source, and the mutations that have been found in it so far.
struct Mutator<'a> {
    source: Code<'a>,
    syntax: Syntax,
    /// This tells for each token whether it is a `<` or `>` around type arguments.
    is_type_bracket: Vec<bool>,
    found: Vec<Mutation>,
}

impl<'a> Deref for Mutator<'a> {
    type Target = Code<'a>;

    fn deref(&self) -> &Code<'a> {
        &self.source
    }
}

impl Mutator<'_> {
    fn replace(&mut self, mistake: Mistake, tokens: Range<usize>, new: impl Into<String>) {
        if !tokens.is_empty() && tokens.end <= self.tokens.len() {
            let span = self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end();
            self.found.push(Mutation { mistake, edits: vec![(span, new.into())] });
        }
    }

    /// Removes tokens, with the blanks before them.
    fn remove(&mut self, mistake: Mistake, tokens: Range<usize>) {
        if tokens.start > 0 && !tokens.is_empty() && tokens.end <= self.tokens.len() {
            let span = self.tokens[tokens.start - 1].end()..self.tokens[tokens.end - 1].end();
            self.found.push(Mutation { mistake, edits: vec![(span, String::new())] });
        }
    }

    /// Returns the last token of what starts here, if a mistake in that would say nothing of the tests.
    fn end_of_idle_part(&self, at: usize) -> Option<usize> {
        let word = self.at(at);
        match self.syntax {
            Syntax::C if word == "#" && self.at(at + 1) != "define" => self.first_of(at, &["\n"]),
            Syntax::Rust if word == "#" => {
                let end = self.tokens[self.first_of(at, &["["])?].partner?;
                let is_test = (at..end).any(|inner| self.at(inner) == "test");
                if is_test { self.tokens[self.first_of(end + 1, &["{", ";"])?].partner } else { Some(end) }
            }
            Syntax::Python if self.at(at + 1) == "__name__" => self.first_of(at, &["\n"]),
            _ if word.contains("assert") || word.contains("recursionlimit") => {
                self.first_of(at, &[";", "\n"])
            }
            _ => None,
        }
    }
}

fn type_brackets(tokens: &[Token], syntax: Syntax) -> Vec<bool> {
    const IN_TYPES: [&str; 11] = [",", "::", "*", "&", "(", ")", "[", "]", ":", "+", "->"];
    const LONGEST: usize = 64;
    let mut marks = vec![false; tokens.len()];
    for start in (0..tokens.len()).filter(|&at| tokens[at].text == "<" && syntax != Syntax::Python) {
        let mut depth = 0;
        for (at, token) in tokens.iter().enumerate().skip(start).take(LONGEST) {
            match token.text {
                "<" => depth += 1,
                ">" => depth -= 1,
                ">>" => depth -= 2,
                "and" | "or" | "if" => break,
                // A semicolon may stand in a type, as in `Vec<[u8; 4]>`.
                ";" if tokens[start..at].iter().any(|it| it.text == "[" && it.partner > Some(at)) => {}
                _ if token.partner.is_some_and(|other| other < start) => break,
                text if token.kind == TokenKind::Sign && !IN_TYPES.contains(&text) => break,
                _ => {}
            }
            if depth <= 0 {
                (marks[start], marks[at]) = (true, true);
                break;
            }
        }
    }
    marks
}

#[cfg(test)]
mod tests;
