//! Finds the names by which files that are compiled together use each other.

use std::collections::BTreeSet;

use super::code::Code;
use super::lexer::TokenKind;
use super::words;
use crate::config::language::LanguageKind;

/// In Kotlin and Go, the name that is defined follows one of these.
const DEFINING_WORDS: [&str; 9] =
    ["class", "interface", "object", "type", "fun", "func", "val", "var", "const"];
/// In C and C++, a statement with one of these neither gives other files a name nor asks them for one.
const LOCAL_WORDS: [&str; 4] = ["static", "typedef", "using", "enum"];
/// The members of these may be defined in another file.
const SCOPE_WORDS: [&str; 3] = ["class", "struct", "namespace"];

#[derive(Default)]
pub struct Linkage {
    /// It defines these for other files, but for `main`. A member of a C++ class stands here by its class.
    pub defined: BTreeSet<String>,
    /// In C and C++, it declares these and leaves their definition to some file.
    pub declared: BTreeSet<String>,
    /// These are all the names in its code.
    pub mentioned: BTreeSet<String>,
}

impl Code<'_> {
    pub fn linkage(&self) -> Linkage {
        let mut names: BTreeSet<_> = (0..self.tokens.len()).filter_map(|at| self.word(at)).collect();
        if self.language == LanguageKind::Kotlin {
            names.extend(self.strings().filter(|string| string.contains('$')).flat_map(words));
        }
        let mut linkage =
            Linkage { mentioned: names.into_iter().map(String::from).collect(), ..Linkage::default() };
        match self.language {
            LanguageKind::Java => linkage.defined.extend(self.top_classes().iter().map(|it| it.name.into())),
            LanguageKind::Kotlin | LanguageKind::Go => {
                let keywords = self.level(0).filter(|&at| DEFINING_WORDS.contains(&self.at(at)));
                linkage.defined.extend(keywords.filter_map(|at| self.word(at + 1)).map(String::from));
            }
            LanguageKind::C | LanguageKind::Cpp | LanguageKind::Other => {
                let mut start = 0;
                while start < self.tokens.len() {
                    start = self.read_statement(start, &mut linkage);
                }
            }
            _ => {}
        }
        linkage.defined.remove("main");
        linkage
    }

    /// Reads a statement of C or C++ that is outside any function or class. Returns where the next one starts.
    fn read_statement(&self, start: usize, linkage: &mut Linkage) -> usize {
        let ends = |at: usize| match self.at(start) {
            "#" => self.kind(at) == Some(TokenKind::LineEnd),
            _ => [";", "{", "}"].contains(&self.at(at)),
        };
        let head: Vec<_> = self.level(start).take_while(|&at| !ends(at)).collect();
        let after = |at: usize| self.tokens[at].partner.filter(|&closing| closing > at).unwrap_or(at) + 1;
        let end = head.last().map_or(start, |&last| after(last));
        let find = |texts: &[&str]| head.iter().copied().find(|&at| texts.contains(&self.at(at)));
        let has_body = self.at(end) == "{";
        let is_extern = find(&["extern"]).is_some();

        let bracket = find(&["(", "="]).filter(|&at| self.at(at) == "(");
        let scope = find(&SCOPE_WORDS).filter(|_| has_body && find(&["(", "="]).is_none());
        if self.at(start) != "#" && find(&LOCAL_WORDS).is_none() {
            let last_word = || find(&["=", "["]).unwrap_or(end).wrapping_sub(1);
            // The name of `Stack::push(` or of `Stack::~Stack(` is `Stack`.
            let function = |bracket: usize| {
                let name = bracket.wrapping_sub(1);
                if self.before(name) == "::" { name.wrapping_sub(2) } else { name }
            };
            let (name, is_defined) = match (scope, bracket) {
                (Some(keyword), _) => (keyword + 1, false),
                (None, Some(bracket)) => (function(bracket), has_body),
                (None, None) => (last_word(), !is_extern),
            };
            let names = if is_defined { &mut linkage.defined } else { &mut linkage.declared };
            names.extend(self.word(name).map(String::from));
        }

        // What a namespace or an `extern "C"` holds is at the top of the file too.
        let is_entered = find(&["namespace"]).is_some() || (is_extern && bracket.is_none());
        if has_body && !is_entered { after(end) } else { end + 1 }
    }
}
