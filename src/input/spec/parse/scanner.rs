//! Reading one line of a spec, sign by sign.

use super::syntax::Name;
use crate::input::spec::error::{Fault, Place};
use crate::text::{clip, visible};

/// This bounds the depth of every expression, and so of every recursion over one.
const MOST_TERMS: usize = 120;
const KEYWORDS: [&str; 8] = ["repeat", "until", "as", "where", "is", "and", "or", "not"];

#[derive(Clone)]
pub struct Scanner<'a> {
    line: &'a str,
    number: usize,
    pub offset: usize,
    terms: usize,
    /// Within brackets a comma parts two numbers. Elsewhere `1,000` is a slip.
    pub brackets: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(line: &'a str, number: usize) -> Self {
        Self { line, number, offset: 0, terms: 0, brackets: 0 }
    }

    /// What is left of the line, with any blanks at its start.
    pub fn raw(&self) -> &'a str {
        &self.line[self.offset..]
    }

    /// What is left of the line, from its next sign on.
    pub fn rest(&mut self) -> &'a str {
        self.offset = self.line.len() - self.raw().trim_start().len();
        self.raw()
    }

    pub fn place(&mut self) -> Place {
        self.rest();
        Place { line: self.number, column: self.line[..self.offset].chars().count() + 1 }
    }

    pub fn since(&self, start: usize) -> String {
        self.line[start..self.offset].trim().into()
    }

    pub fn is_at_end(&mut self) -> bool {
        self.rest().is_empty() || self.raw().starts_with('#')
    }

    pub fn eat(&mut self, sign: &str) -> bool {
        let is_there = self.rest().starts_with(sign);
        self.offset += if is_there { sign.len() } else { 0 };
        is_there
    }

    pub fn eat_any(&mut self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.eat(sign))
    }

    pub fn expect(&mut self, sign: &str) -> Result<(), Fault> {
        if self.eat(sign) { Ok(()) } else { Err(self.unexpected(&format!("`{sign}`"))) }
    }

    pub fn expect_end(&mut self) -> Result<(), Fault> {
        if self.is_at_end() { Ok(()) } else { Err(self.unexpected("the end of the line")) }
    }

    /// The name or the keyword that comes next, which is empty if none does.
    pub fn next_word(&mut self) -> &'a str {
        let rest = self.rest();
        let is_inside = |c: char| c.is_alphabetic() || c.is_ascii_digit() || c == '_' || c == '\'';
        let length = rest.len() - rest.trim_start_matches(is_inside).len();
        if rest.starts_with(|c: char| c.is_alphabetic() || c == '_') { &rest[..length] } else { "" }
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.next_word() == word && self.eat(word)
    }

    pub fn name(&mut self) -> Option<Name> {
        let (place, word) = (self.place(), self.next_word());
        (!word.is_empty() && !KEYWORDS.contains(&word) && self.eat(word))
            .then(|| Name { text: word.into(), place })
    }

    pub fn digits(&mut self) -> &'a str {
        let raw = self.raw();
        let digits = &raw[..raw.len() - raw.trim_start_matches(|c: char| c.is_ascii_digit()).len()];
        self.offset += digits.len();
        digits
    }

    /// A text in quotes, in which a backslash takes the meaning from the next character.
    pub fn quoted(&mut self) -> Result<Option<String>, Fault> {
        let place = self.place();
        let closers: &[char] = match self.next_character_if(|c| ['"', '\'', '“', '‘'].contains(&c)) {
            Some('"' | '“') => &['"', '”'],
            Some(_) => &['\'', '’'],
            None => return Ok(None),
        };
        let mut text = String::new();
        loop {
            match self.next_character_if(|_| true) {
                Some('\\') => text.extend(self.next_character_if(|_| true)),
                Some(c) if closers.contains(&c) => return Ok(Some(text)),
                Some(c) => text.push(c),
                None => return Err(place.fault("this quote is not closed")),
            }
        }
    }

    /// This skips no blanks.
    pub fn next_character_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        let next = self.raw().chars().next().filter(|&c| is_wanted(c))?;
        self.offset += next.len_utf8();
        Some(next)
    }

    pub fn count_term(&mut self) -> Result<(), Fault> {
        self.terms += 1;
        if self.terms > MOST_TERMS {
            return Err(self.place().fault(format!("a line may have {MOST_TERMS} terms; split this one")));
        }
        Ok(())
    }

    pub fn unexpected(&mut self, wanted: &str) -> Fault {
        let (rest, word) = (self.rest(), self.next_word());
        let found = match rest.chars().next() {
            None | Some('#') => "the end of the line".into(),
            Some(_) if !word.is_empty() => format!("`{}`", clip(word, 30)),
            Some(sign) => format!("`{}`", visible(sign.to_string())),
        };
        let remedies = [
            (
                &["...", "…", "⋯", "\\dots", "\\ldots", "\\cdots"][..],
                "write a list as `a[n]`, and many lines as `repeat n`",
            ),
            (&["&&"], "write `and`"),
            (&["<", "⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"], "write a power as `2^30` or `10^5`"),
            (&["||"], "write `or`"),
            (&["//"], "a comment starts with `#`"),
            (&["$", "\\"], "write it without TeX, as in `1 <= n <= 2 * 10^5`"),
            (&[":", ";", "."], "leave it out"),
            (&["{"], "use round brackets, or indent the lines that belong together"),
            (&["in ", "∈"], "write `1 <= x <= 9` for a range, or `x is \"A\" | \"B\"` for words"),
        ];
        let remedy = remedies.iter().find(|(signs, _)| signs.iter().any(|sign| rest.starts_with(sign)));
        let remedy = remedy.map(|(_, remedy)| format!("; {remedy}")).unwrap_or_default();
        self.place().fault(format!("expected {wanted}, but found {found}{remedy}"))
    }
}
