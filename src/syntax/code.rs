//! Holds a source as the list of its tokens of code, with ways to move about in it.

use std::ops::Range;

use super::lexer::{self, Token, TokenKind};
use crate::config::language::LanguageKind;

pub struct Code<'a> {
    pub text: &'a str,
    pub language: LanguageKind,
    /// There are no blanks and comments here. A line end is here only if it ends a statement of Python's
    /// or a directive of C's.
    pub tokens: Vec<Token<'a>>,
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str, language: LanguageKind) -> Self {
        let mut tokens: Vec<Token> = Vec::new();
        let mut open = Vec::new();
        let mut is_in_directive = false;
        for mut token in lexer::tokens(text, language) {
            match token.kind {
                TokenKind::Blank | TokenKind::Comment => continue,
                TokenKind::LineEnd if is_in_directive => is_in_directive = false,
                TokenKind::LineEnd if !language.is_python() || !open.is_empty() => continue,
                _ if token.opens() => open.push(tokens.len()),
                _ if token.closes() => token.partner = open.pop(),
                _ => is_in_directive |= token.text == "#" && language.is_c_or_cpp(),
            }
            if let Some(opening) = token.partner {
                tokens[opening].partner = Some(tokens.len());
            }
            tokens.push(token);
        }
        Self { text, language, tokens }
    }

    /// Returns a token's text, which is empty outside the source.
    pub fn at(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.at(index.wrapping_sub(1))
    }

    pub fn kind(&self, index: usize) -> Option<TokenKind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    /// Returns a token's text if it is a word, without the `r#` of Rust.
    pub fn word(&self, index: usize) -> Option<&'a str> {
        (self.kind(index)? == TokenKind::Word).then(|| self.at(index).trim_start_matches("r#"))
    }

    pub fn string(&self, index: usize) -> Option<&'a str> {
        self.tokens.get(index)?.string()
    }

    pub fn strings(&self) -> impl Iterator<Item = &'a str> {
        self.tokens.iter().filter_map(Token::string)
    }

    /// Whether the tokens from `index` on have these texts.
    pub fn follows(&self, index: usize, texts: &[&str]) -> bool {
        texts.iter().zip(index..).all(|(text, index)| self.at(index) == *text)
    }

    /// Lists the indices at which these tokens stand in a row.
    pub fn places_of(&self, texts: &[&str]) -> impl Iterator<Item = usize> {
        (0..self.tokens.len()).filter(|&index| self.follows(index, texts))
    }

    /// Whether a phrase stands anywhere but in a comment.
    pub fn mentions(&self, phrase: &str) -> bool {
        let token_from = |at| self.tokens.get(self.tokens.partition_point(|token| token.end() <= at));
        self.text.match_indices(phrase).any(|(at, _)| token_from(at).is_some_and(|token| token.start <= at))
    }

    /// Lists the indices from `from` on that lie in no deeper bracket, up to the bracket that closes around them.
    pub fn level(&self, from: usize) -> impl Iterator<Item = usize> {
        let step = |&at: &usize| match self.tokens.get(at)? {
            token if token.opens() => token.partner.map(|closing| closing + 1),
            token => token.partner.is_none().then_some(at + 1),
        };
        std::iter::successors(Some(from), step).take_while(|&at| at < self.tokens.len())
    }

    /// Finds the first of these texts on the level of the range's start, or else returns its end.
    pub fn find_on_level(&self, tokens: Range<usize>, texts: &[&str]) -> usize {
        let mut within = self.level(tokens.start).take_while(|&at| at < tokens.end);
        within.find(|&at| texts.contains(&self.at(at))).unwrap_or(tokens.end)
    }

    /// Returns the token after the one at `at`, or after the brackets that open there.
    pub fn past(&self, at: usize) -> usize {
        self.tokens.get(at).and_then(|token| token.partner).unwrap_or(at).max(at) + 1
    }

    /// Finds the first token on the level of `from` that has one of these texts.
    pub fn first_of(&self, from: usize, texts: &[&str]) -> Option<usize> {
        self.level(from).find(|&at| texts.contains(&self.at(at)))
    }

    /// Lists the words of the name such as `a.b.c` that starts at `index`.
    pub fn dotted_name(&self, index: usize) -> Vec<&'a str> {
        let places = (index..).step_by(2).take_while(|&at| at == index || self.before(at) == ".");
        places.map_while(|at| self.word(at)).collect()
    }
}
