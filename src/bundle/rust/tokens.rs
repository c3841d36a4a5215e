//! Reads Rust source as a tree of tokens, each of which knows its place in the text. Unlike `syntax`, this refuses a
//! text that is not Rust, which could not be edited safely.

use std::ops::Range;

use proc_macro2::{Spacing, TokenStream, TokenTree};

/// Brackets may be nested this deep. All that walks the tree is recursive.
pub const BRACKET_LIMIT: usize = 256;
/// These are the signs of several characters that matter here, longest first.
const JOINED_SIGNS: [&str; 6] = ["...", "..=", "..", "::", "->", "=>"];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    Sign,
    Literal,
    /// `///` and its kin. Other comments are no tokens.
    DocComment,
    /// A pair of brackets, by the opening one.
    Group(char),
}

pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    pub inner: Vec<Token<'a>>,
}

pub struct Unreadable {
    pub offset: usize,
    pub cause: String,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn is_group(&self, opening: char) -> bool {
        self.kind == Kind::Group(opening)
    }

    /// Returns the token's text without `r#`, if it is a word.
    pub fn word(&self) -> Option<&'a str> {
        (self.kind == Kind::Word).then(|| self.text.strip_prefix("r#").unwrap_or(self.text))
    }

    /// Returns the value of a string literal. It knows only the escapes that a file's name may need.
    pub fn string(&self) -> Option<String> {
        if self.kind != Kind::Literal {
            return None;
        }
        let quoted = self.text.trim_start_matches('r').trim_matches('#');
        let inside = quoted.strip_prefix('"')?.strip_suffix('"')?;
        let is_raw = self.text.starts_with('r');
        Some(if is_raw { inside.into() } else { inside.replace("\\\"", "\"").replace("\\\\", "\\") })
    }
}

/// Whether the tokens from `at` on have these texts.
pub fn follows(tokens: &[Token], at: usize, texts: &[&str]) -> bool {
    texts.iter().enumerate().all(|(offset, text)| tokens.get(at + offset).is_some_and(|token| token.is(text)))
}

/// Whether the token before `at` has this text.
pub fn comes_after(tokens: &[Token], at: usize, text: &str) -> bool {
    at > 0 && tokens[at - 1].is(text)
}

/// Returns the arguments, if `name!(…)` starts at `at`.
pub fn macro_arguments<'a>(tokens: &'a [Token<'a>], at: usize) -> Option<&'a Token<'a>> {
    const KEYWORDS: [&str; 6] = ["if", "while", "match", "return", "in", "break"];
    let name = tokens.get(at)?.word()?;
    let arguments = tokens.get(at + 2).filter(|token| matches!(token.kind, Kind::Group(_)))?;
    (tokens[at + 1].is("!") && !KEYWORDS.contains(&name)).then_some(arguments)
}

/// Returns the name and the rules, if `macro_rules! name {…}` starts at `at`.
pub fn macro_definition<'a>(tokens: &'a [Token<'a>], at: usize) -> Option<(&'a str, &'a Token<'a>)> {
    if !follows(tokens, at, &["macro_rules", "!"]) {
        return None;
    }
    Some((tokens.get(at + 2)?.word()?, tokens.get(at + 3)?))
}

/// Returns the parts between commas. A last comma adds none.
pub fn comma_separated<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = &'a [Token<'a>]> {
    tokens.split(|token| token.is(",")).filter(|part| !part.is_empty())
}

/// Returns each token at any depth, as the list that holds it and its index there.
pub fn everywhere<'a>(tokens: &'a [Token<'a>]) -> Vec<(&'a [Token<'a>], usize)> {
    let mut places = Vec::new();
    let mut lists = vec![tokens];
    while let Some(list) = lists.pop() {
        for (at, token) in list.iter().enumerate() {
            places.push((list, at));
            lists.push(&token.inner);
        }
    }
    places
}

pub fn mentions(tokens: &[Token], word: &str) -> bool {
    tokens.iter().any(|token| token.word() == Some(word) || mentions(&token.inner, word))
}

/// Returns the span from the first token's start to the last one's end.
pub fn span_of(tokens: &[Token]) -> Range<usize> {
    match (tokens.first(), tokens.last()) {
        (Some(first), Some(last)) => first.start..last.end(),
        _ => 0..0,
    }
}

pub fn read(text: &str) -> Result<Vec<Token<'_>>, Unreadable> {
    let tokens = match text.parse::<TokenStream>() {
        Ok(stream) => convert(stream, text, 0),
        Err(error) => Err(Unreadable {
            offset: error.span().byte_range().start,
            cause: "a bracket, quote or comment is not closed, or a character is not Rust".into(),
        }),
    };
    // proc-macro2 would otherwise keep a copy of every text.
    proc_macro2::extra::invalidate_current_thread_spans();
    tokens
}

/// Reads a text that is made of files which have been read already.
pub fn read_again(text: &str) -> anyhow::Result<Vec<Token<'_>>> {
    read(text).map_err(|error| anyhow::anyhow!("the joined files cannot be read: {}", error.cause))
}

fn convert(stream: TokenStream, text: &str, depth: usize) -> Result<Vec<Token<'_>>, Unreadable> {
    let mut tokens: Vec<Token> = Vec::new();
    for tree in stream {
        let Range { start, mut end } = tree.span().byte_range();
        // The rest of a doc comment, which comes as an attribute, or of a joined sign.
        if tokens.last().is_some_and(|last| start < last.end()) {
            continue;
        }

        let mut inner = Vec::new();
        let kind = match tree {
            TokenTree::Ident(_) => Kind::Word,
            TokenTree::Literal(_) => Kind::Literal,
            TokenTree::Punct(sign) if sign.as_char() == '#' && text[start..].starts_with('/') => {
                Kind::DocComment
            }
            TokenTree::Punct(sign) => {
                let joined = JOINED_SIGNS.iter().find(|joined| text[start..].starts_with(**joined));
                if let (Spacing::Joint, Some(joined)) = (sign.spacing(), joined) {
                    end = start + joined.len();
                }
                Kind::Sign
            }
            TokenTree::Group(_) if depth >= BRACKET_LIMIT => {
                let cause = format!("brackets are nested more than {BRACKET_LIMIT} deep");
                return Err(Unreadable { offset: start, cause });
            }
            TokenTree::Group(group) => {
                let stream = group.stream();
                // While the group lives, the stream is shared, and would be copied as it is read.
                drop(group);
                inner = convert(stream, text, depth + 1)?;
                Kind::Group(text[start..].chars().next().unwrap_or('('))
            }
        };
        tokens.push(Token { kind, text: &text[start..end], start, inner });
    }
    Ok(tokens)
}

/// Returns the name of each macro that is called, at any depth.
pub fn macros_called<'a>(tokens: &'a [Token<'a>]) -> Vec<&'a str> {
    let calls = everywhere(tokens).into_iter().filter(|&(list, at)| macro_arguments(list, at).is_some());
    calls.filter_map(|(list, at)| list[at].word()).collect()
}
