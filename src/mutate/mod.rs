//! Mutants: a solution's text with one of the slips that people make.

mod expressions;
mod lexer;
mod statements;

use std::collections::HashSet;
use std::ops::Range;

use serde::Serialize;

use lexer::{Kind, Token};

/// A solution that is larger is mostly library, and the search for slips looks ahead from every token.
pub const SOURCE_LIMIT: usize = 256 * 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Rust,
    /// C++ too.
    C,
    Python,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Slip {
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
    pub slip: Slip,
    /// In rising order. There are several only where a type changes everywhere.
    edits: Vec<(Range<usize>, String)>,
}

/// A mutation as people read it: the lines of its first edit, before and after.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub slip: Slip,
    pub line: usize,
    pub from: String,
    pub to: String,
    /// The same change is made in so many other places.
    pub elsewhere: usize,
}

impl Syntax {
    pub fn of_language(name: &str) -> Option<Self> {
        match name {
            "rust" => Some(Self::Rust),
            "c" | "cpp" => Some(Self::C),
            "python" | "pypy" => Some(Self::Python),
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
            slip: self.slip,
            line: text[..start].matches('\n').count() + 1,
            from: text[start..end].trim().into(),
            to: self.apply_within(text, start..end).trim().into(),
            elsewhere: self.edits.iter().filter(|(span, _)| span.end > end).count(),
        }
    }
}

/// In the order of the text, which has plain line ends. No two give the same mutant.
pub fn mutations(text: &str, syntax: Syntax) -> Vec<Mutation> {
    let tokens = lexer::tokens(text, syntax);
    let mut code =
        Code { text, syntax, is_type_bracket: type_brackets(&tokens, syntax), tokens, found: Vec::new() };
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

/// The whole numbers that a source spells out, also as `10**9` and `1 << 30`. In a validator, they are its bounds.
pub fn constants(text: &str, syntax: Syntax) -> Vec<u128> {
    let tokens = lexer::tokens(text, syntax);
    let value = |at: usize| {
        tokens.get(at).filter(|it| it.kind == Kind::Number).and_then(|it| lexer::value_of(it.text))
    };
    let signs = |at: usize, texts: &[&str]| {
        texts.iter().zip(at..).all(|(text, at)| tokens.get(at).is_some_and(|it| it.text == *text))
    };
    let power = |at: usize| {
        let exponent = u32::try_from(value(at + 3).filter(|_| signs(at + 1, &["*", "*"]))?).ok()?;
        value(at)?.checked_pow(exponent)
    };
    let mut found = Vec::new();
    for at in 0..tokens.len() {
        let Some(number) = value(at) else { continue };
        found.push(number);
        found.extend(power(at));
        if signs(at + 1, &["*"]) {
            found.extend(power(at + 2).or(value(at + 2)).and_then(|other| other.checked_mul(number)));
        } else if signs(at + 1, &["<<"]) {
            found.extend(
                value(at + 2).filter(|&shift| shift < 64).and_then(|shift| number.checked_mul(1 << shift)),
            );
        }
    }
    found
}

struct Code<'a> {
    text: &'a str,
    syntax: Syntax,
    tokens: Vec<Token<'a>>,
    /// For each token, whether it is a `<` or `>` around type arguments.
    is_type_bracket: Vec<bool>,
    found: Vec<Mutation>,
}

impl<'a> Code<'a> {
    /// Empty outside the text.
    fn at(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    fn before(&self, index: usize) -> &'a str {
        self.at(index.wrapping_sub(1))
    }

    fn kind(&self, index: usize) -> Option<Kind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    fn replace(&mut self, slip: Slip, tokens: Range<usize>, new: impl Into<String>) {
        if !tokens.is_empty() && tokens.end <= self.tokens.len() {
            let span = self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end();
            self.found.push(Mutation { slip, edits: vec![(span, new.into())] });
        }
    }

    /// Takes the blanks before them too.
    fn remove(&mut self, slip: Slip, tokens: Range<usize>) {
        if tokens.start > 0 && !tokens.is_empty() && tokens.end <= self.tokens.len() {
            let span = self.tokens[tokens.start - 1].end()..self.tokens[tokens.end - 1].end();
            self.found.push(Mutation { slip, edits: vec![(span, String::new())] });
        }
    }

    /// The indices from `from` on that lie in no deeper bracket, up to the end of the one around them.
    fn level(&self, from: usize) -> impl Iterator<Item = usize> {
        let step = |&at: &usize| match self.tokens.get(at)? {
            token if token.opens() => token.partner.map(|closing| closing + 1),
            token => token.partner.is_none().then_some(at + 1),
        };
        std::iter::successors(Some(from), step).take_while(|&at| at < self.tokens.len())
    }

    fn first_of(&self, from: usize, texts: &[&str]) -> Option<usize> {
        self.level(from).find(|&at| texts.contains(&self.at(at)))
    }

    /// The last token of what starts here, if a slip in that would say nothing of the tests.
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
                // As in `Vec<[u8; 4]>`.
                ";" if tokens[start..at].iter().any(|it| it.text == "[" && it.partner > Some(at)) => {}
                _ if token.partner.is_some_and(|other| other < start) => break,
                text if token.kind == Kind::Sign && !IN_TYPES.contains(&text) => break,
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
