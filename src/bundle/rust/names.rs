//! Finds the names that a piece of code uses. It goes by spelling alone, and so finds too many rather than too few.

use std::collections::HashSet;

use super::items::{Import, imports_of, use_tree};
use super::tokens::{Kind, Token, comes_after, follows};

pub const STANDARD_CRATES: [&str; 3] = ["std", "core", "alloc"];

#[derive(Default)]
pub struct Names<'a> {
    /// These names may mean an item of the user's.
    pub items: HashSet<&'a str>,
    /// These names may mean a module.
    pub modules: HashSet<&'a str>,
    /// These names may mean a macro.
    pub macros: HashSet<&'a str>,
    /// These names may mean a trait's method or constant.
    pub members: HashSet<&'a str>,
}

impl<'a> Names<'a> {
    pub fn of(tokens: &'a [Token<'a>]) -> Self {
        let mut names = Self::default();
        names.add(tokens);
        names
    }

    pub fn add(&mut self, tokens: &'a [Token<'a>]) {
        let mut is_standard = false;
        for (at, token) in tokens.iter().enumerate() {
            let Some(word) = token.word() else {
                if token.kind == Kind::Literal {
                    self.add_formatted(token.text);
                }
                self.add(&token.inner);
                continue;
            };
            for import in use_tree(tokens, at).map(imports_of).unwrap_or_default() {
                self.add_import(&import);
            }
            if comes_after(tokens, at, "fn") {
                continue;
            }

            self.members.insert(word);
            if follows(tokens, at + 1, &["!"]) {
                self.macros.insert(word);
            }
            is_standard = STANDARD_CRATES.contains(&word) || (is_standard && comes_after(tokens, at, "::"));
            if !is_standard && !comes_after(tokens, at, ".") {
                self.items.insert(word);
                if follows(tokens, at + 1, &["::"]) {
                    self.modules.insert(word);
                }
            }
            is_standard &= follows(tokens, at + 1, &["::"]);
        }
    }

    pub fn add_import(&mut self, import: &Import<'a>) {
        if !STANDARD_CRATES.contains(&import.first()) {
            let words = import.path.iter().filter_map(|token| token.word());
            self.items.extend(words.clone());
            self.modules.extend(words);
            self.macros.insert(import.target());
        }
    }

    /// Adds the names in a format string such as `"{LIMIT:WIDTH$}"`.
    fn add_formatted(&mut self, literal: &'a str) {
        for piece in literal.split('{').skip(1) {
            let inside = piece.split('}').next().unwrap_or_default();
            for word in inside.split(|c: char| !c.is_alphanumeric() && c != '_') {
                self.items.insert(word.trim_start_matches(|c: char| c.is_ascii_digit()));
            }
        }
    }
}
