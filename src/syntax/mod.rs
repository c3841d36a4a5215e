//! Reads source text in the built-in languages, whether or not it compiles.
//!
//! [`tokens`] is the lexer, which knows each language's comments and literals. [`Code`] holds the tokens
//! that matter, and answers the questions that builds, mutants and grading ask of a source:
//!
//! ```text
//! let code = Code::new("mod kit; // mod old;\nfn main() {}", LanguageKind::Rust);
//! code.imports()  == [Import::Module("kit")]
//! code.has_main() == true
//! ```
//!
//! `imports`, `declarations` and `linkage` hold those answers. [`c`] has the preprocessor's view of a source, and [`rust`]
//! has the rule by which a `mod` finds its file. Nothing here reads a file or fails.

pub mod c;
mod code;
mod declarations;
mod imports;
mod lexer;
mod linkage;
pub mod rust;

pub use code::Code;
pub use lexer::{Token, TokenKind, is_word_character, tokens};
pub use linkage::Linkage;

/// Something outside itself that a source asks for.
#[derive(Debug, PartialEq)]
pub enum Import {
    /// A module or a class by its dotted name. A relative import of Python's starts with dots.
    Module(String),
    /// All that a package holds, as `from a import *`, Java's `import a.*` and any import of Go's ask for.
    Package(String),
    /// A file by its path, as `#include "a.h"`, `include!("a.rs")` and `require("./a")` name it.
    File(String),
    /// A header that is named between angle brackets.
    SystemHeader(String),
    /// Something whose name a macro or the running program puts together.
    Computed,
}

impl Import {
    /// Returns the name or the path that it asks for, which is empty if that is computed.
    pub fn name(&self) -> &str {
        match self {
            Self::Module(name) | Self::Package(name) | Self::File(name) | Self::SystemHeader(name) => name,
            Self::Computed => "",
        }
    }
}

/// Splits any text, be it code or a compiler's message, into the words that could be names.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_character(c)).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests;
