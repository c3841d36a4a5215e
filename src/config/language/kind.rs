//! Tells which of the built-in languages a language is, and holds what the judge knows of each beyond its commands.

use std::path::Path;

use crate::files;

/// The endings of files that a C or C++ source includes, and that are never compiled by themselves.
pub const HEADER_ENDINGS: [&str; 7] = ["h", "hh", "hpp", "hxx", "inc", "inl", "tpp"];

pub fn is_header(path: &Path) -> bool {
    HEADER_ENDINGS.contains(&files::extension(path))
}

/// A language keeps its kind whatever `judge.toml` changes in it, since the kind follows from its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum LanguageKind {
    Rust,
    C,
    Cpp,
    Python,
    PyPy,
    Java,
    Kotlin,
    Go,
    JavaScript,
    /// The judge knows nothing of it but its commands, as with a language that `judge.toml` adds.
    #[default]
    Other,
}

/// Each built-in kind, with the name of its table in `languages.toml` and the endings of its files.
const BUILT_IN: [(LanguageKind, &str, &[&str]); 9] = [
    (LanguageKind::Rust, "rust", &["rs"]),
    (LanguageKind::C, "c", &["c"]),
    (LanguageKind::Cpp, "cpp", &["cpp", "cc", "cxx", "c++", "C"]),
    (LanguageKind::Python, "python", &["py", "py3"]),
    (LanguageKind::PyPy, "pypy", &[]),
    (LanguageKind::Java, "java", &["java"]),
    (LanguageKind::Kotlin, "kotlin", &["kt"]),
    (LanguageKind::Go, "go", &["go"]),
    (LanguageKind::JavaScript, "javascript", &["js", "mjs", "cjs"]),
];

impl LanguageKind {
    pub fn named(name: &str) -> Self {
        BUILT_IN.iter().find(|(_, known, _)| *known == name).map_or(Self::Other, |(kind, ..)| *kind)
    }

    /// Returns its name in settings and reports, which is empty for `Other`.
    pub fn name(self) -> &'static str {
        BUILT_IN.iter().find(|(kind, ..)| *kind == self).map_or("", |(_, name, _)| name)
    }

    /// Tells a file's kind by the built-in endings alone. Where there are settings, ask `Languages::of_file`.
    pub fn of_file(path: &Path) -> Self {
        let ending = files::extension(path);
        BUILT_IN
            .iter()
            .find(|(.., endings)| endings.contains(&ending))
            .map_or(Self::Other, |(kind, ..)| *kind)
    }

    pub fn is_c_or_cpp(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// Whether its sources are Python, whichever interpreter runs them.
    pub fn is_python(self) -> bool {
        matches!(self, Self::Python | Self::PyPy)
    }

    /// Whether it compiles to machine code whose lines gdb and the profiler can tell.
    pub fn is_native(self) -> bool {
        matches!(self, Self::Rust | Self::C | Self::Cpp)
    }

    /// Whether a source's file must be named after its public class.
    pub fn names_file_after_class(self) -> bool {
        self == Self::Java
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::language::Languages;

    #[test]
    fn the_kinds_agree_with_the_table_of_languages() {
        let languages = Languages::built_in().unwrap();
        assert_eq!(languages.all().count(), BUILT_IN.len());
        for language in languages.all() {
            assert_eq!(language.kind.name(), language.name);
            for ending in &language.extensions {
                assert_eq!(LanguageKind::of_file(Path::new(&format!("a.{ending}"))), language.kind);
            }
        }
    }
}
