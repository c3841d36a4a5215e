//! Which of a student's files make a program together. It goes by spelling, and builds nothing.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use crate::config::language::{Language, Languages};
use crate::{encoding, files};

const DECLARING_WORDS: [&str; 8] =
    ["class", "struct", "interface", "enum", "record", "object", "type", "fun"];

pub struct SourceFile {
    /// As it was handed in.
    pub path: String,
    /// Without the numbers of copies, and with an extension that is known.
    pub plain_path: String,
    pub content: Vec<u8>,
    /// None for a header.
    language: Option<Arc<Language>>,
    text: String,
    words: HashSet<String>,
    /// The words of its lines that name other files.
    imported: HashSet<String>,
    declared: Vec<String>,
    has_main: bool,
}

fn words_of(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn is_import(line: &str) -> bool {
    let starts = ["import ", "from ", "mod ", "pub mod "];
    starts.iter().any(|start| line.trim_start().starts_with(start))
        || line.contains("require(")
        || line.contains("} from ")
}

/// Its types, and the functions whose heads start a line.
fn declared_in(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for line in text.lines() {
        let words: Vec<_> = words_of(line).collect();
        if !line.trim_start().starts_with(['/', '*', '#']) {
            names.extend(
                words.windows(2).filter(|pair| DECLARING_WORDS.contains(&pair[0])).map(|pair| pair[1]),
            );
        }
        if line.starts_with(char::is_alphabetic) {
            names.extend(line.split_once('(').and_then(|(head, _)| words_of(head).next_back()));
        }
    }
    names.into_iter().filter(|name| *name != "import").map(String::from).collect()
}

impl SourceFile {
    pub fn new(path: String, plain_path: String, content: Vec<u8>, languages: &Languages) -> Self {
        let text = String::from_utf8_lossy(&encoding::clean(content.clone())).into_owned();
        let starts_main = |(at, word): (usize, &str)| {
            let is_whole = !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            is_whole && text[at + word.len()..].trim_start().starts_with('(')
        };
        Self {
            language: languages.of_file(Path::new(&plain_path)).cloned(),
            words: words_of(&text).map(String::from).collect(),
            imported: text
                .lines()
                .filter(|line| is_import(line))
                .flat_map(words_of)
                .map(String::from)
                .collect(),
            declared: declared_in(&text),
            has_main: text.match_indices("main").any(starts_main),
            text,
            path,
            plain_path,
            content,
        }
    }

    fn name(&self) -> &str {
        files::name(Path::new(&self.plain_path))
    }

    /// What another file calls it.
    fn module(&self) -> &str {
        let path = Path::new(&self.plain_path);
        match files::stem(path) {
            "__init__" | "mod" | "index" => files::name(files::parent(path)),
            stem => stem,
        }
    }

    pub fn is_header(&self) -> bool {
        self.language.is_none()
    }

    /// Such as `test_sum.py` or `SumTest.java`.
    pub fn is_unit_test(&self) -> bool {
        let stem = files::stem(Path::new(&self.plain_path));
        let is_named_so = stem.starts_with("test_")
            || ["_test", "Test", "Tests", ".test"].iter().any(|end| stem.ends_with(end));
        let has_framework = ["unittest", "pytest", "junit", "testing", "assert"]
            .iter()
            .any(|word| self.words.contains(*word));
        has_framework && is_named_so
    }

    /// Where all files are compiled together, only one with a `main` starts a program.
    pub fn may_start(&self) -> bool {
        self.language.as_ref().is_some_and(|language| self.has_main || !language.whole_program)
    }

    fn includes(&self, name: &str) -> bool {
        self.words.contains("include")
            && ['"', '/'].iter().any(|start| self.text.contains(&format!("{start}{name}\"")))
    }

    /// `language` is that of the program.
    fn uses(&self, other: &Self, language: &Language) -> bool {
        if self.includes(other.name()) {
            return true;
        }
        if other.language.as_ref().is_none_or(|its| its.name != language.name) || other.is_unit_test() {
            return false;
        }
        let module = other.module();
        if !language.whole_program {
            self.imported.contains(module)
        } else if other.has_main {
            // A class may have a `main` only to try itself out.
            let is_called =
                |(at, call): (usize, &str)| self.text[at + call.len()..].starts_with(char::is_alphabetic);
            language.mentions("{main_class}")
                && other.name() != self.name()
                && self.words.contains(module)
                && (self.text.contains(&format!("new {module}("))
                    || self.text.match_indices(&format!("{module}.")).any(is_called))
        } else {
            (self.is_header() && self.module() == module)
                || other.declared.iter().any(|name| self.words.contains(name))
        }
    }
}

/// The indices of the files of the program that starts at `main`, which is first.
pub fn program_at(main: usize, all: &[SourceFile]) -> Vec<usize> {
    let mut members = vec![main];
    let Some(language) = &all[main].language else { return members };

    // Of two files with one name, as in v1/ and v2/, the nearer is meant.
    let shared_start = |file: &SourceFile| {
        file.plain_path.split('/').zip(all[main].plain_path.split('/')).take_while(|(a, b)| a == b).count()
    };
    let mut others: Vec<_> = (0..all.len()).filter(|&index| index != main).collect();
    others.sort_by_key(|&index| std::cmp::Reverse(shared_start(&all[index])));
    let mut names = HashSet::from([(all[main].module(), all[main].name())]);
    others.retain(|&index| names.insert((all[index].module(), all[index].name())));
    // It is for a grader to call, as its neighbours are.
    if !all[main].may_start() {
        others.retain(|&index| all[index].is_header());
    }

    let mut next = 0;
    while let Some(&user) = members.get(next) {
        members.extend(others.extract_if(.., |other| all[user].uses(&all[*other], language)));
        next += 1;
    }
    members
}
