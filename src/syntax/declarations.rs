//! Finds what a source declares: its entry point, its package and its types.

use super::code::Code;
use crate::config::language::LanguageKind;

/// In Java, the name of a type follows one of these.
const JAVA_TYPE_WORDS: [&str; 4] = ["class", "interface", "enum", "record"];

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

    /// Whether a script does anything when it is run. In Python, one that only defines and imports does not.
    pub fn has_statements(&self) -> bool {
        let starts_line = |at: usize| self.text[..self.tokens[at].start].ends_with('\n') || at == 0;
        let acts = |at: usize| {
            let defines = ["def", "async", "class", "import", "from"].contains(&self.at(at));
            self.word(at).is_some() && !defines && self.at(at + 1) != "="
        };
        let is_python_statement = |at: usize| (starts_line(at) || self.before(at) == ";") && acts(at);
        // Behind a bracket that is not closed, nothing can be told.
        let is_cut_off = |at: usize| self.tokens[at].opens() && self.tokens[at].partner.is_none();
        self.level(0).any(|at| !self.language.is_python() || is_python_statement(at) || is_cut_off(at))
    }
}
