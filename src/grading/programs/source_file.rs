//! What one source of a student's says of itself and of other files. It goes by spelling, and builds nothing.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::{folder_of, name_of};
use crate::config::language::{Language, LanguageKind, Languages};
use crate::grading::names::words;
use crate::syntax::{self, Code, Import, Linkage, c, rust};
use crate::{encoding, files};

const TEST_WORDS: [&str; 2] = ["test", "tests"];
/// A file with one of these words in its path is likely not the one that the student means to hand in.
const SCRATCH_WORDS: [&str; 11] =
    ["test", "tests", "old", "backup", "copy", "draft", "scratch", "tmp", "temp", "debug", "demo"];
const TEST_FRAMEWORKS: [&str; 6] = ["unittest", "pytest", "junit", "testing", "gtest", "test"];

pub struct SourceFile {
    /// This is the path as it was handed in.
    pub path: String,
    /// This path has no numbers of copies, and has an extension that is known.
    pub plain_path: String,
    pub content: Vec<u8>,
    /// A header has no language.
    pub language: Option<Arc<Language>>,
    pub imports: Vec<Import>,
    /// These are the names in it that may be those of crates.
    pub crates: BTreeSet<String>,
    pub strings: Vec<String>,
    pub linkage: Linkage,
    /// These are the parts of the name of its package, in Java or Kotlin.
    pub package: Vec<String>,
    pub public_class: Option<String>,
    /// Whether it does anything when it is run by itself.
    pub may_start: bool,
    /// Whether the preprocessor may leave out a part of it, such as its `main`.
    pub has_conditions: bool,
    /// Whether it has nothing but comments.
    pub is_blank: bool,
}

impl SourceFile {
    pub fn new(path: String, plain_path: String, content: Vec<u8>, languages: &Languages) -> Self {
        let mut text = String::from_utf8_lossy(&encoding::clean(content.clone())).into_owned();
        let language = languages.of_file(Path::new(&plain_path)).cloned();
        let kind = language.as_ref().map_or(LanguageKind::Cpp, |language| language.kind);
        if kind.is_c_or_cpp() {
            text = c::without_comment_branches(&text);
        }
        let code = Code::new(&text, kind);
        let needs_main = |language: &Language| language.whole_program || kind == LanguageKind::Rust;
        let may_start = match &language {
            None => false,
            Some(language) if needs_main(language) => code.has_main(),
            Some(_) => code.has_statements(),
        };
        let mut crates = BTreeSet::new();
        if kind == LanguageKind::Rust {
            crates.extend(rust::outline(&code).path_roots.into_iter().map(String::from));
        }
        let public_class = code.top_classes().into_iter().find(|class| class.is_public);
        Self {
            imports: code.imports(),
            crates,
            strings: code.strings().map(String::from).collect(),
            linkage: code.linkage(),
            package: code.package().into_iter().flatten().map(String::from).collect(),
            public_class: public_class.filter(|_| kind == LanguageKind::Java).map(|class| class.name.into()),
            may_start,
            has_conditions: kind.is_c_or_cpp() && c::directives(&text).any(|it| it.name.starts_with("if")),
            is_blank: code.tokens.iter().all(|token| token.text.trim().is_empty()),
            language,
            path,
            plain_path,
            content,
        }
    }

    /// A header counts as C++.
    pub fn kind(&self) -> LanguageKind {
        self.language.as_ref().map_or(LanguageKind::Cpp, |language| language.kind)
    }

    pub fn name(&self) -> &str {
        name_of(&self.plain_path)
    }

    pub fn stem(&self) -> &str {
        files::stem(Path::new(&self.plain_path))
    }

    pub fn folder(&self) -> &str {
        folder_of(&self.plain_path)
    }

    /// Returns its path as an import spells it: `kit/io` for both `kit/io.py` and `kit/io/__init__.py`.
    pub fn module(&self) -> &str {
        match self.name() {
            "__init__.py" | "mod.rs" => self.folder(),
            _ => self.plain_path.rsplit_once('.').map_or(&self.plain_path, |(module, _)| module),
        }
    }

    pub fn is_header(&self) -> bool {
        self.language.is_none()
    }

    pub fn has_language_of(&self, other: &Self) -> bool {
        self.language.as_ref().map(|it| &it.name) == other.language.as_ref().map(|it| &it.name)
    }

    pub fn is_called_scratch(&self) -> bool {
        words(&self.plain_path).iter().any(|word| SCRATCH_WORDS.contains(&word.as_str()))
    }

    /// Whether it is a test such as `test_sum.py` or `tests/sum.rs`, which a framework runs. A `SumTest.java` that
    /// has a `main` and no framework may well be the program.
    pub fn is_unit_test(&self) -> bool {
        let own_words = words(self.stem());
        let is_named_so = own_words.iter().any(|word| TEST_WORDS.contains(&word.as_str()))
            || self.folder().split('/').any(|folder| TEST_WORDS.contains(&folder));
        let imported: HashSet<_> = self.imports.iter().flat_map(|it| syntax::words(it.name())).collect();
        is_named_so && (!self.may_start || TEST_FRAMEWORKS.iter().any(|name| imported.contains(name)))
    }
}
