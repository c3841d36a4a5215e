//! Tells where a path starts among tokens.

use super::items::{imports_of, use_tree};
use super::tokens::{Kind, Token, comes_after, follows};
use crate::syntax::rust::KEYWORDS_BEFORE_PATHS;

/// Whether the token at `at` is the `::` of `::name`.
pub fn starts_absolute_path(tokens: &[Token], at: usize) -> bool {
    let goes_on = match at.checked_sub(1).map(|before| &tokens[before]) {
        Some(word) if word.kind == Kind::Word => {
            !KEYWORDS_BEFORE_PATHS.contains(&word.text) && !comes_after(tokens, at - 1, "'")
        }
        // A path goes on in `Vec::<T>::new`, but a new one starts in `impl<T> ::a::B`.
        Some(sign) => sign.is(">") && sign.end() == tokens[at].start,
        None => false,
    };
    tokens[at].is("::") && !goes_on
}

/// Whether the word at `at` is the `a` of `a::b`. Within `use`, see `imports_of`.
pub fn starts_relative_path(tokens: &[Token], at: usize) -> bool {
    let is_part_of_more = ["::", ".", "$"].iter().any(|before| comes_after(tokens, at, before));
    let has_generics = follows(tokens, at + 2, &["<"]);
    tokens[at].kind == Kind::Word && follows(tokens, at + 1, &["::"]) && !is_part_of_more && !has_generics
}

/// Returns each word that may be a crate's name, as it starts a path or follows `extern crate`.
pub fn first_names<'a>(tokens: &'a [Token<'a>]) -> Vec<&'a str> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if let Some(tree) = use_tree(tokens, at) {
            found.extend(imports_of(tree).iter().map(|import| import.first()));
            at += tree.len();
        } else if starts_relative_path(tokens, at)
            || (at > 0 && starts_absolute_path(tokens, at - 1))
            || (at > 1 && follows(tokens, at - 2, &["extern", "crate"]))
        {
            found.extend(token.word());
        } else {
            found.extend(first_names(&token.inner));
        }
        at += 1;
    }
    found
}
