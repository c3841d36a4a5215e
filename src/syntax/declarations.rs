//! Finds what a source declares: its entry point, its package, its types and its functions.

use super::code::Code;
use crate::config::language::LanguageKind;

/// In Java, the name of a type follows one of these.
const JAVA_TYPE_WORDS: [&str; 4] = ["class", "interface", "enum", "record"];
/// In the other languages, a declared name may also follow one of these.
const DECLARING_WORDS: [&str; 4] = ["struct", "object", "type", "fun"];

/// A Java type that is declared outside any other.
pub struct TopClass<'a> {
    pub name: &'a str,
    pub is_public: bool,
}

impl<'a> Code<'a> {
    /// Whether it defines a function `main`. In Python and JavaScript any file can start, with or without one.
    pub fn has_main(&self) -> bool {
        self.places_of(&["main", "("]).any(|at| match self.language {
            LanguageKind::Rust => self.before(at) == "fn",
            LanguageKind::Java => self.before(at) == "void",
            LanguageKind::Kotlin => self.before(at) == "fun",
            LanguageKind::Go => self.before(at) == "func",
            _ => ![".", "->"].contains(&self.before(at)),
        })
    }

    /// Returns the parts of the name of its package, in Java, Kotlin or Go.
    pub fn package(&self) -> Option<Vec<&'a str>> {
        Some(self.dotted_name(self.first_of(0, &["package"])? + 1))
    }

    pub fn top_classes(&self) -> Vec<TopClass<'a>> {
        let mut classes = Vec::new();
        let mut is_public = false;
        for at in self.level(0) {
            is_public |= self.at(at) == "public";
            // After a dot, such a word is a value or a part of a package's name.
            if JAVA_TYPE_WORDS.contains(&self.at(at)) && self.before(at) != "." {
                classes.extend(self.word(at + 1).map(|name| TopClass { name, is_public }));
                is_public = false;
            }
        }
        classes
    }

    /// Lists its types, and the functions whose heads are not indented. Some of the names may be neither.
    pub fn declared_names(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        for (at, token) in self.tokens.iter().enumerate() {
            if JAVA_TYPE_WORDS.contains(&token.text) || DECLARING_WORDS.contains(&token.text) {
                names.extend(self.word(at + 1));
            }
            let starts_line = token.start == 0 || self.text[..token.start].ends_with('\n');
            if starts_line && self.word(at).is_some_and(|word| word != "import") {
                let line_end = token.start + self.text[token.start..].lines().next().map_or(0, str::len);
                let mut line = (at..self.tokens.len()).take_while(|&next| self.tokens[next].start < line_end);
                let bracket = line.find(|&next| self.at(next) == "(").unwrap_or(at);
                names.extend((at..bracket).rev().find_map(|before| self.word(before)));
            }
        }
        names
    }
}
